"""NegMAS's negotiators: seated in a Moot dialogue, and playing in NegMAS's own mechanism."""

import random
import time
import warnings

import numpy as np

import moot
from moot_protocols.bargaining import Move

POOL = {
    "hardliner": "ToughNegotiator",
    "Boulware": "BoulwareTBNegotiator",
    "linear": "LinearTBNegotiator",
    "conceder": "ConcederTBNegotiator",
    "tit-for-tat": "NaiveTitForTatNegotiator",
    "MiCRO": "MiCRONegotiator",
    "hybrid": "HybridNegotiator",
}
HELD_OUT = {
    "nice tit-for-tat": "NiceTitForTatNegotiator",
    "aspiration": "AspirationNegotiator",
    "Pareto-following": "AdditiveParetoFollowingTBNegotiator",
    "offer-oriented": "BestOfferOrientedTBNegotiator",
    "top-fraction": "TopFractionNegotiator",
    "CAB": "CABNegotiator",
}
"""Opponents that played no part in tuning the default."""


def _session(issues: dict, rounds: int, seats: list[tuple[str, dict, float]]):
    """A mechanism with a negotiator for each kind, utility and reservation value."""
    from negmas import LinearAdditiveUtilityFunction, SAOMechanism, make_issue
    from negmas.sao import negotiators

    space = [make_issue(list(values), name) for name, values in issues.items()]
    session = SAOMechanism(issues=space, n_steps=rounds)
    for kind, utility, reservation in seats:
        worths, weights = [dict(utility[name]) for name in issues], [1.0] * len(issues)
        ufun = LinearAdditiveUtilityFunction(
            worths, weights=weights, issues=space, reserved_value=reservation
        )
        session.add(getattr(negotiators, kind)(), ufun=ufun)
    return session


class Guest(moot.Strategy):
    """Passes each offer to a NegMAS negotiator, with the clock of its own mechanism."""

    kind: str

    def setup(self) -> None:
        random.seed(self.seed)
        np.random.seed(self.seed)
        seat = self.kind, self.brief.utility, self.brief.reservation
        session = _session(self.terms.issues, self.terms.settings.rounds, [seat])
        [self.negotiator] = session.negotiators
        self.negotiator._on_negotiation_start(session.state)

    def choose(self, dialogue):
        from negmas import ResponseType, SAOState

        if not dialogue.moves or dialogue.deal:
            return Move(by=self.name, act="close" if dialogue.deal else "open")
        rounds, left = self.terms.settings.rounds, dialogue.rounds_left(self.name)
        step, theirs = min(rounds - left, rounds - 1), dialogue.offer_to(self.name)
        state = SAOState(
            running=True,
            started=True,
            step=step,
            relative_time=(step + 1) / (rounds + 1),
            n_negotiators=2,
            current_offer=theirs and tuple(theirs.proposal.values()),
            current_proposer=theirs and theirs.by,
        )
        with warnings.catch_warnings(action="ignore"):
            if theirs:
                self.negotiator.on_partner_proposal(state, theirs.by, state.current_offer)
            reply = self.negotiator(state)
        if theirs and reply.response == ResponseType.ACCEPT_OFFER:
            return Move(by=self.name, act="accept")
        if left and reply.outcome:
            proposal = dict(zip(self.terms.issues, reply.outcome, strict=True))
            return Move(by=self.name, act="offer", proposal=proposal)
        return Move(by=self.name, act="reject") if theirs else None


def seconds_at_home(data: dict, rounds: int, kinds: tuple[str, str]) -> float:
    """The CPU time of one negotiation in NegMAS alone, setting up included."""
    start = time.process_time()
    briefs = data["agents"].values()
    seats = [(k, b["utility"], b["reservation"]) for k, b in zip(kinds, briefs, strict=True)]
    with warnings.catch_warnings(action="ignore"):
        state = _session(data["issues"], rounds, seats).run()
    assert not state.has_error, state.error_details
    return time.process_time() - start
