"""Adapters from a channel to an agent's XMPP client, which is Moot's own or SPADE's."""

from collections.abc import Callable
from math import ceil
from typing import Any
from xml.etree.ElementTree import Element

from moot_agents.xmpp.client import Client

RECONNECT_SECONDS = 0.5


class OwnHooks:
    """The adapter for Moot's own client."""

    has_dropped = False

    def __init__(
        self, agent: Any, take: Callable[[Element], bool], heard: Callable[[], None]
    ) -> None:
        self.client: Client = agent.client
        self.client.take, self.client.on_data = take, heard

    def drop(self) -> None:
        self.client.drop()

    def allow_for(self, backlog_seconds: float) -> None:
        """Nothing to do: this client has no keepalive that could time out."""

    def renew(self, is_wanted: Callable[[], bool]) -> None:
        """Nothing to do: Moot's own agent reconnects by itself."""


class StockHooks:
    """The adapter for SPADE's client, which by itself takes over a minute to reconnect."""

    def __init__(
        self, agent: Any, take: Callable[[Element], bool], heard: Callable[[], None]
    ) -> None:
        self.client = client = agent.client
        self._presence, self._take, self._heard = agent.presence, take, heard
        self._keepalive = client.plugin["xep_0199"]
        self._added_seconds = 0
        self.has_dropped = self._was_displaced = False
        client.add_filter("in", self._filter)
        client.add_event_handler("stream_error", self._note_stream_error)

    def drop(self) -> None:
        self.has_dropped = True
        self.client.abort()

    def allow_for(self, backlog_seconds: float) -> None:
        """Keep SPADE's keepalive from ending a session whose ping waits behind our data."""
        self._keepalive.timeout += ceil(backlog_seconds) - self._added_seconds
        self._added_seconds = ceil(backlog_seconds)

    def renew(self, is_wanted: Callable[[], bool]) -> None:
        """Reconnect after a lost session, unless another login to the account displaced it."""
        if not self._was_displaced:
            self.client.loop.call_later(RECONNECT_SECONDS, self._connect, is_wanted)
        self.has_dropped = self._was_displaced = False

    def _connect(self, is_wanted: Callable[[], bool]) -> None:
        client = self.client
        if is_wanted() and not (client.is_connected() or client.is_connecting()):
            client.add_event_handler("session_start", self._restore_presence, disposable=True)
            client.connect(*client.custom_address or ())

    def _restore_presence(self, event: object) -> None:
        """SPADE begins each session with a blank presence, whatever the agent had set."""
        if known := self._presence.current_presence:
            self._presence.set_presence(known.type, known.show, known.status, known.priority)

    def _note_stream_error(self, error: Any) -> None:
        self._was_displaced = error["condition"] == "conflict"

    def _filter(self, stanza: Any) -> Any:
        self._heard()
        return None if self._take(stanza.xml) else stanza
