"""Bargaining: a tournament against NegMAS's negotiators, and the default against itself.

Each contestant meets each of the pool, in both seats, under Moot's referee. Domains have 400 to
10,000 outcomes and utilities from 0 to 1: half are the study's contracts, and half have uneven
issues and independent tastes. No deal scores the reservation value, which is 0, or else drawn from
0.2 to 0.6. `python -m benchmarks.bargaining` prints the whole table. The default was tuned on other
draws from these two generators, against stand-ins for four of the pool. The held-out row has other
opponents, on domains in which every issue is a scale. Distances are Euclidean. The time is CPU time
with setting up, for the default against itself and for each pairing of the pool in NegMAS's own
mechanism. Over XMPP a move's time runs from the first move to the last.
"""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from importlib.util import find_spec
from itertools import cycle, product
from math import prod
from pathlib import Path
from random import Random, randrange
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import NamedTuple

import moot
from benchmarks.harness import Options, Row, duration
from benchmarks.negmas_peer import Guest
from moot.studies.bargaining import contract, scorable
from moot.studies.outcome_space import OutcomeSpace
from moot_agents.bargaining.utility import Utility
from moot_agents.observer import Observer

SIZES = [(i, v) for i in range(3, 7) for v in range(3, 11) if 400 <= v**i <= 10_000]
"""Issues, and values to an issue."""
MOVE_TARGET = 0.010

Scores = dict[str, dict[str, float]]
"""Each contestant's mean utility against each opponent."""


class Event(NamedTuple):
    """The conditions of one tournament."""

    name: str
    domains: int
    rounds: int = 20
    has_reservations: bool = False
    margin: float = 0.0
    """The lead over the best of the pool that is the target."""


EVENTS = (
    Event("20 rounds", 40, margin=0.10),
    Event("200 rounds", 12, rounds=200),
    Event("reservation values", 30, has_reservations=True),
)


def uneven(random: Random) -> dict:
    sizes = []
    while not 400 <= prod(sizes) <= 10_000:
        sizes = [random.randint(2, 12) for _ in range(random.randint(3, 7))]
    issues = {f"issue{i}": [f"v{v}" for v in range(size)] for i, size in enumerate(sizes)}

    def tastes() -> dict:
        weights, table = [random.expovariate(1) for _ in issues], {}
        for (issue, values), weight in zip(issues.items(), weights, strict=True):
            levels = [random.random() for _ in values]
            scale = weight / sum(weights) / (max(levels) - min(levels))
            table[issue] = {
                v: (x - min(levels)) * scale for v, x in zip(values, levels, strict=True)
            }
        return table

    agents = {name: {"utility": tastes()} for name in ("buyer", "seller")}
    return {"protocol": "bargaining", "issues": issues, "agents": agents}


def even(random: Random, opposed: float = 0.5) -> dict:
    issues, values = random.choice(SIZES)
    return contract(random, issues=issues, values=values, opposed=opposed, force=0)


def domains(random: Random, event: Event, makers=(even, uneven)) -> list[dict]:
    drawn = [make(random) for make, _ in zip(cycle(makers), range(event.domains))]
    for data in drawn:
        data["settings"] = {"rounds": event.rounds}
        for brief in data["agents"].values():
            brief["reservation"] = random.uniform(0.2, 0.6) * event.has_reservations
    return drawn


def played(data: dict | moot.Scenario, strategies=None) -> moot.Verdict:
    verdict = moot.run(data, strategies=strategies)
    assert verdict.ok and verdict.finished, verdict.faults
    return verdict


def utilities(data: dict) -> list[Utility]:
    return [Utility(data["issues"], brief["utility"]) for brief in data["agents"].values()]


def reservations(data: dict) -> list[float]:
    return [brief["reservation"] for brief in data["agents"].values()]


def tournament(drawn: list[dict], pool: dict[str, str]) -> Scores:
    cast = {"default": "default"} | {name: Guest.given(kind=kind) for name, kind in pool.items()}
    scores = {name: {other: [] for other in pool} for name in cast}
    for data, pair in product(drawn, product(cast, repeat=2)):
        if pair == ("default", "default"):
            continue
        deal = played(data, dict(zip(data["agents"], map(cast.get, pair), strict=True))).outcome
        results = [u(deal["proposal"]) for u in utilities(data)] if deal else reservations(data)
        for name, other, result in zip(pair, pair[::-1], results, strict=True):
            if other in pool:
                scores[name][other].append(result)
    return {name: {o: fmean(row[o]) for o in pool} for name, row in scores.items()}


def standing(event: Event, scores: Scores) -> Row:
    means = {name: fmean(row.values()) for name, row in scores.items()}
    ours, rival = means.pop("default"), max(means, key=means.__getitem__)
    target = f"{event.margin:.2f} ahead" if event.margin else "ahead"
    size, peer = f"{event.domains} domains", f"{means[rival]:.3f} ({rival})"
    met = ours > means[rival] + event.margin
    return Row(f"Mean utility, {event.name}", "Python", size, f"{ours:.3f}", peer, target, met)


def table(results: list[Scores]) -> str:
    """A row a contestant: the first event against each opponent, then the mean of every event."""
    header = ["", *POOL, *(f"Mean, {event.name}" for event in EVENTS)]
    rows = [header, ["---"] * len(header)]
    for name, against in results[0].items():
        means = (f"**{fmean(scores[name].values()):.3f}**" for scores in results)
        rows.append([name, *(f"{score:.2f}" for score in against.values()), *means])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def against_itself(random: Random) -> Iterator[Row]:
    drawn = domains(random, Event("itself", 600))
    start = time.process_time()
    verdicts = [played(data) for data in drawn]
    ours = (time.process_time() - start) / len(drawn)
    spaces = [
        OutcomeSpace(data["issues"], utilities(data), verdict.outcome["proposal"])
        for data, verdict in zip(drawn, verdicts, strict=True)
        if verdict.outcome
    ]
    size = f"{len(spaces)} deals in {len(drawn)} domains"
    for goal, distance, target in (
        ("Pareto front", fmean(space.pareto_distance() for space in spaces), 0.005),
        ("Nash point", fmean(space.nash_distance([0, 0]) for space in spaces), 0.07),
    ):
        label = f"Against itself, from the {goal}"
        yield Row(label, "Python", size, f"{distance:.4f}", "", f"{target}", distance <= target)
    if find_spec("negmas"):
        seconds_at_home(drawn[0], 20, (POOL["linear"],) * 2)  # the first run imports it
        games = list(zip(drawn[:196], cycle(product(POOL.values(), repeat=2))))
        peer = fmean(seconds_at_home(data, 20, kinds) for data, kinds in games)
        times, met = (duration(ours), f"NegMAS {duration(peer)}"), ours <= peer / 10
        yield Row("One negotiation", "Python", "20 rounds", *times, "10×", met, peer / ours)


def scorable_games(random: Random, count: int = 200) -> Row:
    verdicts = []
    for _ in range(count):
        size = {"parties": random.randint(6, 7), "issues": random.randint(5, 6)}
        verdicts.append(played(scorable(random, **size, feasible=random.uniform(0.02, 0.05))))
    deals = sum(bool(verdict.outcome) for verdict in verdicts)
    result = f"{deals} deals, in {fmean(len(v.dialogue.offers) for v in verdicts):.0f} offers"
    size = f"{count} games of 6 or 7 parties"
    return Row("Scorable games", "Python", size, result, "", "a deal every time", deals == count)


class Stopwatch(Observer):
    """Notes the time of each move."""

    def __init__(self) -> None:
        self.times: list[float] = []

    def move(self, dialogue: object) -> None:
        self.times.append(time.perf_counter())


def speed(random: Random, issues: int) -> Iterator[Row]:
    """With arguments, and at a reserve that makes for a long negotiation."""
    contracts = [contract(random, issues=issues, values=10) for _ in range(20)]
    size = f"{issues} issues of 10 values"

    def row(interface: str, seconds: float) -> Row:
        target = ("under 10 ms", seconds < MOVE_TARGET) if issues == 10 else ()
        return Row("One move", interface, size, duration(seconds), "", *target)

    start = time.process_time()
    moves = sum(len(played(data).moves) for data in contracts)
    yield row("Python", (time.process_time() - start) / moves)
    with TemporaryDirectory() as folder:
        files = [Path(folder, f"{number}.json") for number in range(len(contracts))]
        for file, data in zip(files, contracts, strict=True):
            file.write_text(json.dumps(data))
        start = time.perf_counter()
        command = [sys.executable, "-m", "moot", "run", "--in-process", "--json", *files]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        yield row("command line, 20 files", (time.perf_counter() - start) / moves)
    watch = Stopwatch()
    assert moot.run(contracts[0], xmpp=True, observer=watch).ok
    yield row("XMPP", (watch.times[-1] - watch.times[0]) / (len(watch.times) - 1))


def measure(options: Options) -> Iterator[Row]:
    random = Random(options.seed)
    moot.run(contract(random))  # the first run loads the protocol
    if find_spec("negmas"):
        for event in EVENTS:
            yield standing(event, tournament(domains(Random(options.seed), event), POOL))
        event = Event("held out", 10)
        drawn = domains(random, event, [lambda random: even(random, opposed=1)])
        yield standing(event, tournament(drawn, HELD_OUT))
    else:
        yield Row("Mean utility", "Python", "", "", "NegMAS is not installed")
    yield from against_itself(random)
    yield scorable_games(random)
    for issues in (10, 100):
        yield from speed(random, issues)


if __name__ == "__main__":
    seed = int(sys.argv[1]) if sys.argv[1:] else randrange(10**6)
    results = [tournament(domains(Random(seed), event), POOL) for event in EVENTS]
    print(f"Seed {seed}\n\n{table(results)}")
