"""What the referee and the participant share as SPADE agents.

This module holds every use of SPADE's private names.
"""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from pathlib import Path
from typing import Any, Self, TypeVar

from pyjabber.plugins.xep_0363.upload_server import TEMP_DIR
from spade.agent import Agent
from spade.behaviour import FSMBehaviour, State

from moot_agents.observer import Observer
from moot_agents.runtime.account import Account, Stanza
from moot_agents.runtime.link import Link
from moot_protocols import Protocol
from moot_protocols.acl import Content, Envelope

ADMISSION, CLOSING = "(admission)", "(closing)"

T = TypeVar("T")

with suppress(OSError):
    Path(TEMP_DIR).rmdir()  # importing SPADE makes this folder, and nothing removes it
logging.getLogger("spade").setLevel(logging.ERROR)


class LinkedAgent(Agent):  # type: ignore[misc]
    """An agent on a `Link`, with one behaviour for each conversation. Use it with `async with`."""

    def __init__(self, account: Account, observer: Observer | None = None) -> None:
        policy = asyncio.get_event_loop_policy()
        super().__init__(account.jid, account.password, verify_security=True)
        asyncio.set_event_loop_policy(policy)  # SPADE replaces the caller's
        # Registered agents in one process would bypass XMPP, and share a loop that may be stale.
        self.container.unregister(account.jid)
        self.set_loop(asyncio.get_running_loop())
        self.account = account
        self.observer = observer or Observer()
        self.link = Link(account, self.receive)
        self.conversations: dict[str, Any] = {}
        """Routing by dictionary: SPADE would try every behaviour's template on every message."""
        self._failure: asyncio.Future[BaseException] = self.loop.create_future()
        self._keeper: asyncio.Task[None] | None = None

    async def __aenter__(self) -> Self:
        await self.start()
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.stop()

    async def _async_start(self, auto_register: bool = False) -> None:
        await self.link.connect(self.account.connect_seconds)
        self._keeper = asyncio.create_task(self._stay_connected())
        self._alive.set()

    async def _async_stop(self) -> None:
        for conversation in list(self.conversations.values()):
            conversation.abandon()
        await self.link.close()
        if self._keeper:
            self._keeper.cancel()
        self._alive.clear()

    async def _stay_connected(self) -> None:
        try:
            while True:
                await self.link.watch()
                if not self.is_alive():
                    return
                self.observer.notice(f"{self.account.jid} lost its link, and is reconnecting")
                await self.link.connect(None)
                for conversation in self.conversations.values():
                    conversation.post(conversation.resume)
        except Exception as error:
            self.fail(error)

    @property
    def crowding(self) -> float:
        """How much longer to wait before an optional message. Among many dialogues each moves
        slowly, and repeating oneself at the usual pace would slow them further."""
        return max(1, len(self.conversations) / 5)

    def receive(self, stanza: Stanza) -> None:
        raise NotImplementedError

    def transmit(
        self, to: str, thread: str, protocol: str, content: Content, **fields: Any
    ) -> None:
        performative = fields.pop("performative", content.PERFORMATIVE)
        envelope = Envelope(
            version=1,
            sender=self.account.jid,
            receiver=to,
            protocol=protocol,
            content=content,
            **fields,
        )
        self.link.send(to, performative, thread, envelope.body())

    def fail(self, error: BaseException) -> None:
        """Give up altogether. SPADE itself would only log the error and carry on."""
        if not self._failure.done():
            self._failure.set_result(error)

    async def until(self, awaitable: Awaitable[T]) -> T:
        """Await something, unless the agent fails first."""
        wanted = asyncio.ensure_future(awaitable)
        await asyncio.wait((wanted, self._failure), return_when=asyncio.FIRST_COMPLETED)
        if wanted.done():
            return wanted.result()
        wanted.cancel()
        raise self._failure.result()


Event = Callable[[], Coroutine[Any, Any, None] | None]


class Conversation(FSMBehaviour):  # type: ignore[misc]
    """One dialogue as a state machine: admission, the protocol's own stages, and closing.

    Messages and timers alike are events in one queue, so no two ever interleave.
    """

    def __init__(self, id: str, protocol: Protocol) -> None:
        super().__init__()
        self.id, self.protocol = id, protocol
        self.done: asyncio.Future[Any] = asyncio.get_running_loop().create_future()
        self._trail: deque[str] = deque()
        self._latest = ADMISSION
        self._timers: dict[Event, asyncio.TimerHandle] = {}
        self.add_state(ADMISSION, _Stage(self), initial=True)
        self.add_state(CLOSING, _Stage(self))
        self.add_transition(ADMISSION, next(iter(protocol.stages)))
        self.add_transition(ADMISSION, CLOSING)
        for stage, successors in protocol.stages.items():
            self.add_state(stage, _Stage(self))
            for successor in (*successors, CLOSING):
                self.add_transition(stage, successor)

    def attach_to(self, agent: LinkedAgent) -> None:
        agent.conversations[self.id] = self
        agent.add_behaviour(self)
        self.post(self.resume)

    def resume(self) -> Coroutine[Any, Any, None] | None:
        """Pick the conversation up: at the start, and whenever the link has been renewed."""
        raise NotImplementedError

    async def conclude(self) -> Any:
        """The work of the closing state; its result is that of `done`."""
        raise NotImplementedError

    def post(self, event: Event) -> None:
        self.queue.put_nowait(event)

    def set_timer(self, seconds: float, event: Event) -> None:
        """Post an event later, in place of any earlier timer for it."""
        if earlier := self._timers.get(event):
            earlier.cancel()
        self._timers[event] = self.agent.loop.call_later(seconds, self.post, event)

    def enter(self, *stages: str) -> None:
        """Follow the dialogue through these stages."""
        for stage in stages:
            if stage != self._latest:
                self._trail.append(stage)
                self._latest = stage

    def abandon(self) -> None:
        self.done.cancel()
        self.post(lambda: None)

    async def run_stage(self) -> str | None:
        """Handle events until the stage changes, and name the next."""
        if self.current_state == CLOSING:
            result = await self.conclude()
            if not self.done.done():
                self.done.set_result(result)
        while not self._trail and not self.done.done():
            if pending := (await self.queue.get())():
                await pending
        if self.done.done():
            return None
        stage = self._trail.popleft()
        if stage not in self._transitions[self.current_state]:
            raise RuntimeError(
                f"{self.protocol.name} has no stage {stage} after {self.current_state}"
            )
        return stage

    def wind_up(self, error: Exception | None) -> None:
        for timer in self._timers.values():
            timer.cancel()
        self._timers.clear()
        del self.agent.conversations[self.id]
        if error and not self.done.done():
            self.done.set_exception(error)


class _Stage(State):  # type: ignore[misc]
    def __init__(self, conversation: Conversation) -> None:
        super().__init__()
        self._conversation = conversation

    async def run(self) -> None:
        error = None
        try:
            # Set on every visit: SPADE would otherwise repeat the last transition.
            self.set_next_state(await self._conversation.run_stage())
        except Exception as failure:
            self.set_next_state(None)
            error = failure
        if self.next_state is None:
            self._conversation.wind_up(error)
