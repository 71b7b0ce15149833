"""The best that a market allows, if every budget and floor were known."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from moot_agents.purchase import Brief, Stock


class Best(NamedTuple):
    """The most sales, and the most surplus. One matching need not give both."""

    sales: int
    surplus: float
    """The sum of budget less floor."""


def best_matching(buyers: Sequence[Brief], stock: Sequence[Stock]) -> Best:
    """Each buyer may have one unit that meets its needs, at a floor within its budget."""
    gains = list(_gains(sorted(buyers, key=lambda buyer: -(buyer.budget or 0)), stock))
    return Best(len(gains), sum(gain for gain in gains if gain > 0))


def _gains(buyers: Sequence[Brief], stock: Sequence[Stock]) -> Iterator[float]:
    """What each further sale adds, by the best augmenting path. The gains never rise.

    A path only moves the buyers along it, so it gains its first buyer's budget less its last
    line's floor. The buyers come richest first, so a line need be reached only once in a search.
    """
    floors = [line.at(line.least) for line in stock]
    wants = [
        [line for line, o in enumerate(floors) if buyer.affords(o) and o.meets(buyer.needs)]
        for buyer in buyers
    ]
    line_of: dict[int, int] = {}
    holders: list[set[int]] = [set() for _ in stock]
    while True:
        reached_by: dict[int, int] = {}
        ends = []
        for first in (buyer for buyer in range(len(buyers)) if buyer not in line_of):
            queue = [first]
            for buyer in queue:
                for line in wants[buyer]:
                    if line not in reached_by:
                        reached_by[line] = buyer
                        queue += holders[line]
                        if len(holders[line]) < stock[line].count:
                            ends.append(((buyers[first].budget or 0) - floors[line].price, line))
        if not ends:
            return
        gain, line = max(ends)
        yield gain
        while True:
            buyer = reached_by[line]
            former, line_of[buyer] = line_of.get(buyer), line
            holders[line].add(buyer)
            if former is None:
                break
            holders[former].remove(buyer)
            line = former
