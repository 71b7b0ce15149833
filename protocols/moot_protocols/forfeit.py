"""A turn that an agent lost by failing, rather than by choice."""

from typing import Literal

from moot_protocols.model import Model, Name

Cause = Literal["error", "timeout", "refusals", "absent"]

_WHAT_HAPPENED = {
    "error": "its strategy failed",
    "timeout": "it missed the turn deadline",
    "refusals": "the referee refused three of its messages",
}


class Forfeit(Model):
    """Who lost a turn, at which move, and why."""

    agent: Name
    cause: Cause
    move: int | None = None
    """The move that was entered for it; none if it never came to be admitted."""

    def __str__(self) -> str:
        if self.cause == "absent":
            return f"{self.agent} did not join in time, so the dialogue never opened"
        return f"{self.agent} forfeited move {self.move}: {_WHAT_HAPPENED[self.cause]}"
