"""The outcomes that an agent can afford, as an array."""

import numpy as np

from moot_agents.bargaining.options import Figures, Numbers
from moot_agents.bargaining.tradeoff import Rows


def totals_of(rows: Rows, figures: Figures) -> Figures:
    """For every outcome of some rows of options, the sum of its options' figures."""
    totals = np.zeros(1)
    # Issues with no choice are summed first, while the array is still short.
    for row in sorted(rows, key=len):
        totals = np.add.outer(figures.take(row), totals).ravel()
    return totals


class Shortlist:
    """Every outcome of some rows of options that costs at most `bound`, the cheapest first."""

    def __init__(self, rows: Rows, costs: Figures, bound: float) -> None:
        self.bound = bound
        totals = totals_of(rows, costs)
        # An outcome's place in `totals` has a digit for each row, the shortest row's lowest.
        [codes] = (totals <= bound).nonzero()
        codes = codes[totals[codes].argsort(kind="stable")]
        self._costs: Figures = totals[codes]
        self._outcomes = np.empty((len(rows), len(codes)), np.intp)
        for issue in sorted(range(len(rows)), key=lambda issue: len(rows[issue])):
            if len(row := rows[issue]) > 1:
                codes, places = np.divmod(codes, len(row))
                self._outcomes[issue] = np.array(row)[places]
            else:
                self._outcomes[issue] = row[0]

    def within(self, budget: float) -> tuple[Numbers, Figures]:
        """The outcomes within a budget, each as a column of options, and their costs."""
        count = self._costs.searchsorted(budget, "right")
        return self._outcomes[:, :count], self._costs[:count]
