"""What the referee's and the participant's behaviours share: running a table, and a result."""

import asyncio
import logging
from collections import deque
from collections.abc import Iterable
from time import monotonic
from typing import Any, Generic, TypeVar

from spade.behaviour import FSMBehaviour, State

from moot_agents.core.machines import Event, Table
from moot_agents.errors import RunFailed
from moot_agents.running.observer import Observer
from moot_agents.xmpp.account import Stanza
from moot_agents.xmpp.channel import Channel
from moot_protocols.acl import Content, Envelope

R = TypeVar("R")

Arrival = tuple[Event, *tuple[Any, ...]]
"""An event, and the arguments for its action."""


class Stopped(RunFailed):
    """The behaviour was ended without leaving its dialogue, which can be resumed."""


class TableState(State):  # type: ignore[misc]
    """A row of the table, as SPADE runs it. An error or a cancellation ends the behaviour, where
    SPADE would repeat the last transition, log the error, and run on."""

    def __init__(self, conversation: "Conversation[Any]") -> None:
        super().__init__()
        self._conversation = conversation

    async def run(self) -> None:
        self.set_next_state(None)
        try:
            self.set_next_state(await self._conversation.follow_row())
        except Exception as error:
            self._conversation.fail(error)
        except asyncio.CancelledError:
            self._conversation.kill()
            raise


class Conversation(FSMBehaviour, Generic[R]):  # type: ignore[misc]
    """One dialogue as a behaviour of any SPADE agent. No other behaviour gets its messages.

    A subclass has the action `enter`, which comes first, and each action that its table names.
    """

    def __init__(self, table: Table, observer: Observer) -> None:
        super().__init__()
        for index, (state, row) in enumerate(table.items()):
            self.add_state(state.value, TableState(self), initial=not index)
            for following in dict.fromkeys(t.state for t in row.values() if t.state):
                self.add_transition(state.value, following.value)
        self._table = table
        self._action: tuple[str | None, list[Any]] = "enter", []
        self.observer = observer
        self.id = self.protocol_name = ""
        self.channel: Channel
        self.ended = asyncio.Event()
        self._inbox: deque[Stanza | Arrival] = deque()
        self._arrival: asyncio.Future[None] | None = None
        self._timers: dict[Event, tuple[float, asyncio.TimerHandle]] = {}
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

    async def follow_row(self) -> str | None:
        """Act on events until one leads to another state, and return that. None if it is final."""
        row, following = self._table[self.current_state], None
        while not following:
            (action, arguments), self._action = self._action, (None, [])
            if action and (pending := getattr(self, action)(*arguments)):
                await pending
            if not row:
                return None
            condition = next(filter(row.__contains__, self.conditions()), None)
            event, *arguments = (condition,) if condition else await self._next_arrival()
            if event and event in row:
                action, following = row[event]
                self._action = action, arguments
        return following.value

    def conditions(self) -> Iterable[Event]:
        raise NotImplementedError

    def read(self, arrival: Stanza | Arrival) -> Arrival | None:
        """The event that a message or a timer amounts to, if any."""
        raise NotImplementedError

    def deliver(self, stanza: Stanza) -> None:
        raise NotImplementedError

    def reconnected(self) -> None:
        self.post((Event.RECONNECTED,))

    def notice(self, text: str) -> None:
        self.observer.notice(text)

    def post(self, arrival: Stanza | Arrival) -> None:
        self._inbox.append(arrival)
        if self._arrival and not self._arrival.done():
            self._arrival.set_result(None)

    def set_timer(self, event: Event, seconds: float) -> None:
        """Post an event in at most so long. Keeping an earlier timer is cheaper than moving it, so
        whoever gets the event checks the time."""
        due, (earlier, handle) = monotonic() + seconds, self._timers.get(event, (None, None))
        if earlier is None or due < earlier:
            if handle:
                handle.cancel()
            loop = asyncio.get_running_loop()
            self._timers[event] = due, loop.call_later(seconds, self._fire_timer, event)

    def _fire_timer(self, event: Event) -> None:
        del self._timers[event]
        self.post((event,))

    async def _next_arrival(self) -> Arrival | tuple[None]:
        """Wait for a message or a timer; raises `RunFailed` once the behaviour has ended."""
        if len(self._inbox) > 1:
            await asyncio.sleep(0)  # a backlog in one dialogue must not hold up the others
        if not (self._inbox or self.ended.is_set()):
            self._arrival = asyncio.get_running_loop().create_future()
            await self._arrival
        if self.ended.is_set():
            raise RunFailed("the behaviour has ended")
        return self.read(self._inbox.popleft()) or (None,)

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
        self.post((Event.DEADLINE,))  # wakes `_next_arrival`, which then raises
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
