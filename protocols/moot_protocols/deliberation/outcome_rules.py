"""The built-in rules that pick a winner from the options."""

from collections.abc import Sequence
from math import inf

from moot_protocols.deliberation.dialogue import Dialogue
from moot_protocols.deliberation.outcome import outcome_rule, schulze
from moot_protocols.logic import Literal


@outcome_rule("status")
def by_status(dialogue: Dialogue) -> Sequence[Literal]:
    """The justifiable option that does best in the agents' stated preferences."""
    return _by_ballots(dialogue, dialogue.eligible("justifiable"))


@outcome_rule("vote")
def by_vote(dialogue: Dialogue) -> Sequence[Literal]:
    """The option, justifiable or defensible, that does best in the stated preferences."""
    return _by_ballots(dialogue, dialogue.eligible("justifiable", "defensible"))


@outcome_rule("unanimous")
def by_unanimity(dialogue: Dialogue) -> Sequence[Literal]:
    """The justifiable option that every agent ranks at least as high as each other one."""
    options, orders = dialogue.eligible("justifiable"), dialogue.preferences.values()
    return [a for a in options if all(o.at_least(a, b) for o in orders for b in options)]


@outcome_rule("authority")
def by_authority(dialogue: Dialogue) -> Sequence[Literal]:
    """The justifiable option that the authority ranks highest."""
    order = dialogue.preferences[dialogue.terms.settings.authority or ""]
    options = dialogue.eligible("justifiable")
    ranked = [option for option in options if option in order]
    return [a for a in options if not any(order.compare(b, a) > 0 for b in ranked)]


@outcome_rule("utility")
def by_utility(dialogue: Dialogue) -> Sequence[Literal]:
    """The justifiable option with the highest sum of scores. Where there is a mutual goal, that
    sum must not be below zero."""
    totals = {option: dialogue.total_score(option) for option in dialogue.eligible("justifiable")}
    best = max((0 if dialogue.terms.goal else -inf, *totals.values()))
    return [option for option, total in totals.items() if total == best]


def _by_ballots(dialogue: Dialogue, options: Sequence[Literal]) -> list[Literal]:
    orders = dialogue.preferences.values()
    ranked = [option for option in options if any(option in order for order in orders)]
    unranked = list(set(options).difference(ranked))
    winners = set(schulze(ranked + unranked[:1], dialogue.margin))  # those all fare alike
    if not winners.isdisjoint(unranked):
        winners.update(unranked)
    return [option for option in options if option in winners]
