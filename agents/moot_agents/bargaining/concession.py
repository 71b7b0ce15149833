"""What an agent asks for: the offer that it expects most from, and a timetable that leads there.

A gain is a worth less the agent's limit, which is the worth that is as good as no deal. The room is
the gain from its best proposal, and the span is from its worst proposal to its best. The deal in
hand is the best proposal that all the others have agreed to.
"""

from functools import cached_property
from math import exp
from statistics import fmean
from typing import NamedTuple

import numpy as np

from moot_agents.bargaining.clock import kept, offers_left, progress, timetable
from moot_agents.bargaining.observations import Observations
from moot_agents.bargaining.opponent import normal
from moot_agents.bargaining.options import Figures
from moot_agents.bargaining.search import Found, Search
from moot_protocols.bargaining import Dialogue

# Another party's limit, as the greatest loss that it will bear.
_USUAL_LIMIT, _LIMIT_SD = 0.6, 0.2
_LIKE_MINE = 0.5
"""How far that limit is taken to be like the agent's own, and not the usual one."""
_FIRM, _FIRM_IF_MOVED, _FIRM_IF_SPURNED = 0.3, 0.7, 0.9
"""The chance that a party will give no more, even at the deadline: if it has not moved, if it has
or there is no deal in hand, and once it has turned down an offer with none of its own left."""
_MOVED = 0.3
"""The loss at which a party has wholly moved."""
_WAVERING = 0.06
"""A party that goes back on its offers by this much takes one of them back only half the time."""
_STILL_THERE = 0.7
"""The chance that the others stay for one more offer, after the last but one has failed."""

_DESCENT = 4.0
_CLOSING_GAIN, _LEAST_GAIN = 0.02, 0.01
"""The shares of its room that the agent may come down to on its timetable, and after it."""
_CLOSING_RATIO = 1.9
"""Each of the closing offers gains so many times as much as the next."""
_RETURN = 5.0
"""With no deal in hand, the most that is given in closing for each unit that the others gave."""
_LATELY, _STEP = 2.0, 2.0
"""What the others gave counts up to `_STEP` times what they gave in the last `_LATELY` rounds."""
_MOST_IN_NEED = 0.35
"""With no deal in hand, the share of its room that the agent comes down to for nothing."""
_DECENT = 0.15
"""The share of its room at which a deal in hand takes most of the need out of closing."""
_WAIT = 0.8
"""The share of the rounds left that an agent who holds out can expect to wait for a deal."""
_HURRY = 0.45
"""It hurries if waiting would keep less than this share of its gain, or than the deal in hand."""
_HELD_OVERDUE = 0.5
"""The share of what is left to give that is kept for each round past the timetable."""
_NEAR_ENOUGH = 0.95
"""An offer is accepted if it gains this share of what the agent would ask in reply."""


class Stakes(NamedTuple):
    """What one agent stands to gain."""

    limit: float
    room: float
    discount: float
    margin: float
    """A private factor near 1, so that nobody can work out the limit from the offers."""


class Concession:
    """The default's reasoning on one turn."""

    def __init__(
        self, name: str, dialogue: Dialogue, observed: Observations, search: Search, stakes: Stakes
    ) -> None:
        self._name, self._dialogue, self._observed, self._search = name, dialogue, observed, search
        self._stakes = stakes
        self._left = offers_left(name, dialogue)
        self._theirs = sum(offers_left(other, dialogue, 1) for other in observed.opponents)
        self._is_ending = self._left <= (1 if self._theirs else kept(dialogue))
        self._is_spurned = not self._theirs and any(o.by == name for o in dialogue.offers[-1:])
        gone, spent = timetable(name, dialogue)
        self._closing = stakes.room * stakes.margin * _CLOSING_GAIN
        self._closing *= _CLOSING_RATIO ** min(spent - gone, 20)
        """The gain that the agent would ask for now, if the others earned all that it can give."""
        self._in_hand = max(observed.worth_in_hand - stakes.limit, 0.0)
        self._delay: float = stakes.discount ** (_WAIT * max(self._left - 1, 0))
        """The share of a gain that is kept by waiting for the end."""
        self._fits = [other.fit for other in observed.opponents.values()]
        wavering = min(max(fit.wavering for fit in self._fits) / _WAVERING, 1)
        self._by_offering_back = self._in_hand * _NEAR_ENOUGH * (1 - wavering / 2)
        """The gain expected from offering the deal in hand."""
        self._need = exp(-self._in_hand / (_DECENT * stakes.room))
        self._least = stakes.room * _LEAST_GAIN * stakes.margin
        self._most = min(stakes.room, observed.least_agreed - stakes.limit)
        """The agent takes no concession back."""

    @cached_property
    def _cap(self) -> float:
        """The most that the agent would ask for at the deadline."""
        cap = self._stakes.room
        if self._is_ending or self._closing < cap * _MOST_IN_NEED:
            cap *= 1 - self._need * (1 - _MOST_IN_NEED * self._stakes.margin)
        if self._is_ending:
            cap = min(cap, self._most)
        return (cap + self._in_hand) / 2 if self._is_spurned else cap

    @cached_property
    def _last_word(self) -> Found | None:
        """The offer with the greatest expected gain at the deadline, which is its score."""
        limit, room, _, margin = self._stakes
        most = self._cap
        fallback = self._by_offering_back * _STILL_THERE if self._left > 1 or self._theirs else 0.0

        def expected(worths: Figures, losses: Figures, doubts: Figures) -> Figures:
            chances = self._chances(losses, doubts) ** margin
            gains: Figures = fallback + chances * (np.minimum(worths - limit, most) - fallback)
            return gains

        gains = np.geomspace(self._least, max(most, self._least), 16)
        # To repeat an offer that has failed is to count on a bluff, and to risk the only deal.
        failure = room if self._is_spurned or (self._is_ending and not self._in_hand) else 0
        levels = (limit + gains).tolist()
        return self._search.best(levels, expected, slack=self._least / 5, failure=failure)

    def _chances(self, losses: Figures, doubts: Figures) -> Figures:
        """The chance that all the others would bear so much more, sooner than have no deal."""
        own = min(self._stakes.room / self._search.span, 1)
        shown = np.array([[fit.conceded] for fit in self._fits])
        beyond = _USUAL_LIMIT + _LIKE_MINE * (own - _USUAL_LIMIT) - shown
        chances = normal((beyond - losses) / np.hypot(_LIMIT_SD, doubts))
        chances = np.minimum(chances / normal(beyond / _LIMIT_SD), 1)
        # Until the end, the agent can still fall back on what a firm party will give.
        if self._is_ending:
            wavering = np.array([[fit.wavering] for fit in self._fits])
            at_present = normal((-losses - 2 * wavering) / np.hypot(doubts, wavering))
            chances += self._firmness * (at_present - chances)
        product: Figures = chances.prod(axis=0)
        return product

    @property
    def _firmness(self) -> Figures:
        """For each other party, the chance that it will give no more."""
        moved = np.clip([[fit.conceded / _MOVED] for fit in self._fits], self._need, 1)
        firm: Figures = _FIRM + (_FIRM_IF_MOVED - _FIRM) * moved
        return np.full_like(firm, _FIRM_IF_SPURNED) if self._is_spurned else firm

    def final_offer(self) -> dict[str, str] | None:
        """The offer with the greatest expected gain, if it is time for that and it is no more
        than the timetable allows."""
        last = self._last_word if self._is_ending else None
        return (
            last.proposal if last and abs(last.worth - self.demand()) <= self._least / 5 else None
        )

    def demand(self) -> float:
        """The least worth that the agent offers on this turn."""
        limit, room, discount, _ = self._stakes
        last, gain = self._last_word, self._in_hand
        if last and not self._is_ending:
            gain = max(gain, min(last.worth - limit, self._cap))
        elif last and (last.score > self._by_offering_back or not gain):
            gain = min(last.worth - limit, self._cap)
        if last and self._is_ending and self._theirs:
            # The other has the last word, and must be offered more than it expects from that.
            gain -= (1 - self._need) * max(gain - max(last.score, self._in_hand), 0) / 2
        if self._is_ending:
            return limit + min(gain, self._most)
        is_hurried = self._delay * gain < max(self._in_hand, _HURRY * gain)
        gone, spent = timetable(self._name, self._dialogue, discount if is_hurried else 1)
        opponents, accepters = self._observed.opponents, self._observed.accepters
        blockers = [opponents[o].fit for o in opponents if o not in accepters] or self._fits
        matched = fmean(fit.conceded for fit in blockers) * self._search.span
        # Once overdue, it takes what it can have or meets the others half way.
        waiting = self._from_waiting()
        enough = (
            self._in_hand
            if self._in_hand > waiting
            else max(waiting * (1 - self._need), gain - matched)
        )
        gain += (room - gain) * exp(-_DESCENT * min(gone / spent, 1) ** 2)
        gain -= max(gain - enough, 0) * (1 - _HELD_OVERDUE ** max(gone - spent, 0))
        # A narrow zone is found only by going further, as far as the others have earned it.
        lately = progress(self._name, self._dialogue) - _LATELY / spent
        recent = fmean(fit.conceded_since(lately) for fit in blockers)
        earned = self._need * _RETURN * min(matched, _STEP * recent * self._search.span)
        gain = min(gain, max(self._closing, gain - earned))
        return limit + min(max(gain, self._in_hand, self._least), self._most)

    def _from_waiting(self) -> float:
        """The gain that the last word is expected to bring, discounted to now."""
        expected = max(self._last_word.score, 0) if self._last_word else 0.0
        return expected * self._delay

    def acceptable(self) -> float:
        """The least worth that the agent accepts on this turn."""
        gain = (self.demand() - self._stakes.limit) * min(self._stakes.discount, _NEAR_ENOUGH)
        if not self._left:
            gain = min(gain, self._from_waiting() * self._theirs / (self._theirs + 1))
        elif self._is_ending and not self._theirs:
            gain = min(gain, max(self._from_waiting(), self._by_offering_back * _STILL_THERE))
        else:
            # An offer that stands is sure, and the last word is not. That counts more and more.
            at_risk = max(gain - self._by_offering_back * _STILL_THERE, 0) * (1 - self._need)
            time = min(progress(self._name, self._dialogue), 1)
            gain -= float(self._firmness.max()) * at_risk * time**2 / 2
        return self._stakes.limit + gain


def by_the_clock(name: str, dialogue: Dialogue, concession: float) -> float:
    """The share of its room that an agent asks for, by the clock alone."""
    left, made = offers_left(name, dialogue) - 1, len(dialogue.information[name].offers)
    held: float = (left / (made + left)) ** concession if left > 0 else 0.0
    return held
