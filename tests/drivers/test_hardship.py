"""Floods, throttling servers, a dishonest referee, and a referee restored from a backup."""

import asyncio
import json
import shutil
import threading
from random import Random

import pytest

import moot
from benchmarks.deliberation import tangled
from moot_agents.core.referee_state import RefereeState
from moot_agents.deliberation import Inquirer
from moot_agents.xmpp.channel import Channel
from moot_protocols.acl import Envelope, Turn
from moot_protocols.deliberation import Move
from moot_protocols.record import Batch, Sealed, Signer
from tests import servers
from tests.drivers.table import PATIENCE, Log, Table, seated, soon
from tests.runtime.support import DINNER, dinner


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


async def restored(broker, tmp_path, restart):
    """Pause the dinner at move 18, and give the referee its journal as it was after move 5."""
    journal, backup = tmp_path / "referee.journal", tmp_path / "backup.journal"

    class BacksUp(moot.Observer):
        def move(self, dialogue):
            if len(dialogue.moves) == 5:
                shutil.copy(journal, backup)

    (strategy, paused, resume), key = pausing(at=18), Signer()
    async with seated(broker, dinner(turn_seconds=2)) as table:
        first = table.convene(journal=journal, key=key, observer=BacksUp())
        seats = [table.join("ann"), table.join("ben", strategy=strategy), table.join("cleo")]
        await paused()
        await table.agents["referee"].stop()
        with pytest.raises(moot.RunFailed, match="stopped before"):
            await first
        async with moot.Agent.for_account(broker.account("referee")) as table.agents["referee"]:
            return await restart(table, seats, resume, {"journal": backup, "key": key})


async def test_a_restored_referee_takes_up_the_agents_log(broker, tmp_path):
    async def restart(table, seats, resume, options):
        closed = table.convene(**options)
        resume.set()
        return await soon(asyncio.gather(closed, *seats))

    verdicts = await restored(broker, tmp_path, restart)
    assert all(verdict.ok and verdict.moves == moot.run(DINNER).moves for verdict in verdicts)


async def test_a_restored_referee_signs_nothing_if_the_log_does_not_come_back(
    broker, tmp_path, monkeypatch
):
    async def restart(table, seats, resume, options):
        # As when the lost moves were hidden from the agents that are left.
        for name in table.scenario.briefs:
            channel = Channel.of(table.agents[name])

            def all_but_turns(*message, send=channel.send):
                '"kind":"turn"' in message[3] or send(*message)

            monkeypatch.setattr(channel, "send", all_but_turns)
        closed = table.convene(**options)
        results = await soon(asyncio.gather(closed, *seats, return_exceptions=True))
        resume.set()
        return results

    for result in await restored(broker, tmp_path, restart):
        assert isinstance(result, moot.RunFailed) and "needs its newer journal" in str(result)


async def test_a_restored_referee_forfeits_nobody_while_all_are_away(broker, tmp_path):
    async def restart(table, seats, resume, options):
        for name in table.scenario.briefs:
            await table.agents[name].stop()
        await asyncio.gather(*seats, return_exceptions=True)
        resume.set()
        closed = table.convene(observer=(log := Log()), **options)
        await log.until(lambda log: "resumes when one of its agents is back" in str(log.notices))
        await asyncio.wait([closed], timeout=3)
        closed.cancel()
        return log

    assert len((await restored(broker, tmp_path, restart)).moves) == 5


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
