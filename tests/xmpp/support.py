"""Agents, watchers and a relay for the tests of the XMPP layer."""

import asyncio
from contextlib import asynccontextmanager, suppress
from dataclasses import replace

import spade
from spade.behaviour import CyclicBehaviour, OneShotBehaviour
from spade.container import Container
from spade.message import Message

from moot_agents.xmpp.agent import Agent
from moot_agents.xmpp.channel import Channel
from tests.servers import LOOPBACK

USERS = ("ann", "ben", "cleo", "dan")
ANN, BEN, CLEO, DAN = (f"{user}@localhost" for user in USERS)
ENVELOPE = '{"version": 1, "protocol": "deliberation", "content": {"kind": "join"}}'


async def soon(awaitable, seconds=10):
    return await asyncio.wait_for(awaitable, seconds)


def own(server, user, port=None, kind=Agent, **changes):
    if port:
        changes["server"] = LOOPBACK, port
    return kind.for_account(replace(server.account(user), **changes))


@asynccontextmanager
async def stock(server, user, port=None):
    """A stock SPADE agent after its default start-up, once the server has read its presence."""
    policy = asyncio.get_event_loop_policy()
    Container().reset()
    asyncio.set_event_loop_policy(policy)
    asyncio.set_event_loop(asyncio.get_running_loop())
    agent = spade.agent.Agent(f"{user}@localhost", server.password(user), port or server.address[1])
    await soon(agent.start())
    try:
        await settled(agent)
        yield agent
    finally:
        await agent.stop()


async def settled(agent):
    """Wait until the server has read all that the agent gave slixmpp to send."""
    await soon(agent.client.plugin["xep_0199"].ping())


def route(agent, thread="dinner"):
    stanzas = asyncio.Queue()
    Channel.of(agent).routes[thread] = stanzas.put_nowait
    return stanzas


def delivery(channel):
    delivered = asyncio.Event()
    channel.after_delivery(delivered.set)
    return delivered.wait()


class Inbox(CyclicBehaviour):
    def __init__(self, agent=None, template=None):
        super().__init__()
        self.messages = asyncio.Queue()
        if agent:
            agent.add_behaviour(self, template)

    async def run(self):
        if message := await self.receive(0.05):
            self.messages.put_nowait(message)

    async def next(self):
        return await soon(self.messages.get())


async def say(agent, to, body, **metadata):
    """Send as a user's behaviour does."""
    sent = asyncio.Event()

    class Say(OneShotBehaviour):
        async def run(self):
            await self.send(Message(to, body=body, metadata=metadata))
            sent.set()

    agent.add_behaviour(Say())
    await soon(sent.wait())


class Watcher:
    def __init__(self, agent):
        self.logins, self.notices, self.failures = (asyncio.Queue() for _ in range(3))
        Channel.of(agent).watchers.add(self)

    def reconnected(self):
        self.logins.put_nowait(None)

    def notice(self, text):
        self.notices.put_nowait(text)

    def fail(self, error):
        self.failures.put_nowait(error)


class Relay:
    """Passes connections on to a server. It can cut them, or lose their data."""

    def __init__(self, server):
        self._target = server.address
        self._writers, self._silenced, self._tasks = [], set(), []

    async def __aenter__(self):
        self._listener = await asyncio.start_server(self._serve, LOOPBACK, 0)
        self.address = self._listener.sockets[0].getsockname()
        return self

    async def __aexit__(self, *exception):
        self._listener.close()
        self.cut()
        await soon(asyncio.gather(*self._tasks))

    def cut(self):
        for writer in self._writers:
            writer.transport.abort()

    def silence(self):
        self._silenced.update(self._writers)

    async def _serve(self, reader, writer):
        self._tasks.append(asyncio.current_task())
        far_reader, far_writer = await asyncio.open_connection(*self._target)
        self._writers += writer, far_writer
        await asyncio.gather(self._pass(reader, far_writer), self._pass(far_reader, writer))

    async def _pass(self, reader, writer):
        with suppress(OSError):
            while data := await reader.read(65536):
                if writer not in self._silenced:
                    writer.write(data)
        writer.close()
