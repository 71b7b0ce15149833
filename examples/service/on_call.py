"""Three SPADE agents go about their work, and meet to decide what to do about each alert.

Start `moot broker monitor operator dba`, and then `python on_call.py [PORT]` in the same folder.
"""

import asyncio
import sys
from pathlib import Path

import aiosqlite
import spade
from spade.agent import Agent
from spade.behaviour import CyclicBehaviour, PeriodicBehaviour

import moot
from moot_agents.deliberation import Inquirer
from moot_protocols.deliberation import Move

PORT = int(sys.argv[1]) if sys.argv[1:] else 5222
TERMS = {"protocol": "deliberation", "goal": "restored", "agents": ["monitor", "operator", "dba"]}
MONITOR = {"options": ["restart"], "goals": {"restored": 5}, "beliefs": ["restart => restored"]}
OPERATOR = {
    "options": ["roll_back"],
    "goals": {"restored": 5, "cured": 3, "data_loss": -20},
    "beliefs": ["roll_back => restored", "roll_back => cured", "roll_back & migrated => data_loss"],
}
alerts, repairs = asyncio.Queue(), asyncio.Queue()


class Watch(CyclicBehaviour):
    async def run(self):
        terms = TERMS | {"agreed": [await alerts.get()]}  # all are told which service is failing
        self.get("referee").add_behaviour(moot.RefereeBehaviour(terms))


class Repair(CyclicBehaviour):
    async def run(self):
        service, verdict = await repairs.get()
        print(f"{service}: {verdict.outcome}")  # a real operator would run the command here
        alerts.task_done()


class Tune(PeriodicBehaviour):
    async def run(self):
        await self.get("db").executescript("PRAGMA optimize")


class Dba(Inquirer):
    """Once someone asks whether the service's schema was migrated, it looks that up."""

    async def choose(self, dialogue):
        tell = Move(by=self.name, act="tell", because=["migrated"])
        query = "SELECT 1 FROM migrations WHERE service = ?", [self.terms.agreed[0]]
        if dialogue.is_legal(tell) and await self.aconsult("migrated", self.fetch, *query):
            return tell
        return super().choose(dialogue)


async def operate(invitation):
    verdict = await invitation.accept(OPERATOR)
    await repairs.put((invitation.terms.agreed[0], verdict))


async def main():
    referee, monitor, operator, dba = agents = [
        Agent(f"{name}@localhost", Path(f"broker/{name}.password").read_text().strip(), PORT)
        for name in ("referee", *TERMS["agents"])
    ]
    async with aiosqlite.connect(":memory:") as db:
        await db.executescript("CREATE TABLE migrations AS SELECT 'billing' AS service")
        informed = Dba.given(fetch=db.execute_fetchall)

        monitor.set("referee", referee)
        monitor.add_behaviour(Watch())
        monitor.add_behaviour(moot.InvitationBehaviour(lambda seat: seat.accept(MONITOR)))
        operator.add_behaviour(Repair())
        operator.add_behaviour(moot.InvitationBehaviour(operate))
        dba.set("db", db)
        dba.add_behaviour(Tune(period=60))
        dba.add_behaviour(moot.InvitationBehaviour(lambda seat: seat.accept(strategy=informed)))

        await asyncio.gather(*(agent.start(auto_register=False) for agent in agents))
        for service in ("search", "billing"):
            await alerts.put(service)
        await alerts.join()  # a real service would wait for ever


spade.run(main())
