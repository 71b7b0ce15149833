"""Nested beliefs: what an agent thinks of its partner, thinks the partner thinks, and so on."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from moot_protocols.planning.facts import Claims, Facts

Level = tuple[float, ...]
"""The probability of each of one agent's private beliefs."""


class Nest(NamedTuple):
    """An agent's levels 2, 3, and so on: about the partner and about itself by turns.

    The last two repeat for ever. Level 1 is kept apart, since nothing that is said changes it.
    """

    seat: int
    levels: tuple[Level, ...]

    @classmethod
    def of(cls, seat: int, levels: Sequence[Level]) -> "Nest":
        """The shortest form, so that equal beliefs are equal keys."""
        end = len(levels)
        while end > 2 and levels[end - 1] == levels[end - 3]:
            end -= 1
        return cls(seat, tuple(levels[:end]))

    def level(self, number: int) -> Level:
        index, count = number - 2, len(self.levels)
        return self.levels[index if index < count else count - 2 + (index - count) % 2]

    def partner(self) -> "Nest":
        """The beliefs that this agent ascribes to its partner: everything one level deeper."""
        levels = self.levels
        return Nest(1 - self.seat, levels[1:] if len(levels) > 2 else levels[::-1])

    def with_partner(self, level: Level) -> "Nest":
        """With another level 2, and the deeper levels as they are."""
        return Nest.of(self.seat, [level, *self.levels[1:], self.levels[-2]])

    def subject(self, number: int) -> int:
        """Whose beliefs a level is about."""
        return self.seat if number % 2 else 1 - self.seat

    def assuming(self, claims: Claims, facts: Facts) -> "Nest":
        """With each claim certain, at the levels of the agent whose belief it is."""
        levels = [
            tuple(
                1.0 if variable in claims else 0.0 if ~variable in claims else probability
                for variable, probability in zip(
                    facts.own(self.subject(number)), level, strict=True
                )
            )
            for number, level in enumerate(self.levels, 2)
        ]
        return Nest.of(self.seat, levels)

    def explaining(self, actor: int, explain: Callable[["Nest"], "Nest"]) -> "Nest":
        """After each hearer, real or imagined, has explained an act of `actor` in its own way."""
        levels = [] if actor != self.seat else [self.levels[0]]
        hearer = self if actor != self.seat else self.partner()
        for _ in range((len(hearer.levels) + 1) // 2):
            hearer = explain(hearer)
            levels += hearer.levels[:2]
            hearer = hearer.partner().partner()
        return Nest.of(self.seat, levels)
