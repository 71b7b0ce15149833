"""The values that an agent chooses among, numbered so that arrays can hold a figure for each."""

from collections.abc import Iterable, Mapping, Sequence
from decimal import ROUND_CEILING, ROUND_DOWN, ROUND_FLOOR, Decimal
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from moot_protocols.bargaining import Range

Figures = NDArray[np.float64]
"""Worths, losses or chances."""
Outcomes = NDArray[np.intp]
"""The numbers of options, with a row for each issue and a column for each outcome."""

MAX_LISTED = 20_000
"""Up to this many outcomes are searched in full."""
_MARKS = 10
"""A range is cut into at least this many parts, and fewer than 2.5 times as many."""


class Options:
    """Some values of each issue."""

    def __init__(self, rows: Mapping[str, Sequence[str]]) -> None:
        self.named = [(issue, value) for issue, row in rows.items() for value in row]
        """The issue and value of each option, by its number."""
        self.numbers = {option: number for number, option in enumerate(self.named)}
        bounds = pairwise(accumulate(map(len, rows.values()), initial=0))
        self.rows = [np.arange(*bound) for bound in bounds]
        """The numbers of each issue's options."""
        self.issue_of = np.repeat(np.arange(len(rows)), [len(row) for row in rows.values()])

    def proposal(self, numbers: Iterable[int]) -> dict[str, str]:
        return dict(map(self.named.__getitem__, numbers))

    def neighbours(self, outcome: Outcomes) -> Outcomes:
        """For each option, the outcome with that option in the place of its issue's."""
        found = np.repeat(outcome[:, None], count := len(self.named), axis=1)
        found[self.issue_of, np.arange(count)] = np.arange(count)
        return found


def every_outcome(rows: Sequence[Outcomes]) -> Outcomes:
    """The product of some rows of options, in which the last row changes fastest."""
    found = np.zeros((0, 1), np.intp)
    for row in rows:
        found = np.vstack([np.repeat(found, len(row), axis=1), np.tile(row, found.shape[1])])
    return found


def corners(span: Range, points: Iterable[str]) -> set[Decimal]:
    """The ends, and the values at or on either side of each point. Worth is linear between them."""
    places = {span.low, span.at_or_below(span.high)}
    for place in map(span.place, points):
        below = span.at_or_below(place)
        places |= {below, span.at_or_below(below + span.grain) if below < place else below}
    return places


def marks(span: Range, points: Iterable[str]) -> list[str]:
    """The corners of some points, and round values all along the range."""
    longest = (span.high - span.low) / _MARKS
    power = Decimal(1).scaleb(longest.adjusted())
    gap = next(power * factor for factor in (5, 2, 1) if power * factor <= longest)
    multiples = range(int(span.low / gap), int(span.high / gap) + 1)
    places = {span.at_or_below(gap * multiple) for multiple in multiples}
    return list(map(span.text, sorted(places | corners(span, points))))


def between(span: Range, first: str, second: str, share: float, slack: float) -> str:
    """The roundest value that is at most `share` of the way from one value to another, and short
    of that by at most the share `slack`."""
    start = span.place(first)
    way = span.place(second) - start
    steps = (way * Decimal(share) / span.grain).to_integral_value(ROUND_DOWN)
    furthest, spare = start + steps * span.grain, abs(way) * Decimal(min(slack, share))
    if not span.is_dates:
        for power in range(way.adjusted() + 1, span.grain.adjusted(), -1):
            unit = Decimal(1).scaleb(power)
            place = furthest.quantize(unit, ROUND_FLOOR if way > 0 else ROUND_CEILING)
            if abs(furthest - place) <= spare and span.at_or_below(place) == place:
                return span.text(place)
    return span.text(furthest)
