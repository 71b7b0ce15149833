"""The timetable of the default's concessions, which it also expects the others to keep.

An amount is a share of the way from an agent's best proposal to its worst.
"""

from math import inf

from moot_agents.bargaining.clock import Clock

CLOSING = 3.5
"""The rounds in which two parties move from their probes to the deal that each thinks fair."""

GOODWILL = 0.03
"""What an agent gives for nothing, so that two of them do not wait for each other."""
_MOST_PROBED = 0.17
"""The amount that probes reach by the closing rounds."""
_MOST_MATCHED = 0.22
"""The limit of `most_for_a_match`."""
_PROBING = 16
"""The most rounds of probing. With more, a small domain would run out of cheap proposals."""
_CLOSING_STEP = 0.1
"""About how much further than its probes the fair deal lies."""

_OFFERS_AMONG_MANY = 20
"""Among three or more parties that all give way, each reaches its floor after this many offers."""


def probe(clock: Clock, proposals: int) -> float:
    """What one of two parties gives up before closing, to show which concessions come cheap.

    The amount falls off steeply unless the other has made a new proposal in nearly every round.
    """
    if not clock.gone:
        return 0.0
    probed = clock.through(_PROBING, CLOSING + 1) * novelty_rate(clock, proposals) ** 4
    return GOODWILL + (_MOST_PROBED - GOODWILL) * probed


def most_for_a_match(clock: Clock) -> float:
    """The most that an agent gives, before closing, to answer a new proposal with a new one."""
    return _MOST_MATCHED * min(clock.through(inf, CLOSING + 1) + 0.4, 1.0)


def novelty_rate(clock: Clock, proposals: int) -> float:
    """The share of the rounds so far in which a party with so many `proposals` made a new one."""
    return min(proposals / max(min(clock.gone - 1, _PROBING), 1), 1.0)


def among_many(clock: Clock) -> float:
    """How far one of three or more parties has gone towards its floor, from 0 to 1."""
    return min(max(clock.gone * clock.parties / _OFFERS_AMONG_MANY, clock.through(inf, 1)), 1.0)


def usual(clock: Clock, proposals: int) -> float:
    """About what a party has given up by now."""
    if clock.parties > 2:
        return among_many(clock) / 2
    return probe(clock, proposals) + _CLOSING_STEP * clock.through(CLOSING, 1)
