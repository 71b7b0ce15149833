"""In a domain too large to list, narrows each issue to the values that are worth trying."""

from collections.abc import Sequence
from itertools import pairwise

Rows = list[list[int]]
"""For each issue, the numbers of some of its options."""


def narrowed(
    rows: Rows, costs: Sequence[float], losses: Sequence[float], budget: float, size: int
) -> Rows:
    """Rows that span at most `size` outcomes, around the one that cuts the others' `losses` most
    for `costs` within `budget`.

    This is a multiple-choice knapsack. It is solved greedily, and then the options that came
    nearest to being chosen are let in. The time goes with the number of values, not of outcomes.
    """
    chosen, rate = _greedy(rows, costs, losses, budget)
    regrets = [
        (abs(losses[option] - losses[held] + rate * (costs[option] - costs[held])), issue, option)
        for issue, (held, row) in enumerate(zip(chosen, rows, strict=True))
        for option in row
        if option != held and costs[option] <= budget
    ]
    kept, outcomes = [[held] for held in chosen], 1
    for _, issue, option in sorted(regrets):
        if (more := outcomes + outcomes // len(kept[issue])) <= size:
            kept[issue].append(option)
            outcomes = more
    return kept


def _greedy(
    rows: Rows, costs: Sequence[float], losses: Sequence[float], budget: float
) -> tuple[list[int], float]:
    """An option for each issue, and the loss spared per cost by the first step not taken."""
    chosen, steps, margin = [], [], 0.0
    for issue, row in enumerate(rows):
        hull = _hull(row, costs, losses)
        chosen.append(hull[0])
        for held, given in pairwise(hull):
            rate = (losses[held] - losses[given]) / (costs[given] - costs[held])
            steps.append((rate, issue, held, given))
    for rate, issue, held, given in sorted(steps, key=lambda step: -step[0]):
        if chosen[issue] != held:
            continue
        if (cost := costs[given] - costs[held]) <= budget:
            chosen[issue], budget = given, budget - cost
        else:
            margin = margin or rate
    return chosen, margin


def _hull(row: Sequence[int], costs: Sequence[float], losses: Sequence[float]) -> list[int]:
    """From the agent's best option on, each concession that spares the others most for its cost."""
    hull: list[int] = []
    for c in sorted(row, key=lambda option: (costs[option], losses[option])):
        if hull and losses[c] >= losses[hull[-1]]:
            continue
        while len(hull) > 1:
            a, b = hull[-2:]
            first = (costs[b] - costs[a]) * (losses[b] - losses[c])
            if first <= (costs[c] - costs[b]) * (losses[a] - losses[b]):
                break
            hull.pop()
        hull.append(c)
    return hull
