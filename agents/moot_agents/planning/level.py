"""One level of nested belief: a probability for each type of one agent."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from threading import Lock
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.float64]
Mask = NDArray[np.bool_]


def some(mask: Mask) -> bool:
    """`mask.any()`, but several times quicker on arrays as small as these."""
    return 1 in mask.tobytes()


@cache
def truth_table(facts: int) -> Mask:
    """A row for each type, and a column for each fact. The first fact is the highest digit."""
    table: Mask = (np.arange(1 << facts)[:, None] >> np.arange(facts)[::-1] & 1).astype(bool)
    table.flags.writeable = False
    return table


def _independent(probabilities: Sequence[float]) -> Values:
    p = np.array(probabilities)
    chances: Values = np.where(truth_table(len(p)), p, 1 - p).prod(axis=1)
    return chances


@dataclass(frozen=True, eq=False)
class Level:
    """What is believed of one agent's private beliefs.

    A brief gives each fact a probability of its own, but an act can show "fruit or chocolate",
    which no such probabilities express. So a level gives a probability to each type. Equal levels
    are one object, which makes them quick as keys.
    """

    literal: tuple[float, ...]
    """Each fact's probability if acts are taken at their word, and nothing is read into them."""
    chances: Values
    """The probability of each type."""

    @staticmethod
    @lru_cache(maxsize=1 << 12)
    def of(probabilities: tuple[float, ...]) -> "Level":
        """The level in which the facts are independent."""
        return _weighted(probabilities, _independent(probabilities))

    @cached_property
    def probabilities(self) -> tuple[float, ...]:
        """The probability of each fact."""
        return tuple((self.chances @ truth_table(len(self.literal))).round(10).tolist())

    def allows(self, types: Mask) -> bool:
        """Whether any of these types is thought possible."""
        return bool(self.chances.dot(types))

    def given(self, types: Mask) -> "Level":
        """This level after learning that the agent is one of these types, by Bayes' rule.

        If they had all been ruled out, start again from `literal`, and keep those of the types
        that contradict the fewest of its certainties.
        """
        return _given(self, types.tobytes())

    def _restricted(self, types: Mask) -> "Level":
        if self.allows(types):
            return _weighted(self.literal, self.chances * types)
        p = np.array(self.literal)
        denied = (truth_table(len(p)) == 1 - p).sum(axis=1)
        nearest = types & (denied == denied[types].min())
        return _weighted(self.literal, _independent([q if 0 < q < 1 else 0.5 for q in p]) * nearest)

    def assuming(self, fact: int, value: bool) -> "Level":
        """This level with one fact certain. If that was ruled out, start again from `literal`."""
        literal = self._literal_with(fact, float(value))
        chances = self.chances * (truth_table(len(literal))[:, fact] == value)
        return _weighted(literal, chances) if chances.any() else Level.of(literal)

    def ignoring(self, fact: int) -> "Level":
        """This level with one fact reset to 0.5, and independent of the rest."""
        rest = self.chances.reshape(1 << fact, 2, -1).sum(axis=1, keepdims=True)
        return _weighted(self._literal_with(fact, 0.5), rest.repeat(2, axis=1).ravel())

    def moved(self, fact: int, probability: float) -> "Level":
        """This level with a new probability for one fact, and the same beliefs given its value."""
        false, true = self.chances.reshape(1 << fact, 2, -1).swapaxes(0, 1)
        false, true = (false if false.any() else true), (true if true.any() else false)
        halves = false * (1 - probability) / false.sum(), true * probability / true.sum()
        return _weighted(self._literal_with(fact, probability), np.stack(halves, axis=1).ravel())

    def _literal_with(self, fact: int, probability: float) -> tuple[float, ...]:
        return (*self.literal[:fact], probability, *self.literal[fact + 1 :])


@lru_cache(maxsize=1 << 13)
def _given(level: Level, types: bytes) -> Level:
    return level._restricted(np.frombuffer(types, dtype=bool))


_LEVELS = WeakValueDictionary[tuple[tuple[float, ...], bytes], Level]()
_LOCK = Lock()


def _weighted(literal: tuple[float, ...], weights: Values) -> Level:
    """The one `Level` object whose chances are in proportion to the weights."""
    # The last 13 bits are rounded off, so that two routes to the same beliefs give the same key.
    bits = ((weights / weights.sum()).view(np.int64) + 4096 & -8192).tobytes()
    with _LOCK:  # strategies run in threads
        return _LEVELS.setdefault((literal, bits), Level(literal, np.frombuffer(bits)))
