"""Nested beliefs: what an agent thinks of its partner, thinks the partner thinks, and so on."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from moot_agents.planning.level import Level
from moot_protocols.planning.facts import Claims, Facts


class Nest(NamedTuple):
    """An agent's levels 2, 3, and so on: about the partner and about itself by turns.

    The last two repeat for ever. Level 1 is kept apart, since nothing that is said changes it.
    """

    seat: int
    levels: tuple[Level, ...]

    @classmethod
    def of(cls, seat: int, levels: Sequence[Level]) -> "Nest":
        """A nest without levels that only repeat, so that equal beliefs are equal keys."""
        end = len(levels)
        while end > 2 and levels[end - 1] == levels[end - 3]:
            end -= 1
        return cls(seat, tuple(levels[:end]))

    @property
    def is_common(self) -> bool:
        """Whether the agent takes both estimates to be common knowledge."""
        return len(self.levels) == 2

    def level(self, number: int) -> Level:
        """Level 2 or any deeper one."""
        index, count = number - 2, len(self.levels)
        return self.levels[index if index < count else count - 2 + (index - count) % 2]

    def partner(self) -> "Nest":
        """The beliefs that this agent ascribes to its partner: everything one level deeper."""
        levels = self.levels
        return Nest(1 - self.seat, levels[1:] if len(levels) > 2 else levels[::-1])

    def subject(self, number: int) -> int:
        """Whose beliefs a level is about."""
        return self.seat if number % 2 else 1 - self.seat

    def literal(self) -> "Nest":
        """These beliefs without any inference beyond the acts' preconditions."""
        return Nest.of(self.seat, [Level.of(level.literal) for level in self.levels])

    def assuming(self, claims: Claims, facts: Facts) -> "Nest":
        """These beliefs with each claim certain, at the levels that are about its holder."""
        return self._changed(_assuming, claims, facts) if claims else self

    def keeping(self, relevant: Claims, facts: Facts) -> "Nest":
        """These beliefs with every fact that is not relevant reset to 0.5."""
        return self._changed(_keeping, relevant, facts)

    def _changed(
        self, change: Callable[[Level, range, Claims], Level], claims: Claims, facts: Facts
    ) -> "Nest":
        own = facts.own(1 - self.seat), facts.own(self.seat)
        return Nest.of(
            self.seat, [change(level, own[i % 2], claims) for i, level in enumerate(self.levels)]
        )

    def explaining(self, actor: int, explain: Callable[["Nest"], tuple[Level, Level]]) -> "Nest":
        """These beliefs once the hearer of an act by `actor` has explained it.

        Every second level holds another view of the hearer, and each explains the act for itself.
        `explain` takes a hearer's beliefs, and gives its new levels 2 and 3.
        """
        levels = [] if actor != self.seat else [self.levels[0]]
        hearer = self if actor != self.seat else self.partner()
        for _ in range((len(hearer.levels) + 1) // 2):
            levels += explain(hearer)
            hearer = hearer.partner().partner()
        return Nest.of(self.seat, levels)


@lru_cache(maxsize=1 << 13)
def _assuming(level: Level, variables: range, claims: Claims) -> Level:
    for fact, variable in enumerate(variables):
        if variable in claims or ~variable in claims:
            level = level.assuming(fact, variable in claims)
    return level


@lru_cache(maxsize=1 << 13)
def _keeping(level: Level, variables: range, relevant: Claims) -> Level:
    for fact, variable in enumerate(variables):
        if variable not in relevant:
            level = level.ignoring(fact)
    return level
