"""Holds strategies to the turn deadline when they run in the caller's own thread."""

import signal
import threading
from time import monotonic
from typing import Any, Self


class Overdue(BaseException):
    """Not an `Exception`, so that a strategy's own handlers let it pass."""


class Watchdog:
    """Interrupts a late call where the timer signal is free to use: on POSIX, in the main thread.

    Elsewhere a late call runs to its end and is then found late.
    """

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self.due: float | None = None
        """When the call that is running must end; None between calls."""
        self._displaced: Any = None

    def __enter__(self) -> Self:
        in_main = threading.current_thread() is threading.main_thread()
        if in_main and hasattr(signal, "setitimer") and not signal.getitimer(signal.ITIMER_REAL)[0]:
            # A steady tick is cheaper than arming a timer for each call.
            tick = min(max(self._seconds / 10, 0.01), 1)
            self._displaced = signal.signal(signal.SIGALRM, self._tick) or signal.SIG_DFL
            signal.setitimer(signal.ITIMER_REAL, tick, tick)
        return self

    def __exit__(self, *exception: object) -> None:
        if self._displaced is not None:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, self._displaced)

    def _tick(self, *signal_and_frame: object) -> None:
        if self.due is not None and monotonic() > self.due:
            self.due = None
            raise Overdue
