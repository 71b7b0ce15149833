"""Where a strategy runs."""

import asyncio
import threading

import pytest

import moot
from moot_agents.deliberation import Inquirer
from tests.embedding.support import SCENARIO, TERMS, Guest, trio
from tests.xmpp.support import soon


@pytest.fixture(params=["arun", "accept"])
def play(request, broker):
    async def play(strategy):
        if request.param == "arun":
            return await soon(moot.arun(SCENARIO, strategies={"ann": strategy}))
        async with trio(broker) as (referee, ann, ben):
            guest, _ = Guest(ann, strategy=strategy), Guest(ben)
            await soon(moot.convene(referee, TERMS))
            return await guest.next()

    return play


async def test_an_async_strategy_runs_on_the_callers_loop(play):
    class Asynchronous(Inquirer):
        async def hear(self, move, dialogue):
            loops.add(("hear", asyncio.get_running_loop()))
            super().hear(move, dialogue)

        async def choose(self, dialogue):
            loops.add(("choose", asyncio.get_running_loop()))
            return super().choose(dialogue)

    loops, loop = set(), asyncio.get_running_loop()
    assert (await play(Asynchronous)).ok
    assert loops == {("hear", loop), ("choose", loop)}


async def test_a_sync_strategy_never_blocks_the_loop(play):
    def wait_for_the_loop(call):
        loop.call_soon_threadsafe((answered := threading.Event()).set)
        assert answered.wait(2)
        calls.add(call)

    class Blocking(Inquirer):
        def setup(self):
            wait_for_the_loop("setup")
            super().setup()

        def hear(self, move, dialogue):
            wait_for_the_loop("hear")
            super().hear(move, dialogue)

        def choose(self, dialogue):
            wait_for_the_loop("choose")
            return super().choose(dialogue)

    calls, loop = set(), asyncio.get_running_loop()
    assert (await play(Blocking)).ok
    assert calls == {"setup", "hear", "choose"}
