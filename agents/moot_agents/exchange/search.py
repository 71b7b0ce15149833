"""Chooses a way to each goal of both agents, such that the two never need the same object.

That is as hard as satisfiability, so the search checks forward, takes the goal with the fewest
ways left first, and on failure jumps back to the latest choice that is to blame.
"""

from collections.abc import Generator, Iterator, Sequence, Set
from typing import NamedTuple

from moot_protocols.exchange import Plan, Resource

Way = frozenset[Resource]
"""A kernel for one goal: a plan with its objects, or else the goal itself."""

Ways = Sequence[Sequence[Way]]
"""For each goal of one agent, the ways to it, best first."""


class _Open(NamedTuple):
    """A goal whose way is not chosen yet."""

    ways: Sequence[Way]
    narrowed_by: frozenset[int] = frozenset()


def pairings(mine: Ways, theirs: Ways, both_have: Set[Resource]) -> Iterator[tuple[Way, Way]]:
    """All that each agent would need, for every choice of ways that can be met together."""

    def extend(
        goals: dict[int, _Open], chosen: frozenset[int], needs: tuple[Way, Way]
    ) -> Generator[tuple[Way, Way], None, frozenset[int]]:
        """Yields the completions, then returns the choices that could lead to others."""
        if not goals:
            yield needs
            return chosen
        goal = min(goals, key=lambda goal: len(goals[goal].ways))
        ways, blame = goals.pop(goal)
        is_mine = goal < len(mine)
        for way in ways:
            claimed = {r for r in way if r not in both_have and not isinstance(r, Plan)}
            rest = dict(goals)
            for rival, (open_ways, narrowed_by) in goals.items():
                if (rival < len(mine)) != is_mine:
                    kept = [*filter(claimed.isdisjoint, open_ways)]
                    if len(kept) < len(open_ways):
                        rest[rival] = _Open(kept, narrowed_by | {goal})
            more = (needs[0] | way, needs[1]) if is_mine else (needs[0], needs[1] | way)
            culprits = yield from extend(rest, chosen | {goal}, more)
            if goal not in culprits:
                return culprits
            blame |= culprits
        return blame - {goal}

    goals = dict(enumerate(map(_Open, (*mine, *theirs))))
    return extend(goals, frozenset(), (Way(), Way()))
