"""Running, joining, convening and accepting from a program."""

import asyncio
import gc
import threading

import pytest

import moot
from moot_agents.xmpp.channel import Channel
from moot_protocols.record import Signer
from tests.embedding.support import (
    BRIEFS,
    KINDS,
    SCENARIO,
    TERMS,
    Guest,
    Pause,
    assert_verified,
    seat,
    terms,
    trio,
    until,
)
from tests.xmpp.support import soon

pytestmark = pytest.mark.usefixtures("warm")


async def test_arun_gives_the_same_moves_in_one_process_and_over_xmpp():
    local, signed = await soon(moot.arun(SCENARIO)), await soon(moot.arun(SCENARIO, xmpp=True), 60)
    assert_verified(signed)
    assert local.ok and local.moves == signed.moves == moot.run(SCENARIO).moves


@pytest.mark.parametrize("pinned", [False, True])
async def test_convene_join_and_accept_give_one_signed_record(server, pinned):
    own, anns, bens = Signer(), Signer(), Signer()
    keys = {"referee": own.key, "agents": {"ann": anns.key, "ben": bens.key}}
    public = terms("dinner", keys=keys if pinned else {})
    async with trio(server) as (referee, ann, ben):
        guest = Guest(ben, key=bens)
        joining = moot.join(ann, seat("ann", public), key=anns)
        convening = moot.convene(referee, public, key=own)
        verdicts = await soon(asyncio.gather(joining, convening, guest.next()))
    for verdict in verdicts:
        assert_verified(verdict)
        assert verdict.record == verdicts[0].record and verdict.signers_verified == pinned


async def test_an_invitation_is_declined_by_default_and_the_verdict_names_the_agent(server):
    async with trio(server) as (referee, ann, ben):
        guest = Guest(ann)
        ben.add_behaviour(moot.InvitationBehaviour())
        for verdict in (await soon(moot.convene(referee, TERMS), 5), await guest.next()):
            assert verdict.outcome is None and not verdict.ok
            assert verdict.headline().endswith("as ben did not join")


async def test_an_agent_with_no_behaviour_for_invitations_never_joins(broker):
    async with trio(broker, moot.Agent) as (referee, ann, _):
        Guest(ann)
        verdict = await soon(moot.convene(referee, TERMS | {"admission": {"seconds": 1}}))
    assert "ben" in [forfeit.agent for forfeit in verdict.forfeits] and not verdict.moves


async def test_a_handler_that_fails_declines_and_is_logged(broker, caplog):
    async with trio(broker) as (referee, ann, ben):
        Guest(ann)
        ben.add_behaviour(moot.InvitationBehaviour(lambda offer: offer.accept({"gaols": {}})))
        verdict = await soon(moot.convene(referee, TERMS), 5)
    assert verdict.headline().endswith("as ben did not join") and "gaols" in caplog.text


@pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
async def test_a_long_lived_agent_takes_dialogues_at_once_and_does_not_grow(server, kind):
    def size():
        channels = [Channel.of(agent) for agent in agents]
        return (
            len(asyncio.all_tasks()),
            sum(thread.name == "moot" for thread in threading.enumerate()),
            sum(len(agent.behaviours) for agent in agents),
            sum(len(c.routes) + len(c.listeners) + len(c.watchers) for c in channels),
        )

    async def meet(count):
        pauses.extend(together := [Pause() for _ in range(count)])
        convening = asyncio.gather(*(moot.convene(referee, TERMS) for _ in together))
        for pause in together:
            await soon(pause.reached.wait())
        for pause in together:
            pause.over.set()
        for verdict in (*await soon(convening), *[await guest.next() for _ in together]):
            assert_verified(verdict)
        await until(lambda: sum(len(agent.behaviours) for agent in agents) == 2)

    async def on_invitation(invitation):
        await invitation.accept(BRIEFS["ann"], strategy=pauses.pop().strategy)

    pauses = []
    async with trio(server, kind) as agents:
        referee, ann, ben = agents
        ann.add_behaviour(moot.InvitationBehaviour(on_invitation))
        guest = Guest(ben)
        await meet(1)
        before = size()
        for _ in range(3):
            await meet(4)
        await until(lambda: all(now <= then for now, then in zip(size(), before, strict=True)))
        assert size()[1:] == (0, 2, 2)
        for agent in agents:
            await soon(Channel.of(agent).confirm())  # a behaviour is kept until its last receipt
        gc.collect()
        dialogues = moot.ParticipantBehaviour, moot.RefereeBehaviour
        kept = [each for each in gc.get_objects() if type(each) in dialogues]
        assert [each for each in kept if each.agent in agents] == []
