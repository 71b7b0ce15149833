"""The rules that pick a winner from the options."""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from itertools import combinations
from math import inf
from typing import TYPE_CHECKING

from moot_protocols.logic import Literal

if TYPE_CHECKING:
    from moot_protocols.deliberation.dialogue import Dialogue

OutcomeRule = Callable[["Dialogue"], Iterable[Literal] | Literal | None]
"""Gives the winner, None, or the options that tie, which `Dialogue.winners` puts in order."""

OUTCOME_RULES: dict[str, OutcomeRule] = {}

BY_PREFERENCE = ("status", "vote", "unanimous", "authority", "utility")
"""The rules under which an option cannot win if every agent prefers another."""


def outcome_rule(name: str) -> Callable[[OutcomeRule], OutcomeRule]:
    """Register a function for `settings.outcome` to name. Its docstring goes in the verdict."""

    def register(function: OutcomeRule) -> OutcomeRule:
        OUTCOME_RULES[name] = function
        return function

    return register


@outcome_rule("status")
def by_status(dialogue: "Dialogue") -> Sequence[Literal]:
    """The justifiable option that does best in the agents' stated preferences."""
    return _by_ballots(dialogue, dialogue.eligible("justifiable"))


@outcome_rule("vote")
def by_vote(dialogue: "Dialogue") -> Sequence[Literal]:
    """The option, justifiable or defensible, that does best in the stated preferences."""
    return _by_ballots(dialogue, dialogue.eligible("justifiable", "defensible"))


@outcome_rule("unanimous")
def by_unanimity(dialogue: "Dialogue") -> Sequence[Literal]:
    """The justifiable option that every agent ranks at least as high as each other one."""
    options, orders = dialogue.eligible("justifiable"), dialogue.preferences.values()
    return [a for a in options if all(o.at_least(a, b) for o in orders for b in options)]


@outcome_rule("authority")
def by_authority(dialogue: "Dialogue") -> Sequence[Literal]:
    """The justifiable option that the authority ranks highest."""
    order = dialogue.preferences[dialogue.terms.settings.authority or ""]
    options = dialogue.eligible("justifiable")
    ranked = [option for option in options if option in order]
    return [a for a in options if not any(order.compare(b, a) > 0 for b in ranked)]


@outcome_rule("utility")
def by_utility(dialogue: "Dialogue") -> Sequence[Literal]:
    """The justifiable option with the highest sum of scores. Where there is a mutual goal, that
    sum must not be below zero."""
    totals = {option: dialogue.total_score(option) for option in dialogue.eligible("justifiable")}
    best = max((0 if dialogue.terms.goal else -inf, *totals.values()))
    return [option for option, total in totals.items() if total == best]


def _by_ballots(dialogue: "Dialogue", options: Sequence[Literal]) -> list[Literal]:
    orders = dialogue.preferences.values()
    ranked = [option for option in options if any(option in order for order in orders)]
    unranked = list(set(options).difference(ranked))
    winners = set(schulze(ranked + unranked[:1], dialogue.margin))  # those all fare alike
    if not winners.isdisjoint(unranked):
        winners.update(unranked)
    return [option for option in options if option in winners]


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
