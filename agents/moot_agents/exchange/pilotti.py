"""The paper's agent (section 5), and its six communication strategies (section 6)."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from math import fsum, prod
from typing import ClassVar, TypeVar

from moot_agents.exchange.negotiator import Negotiator, fitting
from moot_agents.exchange.search import Way, Ways, pairings
from moot_protocols.exchange import Dialogue, Move, Resource
from moot_protocols.exchange.terms import DEFAULT_COST

T = TypeVar("T")

MAX_COMPARED = 200
"""Kernels multiply with each goal. Past this many, only the most promising are compared."""


class Pilotti(Negotiator):
    """Proposes what it believes to be a deal, and otherwise any solution of its own."""

    justifies_demand: ClassVar[bool] = True
    justifies_offer: ClassVar[bool] = True

    def setup(self) -> None:
        super().setup()
        self.asked: set[Resource] = set()
        self.offered: set[Resource] = set()
        self.used: set[Resource] = set()
        weights = self.brief.weights
        chance, cost = self.random.random, self.terms.costs.get
        self.worth = {
            resource: weights.information - weights.utility * cost(resource, DEFAULT_COST)
            for resource in sorted(self.nameable(self.brief.has), key=lambda _: chance())
        }
        """What offering each resource adds to a score. The keys are shuffled, to settle ties."""

    def hear(self, move: Move, dialogue: Dialogue) -> None:
        super().hear(move, dialogue)
        if move.by == self.name:
            self.asked.update(move.get)
            for resource in (self.worth.keys() & move.give) - self.offered:
                self.worth[resource] -= self.brief.weights.information
            self.offered.update(move.give)
            self.used.update(move.using)

    def proposals(self, dialogue: Dialogue) -> Iterator[Move]:
        """Init (Algorithm 1)."""
        believed = self.believed.has.sentences
        available = {*self.worth, *believed}
        theirs = [[*filter(available.issuperset, self.ways(goal))] for goal in self.believed.wants]
        by_plan = [*map(self.own_ways, self.brief.goals)]
        if all(theirs):
            within_reach = self.has.union(believed)
            mine = [[*filter(within_reach.issuperset, ways)] for ways in by_plan]
            if all(mine):
                yield from self._deals(dialogue, mine, theirs)
        # A goal follows from itself, so Gen makes it a kernel too (footnote 9).
        mine = [
            ways + [Way((goal,))] * self.may_name((goal,))
            for goal, ways in zip(self.brief.goals, by_plan, strict=True)
        ]
        if all(theirs):
            yield from self._deals(dialogue, mine, theirs)
        yield from self._own_solutions(dialogue, mine)

    def _pairings(self, mine: Ways, theirs: Ways = ()) -> Iterable[tuple[Way, Way]]:
        """The compatible choices of ways; best first, if there are too many to compare all."""
        believed = self.believed.has.sentences
        count = prod(map(len, (*mine, *theirs)))
        if count > MAX_COMPARED:
            mine = [self._ranked(ways, self._demand_score) for ways in mine]
            theirs = [
                self._ranked(ways, lambda way: self._offer_score(way.difference(believed)))
                for ways in theirs
            ]
        return pairings(mine, theirs, self.has.intersection(believed)) if count else ()

    def _deals(self, dialogue: Dialogue, mine: Ways, theirs: Ways) -> Iterator[Move]:
        """Proposals that offer just what the other is believed to lack for its goals."""
        believed, goals = self.believed.has.sentences, [*self.believed.wants]
        untried = []
        for needs, your_needs in self._pairings(mine, theirs):
            give = your_needs.difference(believed)
            if (give, needs - self.has) not in self.tried:
                untried.append((needs, your_needs, give))
                if len(untried) == MAX_COMPARED:
                    break
        for needs, your_needs, give in self._ranked(
            untried, lambda deal: self._demand_score(deal[0]) + self._offer_score(deal[2])
        ):
            offer = (your_needs - give, goals) if self.justifies_offer else ()
            yield self._proposal(dialogue, give, needs, *offer)

    def _own_solutions(self, dialogue: Dialogue, mine: Ways) -> Iterator[Move]:
        """Proposals that offer one resource that the agent does not need, or all of them."""
        singles = sorted(self.worth, key=self.worth.__getitem__, reverse=True)
        candidates = []
        for needs, _ in self._pairings(mine):
            get, demand = needs - self.has, self._demand_score(needs)
            unused = [resource for resource in singles if resource not in needs]
            offers = [frozenset(fitting(unused))]
            for resource in unused:
                if (single := frozenset((resource,)), get) not in self.tried:
                    offers.append(single)
                    break
            for give in offers:
                if (give, get) not in self.tried:
                    candidates.append((demand + self._offer_score(give), give, needs))
            if len(candidates) >= MAX_COMPARED:
                break
        for _, give, needs in self._ranked(candidates, lambda candidate: candidate[0]):
            yield self._proposal(dialogue, give, needs)

    def _proposal(self, dialogue: Dialogue, give: Way, needs: Way, *offer: Collection[str]) -> Move:
        goals = self.brief.goals if self.justifies_demand else ()
        return self.proposal(dialogue, give, needs - self.has, needs & self.has, goals, *offer)

    # The selection function of section 5.3 is the sum of these two scores. It also counts the
    # goals not yet stated, which are the same for every proposal that is compared.

    def _demand_score(self, needs: Way) -> float:
        weights, get = self.brief.weights, needs - self.has
        news = len(get - self.asked)
        if self.justifies_demand:
            news += len((needs & self.has) - self.used)
        return weights.utility * self.terms.cost(get) + weights.information * news

    def _offer_score(self, give: Collection[Resource]) -> float:
        return fsum(map(self.worth.__getitem__, give))

    def _ranked(self, items: Sequence[T], score: Callable[[T], float]) -> Sequence[T]:
        """The highest score first, with ties in random order."""
        if len(items) < 2:
            return items
        ranked = list(items)
        scores = dict(zip(ranked, map(score, ranked), strict=True))
        if len({*scores.values()}) < len(ranked):
            self.random.shuffle(ranked)
        return sorted(ranked, key=scores.__getitem__, reverse=True)


class FC(Pilotti):
    """Justifies demand and offer, and makes every critique that it can."""


class PC1(FC):
    """Makes the first critique that it can, of C1, C2 and C3."""

    first_critique_only = True


class PC2(PC1):
    """Makes the first critique that it can, of C3, C1 and C2."""

    critiques = ("not_my_goals", "cannot_give", "do_not_have")


class CJ(Pilotti):
    """Justifies demand and offer, and makes no critique."""

    critiques = ()


class PJ(CJ):
    """Justifies only its demand."""

    justifies_offer = False


class NJ(PJ):
    """Gives no reasons."""

    justifies_demand = False
