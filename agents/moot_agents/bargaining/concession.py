"""How much an agent gives up, as its offers run out and the others give way.

An amount is a share of the way from the agent's best proposal to its worst. In those terms:

- the floor is the least that the agent would settle for, and its room is the amount down to there;
- the deal in hand is the best proposal above the floor that all the others have agreed to;
- the fair amount is what the agent gives up at its estimate of the Nash point;
- goodwill is what it gives without getting anything in return;
- of two parties, the one that makes the last offer has the last word.
"""

from functools import cached_property
from math import inf
from statistics import fmean

from moot_agents.bargaining import pace
from moot_agents.bargaining.clock import Clock, offers_left
from moot_agents.bargaining.observations import Observations
from moot_agents.bargaining.opponent import Opponent
from moot_agents.bargaining.search import Search
from moot_protocols.bargaining import Dialogue

_RETURN = 2.0
"""The most that one of two parties gives for each unit that it gets, on top of its goodwill."""
_AHEAD, _FAR_AHEAD = 0.5, 1.25
"""The agent slows down for a party that is ahead of the usual pace by the first share of that
pace, and stops conceding at the second."""
_GENEROSITY = 1.15
"""The multiple of the fair amount to give among listed outcomes, lest a deal be just missed."""
_UNFAIR = 0.15
"""A deal in hand that costs this much more than the fair amount gets no compromise."""
_COMPROMISE = 0.3
"""How far the last offer goes from the fair amount towards the deal in hand."""
_BELOW_FAIR = 0.35
"""With no deal in hand, the share of the remaining room that is given in the last two rounds."""
_HELD_OVERDUE = 0.5
"""Once a discount has made a deal overdue, the share of what is left that is kept each round."""
_UNANSWERED_ROUNDS = 10
"""Against a party that only rejects, the agent goes down to its floor over so many last rounds."""
_SAVING = range(4, 7)
"""With so many offers left, the party with the last word may save one for the end."""
_HELD_BACK = 0.5
"""The share of the remaining room that is kept for the saved offer."""

_MOST_GOODWILL = 0.4
"""Among three or more, goodwill grows to this share of the room, since the agent may misjudge who
has given way."""

_SEARCHING, _SEARCHED = 7, 3
"""With no deal in hand, the agent nears its floor over the first number of rounds, and then has
the second number left to try proposals there."""
_SEARCH_COST = 0.33
"""The most that is given for that search. The party with less room then finds a narrow zone."""
_SAFE_GAIN = 0.1
"""A deal in hand that gains less than this may be the only deal, so it is not put at risk."""
_CERTAINTY_EQUIVALENT = 0.95
"""An offer on the table is accepted if it gains this share of what a lapsed one would."""


def by_the_clock(clock: Clock, concession: float) -> float:
    """The share of its room that an agent gives up, by the clock alone."""
    held: float = (clock.left / (clock.gone + clock.left)) ** concession if clock.left else 0.0
    return 1 - held


class Concession:
    """How much the default gives up on one turn, in return for what the others have given."""

    def __init__(
        self,
        name: str,
        dialogue: Dialogue,
        observed: Observations,
        search: Search,
        floor: float,
        in_hand: float | None,
    ) -> None:
        """`in_hand` is the worth of a deal that the agent can have, if that is a gain."""
        self._name, self._dialogue, self._floor = name, dialogue, floor
        self._observed, self._search = observed, search
        self._room = self._cost(floor)
        self._in_hand = None if in_hand is None else min(self._cost(in_hand), self._room)
        # Among several listed issues, the few outcomes that suit everyone may be hard to find.
        self._must_search = len(dialogue.terms.issues) > 1 and not dialogue.terms.ranges

    def _cost(self, worth: float) -> float:
        return (self._search.best - worth) / self._search.span

    def amount(self, clock: Clock, discount: float) -> float:
        """The most that an offer made or accepted on this turn may cost."""
        if self._has_spare(clock):
            clock = clock._replace(gone=clock.gone + 1, left=clock.left - 1)
        room, in_hand, hurried = self._room, self._in_hand, clock.hurried(discount)
        overdue = clock.overdue(discount)
        given = self._of_two(hurried, overdue) if clock.parties == 2 else self._of_many(hurried)
        given = max(given, self._cost(self._observed.least_agreed))  # it takes nothing back
        if in_hand is not None and clock.horizon(discount) < 0:
            # The deal in hand may be worth more now than the one hoped for would be at the end.
            hoped = (room - given) * discount**clock.left
            given = max(given, self._taking(in_hand)) if room - in_hand >= hoped else given
        return min(given, room)

    def saves_an_offer(self, clock: Clock, discount: float) -> bool:
        """Whether to reject without a counter, so as to have two offers after the other's last.

        The agent can then try one above its floor, and still close any deal that there is.
        """
        if self._must_search or clock.parties > 2 or self._in_hand is not None:
            return False
        is_due = clock.left + 1 in _SAVING and clock.hurried(discount) == clock
        is_conceding = self._observed.received > pace.GOODWILL * self._search.span
        return is_due and is_conceding and self._offers_ahead() == 1

    def _has_spare(self, clock: Clock) -> bool:
        return clock.parties == 2 and not self._must_search and self._offers_ahead() == 2

    def _offers_ahead(self) -> int:
        """How many more offers the agent has left than the other party; 1 is the last word."""
        [other] = self._observed.opponents
        return offers_left(self._name, self._dialogue) - self._dialogue.rounds_left(other)

    def is_probing(self, clock: Clock) -> bool:
        """Whether an offer is mainly meant to show which concessions cost the agent little."""
        is_searching = self._in_hand is None and clock.left <= _SEARCHING
        is_early = clock.parties == 2 and clock.left > pace.CLOSING
        return self._must_search and is_early and not is_searching

    def _of_two(self, clock: Clock, overdue: float) -> float:
        """The amount between two parties: the timetable's, as far as the other has earned it."""
        room, in_hand, observed = self._room, self._in_hand, self._observed
        [(other, opponent)] = observed.opponents.items()
        own, theirs = offers_left(self._name, self._dialogue), offers_left(other, self._dialogue, 1)
        received = observed.received / self._search.span
        # Another offer is expected only of a party that has just made one.
        has_reply = bool(theirs and self._dialogue.table)
        if not own and received >= _UNFAIR:
            has_reply = False  # the other has conceded much, so its offer is not put at risk
        last = None if clock.left else self._in_last_round(clock, other, has_reply, received)
        if last is not None:
            return last
        matching = self._matching(clock) if self._must_search else 0.0
        paced = min(max(pace.probe(clock, observed.proposals), matching), room / 2)
        # The party that offers first in each round is half a round further from the end.
        if closed := clock.through(pace.CLOSING, 0.5 if theirs >= own else 1):
            fair = self._fair * (_GENEROSITY if self._must_search else 1)
            paced += closed * (min(fair, room) - paced)
        if in_hand is None:
            paced += clock.through(2, 0) * _BELOW_FAIR * (room - paced)
        elif clock.left > 1 or (clock.left and in_hand < self._fair + _UNFAIR):
            # With one offer to follow, the agent waits only if the deal in hand is nearly fair.
            paced *= 1 - self._waiting(opponent, clock)
        if overdue:
            enough = room if in_hand is None else self._taking(in_hand)
            paced += max(enough - paced, 0.0) * (1 - _HELD_OVERDUE**overdue)
        earned = self._goodwill(clock.through(pace.CLOSING, 0) / 2) + _RETURN * received
        given = min(paced, max(earned, matching))
        if opponent.refusals > 1 and not (observed.proposals or self._has_offered(other)):
            given = max(given, clock.through(_UNANSWERED_ROUNDS, 0) * room)
        if in_hand is None and self._must_search:
            return max(given, clock.through(_SEARCHING, _SEARCHED) * min(room, _SEARCH_COST))
        return given

    def _has_offered(self, other: str) -> bool:
        return bool(self._dialogue.information[other].offers)

    def _matching(self, clock: Clock) -> float:
        """What it costs to answer each new proposal with one, as MiCRO does.

        Where values are far apart, a probe of the usual size would buy none.
        """
        span, proposals = self._search.span, min(self._observed.proposals, int(clock.gone))
        return self._search.cost_of_matching(proposals, pace.most_for_a_match(clock) * span) / span

    def _waiting(self, opponent: Opponent, clock: Clock) -> float:
        """How surely, from 0 to 1, the other concedes by the clock and needs nothing in return.

        The sign is that the other has run ahead, above all after rounds of repeating itself.
        """
        if opponent.lead <= 0:
            return 0.0
        proposals = self._observed.proposals
        ahead = opponent.lead / max(pace.usual(clock, proposals), pace.GOODWILL)
        ahead += _FAR_AHEAD * (1 - pace.novelty_rate(clock, proposals))
        return min(max((ahead - _AHEAD) / (_FAR_AHEAD - _AHEAD), 0.0), 1.0)

    def _in_last_round(
        self, clock: Clock, other: str, has_reply: bool, received: float
    ) -> float | None:
        """The amount with one offer or none left; None to keep to the timetable."""
        in_hand, theirs = self._in_hand, self._dialogue.information[other].offers
        if in_hand is None and self._has_spare(clock):
            given = max(self._cost(self._observed.least_agreed), 0.0)
            return self._room - (self._room - given) * _HELD_BACK
        if in_hand is None:
            return None if has_reply else self._room
        # To counter is to let the deal lapse, in the hope that the other's last offer is as good.
        standing = [offer.proposal == self._observed.in_hand for offer in reversed(theirs[-2:])]
        is_rare = self._must_search and self._room - in_hand < _SAFE_GAIN
        if not (has_reply and all(standing[: 2 if is_rare else 1])):
            return self._taking(in_hand)
        gap = max(in_hand - self._fair, 0.0)
        return in_hand - gap * (1 - _COMPROMISE) if gap < max(_UNFAIR, 0.75 * received) else None

    def _taking(self, in_hand: float) -> float:
        """The amount at which the agent takes the deal in hand, or one that is nearly as good."""
        return self._room - (self._room - in_hand) * _CERTAINTY_EQUIVALENT

    @cached_property
    def _fair(self) -> float:
        return self._search.fair(self._floor) / self._search.span

    def _of_many(self, clock: Clock) -> float:
        """The amount among three or more: goodwill, plus what those who reject have given."""
        if not clock.left:
            return self._room
        blockers = [o.conceded for o in self._observed.opponents.values() if o.refusals]
        if self._must_search:
            unearned = max(clock.through(pace.CLOSING, 1), clock.through(inf, 1) * _MOST_GOODWILL)
        else:
            unearned = clock.through(pace.CLOSING, 0) / 2
        earned = self._goodwill(unearned) + (fmean(blockers) if blockers else 0.0)
        return min(self._room * pace.among_many(clock), earned)

    def _goodwill(self, share: float) -> float:
        """A small fixed amount, or this share of the room if that is more."""
        return max(pace.GOODWILL, share * self._room)
