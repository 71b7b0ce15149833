"""Moot's own SPADE agent."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from os import PathLike, fspath
from typing import Any, Self

from moot_agents.xmpp import link
from moot_agents.xmpp.account import Account, LinkError
from moot_agents.xmpp.channel import Channel
from moot_agents.xmpp.client import Client
from moot_agents.xmpp.spade_base import BaseAgent

XMPP_PORT = 5222
MAX_PARTING_SECONDS = 30


class Agent(BaseAgent):
    """A SPADE agent that requires verified TLS, and logs in again soon after losing its link."""

    def __init__(
        self,
        jid: str,
        password: str,
        port: int = XMPP_PORT,
        *,
        server: tuple[str, int] | None = None,
        ca_file: str | PathLike[str] | None = None,
        connect_seconds: float = 20,
    ) -> None:
        super().__init__(jid, password, port)
        if server is None and port != XMPP_PORT:
            server = self.jid.domain, port
        authority = None if ca_file is None else fspath(ca_file)
        self.account = Account(jid, password, server, authority, connect_seconds=connect_seconds)
        self._keeper: asyncio.Task[None] | None = None

    @classmethod
    def for_account(cls, account: Account) -> Self:
        """An agent that logs in as this account says, which may be a temporary one."""
        agent = cls(account.jid, account.password)
        agent.account = account
        return agent

    async def __aenter__(self) -> Self:
        await self.start()
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.stop()

    async def start(self, auto_register: bool = False) -> None:
        """Log in, run `setup()` and start the behaviours, or raise `LinkError`.

        `auto_register` is ignored: only a temporary account is ever registered.
        """
        await super().start(auto_register=False)

    async def _make_client(self) -> Client:
        client = await link.make_client(replace(self.account, password=self.password))
        client.add_event_handler("session_start", self._announce)
        return client

    async def _connect(self) -> None:
        channel = Channel.of(self)
        await link.connect(self.client, self.account, self.account.connect_seconds)
        self._keeper = asyncio.create_task(self._stay_connected(channel))
        await channel.confirm()  # the server routes to us only once it has read our presence

    def _announce(self, event: object) -> None:
        """At the start of a session, send presence before any message, and request the roster."""
        presence = self.client.make_presence(ppriority=0)
        if known := self.presence.current_presence:
            presence = self.client.make_presence(
                known.show.value, known.status, known.priority, ptype=known.type.value
            )
        self.client.send_raw(str(presence))
        self.client.get_roster().add_done_callback(_ignore_failure)

    async def _stay_connected(self, channel: Channel) -> None:
        try:
            await link.stay_connected(self.client, self.account, channel.notice)
        except LinkError as error:
            self._keeper = None
            channel.fail(error)

    async def _disconnect(self) -> None:
        if self.client is None:
            return
        if self._keeper:
            self._keeper.cancel()
            self._keeper = None
        channel = Channel.of(self)
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(min(1 + channel.backlog_seconds, MAX_PARTING_SECONDS)):
                    await channel.confirm()  # so that the last messages are not cut off
        finally:
            await link.disconnect(self.client, self.account)


def _ignore_failure(request: asyncio.Future[Any]) -> None:
    """A server need not keep rosters, and a session may end before it answers."""
    if not request.cancelled():
        request.exception()
