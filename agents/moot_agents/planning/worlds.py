"""Possible worlds as arrays, so that one pass over the game tree serves them all.

An agent's *type* is one assignment of true or false to its private beliefs, and a world is a pair
of types. An array over worlds has the first agent's types as rows and the second's as columns.
"""

from collections.abc import Iterable
from functools import cache, lru_cache, reduce

import numpy as np
from numpy.typing import NDArray

from moot_agents.planning.nest import Level
from moot_protocols.planning.facts import Claims, Facts, variable_of

Values = NDArray[np.float64]
Mask = NDArray[np.bool_]

TIE = 1e-7
"""Utilities or squared distances closer than this are equal, and the earlier candidate wins."""


def type_of(beliefs: Iterable[bool]) -> int:
    """The number of a type: its beliefs as binary digits, the first fact highest."""
    return reduce(lambda number, belief: 2 * number + belief, beliefs, 0)


@lru_cache(maxsize=1 << 12)
def chances(level: Level) -> Values:
    """The probability of each type."""
    weights = [1.0]
    for probability in level:
        weights = [w * p for w in weights for p in (1 - probability, probability)]
    return np.array(weights)


class Worlds:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self.shape = (1 << len(facts.held[0]), 1 << len(facts.held[1]))
        self.zeros: Values = np.zeros(self.shape)
        self.rows, self.columns = np.indices(self.shape)
        self.types = cache(self._types)

    def _types(self, seat: int, claims: Claims) -> Mask:
        """Which of an agent's types agree with those claims that are about it."""
        own, numbers = self._facts.own(seat), np.arange(self.shape[seat])
        mask = np.ones(self.shape[seat], dtype=bool)
        for claim in claims:
            if variable_of(claim) in own:
                mask &= (numbers >> (own[-1] - variable_of(claim)) & 1) == (claim >= 0)
        return mask

    def where(self, claims: Claims, made: Claims) -> Mask:
        """The worlds in which claims hold, now that `made` has overruled the starting beliefs."""
        if any(~claim in made for claim in claims):
            return np.zeros(self.shape, dtype=bool)
        return np.outer(self.types(0, claims - made), self.types(1, claims - made))

    def expected(self, values: Values, seat: int, partner: Level) -> Values:
        """For each of an agent's types, the mean over its partner's. `values` may be a stack."""
        return chances(partner) @ values if seat else values @ chances(partner)

    def select(self, stack: Values, seat: int, choices: NDArray[np.intp]) -> Values:
        """In each world, the layer of the stack that the agent's type there chooses."""
        return stack[choices[self.columns if seat else self.rows], self.rows, self.columns]
