"""The referee against participants that break the rules, on each server."""

import asyncio
import json
import threading
from contextlib import AsyncExitStack, closing
from dataclasses import replace

import pytest
from spade.agent import Agent
from spade.behaviour import OneShotBehaviour
from spade.message import Message
from spade.template import Template

import moot
from moot import registry
from moot_agents.core.machines import REFEREE
from moot_agents.core.referee_state import RefereeState, draft_charter
from moot_agents.deliberation import Inquirer
from moot_agents.errors import RunFailed
from moot_agents.storage.journal import Journal
from moot_agents.xmpp.account import LinkError
from moot_agents.xmpp.participant import Participant
from moot_agents.xmpp.stanzas import write_stanza
from moot_protocols.acl import Envelope, Join, Log, Offer, Refused, Sync
from moot_protocols.admission import Keys
from moot_protocols.limits import MESSAGE_BURST
from moot_protocols.record import Acceptance, DialogueLog, Signer
from tests.runtime.support import (
    PATIENCE,
    Puppet,
    Referee,
    admission_for,
    dinner,
    engagement,
    moves_of,
)

PROPOSE, SKIP = {"act": "propose", "about": "pub"}, {"act": "skip"}


def test_the_order_of_joining_does_not_show_in_the_record():
    scenario = dinner()
    charter = draft_charter(scenario.terms, admission_for(scenario, "late"), Signer())
    state = RefereeState(DialogueLog(charter), registry.protocol)
    for name in ("cleo", "ann", "ben"):
        state.admit(name, Acceptance.of(charter, name, Signer()))
    assert list(state.log.acceptances) == ["ann", "ben", "cleo"]


@pytest.fixture
async def table(server, referee, conversation):
    """An open dialogue between three puppets, with ann to move."""
    scenario = dinner()
    referee.convene(scenario.terms, admission_for(scenario, conversation))
    async with AsyncExitStack() as stack:
        puppets = [Puppet(server.account(name), conversation) for name in scenario.briefs]
        for puppet in puppets:
            await stack.enter_async_context(puppet)
            await puppet.join()
        for puppet in puppets:
            await puppet.wait_for_turn("ann")
        yield puppets


@pytest.fixture
async def participants(server):
    async with AsyncExitStack() as stack:
        yield {
            name: await stack.enter_async_context(Participant(server.account(name), Signer()))
            for name in ("ann", "ben", "cleo")
        }


async def attend(agent, seat):
    return moot.Verdict.of(*await asyncio.wait_for(agent.play(seat), PATIENCE))


async def play_out(referee, participants, scenario, conversation, **strategies):
    admission = admission_for(scenario, conversation)
    closed = referee.convene(scenario.terms, admission).result()
    seats = [
        attend(agent, engagement(scenario, admission, name, strategies.get(name, "default")))
        for name, agent in participants.items()
    ]
    state, *verdicts = await asyncio.wait_for(asyncio.gather(closed, *seats), PATIENCE)
    assert all(verdict.record == state.log.record() for verdict in verdicts)
    return moot.Verdict.of(state)


async def test_each_bad_message_is_refused_by_name_and_the_dialogue_goes_on(server, table):
    ann, ben, _ = table

    async def refusal_of(puppet, message):
        puppet.send_text(message) if isinstance(message, str) else puppet.send(message)
        return (await puppet.expect(Refused)).rule

    envelope = json.loads(Envelope(version=1, protocol="deliberation", content=Join()).body())
    assert await refusal_of(ben, ben.turn(SKIP)) == "turn"
    assert await refusal_of(ben, ben.turn(SKIP, by="ann")) == "sender"
    assert await refusal_of(ben, "<b>not & json</b>") == "malformed"
    assert await refusal_of(ben, "[" * 50_000) == "malformed"
    assert await refusal_of(ben, "x" * 245_000) == "size"
    assert await refusal_of(ben, json.dumps(envelope | {"version": 2})) == "version"
    assert await refusal_of(ben, json.dumps(envelope | {"protocol": "exchange"})) == "protocol"
    assert await refusal_of(ben, Offer(charter="")) == "malformed"
    async with Puppet(server.account("eve"), ann.conversation) as eve:
        claimed = envelope | {"sender": "ann@localhost"}
        assert await refusal_of(eve, json.dumps(claimed)) == "participant"

    # Two at a time, since a third would cost the turn.
    offences = [
        ("one-proposal", lambda p: p.turn({**PROPOSE, "about": "a"}, {**PROPOSE, "about": "b"})),
        ("signature", lambda p: p.turn(SKIP, signer=Signer())),
        ("chain", lambda p: p.turn(SKIP, after="0" * 64)),
        ("malformed", lambda p: p.turn({"act": "propose", "about": "a b"})),
        ("sender", lambda p: p.turn(SKIP, {**SKIP, "by": "ann"})),
        ("size", lambda p: p.turn({"act": "skip", "padding": "x" * 40_000})),
    ]
    for index, puppet in enumerate(table):
        for rule, offence in offences[2 * index : 2 * index + 2]:
            assert await refusal_of(puppet, offence(puppet)) == rule
        puppet.send(puppet.turn({**PROPOSE, "about": f"option_{index}"}, SKIP))
        await table[(index + 1) % 3].wait_for_turn()
    assert ann.length == 6


async def test_a_number_is_sent_in_its_shortest_form(table):
    ann, ben, _ = table
    ann.send(ann.turn({**PROPOSE, "about": "size(20.0)"}))
    assert "shortest form" in (await ann.expect(Refused)).reason
    ann.send(ann.turn({**PROPOSE, "about": 'size("20.0")'}, SKIP))
    await ben.wait_for_turn()


async def test_three_refusals_cost_the_turn(table):
    ann, ben, _ = table
    for _ in range(3):
        ann.send(ann.turn({"act": "reject", "to": 7}))
    log = await ben.wait_for_turn()
    assert [(batch.by, batch.forfeit) for batch in log.batches] == [("ann", "refusals")]


async def test_a_resent_batch_is_played_once(table, referee, conversation):
    ann, ben, _ = table
    turn = ann.turn(PROPOSE, SKIP)
    for _ in range(4):
        ann.send(turn)
    await ben.wait_for_turn()
    ann.send(Join())
    await ann.expect(Offer)
    assert referee.journal.log(conversation).batches == [turn.batch]


async def test_no_account_can_pose_as_another(server, conversation):
    async with (
        Puppet(server.account("eve"), conversation) as eve,
        Puppet(server.account("ann"), conversation) as ann,
    ):
        stanza = write_stanza("ann@localhost", "inform", conversation, "forged")
        eve.agent.client.send_raw(stanza.replace("<message ", "<message from='referee@localhost' "))
        received = await asyncio.wait_for(ann.inbox.get(), PATIENCE)
    assert (received.sender, received.body) == ("eve@localhost", "forged")


async def test_the_broker_lets_nobody_register(broker):
    stranger = replace(broker.account("eve"), jid="new@localhost", temporary=True)
    with pytest.raises(LinkError, match="register"):
        await Participant(stranger, Signer()).start()


async def test_the_broker_drops_a_connection_at_an_oversized_stanza(broker, conversation):
    async with Puppet(broker.account("eve"), conversation) as eve:
        assert await eve.channel.confirm()
        eve.send_text("x" * 300_000, to="eve@localhost")
        await asyncio.wait_for(eve.agent.client.ended.wait(), PATIENCE)
        assert eve.inbox.empty()


async def test_a_stock_spade_agent_is_answered_and_its_template_matches(
    server, referee, conversation
):
    scenario = dinner()
    referee.convene(scenario.terms, admission_for(scenario, conversation))
    answer = asyncio.get_running_loop().create_future()

    class Ask(OneShotBehaviour):
        async def run(self):
            body = Envelope(version=1, protocol="deliberation", content=Join()).body()
            metadata = {"performative": "subscribe"}
            await self.send(Message("referee@localhost", None, body, conversation, metadata))
            answer.set_result(await self.receive(PATIENCE))

    agent = Agent("ann@localhost", server.password("ann"), port=server.address[1])
    agent.container.unregister("ann@localhost")
    agent.set_loop(asyncio.get_running_loop())
    agent.add_behaviour(Ask(), Template(thread=conversation, metadata={"performative": "propose"}))
    await agent.start(auto_register=False)
    try:
        assert json.loads((await answer).body)["content"]["kind"] == "offer"
    finally:
        agent.client.abort()


async def test_many_dialogues_at_once_are_untouched_by_a_flood_and_a_slow_thinker(
    server, referee, participants, conversation
):
    scenario, release = dinner(), threading.Event()

    class Slow(Inquirer):
        def choose(self, dialogue):
            assert release.wait(PATIENCE)
            return super().choose(dialogue)

    slow = asyncio.create_task(play_out(referee, participants, scenario, conversation, ann=Slow))
    async with Puppet(server.account("eve"), conversation) as eve:
        for _ in range(2000):
            eve.send_text("junk")
        others = [
            play_out(referee, participants, scenario, f"{conversation}-{n}") for n in range(8)
        ]
        verdicts = await asyncio.gather(*others)
        assert 0 < eve.inbox.qsize() < 10 * MESSAGE_BURST
    assert not slow.done()
    release.set()
    expected = moves_of(moot.run(scenario))
    assert all(moves_of(verdict) == expected for verdict in (*verdicts, await slow))


async def test_the_state_machine_follows_the_dialogue(referee, participants, conversation):
    scenario, states = dinner(), []

    class Listener(moot.Observer):
        def begin(self, dialogue, processes):
            states.append(behaviour.current_state)

        def move(self, dialogue):
            states.append(behaviour.current_state)

    admission = admission_for(scenario, conversation)
    behaviour = referee.convene(scenario.terms, admission, Listener())
    seats = [attend(agent, engagement(scenario, admission, n)) for n, agent in participants.items()]
    verdict, *_ = await asyncio.gather(*seats)
    assert set(behaviour.get_states()) == set(REFEREE)
    assert states == ["Admitting", *["Refereeing"] * len(verdict.moves)]
    await asyncio.wait_for(behaviour.ended.wait(), PATIENCE)
    assert behaviour.current_state == "Dismissed"


async def test_a_closed_dialogue_is_served_from_the_journal(
    server, referee, participants, conversation
):
    verdict = await play_out(referee, participants, dinner(), conversation)
    async with asyncio.timeout(PATIENCE):
        for behaviour in tuple(referee.behaviours):
            await behaviour.ended.wait()
    async with Puppet(server.account("ann"), conversation) as latecomer:
        latecomer.head = ""
        latecomer.send(Sync(position=0))
        log = await latecomer.expect(Log)
    assert conversation not in referee.channel.routes
    assert (log.batches, log.closing) == (verdict.record.batches, verdict.record.closing)


async def test_an_agent_that_never_joins_is_named(referee, participants, conversation):
    scenario = dinner()
    admission = admission_for(scenario, conversation, seconds=0.3)
    referee.convene(scenario.terms, admission)
    verdict = await attend(participants["ann"], engagement(scenario, admission, "ann"))
    assert (verdict.finished, verdict.moves) == (False, [])
    assert [(f.agent, f.cause) for f in verdict.forfeits] == [("ben", "absent"), ("cleo", "absent")]
    assert moot.judge(verdict.to_dict()).refused is None


async def test_an_agent_accepts_only_the_terms_in_its_own_file(referee, participants, conversation):
    admission = admission_for(dinner(), conversation)
    referee.convene(dinner(relevance="none").terms, admission)
    with pytest.raises(RunFailed, match='"settings" differs'):
        await participants["ann"].play(engagement(dinner(), admission, "ann"))
    assert referee.journal.log(conversation).acceptances == {}


async def test_only_a_pinned_key_is_admitted(referee, participants, conversation):
    scenario = dinner()
    admission = admission_for(scenario, conversation, keys=Keys(agents={"ann": Signer().key}))
    referee.convene(scenario.terms, admission)
    with pytest.raises(RunFailed, match="pin another key for ann"):
        await participants["ann"].play(engagement(scenario, admission, "ann"))


async def test_an_agent_stops_at_a_referee_of_another_version(server, participants, conversation):
    admission = admission_for(dinner(), conversation)
    async with Puppet(server.account("referee"), conversation) as future_referee:
        playing = asyncio.create_task(
            participants["ann"].play(engagement(dinner(), admission, "ann"))
        )
        await future_referee.expect(Join)
        future_referee.send_text('{"version": 2}', to="ann@localhost")
        with pytest.raises(RunFailed, match="wire version 2"):
            await asyncio.wait_for(playing, PATIENCE)


async def test_a_silently_dead_link_is_noticed_and_renewed(broker, conversation, monkeypatch):
    monkeypatch.setattr("moot_agents.xmpp.gauge.DEAD_AFTER", 3)
    lost = asyncio.Event()

    class Listener(moot.Observer):
        def notice(self, text):
            lost.set()

    async with Participant(broker.account("ann"), Signer()) as ann:
        seat = engagement(
            dinner(), admission_for(dinner(), conversation), "ann", observer=Listener()
        )
        playing = asyncio.create_task(ann.play(seat))
        ann.client.transport.pause_reading()
        await asyncio.wait_for(lost.wait(), PATIENCE)
        async with Puppet(broker.account("referee"), conversation) as referee:
            await referee.expect(Join)
            playing.cancel()


async def test_an_odd_namespace_does_not_break_the_link(server, conversation):
    async with (
        Puppet(server.account("eve"), conversation) as eve,
        Puppet(server.account("ann"), conversation) as ann,
    ):
        stanza = write_stanza("ann@localhost", "inform", conversation, "odd")
        eve.agent.client.send_raw(stanza.replace("<body>", "<x xmlns='a} b'/><body>"))
        await asyncio.wait_for(ann.inbox.get(), PATIENCE)
        assert await ann.channel.confirm()


async def test_a_slow_rebuild_is_not_thrown_away(referee, participants, conversation):
    """Each move is heard again within the deadline, but the whole log is not."""
    minds, release, reheard = [], threading.Event(), []

    class Slow(Inquirer):
        def setup(self):
            super().setup()
            minds.append(self)

        def hear(self, move, dialogue):
            if self is not minds[0] and len(reheard) < 5:
                reheard.append(move)
                release.wait(0.4)
            super().hear(move, dialogue)

        def choose(self, dialogue):
            assert self is not minds[0] or release.wait(PATIENCE)
            return super().choose(dialogue)

    verdict = await play_out(referee, participants, dinner(turn_seconds=1), conversation, cleo=Slow)
    release.set()
    assert (len(minds), len(reheard)) == (2, 5)
    assert [(f.agent, f.cause) for f in verdict.forfeits] == [("cleo", "timeout")]
    assert any(move.by == "cleo" and move.act == "argue" for move in verdict.moves)


async def test_an_agent_stops_when_the_referee_has_lost_its_journal(
    server, referee, table, conversation, tmp_path
):
    scenario, began = dinner(), asyncio.Event()
    admission = admission_for(scenario, conversation)

    class Listener(moot.Observer):
        def begin(self, dialogue, processes):
            began.set()

    async with Participant(server.account("ben"), table[1].signer) as ben:
        seat = engagement(scenario, admission, "ben", observer=Listener())
        playing = asyncio.create_task(ben.play(seat))
        await asyncio.wait_for(began.wait(), PATIENCE)
        await referee.stop()
        with closing(Journal(tmp_path / "fresh.journal")) as journal:
            async with Referee(referee.account, journal, referee.signer) as anew:
                anew.convene(scenario.terms, admission)
                with pytest.raises(RunFailed, match="needs its old journal"):
                    await asyncio.wait_for(playing, PATIENCE)
