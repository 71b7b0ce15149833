"""An agent with Moot's behaviours added is still its owner's."""

import asyncio
import os
import re
import signal

import aiohttp
import pytest
from spade.presence import PresenceShow, PresenceType
from spade.template import Template

import moot
from moot_agents.xmpp import channel, gauge
from tests.embedding.support import (
    KINDS,
    TERMS,
    Guest,
    Pause,
    assert_verified,
    make,
    running,
    seat,
    terms,
    trio,
    until,
)
from tests.servers import LOOPBACK
from tests.xmpp.support import Inbox, say, settled, soon


@pytest.fixture(params=KINDS)
def kind(request):
    return KINDS[request.param]


async def test_setup_behaviours_and_templates_are_kept(server, kind):
    class Busy(kind):
        async def setup(self):
            self.everything = Inbox(self)
            self.orders = Inbox(self, Template(metadata={"performative": "request"}))
            self.guest = Guest(self, strategy=pause.strategy)

    pause = Pause()
    async with trio(server, Busy) as (referee, ann, ben):
        convening = asyncio.create_task(moot.convene(referee, TERMS))
        await soon(pause.reached.wait())
        await say(ben, "ann@localhost", "hello", performative="inform")
        await say(ben, "ann@localhost", "tea", performative="request")
        assert (await ann.orders.next()).body == "tea"
        assert [(await ann.everything.next()).body for _ in range(2)] == ["hello", "tea"]
        pause.over.set()
        for verdict in (await soon(convening), await ann.guest.next(), await ben.guest.next()):
            assert_verified(verdict)
        for agent in (referee, ann, ben):
            await say(ben, agent.jid.bare, "last", performative="request")
            assert (await agent.everything.next()).body == "last"
            assert (await agent.orders.next()).body == "last"


@pytest.mark.needs("prosody")
async def test_presence_is_kept(prosody, kind):
    pause, statuses = Pause(), asyncio.Queue()
    async with trio(prosody, kind) as (referee, ann, ben):
        guests = Guest(ann, strategy=pause.strategy), Guest(ben)
        convening = asyncio.create_task(moot.convene(referee, TERMS))
        await soon(pause.reached.wait())
        ann.presence.on_subscribe = ann.presence.approve_subscription
        ben.presence.on_available = lambda jid, info, last: statuses.put_nowait(info.status)
        ann.presence.set_presence(show=PresenceShow.DND, status="in a meeting")
        ben.presence.subscribe("ann@localhost")
        while await soon(statuses.get()) != "in a meeting":
            pass
        pause.over.set()
        for verdict in (await soon(convening), *[await guest.next() for guest in guests]):
            assert_verified(verdict)
        assert ann.presence.get_status() == "in a meeting"


async def behaviour_pages(agent):
    """The page of each behaviour that the agent's web UI lists."""
    await agent.web.start(LOOPBACK)
    address = f"http://{LOOPBACK}:{agent.web.port}"
    async with aiohttp.ClientSession(address, raise_for_status=True) as session:

        async def fetch(path):
            return await (await session.get(path)).text()

        await fetch("/spade/messages/")
        links = re.findall(r'"(/spade/behaviour/[^"]+)" class="product', await fetch("/spade"))
        return {link.split("/")[-2]: await fetch(link) for link in links}


async def test_the_web_ui_shows_each_dialogue_and_its_state(broker, kind):
    lunch, dinner = Pause(), Pause()
    async with trio(broker, kind) as (referee, ann, ben):
        Inbox(ann), Guest(ben)
        tasks = []
        for id, pause in {"lunch": lunch, "dinner": dinner}.items():
            joining = moot.join(ann, seat("ann", terms(id)), strategy=pause.strategy)
            tasks += map(asyncio.create_task, (joining, moot.convene(referee, terms(id))))
            await soon(pause.reached.wait())
        pages = {}
        for agent in (referee, ben, ann):
            pages |= await soon(behaviour_pages(agent))
        assert {"Inbox", "Guest"} < pages.keys()
        for id in ("lunch", "dinner"):
            assert "<h3>Refereeing</h3>" in pages[f"RefereeBehaviour:{id}"]
            assert "<h3>Choosing</h3>" in pages[f"ParticipantBehaviour:{id}"]
        lunch.over.set(), dinner.over.set()
        for verdict in await soon(asyncio.gather(*tasks)):
            assert_verified(verdict)


@pytest.mark.parametrize("when", ["before", "after"])
async def test_behaviours_are_added_before_or_after_the_start(server, kind, when):
    referee, ann, ben = (make(server, user, kind) for user in ("referee", "ann", "ben"))
    refereeing = moot.RefereeBehaviour(terms("dinner"))
    playing = moot.ParticipantBehaviour(seat("ann", terms("dinner")))

    def add():
        referee.add_behaviour(refereeing)
        ann.add_behaviour(playing)
        return Guest(ben)

    guest = add() if when == "before" else None
    async with running(ben, referee, ann):
        guest = guest or add()
        for verdict in (refereeing.verdict, playing.verdict, guest.next):
            assert_verified(await soon(verdict()))


@pytest.fixture
def hasty(monkeypatch):
    """A silent server is given up after about half a second."""
    for name, value in {"PING_AFTER": 0.05, "DEAD_AFTER": 0.5, "SLOWEST_RATE": 10**6}.items():
        monkeypatch.setattr(gauge, name, value)
    monkeypatch.setattr(channel, "TICK_SECONDS", 0.02)


@pytest.mark.needs("prosody")
async def test_a_stock_agents_link_is_left_alone_after_its_dialogue(prosody, tmp_path, hasty):
    def settings(client):
        return client.plugin["xep_0199"].timeout, list(client._XMLStream__filters["out_sync"])

    async with trio(prosody) as agents:
        (referee, ann, ben), events = agents, []
        before = [settings(agent.client) for agent in agents]
        guest, joining = Guest(ben), moot.join(ann, seat("ann", terms("over")))
        convening = moot.convene(referee, terms("over"), journal=tmp_path / "journal")
        await soon(asyncio.gather(convening, joining, guest.next()))
        await until(lambda: not referee.behaviours)
        for agent in agents:
            agent.client.add_event_handler("disconnected", events.append)
        os.kill(prosody.pid, signal.SIGSTOP)
        await asyncio.sleep(2 * gauge.DEAD_AFTER)
        os.kill(prosody.pid, signal.SIGCONT)
        assert not events
        await until(lambda: [settings(agent.client) for agent in agents] == before)
        await asyncio.gather(*map(settled, agents))


@pytest.mark.needs("prosody")
async def test_a_link_that_moot_cut_is_renewed_though_the_dialogue_is_over(prosody, hasty):
    async with running(make(prosody, "ann")) as (ann,):
        back = asyncio.Event()
        ann.add_behaviour(playing := moot.ParticipantBehaviour(seat("ann", terms("cut"))))
        await until(lambda: playing.id)
        ann.client.add_event_handler("disconnected", lambda _: playing.kill())
        ann.client.add_event_handler("session_start", lambda _: back.set())
        os.kill(prosody.pid, signal.SIGSTOP)
        try:
            await until(playing.is_killed)
        finally:
            os.kill(prosody.pid, signal.SIGCONT)
        await soon(back.wait())


@pytest.mark.needs("prosody")
async def test_presence_is_kept_across_a_link_that_moot_renews(prosody, kind):
    async with running(make(prosody, "ann", kind)) as (ann,):
        ann.add_behaviour(playing := moot.ParticipantBehaviour(seat("ann", terms("renewed"))))
        await until(lambda: playing.id)
        ann.presence.set_presence(show=PresenceShow.DND, status="in a meeting", priority=5)
        await settled(ann)
        echoes, back = [], asyncio.Event()  # a server tells a client of its own presence
        ann.client.add_event_handler("presence", echoes.append)
        ann.client.add_event_handler("session_start", lambda _: back.set())
        ann.client.abort()
        await soon(back.wait())
        await settled(ann), await settled(ann)
        last = [echo for echo in echoes if echo["from"] == ann.client.boundjid][-1]
        assert (last["show"], last["status"], last["priority"]) == ("dnd", "in a meeting", 5)


@pytest.mark.needs("prosody")
@pytest.mark.parametrize(
    ("presence", "cause"),
    [({"priority": -1}, "priority -1"), ({"presence_type": PresenceType.UNAVAILABLE}, "unavail")],
)
async def test_an_agent_that_its_server_would_pass_over_is_told(
    prosody, kind, presence, cause, caplog
):
    async with running(make(prosody, "referee", kind), make(prosody, "ann", kind)) as agents:
        referee, ann = agents
        for agent in agents:
            agent.presence.set_presence(**presence)
        for call in moot.join(ann, seat("ann", terms("deaf"))), moot.convene(referee, TERMS):
            with pytest.raises(moot.RunFailed, match=cause):
                await soon(call, 2)
        Guest(ann)  # no call is there to fail
        await until(lambda: re.search(f"ann@localhost.*{cause}", caplog.text))
