"""The progress bar, which keeps to standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

from moot.display.output import complain
from moot_protocols.view import counted

SECONDS_BETWEEN_LINES = 10.0


class _Lines:
    """Where a bar cannot be redrawn, a long study says now and then how far it is."""

    def __init__(self, total: int) -> None:
        self._total, self._last = total, monotonic()

    def __call__(self, jobs: int, dialogues: int) -> None:
        if monotonic() - self._last >= SECONDS_BETWEEN_LINES:
            self._last = monotonic()
            complain(f"{jobs / self._total:.0%} done, after {counted(dialogues, 'dialogue')}.")


@contextmanager
def progress_bar(total: int, shown: bool | None) -> Iterator[Callable[[int, int], None]]:
    """Gives a function to call with the jobs and the dialogues done so far."""
    if shown is False:
        yield lambda jobs, dialogues: None
        return
    if shown is None and not (sys.stderr.isatty() or "ipykernel" in sys.modules):
        yield _Lines(total)
        return
    from rich.console import Console
    from rich.progress import Progress

    # In a notebook rich would need ipywidgets, but the cell's own stream can redraw a line.
    console = Console(stderr=True, force_jupyter=False, force_terminal=True)
    with Progress(console=console, transient=sys.stderr.isatty(), redirect_stdout=False) as bar:
        task = bar.add_task("Starting", total=total)
        yield lambda jobs, dialogues: bar.update(
            task, completed=jobs, description=f"{dialogues:,} dialogues"
        )
