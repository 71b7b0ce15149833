"""The prices that an agent names.

They are worked out from a coarse stand-in for its private limit, so that no number of them tells
the limit itself. The limit only decides what the agent accepts.
"""

from functools import lru_cache
from math import floor, log

from moot_agents.purchase.brief import Stock

BUDGET_BAND = 1.25
"""Budgets between two powers of this have the same ceiling."""

RUNG = 0.05
"""The share of a list price that lies between one rung and the next."""


def rounded(price: float) -> float:
    """A price that a person would name."""
    return float(round(price, 0 if price >= 100 else 2 if price >= 1 else 2 - _magnitude(price)))


def _magnitude(price: float) -> int:
    return floor(log(price, 10)) if price > 0 else 0


def ceiling(budget: float) -> float:
    """The most that a buyer bids."""
    if not budget:
        return 0.0
    power = floor(log(budget, BUDGET_BAND))
    bounds = (rounded(BUDGET_BAND ** (power + step)) for step in (1, 0, -1))
    return next(bound for bound in bounds if bound <= budget)


def lowest_rung(line: Stock) -> float:
    """The least that a seller asks."""
    return _lowest_rung(line.price, line.least)


@lru_cache(maxsize=4096)
def _lowest_rung(list_price: float, least: float) -> float:
    rungs = (rounded(list_price * (1 - RUNG * step)) for step in range(1, round(1 / RUNG)))
    return min([list_price, *(rung for rung in rungs if rung >= least)])


def rungs_below(price: float, line: Stock, rungs: int) -> float:
    """The price that many rungs below the rung that is nearest to this price."""
    step = round((1 - price / (line.price or 1)) / RUNG) + rungs
    return rounded(max(line.price * (1 - RUNG * step), 0))


def last_offer(price: float, list_price: float, budget: float) -> float | None:
    """A bid for goods that cost up to a rung too much, in steps of a fifth of a rung."""
    bids = (rounded(price - list_price * RUNG * step / 5) for step in range(1, 6))
    return next((bid for bid in bids if 0 < bid <= budget), None)
