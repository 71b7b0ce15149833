"""An agent that bargains by offers alone."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from moot_agents.bargaining.brief import Brief
from moot_agents.bargaining.clock import Clock, offers_left
from moot_agents.bargaining.concession import Concession, by_the_clock
from moot_agents.bargaining.mind import Beliefs
from moot_agents.bargaining.observations import Observations
from moot_agents.bargaining.options import Options
from moot_agents.bargaining.search import Search
from moot_agents.beliefs import Revision
from moot_agents.believer import Believer
from moot_protocols import Sentence
from moot_protocols.bargaining import Dialogue, Move, Offer
from moot_protocols.bargaining.domain import Proposal, fits
from moot_protocols.bargaining.moves import OFFERS
from moot_protocols.logic import Formula, Literal


class _Plan(NamedTuple):
    """What the agent asks for on one turn."""

    aspiration: float
    """The least worth that it would settle for."""
    limit: float
    """What a proposal must be worth, to be as good as no deal."""
    is_probe: bool
    is_final: bool
    saves_an_offer: bool = False


class Haggler(Believer[Dialogue, Brief]):
    """Concedes in return for concessions, where that costs it least and helps the others most.

    It makes no argument, but weighs those that it hears.
    """

    def setup(self) -> None:
        super().setup()
        self.others: tuple[str, ...] = self.terms.others(self.name)
        options = self.grounding_options()
        self.mind = Beliefs(self.name, self.terms, self.brief, self.hearsay, **options)
        tables = [self.brief.utility, *(shift.utility for shift in self.brief.when.values())]
        self._options = Options(self.terms.issues, tables)
        self.observed = Observations(
            self.name, self.others, self._options, self.mind.utility, self.brief.may_mention
        )
        self._appraise()

    def _appraise(self) -> None:
        utility = self.mind.utility
        self.observed.reappraise(utility)
        self.search = Search(self._options, utility, self.observed, self.brief.may_mention)
        self._rounding = 1e-12 * (abs(utility.best) + abs(utility.worst))
        self._plans: dict[int, _Plan] = {}
        """Kept until the next move is heard, since one choice asks for it several times."""

    def beliefs(self) -> Iterable[str]:
        return self.mind.theory

    # Hearing

    def hear(self, move: Move, dialogue: Dialogue) -> None:
        self.recall(dialogue, len(dialogue.moves))
        if move.act in OFFERS and move.act != "offer":
            self.mind.hear_case(move)
        self.observed.hear(move, dialogue)
        self._plans.clear()
        if move.by != self.name:
            self._revise(move, dialogue)
        if dialogue.turn is None:
            self.think(self._final_note(dialogue))

    def _final_note(self, dialogue: Dialogue) -> str:
        mind = self.mind
        result = f"ends with a utility of {_figure(mind.result(dialogue))}"
        if dialogue.deal and self.brief.discount < 1:
            result += f", discounted to round {dialogue.round}"
        reservation, best = _figure(mind.reservation), _figure(mind.utility.best)
        return f"{result}; its reservation value is {reservation}, and its ideal is worth {best}"

    def _revise(self, move: Move, dialogue: Dialogue) -> None:
        if move.about or move.act == "retract":
            self._note(self.mind.hear(move, dialogue))

    def learn(self, formulas: list[Formula], withdrawn: list[Formula], dialogue: Dialogue) -> None:
        self.mind.brief = self.brief
        self._note(self.mind.learn(formulas, withdrawn, dialogue))

    def account(self, dialogue: Dialogue) -> Iterator[str]:
        return self.mind.account(dialogue, _figure)

    def take_stock(self, dialogue: Dialogue) -> None:
        self.hearsay.taken = dict.fromkeys(self.mind.words())

    def _note(self, revision: Revision) -> None:
        self.gained(revision.gained)
        self.lost(revision.lost)
        self._reappraise()

    def _reappraise(self) -> None:
        if changed := self.mind.reappraise():
            self._appraise()
        for claim in changed:
            change = "is convinced of" if claim in self.mind.conditions else "no longer believes"
            template = "{} {:quoted}, which changes what deals are worth to it"
            self.think(Sentence(template, change, claim))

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
                if theirs.rejecters:  # its acceptance alone settles nothing
                    yield from self.talk(dialogue)
                yield self.say("accept", proposal=theirs.proposal)
            yield from self.talk(dialogue)
            able = [other for other in self.others if dialogue.rounds_left(other)]
            # Among three or more, a counter-offer would cut off answers that all can learn from.
            if theirs and self.others[1:] and (able or len(theirs.answers) + 1 < len(self.others)):
                yield from self.rejections(theirs)
            yield from self._reminders(dialogue)
            if theirs and self._planned(dialogue).saves_an_offer:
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
        elif demand.act == "promise" and self._can_do(demand.wants):
            gain = self.mind.expected(demand.by, [demand.will])
            if gain + self.mind.expected(self.name, [demand.wants]) > 0:
                yield self.say("accept")

    def _can_do(self, deed: Literal | None) -> bool:
        """Whether the agent can take on a deed. Among three or more, one that it would gain by is
        taken to be another party's to do."""
        brief = self.brief
        if deed is None or deed in (*brief.rewards, *brief.promises, *brief.threats):
            return True
        return deed in brief.deeds and (brief.deeds[deed] <= 0 or not self.others[1:])

    def talk(self, dialogue: Dialogue) -> Iterator[Move]:
        """What to say before making another offer."""
        return iter(())

    def offers(self, dialogue: Dialogue) -> Iterator[Move]:
        if proposal := self.propose(dialogue):
            yield self.say("offer", proposal=proposal)

    def _reminders(self, dialogue: Dialogue) -> Iterator[Move]:
        """Asks for an offer that came with a reward, while its maker can still make it again."""
        for offer in reversed(dialogue.offers):
            if offer.rewards and self._must_be_taken(offer, dialogue, rounds_left=1):
                yield self.ask(offer.by, dialogue, "request", proposal=offer.proposal)

    def _must_be_taken(self, offer: Offer, dialogue: Dialogue, rounds_left: int) -> bool:
        """Whether the deal in hand owes its worth to a reward, and its maker has so many rounds
        left. The agent can offer a proposal back at the end, but not another party's reward."""
        if offer.by == self.name or dialogue.rounds_left(offer.by) != rounds_left:
            return False
        bare = max(self.mind.utility(offer.proposal), self._planned(dialogue).limit)
        return offer.proposal == self.observed.in_hand and self.worth(offer) > bare

    def rejections(self, offer: Offer) -> Iterator[Move]:
        """Rejections that name an issue to move, the costliest first, and then a plain one."""
        for issue in self.costly_issues(offer.proposal):
            yield self.say("reject", change={issue: self.mind.utility.ideal[issue]})
        yield self.say("reject")

    def costly_issues(self, proposal: Proposal) -> list[str]:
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

    def aspiration(self, dialogue: Dialogue) -> float:
        """The least that the agent would settle for in this round, promises apart."""
        return self._planned(dialogue).aspiration

    def _planned(self, dialogue: Dialogue) -> _Plan:
        if (length := len(dialogue.moves)) not in self._plans:
            self._plans[length] = self._new_plan(dialogue)
        return self._plans[length]

    def _new_plan(self, dialogue: Dialogue) -> _Plan:
        brief, search, clock = self.brief, self.search, Clock.of(self.name, dialogue)
        limit = self.mind.fallback(dialogue) - self.mind.promised(dialogue)
        floor = max(limit, self.mind.utility.worst)
        if floor >= search.best:
            return _Plan(floor, limit, False, not clock.left)
        if brief.concession:
            given = by_the_clock(clock, brief.concession) * (search.best - floor)
            return _Plan(search.best - given, limit, False, not clock.left)
        sure = self.observed.worth_in_hand
        if not (clock.left or offers_left(self.name, dialogue)):  # it cannot offer a proposal back
            theirs = dialogue.offer_to(self.name)
            sure = self.worth(theirs) if theirs else limit
        in_hand = sure if sure > limit else None
        concession = Concession(self.name, dialogue, self.observed, search, floor, in_hand)
        given = concession.amount(clock, brief.discount) * search.span
        is_probe = concession.is_probing(clock.hurried(brief.discount))
        saves = concession.saves_an_offer(clock, brief.discount)
        return _Plan(search.best - given, limit, is_probe, not clock.left, saves)

    def worth(self, offer: Offer) -> float:
        """The utility of an offer's proposal, plus what its rewards are expected to bring."""
        return self.mind.utility(offer.proposal) + self.mind.expected(offer.by, offer.rewards)

    def is_acceptable(self, offer: Offer, dialogue: Dialogue) -> bool:
        if offer.rewards and self._must_be_taken(offer, dialogue, rounds_left=0):
            return True
        return self.worth(offer) >= self.aspiration(dialogue) - self._rounding

    def propose(
        self, dialogue: Dialogue, asked: Proposal | None = None, rewards: Sequence[str] = ()
    ) -> dict[str, str] | None:
        """The next proposal, if any with the values asked for is good enough after rewards."""
        if own := dialogue.offer_of(self.name):
            return None if rewards else own.proposal
        plan, observed, asked = self._planned(dialogue), self.observed, dialogue.settled(asked)
        least = self.aspiration(dialogue) - self.mind.expected(self.name, rewards) - self._rounding
        heard = observed.in_hand
        if heard and observed.worth_in_hand >= least and fits(heard, asked):
            return heard
        if not (plan.is_final or rewards):
            # A proposal that gains nothing, such as the status quo, is kept for the last offer.
            gainful = plan.limit + 1e-6 * self.search.span
            least = max(least, min(gainful, self.search.best - self._rounding))
        is_exact = plan.is_final and plan.aspiration <= plan.limit + self._rounding
        return self.search.proposal(least, asked, is_probe=plan.is_probe, is_exact=is_exact)


def _figure(worth: float) -> str:
    """With four significant digits, or two decimals if that is more."""
    return f"{worth:,.2f}".rstrip("0").rstrip(".") if abs(worth) >= 100 else f"{worth + 0:.4g}"
