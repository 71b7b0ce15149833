"""Estimates what each value costs another party, from what it offers, accepts and rejects."""

from collections.abc import Mapping, Sequence
from math import erfc, exp, pi, sqrt

import numpy as np

from moot_agents.bargaining.options import Figures, Options

# The priors, as shares of an average issue's weight. SD is a standard deviation.
_UNRELATED = 0.6
"""The loss supposed of a value that is not the favourite, on an issue that is no scale."""
_WEIGHT_SD = 0.38
_VALUE_SD = 0.55
_SCALE_SD = 0.23
_RANGE_SD = 0.45
_FAVOURITE_SD = 0.05
_LEAST_WEIGHT = 0.05

# Shares of the way from the party's best proposal to its worst.
_NOISE = 0.023
_DRIFT = 0.02
"""The SD, for each move, of the change in how far a party is from the usual pace."""
_USED = 0.8
"""The share of its tolerance that a party's own offer uses up."""


class Opponent:
    """Estimates a party's loss from each option, and how much loss it will bear by now.

    An option's loss is its issue's weight times its distance from the party's favourite, plus a
    part of its own; in a range, plus the parts of all the options on the way from the favourite.
    Each of these has a mean and a variance. A move says something of their sum over a proposal,
    and the surprise is shared out by variance, as in a Kalman filter.
    """

    def __init__(self, options: Options, scales: Mapping[str, Sequence[float]]) -> None:
        """`scales` has the positions of the options, for each issue whose values are ordered."""
        self._options, self._scales = options, scales
        self._issue_of: list[int] = options.issue_of.tolist()
        count, self._share = len(options.named), 1 / len(options.of)
        self._weights = [self._share] * len(options.of)
        self._weight_variances = [(_WEIGHT_SD * self._share) ** 2] * len(options.of)
        self._distances = [0.5] * count
        self._parts = [0.0] * count
        self._part_variances = [(_VALUE_SD * self._share) ** 2] * count
        self._favourites: dict[int, int] = {}
        self._peaks: dict[str, tuple[range, int]] = {}
        """For each range on which the party has a favourite, its options and that favourite."""
        self._ways: dict[int, range] = {}
        """For each option of such a range, the options from the favourite to it."""
        self._usual = self._lead_variance = 0.0
        self.lead = 0.0
        """How much more loss the party will bear than is usual at this point."""
        self.conceded = 0.0
        """The furthest from its favourites that the party has offered or accepted, from 0 to 1."""
        self.refusals = 0
        """How many offers in a row the party has turned down."""

    def losses(self) -> Figures:
        """The loss from each option."""
        losses: Figures = np.array(self._weights)[self._options.issue_of] * self._distances
        parts = np.array(self._parts)
        for row, peak in self._peaks.values():
            parts[peak : row.stop] = parts[peak : row.stop].cumsum()
            parts[row.start : peak + 1] = parts[row.start : peak + 1][::-1].cumsum()[::-1]
        losses += parts
        return np.maximum(losses, 0.0)

    @property
    def span(self) -> float:
        """The loss from the party's worst proposal."""
        span = sum(self._weights)
        for row, _ in self._peaks.values():
            worst = max(row, key=self._distances.__getitem__)
            span += sum(self._parts[part] for part in self._ways[worst])
        return max(span, _LEAST_WEIGHT)

    @property
    def tolerance(self) -> float:
        """The loss that the party will bear by now."""
        return max(self._usual + self.lead, 0.0)

    def offered(self, numbers: Sequence[int], usual: float) -> None:
        """Learn from the party's offer of these options. `usual` is the usual tolerance by now."""
        if len(self._favourites) < len(self._weights):
            for number in numbers:
                if self._issue_of[number] not in self._favourites:
                    self._favours(number)
        self._endorsed(numbers)
        if len(numbers) == len(self._weights):
            excess, variance = self._excess(numbers, usual * _USED)
            self._learn(numbers, -excess / variance, 1 / variance)
        self._usual = usual

    def answered(self, numbers: Sequence[int], accepted: bool, usual: float) -> None:
        """Learn from the party's answer to an offer of these options."""
        self._usual, self.refusals = usual, 0 if accepted else self.refusals + 1
        if accepted:
            self._endorsed(numbers)
        if len(numbers) < len(self._weights):
            return
        excess, variance = self._excess(numbers, usual)
        # The excess was below 0, or above: take the moments of a normal distribution cut off there.
        sign = -1 if accepted else 1
        z = max(sign * excess / sqrt(variance), -5.0)
        if z < 2.5:  # else the answer was so sure that it tells nothing
            shift = sqrt(2 / pi) * exp(-z * z / 2) / erfc(-z / sqrt(2))
            self._learn(numbers, sign * shift / sqrt(variance), shift * (shift + z) / variance)

    def would_move(self, held: int, wanted: int | None = None) -> None:
        """Learn from a complaint about one option, which may name the option wanted instead."""
        if wanted is not None and wanted != held:
            self._favours(wanted)
        # A party complains of what costs it most.
        parts = self._parts_of([held])
        loss = self._weights[self._issue_of[held]] * self._distances[held]
        loss += sum(self._parts[part] for part in parts)
        for part in parts[1:] or parts:  # a way starts at the favourite, which costs nothing
            self._parts[part] += max(self._share - loss, 0.0) / 2 / max(len(parts) - 1, 1)

    def suppose(self, number: int) -> None:
        """Assume that the party wants this option, until it shows a favourite on that scale."""
        if self._issue_of[number] in self._favourites:
            return
        issue = self._options.named[number][0]
        row, positions = self._options.of[issue], self._scales[issue]
        peak = positions[number - row.start]
        self._distances[row.start : row.stop] = [abs(p - peak) for p in positions]

    def _favours(self, number: int) -> None:
        if self._favourites.get(self._issue_of[number]) == number:
            return
        self._favourites[self._issue_of[number]] = number
        issue = self._options.named[number][0]
        row, deviation = self._options.of[issue], _VALUE_SD
        distances = [_UNRELATED] * len(row)
        if positions := self._scales.get(issue):
            peak, deviation = positions[number - row.start], _SCALE_SD
            distances = [abs(position - peak) / max(peak, 1 - peak) for position in positions]
        self._distances[row.start : row.stop] = distances
        self._part_variances[row.start : row.stop] = [(deviation * self._share) ** 2] * len(row)
        if positions and issue in self._options.marks:
            self._peaks[issue] = row, number
            for option in row:
                place, way = option - row.start, 1 if option > number else -1
                stretch = abs(positions[place] - positions[place - way]) if option != number else 0
                self._parts[option] = 0.0
                self._part_variances[option] = (_RANGE_SD * self._share) ** 2 * stretch
                self._ways[option] = range(number, option + way, way)
        self._distances[number] = self._parts[number] = 0.0
        self._part_variances[number] = (_FAVOURITE_SD * self._share) ** 2

    def _endorsed(self, numbers: Sequence[int]) -> None:
        distance = sum(map(self._distances.__getitem__, numbers)) * self._share
        self.conceded = max(self.conceded, distance)

    def _parts_of(self, numbers: Sequence[int]) -> Sequence[int]:
        if not self._ways:
            return numbers
        return [part for number in numbers for part in self._ways.get(number, (number,))]

    def _excess(self, numbers: Sequence[int], usual: float) -> tuple[float, float]:
        """By how much the loss from some options seems to pass its tolerance, and the variance."""
        self._lead_variance += _DRIFT**2
        excess, variance = -usual - self.lead, _NOISE**2 + self._lead_variance
        for number in numbers:
            issue, distance = self._issue_of[number], self._distances[number]
            excess += self._weights[issue] * distance
            variance += self._weight_variances[issue] * distance * distance
        for part in self._parts_of(numbers):
            excess += self._parts[part]
            variance += self._part_variances[part]
        return excess, variance

    def _learn(self, numbers: Sequence[int], pull: float, gain: float) -> None:
        """Move each term of the excess by `pull` times its variance, and narrow that variance."""
        self.lead -= pull * self._lead_variance
        self._lead_variance -= gain * self._lead_variance**2
        if len(self._weights) == len(self._scales) == 1:
            return  # on a lone scale, a cheap step cannot be told from a generous one
        weights, least = self._weights, _LEAST_WEIGHT * self._share
        for number in numbers:
            if distance := self._distances[number]:
                issue = self._issue_of[number]
                spread = self._weight_variances[issue] * distance
                weights[issue] = max(weights[issue] + pull * spread, least)
                self._weight_variances[issue] -= gain * spread * spread
        for part in self._parts_of(numbers):
            spread = self._part_variances[part]
            self._parts[part] += pull * spread
            self._part_variances[part] -= gain * spread * spread
