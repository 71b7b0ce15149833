"""What an agent's own tastes suggest of another party's, before that party has moved."""

import numpy as np

from moot_agents.bargaining.options import Figures, Options, Outcomes, every_outcome
from moot_agents.bargaining.utility import Utility
from moot_protocols.bargaining import Range
from moot_protocols.bargaining.domain import Proposal

_ALIKE = 0.6
"""How far an issue's weight is taken to be what it is to this agent, where it has ranges. Those are
amounts such as money, which matter about as much to whoever pays as to whoever is paid."""


class Layout:
    """Gives each value a place. A scale runs from 0 to 1, and other values are 1 or more apart."""

    def __init__(self, utility: Utility, others: int) -> None:
        self._utility = utility
        self._domain = domain = utility.domain
        self.issues = {issue: column for column, issue in enumerate(domain)}
        """Each issue, with its place in a point."""
        self.is_range = np.array([isinstance(values, Range) for values in domain.values()])
        has_ranges = bool(self.is_range.any())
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
        self.is_lone_scale = scales == [True]
        self.is_exact = has_ranges or self.is_lone_scale
        """Whether a party can give just as much as it means to."""
        self.opposite: Figures = np.array([*opposite, 0], float)
        """This agent's worst place on each scale, and elsewhere a place that no value has."""
        self.swings: Figures = np.array([np.ptp(worths[row]) for row in options.rows])
        """How much each issue matters to this agent."""
        middle = np.array([row[len(row) // 2] for row in options.rows])
        self._middle = options.proposal(middle)
        alone = utility.rate(options, options.neighbours(middle))[0]
        own = np.array([np.ptp(alone[row]) for row in options.rows])
        like = _ALIKE / others**2 if has_ranges and own.any() else 0
        self.weights = like * own / (own.sum() or 1) + (1 - like) / len(domain)
        shifts = np.array([np.ptp((worths - alone)[row]) for row in options.rows])
        self.is_quantity = (shifts > utility.span / 1e6) & (np.arange(len(own)) != own.argmax())
        """Whether an issue multiplies a price. Then a party's favourite value says only that the
        price suits it."""

    def interactions(self, options: Options, outcomes: Outcomes, worths: Figures) -> Figures:
        """What some outcomes are worth beyond the sum of their issues' own effects, as a share of
        the agent's span. That is mostly a price times an amount, and so another party's loss."""
        utility = self._utility
        if utility.is_additive:
            return np.zeros(len(worths))
        rows = zip(self._domain, options.rows, strict=True)
        wider = Options(
            {i: [self._middle[i], *(options.named[n][1] for n in row)] for i, row in rows}
        )
        alone = utility.rate(wider, wider.neighbours(np.array([row[0] for row in wider.rows])))[0]
        effects = np.concatenate([alone[row[1:]] - alone[0] for row in wider.rows])
        effects[self.is_quantity[options.issue_of]] = 0
        beyond: Figures = worths - alone[0] - effects[outcomes].sum(axis=0)
        return beyond / utility.span

    def place(self, issue: str, value: str) -> float:
        if isinstance(span := self._domain[issue], Range):
            return float((span.place(value) - span.low) / (span.high - span.low))
        return self._listed[issue, value]

    def point(self, values: Proposal, rest: Figures) -> Figures:
        """The places of some values, and for the other issues those of `rest`. The last entry is
        their interaction."""
        point = rest.copy()
        for issue, value in values.items():
            point[self.issues[issue]] = self.place(issue, value)
        if len(values) == len(self._domain) and not self._utility.is_additive:
            options = Options({issue: [value] for issue, value in values.items()})
            outcome, worth = every_outcome(options.rows), np.array([self._utility(values)])
            [point[-1]] = self.interactions(options, outcome, worth)
        return point


def _is_ranked(worths: list[float]) -> bool:
    """Values that this agent ranks in listed order, like prices, are likely a scale to all."""
    return len(set(worths)) > 2 and sorted(worths) in (worths, worths[::-1])
