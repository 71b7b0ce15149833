"""Work that makes many objects and keeps most of them."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

ALLOCATIONS_PER_COLLECTION = 100_000
"""Python's default is 700 to 2,000."""


class collector_slowed:
    """Collects garbage less often inside a block. At the default rate the same live objects are
    scanned again and again, which takes up to half of the time."""

    __slots__ = ("_threshold",)

    def __enter__(self) -> None:
        threshold = gc.get_threshold()[0]
        # Only the outermost block, in whichever thread, restores it. 0 turns collection off.
        self._threshold = threshold if 0 < threshold < ALLOCATIONS_PER_COLLECTION else 0
        if self._threshold:
            gc.set_threshold(ALLOCATIONS_PER_COLLECTION)

    def __exit__(self, *raised: object) -> None:
        if self._threshold:
            gc.set_threshold(self._threshold)


@contextmanager
def collector_paused() -> Iterator[None]:
    """For a block that makes a bounded number of objects, and no cycles among them."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
