"""Work that makes many objects and frees few."""

import gc


class collector_paused:
    """Collecting garbage in a growing heap takes more than linear time, and here finds none."""

    __slots__ = ("_was_collecting",)

    def __enter__(self) -> None:
        self._was_collecting = gc.isenabled()
        gc.disable()

    def __exit__(self, *raised: object) -> None:
        if self._was_collecting:
            gc.enable()
