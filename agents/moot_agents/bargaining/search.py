"""Finds the proposal that the others are likeliest to accept, among those that are good enough."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from math import prod

import numpy as np

from moot_agents.bargaining.opponent import Opponent
from moot_agents.bargaining.options import Figures, Numbers, Options
from moot_agents.bargaining.shortlist import Shortlist
from moot_agents.bargaining.tradeoff import Rows, narrowed
from moot_agents.bargaining.utility import Utility
from moot_protocols.bargaining import Range
from moot_protocols.bargaining.domain import Proposal

MAX_LISTED = 20_000
"""A domain of up to this many outcomes is searched in full."""
_NARROWED = 500

_REPEAT = 0.15
"""What each earlier failure of a proposal adds to the loss that the others seem to have from it."""
_NOVELTY = 0.3
_SOFTNESS = 0.06
_THRIFT = 0.05


class Search:
    """Chooses proposals under one utility. An option's cost is what it gives up of the best."""

    def __init__(
        self, options: Options, utility: Utility, may_mention: Callable[[Iterable[str]], bool]
    ) -> None:
        self._options, self._utility, self._may_mention = options, utility, may_mention
        worths = [utility.of(issue, value) for issue, value in options.named]
        self._rows = {
            issue: [number for number in row if may_mention(options.named[number][1:])]
            for issue, row in options.of.items()
        }
        self._tops = {
            issue: max(map(worths.__getitem__, row), default=0.0)
            for issue, row in self._rows.items()
        }
        self.best = sum(self._tops.values())
        """The worth of the best proposal that mentions no secret."""
        self._costs: Figures = np.array(list(self._tops.values()))[options.issue_of] - worths
        self._span = utility.best - utility.worst or 1.0
        self._is_listable = prod(map(len, self._rows.values())) <= MAX_LISTED
        self._listed: Shortlist | None = None

    def proposal(
        self,
        least: float,
        asked: Proposal,
        others: Sequence[Opponent],
        tried: Counter[tuple[int, ...]],
        unshown: Figures | None,
        is_final: bool,
    ) -> dict[str, str] | None:
        """A proposal worth at least `least` that has the values asked for, if there is one.

        `unshown` marks options to favour, so that the others learn that they come cheap.
        """
        rows = [row for issue, row in self._rows.items() if issue not in asked]
        budget = self.best - least
        budget -= sum(self._tops[i] - self._utility.of(i, value) for i, value in asked.items())
        if budget < 0 or not all(rows) or not self._may_mention(asked.values()):
            return None
        if not rows:
            return dict(asked)
        losses = [other.losses() for other in others]
        margins = [other.tolerance - sum(loss[self._options.numbers(asked)]) if asked else other.tolerance for other, loss in zip(others, losses, strict=True)]
        blend = losses[0] if len(losses) == 1 else self._blend(others, losses)
        shortlist = self._shortlist(rows, blend, budget)
        outcomes = shortlist.within(budget)
        scores = _reluctance(outcomes, losses, margins)
        scores += shortlist.costs[: len(scores)] * (_THRIFT / self._span)
        if unshown is not None:
            scores -= unshown[outcomes].max(axis=0) * _NOVELTY
        chosen = _least_tried(outcomes, scores, tried)
        proposal = self._options.proposal(chosen)
        if self._options.marks:
            spare = budget - float(self._costs[list(chosen)].sum())
            slides = self._slides(chosen, blend, spare, is_final)
            if slide := max(slides, default=None):
                _, issue, proposal[issue] = slide
        return {issue: asked.get(issue) or proposal[issue] for issue in self._rows} if asked else proposal

    def _blend(self, others: Sequence[Opponent], losses: Sequence[Figures]) -> Figures:
        """The others' losses as one, in which those that have lately said no count most."""
        blend: Figures = np.average(losses, axis=0, weights=[other.refusals + 0.2 for other in others])
        return blend

    def _shortlist(self, rows: Rows, losses: Figures, budget: float) -> Shortlist:
        if not self._is_listable:
            rows = narrowed(rows, self._costs.tolist(), losses.tolist(), budget, _NARROWED)
        elif len(rows) == len(self._rows):
            if self._listed is None or self._listed.bound < budget:
                self._listed = Shortlist(rows, self._costs, budget + self._span / 4)
            return self._listed
        return Shortlist(rows, self._costs, budget * (1 + 1e-13))

    def _slides(
        self, chosen: Sequence[int], losses: Figures, spare: float, is_final: bool
    ) -> Iterator[tuple[float, str, str]]:
        """Each way to spend the rest of a budget between two marks, with the loss that it spares."""
        options, costs = self._options, self._costs
        for held in chosen:
            issue = options.named[held][0]
            if not isinstance(span := options.domain[issue], Range):
                continue
            row, marks = options.of[issue], options.marks[issue]
            for given in (held - 1, held + 1):
                if given in row and costs[given] - costs[held] > spare > 0:
                    share = spare / float(costs[given] - costs[held])
                    start, end = marks[held - row.start], marks[given - row.start]
                    way = (end - start) * Decimal(share)
                    value = span.text(_rounded(span, start, way, 1e-6 if is_final else 0.3))
                    if losses[given] < losses[held] and self._may_mention([value]):
                        yield share * float(losses[held] - losses[given]), issue, value


def _reluctance(outcomes: Numbers, losses: Sequence[Figures], margins: Sequence[float]) -> Figures:
    """For each outcome, a smooth sum of how far it seems to lie past what each party will bear."""
    if len(losses) == 1:  # the order is then that of the losses
        total: Figures = losses[0][outcomes].sum(axis=0)
        return total
    total = np.zeros(outcomes.shape[1])
    for loss, margin in zip(losses, margins, strict=True):
        total += np.logaddexp(0, (loss[outcomes].sum(axis=0) - margin) / _SOFTNESS)
    return total * _SOFTNESS


def _least_tried(
    outcomes: Numbers, scores: Figures, tried: Counter[tuple[int, ...]]
) -> tuple[int, ...]:
    """The outcome with the lowest score, once each has been charged for its failures."""
    charged = set()
    while True:
        place = int(scores.argmin())
        outcome = tuple(outcomes[:, place].tolist())
        if place in charged or outcome not in tried:
            return outcome
        charged.add(place)
        scores[place] += _REPEAT * tried[outcome]


def _rounded(span: Range, start: Decimal, way: Decimal, slack: float) -> Decimal:
    """The roundest value that goes no further than `way` from `start`, and nearly as far."""
    rounding = ROUND_FLOOR if way > 0 else ROUND_CEILING
    steps = (way / span.grain).to_integral_value(rounding)
    furthest = start + steps * span.grain
    for power in range(way.adjusted() + 1, span.grain.adjusted(), -1) if not span.is_dates else ():
        place = furthest.quantize(Decimal(1).scaleb(power), rounding)
        if abs(furthest - place) <= abs(way) * Decimal(slack) and span.at_or_below(place) == place:
            return place
    return furthest
