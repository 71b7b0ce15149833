"""How much an agent gives up, as its offers run out and the others give way.

Every amount here is a share of the way from the agent's best proposal to its worst.
"""

from collections.abc import Callable
from math import inf
from typing import NamedTuple

from moot_agents.bargaining.clock import Clock

_PROBE = 0.09
"""What it gives up before the closing rounds, to show the others which concessions come cheap."""
_PROBE_POWER = 1.0
_CLOSING = 3
"""The rounds in which it moves from there to the fair deal."""
_CLOSE_POWER = 1.0
_FAIR = 1.1
_SEARCHING = 7
"""The rounds in which it moves to its floor, if it has several issues and no deal in hand."""
_SEARCH_END = 3
_CHEAP = 0.3
_LAST = 0.35
_SEARCH_POWER = 1.5
_GOODWILL = 0.03
"""What it gives up for nothing, so that two such agents do not wait for each other."""
_RETURN = 1.0
_CROWD_RETURN = 2.0
"""What it gives for each unit that the others seem to have given. Its estimate of that is rough."""
_AHEAD = 0.05
_FAR_AHEAD = 0.1
"""A party that has conceded this much more than usual is conceding unpaid, and is waited for."""
_HOLD = 0.9
_USUAL_CLOSE = 0.1
_UNFAIR = 0.15
"""A deal in hand that is this much worse than fair is left until the other's last offer."""
_CROWD_OFFERS = 20
"""Among three or more parties that all give way, it reaches its floor after this many offers."""


class Position(NamedTuple):
    """What an agent goes by when it concedes."""

    room: float
    """What it can give up before no deal is as good."""
    in_hand: float | None
    """What it gives up in the best deal that all the others have agreed to, if that is a gain."""
    given: float
    """What it gave up in its most generous offer so far."""
    fair: Callable[[], float]
    """What it gives up at the Nash point, by its estimate. Finding that takes a search."""
    conceded: float
    """What the firmest of those that stand in its way has given."""
    lead: float
    """How much more than usual the other seems to have given."""
    has_last_word: bool
    must_search: bool
    can_wait: bool


def by_the_clock(room: float, clock: Clock, concession: float) -> float:
    """The time-dependent tactic of Faratin, Sierra and Jennings."""
    held: float = (clock.left / (clock.gone + clock.left)) ** concession if clock.left else 0.0
    return room * (1 - held)


def in_return(position: Position, clock: Clock) -> float:
    """What the time calls for, but no more than the others have earned until the very end."""
    given = (_of_two if clock.parties == 2 else _of_many)(position, clock)
    return max(given, position.given - _PROBE)  # it takes back no more than a probe


def _of_two(position: Position, clock: Clock) -> float:
    room, in_hand = position.room, position.in_hand
    if position.has_last_word:
        return room if in_hand is None else in_hand
    if in_hand is not None and not clock.left:
        if not position.can_wait or in_hand - position.fair() < max(_UNFAIR, 0.75 * position.conceded):
            return in_hand
    paced = min(_probe(clock), room / 2)
    if closed := _closed(clock):
        paced += closed * (min(_FAIR * position.fair(), room) - paced)
    if in_hand is None:
        paced += clock.through(2, 0) * _LAST * (room - paced)
    elif clock.left:
        paced *= 1 - _HOLD * min(max((position.lead - _AHEAD) / _FAR_AHEAD, 0.0), 1.0)
    earned = max(_GOODWILL, clock.through(_CLOSING, 0) * room / 2) + _RETURN * position.conceded
    if in_hand is None and position.must_search:
        searched = clock.through(_SEARCHING, _SEARCH_END) * min(room, _CHEAP)
        return max(min(paced, earned), searched) if clock.left else room
    return min(paced, earned)


def _of_many(position: Position, clock: Clock) -> float:
    room = position.room
    if not clock.left:
        return room
    unearned = clock.through(_CLOSING + 1, 1) if position.must_search else clock.through(_CLOSING, 0) / 2
    earned = max(_GOODWILL, unearned * room) + _CROWD_RETURN * position.conceded
    return min(room * _pace_of_many(clock), earned)


def usual(clock: Clock) -> float:
    """About what an agent like this one has given up by now."""
    if clock.parties > 2:
        return _pace_of_many(clock) / 2
    return _probe(clock) + _USUAL_CLOSE * _closed(clock)


def is_probing(clock: Clock) -> bool:
    return clock.parties == 2 and clock.left > _SEARCHING


def _pace_of_many(clock: Clock) -> float:
    return min(max(clock.gone * clock.parties / _CROWD_OFFERS, clock.through(inf, 1)), 1.0)


def _probe(clock: Clock) -> float:
    return _PROBE * clock.through(inf, _CLOSING + 1) ** _PROBE_POWER if clock.gone else 0.0


def _closed(clock: Clock) -> float:
    return clock.through(_CLOSING, 1) ** _CLOSE_POWER
