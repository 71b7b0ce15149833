"""Reads the keyboard, while a prompt from a forfeited turn may still be waiting in a thread."""

import _thread
import select
import signal
import sys
from contextlib import suppress
from threading import Event, Lock
from typing import NoReturn

with suppress(ImportError):
    import readline  # noqa: F401  (importing it gives `input` editing and history)


class Overtaken(Exception):
    """Raised in a prompt whose turn has passed. Its line goes to the latest prompt."""


class Keyboard:
    """Reads lines for one prompt at a time."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._latest = object()
        self._unclaimed: str | None = None

    def ask(self, prompt: str) -> str:
        """The next line. A prompt still waiting from a forfeited turn hands its line over."""
        ticket = self._latest = object()
        if self._lock.locked():
            print(prompt, end="", flush=True)
        with self._lock:
            line, self._unclaimed = self._unclaimed, None
            if line is None:
                line = _read(prompt)
            if ticket is not self._latest:
                self._unclaimed = line
                raise Overtaken
            return line.strip()


def has_typed() -> bool:
    """Whether a person has typed a line that is yet to be read. A script's lines do not count."""
    if sys.platform == "win32":
        import msvcrt

        return msvcrt.kbhit()
    return sys.stdin.isatty() and bool(select.select([sys.stdin], [], [], 0)[0])


def _read(prompt: str) -> str:
    try:
        line = input(prompt)
    except EOFError:
        leave()
    if not sys.stdin.isatty():
        print()
    return line


def leave() -> NoReturn:
    """End the program as Ctrl-C would, from whichever thread the seat runs in."""
    _thread.interrupt_main(signal.SIGTERM)  # the parent process may have had SIGINT ignored
    while True:
        Event().wait(0.1)
