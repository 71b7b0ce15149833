"""Moot's messages on the connection of any SPADE agent."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable
from typing import Any, Protocol
from xml.etree.ElementTree import Element

from spade.presence import PresenceType

from moot_agents.xmpp.account import LinkError, Stanza
from moot_agents.xmpp.client import Client
from moot_agents.xmpp.gauge import TICK_SECONDS, Gauge
from moot_agents.xmpp.hooks import OwnHooks, StockHooks
from moot_agents.xmpp.spade_base import before_connecting
from moot_agents.xmpp.stanzas import is_envelope, read_stanza, write_stanza

PING_DELAY = 0.3
"""Seconds from a send to the ping that confirms it, so that one ping serves many sends."""
MAX_UNSENT_BYTES = 64_000_000

_PING = "<iq type='get' id='moot' to='{}'><ping xmlns='urn:xmpp:ping'/></iq>"


class Watcher(Protocol):
    """An object that a channel notifies of reconnections, warnings and a permanent failure."""

    def reconnected(self) -> None: ...

    def notice(self, text: str) -> None: ...

    def fail(self, error: LinkError) -> None: ...


class _Receipt:
    """The callbacks and futures that wait for the server to answer one ping."""

    def __init__(self) -> None:
        self.callbacks: list[Callable[[], None]] = []
        self.answers: list[asyncio.Future[bool]] = []

    def answer(self, is_read: bool) -> None:
        for answer in self.answers:
            if not answer.done():
                answer.set_result(is_read)


class Channel:
    """Sends and routes Moot's messages for one agent, and leaves all others to SPADE.

    It watches a stock agent's link only while that agent is in a dialogue. At other times it only
    takes Moot's messages, so that a late one does not reach the agent's own behaviours.
    """

    def __init__(self, agent: Any) -> None:
        self.jid: str = agent.jid.bare
        self.routes: dict[str, Callable[[Stanza], None]] = {}
        """For each conversation id, the function that gets its messages."""
        self.listeners: list[Callable[[Stanza], bool]] = []
        """Tried in order for an envelope with no route, until one returns True."""
        self.watchers: set[Watcher] = set()
        self.is_up = False
        self._failure: LinkError | None = None
        self._agent = agent
        self._domain: str = agent.jid.domain
        self._outbox: list[str] = []
        self._gauge = Gauge()
        self._pinged: deque[_Receipt] = deque()
        self._unpinged = _Receipt()
        self._ticker: asyncio.TimerHandle | None = None
        self._ping_timer: asyncio.TimerHandle | None = None
        self._is_ping_due = self._has_been_up = self._has_told_rate = False
        self._was_deaf = False
        self._attach()
        before_connecting(agent, self._attach)  # each start() makes a new client

    @classmethod
    def of(cls, agent: Any) -> "Channel":
        """The agent's one channel. Call it on the agent's loop, in `setup()` or later."""
        channel: Channel | None = getattr(agent, "_moot_channel", None)
        if channel is None:
            if agent.client is None:
                raise RuntimeError(f"{agent.jid} has no channel until it is started")
            channel = agent._moot_channel = cls(agent)
        channel._watch()  # the caller is about to use it
        return channel

    @property
    def failure(self) -> LinkError | None:
        """Why no dialogue can start: the link has failed permanently, or would bring no message."""
        return self._failure or self._deafness()

    def _deafness(self) -> LinkError | None:
        """A server passes on a message to an account only to its available clients whose priority
        is not negative (RFC 6121, section 8.5.2)."""
        presence = self._agent.presence.current_presence
        if presence and presence.type is PresenceType.UNAVAILABLE:
            cause = "is unavailable"
        elif presence and presence.priority < 0:
            cause = f"has the presence priority {presence.priority}"
        else:
            return None
        return LinkError(
            f"{self.jid} {cause}, so its server passes it no message for a dialogue; "
            "make it available, at a priority of 0 or more"
        )

    def send(self, to: str, performative: str, thread: str, body: str, chat: bool = False) -> None:
        """Send a message, or drop it if the link is down: peers ask again for what they miss."""
        if self.is_up:
            if not self._outbox:
                self._loop.call_soon(self._flush)
            chat = chat or to == self.jid  # Prosody discards a headline to the sender's account
            self._outbox.append(write_stanza(to, performative, thread, body, chat))

    def after_delivery(self, callback: Callable[[], None]) -> None:
        """Call back once the server has read all sent so far, or else after the next login."""
        if self._pinged and not (self._outbox or self._gauge.unpinged_bytes):
            self._pinged[-1].callbacks.append(callback)
        else:
            self._unpinged.callbacks.append(callback)
            self._ping_soon()

    async def confirm(self) -> bool:
        """Ping the server. True means that it has read all that was sent, and that all that it
        had for this agent has arrived. False means that the link is down."""
        if not self.is_up:
            return False
        if not self._unpinged.answers:
            self._loop.call_soon(self._ping_for_answers)
        answer: asyncio.Future[bool] = self._loop.create_future()
        self._unpinged.answers.append(answer)
        return await answer

    @property
    def is_throttled(self) -> bool:
        """Whether the server reads this connection slowly, or did in the last half minute."""
        return self.is_up and self._gauge.is_throttled

    @property
    def backlog_seconds(self) -> float:
        """The longest that a server may need to read all that has been sent."""
        self._flush()
        return self._gauge.backlog_seconds

    def notice(self, text: str) -> None:
        for watcher in tuple(self.watchers):
            self._call(watcher.notice, text)

    def fail(self, error: LinkError) -> None:
        self._failure = error
        if not self.watchers:
            logging.getLogger(__name__).error("%s", error)
        for watcher in tuple(self.watchers):
            self._call(watcher.fail, error)

    def _attach(self) -> None:
        self._lose_session()
        self._failure = None
        client = self._agent.client
        self._loop: asyncio.AbstractEventLoop = client.loop
        kind = OwnHooks if isinstance(client, Client) else StockHooks
        self._hooks = kind(self._agent, self._take, lambda: self._gauge.heard())

        def if_current(handler: Callable[[], None]) -> Callable[[object], None]:
            # SPADE's keepalive goes on reconnecting the client of an earlier start().
            return lambda _: handler() if client is self._hooks.client else None

        client.add_event_handler("session_start", if_current(self._begin_session))
        client.add_event_handler("disconnected", if_current(self._note_disconnection))
        if client.sessionstarted and client.is_connected():
            self._begin_session()

    def _begin_session(self) -> None:
        if self.is_up:
            return
        self.is_up, self._gauge = True, Gauge()
        overdue, self._unpinged = self._unpinged, _Receipt()
        if self._is_needed():
            self._watch()
        for callback in overdue.callbacks:
            self._call(callback)
        if self._has_been_up:
            for watcher in tuple(self.watchers):
                self._call(watcher.reconnected)
        self._has_been_up = True

    def _note_disconnection(self) -> None:
        if self.is_up:
            self._lose_session()
            hooks = self._hooks
            if hooks.has_dropped or self.listeners or self._is_needed():
                hooks.renew(lambda: hooks is self._hooks and self._agent.is_alive())

    def _is_needed(self) -> bool:
        """Whether it is Moot's job to notice a dead link."""
        return isinstance(self._hooks, OwnHooks) or bool(self.routes or self.watchers)

    def _watch(self) -> None:
        if self.is_up and not self._ticker:
            self._ticker = self._loop.call_later(TICK_SECONDS, self._tick)
            self._hooks.client.add_filter("out_sync", self._count)
            self._ping_soon()  # with nothing queued ahead of it, this ping times the round trip

    def _stop_watching(self) -> None:
        if self._ticker:
            self._ticker.cancel()
            self._ticker = None
            self._hooks.client.del_filter("out_sync", self._count)
            self._hooks.allow_for(0)

    def _lose_session(self) -> None:
        self.is_up = self._is_ping_due = False
        self._outbox.clear()
        self._stop_watching()
        if self._ping_timer:
            self._ping_timer.cancel()
        self._ping_timer = None
        receipts, self._unpinged = (*self._pinged, self._unpinged), _Receipt()
        self._pinged.clear()
        for receipt in receipts:
            receipt.answer(False)
            self._unpinged.callbacks += receipt.callbacks

    def _take(self, xml: Element) -> bool:
        """Handle a stanza if it is Moot's, and say whether it was."""
        if xml.tag != "{jabber:client}message":
            return self._take_answer(xml)
        stanza = read_stanza(xml)
        is_moots = is_envelope(stanza.body)
        if xml.get("type") == "error":  # a bounce looks like a message from the recipient
            return is_moots
        if route := self.routes.get(stanza.thread):
            self._call(route, stanza)  # whatever its body, so that a referee can say what is wrong
        elif is_moots:
            any(self._call(listener, stanza) for listener in tuple(self.listeners))
        return is_moots

    def _take_answer(self, xml: Element) -> bool:
        """Handle the server's answer to the oldest ping. False for any other stanza."""
        if not (
            self._pinged
            and xml.get("id") == "moot"
            and xml.get("type") in ("result", "error")
            and xml.get("from", self._domain) == self._domain
        ):
            return False
        receipt = self._pinged.popleft()
        self._gauge.answered()
        if self._gauge.rate and self.watchers and not self._has_told_rate:
            self._has_told_rate = True
            self.notice(
                f"the server has read only about {self._gauge.rate / 1000:.0f} kB/s from "
                f"{self.jid}, so dialogues are slow; docs/deploy.md says how to raise its limit"
            )
        receipt.answer(True)
        for callback in receipt.callbacks:
            self._call(callback)
        if self._is_ping_due and not self._pinged:
            self._ping()
        return True

    def _call(self, callback: Callable[..., object], *arguments: object) -> object:
        """Call and log any exception, so that one dialogue cannot end the shared connection."""
        try:
            return callback(*arguments)
        except Exception as error:
            context = {"message": f"Exception in {callback!r}", "exception": error}
            self._loop.call_exception_handler(context)
            return None

    def _count(self, stanza: Any) -> Any:
        """Count the bytes of the agent's other stanzas, since Moot's wait behind them."""
        if self._is_needed():
            self._gauge.wrote(len(str(stanza)))
            self._ping_soon()
        return stanza

    def _flush(self) -> None:
        if self._outbox:
            data = "".join(self._outbox).encode()
            self._outbox.clear()
            self._watch()
            self._gauge.wrote(len(data))
            self._ping_soon()
            self._write(data)

    def _write(self, data: bytes) -> None:
        transport = self._hooks.client.transport
        if transport.is_closing() or transport.get_write_buffer_size() > MAX_UNSENT_BYTES:
            self._hooks.drop()
        else:
            transport.write(data)

    def _ping_soon(self) -> None:
        if self.is_up and not (self._ping_timer or self._is_ping_due):
            self._ping_timer = self._loop.call_later(PING_DELAY, self._ping_when_free)

    def _ping_when_free(self) -> None:
        self._ping_timer, self._is_ping_due = None, True
        if not self._pinged:
            self._ping()

    def _ping_for_answers(self) -> None:
        if self._unpinged.answers:
            self._ping()

    def _ping(self) -> None:
        self._flush()
        if not self.is_up:
            return
        if self._ping_timer:
            self._ping_timer.cancel()
        self._ping_timer, self._is_ping_due = None, False
        self._pinged.append(self._unpinged)
        self._unpinged = _Receipt()
        self._gauge.pinged()
        self._write(_PING.format(self._domain).encode())

    def _tick(self) -> None:
        self._ticker = self._loop.call_later(TICK_SECONDS, self._tick)
        self._gauge.tick()
        self._hooks.allow_for(self._gauge.backlog_seconds)
        self._warn_of_deafness()
        if not self._is_needed():
            if not (self._pinged or self._ping_timer):  # the server has read all of Moot's data
                self._stop_watching()
        elif self._gauge.is_dead:
            self._hooks.drop()
        elif self._gauge.is_quiet and not self._pinged:
            self._ping()

    def _warn_of_deafness(self) -> None:
        # An agent that is stopping is unavailable too, but has killed its behaviours.
        is_running = any(not behaviour.is_killed() for behaviour in self._agent.behaviours)
        deafness = self._deafness() if is_running and (self.routes or self.listeners) else None
        if deafness and not self._was_deaf:
            logging.getLogger(__name__).warning("%s", deafness)
        self._was_deaf = bool(deafness)
