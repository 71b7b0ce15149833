"""A whole dialogue over XMPP in the test's own loop, through the public behaviours."""

import asyncio
import secrets
import threading
from contextlib import AsyncExitStack, asynccontextmanager

import moot
from moot_agents.deliberation import Inquirer
from moot_protocols.record import Signer

USERS = ("referee", "ann", "ben", "cleo", "eve")
PATIENCE = 90


class Table:
    """The files of one dialogue, and a logged-in agent for each party."""

    def __init__(self, scenario, agents):
        self.scenario, self.agents, self.id = scenario, agents, secrets.token_hex(6)
        jids = {name: f"{name}@localhost" for name in scenario.briefs}
        admission = {"conversation": self.id, "referee": "referee@localhost", "jids": jids}
        self.terms = scenario.terms.written() | {"admission": admission}
        self.keys = {name: Signer() for name in agents}

    def convene(self, **options):
        return asyncio.create_task(moot.convene(self.agents["referee"], self.terms, **options))

    def join(self, name, **options):
        own = self.terms | {"agent": name, "brief": self.scenario.briefs[name].written()}
        options = {"key": self.keys[name]} | options
        return asyncio.create_task(moot.join(self.agents[name], own, **options))

    async def play(self, strategies=(), observers=()):
        """Each party's verdict, the referee's first."""
        strategies, observers = dict(strategies), dict(observers)
        closed = self.convene(observer=observers.get("referee"))
        seats = [
            self.join(name, strategy=strategies.get(name), observer=observers.get(name))
            for name in self.scenario.briefs
        ]
        return await soon(asyncio.gather(closed, *seats))


async def soon(awaitable, seconds=PATIENCE):
    return await asyncio.wait_for(awaitable, seconds)


@asynccontextmanager
async def seated(server, scenario):
    async with AsyncExitStack() as stack:
        agents = {
            name: await stack.enter_async_context(moot.Agent.for_account(server.account(name)))
            for name in ("referee", *scenario.briefs)
        }
        yield Table(scenario, agents)


class Log(moot.Observer):
    """Keeps what it is shown."""

    def __init__(self):
        self.moves, self.notices, self._news = [], [], asyncio.Event()

    def move(self, dialogue):
        self.moves.append(dialogue.moves[-1])
        self._news.set()

    def notice(self, text):
        self.notices.append(text)
        self._news.set()

    async def until(self, condition):
        while not condition(self):
            self._news.clear()
            await soon(self._news.wait())


def pausing(at):
    """A default agent that stops at that length of the log, with the means to see and end that."""
    paused, resume = threading.Event(), threading.Event()

    class Pauses(Inquirer):
        def choose(self, dialogue):
            if len(dialogue.moves) == at:
                paused.set()
                assert resume.wait(PATIENCE)
            return super().choose(dialogue)

    return Pauses, lambda: asyncio.to_thread(paused.wait, PATIENCE), resume
