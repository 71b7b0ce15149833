"""When a turn runs out, and whom the referee tells what. The time is always passed in."""

from collections import deque
from collections.abc import Sequence

CATCH_UP_TURNS = 10
"""For how many turn deadlines a speaker may put its turn off by hearing earlier moves."""

LAG_SECONDS = 0.45
"""A message that the server has not read by then is stuck behind others."""

SIGN_OF_LIFE_SECONDS = 30

SLOWEST_RATE = 1500
"""Bytes a second that any server is taken to read: half of ejabberd's default limit."""

BULKY_BYTES = 2000
"""A batch above this weight may take a server a second or more to read."""

SENDING_SECONDS = 60
"""Added once to a turn whose speaker says that a bulky batch is on its way. Only the speaker can
know that, since a server limits each account apart."""


class Clock:
    """Times a wait. A turn's time runs from when its speaker has been told and heard the log."""

    def __init__(self) -> None:
        self.seconds = self._latest_start = 0.0
        self.due: float | None = None
        self.missed: float | None = None
        """A deadline that is known to have passed with nothing left to read."""
        self.is_sending = False
        self._heard: float = -1
        self._read_by: dict[str | None, float] = {}
        """When the server will have got over each agent's last bulky batch."""

    @property
    def has_run_out(self) -> bool:
        return self.due is not None and self.due == self.missed

    def start(self, seconds: float, now: float, speaker: str | None = None) -> None:
        now = max(now, self._read_by.get(speaker, now))
        self.seconds, self.due, self._heard, self.is_sending = seconds, now + seconds, -1, False
        self._latest_start = now + CATCH_UP_TURNS * seconds

    def note_told(self, now: float, delay: float = 0) -> None:
        """The server has passed on more of the log, so late: a slow link costs no turn. A turn
        that has not begun restarts, and one that has gets the delay back."""
        if self.due is None:
            return
        if self._heard < float("inf"):
            self.due = max(self.due, now + self.seconds)
        else:
            self.due += delay

    def note_heard(self, position: int, now: float) -> None:
        if position > self._heard and now <= self._latest_start:
            self._heard = position
            self.note_told(now)

    def note_sending(self) -> None:
        if self.due is not None and not self.is_sending:
            self.due, self.is_sending = self.due + SENDING_SECONDS, True

    def note_spoken(self, speaker: str, weight: int, now: float) -> None:
        """The rest of the turn is under the same deadline, but the time to send does not count."""
        self._heard = float("inf")
        if self.due is not None and weight > BULKY_BYTES:
            self.due += weight / SLOWEST_RATE
            self._read_by[speaker] = now + weight / SLOWEST_RATE


class Announcements:
    """What each agent has been sent, so that a slow link carries nothing twice."""

    def __init__(self, agents: Sequence[str], length: int) -> None:
        self.told = dict.fromkeys(agents, length)
        """For each agent, the position up to which it has been sent the log."""
        self.most_told = dict.fromkeys(agents, -1)
        """For each agent, the highest such position since the referee started."""
        self._unread: dict[str, deque[float]] = {name: deque() for name in agents}
        """When each message was sent that the server may not have read yet."""
        self._last_sent = dict.fromkeys(agents, float("-inf"))
        self._successor: dict[str, str] = {}

    def note_told(self, name: str, position: int) -> None:
        self.told[name], self.most_told[name] = position, max(position, self.most_told[name])

    def note_sent(self, name: str, now: float) -> None:
        self._unread[name].append(now)
        self._last_sent[name] = now

    def note_delivered(self, name: str, now: float) -> float:
        """Returns how long the message waited for the server."""
        return now - self._unread[name].popleft()

    def is_on_its_way(self, name: str) -> bool:
        return bool(self._unread[name])

    def is_lagging(self, name: str, now: float) -> bool:
        unread = self._unread[name]
        return bool(unread) and now - unread[0] > LAG_SECONDS

    def needs_answer(self, name: str, position: int, is_awaited: bool, now: float) -> bool:
        """Whether to spend a slow link on a request for the log from this position on."""
        if position < self.told[name]:
            return not self._unread[name]  # the log was lost, unless it is still on its way
        return is_awaited or now - self._last_sent[name] > SIGN_OF_LIFE_SECONDS

    def likely_next(self, previous: str, speaker: str) -> str | None:
        """Who followed this speaker last time, unless that is the agent that has just spoken."""
        self._successor[previous] = speaker
        likely = self._successor.get(speaker)
        return None if likely in (previous, speaker) else likely
