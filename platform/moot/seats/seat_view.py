"""Shows a local run as one seat would see it over XMPP."""

from collections.abc import Mapping

from moot_agents import Note
from moot_agents.running.observer import Observer
from moot_agents.strategy import AnyDialogue


class SeatView(Observer):
    """Passes on only the moves that one agent hears, and only its own notes and refusals."""

    def __init__(self, name: str, dialogue: AnyDialogue, shown_to: Observer) -> None:
        self.name, self.dialogue, self._shown_to = name, dialogue, shown_to

    def begin(self, dialogue: AnyDialogue, processes: Mapping[str, int]) -> None:
        self._shown_to.begin(self.dialogue, processes)

    def move(self, dialogue: AnyDialogue) -> None:
        self.dialogue.play_as_heard_by(self.name, dialogue.moves[-1])
        self._shown_to.move(self.dialogue)

    def note(self, note: Note) -> None:
        if note.agent == self.name:
            self._shown_to.note(note)

    def refusal(self, agent: str, text: str) -> None:
        if agent == self.name:
            self._shown_to.refusal(agent, text)

    def notice(self, text: str) -> None:
        self._shown_to.notice(text)
