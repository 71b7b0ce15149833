"""One long-lived party, written to the documented calls so that any release of Moot can run it.

It takes its orders as a JSON argument. The referee convenes a dialogue for each line of input.
Every party prints a line for each verdict: when it had that, and the work that it has done so far.
"""

import asyncio
import json
import os
import sys
import time
from collections import Counter
from pathlib import Path

import uvloop

import moot
from moot_agents.xmpp.channel import Channel
from moot_protocols import record

WORK = Counter()


def count(owner, name, label):
    original = getattr(owner, name)

    def counted(*arguments):
        WORK[label] += 1
        return original(*arguments)

    setattr(owner, name, counted)


def report(verdict, began=None):
    figures = {"ended": time.monotonic(), "began": began, "moves": len(verdict.moves)}
    assert verdict.ok and verdict.finished, verdict.faults
    figures |= {"turns": len(verdict.record.batches), "work": WORK | {"cpu": time.process_time()}}
    print(json.dumps(figures), flush=True)


async def live(name, scenario, folder, jids, login):
    scenario, key = moot.load(scenario), Path(folder, f"{name}.key")

    async def on_invitation(invitation):
        report(await invitation.accept(scenario.briefs[name]))

    login["server"] = tuple(login["server"])
    async with moot.Agent(**login) as agent:
        if name in jids:
            agent.add_behaviour(moot.InvitationBehaviour(on_invitation, key=key))
        print("ready", flush=True)
        terms, journal = scenario.terms.written(), key.with_suffix(".journal")
        while await asyncio.to_thread(sys.stdin.readline):
            began = time.monotonic()
            report(await moot.convene(agent, terms, jids=jids, journal=journal), began)


if __name__ == "__main__":
    count(Channel, "send", "messages")
    count(os, "fsync", "syncs")
    count(record.Signer, "sign", "signatures")
    count(record, "_public_key", "checks")
    uvloop.run(live(**json.loads(sys.argv[1])))
