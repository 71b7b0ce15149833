"""What the installed packages offer under Moot's entry point groups."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.metadata import EntryPoints, entry_points
from typing import Any

from moot.errors import UsageError


def installed(group: str) -> EntryPoints:
    return _entry_points().select(group=f"moot.{group}")


_entry_points = cache(entry_points)  # one scan of the installed packages serves every group


def registered(group: str, name: str) -> list[Any]:
    """What the installed packages offer for one protocol under the group `moot.<group>`."""
    found = []
    for point in installed(group).select(name=name):
        with importing(point.value):
            found.append(point.load())
    return found


@contextmanager
def importing(home: str) -> Iterator[None]:
    """Turn a failure in the user's code into one line."""
    try:
        yield
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        where = "" if frame.filename.startswith("<") else f" ({frame.filename}:{frame.lineno})"
        raise UsageError(f"cannot load {home}: {type(error).__name__}: {error}{where}") from error
