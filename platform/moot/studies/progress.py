"""Shows the progress of a study on standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Thread

from moot.display.output import complain
from moot_protocols.prose import counted

SECONDS_BETWEEN_LINES = 10.0

Show = Callable[[int, int], None]
"""Takes the number of jobs, and of dialogues, done so far."""


@contextmanager
def progress_bar(total: int, shown: bool | None) -> Iterator[Show]:
    """By default a bar on a terminal or in a notebook, and elsewhere a line now and then."""
    if shown is False:
        yield lambda jobs, dialogues: None
    else:
        can_redraw = shown or sys.stderr.isatty() or "ipykernel" in sys.modules
        with (_bar if can_redraw else _lines)(total) as show:
            yield show


@contextmanager
def _lines(total: int) -> Iterator[Show]:
    """The lines come from a thread, so that they go on during a slow dialogue."""
    done, ended = (0, 0), Event()

    def show(jobs: int, dialogues: int) -> None:
        nonlocal done
        done = jobs, dialogues

    def report() -> None:
        while not ended.wait(SECONDS_BETWEEN_LINES):
            jobs, dialogues = done
            complain(f"{100 * jobs // total}% done, after {counted(dialogues, 'dialogue')}.")

    thread = Thread(target=report, name="moot-progress", daemon=True)
    thread.start()
    try:
        yield show
    finally:
        ended.set()
        thread.join()


@contextmanager
def _bar(total: int) -> Iterator[Show]:
    from rich.console import Console
    from rich.progress import Progress

    # In a notebook rich would need ipywidgets, but the cell's own stream can redraw a line.
    console = Console(stderr=True, force_jupyter=False, force_terminal=True)
    with Progress(console=console, transient=sys.stderr.isatty(), redirect_stdout=False) as bar:
        task = bar.add_task("Starting", total=total)
        yield lambda jobs, dialogues: bar.update(
            task, completed=jobs, description=f"{dialogues:,} dialogues"
        )
