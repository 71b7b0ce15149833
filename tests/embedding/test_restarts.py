import asyncio
import errno
import gc
import inspect
from contextlib import closing

import pytest

import moot
from moot_agents.deliberation import Inquirer
from moot_agents.storage import disk
from moot_agents.storage.journal import Journal
from moot_agents.xmpp.archive import JOURNALS_SERVED
from tests.embedding.support import (
    BRIEFS,
    SCENARIO,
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
from tests.hearsay.support import kept, remembering
from tests.xmpp.support import settled, soon


async def test_a_restarted_agent_is_invited_again_and_does_not_consult_again(broker, tmp_path):
    class Consulting(Pause().strategy):
        def setup(self):
            answers.append(self.consult("weather", next, forecasts))
            super().setup()

    answers, forecasts = [], iter(["rain", "sun"])
    pause, key = Pause(), tmp_path / "ann.key"
    strategy = Consulting.given(pause=pause)
    async with trio(broker, moot.Agent) as (referee, ann, ben):
        Guest(ann, key, strategy=strategy), Guest(ben)
        public = TERMS | {"settings": {"turn_seconds": 4}}
        convening = asyncio.create_task(moot.convene(referee, public))
        await soon(pause.reached.wait())
        await ann.stop()
        pause.over.set()
        guest = Guest(again := make(broker, "ann", moot.Agent), key, strategy=strategy)
        async with running(again):
            assert_verified(await guest.next())
            assert_verified(await soon(convening))
    assert answers == ["rain", "rain"] and list(tmp_path.iterdir()) == [key]


async def test_a_whole_service_of_invited_agents_resumes(broker, tmp_path):
    def convene(referee, ann, ben):
        Guest(ann, tmp_path / "ann.key", strategy=pause.strategy), Guest(ben, tmp_path / "ben.key")
        journal = tmp_path / "referee.journal"
        return asyncio.create_task(moot.convene(referee, terms("alert"), journal=journal))

    pause = Pause()
    async with trio(broker, moot.Agent) as agents:
        first = convene(*agents)
        await soon(pause.reached.wait())
    with pytest.raises(moot.RunFailed, match="stopped"):
        await first
    pause.over.set()
    async with trio(broker, moot.Agent) as agents:
        assert_verified(await soon(convene(*agents)))


async def test_a_killed_seat_does_not_leave_and_is_offered_again(broker, tmp_path):
    pause = Pause()
    async with trio(broker, moot.Agent) as (referee, ann, ben):
        Guest(ann, tmp_path / "ann.key", strategy=pause.strategy), Guest(ben)
        public = TERMS | {"settings": {"turn_seconds": 4}}
        convening = asyncio.create_task(moot.convene(referee, public))
        await soon(pause.reached.wait())
        next(b for b in ann.behaviours if isinstance(b, moot.ParticipantBehaviour)).kill()
        pause.over.set()
        assert_verified(await soon(convening))


async def test_a_referee_whose_journal_is_cut_stops_and_announces_nothing(broker, tmp_path):
    pause, path = Pause(), tmp_path / "referee.journal"
    async with trio(broker, moot.Agent) as (referee, ann, ben):
        Guest(ben)
        first = moot.join(ann, seat("ann", terms("whole")))
        await soon(asyncio.gather(moot.convene(referee, terms("whole"), journal=path), first))
        Guest(ann, strategy=pause.strategy)
        convening = asyncio.create_task(moot.convene(referee, terms("cut"), journal=path))
        await soon(pause.reached.wait())
        path.write_bytes(path.read_bytes()[:-10])
        pause.over.set()
        with pytest.raises(moot.RunFailed, match="another program"):
            await soon(convening)
        await settled(referee), await settled(ann)
        (playing,) = (b for b in ann.behaviours if getattr(b, "id", "") == "cut")
        assert not playing.state.log.batches
    with closing(Journal(path, create=False)) as journal:
        assert journal.log("whole").closing and not journal.is_closed("cut")


async def test_a_service_resumes_once_its_full_disk_has_room_again(broker, tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    def convene(id):
        return asyncio.create_task(moot.convene(referee, terms(id), journal=tmp_path / "journal"))

    pause = Pause()
    async with trio(broker, moot.Agent) as (referee, ann, ben):
        guest, _ = Guest(ann, strategy=pause.strategy), Guest(ben)
        begun = convene("begun")
        await soon(pause.reached.wait())
        with monkeypatch.context() as patch:
            patch.setattr(disk, "sync", full)
            pause.over.set()
            for convening in (begun, convene("new")):
                with pytest.raises(moot.RunFailed, match="No space"):
                    await soon(convening)
        for id in ("begun", "new"):
            assert_verified(await soon(convene(id)))
            assert_verified(await guest.next())


async def test_an_agent_that_is_stopped_while_it_hears_the_end_gets_the_verdict(broker, tmp_path):
    class Slow(Inquirer):
        async def hear(self, move, dialogue):
            if dialogue.finished:
                await asyncio.Event().wait()
            super().hear(move, dialogue)

    key, last = tmp_path / "key", moot.run(SCENARIO).moves[-1].by
    async with trio(broker, moot.Agent) as (referee, ann, ben):
        slow, other = (ann, ben) if last == "ben" else (ben, ann)
        guest, _ = Guest(slow, key, strategy=Slow), Guest(other)
        assert_verified(await soon(moot.convene(referee, TERMS)))
        (playing,) = (b for b in slow.behaviours if isinstance(b, moot.ParticipantBehaviour))
        await until(lambda: playing.current_state == "Closed")
        await slow.stop()
        assert "stopped" in str(await guest.next())
        await until(lambda: playing not in slow.behaviours)
        guest = Guest(again := make(broker, slow.name, moot.Agent), key)
        async with running(again):
            assert_verified(await guest.next())
    assert list(tmp_path.iterdir()) == [key]


async def test_convening_again_while_an_agent_has_yet_to_leave_gives_the_verdict(broker, tmp_path):
    class Slow(Inquirer):
        async def hear(self, move, dialogue):
            if dialogue.finished and move.by != self.name:
                await heard.wait()
            super().hear(move, dialogue)

    heard, journal = asyncio.Event(), tmp_path / "journal"
    async with trio(broker, moot.Agent) as (referee, ann, ben):
        Guest(ann, strategy=Slow), Guest(ben, strategy=Slow)
        first = await soon(moot.convene(referee, terms("twice"), journal=journal))
        referee.add_behaviour(again := moot.RefereeBehaviour(terms("twice"), journal=journal))
        await until(lambda: hasattr(again, "state"))
        heard.set()
        assert (await soon(again.verdict())).to_json() == first.to_json()


async def test_the_latest_journals_are_served_and_the_rest_are_closed(broker, tmp_path):
    count = JOURNALS_SERVED + 3
    async with trio(broker, moot.Agent) as (referee, ann, ben):
        guest, _ = Guest(ann, tmp_path / "ann.key"), Guest(ben)
        for n in range(count):
            await soon(moot.convene(referee, terms(f"d{n}"), journal=tmp_path / f"{n}.journal"))
            await guest.next()
        late = moot.join(ann, seat("ann", terms("d5")), key=tmp_path / "ann.key")
        assert_verified(await soon(late))
        gc.collect()
        Journal(tmp_path / "0.journal").close()  # it would be refused if it were still held


async def test_a_restart_neither_looks_up_again_nor_forgets_a_late_fact(broker, tmp_path):
    class Halting(Inquirer):
        async def choose(self, dialogue):
            if len(dialogue.moves) > 4 and not halted.is_set():
                halted.set()
                await asyncio.Event().wait()
            move = super().choose(dialogue)
            return await move if inspect.isawaitable(move) else move

    async def price(place):
        calls.append(place)
        return {"bistro": 20, "bar": 10, "grill": 90}[place]

    def join(agent, feed):
        data = seat("ann", public) | {"brief": brief}
        key = tmp_path / "ann.key"
        return asyncio.create_task(moot.join(agent, data, strategy=Halting, feed=feed, key=key))

    halted, calls = asyncio.Event(), []
    public = terms("looked-up") | {"settings": {"turn_seconds": 20}}
    rule = "?v & price(?v, ?p) & ?p < 50 => fed unless shut(?v)"
    brief = {"options": ["grill", "bar", "bistro"], "goals": {"fed": 5}, "beliefs": rule}
    async with trio(broker, moot.Agent) as (referee, ann, ben):
        Guest(ben)
        convening = asyncio.create_task(moot.convene(referee, public))
        first = join(ann, feed := moot.Feed(price=price))
        await soon(halted.wait())
        feed.add("shut(bar)")
        await ann.stop()
        with pytest.raises(moot.RunFailed):
            await first
        async with running(again := make(broker, "ann", moot.Agent)):
            assert_verified(await soon(join(again, moot.Feed(price=price))))
            assert "bar" in (await soon(convening)).dialogue.inquiry.options
    assert sorted(calls) == ["bar", "bistro", "grill"]
    scenario = {"protocol": "deliberation", "goal": "fed", "agents": {"ann": brief, "ben": {}}}
    unaware = await asyncio.to_thread(moot.run, scenario, feeds={"ann": moot.Feed(price=price)})
    assert unaware.outcome == "bar"


async def test_a_restart_replays_from_the_first_memory_and_counts_it_once(broker, tmp_path):
    class Recalling(Pause().strategy):
        def setup(self):
            super().setup()
            recalled.append("old" in self.beliefs())

    def join(agent):
        own = seat("ben", public) | {"brief": BRIEFS["ben"] | {"memory": file}}
        strategy = Recalling.given(pause=pause)
        return asyncio.create_task(moot.join(agent, own, key=tmp_path / "key", strategy=strategy))

    def convene(referee):
        return asyncio.create_task(moot.convene(referee, public, journal=tmp_path / "journal"))

    recalled, pause, public = [], Pause(), terms("remembered")
    file = remembering(tmp_path / "ben.json", "ben", {"ann": 0.5}, cy=["old"])
    async with trio(broker, moot.Agent) as (referee, ann, ben):
        Guest(ann)
        convening, first = convene(referee), join(ben)
        await soon(pause.reached.wait())
        await ben.stop()
        await asyncio.gather(first, return_exceptions=True)
        remembering(file, "ben", {"ann": 0.5}, cy=["new"])
        pause.over.set()
        async with running(again := make(broker, "ben", moot.Agent)):
            assert_verified(await soon(join(again)))
            assert_verified(await soon(convening))
            after, convening = kept(file), convene(referee)
            assert_verified(await soon(join(again)))
            assert_verified(await soon(convening))
    assert recalled[:2] == [True, True] and kept(file) == after
    assert after["beliefs"] == {"cy": {"says": ["new"]}, "ann": {"says": ["bistro => fed"]}}
    assert after["trust"] == {"ann": 0.6}
