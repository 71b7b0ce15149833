"""A small dialogue, and agents of both kinds to hold it."""

import asyncio
import subprocess
import sys
from contextlib import AsyncExitStack, asynccontextmanager

import spade
from spade.container import Container

import moot
from moot_agents.deliberation import Inquirer
from tests.xmpp.support import settled, soon

USERS = ("referee", "ann", "ben", "cleo", "monitor", "operator", "dba")
TERMS = {"protocol": "deliberation", "goal": "fed", "agents": ["ann", "ben"]}
BRIEFS = {
    "ann": {"options": ["bistro"], "goals": {"fed": 5}, "beliefs": ["bistro => fed"]},
    "ben": {"goals": {"fed": 5}},
}
SCENARIO = TERMS | {"agents": BRIEFS}
KINDS = {"stock": spade.agent.Agent, "own": moot.Agent}


def make(server, user, kind=spade.agent.Agent):
    login = f"{user}@localhost", server.password(user)
    if issubclass(kind, moot.Agent):
        return kind(*login, server=server.address, ca_file=server.ca_file)
    policy = asyncio.get_event_loop_policy()
    Container().reset()  # it keeps an earlier test's loop, and would pass messages on without XMPP
    asyncio.set_event_loop_policy(policy)
    asyncio.set_event_loop(asyncio.get_running_loop())
    return kind(*login, server.address[1])


@asynccontextmanager
async def running(*agents):
    async with AsyncExitStack() as stack:
        for agent in agents:
            await soon(agent.start(auto_register=False))
            stack.push_async_callback(agent.stop)
            if not isinstance(agent, moot.Agent):
                await settled(agent)
        yield agents


def trio(server, kind=spade.agent.Agent):
    return running(*(make(server, user, kind) for user in ("referee", "ann", "ben")))


def terms(conversation, **admission):
    jids = {name: f"{name}@localhost" for name in BRIEFS}
    parties = {"conversation": conversation, "referee": "referee@localhost", "jids": jids}
    return TERMS | {"admission": parties | admission}


def seat(name, terms):
    return terms | {"agent": name, "brief": BRIEFS[name]}


class Guest(moot.InvitationBehaviour):
    """Accepts every invitation, and keeps each verdict or error."""

    def __init__(self, agent, key=None, **options):
        super().__init__(key=key)
        self._options, self._results = options, asyncio.Queue()
        agent.add_behaviour(self)

    async def on_invitation(self, invitation):
        try:
            result = await invitation.accept(BRIEFS[invitation.name], **self._options)
        except moot.RunFailed as error:
            result = error
        self._results.put_nowait(result)

    async def next(self):
        return await soon(self._results.get())


class Pause:
    """Holds a dialogue still: its `strategy` makes no choice until `over` is set."""

    def __init__(self):
        self.reached, self.over, self.cancelled = (asyncio.Event() for _ in range(3))
        self.strategy = _Paused.given(pause=self)


class _Paused(Inquirer):
    async def choose(self, dialogue):
        self.pause.reached.set()
        try:
            await self.pause.over.wait()
        except asyncio.CancelledError:
            self.pause.cancelled.set()
            raise
        return super().choose(dialogue)


async def until(condition):
    """For what gives no event, such as the end of a thread."""
    async with asyncio.timeout(10):
        while not condition():
            await asyncio.sleep(0.01)


def assert_verified(verdict):
    assert (verdict.outcome, verdict.finished, verdict.faults) == ("bistro", True, [])
    assert verdict.record and moot.judge(verdict.to_dict()).ok


def python(*arguments, folder=None):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=60)
