"""Evaluates the game tree.

An agent chooses the step with the best expected utility under its level 2. It predicts its partner
by making the partner's choice one level deeper, and scores that play with its own beliefs. Each
array here covers every world, so a chance node is the array's axes and is split only once.

What makes it quick: lines that reach the same position with the same beliefs are evaluated once,
beliefs that the rest of the plan does not mention are dropped, and talk is not explored where
even knowing everything would not repay its cost.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from moot_agents.planning.dry_land import nearest_level
from moot_agents.planning.nest import Nest
from moot_agents.planning.worlds import TIE, Mask, Values, Worlds
from moot_protocols.planning import Game, Position, Step
from moot_protocols.planning.facts import NOTHING, Claims, overwritten
from moot_protocols.planning.steps import Choice


class Policy(NamedTuple):
    """What the speaker does in one position."""

    steps: list[Step]
    choices: NDArray[np.intp]
    """For each of the speaker's types, an index into `steps`."""
    values: Values
    """The utility that follows in each world."""


class GameTree:
    def __init__(self, game: Game, sayable: Callable[[Position, Step], bool] | None = None) -> None:
        """`sayable` limits the agent's own steps. Its partner does not know of that limit."""
        self.game = game
        self.worlds = Worlds(game.facts)
        self._sayable = sayable
        self.model = GameTree(game) if sayable else self
        """The tree as the partner is taken to see it."""
        # Cached on the instance, so that the memory goes when the tree does.
        self.policy = cache(self._policy)
        self._watch = cache(self._watched)
        self._act = cache(self._acted)
        self._gain = cache(self._gained)
        self._ceiling = cache(self._ceiling_of)
        self._intentions = cache(self._intentions_in)
        self._prospects = cache(self._prospects_in)
        self._assuming = cache(partial(Nest.assuming, facts=game.facts))
        self._ignoring = cache(self._ignored)

    # Values

    def value(self, position: Position, nest: Nest) -> Values:
        """The utility still to come in each world, as the agent with these beliefs foresees it."""
        if position.speaker is None:
            return self.worlds.zeros
        if position.speaker == nest.seat:
            return self.policy(position, nest).values
        return self._watch(position, nest)

    def worth(self, position: Position, step: Step, nest: Nest) -> Values:
        """The same, if this step is taken next."""
        if step.then:
            relevant = step.then.relevant
            told = (position.told | (step.needs - position.made)) & relevant
            return self._act(step, told, position.made, self._ignoring(nest, relevant))
        after = self.game.after(position, step)
        return self.value(after, self.revised(position, step, nest)) - step.cost

    def _acted(self, step: Step, told: Claims, made: Claims, nest: Nest) -> Values:
        assert step.then
        after = self.game.after(Position(step.then, step.by, 0, told, made), step)
        return self._gain(step, made) + self.value(after, self._assuming(nest, told))

    def _gained(self, step: Step, made: Claims) -> Values:
        gain = self.worlds.zeros - step.cost
        for when, amount in step.rewards:
            gain += amount * self.worlds.where(when, made)
        return gain

    def _ignored(self, nest: Nest, relevant: Claims) -> Nest:
        facts = self.game.facts
        return nest.assuming(frozenset((*facts.own(0), *facts.own(1))) - relevant, facts)

    def _watched(self, position: Position, nest: Nest) -> Values:
        steps, choices, _ = self.model.policy(position, nest.partner())
        taken = set(choices.tolist())
        if len(taken) == 1:
            return self.worth(position, steps[taken.pop()], nest)
        zeros = self.worlds.zeros
        stack = [
            self.worth(position, s, nest) if i in taken else zeros for i, s in enumerate(steps)
        ]
        return self.worlds.select(np.array(stack), 1 - nest.seat, choices)

    # Choices

    def _policy(self, position: Position, nest: Nest) -> Policy:
        options = self.options(position, nest)
        steps = [step for step in options if not position.talk or step.then or step.act == "pass"]
        if position.duty or len(steps) == len(options):
            return self._best(position, nest, options, list(options))[0]
        policy, scores = self._best(position, nest, options, steps)
        ceiling = self._ceiling(position.plan, position.made)
        regret = self.worlds.expected(ceiling, nest.seat, nest.levels[0]) - scores
        room = regret[self.worlds.types(nest.seat, position.told)].max()
        talk = [step for step in options if step.cost < room and step not in steps]
        return self._best(position, nest, options, steps + talk)[0] if talk else policy

    def _best(
        self, position: Position, nest: Nest, options: dict[Step, Mask], steps: list[Step]
    ) -> tuple[Policy, Values]:
        stack = np.array([self.worth(position, step, nest) for step in steps])
        expected = self.worlds.expected(stack, nest.seat, nest.levels[0])
        scores = np.where(np.array([options[step] for step in steps]), expected, -np.inf)
        best = scores.max(axis=0)
        choices = (scores >= best - TIE).argmax(axis=0)
        return Policy(steps, choices, self.worlds.select(stack, nest.seat, choices)), best

    def _ceiling_of(self, plan: Choice, made: Claims) -> Values:
        """What two agents who knew everything could get from the rest of the plan, at most."""
        best = self.worlds.zeros
        for step in plan.steps:
            assert step.then
            rest = self._ceiling(step.then, overwritten(made, step.effects))
            possible = self.worlds.where(step.needs | step.hearsay, made)
            best = np.maximum(best, possible * (self._gain(step, made) + rest))
        return best

    def options(self, position: Position, nest: Nest) -> dict[Step, Mask]:
        """The steps that the speaker considers, each with the types that can take it."""
        types, seat = self.worlds.types, nest.seat
        options: dict[Step, Mask] = {}
        for step in self.game.steps(position):
            if self._sayable and not self._sayable(position, step):
                continue
            if not step.intended:
                options[step] = types(seat, step.needs - position.made if step.needs else NOTHING)
            elif (sincere := self.intends(position, step, nest)) is not None:
                options[step] = sincere
        if position.proposal:
            self._prune(position.proposal, options)
        way_out = self.game.decline(position)
        if way_out.act == "stop" and position.plan.complete:
            options[way_out] = types(seat, NOTHING)
        elif (
            way_out.act != "pass"
        ):  # a duty or an unfinished plan is dropped only for want of an act
            options[way_out] = ~np.logical_or.reduce([~types(seat, NOTHING), *options.values()])
        return options

    def _prune(self, proposal: Step, options: dict[Step, Mask]) -> None:
        """Cut the alternatives to what was proposed, for the types that can do it."""
        if wanted := [options[step] for step in proposal.content if step in options]:
            unable = ~np.logical_or.reduce(wanted)
            for step in options:
                if step not in proposal.content and (step.then or proposal.topic is not None):
                    options[step] = options[step] & unable

    # Intentions, and revision along a path

    def intends(self, position: Position, step: Step, nest: Nest) -> Mask | None:
        """The types of the speaker for which the content of a step is the best way to go on."""
        return self._intentions(position.told, nest, step)

    def _intentions_in(self, told: Claims, nest: Nest, step: Step) -> Mask | None:
        prospects, best = self._prospects(told, nest)
        if step.topic is None:
            wanted = np.maximum.reduce([prospects[s] for s in step.content if s in prospects])
            mask = (wanted >= best - TIE) & (wanted > -np.inf)
        else:
            chance = nest.levels[0][self.game.facts.own(1 - nest.seat).index(step.topic)]
            informed = sum(
                weight
                * (self._prospects(told | s.needs, self._assuming(nest, s.needs))[1] - s.cost)
                for s in step.content
                if (weight := chance if step.topic in s.needs else 1 - chance)
            )
            mask = informed > best + TIE
        mask &= self.worlds.types(nest.seat, told)
        return mask if mask.any() else None

    def _prospects_in(self, told: Claims, nest: Nest) -> tuple[dict[Step, Values], Values]:
        """The expected utility of each opening act, were it this agent's to pick; and the best."""
        worlds, seat, start = self.worlds, nest.seat, self.game.start
        position = Position(start.plan, 1 - seat, 0, told, start.made)
        prospects = {}
        for step in filter(position.allows, start.plan.steps):
            values = self.worth(position, step, nest)
            if step.needs and step.by != seat:  # a partner that cannot does what it thinks best
                able = worlds.where(step.needs, start.made)
                values = np.where(able, values, self.value(position, nest))
            expected = worlds.expected(values, seat, nest.levels[0])
            if step.needs and step.by == seat:
                expected = np.where(worlds.types(seat, step.needs), expected, -np.inf)
            prospects[step] = expected
        best = np.maximum.reduce([np.full(worlds.shape[seat], -np.inf), *prospects.values()])
        return prospects, best

    def revised(self, position: Position, step: Step, nest: Nest) -> Nest:
        """Beliefs after a step's precondition: a belief is added, and an intention explained."""
        if step.needs:
            return self._assuming(nest, step.needs - position.made)
        if not step.intended or self.game.pruning:
            return nest
        return nest.explaining(step.by, lambda hearer: self.model.reading(position, step, hearer))

    def reading(self, position: Position, step: Step, hearer: Nest) -> Nest:
        """A hearer's beliefs, with the nearest level 2 in which the speaker means what it says."""
        sincere = self.intends(position, step, hearer.partner()) if step.intended else None
        found = None if sincere is None else nearest_level(hearer.levels[0], sincere)
        return hearer.with_partner(found[1]) if found else hearer
