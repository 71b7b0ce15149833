"""What one agent has said it prefers (Definition 14)."""

from collections.abc import Iterable

from moot_protocols.logic import Literal


class Preferences:
    """A partial order on options, kept closed under transitivity."""

    def __init__(self) -> None:
        self._bit: dict[Literal, int] = {}
        self._no_better: dict[Literal, int] = {}

    def __contains__(self, option: Literal) -> bool:
        return option in self._bit

    def at_least(self, a: Literal, b: Literal) -> bool:
        """Whether `a` is said to be as good as `b`, or better."""
        return a == b or bool(self._no_better.get(a, 0) & self._bit.get(b, 0))

    def compare(self, a: Literal, b: Literal) -> int:
        """1 if `a` is strictly preferred, -1 if `b` is, and otherwise 0."""
        return self.at_least(a, b) - self.at_least(b, a)

    def add(self, a: Literal, b: Literal) -> None:
        """Record that `a` is at least as good as `b`."""
        for option in (a, b):
            if option not in self._bit:
                self._bit[option] = self._no_better[option] = 1 << len(self._bit)
        bit, gained = self._bit[a], self._no_better[b]
        for option, below in self._no_better.items():
            if below & bit:
                self._no_better[option] = below | gained


def margin(orders: Iterable[Preferences], a: Literal, b: Literal) -> int:
    return sum(order.compare(a, b) for order in orders)
