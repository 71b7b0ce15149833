"""Where a bargain lies among all those that were possible: the Pareto front and the Nash point."""

from collections.abc import Sequence
from decimal import Decimal
from math import prod

import numpy as np

from moot_agents.bargaining.options import Figures
from moot_agents.bargaining.utility import Utility
from moot_protocols.bargaining import Range
from moot_protocols.bargaining.domain import Domain, Proposal

MAX_OUTCOMES = 200_000
"""Among three or more parties the front is too large to build, so the outcomes are listed."""


class TooManyOutcomes(ValueError):
    """The outcomes among three or more parties are too many to list."""


class OutcomeSpace:
    """The parties' utilities from a deal, and from every outcome that may be undominated."""

    def __init__(self, domain: Domain, utilities: Sequence[Utility], deal: Proposal) -> None:
        self.deal = np.array([utility(deal) for utility in utilities])
        is_pair = len(utilities) == 2
        steps = []
        for issue, values in domain.items():
            if isinstance(values, Range):
                corners = (value for utility in utilities for value in utility.values(issue))
                values = [*{deal[issue], *corners, *_samples(values, 200 if is_pair else 20)}]
            steps.append(np.array([[u.of(issue, value) for u in utilities] for value in values]))
        if not is_pair and prod(map(len, steps)) > MAX_OUTCOMES:
            raise TooManyOutcomes(f"there are over {MAX_OUTCOMES:,} outcomes")
        self.points: Figures = np.zeros((1, len(utilities)))
        """A row an outcome. For two parties, just the front, which is built an issue at a time."""
        for step in steps:
            sums = self.points[:, None] + (_front(step) if is_pair else step)
            points = sums.reshape(-1, len(utilities))
            self.points = _front(points) if is_pair else points
        self._rounding = 1e-12 * float(np.abs(self.points).max())

    def pareto_distance(self) -> float:
        """From the deal to the nearest undominated outcome."""
        points = self.points
        while True:
            distances = np.linalg.norm(points - self.deal, axis=1)
            nearest = points[distances.argmin()]
            gaps = points - nearest
            above = (gaps >= -self._rounding).all(axis=1) & (gaps > self._rounding).any(axis=1)
            if not above.any():
                return float(distances.min())
            points = points[~(gaps <= 0).all(axis=1)]

    def nash_distance(self, reservations: Sequence[float]) -> float | None:
        """From the deal to the outcome with the greatest product of gains; of several, the nearest.
        None if no outcome reaches every reservation value."""
        gains = self.points - reservations
        points = self.points[is_rational := (gains >= -self._rounding).all(axis=1)]
        if not len(points):
            return None
        # A party that can gain nothing would otherwise make every product 0.
        products = np.log(np.maximum(gains[is_rational], self._rounding or 1.0)).sum(axis=1)
        best = points[products >= products.max() - 1e-9]
        return float(np.linalg.norm(best - self.deal, axis=1).min())


def _samples(span: Range, count: int) -> list[str]:
    places = (span.low + (span.high - span.low) * Decimal(n) / count for n in range(count))
    return [span.text(span.at_or_below(place)) for place in places]


def _front(pairs: Figures) -> Figures:
    pairs = pairs[np.lexsort((-pairs[:, 1], -pairs[:, 0]))]
    highest = np.maximum.accumulate(pairs[:, 1])
    return pairs[np.concatenate(([True], pairs[1:, 1] > highest[:-1]))]
