"""The prices that an agent names.

They depend on its budget or floor only after that is rounded to a coarse scale, so the others
cannot work out the exact figure. The exact figure decides only what the agent accepts.
"""

from functools import lru_cache
from math import floor, log

from moot_agents.purchase.brief import Stock

BUDGET_BAND = 1.25
"""Budgets between two powers of this have the same ceiling."""

TICK = 0.05
"""A seller's ticks are prices below its list price, this share of that price apart."""


def rounded(price: float) -> float:
    """A price that a person would name."""
    return float(round(price, 0 if price >= 100 else 2 if price >= 1 else 2 - _magnitude(price)))


def _magnitude(price: float) -> int:
    return floor(log(price, 10)) if price > 0 else 0


def ceiling(budget: float) -> float:
    """The most that a buyer bids: its budget, rounded down to a power of `BUDGET_BAND`."""
    if not budget:
        return 0.0
    power = floor(log(budget, BUDGET_BAND))
    bounds = (rounded(BUDGET_BAND ** (power + step)) for step in (1, 0, -1))
    return next(bound for bound in bounds if bound <= budget)


def lowest_tick(line: Stock) -> float:
    """The least that a seller asks: its floor, rounded up to a tick."""
    return _lowest_tick(line.price, line.least)


@lru_cache(maxsize=4096)
def _lowest_tick(list_price: float, least: float) -> float:
    ticks = (rounded(list_price * (1 - TICK * step)) for step in range(1, round(1 / TICK)))
    return min([list_price, *(tick for tick in ticks if tick >= least)])


def ticks_below(price: float, line: Stock, ticks: int) -> float:
    """The price that many ticks below the tick that is nearest to this price."""
    step = round((1 - price / (line.price or 1)) / TICK) + ticks
    return rounded(max(line.price * (1 - TICK * step), 0))


def last_offer(price: float, list_price: float, budget: float) -> float | None:
    """A bid for goods that cost up to a tick too much, in steps of a fifth of a tick."""
    bids = (rounded(price - list_price * TICK * step / 5) for step in range(1, 6))
    return next((bid for bid in bids if 0 < bid <= budget), None)
