"""Which steps a speaker considers in a position. This depends on no estimate."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from moot_agents.planning.caches import Caches
from moot_agents.planning.level import Mask, some
from moot_agents.planning.worlds import Worlds
from moot_protocols.planning import Game, Position, Step
from moot_protocols.planning.facts import NOTHING
from moot_protocols.planning.game import MAX_DEFERRALS, TELLS

Policy = dict[Step, Mask]
"""Steps in one position, each with a set of the speaker's types."""

Sayable = Callable[[Position, Step], bool]
"""Whether an agent's secrets allow a step."""


class Options(NamedTuple):
    """The steps that a speaker considers, in the order that breaks ties."""

    able: Policy
    """Each step, with the types that can take it."""
    prices: dict[Step, float]
    """The least that each step will cost, for those that are not domain acts."""
    tells: list[Step]
    """The tells of one belief that bear on the plan."""
    telling_price: float
    """The least that a tell of several beliefs costs."""


class OptionFinder:
    """Lists a speaker's options: the legal steps, less those that a cooperative agent shuns."""

    def __init__(self, game: Game, worlds: Worlds, caches: Caches, sayable: Sayable | None) -> None:
        self._game, self._worlds, self._sayable = game, worlds, sayable
        self._able = caches.add(self._able_types)
        self._finishable = caches.add(self._finishable_worlds)
        self._least_cost = caches.add(self._least_cost_of)

    def options(self, position: Position) -> Options:
        """The speaker's options. If the position holds a proposal, it is followed."""
        able = self._able(position._replace(proposal=None))
        if position.proposal:
            able = _pruned(able, position.proposal)
        prices = {step: self._least_cost(step, position.talk > 1) for step in able if not step.then}
        tells = [s for s in able if s.act in TELLS and s.needs <= position.plan.relevant]
        tells = [] if position.duty else tells
        cheapest = sorted(step.cost for step in tells)[:2]
        return Options(able, prices, tells, sum(cheapest) if len(tells) > 1 else np.inf)

    def _able_types(self, position: Position) -> Policy:
        game, types, seat = self._game, self._worlds.types, position.speaker
        assert seat is not None
        possible, able = types(seat, position.told), {}
        for step in game.steps(position):
            if not self._sayable or self._sayable(position, step):
                able[step] = possible & types(seat, step.needs - position.made)
        defer, way_out = game.defer[seat], game.decline(position)
        if way_out.act != "pass":
            may_defer = able.pop(defer, None) is not None
            unable = ~np.logical_or.reduce([~possible, *able.values()])
            # A duty, or a plan that could be finished, is dropped only for want of an act.
            able[way_out] = unable & (not may_defer)
            if way_out.act == "stop":
                able[way_out] |= possible & self._may_stop(position, seat)
            if may_defer:  # the last deferral cannot be returned, so it too is only for the unable
                able[defer] = unable if position.deferrals == MAX_DEFERRALS - 1 else possible
        return {step: mask for step, mask in able.items() if some(mask)}

    def _may_stop(self, position: Position, seat: int) -> Mask:
        """The types that know, given the record, that the plan is complete or never can be."""
        if position.plan.complete or position.plan.assured:
            return np.full(self._worlds.shape[seat], position.plan.complete)
        finishable = self._finishable(position) & self._worlds.where(position.told, NOTHING)
        hopeless: Mask = ~np.logical_or.reduce(finishable, axis=1 - seat)
        return hopeless

    def _finishable_worlds(self, position: Position) -> Mask:
        """The worlds in which some sequence of domain acts completes the plan."""
        worlds = np.full(self._worlds.shape, position.plan.assured)
        if not position.plan.assured:
            for step in filter(position.allows, position.plan.steps):
                able = self._worlds.where(step.needs, position.made)
                worlds |= able & self._finishable(self._game.after(position, step))
        return worlds

    def _least_cost_of(self, step: Step, talk_goes_on: bool) -> float:
        """The price of a step, and of the cheapest reply if the partner cannot avoid one."""
        game, partner = self._game, 1 - step.by
        if step.act == "ask-forced":  # the partner is assumed to have no secrets, so never refuses
            return step.cost + min(answer.cost for answer in step.content)
        if talk_goes_on and all(opening.by != partner for opening in game.start.plan.steps):
            return step.cost + min(reply.cost for reply in game.repertoire[partner])
        return step.cost


def _pruned(able: Policy, proposal: Step) -> Policy:
    """Without the alternatives to what was proposed, for the types that can do it."""
    wanted = [able[step] for step in proposal.content if step in able]
    if not wanted:
        return able
    unable, pruned = ~np.logical_or.reduce(wanted), {}
    for step, types in able.items():
        is_rival = step.then or step.act == "defer" or proposal.topic is not None
        kept = types & unable if is_rival and step not in proposal.content else types
        if some(kept):
            pruned[step] = kept
    return pruned
