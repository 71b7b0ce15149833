"""What every benchmark shares: its options, its rows, and a clock."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Options:
    seed: int
    """Fresh for each run unless given, so that no input is one that the code was tuned to."""
    testbed: Path | None = None
    """A folder of deliberation scenarios from BAIDD's generator."""
    released: Path | None = None
    """The Python of an environment that holds an earlier release of Moot."""


@dataclass(frozen=True)
class Row:
    feature: str
    interface: str
    """Python, command line or XMPP."""
    size: str
    moot: str
    peer: str = ""
    target: str = ""
    met: bool | None = None
    lead: float | None = None
    """How many times as fast as the peer. It puts the row in the manual's table and chart."""


def best_of(runs: int, work: Callable[[], object], clock: Callable[[], float] = time.perf_counter):
    """The seconds that the quickest of several runs took."""
    times = []
    for _ in range(runs):
        start = clock()
        work()
        times.append(clock() - start)
    return min(times)


def duration(seconds: float) -> str:
    unit, scale = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
    return f"{seconds * scale:,.{2 if seconds * scale < 10 else 0}f} {unit}"
