"""Loaded into each party's process, to record its traffic, spoil it, and kill at set points.

The plan comes as JSON in MOOT_MEDDLING. A kill is `[party, step, victim]`: when that party
reaches that step (a send, a receipt, or either side of a commit), the victim gets SIGKILL, once.
The party "ann/inputs" counts other steps: either side of each write to ann's input log.
"""

import itertools
import json
import os
import random
import signal
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from moot_agents.storage.inputs import InputLog
from moot_agents.storage.journal import Journal
from moot_agents.xmpp import channel
from moot_agents.xmpp.channel import Channel

PLAN = json.loads(os.environ["MOOT_MEDDLING"])
FOLDER = Path(PLAN["folder"])
STEPS = defaultdict(lambda: itertools.count(1))
init, send, read, commit = Channel.__init__, Channel.send, channel.read_stanza, Journal.commit
write_input = InputLog._write
me, chance = None, random.Random()


def step(suffix=""):
    number = next(STEPS[suffix])
    for index, (party, at, victim) in enumerate(PLAN.get("kills", ())):
        if (party, at) == (me + suffix, number):
            with suppress(FileExistsError, FileNotFoundError, ProcessLookupError):
                pid = os.getpid() if victim == me else int((FOLDER / f"{victim}.pid").read_text())
                (FOLDER / f"killed-{index}").touch(exist_ok=False)
                os.kill(pid, signal.SIGKILL)


def meddling_init(self, agent):
    global me
    me = agent.jid.user.partition("-")[0]
    chance.seed(f"{PLAN.get('seed')}/{me}/{len(list(FOLDER.glob('killed-*')))}")
    init(self, agent)


def meddling_read(xml):
    step()
    return read(xml)


def meddling_send(self, *message):
    step()
    with (FOLDER / f"{me}.traffic").open("a") as traffic:
        print(json.dumps(message), file=traffic)
    rate = PLAN.get("spoil", 0)
    for _ in range(chance.choices([0, 1, 2], [rate, 1 - 2 * rate, rate])[0]):
        send(self, *message)


def meddling_commit(self):
    step()
    commit(self)
    step()


def meddling_write_input(self, *entry, **options):
    step("/inputs")
    write_input(self, *entry, **options)
    step("/inputs")


if os.getpid() != PLAN["launcher"]:
    Channel.__init__, Channel.send = meddling_init, meddling_send
    channel.read_stanza, Journal.commit = meddling_read, meddling_commit
    InputLog._write = meddling_write_input
