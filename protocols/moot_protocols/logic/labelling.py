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
_ROUNDS_BEFORE_SPLITTING = 2

Support: TypeAlias = tuple[Sequence[Hashable], Sequence[Hashable]]
"""One way to reach a node: from all of its conditions, unless one of its defeaters is reached."""

Supports: TypeAlias = Mapping[Any, Support]
Labels: TypeAlias = dict[Hashable, int]
_Dependents: TypeAlias = dict[Hashable, set[Hashable]]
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
        self.justified: Labels = {}
        """For each node that is solved, the worlds in which an argument for it is in the grounded
        extension."""
        self.tenable: Labels = {}
        """And those in which an argument for it is not defeated by that extension."""
        self._dependents: dict[Hashable, dict[Hashable, None]] = defaultdict(dict)
        """The values are not sets, since the collector skips a dict that holds only text."""
        self._unlinked: list[Hashable] = []
        """Labelled, but not yet among the `_dependents`, which only a change needs."""

    def solve(self, nodes: Iterable[Hashable]) -> None:
        """Label these nodes, and first what they rest on.

        A node that is met again on its own path counts as undecided. That gives bounds which hold,
        and only the nodes that they leave open need the fixpoint.
        """
        justified, tenable, unlinked = self.justified, self.tenable, self._unlinked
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
                self._settle([n for n in unlinked[first:] if justified[n] != tenable[n]])

    def link(self) -> None:
        """Note what each label rests on, so that a change can spread."""
        justified, tenable, dependents = self.justified, self.tenable, self._dependents
        for node in self._unlinked:
            for conditions, defeaters in (self._supports(node) or {}).values():
                for other in (*conditions, *defeaters):
                    dependents[other][node] = None
                    if other not in justified:  # a change spreads only from a node with a label
                        justified[other] = tenable[other] = 0
        self._unlinked.clear()

    def add(self, node: Hashable, support: Support, possible: int = EVERYWHERE) -> bool:
        """Take in a new support, whose conditions can be derived in at most `possible`.

        Returns whether the grounded extension may have changed. The labels stay if the node was
        tenable already and is justified nowhere new, since no step of the fixpoint then differs.
        """
        if node not in self.justified:
            return True
        if not possible & ~self.tenable[node]:
            worlds = self._justifies(support)
            if not worlds & ~self.justified[node]:
                for other in (*support[0], *support[1]):
                    self._dependents[other][node] = None
                return bool(worlds)
        return self._revise(node) or bool(self._justifies(support))

    def _justifies(self, support: Support) -> int:
        self.solve((*support[0], *support[1]))
        return _reached((support,), self.justified, self.tenable)

    def forget(self, node: Hashable) -> None:
        """Drop the labels that rest on a node whose supports have changed."""
        self.link()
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
        self.link()
        justified, tenable = self.justified, self.tenable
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

    def _settle(self, nodes: list[Hashable]) -> None:
        """Close the bounds of these nodes as far as the fixpoint does."""
        justified, tenable = self.justified, self.tenable
        region: _Region = {node: (self._supports(node) or {}).values() for node in nodes}
        dependents: _Dependents = {node: set() for node in nodes}
        for node, supports in region.items():
            for conditions, defeaters in supports:
                for other in (*conditions, *defeaters):
                    if other in dependents:
                        dependents[other].add(node)
        regions = [region] if region else []
        while regions:
            node, supports = next(iter((region := regions.pop()).items()))
            if len(region) == 1 and node not in dependents[node]:  # on no cycle: one look decides
                low = justified[node] = justified[node] | _reached(supports, justified, tenable)
                tenable[node] = low | _reached(supports, tenable, justified)
                continue
            for round in range(_ROUNDS_BEFORE_SPLITTING):
                if not self._find_tenable(region, dependents) and round:
                    break
                if not self._narrow(region, dependents):
                    break
                region = {n: s for n, s in region.items() if justified[n] != tenable[n]}
            else:
                # A round may settle just one cycle of a long chain, so take them one at a time.
                graph = {node: region.keys() & dependents[node] for node in region}
                parts = [{node: region[node] for node in part} for part in components(graph)]
                regions += reversed(parts)

    def _find_tenable(self, region: _Region, dependents: _Dependents) -> bool:
        """Recompute the tenable labels. They start from the justified ones, since otherwise a
        cycle of rules would keep itself tenable.

        Returns whether any label differs from before.
        """
        justified, tenable = self.justified, self.tenable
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

    def _narrow(self, region: _Region, dependents: _Dependents) -> bool:
        """Raise `justified` and lower `tenable` together, so a chain of defeats takes one pass.

        Returns whether any label changed.
        """
        justified, tenable = self.justified, self.tenable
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
    """The worlds in which some support has its conditions held and no defeater opposing.
    A node that has no label has no support either."""
    total = 0
    for conditions, defeaters in supports:
        worlds = EVERYWHERE
        for condition in conditions:
            worlds &= held.get(condition, 0)
        if worlds:
            for defeater in defeaters:
                if defeater in opposed:
                    worlds &= ~opposed[defeater]
            total |= worlds
            if total == EVERYWHERE:
                break
    return total
