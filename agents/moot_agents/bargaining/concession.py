"""What an agent asks for: the offer that it expects most from, and a timetable that leads there.

A gain is a worth less the agent's limit, which is the worth that is as good as no deal. The room is
the gain from its best proposal, and the span is from its worst proposal to its best. The deal in
hand is the best proposal that all the others have agreed to.
"""

from functools import cached_property
from math import e, exp, inf
from statistics import fmean
from typing import NamedTuple

import numpy as np

from moot_agents.bargaining.clock import kept, offers_left, timetable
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
"""The chance that a party will give no more, even at the deadline: if it has not moved, if it has,
and once it has turned down an offer with none of its own left."""
_MOVED = 0.3
"""The loss at which a party has wholly moved."""
_WAVERING, _DISOWNED = 0.06, 0.7
"""A party that goes back on its offers by so much turns down one of its own with this chance."""
_RISK = 0.3
"""What the end is expected to bring counts so much less, once a party has wholly moved and goes to
and fro. It may have nothing more to give, and a deal that is let go may be lost."""
_STILL_THERE = 0.7
"""The chance that the others stay for one more offer, after the last but one has failed."""
_AS_GOOD = 0.4
"""The chance that a firm party takes what merely seems as good to it as the deal in hand."""

_DESCENT = 4.0
_MOST_AIM = 0.8
"""With no deal in hand it comes down at least to this share of its room, to show good will."""
_CLOSING_ROUNDS, _CLOSING_SHAPE = 10, 1.2
_CLOSING_START, _CLOSING_END = 0.7, 0.006
"""The shares of the whole deal at which closing starts and ends."""
_OWN_ROOM = 0.25
"""How far that start is drawn from the whole deal towards the agent's room."""
_LEAST_GAIN = 0.008
"""The share of its room below which the agent never goes."""
_UNEARNED = 1 / e
"""The share of its room that it comes down to for nothing, with no deal in hand. Against a limit
that may be anywhere, a last word there keeps the greatest share of the zone."""
_IN_HAND = 4.0
"""It holds out for so many times the gain from the deal in hand, on top of that."""
_RETURN = 6.0
"""Beyond those, the most that it gives for each unit that the others have given in closing."""
_LEAST_RATE = 0.07
"""What the agent gives is taken to be worth at least so much to the others, span for span."""
_HURRY = 0.45
"""It hurries if waiting would keep less than this share of its gain, or than the deal in hand."""
_AHEAD = 0.1
"""Until a deal in hand is the better choice, it hurries only this share of the span ahead."""
_NEAR_ENOUGH = 0.95
"""An offer is accepted if it gains this share of what the agent would ask in reply."""


class Stakes(NamedTuple):
    """What one agent stands to gain."""

    limit: float
    room: float
    worst: float
    discount: float
    margin: float
    """A private factor near 1, so that the offers do not give the limit away exactly."""


class Concession:
    """The default's reasoning on one turn."""

    def __init__(
        self, name: str, dialogue: Dialogue, observed: Observations, search: Search, stakes: Stakes
    ) -> None:
        self._name, self._dialogue, self._observed, self._search = name, dialogue, observed, search
        self._fits = [other.fit for other in observed.opponents.values()]
        self._are_many = len(self._fits) > 1
        self._left = offers_left(name, dialogue)
        self._theirs = sum(offers_left(other, dialogue, 1) for other in observed.opponents)
        self._is_ending = self._left <= (1 if self._theirs else kept(dialogue))
        if not self._is_ending and stakes.worst > stakes.limit:
            # It would be no secret where its requirements end, if it went there for nothing.
            room = stakes.room - (stakes.worst - stakes.limit)
            stakes = stakes._replace(limit=stakes.worst, room=room) if room > 0 else stakes
        self._stakes = stakes
        self._is_spurned = not self._theirs and any(o.by == name for o in dialogue.offers[-1:])
        self._in_hand = max(observed.worth_in_hand - stakes.limit, 0.0)
        wavering = min(max(fit.wavering for fit in self._fits) / _WAVERING, 1)
        self._by_offering_back = self._in_hand * _NEAR_ENOUGH * (1 - wavering * _DISOWNED)
        """The gain expected from offering the deal in hand."""
        self._least = stakes.room * _LEAST_GAIN * stakes.margin
        self._most = min(stakes.room, observed.least_agreed - stakes.limit)
        """The agent takes no concession back."""

    # The last word

    def _last_word(self, firmness: Figures) -> Found | None:
        """The offer with the greatest expected gain at the deadline, which is its score."""
        limit, room, *_, margin = self._stakes
        most = self._most if self._is_ending else room
        fallback = self._by_offering_back * _STILL_THERE if self._left > 1 or self._theirs else 0.0

        def expected(worths: Figures, losses: Figures, doubts: Figures) -> Figures:
            chances = self._chances(losses, doubts, firmness) ** margin
            gains: Figures = fallback + chances * (np.minimum(worths - limit, most) - fallback)
            return gains

        levels = (limit + np.geomspace(self._least, max(most, self._least), 16)).tolist()
        # To repeat an offer that has failed is to count on a bluff, and to risk the only deal.
        failure = room if self._is_spurned else 0
        return self._search.best(levels, expected, slack=self._least / 10, failure=failure)

    def _chances(self, losses: Figures, doubts: Figures, firmness: Figures) -> Figures:
        """The chance that all would bear so much more. A firm party goes no further than it has,
        and any other goes as far as its limit."""
        own = min(self._stakes.room / self._search.span, 1)
        shown = np.array([[fit.conceded] for fit in self._fits])
        beyond = _USUAL_LIMIT + _LIKE_MINE * (own - _USUAL_LIMIT) - shown
        within = normal((beyond - losses) / np.hypot(_LIMIT_SD, doubts))
        within = np.minimum(within / normal(beyond / _LIMIT_SD), 1)
        wavering = np.array([[fit.wavering] for fit in self._fits])
        at_present = normal((-losses - 2 * wavering) / np.hypot(doubts, wavering))
        if self._is_spurned and self._in_hand:
            at_present *= _AS_GOOD
        chances: Figures = (within + firmness * (at_present - within)).prod(axis=0)
        return chances

    @property
    def _moved(self) -> Figures:
        """How far each party has moved, from 0 to 1."""
        return np.clip([[fit.conceded / _MOVED] for fit in self._fits], 0, 1)

    @cached_property
    def _final(self) -> Found | None:
        firm = _FIRM + (_FIRM_IF_MOVED - _FIRM) * self._moved
        return self._last_word(np.full_like(firm, _FIRM_IF_SPURNED) if self._is_spurned else firm)

    @cached_property
    def _aim(self) -> float:
        """The gain of the last word against parties that are not firm. Until the end, the agent can
        still fall back on what a firm one will give."""
        last = self._last_word(np.zeros(1))
        return max(last.worth - self._stakes.limit if last else 0, self._in_hand)

    @cached_property
    def _delay(self) -> float:
        """The share of a gain that is kept by waiting for the end."""
        return float(self._stakes.discount ** max(self._left - 2, 0))

    @property
    def _waiting(self) -> float:
        """The gain that the end is expected to bring, discounted to now."""
        gain = max(self._final.score if self._final else 0, self._by_offering_back)
        if self._step >= 0 and self._theirs:  # they will offer as much again, and may give more
            gain = max(gain, self._in_hand) + max(self._step, self._least)
        elif self._step < 0 and not self._is_spurned:
            gain *= 1 - _RISK * float(self._moved.max())
        return gain * self._delay

    @cached_property
    def _step(self) -> float:
        """What the others' next offer is expected to add. It is negative if they go to and fro."""
        return min(map(self._observed.least_step, self._observed.opponents))

    def final_offer(self) -> dict[str, str] | None:
        """The last word, if it is time for that."""
        last = self._final if self._is_ending and self._is_worth_trying else None
        is_due = last and abs(last.worth - self.demand()) <= self._least / 10
        return last.proposal if last and is_due else None

    @property
    def _is_worth_trying(self) -> bool:
        sure = self._in_hand if self._is_spurned else self._by_offering_back
        return self._final is not None and self._final.score > sure

    # The timetable

    def demand(self) -> float:
        """The least worth that the agent offers on this turn."""
        gain = self._at_the_end() if self._is_ending else self._on_the_way()
        least = min(self._least, self._in_hand or inf)
        return self._stakes.limit + min(max(gain, least), self._most)

    def _at_the_end(self) -> float:
        gain = self._in_hand
        if self._theirs and gain:  # another has the last word
            # One opponent whose offers are still a gain is met only half way.
            if not self._are_many and self._observed.latest_worth() > self._stakes.limit:
                gain = (self._most + gain) / 2
        elif self._final and self._is_worth_trying:
            gain = min(self._final.worth - self._stakes.limit, self._most)
        return self._closing(gain, self._least, timetable(self._name, self._dialogue)[1])

    def _on_the_way(self) -> float:
        stakes = self._stakes
        if not self._observed.shown:  # the first offer shows the others what it likes best
            return stakes.room
        gain = self._by(*timetable(self._name, self._dialogue))
        if self._delay * self._aim >= max(self._in_hand, _HURRY * self._aim):
            return gain
        next_time = self._in_hand + self._step
        hurried = self._by(*timetable(self._name, self._dialogue, stakes.discount))
        if max(self._delay * self._aim, stakes.discount * next_time) >= self._in_hand:
            # To run far ahead of a patient party would give it the zone, and not a sooner deal.
            matched = min(fit.conceded for fit in self._fits) + _AHEAD
            hurried = max(hurried, stakes.room - self._search.span * matched)
        return min(gain, hurried)

    def _by(self, gone: float, spent: float) -> float:
        """The gain that a timetable asks for."""
        room, aim, time = self._stakes.room, self._aim, min(gone / spent, 1)
        if self._in_hand:
            time **= 2
        else:
            aim = min(aim, _MOST_AIM * room)
        gain = aim + (room - aim) * exp(-_DESCENT * time)
        if (time := min(1 - (spent - gone) / self._closing_rounds(spent), 1)) > 0:
            due = self._due(time if self._are_many else time**_CLOSING_SHAPE)
            gain = self._closing(gain, due, spent)
        if gone > spent and self._in_hand > (0 if self._are_many else self._waiting):
            gain = self._in_hand + (gain - self._in_hand) * 0.5 ** (gone - spent)
        return max(gain, self._in_hand)

    def _closing_rounds(self, spent: float) -> float:
        """Among many it takes all of the rounds to find what suits everyone."""
        return spent if self._are_many else min(spent, _CLOSING_ROUNDS)

    def _due(self, time: float) -> float:
        """A gain that falls by a steady factor, and is counted in what it costs the others. So
        parties that all close like this meet at about equal gains, however narrow the zone."""
        rate = min(max(0, *(fit.exchange_rate for fit in self._fits)), 1)
        if self._are_many:  # few of the offers bear on a low rate, which stays near its prior
            rate **= 2
        whole, room = self._search.span / max(rate, _LEAST_RATE), self._stakes.room
        start = whole * (room / whole) ** _OWN_ROOM * _CLOSING_START
        end = min(whole * _CLOSING_END, room / 8) * self._stakes.margin
        due: float = start * (end / start) ** time
        return due

    def _closing(self, gain: float, due: float, spent: float) -> float:
        """Lowers a gain to what is due, as far as the others have earned that."""
        observed, stakes = self._observed, self._stakes
        before = spent - self._closing_rounds(spent)
        since = before / timetable(self._name, self._dialogue)[1]
        seen = len(self._dialogue.offers) if self._are_many else int(before) + 1
        blockers = [o for o in observed.opponents if o not in observed.accepters]
        # One that was not slowing down has more to give, and is waited for while it has offers.
        given = fmean(
            observed.opponents[other].fit.conceded_since(since)
            if not self._theirs or observed.was_slowing(other, seen)
            else 0
            for other in blockers or observed.opponents
        )
        unearned = stakes.room * _UNEARNED * stakes.margin + _IN_HAND * self._in_hand
        return min(gain, max(due, unearned - _RETURN * self._search.span * given, self._in_hand))

    def acceptable(self) -> float:
        """The least worth that the agent accepts on this turn."""
        gain = (self.demand() - self._stakes.limit) * min(self._stakes.discount, _NEAR_ENOUGH)
        if not self._left:
            gain = self._most * _NEAR_ENOUGH if self._theirs else 0
        elif self._is_ending and not self._theirs:
            gain = min(gain, self._waiting)
        elif self._in_hand:
            # An offer that stands is sure, and the last word is not. That counts more and more.
            gone, spent = timetable(self._name, self._dialogue)
            gain -= max(gain - self._waiting, 0) * min(gone / spent, 1) ** 4
        return self._stakes.limit + gain


def by_the_clock(name: str, dialogue: Dialogue, concession: float) -> float:
    """The share of its room that an agent asks for, by the clock alone."""
    left, made = offers_left(name, dialogue) - 1, len(dialogue.information[name].offers)
    held: float = (left / (made + left)) ** concession if left > 0 else 0.0
    return held
