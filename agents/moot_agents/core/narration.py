"""Shows an observer the accepted moves, each followed by the notes that agents made on it."""

from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from moot_agents.running.observer import Observer
from moot_agents.strategy import Note
from moot_protocols import Dialogue, Move, Protocol, Terms
from moot_protocols.forfeit import Forfeit


class Narration:
    """Holds moves back until the agents' notes on them are in, then shows an observer both."""

    def __init__(self, protocol: Protocol, terms: Terms, observer: Observer) -> None:
        self._protocol, self._terms, self._observer = protocol, terms, observer
        self._follows_moves = _is_overridden(observer.move)
        self._place = {name: index for index, name in enumerate(terms.agents)}
        self._moves: deque[tuple[Move, Forfeit | None]] = deque()
        self._unshown: list[Note] = []
        self.notes: list[Note] = []
        self.shown = 0

    @cached_property
    def _dialogue(self) -> Dialogue[Any, Any]:
        return self._protocol.open(self._terms)

    @property
    def length(self) -> int:
        return self.shown + len(self._moves)

    def begin(self, processes: Mapping[str, int]) -> None:
        if _is_overridden(self._observer.begin):
            self._observer.begin(self._dialogue, processes)

    def add_moves(self, moves: Sequence[Move], forfeit: Forfeit | None) -> None:
        for move in moves[:-1]:
            self._moves.append((move, None))
        self._moves.append((moves[-1], forfeit))

    def add_notes(self, notes: Iterable[Note]) -> None:
        self._unshown += notes

    def show(self, length: float = float("inf")) -> None:
        """Show the moves up to that many, and their notes."""
        if len(self._unshown) > 1:
            self._unshown.sort(key=lambda note: (note.after, self._place[note.agent]))
        notes = deque(self._unshown)
        while True:
            while notes and notes[0].after <= self.shown:
                self.notes.append(notes.popleft())
                self._observer.note(self.notes[-1])
            if not self._moves or self.shown >= length:
                break
            move, forfeit = self._moves.popleft()
            self.shown += 1
            if forfeit:
                self._observer.notice(str(forfeit))
            if self._follows_moves:
                self._dialogue.add(move)
                self._observer.move(self._dialogue)
        self._unshown = list(notes)


def _is_overridden(method: object) -> bool:
    """The observer's copy of the dialogue is kept only if it will be looked at."""
    return getattr(method, "__func__", None) not in (Observer.begin, Observer.move)
