"""What an agent's own tastes suggest of another party's, before that party has moved."""

import numpy as np

from moot_agents.bargaining.options import Figures, Options
from moot_agents.bargaining.utility import Utility
from moot_protocols.bargaining import Range
from moot_protocols.bargaining.domain import Proposal

_ALIKE = 0.6
"""How far an issue's weight is taken to be what it is to this agent, where it has ranges. Those are
amounts such as money, which matter about as much to whoever pays as to whoever is paid."""


class Layout:
    """Gives each value a place. A scale runs from 0 to 1, and other values are 1 or more apart."""

    def __init__(self, utility: Utility, others: int) -> None:
        self._domain = domain = utility.domain
        self._columns = {issue: column for column, issue in enumerate(domain)}
        self.has_ranges = any(isinstance(values, Range) for values in domain.values())
        options = Options({issue: utility.values(issue) for issue in domain})
        ideal = np.array([options.numbers[option] for option in utility.ideal.items()])
        worths = utility.rate(options, options.neighbours(ideal))[0]
        self._listed: dict[tuple[str, str], float] = {}
        scales, opposite = [], []
        for (issue, values), row in zip(domain.items(), options.rows, strict=True):
            scales.append(isinstance(values, Range) or _is_ranked(worths[row].tolist()))
            if not isinstance(values, Range):
                gap = 1 / (len(row) - 1) if scales[-1] else 1
                self._listed |= {(issue, value): n * gap for n, value in enumerate(values)}
            worst = self.place(*options.named[row[worths[row].argmin()]])
            opposite.append(-1 if not scales[-1] else worst if np.ptp(worths[row]) else 0.5)
        self.is_scale = np.array(scales)
        self.opposite: Figures = np.array(opposite, float)
        """This agent's worst place on each scale, and on other issues a place that is no value's."""
        self.swings: Figures = np.array([np.ptp(worths[row]) for row in options.rows])
        """How much each issue matters to this agent."""
        like = _ALIKE / others**2 if self.has_ranges and self.swings.any() else 0
        self.weights = like * self.swings / (self.swings.sum() or 1) + (1 - like) / len(domain)

    def place(self, issue: str, value: str) -> float:
        if isinstance(span := self._domain[issue], Range):
            return float((span.place(value) - span.low) / (span.high - span.low))
        return self._listed[issue, value]

    def point(self, values: Proposal, rest: Figures) -> Figures:
        """The places of some values, and for the other issues those of `rest`."""
        point = rest.copy()
        for issue, value in values.items():
            point[self._columns[issue]] = self.place(issue, value)
        return point


def _is_ranked(worths: list[float]) -> bool:
    """Values that this agent ranks in listed order, like prices, are likely a scale to all."""
    return len(set(worths)) > 2 and sorted(worths) in (worths, worths[::-1])
