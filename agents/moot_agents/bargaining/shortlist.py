"""The outcomes that an agent can afford, as an array."""

import numpy as np

from moot_agents.bargaining.options import Figures, Numbers
from moot_agents.bargaining.tradeoff import Rows


class Shortlist:
    """Every outcome of some rows of options that costs at most `bound`, the cheapest first."""

    def __init__(self, rows: Rows, costs: Figures, bound: float) -> None:
        self.bound = bound
        # Issues with no choice are summed first, while the array is still short.
        order = sorted(range(len(rows)), key=lambda issue: len(rows[issue]))
        totals = np.zeros(1)
        for issue in order:
            totals = np.add.outer(costs[rows[issue]], totals).ravel()
        codes = np.flatnonzero(totals <= bound)
        codes = codes[np.argsort(totals[codes], kind="stable")]
        self._costs: Figures = totals[codes]
        self._outcomes = np.empty((len(rows), len(codes)), np.intp)
        for issue in order:
            if len(row := rows[issue]) > 1:
                codes, places = np.divmod(codes, len(row))
                self._outcomes[issue] = np.array(row)[places]
            else:
                self._outcomes[issue] = row[0]

    def within(self, budget: float) -> tuple[Numbers, Figures]:
        """Those that cost at most this, each as a column of options, and their costs."""
        count = self._costs.searchsorted(budget, "right")
        return self._outcomes[:, :count], self._costs[:count]
