"""How much an agent asks for, as the offers run out and the others give way."""

from math import ceil, log
from typing import NamedTuple

_CLOSING = 0.3
_MAX_CLOSING = 10
_PROBE = 0.12
_PROBE_SHARE = 0.5
_PROBE_POWER = 1.0
_CLOSE_POWER = 1.5
_SPLIT = 0.8
_GOODWILL = 0.03
_LAST_GOODWILL = 0.5
_GOODWILL_ROUNDS = 3
_RETURN = 2.0
_SEARCH = 1.5
_IMPATIENCE = 0.8
_CROWD = 1.0


class Clock(NamedTuple):
    """Where a negotiation stands, in rounds."""

    gone: float
    left: float
    """How many follow this one. At 0 the agent has its last offer to make, or none."""
    has_last_word: bool
    """Whether no other party can make an offer after this turn."""
    parties: int

    def hurried(self, discount: float) -> "Clock":
        """The clock of an agent that means to settle before waiting has cost it too much."""
        if discount == 1:
            return self
        horizon = ceil(log(_IMPATIENCE) / log(discount))
        return self._replace(left=min(self.left, max(horizon - self.gone, 0)))

    @property
    def phases(self) -> tuple[float, float]:
        """How far the probing has gone, and how far the closing, each from 0 to 1."""
        total = self.gone + self.left
        if self.parties > 2:
            closing = min(total, max(_CROWD * min(total, 20) / self.parties, 2))
            return 0.0, min(self.gone / closing, 1.0) if closing else 1.0
        closing = min(_CLOSING * total, _MAX_CLOSING)
        if self.left >= closing > 0:
            return (self.gone / (total - closing)) ** _PROBE_POWER, 0.0
        return 1.0, (1 - self.left / closing) ** _CLOSE_POWER if closing else 1.0

    @property
    def usual(self) -> float:
        """The share of its utility that a party has usually given up by now."""
        probed, closed = self.phases
        return _PROBE * probed + closed * (0.25 if self.parties == 2 else 0.4)


def by_the_clock(best: float, floor: float, clock: Clock, concession: float) -> float:
    """The time-dependent tactic of Faratin, Sierra and Jennings."""
    if clock.left <= 0:
        return floor
    held: float = (clock.left / (clock.gone + clock.left)) ** concession
    return floor + (best - floor) * held


def in_return(
    best: float, floor: float, worst: float, in_hand: float | None, conceded: float, clock: Clock, issues: int
) -> float:
    """Probe with small concessions, then close in on the deal in hand, or else on the floor.

    Until the last few rounds it gives little more than the others have, as a share of its room.
    """
    room, (probed, closed) = best - floor, clock.phases
    probe = min(_PROBE * (best - worst) * probed, _PROBE_SHARE * room)
    if in_hand is None:
        share = min(closed * (_SEARCH if issues > 1 else _SPLIT), 1.0)
    else:
        share = closed * _SPLIT
    paced = probe + share * max(best - probe - (floor if in_hand is None else in_hand), 0.0)
    goodwill = max(_GOODWILL, _LAST_GOODWILL * (1 - clock.left / _GOODWILL_ROUNDS))
    return best - min(paced, goodwill * room + _RETURN * conceded * (best - worst))
