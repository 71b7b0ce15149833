"""An agent that bargains by offers alone."""

from collections.abc import Iterable, Iterator, Sequence
from random import Random
from typing import Any

from moot_agents.bargaining.brief import Brief
from moot_agents.bargaining.clock import kept, offers_left, progress
from moot_agents.bargaining.concession import Concession, Stakes, by_the_clock
from moot_agents.bargaining.mind import Beliefs
from moot_agents.bargaining.observations import Observations
from moot_agents.bargaining.search import Search
from moot_agents.bargaining.tradeoffs import improvement, likeliest
from moot_agents.knowledge.beliefs import Revision
from moot_agents.knowledge.believer import Believer
from moot_protocols import Sentence
from moot_protocols.bargaining import Dialogue, Move, Offer
from moot_protocols.bargaining.domain import Proposal, fits
from moot_protocols.bargaining.moves import OFFERS
from moot_protocols.logic import Formula, Literal

_MOST_TRIES = 10
"""Once so many offers in a row have failed to improve a deal, the agent makes no more."""


class Haggler(Believer[Dialogue, Brief]):
    """Concedes towards the offer that it expects most from, and then tries to improve any deal.

    It makes no argument, but weighs those that it hears.
    """

    def setup(self) -> None:
        super().setup()
        self.others: tuple[str, ...] = self.terms.others(self.name)
        options = self.grounding_options()
        self.mind = Beliefs(self.name, self.terms, self.brief, self.hearsay, **options)
        self.observed = Observations(self.others, self.mind.utility, self.brief.may_mention)
        # The seed may be known to the others, and the agent's figures are not.
        private = self.brief.reservation, self.mind.utility.best, self.mind.utility.worst
        self._margin = Random(f"{self.random.random()}/{private}").uniform(0.8, 1.25)
        self._appraise()

    def _appraise(self) -> None:
        utility = self.mind.utility
        self.observed.reappraise(utility)
        self._rounding = 1e-12 * (abs(utility.best) + abs(utility.worst))
        self.search = self._search({})
        lowest = utility.worst - self._rounding
        self._top = self.search.best([lowest], lambda worths, *_: worths, slack=0)
        self.best = self._top.worth if self._top else utility.worst
        """The worth of the best proposal that mentions no secret."""
        self._plans: dict[int, Concession] = {}
        """Kept until the next move is heard, since one choice asks for it several times."""

    def _search(self, asked: Proposal, near: Sequence[Proposal] = ()) -> Search:
        return Search(self.mind.utility, self.observed, self.brief.may_mention, asked, near)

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

    def account(self, dialogue: Dialogue) -> Iterator[str]:
        yield from self._against_no_deal(dialogue)
        yield from self.mind.account(dialogue, _figure)

    def _against_no_deal(self, dialogue: Dialogue) -> Iterator[str]:
        mind, name = self.mind, self.name
        result, reservation = mind.result(dialogue), mind.reservation
        if not dialogue.deal:
            yield f"With no deal, {name} is left with {_figure(result)}."
            return
        when = f", discounted to round {dialogue.round}" if self.brief.discount < 1 else ""
        gap = f"{_figure(abs(result - reservation))} {'less' if result < reservation else 'more'}"
        yield (
            f"The deal is worth {_figure(result)} to {name}{when}. "
            f"That is {gap} than no deal, which is worth {_figure(reservation)}."
        )
        for label in mind.utility.unmet(dialogue.deal.proposal):
            yield f'It does not meet "{label}".'

    def _revise(self, move: Move, dialogue: Dialogue) -> None:
        if move.about or move.act == "retract":
            self._note(self.mind.hear(move, dialogue))

    def learn(self, formulas: list[Formula], withdrawn: list[Formula], dialogue: Dialogue) -> None:
        self.mind.brief = self.brief
        self._note(self.mind.learn(formulas, withdrawn, dialogue))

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
        elif dialogue.deal:
            yield from self._after(dialogue.deal, dialogue)
        elif dialogue.demand:
            yield from self.answers(dialogue.demand, dialogue)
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
                yield from self.rejections(theirs, dialogue)
            yield from self._reminders(dialogue)
            if theirs and able and self._keeps_last_word(dialogue):
                yield from self.rejections(theirs, dialogue)
            yield from self.offers(dialogue)
            if theirs and able:
                yield from self.rejections(theirs, dialogue)
            for other in able:
                yield self.ask(other, dialogue, "request", proposal={})

    def _keeps_last_word(self, dialogue: Dialogue) -> bool:
        """Whether to reject and not counter, so that the agent's last offers follow the other's."""
        left = dialogue.rounds_left(self.name)
        is_due = left == offers_left(self.name, dialogue, 2) <= kept(dialogue)
        return is_due and self._plan(dialogue) is not None

    def _after(self, deal: Offer, dialogue: Dialogue) -> Iterator[Move]:
        """Moves that may make the deal better, and cannot make it worse."""
        utility, theirs = self.mind.utility, dialogue.offer_to(self.name)
        worth = utility.judged(deal.proposal)
        asked = dialogue.demand.proposal if dialogue.demand else None
        cost = max(worth - self._limit(dialogue), 0) * (1 - self.brief.discount)
        spare = self.terms.settings.max_moves - len(dialogue.moves) - len(self.others)
        if theirs and spare > 0 and utility.judged(theirs.proposal) >= worth - self._rounding:
            yield self.say("accept", proposal=theirs.proposal)
        if theirs and spare > 0 and self.others[1:]:
            yield self.say("reject")
        has_hope = self.observed.failures.total() < _MOST_TRIES
        if (
            spare > 2
            and has_hope
            and dialogue.rounds_left(self.name)
            and len(self.terms.issues) > 1
        ):
            near = [deal.proposal, *(offer.proposal for offer in dialogue.offers[-4:])]
            search = self._search(dialogue.settled(asked), near)
            if found := improvement(search, deal.proposal, utility(deal.proposal), cost):
                yield self.say("offer", proposal=found.proposal)
        if spare > 0 and dialogue.demand:
            yield self.say("refuse")
        if spare > 2 and not cost and len(self.terms.issues) > 1:
            yield self.say("reject")
            heard = {offer.by for offer in dialogue.offers if offer.move > deal.move}
            for other in self.others:
                if other not in heard and dialogue.rounds_left(other):
                    yield self.ask(other, dialogue, "request", proposal={})
        yield self.say("close")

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
        bare = max(self.mind.utility(offer.proposal), self._limit(dialogue))
        return offer.proposal == self.observed.in_hand and self.worth(offer) > bare

    def rejections(self, offer: Offer, dialogue: Dialogue) -> Iterator[Move]:
        """Rejections that name an issue to move, the costliest first, and then a plain one. They
        ask for no more than the agent last offered, where that is a gain."""
        utility, own = self.mind.utility, dialogue.information[self.name].offers
        for wanted in (*(mine.proposal for mine in own[-1:]), utility.ideal):
            for issue in self.costly_issues(offer.proposal, wanted):
                yield self.say("reject", change={issue: wanted[issue]})
        yield self.say("reject")

    def costly_issues(self, proposal: Proposal, wanted: Proposal | None = None) -> list[str]:
        """The issues on which a proposal falls short of another, by default the ideal, the
        costliest first."""
        utility = self.mind.utility
        worth, unmet = utility(proposal), len(utility.unmet(proposal))
        wanted = {**proposal, **(wanted or utility.ideal)}
        moved = {issue: {**proposal, issue: wanted[issue]} for issue in proposal}
        short = {i: (len(utility.unmet(p)) - unmet, worth - utility(p)) for i, p in moved.items()}
        return sorted((issue for issue in short if short[issue] < (0, 0)), key=short.__getitem__)

    def say(self, act: str, **fields: Any) -> Move:
        return Move(by=self.name, act=act, **fields)

    def ask(self, other: str, dialogue: Dialogue, act: str, **fields: Any) -> Move:
        """A move that one party must answer."""
        return self.say(act, **fields, **({} if other == dialogue.last_speaker else {"to": other}))

    # Concession

    def aspiration(self, dialogue: Dialogue) -> float:
        """The least that the agent would offer in this round, promises apart."""
        floor = max(self._limit(dialogue), self.mind.utility.worst)
        if plan := self._plan(dialogue):
            return max(plan.demand(), floor)
        held = by_the_clock(self.name, dialogue, self.brief.concession or 1)
        return floor + held * max(self.best - floor, 0)

    def _limit(self, dialogue: Dialogue) -> float:
        """What a proposal must be worth, to be as good as no deal."""
        return self.mind.fallback(dialogue) - self.mind.promised(dialogue)

    def _plan(self, dialogue: Dialogue) -> Concession | None:
        """None if the agent goes by the clock, or has nothing to gain."""
        limit, length = self._limit(dialogue), len(dialogue.moves)
        if self.brief.concession or limit >= self.best:
            return None
        if length not in self._plans:
            worst = self.mind.utility.worst
            stakes = Stakes(limit, self.best - limit, worst, self.brief.discount, self._margin)
            self._plans[length] = Concession(
                self.name, dialogue, self.observed, self.search, stakes
            )
        return self._plans[length]

    def worth(self, offer: Offer) -> float:
        """The utility of an offer's proposal, plus what its rewards are expected to bring."""
        worth = self.mind.utility.judged(offer.proposal)
        return worth + self.mind.expected(offer.by, offer.rewards)

    def is_acceptable(self, offer: Offer, dialogue: Dialogue) -> bool:
        if offer.rewards and self._must_be_taken(offer, dialogue, rounds_left=0):
            return True
        if (worth := self.worth(offer) + self._rounding) < self._limit(dialogue):
            return False
        plan = self._plan(dialogue)
        return worth >= (plan.acceptable() if plan else self.aspiration(dialogue))

    def propose(
        self, dialogue: Dialogue, asked: Proposal | None = None, rewards: Sequence[str] = ()
    ) -> dict[str, str] | None:
        """The next proposal, if any with the values asked for is good enough after rewards."""
        if own := dialogue.offer_of(self.name):
            return None if rewards else own.proposal
        observed, asked, limit = self.observed, dialogue.settled(asked), self._limit(dialogue)
        least = self.aspiration(dialogue) - self.mind.expected(self.name, rewards) - self._rounding
        plan = None if asked or rewards else self._plan(dialogue)
        if plan and (final := plan.final_offer()):
            return final
        heard = observed.in_hand
        if heard and observed.worth_in_hand >= least and fits(heard, asked):
            return heard
        search = self._search(asked) if asked else self.search
        found = likeliest(search, observed, least, least - limit, progress(self.name, dialogue))
        if not found and not asked and self.best >= least:
            found = self._top  # it may lie where a requirement ends, between the values tried
        return found.proposal if found else None


def _figure(worth: float) -> str:
    """With four significant digits, or two decimals if that is more."""
    return f"{worth:,.2f}".rstrip("0").rstrip(".") if abs(worth) >= 100 else f"{worth + 0:.4g}"
