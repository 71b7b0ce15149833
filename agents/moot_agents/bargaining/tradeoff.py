"""Finds the offer that suits the other agent best among those that are good enough."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

from moot_agents.bargaining.utility import Table


def trade_off(worths: Table, losses: Table, budget: float) -> dict[str, str]:
    """Give up at most `budget` of the best of `worths`, so as to cut the other's `losses` most.

    This is a multiple-choice knapsack, solved greedily: the time goes with the number of values,
    not of outcomes.
    """
    proposal, steps = {}, []
    for issue, row in worths.items():
        hull = _hull(row, losses[issue])
        proposal[issue] = hull[0]
        for held, given in pairwise(hull):
            rate = (row[held] - row[given]) / (losses[issue][held] - losses[issue][given])
            steps.append((rate, issue, held, given))
    for _, issue, held, given in sorted(steps, key=lambda step: step[0]):
        cost = worths[issue][held] - worths[issue][given]
        if proposal[issue] == held and cost <= budget:
            proposal[issue], budget = given, budget - cost
    # What is left may still buy a value that lies off the hull.
    if swap := max(_swaps(worths, losses, proposal, budget), default=None):
        _, issue, proposal[issue] = swap
    return proposal


def _hull(worths: Mapping[str, float], losses: Mapping[str, float]) -> list[str]:
    """From the agent's best value on, each concession that spares the other most for its cost."""
    hull: list[str] = []
    for c in sorted(worths, key=lambda value: (-worths[value], losses[value])):
        if hull and losses[c] >= losses[hull[-1]]:
            continue
        while len(hull) > 1:
            a, b = hull[-2:]
            first = (worths[a] - worths[b]) * (losses[b] - losses[c])
            if first <= (worths[b] - worths[c]) * (losses[a] - losses[b]):
                break
            hull.pop()
        hull.append(c)
    return hull


def _swaps(
    worths: Table, losses: Table, proposal: Mapping[str, str], budget: float
) -> Iterator[tuple[float, str, str]]:
    for issue, held in proposal.items():
        least, loss = worths[issue][held] - budget, losses[issue]
        for value, worth in worths[issue].items():
            if worth >= least and loss[value] < loss[held]:
                yield loss[held] - loss[value], issue, value
