"""The state of a negotiation: its stores, the offer on the table, its stage and its deal."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import asdict
from typing import Any

import moot_protocols
from moot_protocols import Opening
from moot_protocols.bargaining.domain import OPEN, Proposal, ends, worded
from moot_protocols.bargaining.moves import (
    AFTER_A_DEAL,
    ANSWERS,
    OFFERS,
    Move,
    Preference,
    preference_worded,
)
from moot_protocols.bargaining.stores import CommitmentStores, Fate, InformationStore, Kind, Offer
from moot_protocols.bargaining.terms import Terms
from moot_protocols.logic import Rule, mentions, negate
from moot_protocols.logic.formulas import as_stated, atom_of

_NEEDS = {
    "offer": "a proposal",
    "appeal": "a proposal, a kind of appeal, and a claim with any support",
    "reward": "a proposal, and a deed that goes with it",
    "threaten": "a proposal, and a deed to do if there is no deal",
    "request": "a proposal with the values to be filled in left open",
    "promise": "a deed, and any deed wanted in return",
    "assert": "a claim with any support, or a preference",
    "question": "a claim",
}


class Dialogue(moot_protocols.Dialogue[Terms, Move]):
    """A negotiation so far."""

    ANNOTATIONS = frozenset({"stage"})

    def setup(self) -> None:
        self.information = {agent: InformationStore() for agent in self.terms.agents}
        self.commitments = CommitmentStores(self.terms.agents, self.trail)
        self.offers: list[Offer] = []
        """Every party's, in the order in which they were made."""
        self.table: Offer | None = None
        """The offer that some party has yet to answer."""
        self.rejections: dict[str, Offer] = {}
        """For each party whose latest move is a rejection, the offer that it rejected."""
        self.last_speaker = self.terms.agents[-1]
        self.deal: Offer | None = None
        """The latest offer that all have accepted."""
        self.agreed_in: int | None = None
        """The move that made the first deal."""
        self._made_before_deal = dict.fromkeys(self.terms.agents, 0)
        self.demand: Move | None = None
        """The latest move, if the next one must answer it."""

    def checkpoint(self) -> None:
        self.commitments.checkpoint()
        self.trail.keep_length(self.offers, *(store.offers for store in self.information.values()))
        self.trail.keep(self.rejections)
        if self.table:  # no earlier offer can change
            self.trail.keep_length(self.table.rewards)
            self.trail.keep(self.table.answers)

    @property
    def round(self) -> int:
        """The round of the latest offer, from 1. A round is one offer for each party."""
        return max(len(self.offers) - 1, 0) // len(self.terms.agents) + 1

    def rounds_left(self, agent: str) -> int:
        """How many more offers an agent may make. The first deal starts the count afresh."""
        made = len(self.information[agent].offers) - self._made_before_deal[agent]
        return self.terms.settings.rounds - made

    def offer_of(self, agent: str) -> Offer | None:
        """The offer on the table, if it is this agent's."""
        return self.table if self.table and self.table.by == agent else None

    def offer_to(self, agent: str) -> Offer | None:
        """The offer on the table, if it is another's and this agent has yet to answer it."""
        offer = self.table
        return offer if offer and offer.by != agent and agent not in offer.answers else None

    def addressee(self, move: Move) -> str:
        """Who must answer the challenge, question, request or promise that is being made."""
        return move.to or self.last_speaker

    def demands(self, act: str) -> Move | None:
        """The move to be answered, if it has this act."""
        return self.demand if self.demand and self.demand.act == act else None

    def settled(self, proposal: Proposal | None) -> dict[str, str]:
        """The values that a proposal fixes, in the order of the issues and in one spelling."""
        if not proposal:
            return {}
        values = {i: value for i in self.terms.issues if (value := proposal.get(i, OPEN)) != OPEN}
        for issue, span in self.terms.ranges.items():
            if issue in values:
                values[issue] = span.text(span.place(values[issue]))
        return values

    def preference(self, move: Move) -> Preference:
        """A move's `prefer`, in a form that is the same however it was written."""
        assert move.prefer
        better, worse = (tuple(sorted(self.settled(p).items())) for p in move.prefer)
        return better, worse

    def utterance(self, move: Move) -> Hashable:
        """What a move says, however it was written."""
        values, preference = self.settled(move.proposal), move.prefer and self.preference(move)
        content = (move.about, frozenset(move.because), move.will, move.wants)
        to = self.addressee(move) if move.act in ANSWERS else None
        if to and move.act == "challenge" and not move.about:
            return move.act, to, self.rejections[to].move
        return (
            move.act,
            to,
            tuple(values.items()),
            preference,
            *content,
            self.deal and self.deal.move,
        )

    def outcome(self) -> dict[str, Any] | None:
        if self.deal is None:
            return None
        return {
            "proposal": dict(self.deal.proposal),
            "rewards": self._deeds("reward"),
            "promises": self._deeds("promise"),
        }

    def threats_due(self) -> list[dict[str, str]]:
        """The threats that stand once the negotiation has ended with no deal."""
        return self._deeds("threat") if self.finished else []

    def _deeds(self, kind: Kind) -> list[dict[str, str]]:
        return [
            {"by": agent, "will": deed}
            for agent in self.terms.agents
            for deed in self.commitments.of(agent, kind)
        ]

    def summary(self) -> dict[str, Any]:
        return {
            "stage": self.stage,
            "threats_due": self.threats_due(),
            "commitments": [asdict(commitment) for commitment in self.commitments.ledger],
        }

    def annotations(self, move_id: int) -> dict[str, Any]:
        return {"stage": self.stages[move_id - 1]}

    # The moves that are open

    def candidates(self, act: str) -> Iterator[Move]:
        return (Move(by=self.speaker, act=act, **fields) for fields in self._listed(act))

    def _listed(self, act: str) -> Iterator[dict[str, Any]]:
        """The fields of each move of an act that is worth checking."""
        by, demand, held = self.speaker, self.demand, self.commitments.of
        if act not in _NEEDS and act != "challenge":
            yield {}
        if act == "offer":
            yield from ({"proposal": proposal} for proposal in self._obvious_proposals())
        elif act == "request":
            yield from ({"proposal": {}, **to} for _, to in self._addressees())
        elif act == "accept":
            claims = (claim for other in self.terms.others(by) for claim in held(other, "claim"))
            yield from ({"about": claim} for claim in dict.fromkeys(claims))
        elif act == "challenge":
            for other, to in self._addressees():
                yield to
                yield from ({"about": claim, **to} for claim in list(held(other, "claim")))
        elif act == "reject":
            yield from ({"change": issue} for issue in self.terms.issues)
        elif act == "retract" and not demand:
            yield from ({"about": claim} for claim in list(held(by, "claim")))
            yield from ({"will": deed} for deed in list(held(by, "threat")))
            for better, worse in list(self.information[by].preferences):
                yield {"prefer": (dict(better), dict(worse))}
        elif act == "assert" and demand and demand.about:
            yield {"about": demand.about, "because": demand.about}
            yield {"about": negate(demand.about)}

    def _addressees(self) -> Iterator[tuple[str, dict[str, str]]]:
        """Each other party, with the field that addresses it if one is needed."""
        for other in self.terms.others(self.speaker):
            yield other, {} if other == self.last_speaker else {"to": other}

    def _obvious_proposals(self) -> list[dict[str, str]]:
        """Each party's latest offer, and the first and the last value of every issue."""
        latest = [store.offers[-1].proposal for store in self.information.values() if store.offers]
        issues = self.terms.issues
        extremes = [{issue: ends(issues[issue])[end] for issue in issues} for end in (0, 1)]
        asked = self.settled(self.demand.proposal if self.demand else None)
        proposals = (self.settled(proposal | asked) for proposal in (*latest, *extremes))
        return list({tuple(proposal.items()): proposal for proposal in proposals}.values())

    def openings(self) -> Iterator[Opening]:
        if self.turn is None or not self.moves:
            return
        own, demand = self.offer_of(self.speaker), self.demand
        if not demand and self.offer_to(self.speaker):
            yield Opening("reject", {}, "a change: one issue, with the value wanted")
        for act, needs in _NEEDS.items():
            if (demand and act not in ANSWERS[demand.act]) or (
                self.deal and act not in AFTER_A_DEAL
            ):
                continue
            if act == "assert" and demand and demand.about:
                claims = [demand.about, *[negate(demand.about)] * (demand.act == "question")]
                yield from (
                    Opening(act, {"about": c}, "the premises and rules for it") for c in claims
                )
            elif act not in OFFERS or (not own and self.rounds_left(self.speaker)):
                yield Opening(act, {}, needs)
            elif own and act != "offer":
                needs = needs.removeprefix("a proposal, ").removeprefix("and ")
                yield Opening(act, {"proposal": own.proposal}, needs)

    def decline(self) -> Move:
        if self.demand is None:
            return self.forfeit()
        return Move(by=self.speaker, act="retract" if self.demands("challenge") else "refuse")

    def forfeit(self) -> Move:
        return Move(by=self.speaker, act="close" if self.deal else "withdraw")

    def discloses(self, move: Move) -> Iterator[str]:
        formulas = [move.about, move.will, move.wants, *move.because]
        proposals = [p for p in (move.proposal, move.change, *(move.prefer or ())) if p]
        if move.act == "accept" and self.demand:
            formulas += [self.demand.will, self.demand.wants]
        elif move.act == "accept" and self.table and not move.about:
            formulas += self.table.rewards
            proposals.append(self.table.proposal)
        if move.act in OFFERS or (move.act == "accept" and not (move.about or self.demand)):
            formulas += [deed["will"] for deed in self._deeds("promise")]
        for formula in filter(None, formulas):
            yield from mentions(formula)
        for proposal in proposals:
            yield from (*proposal, *proposal.values(), *self.settled(proposal).values())

    # Updates to the information stores

    def record(self, move: Move) -> None:
        """Records what the speaker has asked or said."""
        self.trail.add(self.information[move.by].said, self.utterance(move))

    def record_request(self, move: Move) -> None:
        """Records the request, which counters any offer of the party asked."""
        self.record(move)
        if self.offer_of(self.addressee(move)):
            self._clear_table("countered")

    def record_offer(self, move: Move) -> None:
        """Puts the proposal on the table, where it counters any other party's offer. A reward
        that is added to a standing offer calls for every answer again."""
        if not self.offer_of(move.by):
            self._clear_table("countered")
            self.table = Offer(len(self.moves), move.by, self.settled(move.proposal))
            self.information[move.by].offers.append(self.table)
            self.offers.append(self.table)
        if self.table and move.act == "reward" and move.will not in self.table.rewards:
            self.table.rewards.append(move.will or "")
            self.table.answers.clear()
        if move.because:
            self._record_support(move)

    def record_assertion(self, move: Move) -> None:
        """Records the claim's support, and the preference with its ground."""
        self.record(move)
        if move.because:
            self._record_support(move)
        if move.prefer:
            self.trail.put(self.information[move.by].preferences, self.preference(move), move.about)

    def _record_support(self, move: Move) -> None:
        supports = self.information[move.by].supports
        for literal, source in move.argument.steps.items():
            if isinstance(source, Rule):
                self.trail.put(supports, literal, (*source.conditions, atom_of(as_stated(source))))

    # Updates to the commitment stores

    def commit_to_offer(self, move: Move) -> None:
        """Binds the speaker to the proposal, and to any reward, until the offer is answered.
        An appeal's claims bind it as an assertion's do, and a threat until there is a deal."""
        assert self.table
        self._make(move.by, "offer", worded(self.table.proposal))
        if move.about:
            self.commit_to_assertion(move)
        if move.will:
            self._make(move.by, "reward" if move.act == "reward" else "threat", move.will)

    def commit_to_assertion(self, move: Move) -> None:
        """Commits the speaker to the claim, to every step of its support and to the preference."""
        for claim in move.claims:
            self._make(move.by, "claim", claim)
        if move.prefer:
            self._make(move.by, "preference", preference_worded(self.preference(move)))

    def commit_to_promise(self, move: Move) -> None:
        """Commits the speaker to the deed in any deal, unless the promise is refused."""
        self._make(move.by, "promise", move.will or "")

    def commit_to_accepted(self, move: Move) -> None:
        """Commits the speaker to the claim, or to the deed that the promise wants, or to the
        offer for as long as it stands. The acceptance that makes it unanimous commits every party
        to the deal, in place of any earlier one, and lifts all threats."""
        if move.about:
            self._make(move.by, "claim", move.about)
        elif self.demand:
            if self.demand.wants:
                self._make(move.by, "promise", self.demand.wants)
            # The promise joins any deal, so nobody is held to what it agreed to before.
            if self.table and self.table.by in (move.by, self.demand.by):
                self.table.answers.clear()
            else:
                self._clear_table("lapsed")
        else:
            self._answer(move.by, accepts=True)

    def release_offer(self, move: Move) -> None:
        """Once every party has answered, frees the maker from its offer and from the rewards that
        went with it."""
        assert self.table
        self.rejections[move.by] = self.table
        self._answer(move.by, accepts=False)

    def _answer(self, by: str, accepts: bool) -> None:
        offer = self.table
        assert offer
        offer.answers[by] = accepts
        if len(offer.answers) < len(self.terms.agents) - 1:
            return
        if offer.rejecters:
            self._clear_table("rejected")
            return
        self._clear_table("accepted")
        if self.deal:
            self.trail.assign(self.deal, "fate", "replaced")
        else:
            self.agreed_in = len(self.moves)
            self._made_before_deal = {a: len(s.offers) for a, s in self.information.items()}
        self.deal = offer
        for agent in self.terms.agents:
            self._lift(agent, "threat")
            self._lift(agent, "deal")
            self._make(agent, "deal", worded(offer.proposal))

    def release_promise(self, move: Move) -> None:
        """Frees its maker from the promise that is refused."""
        if promise := self.demands("promise"):
            self._lift(promise.by, "promise", [promise.will or ""])

    def release_all(self, move: Move) -> None:
        """Lifts the offer on the table and every promise. Threats stand, and fall due."""
        self._clear_table("lapsed")
        for agent in self.terms.agents:
            self._lift(agent, "promise")

    def release_table(self, move: Move) -> None:
        """Lifts any offer on the table. The deal stands."""
        self._clear_table("lapsed")

    def release_retracted(self, move: Move) -> None:
        """Lifts the threat, the preference or the claim. With a claim go the preferences that it
        grounds, and what it supported is again open to challenge."""
        store, claim = self.information[move.by], move.about or (self.demand and self.demand.about)
        dropped = [self.preference(move)] if move.prefer else []
        if move.will:
            self._lift(move.by, "threat", [move.will])
        if claim:
            self._lift(move.by, "claim", [claim])
            supports = {c: s for c, s in store.supports.items() if claim not in (c, *s)}
            self.trail.assign(store, "supports", supports)
            dropped += [pair for pair, ground in store.preferences.items() if ground == claim]
        self.trail.delete(store.preferences, dropped)
        self._lift(move.by, "preference", map(preference_worded, dropped))

    def _clear_table(self, fate: Fate) -> None:
        if offer := self.table:
            self.trail.assign(offer, "fate", fate)
            self.table = None
            self._lift(offer.by, "offer")
            if fate != "accepted" and not self.deal:
                self._lift(offer.by, "reward")

    def _make(self, by: str, kind: Kind, what: str) -> None:
        self.commitments.make(len(self.moves), by, kind, what)

    def _lift(self, by: str, kind: Kind, only: Iterable[str] | None = None) -> None:
        self.commitments.lift(len(self.moves), by, kind, only)

    # Turns and stages

    def advance(self, move: Move) -> None:
        self.stage = self._stage_after(move)
        self.finished = self.stage == "closing"
        self.speaker, self.last_speaker = self._speaker_after(move), move.by
        self.demand = move if move.act in ANSWERS else None
        if move.act != "reject":
            self.rejections.pop(move.by, None)

    def _speaker_after(self, move: Move) -> str:
        if move.act in ANSWERS:
            return self.addressee(move)
        if self.demand:
            return self.demand.by
        others = self.terms.others(move.by)
        if offer := self.table:
            due = (party for party in others if party != offer.by and party not in offer.answers)
            return next(due, offer.by)
        if self._answers_offer(move):
            maker = self.offers[-1].by
            if self.offers[-1] is self.deal:
                return maker
            others = tuple(p for p in (*self.terms.others(maker), maker) if p != move.by)
        return next(filter(self.rounds_left, others), others[0])

    def _answers_offer(self, move: Move) -> bool:
        return move.act in ("accept", "reject") and not (move.about or self.demand)

    def _stage_after(self, move: Move) -> str:
        if move.act in ("close", "withdraw"):
            return "closing"
        if self.deal:
            return "agreement"
        if self._answers_offer(move):
            return "conflict-recognition" if move.act == "reject" else self.stage
        challenge = move if move.act == "challenge" else self.demands("challenge")
        if challenge and not challenge.about:
            return "diagnosis"
        return "opening" if self.stage == "opening" and not self._contests(move) else "management"

    def _contests(self, move: Move) -> bool:
        """Whether a move counters an offer, argues for one, or disputes a claim."""
        others = self.terms.others(move.by)
        if move.act == "assert":
            held = [self.commitments.of(other, "claim") for other in others]
            return any(negate(claim) in claims for claim in move.claims for claims in held)
        if move.act in ("offer", "request"):
            return any(self.information[other].offers for other in others)
        return move.act in (*OFFERS, "challenge")
