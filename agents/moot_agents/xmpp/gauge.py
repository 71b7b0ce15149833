"""What the answers to pings show about a session: whether it is alive, and how fast it is read.

The server answers a ping only after reading all that was sent before it.
"""

import math
import time
from collections import deque
from typing import NamedTuple

from moot_agents.core.schedule import SLOWEST_RATE

TICK_SECONDS = 0.25
PING_AFTER, DEAD_AFTER = 2, 7
"""Seconds of silence from the server."""
READ_AHEAD_BYTES = 16_384
"""ejabberd reads up to this much at once, ping included, and pauses for it afterwards."""
THROTTLED_RATES = 1000, 50_000
"""The bytes a second that count as a rate limit. Below is a stall, and above is mere load."""
SLOW_PING_SECONDS = 0.3
EVIDENCE_SECONDS, EVIDENCE_BYTES = 1.5, 4000
"""The delay and bytes that slow pings must add up to before a rate limit is inferred."""
GAP_SECONDS = 10
"""After this long with no slow ping, those sums start again from zero."""
STICKY_SECONDS = 30
"""How long a session counts as throttled after a rate limit was last seen."""


class _Ping(NamedTuple):
    """A ping that the server has yet to answer."""

    size: int
    """The bytes written between the ping before and this one."""
    first_write: float
    sent: float
    cpu_seconds: float


class Gauge:
    """Times one session's pings. It needs a `tick` every `TICK_SECONDS`."""

    def __init__(self) -> None:
        self.unpinged_bytes = 0
        self.rate: float | None = None
        """Bytes a second, once the server has been seen to throttle."""
        self._pings: deque[_Ping] = deque()
        self._tick_due = time.monotonic() + TICK_SECONDS
        self._lateness = 0.0
        self._has_heard = False
        self._last_heard = self._last_answer = self._first_write = self._now()
        self._round_trip = math.inf
        self._read_ahead = 0
        self._last_slow = self._throttled_until = -math.inf
        self._slow_bytes, self._slow_seconds, self._delay = 0, 0.0, 0.0

    def _now(self) -> float:
        """A clock that stops while the loop is held up, since an answer may be waiting unread."""
        return min(time.monotonic(), self._tick_due) - self._lateness

    def tick(self) -> None:
        now = time.monotonic()
        self._lateness += max(0, now - self._tick_due)
        self._tick_due = now + TICK_SECONDS
        if self._has_heard:
            self._has_heard, self._last_heard = False, self._now()

    def heard(self) -> None:
        """Note that data has come from the server."""
        self._has_heard = True

    def wrote(self, size: int) -> None:
        if not self.unpinged_bytes:
            self._first_write = self._now()
        self.unpinged_bytes += size

    def pinged(self) -> None:
        self._pings.append(
            _Ping(self.unpinged_bytes, self._first_write, self._now(), time.thread_time())
        )
        self.unpinged_bytes = 0

    def answered(self) -> None:
        """Note the answer to the oldest ping, and update the estimate of the server's rate."""
        ping, now = self._pings.popleft(), self._now()
        self._round_trip = min(self._round_trip, now - ping.sent)
        delay = self._delay_of(ping)
        seconds = now - max(ping.first_write, self._last_answer)
        self._last_answer = now
        self._read_ahead = 0
        if delay < SLOW_PING_SECONDS:
            return
        self._read_ahead = min(ping.size, READ_AHEAD_BYTES)
        if now - self._last_slow > GAP_SECONDS + seconds:
            self._slow_bytes, self._slow_seconds, self._delay = 0, 0.0, 0.0
        self._last_slow = now
        self._slow_bytes += ping.size
        self._slow_seconds += seconds
        self._delay += min(delay, seconds)
        if self._delay >= EVIDENCE_SECONDS and self._slow_bytes >= EVIDENCE_BYTES:
            rate = self._slow_bytes / self._slow_seconds
            if THROTTLED_RATES[0] <= rate <= THROTTLED_RATES[1]:
                self.rate, self._throttled_until = rate, now + STICKY_SECONDS

    def _delay_of(self, ping: _Ping) -> float:
        """A ping's wait so far, less the shortest round trip and this thread's CPU time."""
        round_trip = 0 if self._round_trip == math.inf else self._round_trip
        return self._now() - ping.sent - round_trip - (time.thread_time() - ping.cpu_seconds)

    @property
    def is_throttled(self) -> bool:
        if self._now() < self._throttled_until:
            return True
        # Behind a long queue an answer may take minutes, so a long wait for one counts too.
        return (
            bool(self._pings)
            and self._pings[0].size >= EVIDENCE_BYTES
            and self._delay_of(self._pings[0]) >= EVIDENCE_SECONDS
        )

    @property
    def backlog_seconds(self) -> float:
        """The longest that a server may need to read all that is unconfirmed."""
        return (self.unpinged_bytes + sum(ping.size for ping in self._pings)) / SLOWEST_RATE

    @property
    def is_quiet(self) -> bool:
        """Whether the server has been silent for long enough to be pinged."""
        return self._now() - self._last_heard >= PING_AFTER

    @property
    def is_dead(self) -> bool:
        """Whether a ping has gone unanswered for longer than the slowest server would need."""
        if not self._pings:
            return False
        reading_seconds = (self._read_ahead + self._pings[0].size) / SLOWEST_RATE
        return self._now() - self._last_heard >= DEAD_AFTER + reading_seconds
