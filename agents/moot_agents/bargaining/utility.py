"""Additive utility: a proposal is worth the sum of what its values are worth."""

from bisect import bisect
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Annotated

from pydantic import Field

from moot_protocols import Name
from moot_protocols.bargaining import Range
from moot_protocols.bargaining.domain import MAX_VALUES, OPEN, Domain, Proposal, ends, misfit
from moot_protocols.bargaining.ranges import Value
from moot_protocols.model import Misplaced

Worth = Annotated[float, Field(ge=-1e15, le=1e15)]
"""Bounded, so that no sum overflows."""

Worths = dict[Name, dict[Value, Worth]]
"""For each issue, what each value is worth, as a field of a model. What is left out is worth 0,
except in a range, where worth is linear between the points given."""

Table = Mapping[str, Mapping[str, float]]


def check_worths(domain: Domain, worths: Table, *path: str) -> None:
    """Raise `Misplaced`, below `path`, at an unknown issue or value, or a range left uncovered."""
    for issue, row in worths.items():
        if cause := misfit(domain, {issue: OPEN}):
            raise Misplaced(cause, *path, issue)
        if isinstance(values := domain[issue], Range):
            _check_points(issue, values, row, *path, issue)
            continue
        known = set(values)
        for value in row:
            if value == OPEN:
                raise Misplaced(f'"{OPEN}" is not a value, and has no worth', *path, issue, value)
            if value not in known:
                raise Misplaced(misfit(domain, {issue: value}) or "", *path, issue, value)


def _check_points(issue: str, span: Range, row: Mapping[str, float], *path: str) -> None:
    if len(row) > MAX_VALUES:
        raise Misplaced(f"{issue} takes at most {MAX_VALUES:,} points, not {len(row):,}", *path)
    points: dict[Decimal, str] = {}
    for value in row:
        if cause := span.outside(value):
            raise Misplaced(f"for {issue}, {cause}", *path, value)
        if (twin := points.setdefault(span.place(value), value)) != value:
            raise Misplaced(f"for {issue}, {twin} and {value} are the same point", *path, value)
    first, last = ends(span)
    missing = [first] * (span.low not in points)
    missing += [last] * (max(points, default=span.low) < span.place(last))
    if missing:
        cause = f"the points for {issue} do not cover its range, {span}"
        raise Misplaced(f"{cause}; give the worth of {' and '.join(missing)}", *path)


class Curve:
    """Worth along a range: linear between the points given."""

    def __init__(self, span: Range, points: Mapping[str, float]) -> None:
        pairs = sorted((span.place(value), worth) for value, worth in points.items())
        self.places = [place for place, _ in pairs]
        self._worths = [worth for _, worth in pairs]

    def __call__(self, place: Decimal) -> float:
        after = min(bisect(self.places, place), len(self.places) - 1)
        start, end = self.places[after - 1 : after + 1]
        share = float((place - start) / (end - start))
        return self._worths[after - 1] * (1 - share) + self._worths[after] * share


def corners(span: Range, points: Iterable[str]) -> set[Decimal]:
    """The ends, and the values at or on either side of each point. Worth is linear between them."""
    places = {span.low, span.at_or_below(span.high)}
    for place in map(span.place, points):
        below = span.at_or_below(place)
        places |= {below, span.at_or_below(below + span.grain) if below < place else below}
    return places


class Utility:
    """The sum of some tables of worths. Nothing here lists the outcomes."""

    def __init__(self, domain: Domain, *tables: Table) -> None:
        self._ranges: dict[str, tuple[Range, list[Curve]]] = {}
        self.worths: dict[str, dict[str, float]] = {}
        """For each issue, the worth of each value; for a range, of each of its `corners`."""
        for issue, values in domain.items():
            rows = [table[issue] for table in tables if issue in table]
            if isinstance(values, Range):
                self._ranges[issue] = values, [Curve(values, row) for row in rows]
                places = sorted(corners(values, (point for row in rows for point in row)))
                self.worths[issue] = {values.text(p): self.at(issue, p) for p in places}
                continue
            worths = self.worths[issue] = dict.fromkeys(values, 0.0)
            for row in rows:
                for value, worth in row.items():
                    worths[value] += worth
        self.ideal = {issue: max(row, key=row.__getitem__) for issue, row in self.worths.items()}
        """The best proposal; among equal values, the first listed."""
        self.best = self(self.ideal)
        self.worst = sum(min(row.values()) for row in self.worths.values())

    def __call__(self, proposal: Proposal) -> float:
        """What a proposal is worth. An open value adds nothing."""
        return sum(map(self.of, proposal, proposal.values()), 0.0)

    def of(self, issue: str, value: str) -> float:
        """What one value is worth."""
        if (worth := self.worths[issue].get(value)) is not None:
            return worth
        return 0.0 if value == OPEN else self.at(issue, self._ranges[issue][0].place(value))

    def at(self, issue: str, place: Decimal) -> float:
        """What a place in a range is worth."""
        return sum((curve(place) for curve in self._ranges[issue][1]), 0.0)
