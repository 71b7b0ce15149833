"""Purchase dialogues on generated markets with one buyer and an adviser. No peer plays them.

Every agent is told of every move, so the cost is given for each move that one agent hears. The
command line's figure is a whole run, with its start-up. Over XMPP the clock runs from the first
move to the last.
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
from benchmarks.harness import Options, Row, best_of, duration
from moot.studies.purchase import market

SIZES = ((3, 4), (3, 40), (30, 4))
"""Sellers, and items for each."""


class Stopwatch(moot.Observer):
    def __init__(self) -> None:
        self.times: list[float] = []

    def move(self, dialogue) -> None:
        self.times.append(time.perf_counter())


def measure(options: Options) -> Iterator[Row]:
    for sellers, items in SIZES:
        data = market(Random(options.seed), sellers=sellers, items=items)
        scenario = moot.load(data)
        verdict = moot.run(scenario)
        assert verdict.ok and verdict.finished, verdict.explain()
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
