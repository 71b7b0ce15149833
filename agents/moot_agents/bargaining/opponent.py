"""Estimates what each outcome costs another party, from what it offers, accepts and rejects.

A loss is a share of the way from that party's best proposal to its worst. The estimate is a
Gaussian process: a loss for each issue, which grows with the distance from the party's favourite
value, and a concession that grows with time. Each move says how one outcome compares with another.
"""

from bisect import bisect
from collections.abc import Hashable
from functools import cached_property
from math import erfc, exp, pi, sqrt
from typing import NamedTuple

import numpy as np

from moot_agents.bargaining.layout import Layout
from moot_agents.bargaining.options import Figures, Outcomes
from moot_protocols.bargaining.domain import Proposal

_UNRELATED = 0.6
"""The loss supposed of a value that is not the favourite, where the values have no order."""

# Standard deviations, as shares of an issue's weight.
_WEIGHT_SD = 0.45
_VALUE_SD = 0.5
_SCALE_SD = 0.25

# Standard deviations of a loss.
_OFFER_SD = 0.03
_ANSWER_SD = 0.03
_AMONG_RANGES = 0.2
"""On a range a party can give just what it means to, so its moves are so much more exact."""

# How a party's concession grows, over a time that runs from 0 to 1.
_USUAL_PACE, _PACE_SD, _WANDER_SD = 0.25, 0.2, 0.05
_MUCH, _FASTEST = 0.2, 0.6
_TURNING = 0.4
"""The time over which its pace may change."""

_MOST_OFFERS, _MOST_ANSWERS = 40, 24
"""No more are weighed, so that the time for a move does not grow with the rounds."""


def normal(z: Figures) -> Figures:
    """Within 0.01 of the normal distribution function."""
    chances: Figures = 1 / (1 + np.exp(np.minimum(-1.702 * z, 50)))
    return chances


class Evidence(NamedTuple):
    """That an outcome's loss is as much as another's (0), or more (1), or less (-1)."""

    point: Figures
    sign: int
    other: Figures | None
    """None stands for as much as the party had conceded at the time."""
    time: float


class Opponent:
    """What one other party has shown."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._favourite = layout.opposite.copy()
        self._named: dict[str, str] = {}
        self._evidence: dict[Hashable, Evidence] = {}
        self._fit: Fit | None = None

    def favours(self, values: Proposal) -> None:
        """Take the first value that the party names on an issue to be the one it likes best."""
        if not values.keys() <= self._named.keys():
            named = {**values, **self._named}
            self._named = {issue: named[issue] for issue in self._layout.issues if issue in named}
            self._favourite, self._fit = self._layout.point(self._named, self._favourite), None

    def shows(self, proposal: Proposal, sign: int, other: Proposal | None, time: float) -> None:
        """Add evidence. Of repeated offers the first counts, and of answers the last."""
        key = tuple(proposal.items()), sign, other and tuple(other.items())
        if not sign and key in self._evidence:
            return
        self._evidence.pop(key, None)
        point, base = self._layout.point, self._layout.opposite
        compared = point(other, base) if other else None
        self._evidence[key] = Evidence(point(proposal, base), sign, compared, 0 if other else time)
        self._fit = None

    @property
    def fit(self) -> "Fit":
        if self._fit is None:
            offers = [e for e in self._evidence.values() if not e.sign]
            answers = [e for e in self._evidence.values() if e.sign]
            kept = offers[:: -(len(offers) // _MOST_OFFERS + 1)] + answers[-_MOST_ANSWERS:]
            self._fit = Fit(self._layout, self._favourite, kept)
        return self._fit


class Fit:
    """The estimate that some evidence gives."""

    def __init__(self, layout: Layout, favourite: Figures, evidence: list[Evidence]) -> None:
        self._layout, self.favourite = layout, favourite
        peaks = favourite[:-1]
        reach = np.maximum(peaks, 1 - peaks)
        self._slopes = layout.weights * np.where(layout.is_scale, 1 / reach, _UNRELATED)
        self._roughness = (layout.weights * np.where(layout.is_scale, _SCALE_SD, _VALUE_SD)) ** 2
        furthest = np.append(np.where(layout.is_scale, peaks < 0.5, -2), 0)
        evidence = [Evidence(furthest, 0, favourite, 0), *evidence]
        if layout.is_lone_scale:  # a cheap step cannot be told from a generous one
            self._roughness *= 0
        others = {id(e.other): e.other for e in evidence if e.other is not None}
        self._points = np.array([favourite, *others.values(), *(e.point for e in evidence)])
        # Each piece of evidence is about the difference between two of those points.
        self._differences = np.eye(len(self._points))[:, 1 + len(others) :]
        rows = {key: row for row, key in enumerate(others, 1)}
        self._differences[[rows.get(id(e.other), 0) for e in evidence], range(len(evidence))] = -1
        issues, places = np.arange(len(peaks)), self._points[:, :-1]
        prior = self._prior(issues, places).sum(axis=1) + self._points[:, -1]
        between = self._covariance(issues, places[:, None], places).sum(axis=2)
        related = between @ self._differences
        self._pulls, self._narrowing = self._learn(evidence, prior, self._differences.T @ related)
        losses = prior + related @ self._pulls
        losses, points = losses[1 + len(others) :] - losses[0], self._points[1 + len(others) :]
        agreed = [n for n, e in enumerate(evidence) if e.sign <= 0 and e.other is None]
        agreed.sort(key=lambda n: evidence[n].time)
        self._times = [evidence[n].time for n in agreed]
        self._reached = np.maximum.accumulate([0.0, *losses[agreed]])
        self.conceded = float(self._reached[-1])
        """The greatest loss that the party has offered or accepted."""
        self.furthest: Figures = points[max(agreed, key=losses.item)] if agreed else favourite
        """The outcome that has that loss."""
        self.wavering = float((self._reached[1:] - losses[agreed]).sum() / max(len(agreed), 1))
        """By how much its offers go back on earlier ones, on average."""

    @cached_property
    def exchange_rate(self) -> float:
        """The party's loss for the whole of the agent's span, at the rate of the amount that
        matters most to the agent. It is small if the agent has a small part in a large deal."""
        layout = self._layout
        if not (swings := layout.swings * layout.is_range).any():
            return 1.0
        issue = swings.argmax(keepdims=True)
        [loss] = self.losses(issue, 1 - layout.opposite[issue], layout.opposite).means
        return float(loss * layout.swings.sum() / swings.max())

    def conceded_since(self, time: float) -> float:
        return self.conceded - float(self._reached[bisect(self._times, time)])

    def _prior(self, issues: Outcomes, places: Figures) -> Figures:
        """The loss first supposed of some places, each on its issue."""
        losses: Figures = self._distance(issues, places) * ~self._layout.is_quantity[issues]
        return losses

    def _distance(self, issues: Outcomes, places: Figures) -> Figures:
        return self._slopes[issues] * np.minimum(np.abs(places - self.favourite[issues]), 1)

    def _covariance(self, issues: Outcomes, first: Figures, second: Figures) -> Figures:
        """Up to a constant, which drops out of every difference."""
        gap = np.minimum(np.abs(first - second), 1)
        by_weight = _WEIGHT_SD**2 * self._distance(issues, first) * self._distance(issues, second)
        covariance: Figures = by_weight - self._roughness[issues] * (gap * gap * (1.5 - gap))
        return covariance

    def _learn(
        self, evidence: list[Evidence], prior: Figures, covariance: Figures
    ) -> tuple[Figures, Figures]:
        """How each piece of evidence moves the means, and how each pair narrows the variances."""
        times = np.array([e.time for e in evidence], float)
        supposed = prior @ self._differences
        if self._layout.is_exact:  # a party that gives much and early has a faster clock
            is_much = (supposed > _MUCH) & [not e.sign and e.other is None for e in evidence]
            times *= (supposed / (0.02 + _FASTEST * times))[is_much].max(initial=1)
        fading = np.exp(-((np.subtract.outer(times, times) / _TURNING) ** 2))
        pace = _PACE_SD**2 * np.outer(times, times) * (1 + fading)
        covariance = covariance + pace + _WANDER_SD**2 * np.minimum.outer(times, times)
        means = supposed - _USUAL_PACE * times
        means[0] = 0  # the loss from the furthest outcome sets the unit
        pulls, narrowing = np.zeros(len(evidence)), np.zeros_like(covariance)
        exactness = _AMONG_RANGES if self._layout.is_exact else 1
        for number, (_, sign, other, time) in enumerate(evidence):
            noise = exactness * (_ANSWER_SD if sign else _OFFER_SD) * (0.4 + time)
            row = covariance[number]
            news = -(narrowing @ row)
            news[number] += 1
            mean, variance = means[number] + row @ pulls, row @ news + noise**2
            if sign:  # the moments of a normal distribution that is cut off at 0
                z = max(sign * mean / sqrt(variance), -4.0)
                shift = sqrt(2 / pi) * exp(-z * z / 2) / erfc(-z / sqrt(2))
                pull, gain = sign * shift / sqrt(variance), shift * (shift + z) / variance
            else:  # a party gains a little by its own offer to improve a deal
                pull, gain = -(mean if other is None else mean + noise) / variance, 1 / variance
            pulls += pull * news
            narrowing += (gain * news)[:, None] * news
        return pulls, narrowing

    def losses(self, issues: Outcomes, places: Figures, base: Figures) -> "Losses":
        """The estimates for some options, against those of the outcome `base`."""
        points, bases, covariance = self._points[:, issues], base[issues], self._covariance
        related = covariance(issues, places, points) - covariance(issues, bases, points)
        related = related.T @ self._differences
        prior = self._prior(issues, places) - self._prior(issues, bases)
        variances = covariance(issues, places, places) + covariance(issues, bases, bases)
        variances -= 2 * covariance(issues, places, bases)
        return Losses(prior + related @ self._pulls, variances, related, self._narrowing)


class Losses(NamedTuple):
    """For each option, its loss and what is needed to say how sure that is."""

    means: Figures
    prior_variances: Figures
    related: Figures
    narrowing: Figures

    def deviations(self, starts: Outcomes, ends: Outcomes, shares: Figures) -> Figures:
        """The standard deviation of the loss, some way from each start to its end."""
        related = self.related[starts].sum(axis=0)
        variances = self.prior_variances[starts].sum(axis=0)
        for issue in (starts != ends).any(axis=1).nonzero()[0]:
            start, end = starts[issue], ends[issue]
            related += shares[:, None] * (self.related[end] - self.related[start])
            # A deviation is about linear along a range, and a variance is not.
            first, last = (np.sqrt(np.abs(self.prior_variances[n])) for n in (start, end))
            variances += (first + shares * (last - first)) ** 2 - first**2
        explained = ((related @ self.narrowing) * related).sum(axis=1)
        deviations: Figures = np.sqrt(np.maximum(variances - explained, 1e-8))
        return deviations
