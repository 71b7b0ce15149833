"""Means, shares and paired differences, with 95% confidence intervals.

The dialogues on one scenario are not independent, so each sample here is a scenario's mean.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import fsum, sqrt
from statistics import NormalDist, fmean

_Z = NormalDist().inv_cdf(0.975)
_FEW_DEGREES = (12.706, 4.303, 3.182, 2.776)


@dataclass(frozen=True)
class Estimate:
    """A mean, with its 95% confidence interval where there are samples enough."""

    mean: float
    low: float | None
    """None, like `high`, when there is a single sample."""
    high: float | None
    samples: int


def mean_of(samples: Sequence[float]) -> Estimate:
    """The mean, with Student's interval."""
    n, mean = len(samples), fmean(samples)
    if n == 1:
        return Estimate(mean, None, None, n)
    margin = _student(n - 1) * sqrt(fsum((x - mean) ** 2 for x in samples) / (n - 1) / n)
    return Estimate(mean, mean - margin, mean + margin, n)


def share_of(samples: Sequence[float]) -> Estimate:
    """The share, with Wilson's interval, which does not shrink to a point at 0% or 100%."""
    n, share = len(samples), fmean(samples)
    if n == 1:
        return Estimate(share, None, None, n)
    centre = (share * n + _Z**2 / 2) / (n + _Z**2)
    margin = _Z * sqrt(share * (1 - share) * n + _Z**2 / 4) / (n + _Z**2)
    low, high = max(0.0, centre - margin), min(1.0, centre + margin)
    return Estimate(share, min(low, share), max(high, share), n)


def difference_of_shares(samples: Sequence[float]) -> Estimate:
    """The mean of paired differences between -1 and 1. When most are 0, Student's interval is far
    too narrow, so a sample at each extreme is added, after Bonett and Price."""
    n, mean = len(samples), fmean(samples)
    padded = mean_of([*samples, -1, 1])
    if n == 1 or padded.low is None or padded.high is None:
        return Estimate(mean, None, None, n)
    return Estimate(mean, max(-1.0, min(padded.low, mean)), min(1.0, max(padded.high, mean)), n)


def _student(degrees: int) -> float:
    """The 97.5% point of Student's t to three decimals, by the Cornish-Fisher expansion."""
    if degrees <= len(_FEW_DEGREES):
        return _FEW_DEGREES[degrees - 1]
    z = _Z
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return sum(term / degrees**power for power, term in enumerate(terms))
