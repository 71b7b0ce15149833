"""Puts the referee's moves and the agents' notes, which come by separate pipes, back in order."""

from collections import defaultdict, deque
from collections.abc import Iterable
from time import monotonic
from typing import Any

from moot_agents import Note
from moot_agents.observer import Observer
from moot_protocols import Dialogue
from moot_protocols.record import Batch, unseal

WAIT_SECONDS = 1.0
"""How long a move is held back for an agent that has yet to hear it."""


class Narration:
    def __init__(self, dialogue: Dialogue[Any, Any], observer: Observer) -> None:
        self.dialogue, self._observer = dialogue, observer
        self.notes: list[Note] = []
        self.length = 0
        """How many moves the referee has reported."""
        self._waiting: deque[tuple[float, Batch]] = deque()
        self._heard = dict.fromkeys(dialogue.terms.agents, 0)
        self._unshown: dict[str, deque[Note]] = defaultdict(deque)
        self._repeats_until = dict.fromkeys(dialogue.terms.agents, -1)

    def add_batches(self, batches: Iterable[Batch]) -> None:
        for batch in batches:
            if batch.position == self.length:
                self._waiting.append((monotonic(), batch))
                self.length = batch.end

    def add_notes(self, agent: str, heard: int, notes: Iterable[Note]) -> None:
        self._heard[agent] = heard
        self._unshown[agent].extend(n for n in notes if n.after > self._repeats_until[agent])

    def restarted(self, agent: str) -> None:
        """The agent will hear the log again, and think what it thought before."""
        self._repeats_until[agent] = max(self._repeats_until[agent], self._heard[agent])

    def tell(self, everything: bool = False) -> None:
        while self._waiting:
            arrived, batch = self._waiting[0]
            all_heard = min(self._heard.values()) >= batch.end
            if not (everything or all_heard or monotonic() - arrived > WAIT_SECONDS):
                return
            self._waiting.popleft()
            self._tell_notes(batch.position)
            for _ in unseal(batch, self.dialogue):
                if len(self.dialogue.moves) == batch.end and batch.forfeit:
                    self._observer.notice(str(batch.forfeited()))
                self._observer.move(self.dialogue)
                self._tell_notes(len(self.dialogue.moves))
        if everything:
            self._tell_notes(float("inf"))

    def _tell_notes(self, position: float) -> None:
        for agent in self._heard:
            notes = self._unshown[agent]
            while notes and notes[0].after <= position:
                self.notes.append(notes.popleft())
                self._observer.note(self.notes[-1])
