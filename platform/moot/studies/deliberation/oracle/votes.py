"""Which options lead, given what each is worth to each agent."""

from collections.abc import Callable, Mapping, Sequence
from itertools import product
from typing import TypeAlias

from moot.studies.deliberation.oracle.worths import UNVALUED
from moot_protocols.logic import Literal

Worths: TypeAlias = Mapping[Literal, Mapping[str, float]]
"""For each option, its worth to each agent."""


def best(options: Sequence[Literal], score: Callable[[Literal], float]) -> list[Literal]:
    top = max(map(score, options), default=0)
    return [option for option in options if score(option) == top]


def schulze(worths: Worths) -> list[Literal]:
    if leaders := _clear_leaders(worths):
        return leaders
    paths = _strongest_paths(worths)
    return [a for a in worths if all(paths[a, b] >= paths[b, a] for b in worths)]


def top_cycle(worths: Worths) -> list[Literal]:
    """The options that beat, through others, all that so beat them, if any of them is beaten."""
    if _clear_leaders(worths):
        return []
    paths = _strongest_paths(worths)
    top = [a for a in worths if all(paths[a, b] or not paths[b, a] for b in worths)]
    return top if any(paths[a, b] for a in top for b in top if a != b) else []


def grades(worths: Worths) -> dict[Literal, int]:
    """For each option, the sum of how far it goes towards each agent's best, from 0 to 10."""
    sums = dict.fromkeys(worths, 0)
    for agent in next(iter(worths.values()), ()):
        valued = {o: worth[agent] for o, worth in worths.items() if worth[agent] != UNVALUED}
        span = max([0, *valued.values()]) - min([0, *valued.values()])
        for option, worth in valued.items():
            sums[option] += round(10 * (1 - (max(valued.values()) - worth) / span)) if span else 10
    return sums


def _margin(these: Mapping[str, float], those: Mapping[str, float]) -> int:
    return sum((these[agent] > those[agent]) - (these[agent] < those[agent]) for agent in these)


def _clear_leaders(worths: Worths) -> list[Literal]:
    """Options that are worth the same to everyone and beat all others. This spares a long list
    the cubic search for paths."""
    leader: Mapping[str, float] = next(iter(worths.values()), {})
    for worth in worths.values():
        if _margin(worth, leader) > 0:
            leader = worth
    if all(worth == leader or _margin(leader, worth) > 0 for worth in worths.values()):
        return [option for option, worth in worths.items() if worth == leader]
    return []


def _strongest_paths(worths: Worths) -> dict[tuple[Literal, Literal], int]:
    paths = {(a, b): max(_margin(worths[a], worths[b]), 0) for a, b in product(worths, repeat=2)}
    for via, a, b in product(worths, repeat=3):
        paths[a, b] = max(paths[a, b], min(paths[a, via], paths[via, b]))
    return paths
