"""What an agent asks for: the offer that it expects most from, and a timetable that leads there.

A gain is a worth less the agent's limit, which is the worth that is as good as no deal. The room is
the gain from the agent's best proposal.
"""

from functools import cached_property
from math import exp
from statistics import fmean

import numpy as np

from moot_agents.bargaining.clock import kept, offers_left, timetable
from moot_agents.bargaining.observations import Observations
from moot_agents.bargaining.options import Figures
from moot_agents.bargaining.search import Found, Search
from moot_protocols.bargaining import Dialogue
from moot_protocols.bargaining.domain import Proposal

# What is supposed of another party's limit, which is the greatest loss that it will bear.
_USUAL_LIMIT = 0.6
_LIKE_MINE = 0.5
"""How far it is taken to be like the agent's own, and not the usual one."""
_LIMIT_SD = 0.2
_FIRM = 0.35
_SPURNED = 0.85
_FALLBACK = 0.65
"""The chance that a party will give no more than it has."""

_DESCENT, _LATENESS = 4.0, 2.0
_RETURN = 5.0
_HALVING = 1.9
_ENOUGH = 0.1
_CLOSE = 0.95
_WARY = 0.3
_VARIETY = 0.5
_HELD_OVERDUE = 0.6
"""The share of what is left to give that is kept for each round past the timetable."""
_LEAST_GAIN = 0.02
"""The share of its room that the agent asks for at the least, times its margin."""

_OPTIMISM = 0.5
"""How many deviations come off a loss, so that what is little known gets tried."""
_SOFTNESS = 0.06
_OWN_WORTH = 0.1
"""How much the agent's own worth counts, so that it gives up nothing that helps nobody."""
_FAILURE = 0.04

_IMPROVEMENTS = np.geomspace(0.0005, 0.03, 6)
"""The shares of its span that the agent tries to add to a deal."""
_OWN_PART = 0.3
"""The weight of the agent's gain from an improvement, beside 1 for that of the others."""
_WORTH_TRYING = 0.0005
_LEAST_CHANCE = 0.15


class Concession:
    """The default's reasoning on one turn."""

    def __init__(
        self,
        name: str,
        dialogue: Dialogue,
        observed: Observations,
        search: Search,
        *,
        limit: float,
        best: float,
        span: float,
        discount: float,
        margin: float,
    ) -> None:
        """`span` is from the agent's worst proposal to its best. `margin` is private, and near 1."""
        self._name, self._dialogue, self._observed, self._search = name, dialogue, observed, search
        self._limit, self._room, self._span = limit, best - limit, span
        self._discount, self._margin = discount, margin
        self._gone, self._spent = timetable(name, dialogue, discount)
        self._left = offers_left(name, dialogue)
        time = min(self._gone / self._spent, 1.0) if self._left > 1 else 1.0
        self._time = time
        self._theirs = sum(offers_left(other, dialogue, 1) for other in observed.opponents)
        self._is_ending = self._left <= 1 or (self._left <= kept(dialogue) and not self._theirs)
        self._is_spurned = (
            not self._theirs and bool(dialogue.offers) and dialogue.offers[-1].by == name
        )
        self._in_hand = max(observed.worth_in_hand - limit, 0.0)
        self._need = exp(-self._in_hand / (_ENOUGH * self._room))
        self._least = self._room * _LEAST_GAIN * margin

    @cached_property
    def last_word(self) -> Found | None:
        """The offer with the greatest expected gain, if no other were to follow. That is its
        score."""
        most = min(self._room, self._observed.least_agreed - self._limit)
        if self._is_spurned:
            most = (most + self._in_hand) / 2
        fallback = self._in_hand * _FALLBACK if self._left > 1 or self._theirs else 0.0
        gains = np.geomspace(self._least, max(most, self._least), 24)

        def expected(worths: Figures, losses: Figures, doubts: Figures) -> Figures:
            gains = np.minimum(worths - self._limit, most) - fallback
            # The margin, by bending the chances, keeps anyone from working out the limit.
            return fallback + gains * self._chances(losses, doubts) ** self._margin

        slack = min(self._span / 500, self._least)
        return self._search.best((self._limit + gains).tolist(), expected, slack=slack)

    def _chances(self, losses: Figures, doubts: Figures) -> Figures:
        """The chance that all the others would bear these losses, sooner than have no deal."""
        shown = np.array([[other.fit.conceded()] for other in self._observed.opponents.values()])
        usual = _USUAL_LIMIT + _LIKE_MINE * (min(self._room / self._span, 1) - _USUAL_LIMIT)
        beyond = usual - shown
        yielding = _normal((beyond - losses) / np.hypot(_LIMIT_SD, doubts))
        yielding = np.minimum(yielding / _normal(beyond / _LIMIT_SD), 1)
        firm = _normal(-losses / doubts)
        firmness = (
            _SPURNED if self._is_spurned else _FIRM + _WARY * self._need if self._is_ending else 0
        )
        chances: Figures = (yielding + firmness * (firm - yielding)).prod(axis=0)
        return chances

    def demand(self) -> float:
        """The least worth that the agent offers on this turn."""
        last, gain = self.last_word, self._in_hand
        if last and (last.score > gain or not self._is_ending):
            gain = max(gain, last.worth - self._limit)
        if self._is_ending:
            self._time = 10
        enough = max(self._in_hand, self._least)
        gain += _held(self._time) * (self._room - gain)
        gone, spent = timetable(self._name, self._dialogue)
        closing = self._least * _HALVING ** min(max(spent - gone, 0), 20)
        gain = min(gain, max(closing, enough, gain - self._earned()))
        if (overdue := self._gone - self._spent) > 0 and self._left > 1:
            enough = max(self._in_hand, self._from_waiting(), self._least)
            gain -= max(gain - enough, 0) * (1 - _HELD_OVERDUE**overdue)
        return min(self._limit + gain, self._observed.least_agreed)  # it takes nothing back

    def _earned(self) -> float:
        shown = fmean(other.fit.conceded() for other in self._observed.opponents.values())
        return self._need * _RETURN * shown * self._span

    def _from_waiting(self) -> float:
        """The gain that the last word is expected to bring, discounted to now."""
        expected = self.last_word.score if self.last_word else 0.0
        return expected * self._discount ** max(self._left - 1, 0)

    def acceptable(self) -> float:
        """The least worth that the agent accepts on this turn."""
        theirs = self._theirs
        demand = self.demand() - self._limit
        if not self._left:
            gain = min(demand, self._from_waiting() * theirs / (theirs + 1))
        elif self._is_ending and not theirs:
            gain = min(demand, max(self._from_waiting(), self._in_hand * _CLOSE))
        else:
            gain = demand * min(self._discount, _CLOSE)
        return self._limit + gain


def likeliest(
    search: Search, observed: Observations, least: float, span: float, slack: float, time: float
) -> Found | None:
    """Of the proposals worth at least so much, the one that the others are nearest to accepting."""

    def nearness(worths: Figures, losses: Figures, doubts: Figures) -> Figures:
        excess = losses - _OPTIMISM * doubts
        reluctance: Figures = _SOFTNESS * np.logaddexp(0, excess / _SOFTNESS).sum(axis=0)
        return _OWN_WORTH * (worths - least) / span - reluctance

    # On a lone scale a failed proposal is repeated, since any other would be a step back.
    is_lone_scale = observed.layout.is_scale.tolist() == [True]
    return search.best(
        [least],
        nearness,
        slack=slack,
        failure=0 if is_lone_scale else _FAILURE,
        variety=0 if is_lone_scale else _VARIETY * max(1 - time**4 * 2, 0),
    )


def improvement(
    search: Search, deal: Proposal, worth: float, span: float, cost: float
) -> Found | None:
    """A proposal that is worth more than the deal and may well be so to all, if trying one is
    worth the `cost` of a round."""

    def promise(worths: Figures, losses: Figures, doubts: Figures) -> Figures:
        chances, own = _normal(-losses / doubts), (worths - worth) / span
        theirs = (doubts * np.logaddexp(0, -1.7 * losses / doubts) / 1.7 / (chances + 1e-9)).mean(
            axis=0
        )
        chance = chances.prod(axis=0)
        is_worth_it = (chance > _LEAST_CHANCE) & (
            chance * (own + theirs) > _WORTH_TRYING + cost / span
        )
        return np.where(is_worth_it, chance * own**_OWN_PART * theirs, chance - 2)

    levels = (worth + span * _IMPROVEMENTS).tolist()
    found = search.best(levels, promise, slack=span * _IMPROVEMENTS[0], failure=1, base=deal)
    return found if found and found.score > 0 else None


def by_the_clock(name: str, dialogue: Dialogue, concession: float) -> float:
    """The share of its room that an agent asks for, by the clock alone."""
    left, made = offers_left(name, dialogue) - 1, len(dialogue.information[name].offers)
    held: float = (left / (made + left)) ** concession if left > 0 else 0.0
    return held


def _held(time: float) -> float:
    return exp(-_DESCENT * time**_LATENESS)


def _normal(z: Figures) -> Figures:
    """Within 0.01 of the normal distribution function."""
    return 1 / (1 + np.exp(np.minimum(-1.702 * z, 50)))
