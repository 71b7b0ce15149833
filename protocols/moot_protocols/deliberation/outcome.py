"""The register of outcome rules, and the ways of counting that they share with agents."""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from itertools import combinations
from typing import Any

from moot_protocols.logic import Literal

OutcomeRule = Callable[[Any], Iterable[Literal] | Literal | None]
"""From a dialogue, gives the winner, None, or the options that tie, in any order."""

OUTCOME_RULES: dict[str, OutcomeRule] = {}

BY_PREFERENCE = ("status", "vote", "unanimous", "authority", "utility")
"""The rules under which an option cannot win if every agent prefers another."""


def outcome_rule(name: str) -> Callable[[OutcomeRule], OutcomeRule]:
    """Register a function for `settings.outcome` to name. Its docstring goes in the verdict."""

    def register(function: OutcomeRule) -> OutcomeRule:
        OUTCOME_RULES[name] = function
        return function

    return register


def schulze(options: Sequence[Literal], margin: Callable[[Literal, Literal], int]) -> list[Literal]:
    """The options that no other beats along a stronger path of majorities, by margins."""
    # Most votes have an option that beats each other one, and it is found in one pass.
    best = reduce(lambda a, b: a if margin(a, b) > 0 else b, options) if options else ""
    if options and all(margin(best, other) > 0 for other in options if other != best):
        return [best]
    wins: dict[int, list[tuple[int, int]]] = {}
    for (i, a), (j, b) in combinations(enumerate(options), 2):
        if lead := margin(a, b):
            wins.setdefault(abs(lead), []).append((i, j) if lead > 0 else (j, i))
    # A beats B just if, for some margin, wins at least that wide lead from A to B but not back.
    reach = [1 << i for i in range(len(options))]
    beaten = 0
    for lead in sorted(wins, reverse=True):
        for winner, loser in wins[lead]:
            reach[winner] |= 1 << loser
        for via in range(len(options)):
            reach = [row | reach[via] if row >> via & 1 else row for row in reach]
        mutual: dict[int, int] = {}
        for i, row in enumerate(reach):
            mutual[row] = mutual.get(row, 0) | 1 << i
        for row, members in mutual.items():
            beaten |= row & ~members
    return [option for i, option in enumerate(options) if not beaten >> i & 1]


def alphabetical(option: Literal) -> tuple[str, str]:
    """The key by which a tie is settled in the end, since no order of turns or rows changes it."""
    return option.strip('"').casefold(), option
