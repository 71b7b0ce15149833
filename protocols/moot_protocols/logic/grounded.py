"""Grounded semantics without listing arguments.

Arguments for a claim can be exponentially many, but whether one of them is in the grounded
extension depends only on which claims have an argument that is in, and which have one that is
not out. That is a fixpoint over claims (the well-founded model), found here on demand.

Every value is a bit mask with one bit for each set of assumptions, so a single pass answers the
same question under all of them.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple

EVERYWHERE = -1


class Support(NamedTuple):
    """One way to reach a node: from all of `conditions`, unless one of `defeaters` is reached."""

    conditions: Sequence[Hashable] = ()
    defeaters: Sequence[Hashable] = ()
    worlds: int = EVERYWHERE


class Grounded:
    """The labels of the nodes of a graph that `supports` unfolds as far as is asked."""

    def __init__(self, supports: Callable[[Hashable], Sequence[Support]]) -> None:
        self._supports = supports
        self._justified: dict[Hashable, int] = {}
        self._tenable: dict[Hashable, int] = {}
        self._dependents: dict[Hashable, set[Hashable]] = defaultdict(set)

    def justified(self, node: Hashable) -> int:
        """The worlds in which an argument for the node is in the grounded extension."""
        if node not in self._justified:
            self._solve(node)
        return self._justified[node]

    def tenable(self, node: Hashable) -> int:
        """The worlds in which an argument for the node is not defeated by that extension."""
        if node not in self._justified:
            self._solve(node)
        return self._tenable[node]

    def forget(self, node: Hashable) -> None:
        """Drop the labels that rest on a node whose supports have changed."""
        stale = [node]
        for node in stale:
            if self._justified.pop(node, None) is not None:
                stale.extend(self._dependents.pop(node, ()))

    def _solve(self, start: Hashable) -> None:
        region = self._unlabelled_below(start)
        justified, tenable = self._justified, self._tenable
        before = None
        while True:
            # From nothing each time, or a cycle of rules would keep itself tenable.
            for node in region:
                tenable[node] = 0
            self._propagate(region, self._raise_tenable)
            now = [tenable[node] for node in region]
            if now == before:
                return
            self._propagate(region, self._narrow)
            before = [tenable[node] for node in region]
            if all(justified[node] == tenable[node] for node in region):
                return

    def _unlabelled_below(self, start: Hashable) -> dict[Hashable, Sequence[Support]]:
        """The nodes that `start` rests on and that have no label, the deepest first."""
        justified, dependents = self._justified, self._dependents
        found = {start: self._supports(start)}
        justified[start] = 0
        queue = [start]
        for node in queue:
            for conditions, defeaters, _ in found[node]:
                for other in (*conditions, *defeaters):
                    dependents[other].add(node)
                    if other not in justified:
                        justified[other] = self._tenable[other] = 0
                        if supports := self._supports(other):
                            found[other] = supports
                            queue.append(other)
        return dict(reversed(found.items()))

    def _propagate(
        self,
        region: dict[Hashable, Sequence[Support]],
        relabel: Callable[[Hashable, Sequence[Support]], bool],
    ) -> None:
        queue, queued = deque(region), set(region)
        while queue:
            node = queue.popleft()
            queued.discard(node)
            if relabel(node, region[node]):
                for other in self._dependents.get(node, ()):
                    if other not in queued and other in region:
                        queued.add(other)
                        queue.append(other)

    def _raise_tenable(self, node: Hashable, supports: Sequence[Support]) -> bool:
        worlds = _reached(supports, self._tenable, self._justified)
        changed = worlds != self._tenable[node]
        self._tenable[node] = worlds
        return changed

    def _narrow(self, node: Hashable, supports: Sequence[Support]) -> bool:
        """Close in from both sides at once, so that a chain of defeats takes a single pass."""
        justified, tenable = self._justified, self._tenable
        low, high = justified[node], tenable[node]
        if low == high:
            return False
        justified[node] |= _reached(supports, justified, tenable)
        tenable[node] &= _reached(supports, tenable, justified)
        return low != justified[node] or high != tenable[node]


def _reached(
    supports: Iterable[Support], held: dict[Hashable, int], opposed: dict[Hashable, int]
) -> int:
    total = 0
    for conditions, defeaters, worlds in supports:
        for condition in conditions:
            worlds &= held[condition]
        if worlds:
            for defeater in defeaters:
                worlds &= ~opposed[defeater]
            total |= worlds
    return total
