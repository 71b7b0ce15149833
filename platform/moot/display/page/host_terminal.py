"""The terminal of `moot host`: the public moves go out, and the host's orders come in."""

import signal
from collections.abc import Mapping
from contextlib import suppress
from threading import Thread

from moot.display.output import complain
from moot.display.page.visibility import Visibility
from moot.display.terminal import Terminal
from moot.seats.room import Room
from moot_agents import Note
from moot_agents.strategy import AnyDialogue
from moot_protocols.model import unknown

HELP = 'Type "away NAME" to let a strategy play that seat, "back NAME", "who" or "links".'


class HostTerminal(Terminal):
    """Shows only what everyone heard until the verdict, since the players may see the screen."""

    def begin(self, dialogue: AnyDialogue, processes: Mapping[str, int]) -> None:
        self._public = dialogue.protocol.open(dialogue.terms)
        super().begin(self._public, processes)

    def move(self, dialogue: AnyDialogue) -> None:
        Visibility().follow(self._public, dialogue.moves[-1])
        super().move(self._public)

    def note(self, note: Note) -> None:
        if note.kind == "fault":
            super().note(note)


def take_orders(room: Room, links: str) -> None:
    """Carry out the host's commands from standard input, in a thread, until the input ends."""

    def obey_all() -> None:
        # Unbuffered, since a thread that holds the lock of `sys.stdin` breaks the exit.
        with suppress(OSError), open(0, "rb", buffering=0, closefd=False) as lines:
            for line in lines:
                complain(_obey(line.decode(errors="replace"), room, links))

    if hasattr(signal, "SIGTTIN"):  # or reading would stop a host that runs in the background
        signal.signal(signal.SIGTTIN, signal.SIG_IGN)
    Thread(target=obey_all, name="moot-orders", daemon=True).start()


def _obey(line: str, room: Room, links: str) -> str:
    order, _, name = line.strip().partition(" ")
    match order.lower(), name.strip():
        case "links", "":
            return links
        case "who", "":
            return _who(room)
        case "away" | "back" as order, name if name:
            if name not in room.people:
                return unknown("person", name, room.people)
            room.set_absent(name, order == "away")
            return f"{name} is played by its strategy." if order == "away" else f"{name} is back."
    return HELP


def _who(room: Room) -> str:
    status, lines = room.status(), []
    for person in status["people"]:
        state = "here" if person["isHere"] else "not connected"
        state += ", played by its strategy" * person["isAbsent"]
        lines.append(
            f"  {person['name']}: {state}{', to move' * (person['name'] == status['awaited'])}"
        )
    return "\n".join(lines)
