"""Loaded into each party's process, to record its traffic, spoil it, and kill at set points.

The plan comes as JSON in MOOT_MEDDLING. A kill is `[party, step, victim]`: when that party
reaches that step (a send, a receipt, or either side of a commit), the victim gets SIGKILL, once.
"""

import itertools
import json
import os
import random
import signal
from contextlib import suppress
from pathlib import Path

from moot_agents.runtime.journal import Journal
from moot_agents.runtime.link import Link

PLAN = json.loads(os.environ["MOOT_MEDDLING"])
FOLDER = Path(PLAN["folder"])
STEPS = itertools.count(1)
init, send, commit = Link.__init__, Link.send, Journal.commit
me, chance = None, random.Random()


def step():
    number = next(STEPS)
    for index, (party, at, victim) in enumerate(PLAN.get("kills", ())):
        if (party, at) == (me, number):
            with suppress(FileExistsError, FileNotFoundError, ProcessLookupError):
                pid = os.getpid() if victim == me else int((FOLDER / f"{victim}.pid").read_text())
                (FOLDER / f"killed-{index}").touch(exist_ok=False)
                os.kill(pid, signal.SIGKILL)


def meddling_init(self, account, deliver):
    global me
    me = account.jid.partition("@")[0].partition("-")[0]
    chance.seed(f"{PLAN.get('seed')}/{me}/{len(list(FOLDER.glob('killed-*')))}")
    init(self, account, lambda stanza: (step(), deliver(stanza)))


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


if os.getpid() != PLAN["launcher"]:
    Link.__init__, Link.send, Journal.commit = meddling_init, meddling_send, meddling_commit
