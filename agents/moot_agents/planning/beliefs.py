"""One agent's beliefs as a dialogue goes on, and what they make each act worth."""

import weakref

from moot_agents.planning.caches import Caches
from moot_agents.planning.dry_land import DryLandTree
from moot_agents.planning.nest import Nest
from moot_agents.planning.options import Sayable
from moot_agents.planning.tree import GameTree
from moot_agents.planning.worlds import TIE, expected
from moot_protocols.planning import Game, Position, Step
from moot_protocols.planning.facts import Claims, overwritten


class Beliefs:
    """One agent's own facts and nested beliefs, revised on each step."""

    def __init__(self, game: Game, own: Claims, nest: Nest, sayable: Sayable | None = None) -> None:
        self.game = game
        self.own = own
        """Level 1, as it stood at the start."""
        self.nest = nest
        """Levels 2 and deeper. They are about the starting beliefs, before any effects."""
        caches = Caches()
        tree = GameTree if game.settings.revision == "pruning" else DryLandTree
        self._tree = tree(game, caches, sayable)
        # Garbage is seldom collected during a search, so dead trees would pile up.
        weakref.finalize(self, caches.clear)

    def weigh(self, position: Position) -> dict[Step, float]:
        """The expected utility, from here on, of each act that the agent considers.

        The act that it chooses comes first, and then the rest from best to worst.
        """
        tree, nest, kind = self._tree, self.nest, self._type(position)
        chosen = next(step for step, types in tree.policy(position, nest).items() if types[kind])
        steps = [
            step
            for step, able in tree.options(position).able.items()
            if able[kind]
            and (not step.intended or tree.intentions.sincere(position, step, nest)[kind])
        ]
        steps += filter(None, [tree.telling(position, nest, kind)])
        ranked = {chosen: self.expects(position, chosen)}
        rest = {step: self.expects(position, step) for step in steps if step is not chosen}
        while rest:
            top = max(rest.values())
            best = next(step for step, utility in rest.items() if utility >= top - TIE)
            ranked[best] = rest.pop(best)
        return ranked

    def expects(self, position: Position, step: Step) -> float:
        """The expected utility, from here on, if the agent takes this step."""
        values = self._tree.worth(position, step, self.nest)
        utilities = expected(values, self.nest.seat, self.nest.levels[0].chances)
        return round(float(utilities[self._type(position)]), 8)

    def _type(self, position: Position) -> int:
        """The agent's own type, as an index into the arrays."""
        # A person or model that this planner advises may have lied, and the record binds it.
        claims = overwritten(self.own, position.told)
        return int(self._tree.worlds.types(self.nest.seat, claims).argmax())

    def assume(self, claims: Claims) -> None:
        """Become certain of claims that have been disclosed."""
        self.nest = self.nest.assuming(claims, self.game.facts)

    def hear(self, position: Position, step: Step) -> None:
        """Revise on a step by either agent. Its effects are public, and stay in the position."""
        self.nest = self._tree.revised(position, step, self.nest)
