"""The values that an agent chooses among, numbered so that arrays can hold a figure for each."""

from bisect import bisect
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from moot_agents.bargaining.utility import Table, corners
from moot_protocols.bargaining import Range
from moot_protocols.bargaining.domain import Domain, Proposal

Figures = NDArray[np.float64]
"""Worths, costs or losses."""
Numbers = NDArray[np.intp]
"""The numbers of options."""

_MARKS = 10
"""A range is cut into at least this many parts, and fewer than 2.5 times as many."""


class Options:
    """Every listed value, and some marks along each range: round values and the agent's points."""

    def __init__(self, domain: Domain, tables: Sequence[Table]) -> None:
        self.domain = domain
        self.marks: dict[str, list[Decimal]] = {}
        rows: dict[str, Sequence[str]] = {}
        for issue, values in domain.items():
            if isinstance(values, Range):
                points = (point for table in tables for point in table.get(issue, ()))
                self.marks[issue] = sorted({*corners(values, points), *_round_places(values)})
                rows[issue] = [values.text(place) for place in self.marks[issue]]
            else:
                rows[issue] = values
        self.named = [(issue, value) for issue, row in rows.items() for value in row]
        """The issue and value of each option, by its number."""
        bounds = pairwise(accumulate(map(len, rows.values()), initial=0))
        self.of = {issue: range(*bound) for issue, bound in zip(rows, bounds, strict=True)}
        """The numbers of each issue's options."""
        self.issue_of = np.repeat(np.arange(len(rows)), [len(row) for row in rows.values()])
        self._numbers = {option: number for number, option in enumerate(self.named)}

    def number(self, issue: str, value: str) -> int:
        """The option that has a settled value, or in a range the nearest one."""
        if (number := self._numbers.get((issue, value))) is not None:
            return number
        span, marks = self.domain[issue], self.marks[issue]
        assert isinstance(span, Range)
        after = min(bisect(marks, place := span.place(value)), len(marks) - 1)
        return self.of[issue][after - (place - marks[after - 1] < marks[after] - place)]

    def numbers(self, proposal: Proposal) -> list[int]:
        return list(map(self.number, proposal, proposal.values()))

    def proposal(self, numbers: Iterable[int]) -> dict[str, str]:
        return dict(map(self.named.__getitem__, numbers))

    def positions(self, issue: str) -> list[float]:
        """Where each of an issue's options lies between the first, 0, and the last, 1."""
        places = self.marks.get(issue) or range(len(self.of[issue]))
        length = float(places[-1]) - float(places[0]) or 1.0
        return [(float(place) - float(places[0])) / length for place in places]


def _round_places(span: Range) -> Iterable[Decimal]:
    longest = (span.high - span.low) / _MARKS
    power = Decimal(1).scaleb(longest.adjusted())
    gap = next(power * factor for factor in (5, 2, 1) if power * factor <= longest)
    multiples = range(int(span.low / gap), int(span.high / gap) + 1)
    return (span.at_or_below(gap * multiple) for multiple in multiples)
