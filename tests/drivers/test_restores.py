"""A referee that restarts, with its latest journal or an old copy; and an invited agent."""

import asyncio
import json
import shutil
import sys
from asyncio.subprocess import PIPE
from contextlib import asynccontextmanager, closing
from hashlib import sha256

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

import moot
from moot.files.parties import read_terms
from moot.files.private import pem_of
from moot_agents.core.referee_state import draft_charter
from moot_agents.storage.journal import Journal
from moot_agents.xmpp.channel import Channel
from moot_protocols.record import Signer
from tests.drivers.table import Log, pausing, seated, soon
from tests.runtime.support import DINNER, ROOT, dinner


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

            def all_but_old_turns(*message, send=channel.send):
                if '"kind":"turn"' not in message[3] or "reply-with" in message[3]:
                    send(*message)

            monkeypatch.setattr(channel, "send", all_but_old_turns)
        closed = table.convene(**options)
        results = await soon(asyncio.gather(closed, *seats, return_exceptions=True))
        resume.set()
        return results

    for result in await restored(broker, tmp_path, restart):
        assert isinstance(result, moot.RunFailed) and "needs its newer journal" in str(result)


async def stop(table, seats, *names):
    for name, seat in zip(table.scenario.briefs, seats, strict=True):
        if name in names:
            await table.agents[name].stop()
            await asyncio.gather(seat, return_exceptions=True)


async def test_an_agent_that_has_forgotten_the_log_cannot_vouch_for_it(broker, tmp_path):
    async def restart(table, seats, resume, options):
        await stop(table, seats, "ann", "ben", "cleo")
        resume.set()
        closed = table.convene(observer=(log := Log()), **options)
        async with moot.Agent.for_account(broker.account("cleo")) as table.agents["cleo"]:
            cleo = table.join("cleo")  # it has the turn in the old journal
            await log.until(lambda log: "waiting for ann and ben to resume" in str(log.notices))
            assert not table.agents["cleo"].behaviours[0].state.head
            closed.cancel()
            await asyncio.gather(closed, cleo, return_exceptions=True)
        return log

    assert len((await restored(broker, tmp_path, restart)).moves) == 5


async def test_a_journal_that_is_said_to_be_current_needs_no_agent(broker, tmp_path):
    async def restart(table, seats, resume, options):
        await stop(table, seats, "ann", "ben", "cleo")
        resume.set()
        return await soon(table.convene(journal_is_current=True, **options))

    verdict = await restored(broker, tmp_path, restart)
    assert verdict.forfeits[0].move == 6 and verdict.outcome is None


async def test_with_the_log_back_a_missing_agent_only_forfeits(broker, tmp_path):
    async def restart(table, seats, resume, options):
        await stop(table, seats, "cleo")
        closed = table.convene(**options)
        resume.set()
        return await soon(asyncio.gather(closed, *seats[:2]))

    for verdict in await restored(broker, tmp_path, restart):
        assert verdict.moves[:18] == moot.run(DINNER).moves[:18]
        assert {forfeit.agent for forfeit in verdict.forfeits} == {"cleo"}


async def test_a_copy_from_before_admission_gives_no_verdict_of_absence(
    broker, tmp_path, monkeypatch
):
    async with seated(broker, dinner()) as table:
        table.terms["admission"]["seconds"] = 2
        channel = Channel.of(table.agents["ann"])

        def slowly(*message, send=channel.send):
            asyncio.get_running_loop().call_later(0.1, send, *message)

        monkeypatch.setattr(channel, "send", slowly)
        journal = Journal(tmp_path / "referee.journal")
        terms, admission = read_terms(table.terms)
        journal.add_charter(table.id, draft_charter(terms, admission, key := Signer()))
        journal.commit()
        journal.close()
        closed = table.convene(journal=journal.path, key=key, observer=(log := Log()))
        await log.until(lambda log: "waiting for ann, ben and cleo to resume" in str(log.notices))
        ann = table.join("ann")  # it has seen no dialogue, so the others are truly absent
        verdict, _ = await soon(asyncio.gather(closed, ann))
    assert [forfeit.agent for forfeit in verdict.forfeits] == ["ben", "cleo"]


async def test_an_invited_agent_that_is_killed_after_its_last_move_gets_the_verdict(
    broker, tmp_path
):
    @asynccontextmanager
    async def process():
        account = broker.account(victim)
        login = {key: getattr(account, key) for key in ("jid", "password", "server", "ca_file")}
        orders = {"name": victim, "scenario": str(DINNER), "folder": str(tmp_path), "login": login}
        script, text = ROOT / "benchmarks/long_lived.py", json.dumps(orders | {"jids": [victim]})
        words = sys.executable, "-P", script, text
        child = await asyncio.create_subprocess_exec(*words, stdin=PIPE, stdout=PIPE)
        try:
            assert await soon(child.stdout.readline()) == b"ready\n"
            yield child
        finally:
            child.kill()
            await child.communicate()

    moves = moot.run(DINNER).moves
    victim, last = (move.by for move in moves[-2:])
    strategy, paused, resume = pausing(at=len(moves) - 1)
    async with seated(broker, dinner()) as table:
        await table.agents[victim].stop()
        async with process():
            others = [name for name in table.scenario.briefs if name != victim]
            seats = [
                table.join(name, strategy=strategy if name == last else None) for name in others
            ]
            closed = table.convene()
            await paused()
        assert victim != last and list(tmp_path.glob("*.inputs"))
        async with process() as child:
            resume.set()
            assert json.loads(await soon(child.stdout.readline()))["moves"] == len(moves)
        await soon(asyncio.gather(closed, *seats))
    assert [path.name for path in tmp_path.iterdir()] == [f"{victim}.key"]


async def test_a_dialogue_that_an_earlier_release_left_open_is_resumed(broker, tmp_path):
    """Every party was killed in ben's turn, after move 10. He had chosen two moves."""

    def key(name):
        return Signer(Ed25519PrivateKey.from_private_bytes(sha256(name.encode()).digest()))

    shutil.copytree(ROOT / "tests/stored/format-2/open", tmp_path, dirs_exist_ok=True)
    journal = tmp_path / "journal"
    with closing(Journal(journal, create=False)) as stored:
        signed = stored.log("open").batches
    async with seated(broker, dinner()) as table:
        referee, *agents = table.agents.items()
        calls = [
            moot.convene(referee[1], tmp_path / "terms.yaml", journal=journal, key=key("referee"))
        ]
        for name, agent in agents:
            (tmp_path / f"{name}.key").write_bytes(pem_of(key(name).private_key))
            calls.append(moot.join(agent, tmp_path / f"{name}.yaml"))
        verdicts = await soon(asyncio.gather(*calls))
    for verdict in verdicts:
        assert verdict.ok and verdict.outcome == "bistro" and moot.judge(verdict.to_dict()).ok
        assert list(verdict.record.batches[: len(signed)]) == signed
    assert not list(tmp_path.glob("*.inputs"))
