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
_SEARCH_END = 1.5
_SEARCH_POWER = 1.5
_GOODWILL = 0.03
"""What it gives up for nothing, so that two such agents do not wait for each other."""
_RETURN = 2.0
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
    fair: Callable[[], float]
    """What it gives up at the Nash point, by its estimate. Finding that takes a search."""
    conceded: float
    """What the firmest of those that stand in its way has given."""
    lead: float
    """How much more than usual the other seems to have given."""
    has_last_word: bool
    has_several_issues: bool


def by_the_clock(room: float, clock: Clock, concession: float) -> float:
    """The time-dependent tactic of Faratin, Sierra and Jennings."""
    held: float = (clock.left / (clock.gone + clock.left)) ** concession if clock.left else 0.0
    return room * (1 - held)


def in_return(position: Position, clock: Clock) -> float:
    """What the time calls for, but no more than the others have earned until the very end."""
    room, in_hand = position.room, position.in_hand
    if not clock.left:
        if position.has_last_word or clock.parties > 2:
            return room if in_hand is None or clock.parties > 2 else in_hand
        if in_hand is not None and in_hand - position.fair() < _UNFAIR:
            return in_hand
    if clock.parties == 2:
        paced, unearned = _pace_of_two(position, clock), clock.through(_CLOSING, 0) / 2
    elif position.has_several_issues:
        paced, unearned = room * _pace_of_many(clock), clock.through(_CLOSING + 1, 1)
    else:
        paced, unearned = room * _pace_of_many(clock), clock.through(_CLOSING, 0) / 2
    return min(paced, room, max(_GOODWILL, unearned * room) + _RETURN * position.conceded)


def usual(clock: Clock) -> float:
    """About what an agent like this one has given up by now."""
    if clock.parties > 2:
        return _pace_of_many(clock) / 2
    return _probe(clock) + _USUAL_CLOSE * _closed(clock)


def is_probing(clock: Clock) -> bool:
    return clock.parties == 2 and clock.left > _SEARCHING


def _pace_of_two(position: Position, clock: Clock) -> float:
    paced = min(_probe(clock), position.room / 2)
    if closed := _closed(clock):
        paced += closed * (_FAIR * position.fair() - paced)
    if position.in_hand is None:
        # One issue leaves nothing to search for, so the floor can wait for the last word.
        span = (_SEARCHING, _SEARCH_END) if position.has_several_issues else (_CLOSING, -0.5)
        searched: float = clock.through(*span) ** _SEARCH_POWER
        return paced + searched * (position.room - paced)
    waiting = min(max((position.lead - _AHEAD) / _FAR_AHEAD, 0.0), 1.0) if clock.left else 0.0
    return paced * (1 - _HOLD * waiting)


def _pace_of_many(clock: Clock) -> float:
    return min(max(clock.gone * clock.parties / _CROWD_OFFERS, clock.through(inf, 1)), 1.0)


def _probe(clock: Clock) -> float:
    return _PROBE * clock.through(inf, _CLOSING + 1) ** _PROBE_POWER if clock.gone else 0.0


def _closed(clock: Clock) -> float:
    return clock.through(_CLOSING, 1) ** _CLOSE_POWER
