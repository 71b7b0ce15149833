"""Supervises a local run from a thread, for a caller that has an event loop."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from threading import Event
from typing import Any, cast

from moot.verdict import Verdict
from moot_agents.running.observer import Observer


async def in_thread(launch: Callable[[Observer, Event], Verdict], observer: Observer) -> Verdict:
    """If this is cancelled, the run's processes are gone before it returns."""
    stop, relay = Event(), cast(Observer, _Relay(observer))
    running = asyncio.ensure_future(asyncio.to_thread(launch, relay, stop))
    try:
        return await asyncio.shield(running)
    finally:
        stop.set()
        with suppress(Exception):
            await running


class _Relay:
    """Calls an observer on the loop, and waits, so that no move is added during the call."""

    def __init__(self, observer: Observer) -> None:
        self._observer, self._loop = observer, asyncio.get_running_loop()

    def __getattr__(self, name: str) -> Callable[..., None]:
        async def call(*arguments: Any) -> None:
            getattr(self._observer, name)(*arguments)

        return lambda *a: asyncio.run_coroutine_threadsafe(call(*a), self._loop).result()
