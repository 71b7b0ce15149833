"""The game tree for agents that explain what they hear, and foresee being explained.

A hearer works out which types of its partner would have made an act, and rules out the rest. The
speaker foresees that, with the hearer's beliefs one level deeper, and so on down. Where the levels
start to repeat this would never end, so there both agents compute the same policy: a convention.

A step is *heeded* if what the hearer infers from it could change a later move.
"""

from collections.abc import Iterator
from functools import lru_cache, partial
from math import ceil

import numpy as np

from moot_agents.planning.caches import Caches
from moot_agents.planning.level import Level, Mask, Values, some
from moot_agents.planning.nest import Nest
from moot_agents.planning.options import Options, Policy, Sayable
from moot_agents.planning.tree import GameTree
from moot_agents.planning.worlds import TIE, expected
from moot_protocols.planning import Game, Position, Step
from moot_protocols.planning.facts import Claims
from moot_protocols.planning.steps import Choice

MAX_ROUNDS = 8
"""The most rounds of best replies in the search for a convention."""


class DryLandTree(GameTree):
    """The tree under `revision: dry-land`. Look-ahead and hearing revise by the same method."""

    model: "DryLandTree"

    def __init__(self, game: Game, caches: Caches, sayable: Sayable | None = None) -> None:
        super().__init__(game, caches, sayable)
        self.literal = self.model.literal if sayable else GameTree(game, caches)
        self._explanation = caches.add(self._explain)
        self._at_face_value = caches.add(self._worth_at_face_value)
        self._is_heeded = caches.add(self._is_heeded_step)
        self._has_signals = caches.add(self._has_signals_in)

    def worth(self, position: Position, step: Step, nest: Nest) -> Values:
        if self._is_heeded(step):
            nest = nest.explaining(step.by, partial(self.model._explanation, position, step))
        return self.following(position, step, nest)

    def revised(self, position: Position, step: Step, nest: Nest) -> Nest:
        explained = nest.explaining(step.by, partial(self.model._explanation, position, step))
        return super().revised(position, step, explained)

    def _is_heeded_step(self, step: Step) -> bool:
        if not step.then:
            return step.act != "stop"
        rest, own = step.then, self.game.facts.own(step.by)
        return 1 - step.by in rest.choosers and (
            step.by in rest.choosers or not rest.relevant.isdisjoint(own)
        )

    def _has_signals_in(self, plan: Choice) -> bool:
        """Whether the rest of the plan has a heeded step, or a point where an agent may defer."""
        return len({step.by for step in plan.steps}) > 1 or any(
            self._is_heeded(step) or (step.then and self._has_signals(step.then))
            for step in plan.steps
        )

    def _bearing_on(self, plan: Choice, duty: Step | None = None) -> tuple[Claims, Claims]:
        # To explain an act or a refusal, a hearer needs every relevant fact at every level.
        may_refuse = duty and any(step.needs for step in duty.content)
        if may_refuse or self._has_signals(plan):
            return plan.relevant, plan.relevant
        return super()._bearing_on(plan)

    def _options(self, position: Position) -> Options:
        """A proposal informs its hearer, and cuts none of the hearer's alternatives."""
        if position.proposal:
            return self.options(position._replace(proposal=None))
        return super()._options(position)

    # The speaker

    def _decide(self, position: Position, nest: Nest) -> Policy:
        if (
            nest.is_common
            and not self.sayable
            and any(map(self._is_heeded, self.options(position).able))
        ):
            return self._convention(position, nest)
        return super()._decide(position, nest)

    def _convention(self, position: Position, nest: Nest) -> Policy:
        """A policy that both agents can work out, so that the hearer reads each act rightly.

        Start from the policy under pruning, and replace it by the best reply to a hearer who knows
        it, until that changes nothing. A result worse than the start is never returned. So, by
        induction over the tree, agents with right estimates do no worse than under pruning.
        """
        seat, (about_hearer, about_speaker) = nest.seat, nest.levels
        weights, tried = about_speaker.chances, list[tuple[float, Policy]]()
        live, seen = weights > 0, set[frozenset[tuple[Step, bytes]]]()
        policy = self.literal.policy(position, nest.literal())
        while len(tried) < MAX_ROUNDS and (key := _key(policy, live)) not in seen:
            seen.add(key)
            worth = partial(self._worth_under, policy, position, nest, {})
            utility = sum(
                float(expected(worth(step), seat, about_hearer.chances) @ (weights * types))
                for step, types in policy.items()
                if about_speaker.allows(types)
            )
            reply = self.best_reply(position, nest, worth)
            if _key(reply, live) == key and (not tried or utility >= tried[0][0] - TIE):
                return reply
            # A type that the hearer has ruled out is no part of the convention, and does its best.
            kept = {s: t & live for s, t in policy.items()}
            for step, types in reply.items():
                kept[step] = kept.get(step, False) | types & ~live
            tried.append((utility, {step: types for step, types in kept.items() if some(types)}))
            policy = reply
        most = max(utility for utility, _ in tried)
        return next(policy for utility, policy in tried if utility >= most - TIE)

    def _worth_under(
        self, policy: Policy, position: Position, nest: Nest, known: dict[Step, Values], step: Step
    ) -> Values:
        """What a step is worth if the hearer expects this policy. `known` caches the results."""
        if step not in known:
            about_hearer, about_speaker = nest.levels
            if step in policy and about_speaker.allows(policy[step]):
                if self._is_heeded(step):
                    nest = Nest(nest.seat, (about_hearer, about_speaker.given(policy[step])))
                known[step] = self.following(position, step, nest)
            else:
                known[step] = self._at_face_value(position, step, nest)
        return known[step]

    def _worth_at_face_value(self, position: Position, step: Step, nest: Nest) -> Values:
        """What a step is worth if the hearer infers only its precondition, `intend` included."""

        def believe(hearer: Nest) -> tuple[Level, Level]:
            sincere = self.intentions.sincere(position, step, hearer.partner())
            second, third = hearer.levels[:2]
            return second.given(sincere) if some(sincere) else second, third

        believed = nest.explaining(step.by, believe) if step.intended else nest
        return self.following(position, step, believed)

    # The hearer

    def _explain(self, position: Position, step: Step, hearer: Nest) -> tuple[Level, Level]:
        """The hearer's levels 2 and 3 once it has explained a step."""
        second, third = hearer.levels[:2]
        possible = self.worlds.types(step.by, position.told)
        would = possible & self.policy(position, hearer.partner()).get(step, False)
        if some(would):
            return second.given(would), third
        return self._dry_land(position, step, hearer) or (second, third)

    def _dry_land(self, position: Position, step: Step, hearer: Nest) -> tuple[Level, Level] | None:
        """Explain a step that no type would take: the speaker must have another estimate.

        Level 3 moves to the nearest point of the grid at which the step would beat what the
        speaker was expected to do, and any silent act. Level 2 rules out only the types for which
        it would do so at no point. Later moves are held fixed, so one product tests the whole grid.
        """
        seat, speaker, second = step.by, hearer.partner(), hearer.levels[0]
        unsettled = tuple(
            v in position.plan.relevant and not {v, ~v} & position.told
            for v in self.game.facts.own(hearer.seat)
        )
        options = self.options(position).able
        able = self.worlds.types(seat, step.needs) if step.facts else options.get(step, False)
        able = able & (second.chances > 0)
        if not some(able) or not any(unsettled):
            return None
        points, chances = _grid(hearer.levels[1], unsettled, self.game.settings.grid)

        def scores(values: Values) -> Values:
            return chances @ (values if seat else values.T)

        to_beat = scores(self.value(position, speaker))
        for rival, types in options.items():
            if rival is not step and (rival.then or rival.act == "pass"):
                worth = scores(self._at_face_value(position, rival, speaker))
                to_beat = np.where(types, np.maximum(to_beat, worth), to_beat)
        to_beat = np.where(able, to_beat + TIE, np.inf)
        ceiling = scores(self.worlds.ceiling(position.plan, position.made))
        if not some(ceiling - (0 if step.then else step.cost) > to_beat):
            return None
        if step.intended:  # find the nearest estimate at which some type could say it sincerely
            for speaker in _with_estimates(hearer.partner(), points):
                if some(sincere := self.intentions.sincere(position, step, speaker) & able):
                    break
            to_beat = np.where(sincere, to_beat, np.inf)
        would = scores(self._at_face_value(position, step, speaker)) > to_beat
        if not some(would):
            return None
        return second.given(np.logical_or.reduce(would)), points[would.any(axis=1).argmax()]


def _key(policy: Policy, live: Mask) -> frozenset[tuple[Step, bytes]]:
    """A policy in a form that can be compared, for the types that are thought possible."""
    parts = ((step, (types & live).tobytes()) for step, types in policy.items())
    return frozenset(part for part in parts if 1 in part[1])


def _with_estimates(speaker: Nest, points: tuple[Level, ...]) -> Iterator[Nest]:
    """The speaker's beliefs, and then the same with each point as a commonly known level 2."""
    yield speaker
    for point in points:
        yield Nest(speaker.seat, (point, speaker.levels[1]))


@lru_cache(maxsize=1 << 8)
def _grid(level: Level, free: tuple[bool, ...], step: float) -> tuple[tuple[Level, ...], Values]:
    """The levels that differ in one free estimate, nearest first; and their chances, as rows.

    Of two that are as near, the earlier fact comes first, and then the lower probability.
    """
    marks = {min(round(n * step, 9), 1.0) for n in range(ceil(1 / step) + 1)}
    moves = sorted(
        (round(abs(mark - now), 9), fact, mark)
        for fact, now in enumerate(level.probabilities)
        if free[fact]
        for mark in marks - {now}
    )
    points = tuple(level.moved(fact, mark) for _, fact, mark in moves)
    chances = np.array([point.chances for point in points])
    chances.flags.writeable = False
    return points, chances
