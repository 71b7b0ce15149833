"""Finds the proposal that the others are likeliest to accept, among those that are good enough."""

from collections.abc import Callable, Iterable, Sequence
from itertools import starmap
from math import prod

import numpy as np

from moot_agents.bargaining.observations import Observations
from moot_agents.bargaining.options import Figures, Numbers, Options
from moot_agents.bargaining.shortlist import Shortlist, totals_of
from moot_agents.bargaining.sliding import slides
from moot_agents.bargaining.tradeoff import Rows, narrowed
from moot_agents.bargaining.utility import Utility
from moot_protocols.bargaining.domain import Proposal

MAX_LISTED = 20_000
"""A domain of up to this many outcomes is searched in full."""
_NARROWED = 1_000

# A proposal's score is the loss that the others seem to have from it, and the lowest is chosen.
_FAILURE, _PROBE_FAILURE = 0.12, 0.5
"""What each earlier failure of a proposal adds. A probe that is repeated shows nothing."""
_OWN_COST, _PROBE_OWN_COST = 0.07, 1.8
"""How much the agent's own cost counts, so that it gives up nothing that helps nobody."""
_NOVELTY = 0.85
"""What a probe takes off for showing a value that the agent has not offered before."""
_SOFTNESS = 0.06
"""How gradually a party's loss starts to count, as it nears what that party will bear."""


class Search:
    """Chooses proposals under one utility. An option's cost is what it gives up of the best."""

    def __init__(
        self,
        options: Options,
        utility: Utility,
        observed: Observations,
        may_mention: Callable[[Iterable[str]], bool],
    ) -> None:
        self._options, self._utility, self._may_mention = options, utility, may_mention
        self._observed, self._others = observed, list(observed.opponents.values())
        worths = list(starmap(utility.of, options.named))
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
        self.span = self.best - utility.worst if self.best > utility.worst else 1.0
        self._costs: Figures = np.array(list(self._tops.values()))[options.issue_of] - worths
        self._is_listable = prod(map(len, self._rows.values())) <= MAX_LISTED
        self._is_one_scale = len(self._rows) == len(observed.scales) == 1
        """On a lone scale, a failed proposal is repeated: any other would be a step back."""
        self._listed: Shortlist | None = None

    def proposal(
        self, least: float, asked: Proposal, *, is_probe: bool = False, is_exact: bool = False
    ) -> dict[str, str] | None:
        """A proposal worth at least `least` that has the values asked for, if there is one."""
        rows = [row for issue, row in self._rows.items() if issue not in asked]
        budget = self.best - least
        for issue, value in asked.items():
            budget -= self._tops[issue] - self._utility.of(issue, value)
        if budget < 0 or not all(rows) or not self._may_mention(asked.values()):
            return None
        if not rows:
            return dict(asked)
        losses = [other.losses() for other in self._others]
        blend = self._blend(losses)
        outcomes, costs = self._affordable(rows, blend, budget)
        own_cost, failure = (_PROBE_OWN_COST, _PROBE_FAILURE) if is_probe else (_OWN_COST, _FAILURE)
        scores = self._reluctance(outcomes, losses, asked) + costs * (own_cost / self.span)
        if is_probe:
            scores -= np.maximum.reduce(self._observed.unshown.take(outcomes)) * _NOVELTY
        charged: dict[int, dict[str, str]] = {}
        most_failures = 0
        while (place := int(scores.argmin())) not in charged:
            chosen = outcomes[:, place].tolist()
            found = self._options.proposal(chosen)
            if self._options.marks:
                found |= self._slide(chosen, blend, budget - float(costs[place]), is_exact)
            charged[place] = {i: asked.get(i) or found[i] for i in self._rows} if asked else found
            failures = self._observed.failures.get(tuple(charged[place].values()))
            if not failures or self._is_one_scale:
                break
            # A single opponent can offer back any failed proposal that it comes to like, so only
            # the best is worth repeating. Among more parties, each has to be offered again.
            most_failures = failures if self._others[1:] else max(most_failures, failures)
            scores[place] += failure * most_failures
        return charged[place]

    def fair(self, floor: float) -> float:
        """What the agent gives up at the Nash point between itself and the first other party.

        That party's floor is unknown, and is taken to be as high as the agent's own, if that leaves
        it room.
        """
        room, other, rows = self.best - floor, self._others[0], list(self._rows.values())
        if not all(rows):
            return 0.0
        losses = other.losses() / other.span
        if self._is_listable:
            is_affordable = (costs := totals_of(rows, self._costs)) <= room
            costs, lost = costs[is_affordable], totals_of(rows, losses)[is_affordable]
        else:
            found = [self._affordable(rows, losses, room * n / 8) for n in range(1, 7)]
            costs = np.concatenate([costs for _, costs in found])
            lost = np.concatenate([losses.take(outcomes).sum(axis=0) for outcomes, _ in found])
        theirs = 1 - lost
        theirs -= min(1 - room / self.span, theirs.max() / 2)
        products = (room - costs) * theirs
        return float(costs[products == products.max()].min())

    def cost_of_matching(self, proposals: int, most: float) -> float:
        """The least budget, up to `most`, that affords more than this many proposals."""
        if not (self._is_listable and all(rows := list(self._rows.values()))):
            return 0.0
        costs = self._affordable(rows, self._costs, most)[1]
        return float(costs[min(proposals, len(costs) - 1)])

    def _blend(self, losses: Sequence[Figures]) -> Figures:
        """The others' losses as one, in which those that have lately said no count most."""
        if len(losses) == 1:
            return losses[0]
        weights = [other.refusals + 0.2 for other in self._others]
        blend: Figures = np.average(losses, axis=0, weights=weights)
        return blend

    def _affordable(self, rows: Rows, losses: Figures, budget: float) -> tuple[Numbers, Figures]:
        """Outcomes within a budget, and their costs: all, or those that do best by `losses`."""
        if not self._is_listable:
            rows = narrowed(rows, self._costs.tolist(), losses.tolist(), budget, _NARROWED)
        elif len(rows) == len(self._rows):
            if self._listed is None or self._listed.bound < budget:
                self._listed = Shortlist(rows, self._costs, budget + self.span / 6)
            return self._listed.within(budget)
        # The same costs, summed in another order, may come out a little higher.
        bound = budget * (1 + 1e-13)
        return Shortlist(rows, self._costs, bound).within(bound)

    def _reluctance(self, outcomes: Numbers, losses: Sequence[Figures], asked: Proposal) -> Figures:
        """For each outcome, a smooth sum of how far it seems to lie past what each party bears."""
        if len(losses) == 1:  # the order is then that of the losses
            total: Figures = np.add.reduce(losses[0].take(outcomes))
            return total
        total, fixed = np.zeros(outcomes.shape[1]), self._options.numbers(asked)
        for other, loss in zip(self._others, losses, strict=True):
            excess = loss.take(outcomes).sum(axis=0) + loss[fixed].sum() - other.tolerance
            total += np.logaddexp(0, excess / _SOFTNESS)
        return total * _SOFTNESS

    def _slide(
        self, chosen: Sequence[int], losses: Figures, spare: float, is_exact: bool
    ) -> dict[str, str]:
        """The change to one range that spares the others most, for at most this cost."""
        best, change = 0.0, {}
        slack = 1e-4 if is_exact else 0.5
        for held, given, share, value in slides(self._options, chosen, self._costs, spare, slack):
            spared = share * float(losses[held] - losses[given])
            if spared > best and self._may_mention([value]):
                best, change = spared, {self._options.named[held][0]: value}
        return change
