"""How much an agent gives up, as its offers run out and the others give way.

An amount is a share of the way from the agent's best proposal to its worst.
"""

from functools import cached_property
from math import inf
from statistics import fmean

from moot_agents.bargaining import pace
from moot_agents.bargaining.clock import Clock, offers_left
from moot_agents.bargaining.opponent import Opponent
from moot_agents.bargaining.search import Search
from moot_agents.bargaining.soundings import Soundings
from moot_protocols.bargaining import Dialogue

_RETURN = 2.0
"""The most that one of two parties gives for each unit that it gets, on top of its goodwill."""
_AHEAD, _FAR_AHEAD = 0.5, 1.25
"""How far past the usual concession a party must be, as a share of it, to be waited for."""
_GENEROSITY = 1.15
"""Among listed outcomes it goes this far past fair, or it would often stop one short."""
_UNFAIR = 0.15
"""A deal in hand that is this much worse than fair is not met part of the way."""
_MET = 0.3
"""How far its last offer goes from what is fair towards the deal in hand."""
_BELOW_FAIR = 0.35
"""How far it goes from fair to its floor with nothing in hand, before the last word."""
_HELD_OVERDUE = 0.5
"""Past its discount's deadline, the share of what it still holds back that it keeps each round."""
_SOUNDING = 10
"""The rounds in which it goes down to its floor, for a party that rejects and makes no offer."""
_SAVING = range(4, 7)
"""With so many offers left, the party with the last word may save one for the end."""
_HELD_BACK = 0.5
"""The share of its remaining room that it keeps for the offer that it has saved."""

_THAW = 0.4
"""In a crowd it may misjudge who has given way, so its goodwill grows to this share of its room."""

_SEARCHING, _SEARCHED = 7, 3
"""With nothing in hand, it nears its floor in so many rounds, and has so many left to try there."""
_SEARCH_COST = 0.33
"""The most that it gives for that search. Whichever party has less room finds a narrow zone."""
_SAFE_GAIN = 0.1
"""A deal that gains it less may be the only one, so it is not put at risk."""
_SURE = 0.95
"""The share of a lapsed offer's gain for which it takes an offer that stands."""


def by_the_clock(clock: Clock, concession: float) -> float:
    """The share of its room that an agent gives up, by the clock alone."""
    held: float = (clock.left / (clock.gone + clock.left)) ** concession if clock.left else 0.0
    return 1 - held


class Stance:
    """What the default will give up on one turn, in return for what the others have."""

    def __init__(
        self,
        name: str,
        dialogue: Dialogue,
        soundings: Soundings,
        search: Search,
        floor: float,
        in_hand: float | None,
    ) -> None:
        """`in_hand` is the worth of a deal that the agent can have, if that is a gain."""
        self._name, self._dialogue, self._floor = name, dialogue, floor
        self._soundings, self._search = soundings, search
        self._room = self._cost(floor)
        self._in_hand = None if in_hand is None else min(self._cost(in_hand), self._room)
        # A range can be cut anywhere, and one issue has few values: otherwise a deal may hide.
        self._must_search = len(dialogue.terms.issues) > 1 and not dialogue.terms.ranges

    def _cost(self, worth: float) -> float:
        return (self._search.best - worth) / self._search.span

    def concession(self, clock: Clock, discount: float) -> float:
        if self._has_spare(clock):
            clock = clock._replace(gone=clock.gone + 1, left=clock.left - 1)
        room, in_hand, hurried = self._room, self._in_hand, clock.hurried(discount)
        overdue = clock.overdue(discount)
        given = self._of_two(hurried, overdue) if clock.parties == 2 else self._of_many(hurried)
        given = max(given, self._cost(self._soundings.least_agreed))  # it takes nothing back
        if in_hand is not None and clock.horizon(discount) < 0:
            # The deal in hand may be worth more now than the one hoped for would be at the end.
            hoped = (room - given) * discount**clock.left
            given = max(given, self._taking(in_hand)) if room - in_hand >= hoped else given
        return min(given, room)

    def saves_an_offer(self, clock: Clock, discount: float) -> bool:
        """Whether to reject without a counter, so as to have two offers after the other's last.

        It can then try one above its floor, and still close any deal that there is.
        """
        if self._must_search or clock.parties > 2 or self._in_hand is not None:
            return False
        is_due = clock.left + 1 in _SAVING and clock.hurried(discount) == clock
        is_conceding = self._soundings.received > pace.GOODWILL * self._search.span
        return is_due and is_conceding and self._offers_ahead() == 1

    def _has_spare(self, clock: Clock) -> bool:
        return clock.parties == 2 and not self._must_search and self._offers_ahead() == 2

    def _offers_ahead(self) -> int:
        """How many more offers it has left than the one other party. 1 gives it the last word."""
        [other] = self._soundings.opponents
        return offers_left(self._name, self._dialogue) - self._dialogue.rounds_left(other)

    def is_probing(self, clock: Clock) -> bool:
        """Whether an offer is to show what comes cheap, more than to be accepted."""
        is_searching = self._in_hand is None and clock.left <= _SEARCHING
        is_early = clock.parties == 2 and clock.left > pace.CLOSING
        return self._must_search and is_early and not is_searching

    def _of_two(self, clock: Clock, overdue: float) -> float:
        room, in_hand, soundings = self._room, self._in_hand, self._soundings
        [(other, opponent)] = soundings.opponents.items()
        own, theirs = offers_left(self._name, self._dialogue), offers_left(other, self._dialogue, 1)
        received = soundings.received / self._search.span
        has_reply = bool(
            theirs and self._dialogue.table
        )  # one that has not offered may never do so
        if not own and received >= _UNFAIR:
            has_reply = False  # with no counter to make, it holds out only against one that has
        last = None if clock.left else self._at_the_last(clock, other, has_reply, received)
        if last is not None:
            return last
        matching = self._matching(clock) if self._must_search else 0.0
        paced = min(max(pace.probe(clock, soundings.proposals), matching), room / 2)
        # The party that offers first in each round is half a round further from the end.
        if closed := clock.through(pace.CLOSING, 0.5 if theirs >= own else 1):
            fair = self._fair * (_GENEROSITY if self._must_search else 1)
            paced += closed * (min(fair, room) - paced)
        if in_hand is None:
            paced += clock.through(2, 0) * _BELOW_FAIR * (room - paced)
        elif clock.left > 1 or (clock.left and in_hand < self._fair + _UNFAIR):
            # On its last chance it waits only if what it would fall back on is nearly fair.
            paced *= 1 - self._waiting(opponent, clock)
        if overdue:
            enough = room if in_hand is None else self._taking(in_hand)
            paced += max(enough - paced, 0.0) * (1 - _HELD_OVERDUE**overdue)
        earned = self._goodwill(clock.through(pace.CLOSING, 0) / 2) + _RETURN * received
        given = min(paced, max(earned, matching))
        if opponent.refusals > 1 and not (soundings.proposals or self._has_offered(other)):
            given = max(given, clock.through(_SOUNDING, 0) * room)
        if in_hand is None and self._must_search:
            return max(given, clock.through(_SEARCHING, _SEARCHED) * min(room, _SEARCH_COST))
        return given

    def _has_offered(self, other: str) -> bool:
        return bool(self._dialogue.information[other].offers)

    def _matching(self, clock: Clock) -> float:
        """What it costs to answer each new proposal with one, as MiCRO does.

        Where values are far apart, a probe of the usual size would buy none.
        """
        span, proposals = self._search.span, min(self._soundings.proposals, int(clock.gone))
        return self._search.cost_of_matching(proposals, pace.dearest_match(clock) * span) / span

    def _waiting(self, opponent: Opponent, clock: Clock) -> float:
        """How sure it is, from 0 to 1, that the other concedes to the clock and needs no return.

        The sign is that the other has run ahead, above all after rounds of repeating itself.
        """
        if opponent.lead <= 0:
            return 0.0
        proposals = self._soundings.proposals
        ahead = opponent.lead / max(pace.usual(clock, proposals), pace.GOODWILL)
        ahead += _FAR_AHEAD * (1 - pace.liveliness(clock, proposals))
        return min(max((ahead - _AHEAD) / (_FAR_AHEAD - _AHEAD), 0.0), 1.0)

    def _at_the_last(
        self, clock: Clock, other: str, has_reply: bool, received: float
    ) -> float | None:
        """With its last offer or none left; None if it should hold to what is fair."""
        in_hand, theirs = self._in_hand, self._dialogue.information[other].offers
        if in_hand is None and self._has_spare(clock):
            given = max(self._cost(self._soundings.least_agreed), 0.0)
            return self._room - (self._room - given) * _HELD_BACK
        if in_hand is None:
            return None if has_reply else self._room
        # To counter is to let the deal lapse, in the hope that the other's last offer is as good.
        standing = [offer.proposal == self._soundings.in_hand for offer in reversed(theirs[-2:])]
        is_rare = self._must_search and self._room - in_hand < _SAFE_GAIN
        if not (has_reply and all(standing[: 2 if is_rare else 1])):
            return self._taking(in_hand)
        gap = max(in_hand - self._fair, 0.0)
        return in_hand - gap * (1 - _MET) if gap < max(_UNFAIR, 0.75 * received) else None

    def _taking(self, in_hand: float) -> float:
        return self._room - (self._room - in_hand) * _SURE

    @cached_property
    def _fair(self) -> float:
        return self._search.fair(self._floor) / self._search.span

    def _of_many(self, clock: Clock) -> float:
        if not clock.left:
            return self._room
        blockers = [o.conceded for o in self._soundings.opponents.values() if o.refusals]
        if self._must_search:
            unearned = max(clock.through(pace.CLOSING, 1), clock.through(inf, 1) * _THAW)
        else:
            unearned = clock.through(pace.CLOSING, 0) / 2
        earned = self._goodwill(unearned) + (fmean(blockers) if blockers else 0.0)
        return min(self._room * pace.in_a_crowd(clock), earned)

    def _goodwill(self, share: float) -> float:
        """What it gives for nothing: a little, or near the end this share of its room."""
        return max(pace.GOODWILL, share * self._room)
