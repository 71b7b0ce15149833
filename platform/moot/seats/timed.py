"""A person's seat, which knows when its turn runs out."""

from time import monotonic

from moot.files.scenario import NO_DEADLINE
from moot.seats.advised import Advised
from moot_agents.strategy import AnyDialogue


class Timed(Advised):
    """Keeps time as the runner does: one deadline covers all the moves of a turn."""

    _due: float | None = None

    def due(self, dialogue: AnyDialogue) -> float | None:
        """When the turn is forfeited, on the monotonic clock. Call it first in each `choose`."""
        seconds, moves = self.terms.settings.turn_seconds, dialogue.moves
        if seconds < NO_DEADLINE and not (self._due and moves and moves[-1].by == self.name):
            self._due = monotonic() + seconds
        return self._due
