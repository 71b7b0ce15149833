"""An agent that bargains by offers alone."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from moot_agents.bargaining.brief import Brief
from moot_agents.bargaining.mind import Beliefs
from moot_agents.bargaining.opponent import Opponent
from moot_agents.bargaining.tradeoff import trade_off
from moot_agents.strategy import Strategy
from moot_protocols.bargaining import Dialogue, Move, Offer
from moot_protocols.bargaining.domain import Proposal, fits, fixed, open_issues
from moot_protocols.bargaining.moves import OFFERS


class Haggler(Strategy[Dialogue, Brief]):
    """Concedes round by round, where that costs it least and seems to help the other most.

    It makes no argument, but weighs those that it hears.
    """

    def setup(self) -> None:
        self.other = self.terms.other(self.name)
        self.mind = Beliefs(self.name, self.terms, self.brief)
        self.opponent = Opponent(self.mind.utility)
        self._best_heard: dict[str, str] | None = None
        """The other's best proposal so far, until the agent has offered it back."""

    def beliefs(self) -> Iterable[str]:
        return self.mind.theory

    # Hearing

    def hear(self, move: Move, dialogue: Dialogue) -> None:
        if move.act in OFFERS and move.act != "offer":
            self.mind.hear_case(move)
        if move.by != self.name:
            self._study_opponent(move, dialogue)
            self._revise(move, dialogue)
        elif move.act in OFFERS and move.proposal == self._best_heard:
            self._best_heard = None

    def _study_opponent(self, move: Move, dialogue: Dialogue) -> None:
        for commitment in dialogue.commitments.changes.get(len(dialogue.moves), ()):
            if (commitment.by, commitment.kind) == (self.name, "offer"):
                self.opponent.declined(dialogue.information[self.name].offers[-1].proposal)
        if move.prefer:
            self.opponent.prefers(*map(fixed, move.prefer))
        if move.act in (*OFFERS, "request"):
            proposal, utility = dialogue.settled(move.proposal), self.mind.utility
            self.opponent.offered(proposal)
            if (
                not open_issues(self.terms.issues, proposal)
                and self.brief.may_mention(proposal.values())
                and (not self._best_heard or utility(proposal) > utility(self._best_heard))
            ):
                self._best_heard = proposal

    def _revise(self, move: Move, dialogue: Dialogue) -> None:
        if move.act == "retract":
            lifted = dialogue.commitments.changes.get(len(dialogue.moves), ())
            claims = (c.what for c in lifted if c.kind == "claim")
            self.lost(self.mind.hear_retraction(claims, move.by).lost)
        elif move.act in ("assert", "appeal") and move.about and (move.because or not move.prefer):
            # The bare ground of a preference is the other's own reason, not yet testimony.
            revision = self.mind.hear_claim(move)
            self.gained(revision.gained)
            self.lost(revision.lost)
        else:
            return
        for claim in self.mind.reappraise():
            change = "is convinced of" if claim in self.mind.conditions else "no longer believes"
            self.think(f"{change} {claim}, which changes what deals are worth to it")

    # Choosing

    def suggest(self, dialogue: Dialogue) -> Iterator[Move]:
        for move in self.consider(dialogue):
            if self.can_play(move, dialogue):
                yield move

    def consider(self, dialogue: Dialogue) -> Iterator[Move]:
        """Moves that the agent would like to make, best first. Illegal ones are passed over."""
        if not dialogue.moves:
            yield self.say("open")
        elif dialogue.demand:
            yield from self.answers(dialogue.demand, dialogue)
        elif dialogue.deal:
            yield self.say("close")
        else:
            theirs = dialogue.offer_of(self.other)
            if theirs and self.is_acceptable(theirs, dialogue):
                yield self.say("accept", proposal=theirs.proposal)
            yield from self.talk(dialogue)
            yield from self.offers(dialogue)
            if dialogue.rounds_left(self.other):
                yield self.say("reject") if theirs else self.say("request", proposal={})

    def answers(self, demand: Move, dialogue: Dialogue) -> Iterator[Move]:
        """Answers to a request, promise, question or challenge."""
        if demand.act == "request" and (proposal := self.propose(dialogue, demand.proposal)):
            yield self.say("offer", proposal=proposal)
        elif demand.act == "promise":
            gain = self.mind.expected(self.other, [demand.will])
            if gain + self.mind.expected(self.name, [demand.wants]) > 0:
                yield self.say("accept")

    def talk(self, dialogue: Dialogue) -> Iterator[Move]:
        """What to say before making another offer."""
        return iter(())

    def offers(self, dialogue: Dialogue) -> Iterator[Move]:
        if proposal := self.propose(dialogue):
            yield self.say("offer", proposal=proposal)

    def say(self, act: str, **fields: Any) -> Move:
        return Move(by=self.name, act=act, **fields)

    # Concession

    def aspiration(self, dialogue: Dialogue) -> float:
        """The least that it would settle for in this round, promises apart."""
        best, worst = self.mind.best, self.mind.utility.worst
        limit = self.mind.fallback(dialogue) - self.mind.promised(dialogue)
        if limit >= best:
            return limit
        floor, left = max(limit, worst), dialogue.rounds_left(self.name) - 1
        if left <= 0:
            return floor
        held: float = (left / (self.terms.settings.rounds - 1)) ** self.brief.concession
        return floor + (best - floor) * held

    def worth(self, offer: Offer) -> float:
        return self.mind.utility(offer.proposal) + self.mind.expected(offer.by, offer.rewards)

    def is_acceptable(self, offer: Offer, dialogue: Dialogue) -> bool:
        return self.worth(offer) >= self.aspiration(dialogue) - self._rounding

    @property
    def _rounding(self) -> float:
        return 1e-12 * (abs(self.mind.utility.best) + abs(self.mind.utility.worst))

    def propose(
        self, dialogue: Dialogue, asked: Proposal | None = None, rewards: Sequence[str] = ()
    ) -> dict[str, str] | None:
        """The next proposal, if any with the values asked for is good enough after rewards."""
        if own := dialogue.offer_of(self.name):
            return None if rewards else own.proposal
        least = self.aspiration(dialogue) - self.mind.expected(self.name, rewards) - self._rounding
        heard, asked = self._best_heard, fixed(asked or {})
        if heard and fits(heard, asked) and self.mind.utility(heard) >= least:
            return heard
        worths = self.mind.options | {
            issue: {v: worth for v, worth in self.mind.options[issue].items() if v == value}
            for issue, value in asked.items()
        }
        if not all(worths.values()):
            return None
        budget = sum(max(row.values()) for row in worths.values()) - least
        return trade_off(worths, self.opponent.losses, budget) if budget >= 0 else None
