"""The progress bar, which keeps to standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_bar(total: int, shown: bool | None) -> Iterator[Callable[[int, int], None]]:
    """Gives a function to call with the jobs and the dialogues done so far."""
    if shown is None:
        shown = sys.stderr.isatty() or "ipykernel" in sys.modules
    if not shown:
        yield lambda jobs, dialogues: None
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
