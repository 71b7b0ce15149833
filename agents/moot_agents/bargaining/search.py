"""Finds the proposal that scores best, by its worth to the agent and its losses to the others."""

from collections.abc import Callable, Iterable, Sequence
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from moot_agents.bargaining.observations import Observations
from moot_agents.bargaining.opponent import Losses
from moot_agents.bargaining.options import (
    MAX_LISTED,
    Figures,
    Options,
    Outcomes,
    between,
    every_outcome,
)
from moot_agents.bargaining.utility import Utility
from moot_protocols.bargaining import Range
from moot_protocols.bargaining.domain import Proposal

Score = Callable[[Figures, Figures, Figures], Figures]
"""Scores outcomes by their worths, and each other party's losses and the deviations of those."""

_SLIDERS = 2
"""The agent keeps to a worth by moving along one of so many ranges that matter most to it."""
_DRAWN, _DRAWN_OPTIONS = 500, 200_000
"""In a domain too large to list: the most outcomes that are drawn, and options weighed for them."""
_SHORTLIST = 200
_MOST_FAILURES = 3
"""After so many, a proposal is no worse for failing again, or the agent would go round all."""


class Found(NamedTuple):
    proposal: dict[str, str]
    worth: float
    score: float


class _Pool(NamedTuple):
    outcomes: Outcomes
    worths: Figures
    interactions: Figures
    is_allowed: NDArray[np.bool_]
    highs: Outcomes
    lows: Outcomes
    """The columns of each pair that are one mark apart on a range: an allowed outcome, and one that
    is worth less or is not allowed."""


class Search:
    """Chooses among the proposals that have the values asked for, and mention no secret."""

    def __init__(
        self,
        utility: Utility,
        observed: Observations,
        may_mention: Callable[[Iterable[str]], bool],
        asked: Proposal,
        near: Sequence[Proposal] = (),
    ) -> None:
        """The values of the proposals `near` are among those tried, and so are the neighbours of
        the first."""
        self._utility, self._observed, self._may_mention = utility, observed, may_mention
        self.span = utility.span
        rows = {}
        for issue in utility.domain:
            more = (proposal[issue] for proposal in near if issue in proposal)
            values = [asked[issue]] if issue in asked else utility.values(issue, more)
            rows[issue] = [value for value in values if may_mention([value])]
        self._options = options = Options(rows)
        self._places = np.array([observed.layout.place(*option) for option in options.named])
        self._anchor = near[0] if near else utility.ideal
        swings = observed.layout.swings * observed.layout.is_range
        self._sliders = [int(n) for n in np.argsort(-swings)[:_SLIDERS] if swings[n]]
        self._is_listable = prod(map(len, options.rows)) <= MAX_LISTED
        self._pool: _Pool | None = None
        self._seen: tuple[object, list[Losses], Figures] | None = None

    def best(
        self,
        levels: Sequence[float],
        score: Score,
        *,
        slack: float,
        failure: float = 0,
        variety: float = 0,
        caution: float = 0,
        base: Proposal | None = None,
    ) -> Found | None:
        """The best of the outcomes worth at least `levels[0]`, and of the points between two marks
        that are worth one of the `levels`.

        Up to `slack` more is asked, for the sake of a round number. Each earlier `failure` of a
        proposal comes off its score. Losses count from `base`, or else from the furthest that each
        party has gone. `caution` adds to them by the distance from there, and `variety` takes off
        by the distance from the agent's latest offers.
        """
        if not all(map(len, self._options.rows)):
            return None
        pool, losses, totals = self._estimates(base)
        starts, ends, shares, goals = _candidates(pool, np.array(levels))
        if not len(starts):
            return None
        worths = _along(pool.worths, starts, ends, shares)
        means, doubts = _along(totals, starts, ends, shares)
        if variety and self._observed.shown:
            gaps = self._distances(self._observed.shown, pool.outcomes)
            means -= variety * _along(gaps, starts, ends, shares)
        if caution:
            for row, other in zip(means, self._observed.opponents.values(), strict=True):
                gaps = self._distances([other.fit.furthest], pool.outcomes)
                row += caution * _along(gaps, starts, ends, shares)
        # The exact deviations cost more, and so are worked out only for the best.
        kept = np.arange(len(starts))
        if len(kept) > _SHORTLIST:
            kept = np.sort(np.argpartition(-score(worths, means, doubts), _SHORTLIST)[:_SHORTLIST])
        firsts, lasts = pool.outcomes[:, starts[kept]], pool.outcomes[:, ends[kept]]
        doubts = np.array([loss.deviations(firsts, lasts, shares[kept]) for loss in losses])
        scores = score(worths[kept], means[:, kept], doubts)
        found: dict[int, dict[str, str]] = {}
        while (place := int(scores.argmax())) not in found:
            proposal = self._options.proposal(firsts[:, place])
            if shares[kept[place]]:
                last = self._options.proposal(lasts[:, place])
                proposal = self._slide(proposal, last, float(goals[kept[place]]), slack)
            found[place] = proposal
            failures = self._observed.failures[tuple(proposal.values())]
            scores[place] -= failure * min(failures, _MOST_FAILURES)
        return Found(found[place], self._utility(found[place]), float(scores[place]))

    def _distances(self, points: Sequence[Figures], outcomes: Outcomes) -> Figures:
        """How far each outcome is from the nearest of some points, issue by issue."""
        issues = self._options.issue_of
        gaps = np.abs(np.array(points)[:, issues] - self._places).min(axis=0)
        weighted = np.minimum(gaps, 1) * self._observed.layout.weights[issues]
        distances: Figures = weighted.take(outcomes).sum(axis=0)
        return distances

    def _estimates(self, base: Proposal | None) -> tuple[_Pool, list[Losses], Figures]:
        """The pool, each party's losses by option, and by outcome with a rough deviation."""
        fits = [other.fit for other in self._observed.opponents.values()]
        if not (self._pool and self._seen and self._seen[0] == (fits, base)):
            point, issues = self._observed.layout.point, self._options.issue_of
            bases = [point(base or {}, fit.furthest) for fit in fits]
            losses = [f.losses(issues, self._places, b) for f, b in zip(fits, bases, strict=True)]
            if not (self._pool and self._is_listable):
                self._pool = self._pooled(losses)
            outcomes = self._pool.outcomes
            means = np.array([loss.means.take(outcomes).sum(axis=0) for loss in losses])
            means += self._pool.interactions - np.array(bases)[:, -1:]
            variances = [loss.prior_variances.take(outcomes).sum(axis=0) for loss in losses]
            totals = np.array([means, np.sqrt(np.abs(variances)) / 3 + 1e-4])
            self._seen = (fits, base), losses, totals
        return self._pool, *self._seen[1:]

    def _pooled(self, losses: Sequence[Losses]) -> _Pool:
        """Some outcomes, and for each of them every mark along each slider."""
        rows = self._options.rows
        bases = every_outcome(rows) if self._is_listable else self._drawn(losses)
        blocks: list[Outcomes] = []
        steps = [np.zeros(0, np.intp)]
        for slider in self._sliders:
            row = rows[slider]
            heads = bases[:, bases[slider] == row[0]] if self._is_listable else bases
            lines = np.repeat(heads, len(row), axis=1)
            lines[slider] = np.tile(row, heads.shape[1])
            before = sum(block.shape[1] for block in blocks)
            steps.append(before + (lines[slider] != row[-1]).nonzero()[0])
            blocks.append(lines)
        outcomes = np.hstack(blocks or [bases])
        worths, failures = self._utility.rate(self._options, outcomes)
        is_allowed, lefts = failures.sum(axis=0) == 0, np.concatenate(steps)
        highs, lows = np.concatenate([lefts, lefts + 1]), np.concatenate([lefts + 1, lefts])
        is_step = is_allowed[highs] & ((worths[lows] < worths[highs]) | ~is_allowed[lows])
        joint = self._observed.layout.interactions(self._options, outcomes, worths)
        return _Pool(outcomes, worths, joint, is_allowed, highs[is_step], lows[is_step])

    def _drawn(self, losses: Sequence[Losses]) -> Outcomes:
        """Outcomes along the estimated Pareto front, and neighbours of the anchor.

        Each has, on every issue, the best value by some blend of the parties' figures plus noise.
        """
        options, failed = self._options, self._observed.failures.total()
        random = np.random.default_rng(failed)
        count = _DRAWN // 4 if self._sliders else _DRAWN
        count = min(count, max(_DRAWN_OPTIONS // len(options.named), 20))
        anchor = [options.numbers.get(option) for option in self._anchor.items()]
        anchor = [row[0] if n is None else n for n, row in zip(anchor, options.rows, strict=True)]
        near = options.neighbours(np.array(anchor))
        own = self._utility.rate(options, near)[0] / (self._observed.layout.swings.sum() or 1)
        theirs = random.dirichlet([2] * len(losses), count) @ [loss.means for loss in losses]
        blend = np.linspace(0, 0.8, count)[:, None]
        noise = random.random((count, 1)) * blend * (0.5 / len(options.rows))
        scores = (1 - blend) * own - blend * theirs + noise * random.random(theirs.shape)
        drawn = [row[scores[:, row[0] : row[-1] + 1].argmax(axis=1)] for row in options.rows]
        some = random.permutation(near.shape[1])[:count]
        return np.hstack([np.array(anchor)[:, None], drawn, near[:, some]])

    def _slide(self, start: Proposal, end: Proposal, goal: float, slack: float) -> dict[str, str]:
        """The point furthest towards the next mark that is allowed, and worth at least `goal`."""
        [issue] = (issue for issue in start if start[issue] != end[issue])
        span, utility = self._utility.domain[issue], self._utility
        assert isinstance(span, Range)
        drop = max((worth := utility(start)) - utility(end), 1e-300)

        def at(share: float, slack: float = 0) -> dict[str, str] | None:
            value = between(span, start[issue], end[issue], share, slack)
            is_good = utility.judged(moved := {**start, issue: value}) >= goal - drop * 1e-9
            return moved if is_good and self._may_mention([value]) else None

        good, bad = 0.0, min(max(worth - goal, 0) / drop, 1.0)
        if found := at(bad, slack / drop):
            return found
        for _ in range(12):  # a requirement is in the way, or the worth is not linear
            middle = (good + bad) / 2
            good, bad = (middle, bad) if at(middle) else (good, middle)
        slack = min(slack / drop, 0.02)
        return at(bad, bad - good + slack) or at(good, slack) or at(good) or dict(start)


def _candidates(pool: _Pool, levels: Figures) -> tuple[Outcomes, Outcomes, Figures, Figures]:
    """For each candidate: two columns, the share of the way between them, and the worth meant."""
    [whole] = (pool.is_allowed & (pool.worths >= levels[0])).nonzero()
    highs, lows = pool.worths[pool.highs], pool.worths[pool.lows]
    is_blocked = ~pool.is_allowed[pool.lows]
    is_crossed = (highs > levels[:, None]) & (lows < levels[:, None])
    is_crossed[0] |= is_blocked & (highs >= levels[0])
    level, step = is_crossed.nonzero()
    goals, drops = levels[level], np.maximum(highs[step] - lows[step], 1e-300)
    # Where a requirement starts to fail is found only for the winner, and is guessed at half way.
    shares = np.minimum(highs[step] - goals, drops * np.where(is_blocked[step], 0.5, 1)) / drops
    return (
        np.concatenate([whole, pool.highs[step]]),
        np.concatenate([whole, pool.lows[step]]),
        np.concatenate([np.zeros(len(whole)), shares]),
        np.concatenate([pool.worths[whole], goals]),
    )


def _along(figures: Figures, starts: Outcomes, ends: Outcomes, shares: Figures) -> Figures:
    first = figures.take(starts, axis=-1)
    return first + shares * (figures.take(ends, axis=-1) - first)
