"""Moot's agent is a SPADE agent, and a guest in its process."""

import asyncio
import subprocess
import sys

import aiohttp
import pytest
from slixmpp.util.sasl.mechanisms import SCRAM
from spade.presence import PresenceShow
from spade.template import Template

from moot_agents.xmpp.agent import Agent
from moot_agents.xmpp.channel import Channel
from tests.servers import LOOPBACK
from tests.xmpp.support import ANN, BEN, CLEO, Inbox, Relay, Watcher, own, say, settled, soon, stock


class Alarm(Agent):
    async def setup(self):
        self.alerts = Inbox(self, Template(metadata={"topic": "alert"}))


async def test_setup_behaviours_and_send_work_before_and_after_a_reconnection(server):
    async with Relay(server) as relay, stock(server, "ben") as ben:
        ann = own(server, "ann", relay.address[1], Alarm)
        early, replies = Inbox(ann, Template(metadata={"topic": "early"})), Inbox(ben)
        async with ann:
            late, watcher = Inbox(ann, Template(metadata={"topic": "late"})), Watcher(ann)
            for _ in range(2):
                for topic, inbox in {"alert": ann.alerts, "early": early, "late": late}.items():
                    await say(ben, ANN, topic, topic=topic)
                    assert (await inbox.next()).body == topic
                await say(ann, BEN, "reply")
                assert (await replies.next()).sender.resource  # so it went through the server
                relay.cut()
                await soon(watcher.logins.get())
                await soon(Channel.of(ann).confirm())
        assert not ann.is_alive()


async def test_presence_needs_approval_and_outlasts_a_reconnection(real):
    async with (
        Relay(real) as relay,
        own(real, "cleo", relay.address[1]) as cleo,
        own(real, "dan") as dan,
    ):
        requests, statuses = asyncio.Queue(), asyncio.Queue()
        cleo.presence.on_subscribe = requests.put_nowait
        dan.presence.on_available = lambda jid, info, last: statuses.put_nowait(info.status)
        cleo.presence.set_presence(show=PresenceShow.DND, status="arguing")
        dan.presence.subscribe(CLEO)
        asker = await soon(requests.get())
        await settled(cleo)
        await settled(dan)
        assert statuses.empty()
        cleo.presence.approve_subscription(asker)
        assert await soon(statuses.get()) == "arguing"
        await settled(cleo)
        await settled(dan)
        statuses = asyncio.Queue()
        relay.cut()
        assert await soon(statuses.get()) == "arguing"


async def test_the_web_interface_works_after_a_reconnection(broker):
    async with Relay(broker) as relay, own(broker, "ann", relay.address[1], Alarm) as ann:
        watcher = Watcher(ann)
        await ann.web.start(LOOPBACK)
        relay.cut()
        await soon(watcher.logins.get())
        url = f"http://{LOOPBACK}:{ann.web.port}/spade"
        async with aiohttp.ClientSession() as http, http.get(url) as page:
            assert page.status == 200
            assert "Inbox" in await page.text()


async def test_nothing_is_kept_while_offline(broker):
    async with Relay(broker) as relay, own(broker, "ann", relay.address[1]) as ann:
        inbox, watcher = Inbox(ann), Watcher(ann)
        relay.cut()
        await soon(watcher.notices.get())
        ann.client.send_message(ANN, "lost")
        Channel.of(ann).send(ANN, "inform", "dinner", "lost")
        await soon(watcher.logins.get())
        await say(ann, ANN, "fresh")
        assert (await inbox.next()).body == "fresh"


async def test_a_failing_setup_leaves_no_session(broker):
    class Broken(Agent):
        async def setup(self):
            raise KeyError

    agent = own(broker, "ann", kind=Broken)
    with pytest.raises(KeyError):
        await agent.start()
    assert not Channel.of(agent).is_up


@pytest.mark.needs("prosody")
async def test_a_login_does_not_salt_the_password_in_python(prosody, monkeypatch):
    monkeypatch.delattr(SCRAM, "Hi")
    async with own(prosody, "ann") as ann:
        assert ann.client.plugin["feature_mechanisms"].mech.name.startswith("SCRAM")


PROGRAM = """
import asyncio, logging, sys
import spade
from slixmpp.util.sasl.mechanisms import SCRAM
salt, policy = SCRAM.Hi, asyncio.get_event_loop_policy()
from moot_agents.xmpp.agent import Agent
from moot_agents.xmpp.channel import Channel
from moot_agents.xmpp.spade_base import remove_upload_folder

remove_upload_folder()
password, port, ca_file = sys.argv[1:]

def make():
    return Agent("ann@localhost", password, server=("127.0.0.1", int(port)), ca_file=ca_file)

async def visit(agent=None):
    async with agent or make() as agent:
        assert await Channel.of(agent).confirm()
"""
TWICE = """
early = make()
for agent in (early, None, early):
    asyncio.run(visit(agent))
assert SCRAM.Hi is salt and asyncio.get_event_loop_policy() is policy
assert not any(logging.getLogger(name).level for name in ("spade", "slixmpp"))
"""
UNDER_SPADE = """
agent = make()
spade.run(agent.start())
assert agent.client and not agent.is_alive()
"""


@pytest.mark.parametrize("ending", [TWICE, UNDER_SPADE], ids=["asyncio.run", "spade.run"])
def test_a_program_runs_quietly_and_keeps_its_libraries(broker, ending):
    arguments = broker.password("ann"), str(broker.address[1]), broker.ca_file
    command = [sys.executable, "-c", PROGRAM + ending, *arguments]
    result = subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")
