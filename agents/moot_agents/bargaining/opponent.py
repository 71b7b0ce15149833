"""A guess at what each value costs another party, from what it offers, accepts and turns down."""

from collections.abc import Mapping, Sequence
from math import erfc, exp, pi, sqrt

import numpy as np

from moot_agents.bargaining.options import Figures, Options

# Losses are shares of the way from the party's ideal to its worst. These are for an average issue.
_UNRELATED = 0.6
"""The loss supposed of a value that is not the favourite, on an issue that is no scale."""
_WEIGHT_DOUBT = 0.4
_VALUE_DOUBT = 0.3
_SCALE_DOUBT = 0.2
_FAVOURITE_DOUBT = 0.05

# These are for a whole proposal.
_NOISE = 0.02
_DRIFT = 0.02
"""How far the party's pace may part from the usual one with each offer."""
_UNNAMED = 1.0
_USED = 0.8


class Opponent:
    """Estimates a party's loss from each option, and how much loss it will bear by now.

    An option's loss is its issue's weight times its distance from the party's favourite, plus a
    part of its own. Each of these has a mean and a variance. Every move says something of their
    sum over a proposal, and the surprise is shared out by variance, as in a Kalman filter.
    """

    def __init__(self, options: Options, scales: Mapping[str, Sequence[float]]) -> None:
        self._options, self._scales = options, scales
        self._issue_of: list[int] = options.issue_of.tolist()
        count, self._share = len(options.named), 1 / len(options.of)
        self._weights = [self._share] * len(options.of)
        self._weight_doubts = [(_WEIGHT_DOUBT * self._share) ** 2] * len(options.of)
        self._distances = [_UNRELATED * 0.8] * count
        self._parts = [0.0] * count
        self._part_doubts = [(_VALUE_DOUBT * self._share) ** 2] * count
        self._named = [False] * count
        self._favourites: dict[str, int] = {}
        self._lead = self._lead_doubt = 0.0
        """How much more loss it will bear than is usual at this point."""
        self._usual = 0.0
        self.refusals = 0
        """How many offers in a row it has not accepted."""
        self.conceded = 0.0
        """The furthest from its favourites that it has offered or accepted, from 0 to 1."""

    def losses(self) -> Figures:
        """The loss from each option."""
        weights = np.array(self._weights)[self._options.issue_of]
        losses = weights * self._distances + self._parts
        # A value that it has never named is likely to cost more than it has yet been ready to lose.
        return np.maximum(losses, np.where(self._named, 0.0, np.minimum(_UNNAMED * self.tolerance, weights * self._distances)))

    @property
    def tolerance(self) -> float:
        """The loss that it will bear."""
        return max(self._usual + self._lead, 0.0)

    def offered(self, numbers: Sequence[int], usual: float) -> None:
        """It proposed these options, at a point where the usual tolerance is this."""
        for number in numbers:
            if self._options.named[number][0] not in self._favourites:
                self._favours(number)
        self._endorsed(numbers)
        if len(numbers) == len(self._weights):
            self._lead_doubt += _DRIFT**2
            excess, doubt = self._excess(numbers, usual * _USED)
            self._learn(numbers, -excess / doubt, 1 / doubt)

    def answered(self, numbers: Sequence[int], accepted: bool, usual: float) -> None:
        """It accepted these options, or did not."""
        if accepted:
            self._endorsed(numbers)
        self._lead_doubt += (_DRIFT / 2) ** 2
        excess, doubt = self._excess(numbers, usual)
        # The mean and variance of a normal distribution that is cut off at 0.
        sign = -1 if accepted else 1
        z = max(sign * excess / sqrt(doubt), -5.0)
        if z < 3:
            shift = sqrt(2 / pi) * exp(-z * z / 2) / erfc(-z / sqrt(2))
            self._learn(numbers, sign * shift / sqrt(doubt), shift * (shift + z) / doubt)

    def prefers(self, better: int | None, worse: int) -> None:
        """It would give up one option, for another of that issue if it has said which."""
        issue = self._issue_of[worse]
        if better is not None and better != worse:
            self._favours(better)
        # It complains of what costs it most.
        loss = self._weights[issue] * self._distances[worse] + self._parts[worse]
        self._parts[worse] += max(self._share - loss, 0.0) / 2

    def _favours(self, number: int) -> None:
        issue = self._options.named[number][0]
        if self._favourites.get(issue) == number:
            return
        row, doubt = self._options.of[issue], _VALUE_DOUBT
        distances = [_UNRELATED] * len(row)
        if positions := self._scales.get(issue):
            peak, doubt = positions[number - row.start], _SCALE_DOUBT
            distances = [abs(position - peak) / max(peak, 1 - peak) for position in positions]
        self._distances[row.start : row.stop] = distances
        self._part_doubts[row.start : row.stop] = [(doubt * self._share) ** 2] * len(row)
        self._distances[number] = self._parts[number] = 0.0
        self._part_doubts[number] = (_FAVOURITE_DOUBT * self._share) ** 2
        self._favourites[issue], self._named[number] = number, True

    def _endorsed(self, numbers: Sequence[int]) -> None:
        distance = 0.0
        for number in numbers:
            self._named[number] = True
            distance += self._distances[number]
        self.conceded = max(self.conceded, distance * self._share)

    def _excess(self, numbers: Sequence[int], usual: float) -> tuple[float, float]:
        """By how much the loss from some options seems to pass its tolerance, and the variance."""
        self._usual = usual
        excess, doubt = -usual - self._lead, _NOISE**2 + self._lead_doubt
        for number in numbers:
            issue, distance = self._issue_of[number], self._distances[number]
            excess += self._weights[issue] * distance + self._parts[number]
            doubt += self._weight_doubts[issue] * distance * distance + self._part_doubts[number]
        return excess, doubt

    def _learn(self, numbers: Sequence[int], pull: float, gain: float) -> None:
        """Move each term of the excess by `pull` times its variance, and narrow that variance."""
        for number in numbers:
            issue, distance = self._issue_of[number], self._distances[number]
            spread = self._weight_doubts[issue] * distance
            self._weights[issue] = max(self._weights[issue] + pull * spread, self._share / 20)
            self._weight_doubts[issue] -= gain * spread * spread
            spread = self._part_doubts[number]
            self._parts[number] += pull * spread
            self._part_doubts[number] -= gain * spread * spread
        self._lead -= pull * self._lead_doubt
        self._lead_doubt -= gain * self._lead_doubt**2
