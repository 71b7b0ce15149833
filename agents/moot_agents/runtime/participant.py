"""The SPADE participant. It can be in several dialogues at once."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread
from typing import Any, TypeVar

from moot_agents.observer import Observer
from moot_agents.runtime.account import Account, Stanza
from moot_agents.runtime.attendance import Attendance
from moot_agents.runtime.journal import Minutes
from moot_agents.runtime.mind import Engagement
from moot_agents.runtime.spade_base import LinkedAgent
from moot_protocols.record import Signer

T = TypeVar("T")


class Participant(LinkedAgent):
    def __init__(
        self,
        account: Account,
        signer: Signer,
        observer: Observer | None = None,
        patience: float = 600,
    ) -> None:
        """`patience` is how many seconds to wait for a referee that has gone silent."""
        super().__init__(account, observer)
        self.signer, self.patience = signer, patience
        self.workers = Workers(self.loop)

    async def play(self, engagement: Engagement) -> Minutes:
        """Take part in a dialogue to its end; raises `LinkError`."""
        attendance = Attendance(engagement, self)
        if attendance.id in self.conversations:
            raise ValueError(f'this agent is already in "{attendance.id}"')
        attendance.attach_to(self)
        minutes: Minutes = await self.until(attendance.done)
        return minutes

    def receive(self, stanza: Stanza) -> None:
        attendance = self.conversations.get(stanza.thread)
        if attendance and stanza.sender == attendance.engagement.admission.referee:
            attendance.deliver(stanza)

    async def stop(self) -> None:
        await super().stop()
        self.workers.dismiss()


_Job = tuple[Callable[[], Any], "asyncio.Future[Any]"]


class Workers:
    """Threads for strategies, so that slow reasoning stalls neither the link nor another dialogue.

    Unlike those of `concurrent.futures`, one that is stuck does not keep the process alive.
    """

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self._loop = loop
        self._jobs: SimpleQueue[_Job | None] = SimpleQueue()
        self._threads = self._busy = 0

    def run(self, work: Callable[[], T]) -> "asyncio.Future[T]":
        self._busy += 1
        if self._busy > self._threads:
            self._threads += 1
            Thread(target=self._serve, name="moot-mind", daemon=True).start()
        result: asyncio.Future[T] = self._loop.create_future()
        self._jobs.put((work, result))
        return result

    def dismiss(self) -> None:
        for _ in range(self._threads):
            self._jobs.put(None)

    def _serve(self) -> None:
        while job := self._jobs.get():
            work, result = job
            try:
                settle, value = result.set_result, work()
            except Exception as error:
                settle, value = result.set_exception, error
            with suppress(RuntimeError):  # the loop has closed in the meantime
                self._loop.call_soon_threadsafe(self._finish, result, settle, value)

    def _finish(
        self, result: "asyncio.Future[Any]", settle: Callable[[Any], None], value: Any
    ) -> None:
        self._busy -= 1
        if not result.done():
            settle(value)
