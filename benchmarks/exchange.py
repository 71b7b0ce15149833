"""Utterances a second in whole exchanges, and the time that a rich agent takes to answer.

Moot plays generated scenarios of the paper's kind from the start, with agents set up afresh for
each. Every utterance is searched for, checked by the referee and taken into the hearer's beliefs.
No peer does the same work. The time to answer is the slowest of the first ten turns, hearing
included, where each agent holds about that many objects and plans. The command line and XMPP
include start-up. Study dialogues a second are under `studies`.
"""

import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from time import perf_counter

import moot
from benchmarks.harness import Options, Row, best_of, duration
from moot.studies.exchange import contested, pilotti

SECONDS_TO_ANSWER = 0.05


def measure(options: Options) -> Iterator[Row]:
    chance = random.Random(options.seed)
    usual = [pilotti(chance) for _ in range(300)]
    for strategy in ("default", "fc", "nj"):
        rate = _utterance_rate(usual, strategy)
        yield Row(f"Exchange utterances, {strategy}", "Python", "2 plans a goal", f"{rate:,.0f}/s")
    rate = _utterance_rate([pilotti(chance, plans=20) for _ in range(100)], "default")
    yield Row("Exchange utterances, default", "Python", "20 plans a goal", f"{rate:,.0f}/s")

    for scale, goals in ((1, 1), (1, 10), (10, 1)):
        objects, plans = 500 * scale, 200 * scale
        rich = contested(chance, objects=2 * objects, goals=goals, plans=plans // goals)
        size = f"{objects:,} objects, {plans:,} plans, {goals} goal{'s' * (goals > 1)}"
        for strategy in ("default", "fc"):
            seconds = min(_slowest_answer(rich, strategy) for _ in range(2))
            target = (duration(SECONDS_TO_ANSWER), seconds <= SECONDS_TO_ANSWER) * (scale == 1)
            yield Row(f"Answer, {strategy}", "Python", size, duration(seconds), "", *target)

    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{number}.json") for number in range(len(usual))]
        for file, scenario in zip(files, usual, strict=True):
            file.write_text(json.dumps(scenario.written()))
        for interface, how, count in (("command line", ["--in-process"], 300), ("XMPP", [], 1)):
            command = [sys.executable, "-m", "moot", "run", "--json", *how, *files[:count]]
            start = perf_counter()
            subprocess.run(command, check=True, capture_output=True)
            seconds = perf_counter() - start
            yield Row("Exchanges", interface, f"{count} of 2 plans a goal", duration(seconds))


def _utterance_rate(scenarios: list[moot.Scenario], strategy: str) -> float:
    def work() -> int:
        return sum(len(moot.run(scenario, strategies=strategy).moves) for scenario in scenarios)

    return work() / best_of(3, work)


class _Stopwatch(moot.Observer):
    def __init__(self) -> None:
        self.times = [perf_counter()]

    def move(self, dialogue: object) -> None:
        self.times.append(perf_counter())


def _slowest_answer(scenario: moot.Scenario, strategy: str) -> float:
    """Over the first ten moves. The first includes setting up both agents."""
    short = moot.load(scenario.written() | {"settings": {"max_moves": 10}})
    watch = _Stopwatch()
    assert moot.run(short, strategies=strategy, observer=watch).ok
    return max(later - earlier for earlier, later in pairwise(watch.times))
