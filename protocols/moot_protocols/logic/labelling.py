"""Grounded semantics without listing arguments.

Arguments for a claim can be exponentially many, but whether one of them is in the grounded
extension depends only on which claims have an argument that is in, and which have one that is
not out. That is a fixpoint over claims (the well-founded model), found here on demand.

Every value is a bit mask with one bit for each set of assumptions, so a single pass answers the
same question under all of them.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from typing import Any, TypeAlias

from moot_protocols.logic.graphs import components

EVERYWHERE = -1
_ROUNDS_BEFORE_SPLITTING = 3

Support: TypeAlias = tuple[Sequence[Hashable], Sequence[Hashable]]
"""One way to reach a node: from all of its conditions, unless one of its defeaters is reached."""

Supports: TypeAlias = Mapping[Any, Support]
Labels: TypeAlias = dict[Hashable, int]
_Region: TypeAlias = dict[Hashable, Collection[Support]]


class Labelling:
    """The labels of the nodes of a graph that `supports` unfolds as far as is asked.

    `certain` gives the worlds in which a node needs no support. `supports` may give None for a
    node that is neither supported nor certain. Call `link` before either changes.
    """

    def __init__(
        self, supports: Callable[[Any], Supports | None], certain: Mapping[Any, int]
    ) -> None:
        self._supports, self._certain = supports, certain
        self._justified: Labels = {}
        self._tenable: Labels = {}
        self._dependents: dict[Hashable, set[Hashable]] = defaultdict(set)
        self._unlinked: list[Hashable] = []
        """Labelled, but not yet among the `_dependents`, which only a change or a cycle needs."""

    def justified(self, node: Hashable) -> int:
        """The worlds in which an argument for a node is in the grounded extension."""
        if node not in self._justified:
            self.solve((node,))
        return self._justified[node]

    def tenable(self, node: Hashable) -> int:
        """The worlds in which an argument for a node is not defeated by that extension."""
        if node not in self._tenable:
            self.solve((node,))
        return self._tenable[node]

    def solve(self, nodes: Iterable[Hashable]) -> tuple[Labels, Labels]:
        """Label these nodes, and first what they rest on. Gives all labels: justified, tenable.

        A node that is met again on its own path counts as undecided. That gives bounds which hold,
        and only the nodes that they leave open need the fixpoint.
        """
        justified, tenable, unlinked = self._justified, self._tenable, self._unlinked
        supports_of, certain = self._supports, self._certain
        entered: set[Hashable] = set()
        for start in nodes:
            stack, first, is_cyclic = [start], len(unlinked), False
            while stack:
                if (node := stack.pop()) in justified:
                    continue
                low = high = certain.get(node, 0)
                missing = []
                supports = supports_of(node)
                for conditions, defeaters in supports.values() if supports else ():
                    sure = possible = EVERYWHERE
                    for other in conditions:
                        if other in justified:
                            sure &= justified[other]
                            possible &= tenable[other]
                        elif supports_of(other) is None:
                            sure = possible = 0
                        else:
                            sure = 0
                            missing.append(other)
                    for other in defeaters:
                        if other in justified:
                            sure &= ~tenable[other]
                            possible &= ~justified[other]
                        elif supports_of(other) is not None:
                            sure = 0
                            missing.append(other)
                    low |= sure
                    high |= possible
                if missing:
                    entered.add(node)
                    if below := [other for other in missing if other not in entered]:
                        stack += node, *below
                        continue
                    is_cyclic = True
                justified[node], tenable[node] = low, high
                if supports:
                    unlinked.append(node)
            if is_cyclic:
                self._settle(self._linked(first))
        return justified, tenable

    def link(self) -> None:
        """Note what each label rests on, so that a change can spread."""
        if self._unlinked:
            self._linked(0)

    def _linked(self, first: int) -> _Region:
        """Link the nodes that were labelled last, and give those of them that are undecided."""
        justified, tenable, dependents = self._justified, self._tenable, self._dependents
        undecided: _Region = {}
        for node in self._unlinked[first:]:
            supports = (self._supports(node) or {}).values()
            for conditions, defeaters in supports:
                for other in (*conditions, *defeaters):
                    dependents[other].add(node)
                    if other not in justified:  # a change spreads only from a node with a label
                        justified[other] = tenable[other] = 0
            if justified[node] != tenable[node]:
                undecided[node] = supports
        del self._unlinked[first:]
        return undecided

    def add(self, node: Hashable, support: Support, possible: int = EVERYWHERE) -> bool:
        """Take in a new support, whose conditions can be derived in at most `possible`.

        Returns whether the grounded extension may have changed. The labels stay if the node was
        tenable already and is justified nowhere new, since no step of the fixpoint then differs.
        """
        if node not in self._justified:
            return True
        parts = (*support[0], *support[1])
        if not possible & ~self._tenable[node]:
            worlds = _reached((support,), *self.solve(parts))
            if not worlds & ~self._justified[node]:
                for other in parts:
                    self._dependents[other].add(node)
                return bool(worlds)
        return self._revise(node) or bool(_reached((support,), *self.solve(parts)))

    def forget(self, node: Hashable) -> None:
        """Drop the labels that rest on a node whose supports have changed."""
        self.link()
        stale = [node]
        for node in stale:
            if node in self._justified:
                del self._justified[node], self._tenable[node]
                stale.extend(self._dependents[node])

    def _revise(self, start: Hashable) -> bool:
        """Relabel after an addition, which in a debate mostly makes nodes undecided.

        Relabelling stops at a node that is undecided already, and goes further only from one that
        comes out more decided than it was. Returns whether any label changed.
        """
        self.link()
        justified, tenable = self._justified, self._tenable
        before = {start: (justified.pop(start), tenable.pop(start))}
        stale = [start]
        for node in stale:
            for other in self._dependents[node]:
                if other in justified and (justified[other] or tenable[other] != EVERYWHERE):
                    before[other] = justified.pop(other), tenable.pop(other)
                    stale.append(other)
        self.solve(stale)
        after = {node: (justified[node], tenable[node]) for node in before}
        for node, (low, high) in before.items():
            if after[node][0] & ~low or high & ~after[node][1]:
                self.forget(node)
        return after != before

    def _settle(self, region: _Region) -> None:
        """Close the bounds of these nodes as far as the fixpoint does."""
        justified, tenable = self._justified, self._tenable
        regions = [region]
        while regions:
            region = regions.pop()
            for round in range(_ROUNDS_BEFORE_SPLITTING):
                if (not self._find_tenable(region) and round) or not self._narrow(region):
                    break
                region = {n: s for n, s in region.items() if justified[n] != tenable[n]}
            else:
                # A round may settle just one cycle of a long chain, so take them one at a time.
                graph = {node: region.keys() & self._dependents[node] for node in region}
                parts = [{node: region[node] for node in part} for part in components(graph)]
                regions += reversed(parts)

    def _find_tenable(self, region: _Region) -> bool:
        """Recompute the tenable labels. They start from the justified ones, since otherwise a
        cycle of rules would keep itself tenable.

        Returns whether any label differs from before.
        """
        justified, tenable, dependents = self._justified, self._tenable, self._dependents
        before = {}
        for node in region:
            before[node], tenable[node] = tenable[node], justified[node]
        queue, idle = list(region), set()
        for node in queue:
            old = tenable[node]
            tenable[node] = new = old | _reached(region[node], tenable, justified)
            if new != before[node]:
                idle.add(node)
            if new != old and (woken := idle & dependents[node]):
                idle -= woken
                queue += woken
        return not before.items() <= tenable.items()

    def _narrow(self, region: _Region) -> bool:
        """Raise `justified` and lower `tenable` together, so a chain of defeats takes one pass.

        Returns whether any label changed.
        """
        justified, tenable, dependents = self._justified, self._tenable, self._dependents
        queue, idle, has_changed = list(region), set(), False
        for node in queue:
            old_low, old_high = justified[node], tenable[node]
            low, high = old_low | _reached(region[node], justified, tenable), old_high
            if has_changed and low != high:  # until then, `tenable` is as `_find_tenable` left it
                high = low | _reached(region[node], tenable, justified)
            if low != high:
                idle.add(node)
            if low != old_low or high != old_high:
                justified[node], tenable[node], has_changed = low, high, True
                woken = idle & dependents[node]
                idle -= woken
                queue += woken
        return has_changed


def _reached(supports: Iterable[Support], held: Labels, opposed: Labels) -> int:
    """The worlds in which some support has its conditions held and no defeater opposing."""
    total = 0
    for conditions, defeaters in supports:
        worlds = EVERYWHERE
        for condition in conditions:
            worlds &= held[condition]
        if worlds:
            for defeater in defeaters:
                worlds &= ~opposed[defeater]
            total |= worlds
            if total == EVERYWHERE:
                break
    return total
