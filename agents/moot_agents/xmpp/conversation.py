"""What the referee's and the participant's behaviours share: an inbox, timers and a result."""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from enum import Enum, auto
from functools import wraps
from time import monotonic
from typing import Any, Generic, TypeVar

from spade.behaviour import FSMBehaviour, State

from moot_agents.errors import RunFailed
from moot_agents.observer import Observer
from moot_agents.xmpp.account import Stanza
from moot_agents.xmpp.channel import Channel
from moot_protocols.acl import Content, Envelope

R = TypeVar("R")
C = TypeVar("C", bound="Conversation[Any]")
S = TypeVar("S", bound="Step[Any]")


class Stopped(RunFailed):
    """The behaviour was ended without leaving its dialogue, which can be resumed."""


class Signal(Enum):
    """An event that is not a message."""

    RECONNECTED = auto()
    DEADLINE = auto()
    REMINDER = auto()
    PLAYER = auto()


class Step(State, Generic[C]):  # type: ignore[misc]
    """A state of a conversation. Its `run` is marked `@step`, and returns the next state."""

    def __init__(self, conversation: C) -> None:
        super().__init__()
        self.conversation = conversation


def step(
    run: Callable[[S], Awaitable[type[Step[Any]] | None]],
) -> Callable[[S], Coroutine[Any, Any, None]]:
    """Wrap a state's `run`, so that it returns the next state, and an error or a cancellation ends
    the behaviour. SPADE would repeat the last transition, log the error, and run on."""

    @wraps(run)
    async def guarded(self: S) -> None:
        self.set_next_state(None)
        try:
            if following := await run(self):
                self.set_next_state(following.__name__)
        except Exception as error:
            self.conversation.fail(error)
        except asyncio.CancelledError:
            self.conversation.kill()
            raise

    return guarded


class Conversation(FSMBehaviour, Generic[R]):  # type: ignore[misc]
    """One dialogue as a behaviour of any SPADE agent. No other behaviour gets its messages."""

    def __init__(
        self, transitions: Mapping[type[Step[Any]], tuple[type[Step[Any]], ...]], observer: Observer
    ) -> None:
        super().__init__()
        for index, (state, successors) in enumerate(transitions.items()):
            self.add_state(state.__name__, state(self), initial=not index)
            for successor in successors:
                self.add_transition(state.__name__, successor.__name__)
        self.observer = observer
        self.id = self.protocol_name = ""
        self.channel: Channel
        self.ended = asyncio.Event()
        self._inbox: deque[Stanza | Signal] = deque()
        self._arrival: asyncio.Future[None] | None = None
        self._timers: dict[Signal, tuple[float, asyncio.TimerHandle]] = {}
        self._settled = asyncio.Event()
        self._result: R | None = None
        self._error: BaseException | None = None
        self._is_awaited = False

    def __str__(self) -> str:
        """SPADE's web UI finds a behaviour by this, and shows its state only if it has "FSM"."""
        return f"FSMBehaviour/{type(self).__name__}:{self.id}"

    def connect(self, id: str, protocol_name: str) -> None:
        """Route this dialogue's messages to this behaviour."""
        self.channel = Channel.of(self.agent)
        if id in self.channel.routes:
            raise RunFailed(f'{self.channel.jid} is already in the dialogue "{id}"')
        self.id, self.protocol_name = id, protocol_name
        self.channel.routes[id] = self.deliver
        self.channel.watchers.add(self)
        if self.channel.failure:
            raise self.channel.failure

    def match(self, message: object) -> bool:
        return False  # SPADE would give a behaviour with no template every message

    @property
    def crowding(self) -> float:
        """The factor by which retries and announcements are delayed: 1 for up to five dialogues.

        An agent in many dialogues is slow in each, and the usual retries would add to its load.
        """
        return max(1, len(self.channel.routes) / 5)

    def transmit(self, to: str, content: Content, chat: bool = False, **fields: Any) -> None:
        transmit(self.channel, to, self.id, self.protocol_name, content, chat, **fields)

    # Events

    def deliver(self, stanza: Stanza) -> None:
        self.post(stanza)

    def reconnected(self) -> None:
        self.post(Signal.RECONNECTED)

    def notice(self, text: str) -> None:
        self.observer.notice(text)

    def post(self, event: Stanza | Signal) -> None:
        self._inbox.append(event)
        if self._arrival and not self._arrival.done():
            self._arrival.set_result(None)

    def set_timer(self, signal: Signal, seconds: float) -> None:
        """Post a signal in at most so long. Keeping an earlier timer is cheaper than moving it, so
        whoever gets the signal checks the time."""
        due, (earlier, handle) = monotonic() + seconds, self._timers.get(signal, (None, None))
        if earlier is None or due < earlier:
            if handle:
                handle.cancel()
            loop = asyncio.get_running_loop()
            self._timers[signal] = due, loop.call_later(seconds, self._fire_timer, signal)

    def _fire_timer(self, signal: Signal) -> None:
        del self._timers[signal]
        self.post(signal)

    async def next_event(self) -> Stanza | Signal:
        """Wait for a message or a signal; raises `RunFailed` once the behaviour has ended."""
        if len(self._inbox) > 1:
            await asyncio.sleep(0)  # a backlog in one dialogue must not hold up the others
        if not (self._inbox or self.ended.is_set()):
            self._arrival = asyncio.get_running_loop().create_future()
            await self._arrival
        if self.ended.is_set():
            raise RunFailed("the behaviour has ended")
        return self._inbox.popleft()

    def take_stanzas(self) -> list[Stanza]:
        """Remove and return the waiting messages, and leave the signals."""
        events, self._inbox = self._inbox, deque(e for e in self._inbox if isinstance(e, Signal))
        return [event for event in events if isinstance(event, Stanza)]

    # The end

    async def result(self) -> R:
        """Wait for the dialogue to close; raises `RunFailed`. Cancelling this calls `leave`."""
        self._is_awaited = True
        try:
            await self._settled.wait()
        except asyncio.CancelledError:
            self.leave()
            raise
        if self._error:
            raise self._error
        assert self._result is not None
        return self._result

    def succeed(self, result: R) -> None:
        self._result = result
        self._settled.set()

    def fail(self, error: BaseException) -> None:
        if not (self._settled.is_set() or self._is_awaited):
            logging.getLogger("moot").error('the dialogue "%s" failed: %s', self.id, error)
        self.kill(error)

    def leave(self) -> None:
        """Leave the dialogue permanently; subclasses tell the other side. By contrast, a dialogue
        can be resumed after `kill` or the agent's `stop`."""
        self.kill(RunFailed(f'the dialogue "{self.id}" was left before its end'))

    def kill(self, exit_code: Any = None) -> None:
        super().kill(exit_code)
        if self.ended.is_set():
            return
        self.ended.set()
        if not self._settled.is_set():
            stopped = Stopped(f'the agent stopped before the dialogue "{self.id}" ended')
            self._error = exit_code if isinstance(exit_code, BaseException) else stopped
            self._settled.set()
        for _, handle in self._timers.values():
            handle.cancel()
        if self.id:
            del self.channel.routes[self.id]
            self.channel.watchers.discard(self)
        self.post(Signal.DEADLINE)  # wakes `next_event`, which then raises
        self.release()

    def release(self) -> None:
        """Free the dialogue's resources. Called when the behaviour ends."""


def transmit(
    channel: Channel,
    to: str,
    id: str,
    protocol_name: str,
    content: Content,
    chat: bool = False,
    performative: str = "",
    **fields: Any,
) -> None:
    """Wrap content in an envelope, and send it in the conversation `id`."""
    envelope = Envelope(
        version=1,
        sender=channel.jid,
        receiver=to,
        protocol=protocol_name,
        content=content,
        **fields,
    )
    channel.send(to, performative or content.PERFORMATIVE, id, envelope.body(), chat)
