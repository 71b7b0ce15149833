import asyncio

import moot
from tests.embedding.support import (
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
from tests.runtime.support import is_running
from tests.xmpp.support import soon

STUCK = """
import threading
import moot

class Stuck(moot.Strategy):
    def choose(self, dialogue):
        threading.Event().wait()
"""


async def cancel(task):
    task.cancel()
    await asyncio.wait([task], timeout=5)
    assert task.cancelled()


async def test_cancelling_join_forfeits_the_seat_without_waiting_for_a_deadline(server):
    pause, public = Pause(), terms("dinner") | {"settings": {"turn_seconds": 600}}
    async with trio(server) as (referee, ann, ben):
        guest = Guest(ben)
        joining = asyncio.create_task(moot.join(ann, seat("ann", public), strategy=pause.strategy))
        convening = asyncio.create_task(moot.convene(referee, public))
        await soon(pause.reached.wait())
        await cancel(joining)
        await soon(pause.cancelled.wait())
        for verdict in (await soon(convening), await guest.next()):
            assert verdict.record and {forfeit.agent for forfeit in verdict.forfeits} == {"ann"}
        await until(lambda: not ann.behaviours)


async def test_cancelling_accept_leaves_too(broker):
    async def on_invitation(invitation):
        accepting = asyncio.create_task(invitation.accept(strategy=pause.strategy))
        await pause.reached.wait()
        accepting.cancel()

    pause = Pause()
    async with trio(broker) as (referee, ann, ben):
        ann.add_behaviour(moot.InvitationBehaviour(on_invitation))
        Guest(ben)
        verdict = await soon(moot.convene(referee, TERMS | {"settings": {"turn_seconds": 600}}))
    assert {forfeit.agent for forfeit in verdict.forfeits} == {"ann"}


async def test_cancelling_convene_tells_the_agents_who_then_meet_again(server):
    pause = Pause()
    async with trio(server) as (referee, ann, ben):
        guests = Guest(ann, strategy=pause.strategy), Guest(ben)
        convening = asyncio.create_task(moot.convene(referee, TERMS))
        await soon(pause.reached.wait())
        await cancel(convening)
        for guest in guests:
            error = await guest.next()
            assert isinstance(error, moot.RunFailed) and "it was cancelled" in str(error)
        await soon(pause.cancelled.wait())
        pause.over.set()
        assert_verified(await soon(moot.convene(referee, TERMS)))


async def test_a_stopped_agent_raises_and_resumes_with_its_key_and_journal(broker, tmp_path):
    async def meet(referee, ann, ben):
        return await asyncio.gather(
            moot.join(ann, seat("ann", public), key=tmp_path / "ann.key", strategy=pause.strategy),
            moot.join(ben, seat("ben", public), key=tmp_path / "ben.key"),
            moot.convene(referee, public, journal=tmp_path / "referee.journal"),
            return_exceptions=True,
        )

    pause, public = Pause(), terms("dinner")
    async with trio(broker, moot.Agent) as agents:
        meeting = asyncio.create_task(meet(*agents))
        await soon(pause.reached.wait())
    for error in await soon(meeting):
        assert isinstance(error, moot.RunFailed) and "the agent stopped" in str(error)
    pause.over.set()
    async with trio(broker, moot.Agent) as agents:
        for verdict in await soon(meet(*agents)):
            assert_verified(verdict)


async def test_cancelling_arun_cancels_the_strategy():
    pause = Pause()
    running = asyncio.create_task(moot.arun(SCENARIO, strategies={"ann": pause.strategy}))
    await soon(pause.reached.wait())
    await cancel(running)
    await soon(pause.cancelled.wait())


async def test_cancelling_arun_over_xmpp_ends_its_processes(tmp_path):
    class Watch(moot.Observer):
        def begin(self, dialogue, processes):
            begun.set_result(list(processes.values()))

    begun = asyncio.get_running_loop().create_future()
    (tmp_path / "stuck.py").write_text(STUCK)
    options = {"strategies": f"{tmp_path / 'stuck.py'}:Stuck", "observer": Watch()}
    running = asyncio.create_task(moot.arun(SCENARIO, xmpp=True, **options))
    processes = await soon(begun, 60)
    await cancel(running)
    assert processes and not any(map(is_running, processes))
