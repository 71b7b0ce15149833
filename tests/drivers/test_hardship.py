"""Floods, throttling servers, and a dishonest referee."""

import asyncio
import json
from random import Random

import pytest

import moot
from benchmarks.deliberation import tangled
from moot_agents.core.referee_state import RefereeState
from moot_agents.core.schedule import Clock
from moot_agents.xmpp.channel import Channel
from moot_protocols.acl import Envelope, Sync, Turn
from moot_protocols.deliberation import Move
from moot_protocols.record import Batch, Sealed, Signer
from tests import servers
from tests.drivers.table import Log, Table, pausing, seated, soon
from tests.runtime.support import DINNER, dinner


async def test_a_batch_that_is_resent_is_judged_once_and_delays_nobody(broker, monkeypatch):
    judged, accept = [], RefereeState.accept
    monkeypatch.setattr(RefereeState, "accept", lambda *a: (judged.append(a[2]), accept(*a)))
    strategy, paused, resume = pausing(at=10)
    async with seated(broker, dinner()) as table:
        log = Log()
        playing = asyncio.create_task(table.play({"ben": strategy}, {"referee": log}))
        await paused()
        (state,) = (behaviour.state for behaviour in table.agents["referee"].behaviours)
        moves = Move(by="ben", act="propose", about="diner"), Move(by="ben", act="reject", to=99)
        place = {"by": "ben", "position": 10, "after": state.head}
        batch = Batch.signed(table.keys["ben"], moves=tuple(map(Sealed.of, moves)), **place)
        flood = Envelope(version=1, protocol="deliberation", content=Turn(batch=batch))
        body = flood.model_copy(update={"reply_with": "again"}).body()
        for _ in range(50):
            Channel.of(table.agents["ben"]).send("referee@localhost", "propose", table.id, body)
        other, *_ = await Table(dinner(), table.agents).play()
        await log.until(lambda log: sum('"reply"' in text for text in log.notices) == 50)
        resume.set()
        verdict, *_ = await playing
    assert judged.count(batch) == 1
    assert verdict.ok and verdict.moves == other.moves == moot.run(DINNER).moves


async def test_chatter_does_not_put_off_a_deadline(broker, monkeypatch):
    async def confirm_amid_chatter(channel, confirm=Channel.confirm):
        if channel.jid == "referee@localhost":
            body = Envelope(version=1, protocol="deliberation", content=Sync(position=0)).body()
            (ben := Channel.of(table.agents["ben"])).send(channel.jid, "query-ref", table.id, body)
            await confirm(ben)
        return await confirm(channel)

    strategy, _, resume = pausing(at=10)
    async with seated(broker, dinner(turn_seconds=1)) as table:
        with monkeypatch.context() as patch:
            patch.setattr(Channel, "confirm", confirm_amid_chatter)
            verdict, *_ = await soon(table.play({"ben": strategy}), 20)
        resume.set()
    assert [(forfeit.agent, forfeit.move) for forfeit in verdict.forfeits] == [("ben", 11)]


async def test_the_referee_says_whom_it_waits_for(broker):
    async with seated(broker, dinner()) as table:
        closed, ann = table.convene(observer=(log := Log())), table.join("ann")
        await log.until(lambda log: log.notices)
        assert log.notices == [f'"{table.id}" is waiting for ben and cleo']
        await soon(asyncio.gather(closed, ann, table.join("ben"), table.join("cleo")))


async def test_a_participant_verifies_every_signature(broker, monkeypatch):
    monkeypatch.setattr(RefereeState, "_is_signed", lambda *arguments: True)
    async with seated(broker, dinner()) as table:
        sign = table.keys["ben"].sign
        signatures = iter([sign])  # only its acceptance is signed with its own key
        table.keys["ben"].sign = lambda hash: next(signatures, Signer().sign)(hash)
        closed, ann, *others = table.convene(), *map(table.join, table.scenario.briefs)
        with pytest.raises(moot.RunFailed, match=r"does not verify.*ben did not sign"):
            await soon(ann)
        await asyncio.gather(closed, *others, return_exceptions=True)


@pytest.mark.needs("prosody")
async def test_the_time_to_send_a_large_turn_does_not_count(monkeypatch):
    """Only the agents are throttled, so the referee's own link shows nothing."""
    exemption = 'unlimited_jids = { "referee@localhost" }'
    limits = servers.STOCK_PROSODY.replace('"10kb/s"', '"10kb/s", burst = "0.1s"')
    monkeypatch.setattr(servers, "STOCK_PROSODY", exemption + limits)

    class Wordy(moot.Strategy):
        def choose(self, dialogue):
            if (count := len(dialogue.moves)) < 6:
                return Move(by="ann", act="propose", about=f"o{count}", say="x" * 4000)
            return None

    agents = {"ann": {}, "ben": {}}
    settings = {"turn_seconds": 1, "one_proposal": False}
    scenario = moot.load(
        {"protocol": "deliberation", "goal": "fed", "agents": agents, "settings": settings}
    )
    with servers.prosody(["referee", *agents], stock=True) as server:
        async with seated(server, scenario) as table:
            verdict, *_ = await table.play({"ann": Wordy})
    assert not verdict.forfeits and sum(bool(move.say) for move in verdict.moves) == 6


def test_only_bulk_puts_a_deadline_off():
    clock = Clock()
    clock.start(10, 0, "ann")
    clock.note_spoken("ann", 500, 1)
    assert clock.due == 10
    clock.note_sending(), clock.note_sending()
    assert clock.due == 70
    clock.note_spoken("ann", 30_000, 15)
    assert clock.due == 90
    clock.note_told(15, delay=5)  # she must see her batch in the log before she sends the next
    assert clock.due == 95
    clock.start(10, 15, "ben")
    assert clock.due == 25
    clock.start(10, 16, "ann")  # the server may still be pausing for her batch
    assert clock.due == 45


async def referees_bytes(server, scenario):
    async with seated(server, scenario) as table:
        channel, sent, log = Channel.of(table.agents["referee"]), [], Log()
        write = channel._write
        channel._write = lambda data: (sent.append(len(data)), write(data))
        verdict, *_ = await table.play(observers={"referee": log})
    return verdict, sum(sent), log.notices


@pytest.mark.parametrize(
    ("kind", "size"),
    [
        pytest.param("prosody", 24, marks=pytest.mark.needs("prosody")),
        pytest.param("ejabberd", 12, marks=pytest.mark.needs("ejabberdctl")),
    ],
)
async def test_a_server_with_debians_limits_costs_only_time(kind, size):
    data = tangled(Random(1), agents=4, atoms=size, options=size // 3)
    scenario = moot.load(json.loads(json.dumps(data)) | {"settings": {"turn_seconds": 2}})
    users, start = ["referee", *scenario.briefs], getattr(servers, kind)
    with start(users) as server:
        _, fast_bytes, notices = await referees_bytes(server, scenario)
        assert not any("kB/s" in notice for notice in notices)
    with start(users, stock=True) as server:
        verdict, slow_bytes, notices = await referees_bytes(server, scenario)
    assert verdict.ok and verdict.moves == moot.run(scenario).moves
    assert slow_bytes <= 1.2 * fast_bytes
    assert sum("kB/s" in notice for notice in notices) == 1
