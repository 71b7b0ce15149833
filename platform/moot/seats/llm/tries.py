"""The calls that it takes to get one turn from a model: how to go on, and when to give up."""

from random import SystemRandom

from moot.seats.llm.replies import OPTIONAL_KEYS, Reply
from moot_protocols.limits import REFUSALS_PER_TURN

MAX_FAILURES = 2
"""Not counting those that waiting may mend, which the deadline and the budget bound."""
FIRST_PAUSE, MAX_PAUSE = 0.5, 60


class Tries:
    """Follows from the replies alone, so a restarted agent makes the same calls from its log."""

    def __init__(self, unsupported: frozenset[str]) -> None:
        self.unsupported = self.left_out = unsupported
        self.calls, self.pause, self.is_over = 0, 0.0, False
        self.corrections: list[str] = []
        """What to tell the model of its earlier replies."""
        self._causes: dict[str, str] = {}
        self._failures = self._refusals = 0
        self._backoff = FIRST_PAUSE

    @property
    def may_fail(self) -> bool:
        return self._failures + 1 < MAX_FAILURES

    def failed(self, reply: Reply) -> None:
        self._note(reply["failure"])
        remedy = reply.get("remedy")
        self.pause = reply.get("pause", 0)
        if remedy == "wait":
            # At random, so that seats which share an endpoint do not all come back at once.
            self.pause = min(
                max(self.pause, self._backoff * SystemRandom().uniform(0.75, 1)), MAX_PAUSE
            )
            self._backoff = min(2 * self._backoff, MAX_PAUSE)
        elif named := set(reply.get("unsupported", ())) - self.left_out:
            self.unsupported, self.left_out = self.unsupported | named, self.left_out | named
        else:
            self.is_over = remedy in ("none", "stop") or not self.may_fail
            self._failures += 1
            if remedy == "simplify":  # for this turn only, since the cause may be another
                self.left_out = frozenset(OPTIONAL_KEYS)

    def refused(self, reason: str) -> None:
        self._note("an illegal move")
        self.corrections.append(reason[:1000])
        self._refusals += 1
        self.pause, self.is_over = 0, self._refusals >= REFUSALS_PER_TURN

    def _note(self, cause: str) -> None:
        """Keeps the last of each kind, since a provider may word the same cause anew each time."""
        self._causes[cause.partition(":")[0]] = cause

    def told(self) -> str:
        """The causes so far, after a colon."""
        return f": {', then '.join(self._causes.values())}" if self._causes else ""
