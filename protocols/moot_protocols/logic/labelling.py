"""Grounded semantics without listing arguments.

Arguments for a claim can be exponentially many, but whether one of them is in the grounded
extension depends only on which claims have an argument that is in, and which have one that is
not out. That is a fixpoint over claims (the well-founded model), found here on demand.

Every value is a bit mask with one bit for each set of assumptions, so a single pass answers the
same question under all of them.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from typing import NamedTuple, TypeAlias

from moot_protocols.logic.graphs import components

EVERYWHERE = -1
_ROUNDS_BEFORE_SPLITTING = 3


class Support(NamedTuple):
    """One way to reach a node: from all of `conditions`, unless one of `defeaters` is reached."""

    conditions: Sequence[Hashable] = ()
    defeaters: Sequence[Hashable] = ()
    worlds: int = EVERYWHERE


_Region: TypeAlias = dict[Hashable, Collection[Support]]


class Labels(dict[Hashable, int]):
    """The worlds in which each node has a label. Looking a node up is what labels it."""

    def __init__(self, solve: Callable[[Hashable], None]) -> None:
        self._solve = solve

    def __missing__(self, node: Hashable) -> int:
        self._solve(node)
        return self[node]


class ByWorld(dict[int, frozenset[str]]):
    """For each world, those of the claims that have a label there. Most worlds differ little."""

    def __init__(self, claims: Collection[str], labels: Labels) -> None:
        held = [(claim, worlds) for claim in claims if (worlds := labels[claim])]
        self._common = frozenset([claim for claim, worlds in held if worlds == EVERYWHERE])
        self._others = [pair for pair in held if pair[1] != EVERYWHERE]

    def __missing__(self, world: int) -> frozenset[str]:
        self[world] = self._common.union([c for c, worlds in self._others if worlds & world])
        return self[world]


class Labelling:
    """The labels of the nodes of a graph that `supports` unfolds as far as is asked."""

    def __init__(self, supports: Callable[[Hashable], Collection[Support]]) -> None:
        self.justified = Labels(self._solve)
        """The worlds in which an argument for a node is in the grounded extension."""
        self.tenable = Labels(self._solve)
        """The worlds in which an argument for a node is not defeated by that extension."""
        self._supports = supports
        self._dependents: dict[Hashable, set[Hashable]] = defaultdict(set)

    def add(self, node: Hashable, support: Support, possible: int = EVERYWHERE) -> bool:
        """Take in a new support, whose conditions can be derived in at most `possible`.

        Returns whether the grounded extension may have changed. The labels stay if the node was
        tenable already and is justified nowhere new, since no step of the fixpoint then differs.
        """
        if node not in self.justified:
            return True
        if not possible & ~self.tenable[node]:
            worlds = reached((support,), self.justified, self.tenable)
            if not worlds & ~self.justified[node]:
                for other in (*support.conditions, *support.defeaters):
                    self._dependents[other].add(node)
                    self.justified[other]  # a change spreads only from a node that has a label
                return bool(worlds)
        return self._revise(node) or bool(reached((support,), self.justified, self.tenable))

    def forget(self, node: Hashable) -> None:
        """Drop the labels that rest on a node whose supports have changed."""
        stale = [node]
        for node in stale:
            if node in self.justified:
                del self.justified[node], self.tenable[node]
                stale.extend(self._dependents[node])

    def _revise(self, start: Hashable) -> bool:
        """Relabel after an addition, which in a debate mostly makes nodes undecided.

        Relabelling stops at a node that is undecided already, and goes further only from one that
        comes out more decided than it was. Returns whether any label changed.
        """
        justified, tenable = self.justified, self.tenable
        before = {start: (justified.pop(start), tenable.pop(start))}
        stale = [start]
        for node in stale:
            for other in self._dependents[node]:
                if other in justified and (justified[other] or tenable[other] != EVERYWHERE):
                    before[other] = justified.pop(other), tenable.pop(other)
                    stale.append(other)
        after = {node: (justified[node], tenable[node]) for node in before}
        for node, (low, high) in before.items():
            if after[node][0] & ~low or high & ~after[node][1]:
                self.forget(node)
        return after != before

    def _solve(self, start: Hashable) -> None:
        if not self._supports(start):
            self.justified[start] = self.tenable[start] = 0
            return
        regions = [self._unlabelled_below(start)]
        while regions:
            region = regions.pop()
            for round in range(_ROUNDS_BEFORE_SPLITTING):
                if not self._find_tenable(region) and round:
                    break
                self._narrow(region)
                region = {n: s for n, s in region.items() if self.justified[n] != self.tenable[n]}
                if not region:
                    break
            else:
                # A round may settle just one cycle of a long chain, so take them one at a time.
                graph = {node: region.keys() & self._dependents[node] for node in region}
                parts = [{node: region[node] for node in part} for part in components(graph)]
                regions += reversed(parts)

    def _unlabelled_below(self, start: Hashable) -> _Region:
        """The nodes that `start` rests on and that have no label, the deepest first."""
        justified, tenable, dependents = self.justified, self.tenable, self._dependents
        found = {start: self._supports(start)}
        justified[start] = tenable[start] = 0
        queue = [start]
        for node in queue:
            for conditions, defeaters, _ in found[node]:
                for other in (*conditions, *defeaters):
                    dependents[other].add(node)
                    if other not in justified:
                        justified[other] = tenable[other] = 0
                        if supports := self._supports(other):
                            found[other] = supports
                            queue.append(other)
        return dict(reversed(found.items()))

    def _find_tenable(self, region: _Region) -> bool:
        """Recompute the tenable labels. They start from the justified ones, since otherwise a
        cycle of rules would keep itself tenable.

        Returns whether any label differs from before.
        """
        justified, tenable, dependents = self.justified, self.tenable, self._dependents
        before = {node: tenable[node] for node in region}
        for node in region:
            tenable[node] = justified[node]
        queue, idle = list(region), set()
        for node in queue:
            old = tenable[node]
            tenable[node] = new = old | reached(region[node], tenable, justified)
            if new != EVERYWHERE:
                idle.add(node)
            if new != old and (woken := idle & dependents[node]):
                idle -= woken
                queue += woken
        return not before.items() <= tenable.items()

    def _narrow(self, region: _Region) -> None:
        """Raise `justified` and lower `tenable` together, so a chain of defeats takes one pass."""
        justified, tenable, dependents = self.justified, self.tenable, self._dependents
        queue, idle = list(region), set()
        for node in queue:
            old_low, old_high = justified[node], tenable[node]
            low = high = old_low | reached(region[node], justified, tenable)
            if low != old_high:
                high = reached(region[node], tenable, justified)
            justified[node], tenable[node] = low, high
            if low != high:
                idle.add(node)
            if (low != old_low or high != old_high) and (woken := idle & dependents[node]):
                idle -= woken
                queue += woken


def reached(supports: Iterable[Support], held: Labels, opposed: Labels) -> int:
    """The worlds in which some support has its conditions held and no defeater opposing."""
    total = 0
    for conditions, defeaters, worlds in supports:
        for condition in conditions:
            worlds &= held[condition]
        if worlds:
            for defeater in defeaters:
                worlds &= ~opposed[defeater]
            total |= worlds
            if total == EVERYWHERE:
                break
    return total
