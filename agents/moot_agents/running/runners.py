"""Make a player's calls to its strategy, and hold them to the turn deadline."""

import weakref
from collections.abc import Awaitable, Callable, Sequence
from contextlib import closing, suppress
from functools import cached_property
from inspect import isawaitable
from queue import SimpleQueue
from threading import Lock, Thread
from time import monotonic
from typing import TYPE_CHECKING, Any, NamedTuple

from moot_agents.core.player import Call, Player, Seat
from moot_agents.core.referee import Referee
from moot_agents.running.watchdog import Watchdog
from moot_protocols import Move

if TYPE_CHECKING:  # a run with no `async` strategy starts sooner without it
    import asyncio


class Outcome(NamedTuple):
    """What came of a call."""

    result: Any = None
    error: BaseException | None = None


class Runner:
    """Times a player's calls, and reports to the player how each went."""

    def __init__(self, player: Player) -> None:
        self.player = player
        self._seconds = player.seat.terms.settings.turn_seconds
        self._due = 0.0

    def _next_call(self) -> Call | None:
        if (call := self.player.next_call()) and call.starts_clock:
            self._due = monotonic() + self._seconds
        return call

    def _report(self, call: Call, result: Any, error: BaseException | None) -> None:
        if monotonic() > self._due:
            self.player.overran(call)
        elif error is not None:
            self.player.raised(call, error)
        else:
            self.player.returned(call, result)


class BlockingRunner(Runner):
    """Calls the strategy in the caller's own thread, where a `Watchdog` can interrupt it."""

    def __init__(self, player: Player, watchdog: Watchdog | None = None) -> None:
        super().__init__(player)
        self._watchdog = watchdog or Watchdog(self._seconds)
        self._settle = Awaiter()

    def run(self) -> None:
        """Make calls until the player has none."""
        watchdog = self._watchdog
        while call := self._next_call():
            result = error = None
            try:
                try:
                    watchdog.due = self._due
                    result = call.function(*call.arguments)
                    if result is not None and call.kind != "setup" and _is_pending(result):
                        result, error = self._settle.outcome(result)
                finally:
                    watchdog.due = None
            except KeyboardInterrupt:
                raise
            except BaseException as raised:
                error = raised
            self._report(call, result, error)


def having_heard(seat: Seat, moves: Sequence[Move] = ()) -> Player:
    """A player whose strategy has heard these moves, and so is as it was after playing them."""
    player, referee = Player(seat), Referee(seat.protocol, seat.terms)
    for move in referee.hearing(moves)(seat.name):
        player.accept([move])
    BlockingRunner(player).run()
    return player


class LoopRunner(Runner):
    """Runs `async` methods on the caller's loop, and the others in a thread, which cannot block it.

    Hold `lock` to touch the player while calls may be running, and then call `wake`.
    """

    def __init__(self, player: Player, on_idle: Callable[[], None] = lambda: None) -> None:
        import asyncio

        super().__init__(player)
        self.lock = Lock()
        self.error: Exception | None = None
        """Why the player itself, and not its strategy, cannot go on."""
        self._on_idle = on_idle
        self._loop = asyncio.get_running_loop()
        self._call: Call | None = None
        self._jobs: SimpleQueue[Call | None] | None = None
        self._task: asyncio.Task[None] | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._is_closed = False

    @property
    def is_idle(self) -> bool:
        return self._call is None

    async def work(self) -> None:
        """Make calls until the player has none."""
        idle = self._loop.create_future()
        self._on_idle = lambda: None if idle.done() else idle.set_result(None)
        self.wake()
        if not self.is_idle:
            await idle
        if self.error:
            raise self.error

    def wake(self) -> None:
        """Go on with the player's calls, unless that is under way."""
        with self.lock:
            if self._call and not self.player.is_current(self._call):
                self._abandon()
            if self._call is None and not self._is_closed:
                self._advance()
                self._start()

    def close(self) -> None:
        """Abandon any call that is still running, and end `work`."""
        with self.lock:
            self._is_closed = True
            self._abandon()
        if self._timer:
            self._timer.cancel()
        self._on_idle()

    def _advance(self, outcome: Outcome | None = None) -> None:
        """Report the call that has ended, if any, and take the next. Needs the lock."""
        try:
            if self._call and outcome and self.player.is_current(self._call):
                self._report(self._call, *outcome)
            self._call = self._next_call()
        except Exception as error:
            self._call, self.error = None, error

    def _start(self) -> None:
        """Hand the call to the loop or the thread. Needs the lock, on the loop."""
        if not (call := self._call):
            return
        if call.is_async:
            self._task = self._loop.create_task(self._await(call))
        else:
            if self._jobs is None:
                self._jobs = SimpleQueue()
                # Unlike those of `concurrent.futures`, a daemon that is stuck lets the process end.
                Thread(target=self._serve, args=(self._jobs,), name="moot", daemon=True).start()
            self._jobs.put(call)
        if self._timer is None:
            self._timer = self._loop.call_later(self._due - monotonic(), self._check_time)

    def _abandon(self) -> None:
        if self._task:
            self._task.cancel()
        if self._jobs:
            self._jobs.put(None)
        self._call = self._task = self._jobs = None

    def _check_time(self) -> None:
        with self.lock:
            self._timer, call = None, self._call
            if call and monotonic() <= self._due:
                self._timer = self._loop.call_later(self._due - monotonic(), self._check_time)
            elif call:
                self._abandon()
                self._call = call
                self._advance(Outcome())
                self._start()
        if call and self.is_idle:
            self._on_idle()

    def _serve(self, jobs: "SimpleQueue[Call | None]") -> None:
        """The strategy's thread. It takes the next call itself, since waking the loop is slow."""
        while call := jobs.get():
            pending = None
            while call and not call.is_async:
                try:
                    outcome = Outcome(call.function(*call.arguments))
                except BaseException as error:
                    outcome = Outcome(error=error)
                if _is_pending(outcome.result):
                    pending = outcome.result
                    break
                with self.lock:
                    if call is not self._call:
                        return
                    self._advance(outcome)
                    call = self._call
            with suppress(RuntimeError):  # the loop has closed in the meantime
                self._loop.call_soon_threadsafe(self._resume, call, pending)

    def _resume(self, call: Call | None, pending: Awaitable[Any] | None) -> None:
        if self.is_idle:
            self._on_idle()
        elif call and call is self._call:
            self._task = self._loop.create_task(self._await(call, pending))

    async def _await(self, call: Call, pending: Awaitable[Any] | None = None) -> None:
        outcome = await _outcome_of(lambda: pending or call.function(*call.arguments))
        with self.lock:
            if call is not self._call:
                return
            self._task = None
            self._advance(outcome)
            self._start()
        if self.is_idle:
            self._on_idle()


def _is_pending(result: object) -> bool:
    return not (result is None or isinstance(result, Move)) and isawaitable(result)


async def _outcome_of(start: Callable[[], Awaitable[Any]]) -> Outcome:
    """A strategy's `CancelledError` or `SystemExit` is returned as its error, not raised."""
    try:
        return Outcome(await start())
    except (KeyboardInterrupt, GeneratorExit):
        raise
    except BaseException as error:
        return Outcome(error=error)


class Awaiter:
    """Gives code that is not `async` the value of a call to a strategy that may be.

    It has a loop of its own, since the caller's thread may be running a notebook's.
    """

    def __call__(self, result: Any) -> Any:
        value, error = self.outcome(result) if _is_pending(result) else (result, None)
        if error:
            raise error
        return value

    def outcome(self, pending: Awaitable[Any]) -> Outcome:
        import asyncio

        future = asyncio.run_coroutine_threadsafe(_outcome_of(lambda: pending), self._loop)
        try:
            return future.result()
        finally:
            future.cancel()

    @cached_property
    def _loop(self) -> "asyncio.AbstractEventLoop":
        import asyncio

        loop = asyncio.new_event_loop()
        Thread(target=_run_forever, args=(loop,), name="moot-strategy", daemon=True).start()
        weakref.finalize(self, loop.call_soon_threadsafe, loop.stop)
        return loop


def _run_forever(loop: "asyncio.AbstractEventLoop") -> None:
    with closing(loop):
        loop.run_forever()
