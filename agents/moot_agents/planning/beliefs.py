"""One agent's beliefs as a dialogue goes on, and what they make each act worth."""

from collections.abc import Callable
from functools import cache

import numpy as np

from moot_agents.planning.dry_land import dry_land, unsurprised
from moot_agents.planning.nest import Nest
from moot_agents.planning.tree import GameTree
from moot_agents.planning.worlds import TIE, Mask, type_of
from moot_protocols.planning import Game, Position, Step
from moot_protocols.planning.facts import Claims

MAX_POINTS = 150
MAX_SEARCH = 200_000
"""Dry land tries at most `MAX_POINTS` points of its grid, and fewer if the game trees at those
points would have more than `MAX_SEARCH` leaves in all."""


class Beliefs:
    """One agent's own facts and nested beliefs, revised on each step."""

    def __init__(
        self,
        game: Game,
        own: Claims,
        nest: Nest,
        sayable: Callable[[Position, Step], bool] | None = None,
    ) -> None:
        self.game = game
        self.own = own
        """Level 1, as it stood at the start."""
        self.nest = nest
        """The deeper levels, on the beliefs that the agents started with."""
        self._type = type_of(variable in own for variable in game.facts.own(nest.seat))
        self._tree = GameTree(game, sayable)

    def weigh(self, position: Position) -> dict[Step, float]:
        """The expected utility, from here on, of each act that the agent can make; best first."""
        tree, nest = self._tree, self.nest
        utilities = {}
        for step, able in tree.options(position, nest).items():
            if able[self._type]:
                values = tree.worlds.expected(
                    tree.worth(position, step, nest), nest.seat, nest.levels[0]
                )
                utilities[step] = float(values[self._type])
        ranked = {}
        while utilities:
            top = max(utilities.values())
            best = next(step for step, utility in utilities.items() if utility >= top - TIE)
            ranked[best] = utilities.pop(best)
        return ranked

    def assume(self, claims: Claims) -> None:
        """Add what has been revealed."""
        self.nest = self.nest.assuming(claims, self.game.facts)

    def hear(self, position: Position, step: Step) -> None:
        """Revise on a step by either agent. Its effects are public, and stay in the position."""
        if not self.game.pruning:
            self._explain(position, step)
        self.assume(step.needs - position.made)

    def _explain(self, position: Position, step: Step) -> None:
        """Apply dry land to a step, as its hearer or as a speaker who knows that it was heard."""
        game, model = self.game, self._tree.model
        told = position.told | (step.needs - position.made)
        possible = model.worlds.types(step.by, told)
        budget = min(max(MAX_SEARCH // game.size(position), 1), MAX_POINTS)

        free = self._bearing_on(position)

        @cache
        def would(speaker: Nest) -> Mask:
            steps, choices, _ = model.policy(position, speaker)
            mask: Mask = possible & np.array([chosen is step for chosen in steps])[choices]
            return mask

        def explain(hearer: Nest) -> Nest:
            # The speaker chose before its act revealed anything, so only level 2 knows that yet.
            first = hearer.assuming(told, game.facts).levels[0]
            hearer = hearer.with_partner(first)
            literal = model.reading(position, step, hearer)
            if (level := unsurprised(literal.levels[0], would(hearer.partner()))) is not None:
                return hearer.with_partner(level)
            return dry_land(hearer, would, free, game.settings.grid, budget) or literal

        self.nest = self.nest.explaining(step.by, explain)

    def _bearing_on(self, position: Position) -> list[bool]:
        """Which of a hearer's estimates on levels 3 and 4 could change the speaker's choice."""
        facts, plan, speaker = self.game.facts, position.plan, position.speaker
        assert speaker is not None
        unsettled = plan.relevant - position.told - {~claim for claim in position.told}
        is_last = not position.talk and not any(s.then and s.then.steps for s in plan.steps)
        return [
            *(variable in unsettled for variable in facts.own(1 - speaker)),
            *(variable in unsettled and not is_last for variable in facts.own(speaker)),
        ]
