"""Which proposal to make of those that are good enough: before a deal, and to improve on one."""

import numpy as np

from moot_agents.bargaining.observations import Observations
from moot_agents.bargaining.opponent import normal
from moot_agents.bargaining.options import Figures
from moot_agents.bargaining.search import Found, Search
from moot_protocols.bargaining.domain import Proposal

# These are losses, or are weighed against losses.
_OPTIMISM = 0.5
"""How many deviations come off a loss, so that what is little known gets tried."""
_VARIETY = 0.5
"""What it counts, early on, to differ from the agent's latest offers. Several offers that are
about as good to it show the others what it would trade for what."""
_OWN_WORTH, _MOST_OWN = 0.1, 0.1
"""How much the agent's own worth counts, and how far, so that it wastes no concession."""
_UNSPENT = 2.0
"""What it counts at the deadline to hold back a concession that is due, with no deal in hand."""
_CAUTION = 0.25
"""What it counts at the deadline to stray from the furthest that a party has gone."""
_FAILURE = 0.04
_SOFTNESS, _LAST_SOFTNESS = 0.06, 0.006
"""How gradually a loss starts to count, as it nears the most that its party has borne: at first,
and at the deadline where a party can give just what it means to."""
_SPARE = 0.07
"""A party that accepted the agent's latest offer is taken to have so much more to give."""

# These are shares of the agent's span.
_ASKED = np.geomspace(0.0005, 0.03, 6)
"""What the agent tries to add to a deal for itself."""
_WORTH_TRYING = 0.0005

_OWN_PART = 0.3
"""The weight of the agent's gain from an improvement, beside 1 for that of the others."""
_LEAST_CHANCE = 0.15
_OVERCONFIDENCE = 2.0
"""The deviations are widened so much, since the estimate is least exact for small changes."""


def likeliest(
    search: Search, observed: Observations, least: float, gain: float, time: float
) -> Found | None:
    """Of the proposals worth at least so much, the one that the others are nearest to accepting."""
    span = search.span
    # The estimates may be wrong, so a concession that is due is not held back for their sake.
    is_stuck = observed.worth_in_hand <= least - gain
    spare = np.array([[_SPARE * (other in observed.accepters)] for other in observed.opponents])
    is_exact = observed.layout.is_exact
    softness = _SOFTNESS + (_LAST_SOFTNESS - _SOFTNESS) * min(time, 1) * is_exact

    def nearness(worths: Figures, losses: Figures, doubts: Figures) -> Figures:
        excess = losses - _OPTIMISM * doubts - spare
        reluctance = softness * np.logaddexp(0, excess / softness).sum(axis=0)
        unspent = (worths - least) / span
        own = _OWN_WORTH * np.minimum(unspent, _MOST_OWN)
        scores: Figures = (-_UNSPENT * time**2 * unspent if is_stuck else own) - reluctance
        return scores

    slack = min(span / 200, max(gain, 0) / 10)
    if observed.layout.is_lone_scale:  # any change of offer would be a step back
        return search.best([least], nearness, slack=slack)
    variety, caution = _VARIETY * max(1 - 2 * time**4, 0), _CAUTION * time**2 * is_exact
    return search.best(
        [least], nearness, slack=slack, failure=_FAILURE, variety=variety, caution=caution
    )


def improvement(search: Search, deal: Proposal, worth: float, cost: float) -> Found | None:
    """A proposal that is worth more than the deal and may well be so to all, if trying one is
    worth the `cost` of a round."""
    span = search.span

    def promise(worths: Figures, losses: Figures, doubts: Figures) -> Figures:
        doubts = doubts * _OVERCONFIDENCE
        chances, own = normal(-losses / doubts), (worths - worth) / span
        # What each of the others gains, if it gains at all.
        gains = doubts / 1.7 * np.logaddexp(0, -1.7 * losses / doubts) / chances
        chance, theirs = chances.prod(axis=0), gains.mean(axis=0)
        pays = chance * (own + theirs) > _WORTH_TRYING + cost / span
        figures: Figures = np.where(
            pays & (chance > _LEAST_CHANCE), chance * own**_OWN_PART * theirs, chance - 2
        )
        return figures

    levels = (worth + span * _ASKED).tolist()
    found = search.best(levels, promise, slack=span * _ASKED[0], failure=1, base=deal)
    return found if found and found.score > 0 else None
