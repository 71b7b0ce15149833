"""`intend(P)`: what an agent would have happen next, if the talk ended here."""

from collections.abc import Callable
from functools import reduce

import numpy as np

from moot_agents.planning.caches import Caches
from moot_agents.planning.level import Mask, Values
from moot_agents.planning.nest import Nest
from moot_agents.planning.worlds import TIE, Worlds, expected
from moot_protocols.planning import Game, Position, Step
from moot_protocols.planning.facts import Claims


class Intentions:
    """Which types of a speaker can sincerely propose, request or ask for something."""

    def __init__(
        self,
        game: Game,
        worlds: Worlds,
        caches: Caches,
        value: Callable[[Position, Nest], Values],
        following: Callable[[Position, Step, Nest], Values],
        assuming: Callable[[Nest, Claims], Nest],
    ) -> None:
        """The three functions are those of a `GameTree`."""
        self._start, self._worlds = game.start, worlds
        self._value, self._following, self._assuming = value, following, assuming
        self._sincere = caches.add(self._sincere_types)
        self._prospects = caches.add(self._prospects_in)

    def sincere(self, position: Position, step: Step, nest: Nest) -> Mask:
        """The types that would pick the proposed act, or gain more by an answer than it costs."""
        return self._sincere(position.told, nest, step)

    def _sincere_types(self, told: Claims, nest: Nest, step: Step) -> Mask:
        prospects, best = self._prospects(told, nest)
        if step.topic is None:
            wanted = self._most(nest, [prospects[s] for s in step.content if s in prospects])
            mask = (wanted >= best - TIE) & (wanted > -np.inf)
        else:
            informed = np.zeros(len(best))
            for answer in step.content:
                if chance := nest.levels[0].chances @ self._worlds.types(answer.by, answer.needs):
                    _, then = self._prospects(
                        told | answer.needs, self._assuming(nest, answer.needs)
                    )
                    informed += chance * (then - answer.cost)
            mask = informed > best + TIE
        return mask & self._worlds.types(nest.seat, told)

    def _prospects_in(self, told: Claims, nest: Nest) -> tuple[dict[Step, Values], Values]:
        """For each type, the expected utility of each opening act by either agent, and the most."""
        worlds, start, seat = self._worlds, self._start, nest.seat
        position = Position(start.plan, 1 - seat, 0, told, start.made)
        prospects = {}
        for step in filter(position.allows, start.plan.steps):
            values = self._following(position, step, nest)
            if step.needs and step.by != seat:  # a partner that is unable picks another act
                able = worlds.where(step.needs, start.made)
                values = np.where(able, values, self._value(position, nest))
            utility = expected(values, seat, nest.levels[0].chances)
            if step.needs and step.by == seat:
                utility = np.where(worlds.types(seat, step.needs), utility, -np.inf)
            prospects[step] = utility
        return prospects, self._most(nest, list(prospects.values()))

    def _most(self, nest: Nest, utilities: list[Values]) -> Values:
        """For each type the greatest of the utilities, or minus infinity if there is none."""
        if not utilities:
            return np.full(self._worlds.shape[nest.seat], -np.inf)
        return reduce(np.maximum, utilities)
