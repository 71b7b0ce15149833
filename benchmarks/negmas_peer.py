"""NegMAS's negotiators, seated in a Moot dialogue."""

import random
import warnings

import numpy as np

import moot
from moot_protocols.bargaining import Move

CLASSICS = {
    "hardliner": "ToughNegotiator",
    "Boulware": "BoulwareTBNegotiator",
    "linear": "LinearTBNegotiator",
    "conceder": "ConcederTBNegotiator",
    "tit-for-tat": "NaiveTitForTatNegotiator",
    "MiCRO": "MiCRONegotiator",
    "hybrid": "HybridNegotiator",
}
WINNERS = (
    "HardHeaded",
    "CUHKAgent",
    "Atlas3Agent",
    "Caduceus",
    "PonPokoAgent",
    "AgentGG",
    "AhBuNeAgent",
)
"""The winners of ANAC from 2011 to 2020 that `negmas-negolog` has."""


def _negotiator(issues: dict, rounds: int, kind: str, utility: dict, reservation: float):
    """A negotiator that has joined a mechanism of its own."""
    import negmas_negolog
    from negmas import LinearAdditiveUtilityFunction, SAOMechanism, make_issue
    from negmas.sao import negotiators

    space = [make_issue(list(values), name) for name, values in issues.items()]
    session = SAOMechanism(issues=space, n_steps=rounds)
    # NegoLog reads an issue's weight apart from its values, which it expects to reach 1.
    weights = [max(utility[name].values()) for name in issues]
    worths = [
        {value: worth / weight for value, worth in utility[name].items()}
        for name, weight in zip(issues, weights, strict=True)
    ]
    ufun = LinearAdditiveUtilityFunction(
        worths, weights=weights, issues=space, reserved_value=reservation
    )
    negotiator = getattr(negotiators if kind in CLASSICS.values() else negmas_negolog, kind)()
    session.add(negotiator, ufun=ufun)
    negotiator._on_negotiation_start(session.state)
    return negotiator


class Guest(moot.Strategy):
    """Passes each offer to a NegMAS negotiator, with the clock of its own mechanism."""

    kind: str

    def setup(self) -> None:
        random.seed(self.seed)
        np.random.seed(self.seed)
        seat = self.kind, self.brief.utility, self.brief.reservation
        self.negotiator = _negotiator(self.terms.issues, self.terms.settings.rounds, *seat)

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
