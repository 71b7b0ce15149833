"""Purchase dialogues on generated markets with an adviser. No peer plays them.

Every agent is told of every move, so the cost is given for each move that one agent hears. The
command line's figure is a whole run, with its start-up. Over XMPP the clock runs from the first
move to the last.

A crowd's sales are set against the most that any matching makes. Its surplus, the sum of budget
less floor, is measured on the same market with features worth nothing, where it is all that the
owners gain.
"""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import moot
from benchmarks.bargaining import Stopwatch, played
from benchmarks.harness import Options, Row, best_of, duration
from moot.studies.kit import Run
from moot.studies.purchase import cleared, efficiency, market

SIZES = ((3, 4), (3, 40), (30, 4))
"""Sellers, and items for each."""

CROWDS = ((10, 10, 10), (100, 10, 10), (100, 10, 3), (100, 10, 25))
"""Buyers, sellers, and items for each."""


def measure(options: Options) -> Iterator[Row]:
    yield from _one_buyer(options)
    yield from _crowds(options)


def _crowds(options: Options) -> Iterator[Row]:
    moves = []
    for buyers, sellers, items in CROWDS:
        data = market(Random(options.seed), buyers=buyers, sellers=sellers, items=items)
        start = time.process_time()
        run = _played(data)
        seconds = time.process_time() - start
        moves.append(len(run.verdict.moves))
        for brief in data["agents"].values():
            brief.pop("values", None)
        shares = f"{cleared(run):.0%} of the sales, {efficiency(_played(data)):.0%} of the surplus"
        size = f"{buyers} buyers, {sellers} sellers of {items} items, {moves[-1]:,} moves"
        yield Row("A market", "Python", size, f"{duration(seconds)}; {shares}")
    growth = moves[1] / moves[0]
    figure = f"{growth:.1f} times the moves"
    yield Row("Ten times the buyers", "Python", "10 and 100", figure, "", "under 12", growth < 12)


def _played(data: dict) -> Run:
    scenario = moot.load(data)
    return Run(scenario, played(scenario), (), dict)


def _one_buyer(options: Options) -> Iterator[Row]:
    for sellers, items in SIZES:
        data = market(Random(options.seed), sellers=sellers, items=items)
        scenario = moot.load(data)
        verdict = played(scenario)
        heard = len(verdict.moves) * len(scenario.briefs)
        size = f"{sellers} sellers of {items} items, {len(verdict.moves)} moves"
        row = partial(Row, "A purchase", size=size)

        seconds = best_of(3, partial(moot.run, scenario), time.process_time)
        yield row("Python", moot=f"{duration(seconds)}; {duration(seconds / heard)} a move heard")

        with TemporaryDirectory() as folder:
            file = Path(folder, "market.json")
            file.write_text(json.dumps(data))
            command = [sys.executable, "-m", "moot", "run", "--in-process", "--json", file]
            seconds = best_of(2, partial(subprocess.run, command, check=True, capture_output=True))
        yield row("command line", moot=duration(seconds))

        watch = Stopwatch()
        assert moot.run(scenario, xmpp=True, observer=watch).moves == verdict.moves
        seconds = watch.times[-1] - watch.times[0]
        yield row("XMPP", moot=f"{duration(seconds)}; {duration(seconds / heard)} a move heard")
