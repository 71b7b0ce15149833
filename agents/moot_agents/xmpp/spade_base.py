"""A base class that lets a SPADE agent use another XMPP client.

This module holds every use of SPADE's private names.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import spade.agent
from pyjabber.plugins.xep_0363.upload_server import TEMP_DIR
from spade.behaviour import FSMBehaviour
from spade.presence import PresenceManager


def remove_upload_folder() -> None:
    """Importing SPADE makes an empty folder for pyjabber's uploads, and nothing removes it."""
    with suppress(OSError):
        Path(TEMP_DIR).rmdir()


def before_connecting(agent: Any, callback: Callable[[], None]) -> None:
    """Call back in each later `start()` of this agent, when its new client has yet to connect."""
    connect = agent._async_connect

    async def call_and_connect() -> None:
        callback()
        await connect()

    agent._async_connect = call_and_connect


class BaseAgent(spade.agent.Agent):  # type: ignore[misc]
    """A SPADE agent that runs on the loop that starts it, with a client that a subclass makes."""

    def __init__(self, jid: str, password: str, port: int) -> None:
        policy = asyncio.get_event_loop_policy()
        super().__init__(jid, password, port, verify_security=True)
        asyncio.set_event_loop_policy(policy)  # SPADE replaces the caller's
        with suppress(RuntimeError):
            self._use_running_loop()
        # Messages between the agents in SPADE's container would bypass XMPP.
        self.container.unregister(self.jid)
        self._membership = _Membership(self, self.container)
        self.set_container(self._membership)

    async def _make_client(self) -> Any:
        raise NotImplementedError

    async def _connect(self) -> None:
        raise NotImplementedError

    async def _disconnect(self) -> None:
        raise NotImplementedError

    def _use_running_loop(self) -> None:
        """SPADE keeps the first loop that it saw, which may be closed by now."""
        self.set_loop(asyncio.get_running_loop())
        asyncio.set_event_loop(self.loop)

    async def _async_start(self, auto_register: bool = False) -> None:
        if self.is_alive():
            return
        self._use_running_loop()
        await self._hook_plugin_before_connection()
        self.client = await self._make_client()
        self.client.add_event_handler("message", self._message_received)
        self.presence = PresenceManager(agent=self, approve_all=False)
        try:
            await self._async_connect()
            await self._hook_plugin_after_connection()
            await self.setup()
        except BaseException:
            await self._disconnect()
            raise
        self._membership.join()
        self._alive.set()
        for behaviour in self.behaviours:
            if not behaviour.is_running:
                self._start_behaviour(behaviour)

    def _start_behaviour(self, behaviour: Any) -> None:
        early = behaviour.queue
        behaviour.set_agent(self)  # this gives it the new presence manager, and an empty queue
        while not early.empty():
            behaviour.queue.put_nowait(early.get_nowait())
        if isinstance(behaviour, FSMBehaviour):
            for state in behaviour.get_states().values():
                state.set_agent(self)
        behaviour.start()

    async def _async_connect(self) -> None:
        await self._connect()

    async def _async_stop(self) -> None:
        for behaviour in tuple(self.behaviours):
            behaviour.kill()
        try:
            if self.web.is_started():
                await self.web.runner.cleanup()
            await self._disconnect()
        finally:
            self._membership.leave()
            self._alive.clear()


class _Membership:
    """Registers an agent in SPADE's container under a false JID.

    `spade.run` then stops the agent, but messages to its real JID go over XMPP.
    """

    def __init__(self, agent: BaseAgent, container: Any) -> None:
        self.jid = f"moot agent {id(agent)}"
        self._agent, self._container = agent, container

    def __getattr__(self, name: str) -> Any:
        return getattr(self._container, name)

    def join(self) -> None:
        self._container.register(self)

    def leave(self) -> None:
        self._container.unregister(self.jid)

    async def send(self, message: Any, behaviour: Any) -> None:
        await behaviour._xmpp_send(msg=message)

    async def stop(self) -> None:
        await self._agent.stop()

    def set_container(self, container: object) -> None:
        """The container calls this on its members."""

    def set_loop(self, loop: object) -> None:
        """The container calls this on its members."""
