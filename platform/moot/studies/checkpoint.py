"""Keeps the results of a study until it is complete, so that an interrupted one can resume.

They are used again only by a study with the same fingerprint, and only while every file of code
that the workers had loaded is unchanged.
"""

import hashlib
import io
import json
import os
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from time import time

import cloudpickle

from moot.display.output import complain
from moot.studies.catalogue import Given
from moot.studies.plan import Plan
from moot.studies.playing import Batch, Played

KEPT_SECONDS = 30 * 24 * 3600
_UUID = re.compile("[0-9a-f]{12}4[0-9a-f]{3}[89ab][0-9a-f]{15}")


class Checkpoint:
    """The finished jobs of a study, kept in a file so that it can resume."""

    def __init__(self, plan: Plan, given: Sequence[Given]) -> None:
        cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        self._stamped: set[str] = set()
        self._path: Path | None = None
        with suppress(Exception):  # what cannot be pickled can still run here, but not resume
            self._path = cache / "moot" / "studies" / f"{_fingerprint(plan, given)}.jsonl"

    def restore(self) -> dict[int, list[Played]]:
        played: dict[int, list[Played]] = {}
        if self._path is None or not os.access(self._path, os.R_OK):
            return played
        for line in self._path.read_bytes().splitlines():
            try:
                stamps, jobs = json.loads(line)
            except ValueError:  # cut short by the interruption
                continue
            if any(_stamp(file) != stamp for file, stamp in stamps.items()):
                complain("The code has changed since this study was interrupted; starting afresh.")
                self.discard()
                return {}
            played |= {int(job): [Played(*run) for run in runs] for job, runs in jobs.items()}
        return played

    def add(self, batch: Batch) -> None:
        if self._path is None:
            return
        stamps = {file: _stamp(file) for file in batch.code if file not in self._stamped}
        try:
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with self._path.open("a") as file:
                file.write("\n" + json.dumps([stamps, batch.played]))
        except OSError as error:
            complain(f"{self._path.parent}: {error.strerror}, so this study cannot be resumed.")
            self._path = None
        self._stamped.update(stamps)

    def discard(self) -> None:
        """Delete these results, and any that were abandoned long ago."""
        with suppress(OSError):
            for path in self._path.parent.glob("*.jsonl") if self._path else ():
                if path == self._path or path.stat().st_mtime < time() - KEPT_SECONDS:
                    path.unlink()


def _stamp(file: str) -> list[int] | None:
    try:
        status = Path(file).stat()
    except OSError:  # as when only a worker on another host has it
        return None
    return [status.st_mtime_ns, status.st_size]


def _fingerprint(plan: Plan, given: Sequence[Given]) -> str:
    modules = [sys.modules.get(strategy.__module__) for strategy in plan.classes.values()]
    homes = [getattr(module, "__file__", None) for module in modules]
    pickled = io.BytesIO()
    _StablePickler(pickled).dump((plan.spec, repr(given), homes, str(Path.cwd()), sys.executable))
    return hashlib.sha256(pickled.getvalue()).hexdigest()[:32]


class _StablePickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Gives a script's classes, with their code and the globals they use, the same bytes each run.

    To do so it leaves out cloudpickle's random id for each class, and sorts sets.
    """

    def persistent_id(self, value: object) -> bytes | None:
        if type(value) is str:
            return b"" if _UUID.fullmatch(value) else ascii(value).encode()
        if isinstance(value, set | frozenset):
            return ascii(sorted(map(repr, value))).encode()
        return None
