"""What a proposal is worth to a party: the sum of its tables and of its `worth`."""

from bisect import bisect
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from math import inf, prod
from typing import Annotated

import numpy as np
from pydantic import Field

from moot_agents.bargaining.options import (
    MAX_LISTED,
    Figures,
    Options,
    Outcomes,
    corners,
    every_outcome,
    marks,
)
from moot_agents.bargaining.wishes import Failures, Wishes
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


class Utility:
    """The sum of some tables of worths, and of any amounts among the wishes."""

    def __init__(self, domain: Domain, *tables: Table, wishes: Wishes | None = None) -> None:
        self.domain, self._wishes = domain, wishes
        self.is_additive = not (wishes and wishes.issues[1:])
        self._ranges: dict[str, tuple[Range, list[Curve]]] = {}
        self._worths: dict[str, dict[str, float]] = {}
        """For each issue, what the tables give each value; for a range, each of its `corners`."""
        for issue, values in domain.items():
            rows = [table[issue] for table in tables if issue in table]
            if isinstance(values, Range):
                self._ranges[issue] = values, [Curve(values, row) for row in rows]
                points = [point for row in rows for point in row]
                points += wishes.points(issue, values) if wishes else ()
                places = sorted(corners(values, points))
                self._worths[issue] = {values.text(p): self._at(issue, p) for p in places}
                continue
            worths = self._worths[issue] = dict.fromkeys(values, 0.0)
            for row in rows:
                for value, worth in row.items():
                    worths[value] += worth
        self._known: dict[tuple[tuple[str, str], ...], tuple[float, list[str]]] = {}
        self.ideal = self._extreme(1)
        """The best proposal that meets the requirements; among equal values, the first listed."""
        self.best, self.worst = self(self.ideal), self(self._extreme(-1))
        top, bottom = (self(self._extreme(sign, is_free=True)) for sign in (1, -1))
        self.span = max(top, self.best) - min(bottom, self.worst) or 1.0
        """From the worst proposal to the best, whatever the requirements."""

    def __call__(self, proposal: Proposal) -> float:
        """What a proposal is worth. An open value adds nothing."""
        return self._rated(proposal)[0]

    def unmet(self, proposal: Proposal) -> list[str]:
        """The names of the requirements that a proposal does not meet."""
        return self._rated(proposal)[1]

    def judged(self, proposal: Proposal) -> float:
        """What a proposal is worth, or less than anything if it does not meet a requirement."""
        worth, unmet = self._rated(proposal)
        return -inf if unmet else worth

    def _rated(self, proposal: Proposal) -> tuple[float, list[str]]:
        worth = sum(map(self.of, proposal, proposal.values()), 0.0)
        if not self._wishes:
            return worth, []
        if (key := tuple(proposal.items())) not in self._known:
            options = Options({issue: [value] for issue, value in key if value != OPEN})
            [amount], failures = self._wishes.rate(options, every_outcome(options.rows))
            unmet = dict.fromkeys(self._wishes.labels[row] for row in failures.nonzero()[0])
            self._known[key] = worth + float(amount), list(unmet)
        return self._known[key]

    def of(self, issue: str, value: str) -> float:
        """What the tables give one value."""
        if (worth := self._worths[issue].get(value)) is not None:
            return worth
        return 0.0 if value == OPEN else self._at(issue, self._ranges[issue][0].place(value))

    def adds(self, issue: str) -> bool:
        """Whether the tables say all that an issue's values are worth."""
        return not (self._wishes and issue in self._wishes.issues)

    def _at(self, issue: str, place: Decimal) -> float:
        return sum((curve(place) for curve in self._ranges[issue][1]), 0.0)

    def values(self, issue: str, more: Iterable[str] = ()) -> Sequence[str]:
        """An issue's listed values, or marks along its range that take in `more`."""
        values = self.domain[issue]
        return marks(values, [*self._worths[issue], *more]) if isinstance(values, Range) else values

    def rate(self, options: Options, outcomes: Outcomes) -> tuple[Figures, Failures]:
        """What each outcome is worth, and the conditions that it fails."""
        worths = np.array([self.of(*option) for option in options.named])[outcomes].sum(axis=0)
        if not self._wishes:
            return worths, np.zeros((0, len(worths)), bool)
        amounts, failures = self._wishes.rate(options, outcomes)
        return worths + amounts, failures

    def _extreme(self, sign: int, is_free: bool = False) -> dict[str, str]:
        """The best proposal, or with -1 the worst, of those that fail the fewest conditions. If it
        `is_free` of the requirements, it need only have a worth."""
        pick = max if sign > 0 else min
        found = {issue: pick(row, key=row.__getitem__) for issue, row in self._worths.items()}
        if not (self._wishes and self._wishes.issues):
            return found
        options = Options({issue: self.values(issue) for issue in self._wishes.issues})
        is_listable = prod(map(len, options.rows)) <= MAX_LISTED
        outcomes, reached = every_outcome(options.rows) if is_listable else _spread(options), None
        while True:  # a climb, one issue at a time
            worths, failures = self.rate(options, outcomes)
            failed = (failures[:1] if is_free else failures).sum(axis=0)
            best = np.lexsort((-sign * worths, failed))[0]
            if is_listable or reached == (failed[best], worths[best]):
                return found | options.proposal(outcomes[:, best])
            outcomes, reached = options.neighbours(outcomes[:, best]), (failed[best], worths[best])


def _spread(options: Options, count: int = 1_000) -> Outcomes:
    """Outcomes from the first value of every issue to the last of each, and scattered between."""
    scatter = np.random.default_rng(0).uniform(-0.5, 0.5, (len(options.rows), count))
    places = np.clip(np.linspace(-0.5, 1.5, count) + scatter, 0, 1 - 1e-9)
    return np.array([row[(places[n] * len(row)).astype(int)] for n, row in enumerate(options.rows)])
