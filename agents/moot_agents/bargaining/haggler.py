"""An agent that bargains by offers alone."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from moot_agents.bargaining.brief import Brief
from moot_agents.bargaining.concession import Clock, by_the_clock, in_return
from moot_agents.bargaining.mind import Beliefs
from moot_agents.bargaining.options import Options
from moot_agents.bargaining.search import Search
from moot_agents.bargaining.soundings import Soundings
from moot_agents.strategy import Strategy
from moot_protocols.bargaining import Dialogue, Move, Offer
from moot_protocols.bargaining.domain import Proposal, fits
from moot_protocols.bargaining.moves import OFFERS

_SLIPPED = 0.1


class Haggler(Strategy[Dialogue, Brief]):
    """Concedes in return for concessions, where that costs it least and helps the others most.

    It makes no argument, but weighs those that it hears.
    """

    def setup(self) -> None:
        self.others: tuple[str, ...] = self.terms.others(self.name)
        self.mind = Beliefs(self.name, self.terms, self.brief)
        tables = [self.brief.utility, *(shift.utility for shift in self.brief.when.values())]
        self._options = Options(self.terms.issues, tables)
        self.soundings = Soundings(self.name, self.others, self._options, self.mind.utility)
        self._appraise()

    def _appraise(self) -> None:
        utility = self.mind.utility
        self.search = Search(self._options, utility, self.brief.may_mention)
        self._rounding = 1e-12 * (abs(utility.best) + abs(utility.worst))

    def beliefs(self) -> Iterable[str]:
        return self.mind.theory

    # Hearing

    def hear(self, move: Move, dialogue: Dialogue) -> None:
        if move.act in OFFERS and move.act != "offer":
            self.mind.hear_case(move)
        self.soundings.hear(move, dialogue, self.clock(dialogue).usual)
        if move.by != self.name:
            self._revise(move, dialogue)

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
        if changed := self.mind.reappraise():
            self._appraise()
        for claim in changed:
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
            theirs = dialogue.offer_to(self.name)
            if theirs and self.is_acceptable(theirs, dialogue):
                yield self.say("accept", proposal=theirs.proposal)
            yield from self.talk(dialogue)
            able = [other for other in self.others if dialogue.rounds_left(other)]
            # A counter-offer would cut off the answers of those still to speak.
            if theirs and len(self.others) > 1 and (able or len(theirs.answers) < len(self.others) - 1):
                yield from self.rejections(theirs)
            yield from self.offers(dialogue)
            if theirs and able:
                yield from self.rejections(theirs)
            for other in able:
                yield self.ask(other, dialogue, "request", proposal={})

    def answers(self, demand: Move, dialogue: Dialogue) -> Iterator[Move]:
        """Answers to a request, promise, question or challenge."""
        if demand.act == "request" and (proposal := self.propose(dialogue, demand.proposal)):
            yield self.say("offer", proposal=proposal)
        elif demand.act == "promise":
            gain = self.mind.expected(demand.by, [demand.will])
            if gain + self.mind.expected(self.name, [demand.wants]) > 0:
                yield self.say("accept")

    def talk(self, dialogue: Dialogue) -> Iterator[Move]:
        """What to say before making another offer."""
        return iter(())

    def offers(self, dialogue: Dialogue) -> Iterator[Move]:
        if proposal := self.propose(dialogue):
            yield self.say("offer", proposal=proposal)

    def rejections(self, offer: Offer) -> Iterator[Move]:
        """Rejections that name the issue which costs it most; one that names none comes last."""
        for issue in self.sore_points(offer.proposal):
            yield self.say("reject", change={issue: self.mind.utility.ideal[issue]})
        yield self.say("reject")

    def sore_points(self, proposal: Proposal) -> list[str]:
        """The issues on which a proposal falls short of the ideal, the costliest first."""
        worth, ideal = self.mind.utility.of, self.mind.utility.ideal
        short = {i: worth(i, value) - worth(i, ideal[i]) for i, value in proposal.items()}
        return sorted((issue for issue in short if short[issue] < 0), key=short.__getitem__)

    def say(self, act: str, **fields: Any) -> Move:
        return Move(by=self.name, act=act, **fields)

    def ask(self, other: str, dialogue: Dialogue, act: str, **fields: Any) -> Move:
        """A move that one party must answer."""
        return self.say(act, **fields, **({} if other == dialogue.last_speaker else {"to": other}))

    # Concession

    def clock(self, dialogue: Dialogue) -> Clock:
        own, parties = dialogue.rounds_left(self.name), len(self.others) + 1
        theirs = sum(map(dialogue.rounds_left, self.others))
        rounds = self.terms.settings.rounds
        if parties == 2:
            return Clock(rounds - own, max(own - 1, 0), not theirs and own <= 1, 2)
        left = max((own + theirs) / parties - 1, 0)
        return Clock(len(dialogue.offers) / parties, left, not theirs and own <= 1, parties)

    def in_hand(self) -> dict[str, str] | None:
        utility = self.mind.utility
        allowed = (p for p in self.soundings.agreeable if self.brief.may_mention(p.values()))
        return max(allowed, key=utility, default=None)

    def aspiration(self, dialogue: Dialogue) -> float:
        """The least that it would settle for in this round, promises apart."""
        best, worst = self.search.best, self.mind.utility.worst
        limit = self.mind.fallback(dialogue) - self.mind.promised(dialogue)
        if limit >= best:
            return limit
        floor, clock = max(limit, worst), self.clock(dialogue)
        if self.brief.concession:
            return by_the_clock(best, floor, clock, self.brief.concession)
        heard = self.in_hand()
        in_hand = heard and self.mind.utility(heard)
        if in_hand is not None and in_hand <= limit:
            in_hand = None
        if clock.has_last_word:
            return in_hand if in_hand is not None and dialogue.rounds_left(self.name) else floor
        theirs = dialogue.offer_to(self.name)
        if in_hand is not None and not clock.left and theirs and in_hand - self.worth(theirs) > _SLIPPED * (in_hand - floor):
            return in_hand
        conceded = min((o.conceded for o in self.soundings.opponents.values() if o.refusals), default=0.0)
        return max(floor, in_return(best, floor, worst, in_hand, conceded, clock, len(self.terms.issues)))

    def worth(self, offer: Offer) -> float:
        return self.mind.utility(offer.proposal) + self.mind.expected(offer.by, offer.rewards)

    def is_acceptable(self, offer: Offer, dialogue: Dialogue) -> bool:
        return self.worth(offer) >= self.aspiration(dialogue) - self._rounding

    def propose(
        self, dialogue: Dialogue, asked: Proposal | None = None, rewards: Sequence[str] = ()
    ) -> dict[str, str] | None:
        """The next proposal, if any with the values asked for is good enough after rewards."""
        if own := dialogue.offer_of(self.name):
            return None if rewards else own.proposal
        least = self.aspiration(dialogue) - self.mind.expected(self.name, rewards) - self._rounding
        heard, asked = self.in_hand(), dialogue.settled(asked)
        if heard and fits(heard, asked) and self.mind.utility(heard) >= least:
            return heard
        soundings, clock = self.soundings, self.clock(dialogue)
        unshown = None if clock.phases[1] else soundings.unshown
        others = list(soundings.opponents.values())
        return self.search.proposal(least, asked, others, soundings.tried, unshown, not clock.left)
