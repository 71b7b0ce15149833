"""What a prose hidden profile of four costs over MCP, in calls and in characters of results.

    python -m benchmarks.model_turns [--show SEAT]

Each scripted client gives the facts that nobody has given yet, ranks the sites by all the facts
that it has read, and ranks again when that order changes. It uses the fewest calls that the server
allows, never lists moves and makes no mistake. So that older versions can be compared, it also
plays where there is no `take_turn`: it then proposes the sites, and gives its facts in one `say`.
"""

import argparse
import asyncio
import json
from dataclasses import dataclass

import moot
from moot import registry
from moot.seats.seat_view import SeatView
from moot_agents.running.observer import Observer
from moot_protocols.deliberation import Terms

MILL, LODGE, CAMP = SITES = "Old Mill", "Harbour Lodge", "Plateau Camp"
COMMON = [
    (MILL, 1, "Old Mill is the cheapest of the three."),
    (MILL, 1, "Old Mill is forty minutes from the office."),
    (CAMP, -1, "Plateau Camp is three hours away by coach."),
]
PRIVATE = {
    "ann": [
        (MILL, -1, "The only meeting room at Old Mill seats twelve, and we are thirty."),
        (CAMP, 1, "Plateau Camp has a hall for fifty, with a projector."),
    ],
    "ben": [
        (MILL, -1, "Old Mill has no lift, and two of us use wheelchairs."),
        (LODGE, 1, "Harbour Lodge has the best kitchen."),
    ],
    "cleo": [
        (LODGE, -1, "Harbour Lodge has builders in for the whole of May."),
        (CAMP, 1, "Plateau Camp is all on one level."),
    ],
    "dev": [
        (MILL, -1, "The road to Old Mill floods most springs."),
        (CAMP, 1, "Plateau Camp refunds in full until a week before."),
    ],
}
FACTS = [*COMMON, *(fact for facts in PRIVATE.values() for fact in facts)]


def scenario():
    agents = {
        name: {"notes": " ".join(text for *_, text in (*COMMON, *own))}
        for name, own in PRIVATE.items()
    }
    shared = {"options": list(SITES)} if "options" in Terms.model_fields else {}
    question = "Where should we hold the offsite in May?"
    return {"protocol": "deliberation", "question": question, **shared, "agents": agents}


@dataclass
class Cost:
    calls: int = 0
    characters: int = 0
    tool_characters: int = 0
    """The lists of tools and the servers' instructions, which are sent once to each client."""

    def __str__(self):
        return f"{self.calls} calls, {self.characters:,} characters"


async def play(client, name, cost):
    """Play one seat to the end. Returns each result."""
    tools = (await client.list_tools()).tools
    listed = [tool.model_dump(by_alias=True, exclude_none=True) for tool in tools]
    cost.tool_characters += len(json.dumps(listed)) + len(client.instructions)
    has_whole_turns, results = "take_turn" in [tool.name for tool in tools], []

    async def call(tool, **arguments):
        result = await client.call_tool(tool, arguments)
        results.append(text := result.content[0].text)
        assert not result.is_error, text
        cost.calls, cost.characters = cost.calls + 1, cost.characters + len(text)

    await call("get_state")
    ranked, has_spoken = [], False
    while "FINISHED" not in results[-1]:
        if "NOT YOUR TURN" in results[-1]:
            await call("wait_for_turn")
            continue
        read = "\n".join(results)
        news = [] if has_spoken else [f for f in (*COMMON, *PRIVATE[name]) if read.count(f[2]) < 2]
        tally = {s: sum(v for site, v, text in FACTS if site == s and text in read) for s in SITES}
        absent = [] if has_whole_turns else [s for s in SITES if f'proposes "{s}"' not in read]
        order = sorted((site for site in SITES if site not in absent[1:]), key=lambda s: -tally[s])
        votes = [{"act": "rank", "order": order}] if order[1:] and order != ranked else []
        ranked, has_spoken = order, True
        if has_whole_turns:
            acts = {1: "support", -1: "oppose"}
            reasons = [{"act": acts[side], "about": s, "text": text} for s, side, text in news]
            await call("take_turn", moves=[*reasons, *votes])
        else:
            proposals = [{"act": "propose", "about": site} for site in absent[:1]]
            last = {"act": "skip", "say": " ".join(text for *_, text in news)}
            for move in (*proposals, *votes, last):
                await call("make_move", **move)
    return results


class _Table(Observer):
    """One run with a session in every seat. Older versions have no command for that."""

    def __init__(self):
        self.scenario = moot.load(scenario()).without_default_deadline()
        self.cast, self.views, self.verdict = {}, [], asyncio.Future()

    def move(self, dialogue):
        for view in self.views:
            view.move(dialogue)


class _Seat:
    def __init__(self, table, name):
        self.table, self.name, self.terms = table, name, table.scenario.terms
        self.brief = table.scenario.briefs[name]
        self.adviser = registry.adviser("deliberation", "default")

    async def aplay(self, strategy, observer):
        table = self.table
        table.cast[self.name] = strategy
        table.views.append(SeatView(self.name, table.scenario.protocol.open(self.terms), observer))
        if len(table.cast) == len(PRIVATE):
            verdict = await moot.arun(table.scenario, strategies=table.cast, observer=table)
            assert verdict.ok and verdict.outcome == f'"{CAMP}"', verdict.explain()
            table.verdict.set_result(verdict)
        return await table.verdict


async def measure(show=None):
    from mcp import Client

    from moot.seats.mcp.server import server_for
    from moot.seats.mcp.session import Session

    async def seated(name):
        async with Client(server_for(Session(_Seat(table, name)))) as client:
            results = await play(client, name, cost)
        if name == show:
            print(*results, sep="\n\n--------\n")

    table, cost = _Table(), Cost()
    await asyncio.gather(*map(seated, PRIVATE))
    return cost


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.model_turns", description=__doc__)
    parser.add_argument("--show", choices=PRIVATE, help="print what this seat is sent")
    cost = asyncio.run(measure(parser.parse_args().show))
    print(f"{cost}; and {cost.tool_characters:,} in the lists of tools")
