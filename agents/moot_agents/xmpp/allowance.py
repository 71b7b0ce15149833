"""A limit on the rate of messages."""

from time import monotonic

from moot_protocols.limits import MESSAGE_BURST, MESSAGES_PER_SECOND


class Allowance:
    """A token bucket that limits how many messages of one sender are read."""

    __slots__ = ("_left", "_since")

    def __init__(self) -> None:
        self._left, self._since = float(MESSAGE_BURST), monotonic()

    def spend(self) -> bool:
        """Take a token for one message. False if none is left, and the message is to be dropped."""
        now = monotonic()
        self._left = min(self._left + (now - self._since) * MESSAGES_PER_SECOND, MESSAGE_BURST)
        self._since = now
        if self._left < 1:
            return False
        self._left -= 1
        return True

    def refund(self) -> None:
        """Return the token of a message that does not count against the limit."""
        self._left += 1
