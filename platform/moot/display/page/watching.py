"""`moot run --watch`: a run followed in the browser, beside whatever else observes it."""

import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from moot.display.output import complain
from moot.display.page.live import LivePage
from moot.display.page.recorder import Recorder
from moot.display.page.visibility import Visibility
from moot.errors import MootError
from moot.files.scenario import Seating
from moot.verdict import Verdict
from moot_agents import Note
from moot_agents.observer import Observer
from moot_protocols import Dialogue


def watch(
    play: Callable[[Observer], Verdict], observer: Observer, seating: Seating, private: bool
) -> Verdict:
    """Serve the page during `play`, and after it until the user interrupts."""
    with LivePage() as page:
        complain(f"Watch at {page.url}")
        recorder = Recorder(page.publish, Visibility(private), seating)
        try:
            verdict = play(_Together(observer, recorder))
        except MootError as error:
            recorder.break_off(str(error))
            raise
        except KeyboardInterrupt:
            recorder.break_off("The run was interrupted.")
            raise
        recorder.end(verdict)
        with suppress(KeyboardInterrupt):
            complain(f"The page stays at {page.url} until you press Ctrl-C.")
            while True:
                time.sleep(3600)
    return verdict


class _Together(Observer):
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
