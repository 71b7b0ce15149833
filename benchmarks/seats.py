"""One seat of a deliberation is taken through `moot host`, by HTTP on loopback, and through
`moot mcp`, by the SDK's client on standard input and output. Fifteen scripted agents attack the
trees of 16 options while the seat passes. Start-up lasts from the launch until the seat has its
first list of moves. A move is a new question, which keeps the turn, so no other agent's time is in
it: it lasts from being sent until the seat has its next list of moves, and is the median of five.
The host sends its pages news every 50 ms. The last row is from `model_turns.py`.
"""

import asyncio
import json
import os
import re
import subprocess
import sys
import time
from importlib.util import find_spec
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import moot
from benchmarks import model_turns
from benchmarks.harness import Row, duration
from tests.page.dialogues import restless_move
from tests.page.hosted import OPENER, act, hosted

LENGTHS = 100, 2_000
MOVES_TIMED = 5
SEAT = "you"


class Restless(moot.Strategy):
    """Proposes until there are 16 options, and then attacks for ever."""

    def choose(self, dialogue):
        return restless_move(dialogue, self.random, count(len(dialogue.moves)))


def measure(options):
    agents = {SEAT: {}} | {f"agent{number}": {} for number in range(15)}
    with TemporaryDirectory() as folder:
        file = Path(folder, "scenario.json")
        file.write_text(json.dumps({"protocol": "deliberation", "goal": "g", "agents": agents}))
        arguments = [str(file), "--as", SEAT, "--seed", str(options.seed)]
        arguments += ["--strategy", f"{__name__}:Restless", "--strategy", f"{SEAT}=default"]
        yield from _rows("`moot host`", "HTTP", asyncio.run(_through_host(arguments)))
        if find_spec("mcp"):
            yield from _rows("`moot mcp`", "MCP", asyncio.run(_through_mcp(arguments)))
            cost = asyncio.run(model_turns.measure())
            yield Row("A hidden profile in prose", "MCP", "4 scripted clients", str(cost))


def _rows(command, interface, seconds):
    start, short, long = seconds
    yield Row(f"Start {command}", interface, "16 agents", duration(start))
    size = f"after {LENGTHS[0]:,} and {LENGTHS[1]:,} moves"
    figure = f"{duration(short)}, {duration(long)} ({long / short:.1f}×)"
    yield Row(f"A move through {command}", interface, size, figure)


async def _timed(play, launched):
    """The seconds for start-up, and for a move at each length.

    `play(act, about)` makes a move, awaits the seat's next list of moves, and gives the length.
    """
    seconds, length = [time.perf_counter() - launched], 0
    for wanted in LENGTHS:
        while length < wanted:
            length = await play("skip", "")
        times, length = [], await play("ask", f"first{wanted}")  # a pass is not shown over MCP
        for _ in range(MOVES_TIMED):
            start, before = time.perf_counter(), length
            length = await play("ask", f"q{length}")
            times.append(time.perf_counter() - start)
            assert length == before + 1
        seconds.append(median(times))
    return seconds


async def _through_host(arguments):
    launched = time.perf_counter()
    with (
        hosted(*arguments, stdout=subprocess.DEVNULL) as host,
        OPENER.open((link := host.links[SEAT]).replace("/?", "/events?"), timeout=30) as stream,
    ):
        menus = _menus(stream)
        ticket, _ = next(menus)

        async def play(name, about):
            nonlocal ticket
            answers = {"line": [f"{name} {about}"]}
            reply = act(link, ticket=ticket, choice=None, answers=answers, is_final=True)
            assert reply["isMade"], reply
            ticket, length = next(menus)
            return length

        return await _timed(play, launched)


def _menus(stream):
    """The ticket of each new menu that a seat's page is sent, with the count of moves so far."""
    latest = length = 0
    for line in stream:
        if line.startswith(b"data: ["):
            length += sum(event["type"] == "move" for event in json.loads(line[6:]))
        menu = line.startswith(b"data: {") and json.loads(line[6:]).get("menu")
        if menu and menu["ticket"] > latest:
            latest = menu["ticket"]
            yield latest, length


async def _through_mcp(arguments):
    from mcp import Client, StdioServerParameters, stdio_client

    words = ["-m", "moot", "mcp", *arguments]
    server = StdioServerParameters(command=sys.executable, args=words, env=dict(os.environ))

    async def call(tool, **fields):
        result = await client.call_tool(tool, fields)
        assert not result.is_error, result.content[0].text
        return result.content[0].text

    async def play(name, about):
        news = await call("make_move", act=name, about=about)
        await call("list_moves")
        return int(re.findall(r"^(\d+)\. ", news, re.MULTILINE)[-1])

    launched = time.perf_counter()
    with Path(os.devnull).open("w") as errors:
        async with Client(stdio_client(server, errlog=errors)) as client:
            await call("list_moves")
            return await _timed(play, launched)
