import asyncio
import os
import signal
import subprocess
import sys
from contextlib import closing

import pytest

import moot
from moot.testing.spawning import Spawned
from moot_agents.purchase import ListPrice
from moot_agents.xmpp.agent import Agent
from moot_agents.xmpp.channel import Channel
from tests.purchase.market import EXAMPLE

pytestmark = pytest.mark.usefixtures("warm")


async def test_the_broker_carries_a_message_between_its_accounts(moot_broker):
    accounts, inbox = moot_broker("ann", "ben").accounts, asyncio.Queue()
    ann, ben = map(Agent.for_account, accounts.values())
    async with ann, ben:
        Channel.of(ben).routes["chat"] = inbox.put_nowait
        Channel.of(ann).send(accounts["ben"].jid, "inform", "chat", "hello")
        stanza = await asyncio.wait_for(inbox.get(), 20)
    assert (stanza.sender, stanza.body) == (accounts["ann"].jid, "hello")


async def test_a_strategy_from_the_test_itself_plays_among_spawned_agents(moot_spawn):
    class Hasty(ListPrice):
        pass

    spawned = moot_spawn(EXAMPLE, vacant="bea", strategies={"bea": Hasty})
    record = await spawned.play("bea")
    assert record.closing == spawned.verdict().record.closing
    assert spawned.verdict().outcome == moot.run(EXAMPLE, strategies="list-price").outcome


def test_an_agent_that_the_test_kills_is_restarted(moot_spawn):
    class Killer(moot.Observer):
        def begin(self, dialogue, processes):
            os.kill(processes["volt"], signal.SIGKILL)

        def notice(self, text):
            notices.append(text)

    notices = []
    assert moot_spawn(EXAMPLE, observer=Killer()).verdict().moves == moot.run(EXAMPLE).moves
    assert any("volt died" in notice for notice in notices)


def test_a_dialogue_that_is_left_waiting_leaves_no_process(tmp_path):
    with closing(Spawned(EXAMPLE, tmp_path, vacant="bea")) as spawned, pytest.raises(TimeoutError):
        spawned.verdict(timeout=0)
    with pytest.raises(ProcessLookupError):
        os.kill(spawned.broker.pid, 0)


def test_mistakes_are_named_before_anything_starts(moot_broker, moot_spawn):
    with pytest.raises(moot.UsageError, match='did you mean "bea"'):
        moot_spawn(EXAMPLE, vacant="beaa")
    with pytest.raises(moot.UsageError, match="no user name"):
        moot_broker("Ann Lee")


def test_loading_the_plugin_imports_nothing_heavy():
    code = (
        "import sys, pytest; before = set(sys.modules); import moot.testing.plugin;"
        "print(*sorted(set(sys.modules) - before))"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert loaded == ["moot", "moot.testing", "moot.testing.plugin"]
