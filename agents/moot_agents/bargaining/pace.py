"""The timetable of the default's concessions. It expects the others to keep to it too.

An amount is a share of the way from an agent's best proposal to its worst.
"""

from math import inf

from moot_agents.bargaining.clock import Clock

CLOSING = 3.5
"""The rounds in which two parties move from their probes to the deal that each thinks fair."""

_MOST_PROBED = 0.17
_UNPROMPTED = 0.05
_PER_PROPOSAL = 0.011
_CLOSING_STEP = 0.1
"""About how much further than its probes the fair deal lies."""

_CROWD_OFFERS = 20
"""Among three or more parties that all give way, each reaches its floor after this many offers."""


def probe(clock: Clock, proposals: int) -> float:
    """What one of two parties gives up before closing, to show which concessions come cheap.

    Most of it is in return for the other's `proposals`, counting only those that were new.
    """
    probed = clock.through(inf, CLOSING + 1) if clock.gone else 0.0
    return min(_MOST_PROBED * probed, _UNPROMPTED * probed + _PER_PROPOSAL * proposals)


def in_a_crowd(clock: Clock) -> float:
    """How far one of three or more parties has gone towards its floor, from 0 to 1."""
    return min(max(clock.gone * clock.parties / _CROWD_OFFERS, clock.through(inf, 1)), 1.0)


def usual(clock: Clock, proposals: int) -> float:
    """About what a party has given up by now."""
    if clock.parties > 2:
        return in_a_crowd(clock) / 2
    return probe(clock, proposals) + _CLOSING_STEP * clock.through(CLOSING, 1)
