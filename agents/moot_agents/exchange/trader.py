"""The default strategy, which finds a deal whenever there is one.

It proposes the cheapest deals while the replies bring new facts. When they do not, or no deal is
untried, it makes a plea: it asks for its goals themselves, which cannot be accepted, and offers
what it holds towards either's goals. Once both have shown all of that, each can work out any deal.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice
from operator import add, le

from moot_agents.exchange.negotiator import Exchange, Negotiator, fitting, in_order
from moot_agents.exchange.search import Way, Ways, pairings
from moot_protocols.exchange import Dialogue, Goal, Move, Plan, Resource, Statements

PATIENCE = 20
"""The agent withdraws after this many replies in a row with no new fact in them."""

MAX_COMPARED = 500
"""Choices of plans multiply with each goal. A search compares this many, of the cheapest plans."""

MAX_GUESSED_PLANS = 6
"""The most plans to offer before the other has stated a goal. A right guess saves a move."""

_MOVES_TO_COME_BACK = 4
"""A cheaper proposal, the reply, the earlier proposal made in return, and its acceptance."""

# The doubt that the other holds a resource: roughly -10 ln of the chance, so that doubts add up.
# An object that a plan needs usually exists, but a plan that is only believed in may not.
_BELIEVED, _UNKNOWN, _BELIEVED_PLAN, _PER_FUTILE_REQUEST = 1, 2, 8, 3

_Choice = tuple[Way, Way, Sequence[Goal], Sequence[Goal]]
"""What the agent would need and what the other would, and the goals to name for each."""


class Trader(Negotiator):
    """Proposes the cheapest deal, remembers what the other has shown, and shares its plans."""

    def setup(self) -> None:
        super().setup()
        self.requests: dict[Resource, int] = {}
        self.idle = 0
        """How many of the other's latest moves said nothing new about it."""
        self._facts_heard = 0
        self._in_hand: list[Exchange] = []
        """The other's proposals that the agent could have accepted."""
        self._ranks: dict[tuple[Way, bool], tuple[float, ...]] = {}
        """Kept until the next move is heard."""
        self.guesses = any(len(self.plans.get(goal, ())) < 2 for goal in self.brief.goals)
        """Whether to guess the other's goal. An agent with several plans for each of its own goals
        assumes that the other has a plan too, so a guess would only disclose more."""

    def hear(self, move: Move, dialogue: Dialogue) -> None:
        super().hear(move, dialogue)
        self._ranks.clear()
        if move.by == self.name:
            for resource in move.get:
                self.requests[resource] = self.requests.get(resource, 0) + 1
        else:
            facts = len(dialogue.said[self.other])
            self.idle = self.idle + 1 if facts == self._facts_heard and self.tried else 0
            self._facts_heard = facts
            if move.act == "propose" and self.is_solution(move.get, move.give):
                self._in_hand.append((Way(move.get), Way(move.give)))

    def wrong_guesses(self, move: Move, dialogue: Dialogue) -> Iterable[Goal]:
        stated = dialogue.said[self.other].wants
        return [goal for goal in self.believed.wants if goal not in stated] if stated else ()

    def counters(self, last: Move, dialogue: Dialogue) -> Iterator[Move]:
        """Those in which one agent gives less, and neither more."""
        moves_left = self.terms.settings.max_moves - len(dialogue.moves)
        if self.idle >= PATIENCE or moves_left < _MOVES_TO_COME_BACK:
            return iter(())
        most = self.terms.cost(last.get), self.terms.cost(last.give)
        return self._deals(dialogue, dialogue.said[self.other], below=most)

    def proposals(self, dialogue: Dialogue) -> Iterator[Move]:
        they = dialogue.said[self.other]
        if self.idle:
            yield from self._deals(dialogue, they, sure=True)
            yield from self._news(dialogue, they)
            if self.idle < PATIENCE:
                yield from self._deals(dialogue, they)
        else:
            yield from self._deals(dialogue, they)
            yield from self._news(dialogue, they)
        last = dialogue.proposal
        has_shown_all = self.idle and last and not they.wants.keys().isdisjoint(last.get)
        if last and not has_shown_all and self.idle < PATIENCE:
            yield from self._prompts(dialogue, last)

    # Deals

    def _deals(
        self,
        dialogue: Dialogue,
        they: Statements,
        sure: bool = False,
        below: tuple[float, float] | None = None,
    ) -> Iterator[Move]:
        """The untried exchanges that may be deals, best first; if `sure`, only those that must be.
        `below` has the costs to beat, of what the agent gives and of what it gets."""
        has, cost = self.has, self.terms.cost
        both_have = has.intersection(they.has)
        for needs, your_needs, goals, your_goals in self._choices(dialogue, they, sure, both_have):
            give, get = (your_needs & has) - both_have, needs - has
            if below:
                costs = cost(give), cost(get)
                is_cheaper = costs != below and all(map(le, costs, below))
                if not is_cheaper or self._is_rumoured(needs | your_needs, they):
                    continue
            if (give, get) not in self.tried:
                using, you_use = needs & has, your_needs - give
                yield self.proposal(dialogue, give, get, using, goals, you_use, your_goals)

    def _choices(
        self, dialogue: Dialogue, they: Statements, sure: bool, both_have: Way
    ) -> list[_Choice]:
        goals, rank = self.brief.goals, self._rank
        mine = [self._best(self.own_ways(goal), they, sure, is_own=True) for goal in goals]
        choices: list[_Choice] = [
            (*pair, goals, your_goals)
            for theirs, your_goals in self._aims(dialogue, they, sure)
            for pair in islice(pairings(mine, theirs, both_have), MAX_COMPARED)
        ]
        choices += ((get, give, (), ()) for give, get in self._in_hand)
        choices.sort(key=lambda c: [*map(add, rank(c[0], they, True), rank(c[1], they, False))])
        if not dialogue.proposal:  # a mere guess at the other's needs must not raise its demand
            choices.sort(key=lambda choice: (rank(choice[0], they, True), not choice[3]))
        return choices

    def _aims(
        self, dialogue: Dialogue, they: Statements, sure: bool
    ) -> Iterator[tuple[Ways, Sequence[Goal]]]:
        """Each guess at what the other wants: the ways to meet it, and the goals to name."""
        last = dialogue.proposal
        if goals := self._your_goals(they):
            yield [self._your_ways(goal, they, sure) for goal in goals], goals
        asks = last and not last.goals and self.has.issuperset(last.get)
        if last and asks and (last.get or self.is_solution((), last.give)):
            yield [[Way(last.get)]], ()
        if not they.wants:
            yield [[Way(self._your_plans(they))]], ()

    def _your_goals(self, they: Statements) -> list[Goal]:
        """The other's stated goals. Failing those, a guess among the goals with a known plan."""
        if they.wants:
            return [*they.wants]
        others = self._other_goals(they)
        believed = [goal for goal in self.believed.wants if goal in others]
        return believed or (others if len(others) == 1 and self.guesses else [])

    def _your_plans(self, they: Statements) -> Sequence[Resource]:
        """This agent's plans for the other's stated goals, or else for its possible goals."""
        if they.wants:
            return self._plans_for(they.wants)
        plans = self._plans_for(self._other_goals(they))
        return plans if self.guesses and len(plans) <= MAX_GUESSED_PLANS else ()

    def _other_goals(self, they: Statements) -> list[Goal]:
        planned = self.plans | self.believed.has.plans
        return [g for g in planned if g not in self.brief.goals and g not in they.does_not_want]

    def _plans_for(self, goals: Iterable[Goal]) -> Sequence[Resource]:
        return self.nameable([plan for goal in goals for plan in self.plans.get(goal, ())])

    def _your_ways(self, goal: Goal, they: Statements, sure: bool) -> list[Way]:
        ways = self.ways(goal)
        if goal in self.has:  # the other's goal has the name of one of this agent's objects
            ways.append(Way((goal,)))
        if self.secrets:
            ways = [way for way in ways if self.may_name((way & self.has).difference(they.has))]
        return self._best(ways, they, sure, is_own=False)

    def _best(self, ways: Iterable[Way], they: Statements, sure: bool, is_own: bool) -> list[Way]:
        """The ways whose missing parts the other may hold, or if `sure` has shown, best first."""
        is_open = they.has.keys().__ge__ if sure else they.lacks.keys().isdisjoint
        possible = [way for way in ways if is_open(way - self.has)]
        return sorted(possible, key=lambda way: self._rank(way, they, is_own))

    def _rank(self, needs: Way, they: Statements, is_own: bool) -> tuple[float, ...]:
        """The cheapest comes first. But the likeliest does if the other has not said what was wrong
        with the last proposal, since it may pass over many more."""
        if rank := self._ranks.get((needs, is_own)):
            return rank
        doubt, believed, missing = 0, self.believed.has.sentences, needs - self.has
        for resource in missing.difference(they.has):
            if isinstance(resource, Plan):
                doubt += _BELIEVED_PLAN
            else:
                doubt += _BELIEVED if resource in believed else _UNKNOWN
            doubt += _PER_FUTILE_REQUEST * self.requests.get(resource, 0)
        cost = self.terms.cost(missing if is_own else (needs & self.has).difference(they.has))
        rank = (doubt, cost) if self.idle else (self._is_rumoured(needs, they), cost, doubt)
        self._ranks[needs, is_own] = rank
        return rank

    def _is_rumoured(self, resources: Way, they: Statements) -> bool:
        """Whether these include a plan that the other has not shown. If it has one that makes a
        deal cheaper, it can say so itself."""
        return any(isinstance(r, Plan) and r not in they.has for r in resources - self.has)

    # Pleas

    def _news(self, dialogue: Dialogue, they: Statements) -> Iterator[Move]:
        """A plea that tells the other something: first its goals, with its plans for either
        agent's; and then all that it holds towards them."""
        said = dialogue.said[self.name]
        if not said.wants and self.nameable(self.brief.goals):
            plans = dict.fromkeys((*self._your_plans(they), *self._plans_for(self.brief.goals)))
            yield from self._plea(dialogue, fitting([*plans]))
        ways = [way for goal in (*self.brief.goals, *they.wants) for way in self.ways(goal)]
        unshown = self.has.intersection(Way().union(*ways)).difference(said.has)
        if news := self.nameable(in_order(unshown)):
            yield from self._plea(dialogue, fitting(news))

    def _prompts(self, dialogue: Dialogue, last: Move) -> Iterator[Move]:
        """Pleas that only keep the dialogue open. They differ, as no utterance may be repeated."""
        yield from self._plea(dialogue)
        yield from self._plea(dialogue, justified=False)
        for resource in last.give:
            if resource not in self.has:
                yield from self._plea(dialogue, also=(resource,))

    def _plea(
        self,
        dialogue: Dialogue,
        give: Collection[Resource] = (),
        also: Collection[Resource] = (),
        justified: bool = True,
    ) -> Iterator[Move]:
        goals = self.nameable(self.brief.goals)
        # With no goal to ask for, the proposal could be accepted, and so it must be a solution.
        if goals or self.is_solution(give, also):
            yield self.proposal(dialogue, give, [*goals, *also], (), goals if justified else ())
