"""Routing and delivery, on Moot's own agent and on a stock one."""

import asyncio
import logging

import pytest
from spade.template import Template

from moot_agents.xmpp.account import Stanza
from moot_agents.xmpp.channel import Channel
from tests.xmpp.support import (
    ANN,
    BEN,
    DAN,
    ENVELOPE,
    Inbox,
    Relay,
    Watcher,
    delivery,
    own,
    route,
    say,
    settled,
    soon,
    stock,
)

either = pytest.mark.parametrize("make", [own, stock])


@either
async def test_moot_and_spade_each_get_their_own_messages(server, make, caplog):
    async with make(server, "ann") as ann, own(server, "ben") as ben:
        inbox, routed, asked = Inbox(ann), route(ann), []
        Channel.of(ann).listeners += [
            lambda stanza: asked.append(("first", stanza.thread)) or stanza.thread == "lunch",
            lambda stanza: asked.append(("second", stanza.thread)) or False,
        ]
        channel = Channel.of(ben)
        channel.send(ANN, "inform", "dinner", "<&>")
        channel.send(ANN, "request", "dinner", ENVELOPE, chat=True)
        channel.send(ANN, "inform", "lunch", ENVELOPE)
        channel.send(ANN, "inform", "tea", ENVELOPE)
        channel.send(ANN, "inform", "other", '{"version": 1}')
        assert (await inbox.next()).body == "<&>"
        assert (await inbox.next()).body == '{"version": 1}'
        assert routed.get_nowait() == Stanza(BEN, "inform", "dinner", "<&>", is_chat=False)
        assert routed.get_nowait() == Stanza(BEN, "request", "dinner", ENVELOPE, is_chat=True)
        assert asked == [("first", "lunch"), ("first", "tea"), ("second", "tea")]
        assert ann.traces.len() == 2
    assert not [record for record in caplog.records if record.levelno >= logging.WARNING]


@either
async def test_a_programs_own_json_is_not_taken_for_an_envelope(broker, make):
    bodies = [
        '{"version":2,"kind":"alert","protocol":"https","content":"disk full"}',
        '{"version":1,"protocol":"https","content":{"kind":"alert"}}',
        '{"words":["version","protocol","content","kind"]}',
        '{"quoted":{"ontology":"moot"}}',
        f'{{"forwarded":{ENVELOPE}}}',
        '{"ontology":"moot"',
        "[" * 5000,
    ]
    async with make(broker, "ann") as ann:
        inbox, channel = Inbox(ann), Channel.of(ann)
        channel.send(ANN, "inform", "alerts", '{"version": 2, "ontology": "moot"}')
        for body in bodies:
            channel.send(ANN, "inform", "alerts", body)
        assert [(await inbox.next()).body for _ in bodies] == bodies


async def test_a_stock_template_matches_a_headline(server):
    async with stock(server, "ann") as ann, own(server, "ben") as ben:
        inbox = Inbox(ann, Template(thread="dinner", metadata={"performative": "inform"}))
        Channel.of(ben).send(ANN, "inform", "dinner", ENVELOPE)
        assert (await inbox.next()).body == ENVELOPE


@either
async def test_another_client_at_a_higher_priority_takes_nothing_away(real, make):
    async with make(real, "ann") as ann, own(real, "ann") as phone, own(real, "ben") as ben:
        routed = route(ann)
        phone.presence.set_presence(priority=1)
        await settled(phone)
        Channel.of(ben).send(ANN, "inform", "dinner", "chat", chat=True)
        Channel.of(ben).send(ANN, "inform", "dinner", "headline")
        assert (await soon(routed.get())).body == "headline"


async def test_nothing_is_stored_for_an_absent_account(real):
    async with own(real, "ben") as ben:
        Channel.of(ben).send(DAN, "inform", "dinner", "headline")
        Channel.of(ben).send(DAN, "inform", "dinner", "chat", chat=True)
        await soon(Channel.of(ben).confirm())
    dan = own(real, "dan")
    inbox = Inbox(dan)
    async with dan:
        assert (await inbox.next()).body == "chat"  # so this server does store messages
        assert inbox.messages.empty()


@either
async def test_a_bounce_is_dropped(real, make):
    async with make(real, "ann") as ann:
        inbox, routed, channel = Inbox(ann), route(ann), Channel.of(ann)
        channel.send("nobody@localhost", "inform", "dinner", ENVELOPE, chat=True)
        await soon(channel.confirm())
        channel.send(ANN, "inform", "other", "last")
        assert (await inbox.next()).body == "last"
        assert routed.empty()


@either
async def test_a_faulty_route_costs_only_its_own_message(broker, make):
    faults = []
    asyncio.get_running_loop().set_exception_handler(lambda _, context: faults.append(context))
    async with make(broker, "ann") as ann:
        routed, channel = route(ann), Channel.of(ann)
        channel.routes["lunch"] = lambda stanza: 1 / 0
        for thread in ("lunch", "dinner"):
            channel.send(ANN, "inform", thread, "x")
        await soon(routed.get())
    assert isinstance(faults[0]["exception"], ZeroDivisionError)


@either
async def test_a_channel_outlasts_stop_and_start(broker, make):
    async with make(broker, "ann") as ann:
        routed, channel, watcher = route(ann), Channel.of(ann), Watcher(ann)
        await ann.stop()
        assert not channel.is_up
        assert not await channel.confirm()
        channel.send(ANN, "inform", "dinner", "lost")
        await soon(ann.start())
        await soon(watcher.logins.get())
        channel.send(ANN, "inform", "dinner", "again")
        assert (await soon(routed.get())).body == "again"
        assert Channel.of(ann) is channel


async def test_one_ping_confirms_many_sends(broker, monkeypatch):
    async with own(broker, "ann") as ann:
        channel, written, order = Channel.of(ann), [], []
        write = channel._write
        monkeypatch.setattr(channel, "_write", lambda data: (written.append(data), write(data)))
        channel.routes["dinner"] = lambda stanza: order.append("message")
        for _ in range(500):
            channel.send(ANN, "inform", "dinner", "x")
            channel.after_delivery(lambda: order.append("delivered"))
        await soon(delivery(channel))
        assert order == 500 * ["message"] + 500 * ["delivered"]
        assert [b"urn:xmpp:ping" in data for data in written] == [False, True]


@either
async def test_pending_callbacks_run_after_the_next_login(server, make):
    async with Relay(server) as relay, make(server, "ann", port=relay.address[1]) as ann:
        channel, watcher, routed, seen = Channel.of(ann), Watcher(ann), route(ann), []
        relay.silence()
        channel.send(ANN, "inform", "dinner", "lost")
        channel.after_delivery(lambda: seen.append((channel.is_up, watcher.logins.qsize())))
        asyncio.get_running_loop().call_later(0.05, relay.cut)
        assert not await soon(channel.confirm())
        await soon(watcher.logins.get())
        assert seen == [(True, 0)]
        channel.send(ANN, "inform", "dinner", "again")
        assert (await soon(routed.get())).body == "again"


async def test_an_odd_namespace_does_not_break_the_parser(broker):
    async with own(broker, "ann") as ann, own(broker, "ben") as ben:
        inbox = Inbox(ann)
        ben.client.send_raw(f"<message to='{ANN}'><body>odd</body><x xmlns='a}}b'/></message>")
        await say(ben, ANN, "plain")
        assert [(await inbox.next()).body for _ in range(2)] == ["odd", "plain"]
