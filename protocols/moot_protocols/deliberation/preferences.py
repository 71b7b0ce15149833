"""What one agent has said it prefers (Definition 14)."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from moot_protocols.logic import Literal
from moot_protocols.trail import Trail


class Preferences:
    """A partial order on options, kept closed under transitivity."""

    def __init__(self, tiers: Iterable[Iterable[Literal]] = ()) -> None:
        self.tiers = tuple(map(frozenset, tiers))
        """The whole ranking that this order started from, the best first. What it does not
        list comes last, and level."""
        self._bit: dict[Literal, int] = {}
        self._no_better: dict[Literal, int] = {}
        for tier in reversed(self.tiers):
            for option in tier:
                self._bit[option] = 1 << len(self._bit)
            self._no_better |= dict.fromkeys(tier, (1 << len(self._bit)) - 1)

    def __contains__(self, option: Literal) -> bool:
        return option in self._bit

    @property
    def is_empty(self) -> bool:
        return not self._bit

    def at_least(self, a: Literal, b: Literal) -> bool:
        """Whether `a` is said to be as good as `b`, or better."""
        if b not in self._bit:
            return a == b or bool(self.tiers)
        return bool(self._no_better.get(a, 0) & self._bit[b])

    def compare(self, a: Literal, b: Literal) -> int:
        """1 if `a` is strictly preferred, -1 if `b` is, and otherwise 0."""
        return self.at_least(a, b) - self.at_least(b, a)

    def agrees_with(self, tiers: Sequence[Sequence[Literal]]) -> bool:
        """Whether this order puts each tier above the next, and nothing above its own tier."""
        return all(self.compare(a[0], b[0]) > 0 for a, b in pairwise(tiers)) and not any(
            self.compare(a, b) for tier in tiers for a, b in pairwise(tier)
        )

    def add(self, a: Literal, b: Literal, trail: Trail) -> None:
        """Record that `a` is at least as good as `b`."""
        trail.keep(self._bit, self._no_better)
        for option in (a, b):
            if option not in self._bit:
                self._bit[option] = self._no_better[option] = 1 << len(self._bit)
        bit, gained = self._bit[a], self._no_better[b]
        for option, below in self._no_better.items():
            if below & bit:
                self._no_better[option] = below | gained


def margin(orders: Iterable[Preferences], a: Literal, b: Literal) -> int:
    return sum(order.compare(a, b) for order in orders)
