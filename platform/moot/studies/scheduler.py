"""Shares jobs out: to this process, to one process a core, or to the user's executor."""

import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from time import sleep
from uuid import uuid4

import cloudpickle

from moot.collector import collect_seldom
from moot.errors import MootError, RunFailed, UsageError
from moot.studies.catalogue import Given
from moot.studies.plan import Plan
from moot.studies.playing import Batch, Played, launcher_for, loaded_code, play_batch, stage, work

ASSUMED_WORKERS = 32
"""An `Executor` does not say how many workers it has, so it is fed as if it had this many."""

JOBS_A_LAUNCH = 20
"""The smallest batch for a worker over XMPP, where starting its processes costs about as much."""


class Scheduler:
    """Has every job played, in batches, and passes each finished batch to `deliver`."""

    def __init__(
        self,
        plan: Plan,
        given: Sequence[Given],
        jobs: Iterable[int],
        deliver: Callable[[Batch], None],
    ) -> None:
        self._plan, self._given, self._deliver = plan, given, deliver
        self._waiting = deque(jobs)
        self._out: dict[Future[Batch], list[int]] = {}
        self._batch_size = 1
        self._suspects = 0
        """How many of the first waiting jobs were being played when a worker died."""

    def run(self, workers: int | None, executor: Executor | None) -> None:
        if executor is not None:
            self._run_on_executor(executor, workers or ASSUMED_WORKERS)
        elif workers == 1 or (workers is None and self._plan.spec.xmpp):
            self._run_here()
        else:
            self._run_on_pool(workers)

    def _run_here(self) -> None:
        with launcher_for(self._plan) as launcher:
            while self._waiting:
                jobs = self._take(self._batch_size)
                played: dict[int, list[Played]] = {}
                try:
                    played.update(play_batch(self._plan, jobs, self._scenarios_for(jobs), launcher))
                finally:  # an interruption keeps the part that was played
                    self._receive(jobs, Batch(played, loaded_code()))

    def _run_on_executor(self, executor: Executor, workers: int) -> None:
        spec = self._pickled_spec()
        try:
            self._feed(executor, workers, spec)
        except BrokenExecutor as error:
            raise RunFailed(f"the executor broke: {error}") from error
        finally:
            for future in self._out:
                future.cancel()

    def _run_on_pool(self, workers: int | None) -> None:
        import loky  # unlike the standard pool's, its workers never import `__main__`

        spec = self._pickled_spec()
        # A worker that is killed cannot delete its own temporary files.
        with TemporaryDirectory(prefix="moot-", ignore_cleanup_errors=True) as scratch:
            while self._waiting:
                size = min(workers or loky.cpu_count(), len(self._waiting))
                pool = loky.ProcessPoolExecutor(
                    size, initializer=_prepare, initargs=(os.getpid(),), env={"TMPDIR": scratch}
                )
                try:
                    with _interrupts_ignored():
                        pool.submit(int)  # starts the workers, which then ignore Ctrl-C too
                    self._feed(pool, size, spec)
                except BrokenExecutor:
                    self._find_culprit()
                finally:
                    pool.shutdown(kill_workers=bool(self._out))

    def _feed(self, executor: Executor, workers: int, spec: bytes) -> None:
        share = len(self._waiting) // workers + 1
        least = min(JOBS_A_LAUNCH, share) if self._plan.spec.xmpp else 1
        while self._waiting or self._out:
            while self._waiting and len(self._out) < (1 if self._suspects else 2 * workers):
                fair = len(self._waiting) // (2 * workers) + 1
                size = max(min(self._batch_size, fair), least)
                jobs = self._take(1 if self._suspects else size)
                try:
                    self._out[executor.submit(work, spec, jobs, self._scenarios_for(jobs))] = jobs
                except BrokenExecutor:
                    self._waiting.extendleft(reversed(jobs))
                    raise
            for future in wait(self._out, return_when=FIRST_COMPLETED).done:
                error = future.exception()
                if error and not isinstance(error, BrokenExecutor | MootError):
                    raise RunFailed(f"a worker failed: {type(error).__name__}: {error}") from error
                batch = future.result()
                self._receive(self._out.pop(future), batch)

    def _find_culprit(self) -> None:
        """A worker has died. Each job that was running is tried alone, until one kills a worker."""
        lost = sorted(job for jobs in self._out.values() for job in jobs)
        self._out.clear()
        if len(lost) != 1:
            self._waiting.extendleft(reversed(lost))
            self._suspects += len(lost)
            return
        job = self._plan.job(lost[0])
        given = self._scenarios_for(lost).get(job.scenario)
        roles = stage(self._plan, job.scenario, job.variant, given)
        runs = [Played(role, "the process that played it died") for role in roles]
        self._receive(lost, Batch({lost[0]: runs}, ()))

    def _take(self, size: int) -> list[int]:
        return [self._waiting.popleft() for _ in range(min(size, len(self._waiting)))]

    def _receive(self, jobs: list[int], batch: Batch) -> None:
        self._waiting.extendleft(reversed(jobs[len(batch.played) :]))
        self._batch_size = 2 * len(batch.played)
        self._suspects = max(0, self._suspects - 1)
        self._deliver(batch)

    def _scenarios_for(self, jobs: list[int]) -> dict[int, Given]:
        indices = (self._plan.job(number).scenario for number in jobs if self._given)
        return {index: self._given[index] for index in indices}

    def _pickled_spec(self) -> bytes:
        try:
            # The id stops a long-lived worker from reusing an earlier study's strategy files.
            return bytes(cloudpickle.dumps((self._plan.spec, uuid4())))
        except Exception as error:
            raise UsageError(
                f"the study cannot be sent to other processes ({error}); "
                "move the strategy to a file, or use workers=1"
            ) from error


def _prepare(parent: int) -> None:
    """A worker ends with its parent, or it would wait for ever once that has been killed."""
    collect_seldom()

    def watch() -> None:
        while os.getppid() == parent:
            sleep(0.5)
        os._exit(1)

    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _interrupts_ignored() -> Iterator[None]:
    """Ctrl-C reaches every process in the terminal, and only this one should act on it."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
