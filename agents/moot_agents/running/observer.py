"""How a display follows a run."""

from collections.abc import Mapping
from typing import Any

from moot_agents.strategy import Note
from moot_protocols import Dialogue


class Observer:
    """Override what you want to follow. Calls come in the order of the dialogue."""

    def begin(self, dialogue: Dialogue[Any, Any], processes: Mapping[str, int]) -> None:
        """The dialogue opens. `processes` gives the id of each that the run started."""

    def move(self, dialogue: Dialogue[Any, Any]) -> None:
        """A move has been accepted: the last of `dialogue.moves`."""

    def note(self, note: Note) -> None:
        """An agent has changed a belief, or had some other private thought."""

    def notice(self, text: str) -> None:
        """Something has happened outside the moves, such as a refusal or a restart."""

    def refusal(self, agent: str, text: str) -> None:
        """In one process: an agent's move was refused. The text may quote that move."""
        self.notice(f"{agent} {text}")

    def heard(self, count: int) -> None:
        """For one agent over XMPP: it has heard this many moves, and given its notes on them."""


class Broadcast(Observer):
    """Passes each event to several observers."""

    def __init__(self, *observers: Observer) -> None:
        self._observers = observers

    def begin(self, dialogue: Dialogue[Any, Any], processes: Mapping[str, int]) -> None:
        for observer in self._observers:
            observer.begin(dialogue, processes)

    def move(self, dialogue: Dialogue[Any, Any]) -> None:
        for observer in self._observers:
            observer.move(dialogue)

    def note(self, note: Note) -> None:
        for observer in self._observers:
            observer.note(note)

    def notice(self, text: str) -> None:
        for observer in self._observers:
            observer.notice(text)

    def refusal(self, agent: str, text: str) -> None:
        for observer in self._observers:
            observer.refusal(agent, text)
