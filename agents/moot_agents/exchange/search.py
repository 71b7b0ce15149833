"""Chooses a way to each goal of both agents, such that the two never need the same object.

That is as hard as satisfiability, so the search checks forward, takes the goal with the fewest
ways left first, and on failure jumps back to the latest choice that ruled out a way it needed.
"""

from collections.abc import Generator, Iterator, Sequence, Set
from functools import lru_cache
from typing import Any

from moot_protocols.exchange import Plan, Resource
from moot_protocols.exchange.resources import objects_in

Way = frozenset[Resource]
"""A kernel for one goal: a plan with its objects, or else the goal itself."""

Ways = Sequence[Sequence[Way]]
"""For each goal of one agent, the ways to it, best first."""

_Open = dict[int, tuple[Sequence[Way], frozenset[int]]]
"""For each goal whose way is not chosen: the ways left, and the choices that ruled others out."""

_NONE: frozenset[Any] = frozenset()


@lru_cache(maxsize=1 << 14)
def way_of(plan: Plan) -> Way:
    return Way((plan, *plan.conditions))


def pairings(mine: Ways, theirs: Ways, both_have: Set[Resource]) -> Iterator[tuple[Way, Way]]:
    """All that each agent would need, for every choice of ways that can be met together."""
    goals = {goal: (ways, _NONE) for goal, ways in enumerate((*mine, *theirs), -len(mine))}
    return _extend(goals, _NONE, _NONE, _NONE, both_have)


def _extend(
    goals: _Open, chosen: frozenset[int], mine: Way, theirs: Way, both_have: Set[Resource]
) -> Generator[tuple[Way, Way], None, frozenset[int]]:
    """Yield every completion of the choices made so far, and return the conflict set: the goals
    whose choices ruled out any others. The agent's own goals are numbered below zero.
    """
    if not goals:
        yield mine, theirs
        return chosen
    _, goal = min([(len(ways), goal) for goal, (ways, _) in goals.items()])
    ways, blame = goals.pop(goal)
    if ways and not goals:
        for way in ways:
            yield (mine | way, theirs) if goal < 0 else (mine, theirs | way)
        return chosen
    rivals = [rival for rival in goals if (rival < 0) != (goal < 0)]
    chosen |= {goal}
    for way in ways:
        rest = goals.copy()
        claimed = objects_in(way - both_have) if rivals else _NONE
        for rival in rivals:
            left, culprits = goals[rival]
            if len(kept := [*filter(claimed.isdisjoint, left)]) < len(left):
                rest[rival] = kept, culprits | {goal}
        needs = (mine | way, theirs) if goal < 0 else (mine, theirs | way)
        culprits = yield from _extend(rest, chosen, *needs, both_have)
        if goal not in culprits:
            return culprits
        blame |= culprits
    return blame - {goal}
