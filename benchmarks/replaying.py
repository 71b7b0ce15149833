"""Parties that replay recorded dialogues over XMPP: Moot's, and a relay on stock SPADE.

Each function here is the whole life of one process.
"""

import asyncio
import json
import time
from collections import Counter
from functools import partial
from pathlib import Path

import uvloop
from spade.agent import Agent
from spade.behaviour import CyclicBehaviour
from spade.message import Message

import moot
from moot import Strategy, registry
from moot_agents import Brief
from moot_agents.core.player import Seat
from moot_agents.storage.journal import Journal
from moot_agents.xmpp.archive import Archive
from moot_agents.xmpp.participant import Engagement, Participant
from moot_agents.xmpp.referee import RefereeBehaviour
from moot_protocols.admission import Admission
from moot_protocols.record import Signer


def unshared_megabytes(pid="self"):
    lines = Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()
    return sum(int(line.split()[1]) for line in lines if line.startswith("Private_")) / 1024


def _admission(terms, id):
    jids = {name: f"{name}@localhost" for name in terms.agents}
    return Admission(conversation=id, referee="referee@localhost", jids=jids)


def _ids(job, wave):
    return [f"{job.label}-{wave}-{number}" for number in range(job.at_once)]


def moot_referee(job, account, ready, results):
    async def sit():
        archive = Archive(Journal(job.folder / f"{job.label}.journal"), Signer(), registry.protocol)
        async with moot.Agent.for_account(account) as referee:
            seconds, memory, times, finished = [], [], [], 0

            def convene(id):
                dialogue = partial(archive.open, job.terms, _admission(job.terms, id))
                referee.add_behaviour(held := RefereeBehaviour(archive, dialogue, moot.Observer()))
                held.on_batch = lambda batch: times.append(time.perf_counter())
                return held.result()

            for wave in range(job.waves):
                closed = [convene(id) for id in _ids(job, wave)]
                await asyncio.to_thread(ready.wait)
                finished = sum(
                    state.log.closing.finished for state in await asyncio.gather(*closed)
                )
                del closed
                seconds.append(times[-1] - times[0])
                times.clear()
                memory.append(unshared_megabytes())
            await asyncio.to_thread(ready.wait)
        results.put((seconds, memory, finished))

    uvloop.run(sit())


def moot_agent(job, account, ready, results):
    class Replay(Strategy):
        def choose(self, dialogue):
            return job.moves[len(dialogue.moves)]

    def engagement(id):
        protocol, name = registry.protocol(job.terms.protocol), account.jid.partition("@")[0]
        seat = Seat(name, protocol, job.terms, Brief(), Replay)
        return Engagement(seat, _admission(job.terms, id), moot.Observer())

    async def attend():
        async with Participant(account, Signer()) as agent:
            for wave in range(job.waves):
                await asyncio.to_thread(ready.wait)
                await asyncio.gather(*(agent.play(engagement(id)) for id in _ids(job, wave)))
            await asyncio.to_thread(ready.wait)

    uvloop.run(attend())


def _stock(account, on_message, life):
    """Run a stock agent whose one behaviour hands each message to `on_message`."""

    class Listen(CyclicBehaviour):
        async def run(self):
            if message := await self.receive(600):
                await on_message(self, message)

    async def live():
        agent = Agent(account.jid, account.password, port=account.server[1])
        agent.add_behaviour(behaviour := Listen())
        await agent.start(auto_register=False)
        await agent.client["xep_0199"].ping()  # its presence has now been taken
        await life(behaviour)
        agent.client.abort()

    uvloop.run(live())


def _message(to, thread, body):
    return Message(f"{to}@localhost", None, body, thread, {"performative": "inform"})


def stock_referee(job, account, ready, results):
    times, relayed = [], asyncio.Event()

    async def relay(behaviour, message):
        for name in job.terms.agents:
            if name != message.sender.user:
                await behaviour.send(_message(name, message.thread, message.body))
        times.append(time.perf_counter())
        if len(times) == len(job.moves) * job.at_once:
            relayed.set()

    async def life(behaviour):
        seconds = []
        for _ in range(job.waves):
            await asyncio.to_thread(ready.wait)
            await relayed.wait()
            seconds.append(times[-1] - times[0])
            times.clear()
            relayed.clear()
        await asyncio.to_thread(ready.wait)
        results.put((seconds, [], 0))

    _stock(account, relay, life)


def stock_agent(job, account, ready, results):
    name, heard = account.jid.partition("@")[0], Counter()
    speakers = [move.by for move in job.moves]
    bodies = [move.to_json() for move in job.moves]
    over = asyncio.Semaphore(0)

    async def speak(behaviour, id):
        while heard[id] < len(speakers) and speakers[heard[id]] == name:
            heard[id] += 1
            await behaviour.send(_message("referee", id, bodies[heard[id] - 1]))
        if heard[id] == len(speakers):
            over.release()

    async def hear(behaviour, message):
        json.loads(message.body)
        heard[message.thread] += 1
        await speak(behaviour, message.thread)

    async def life(behaviour):
        for wave in range(job.waves):
            await asyncio.to_thread(ready.wait)
            if speakers[0] == name:
                for id in _ids(job, wave):
                    await speak(behaviour, id)
            for _ in range(job.at_once):
                await over.acquire()
        await asyncio.to_thread(ready.wait)

    _stock(account, hear, life)
