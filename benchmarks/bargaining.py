"""Bargaining, beside NegMAS's time-based negotiators.

Both play the same generated contracts, with no arguments and with reservation values of 0.4 to 0.6.
Moot's default agents have their default 20 rounds. How long they take is set by how fast they
concede, so one row raises `concession` from 3 to 5, which loses more to a firm opponent. NegMAS's
Boulware, linear and conceder negotiators meet in each of the nine pairings in turn, with its
tournaments' default of 100 rounds and then with 20; its conceders, the quickest to agree, also play
alone. Every Moot move counts as a message, `open` and `close` too; for NegMAS each offer and the
acceptance do. The distance is Euclidean, from a deal to the exact Pareto front, with utilities from
0 to 1. The time per move includes setting up, except over XMPP, where it runs from the first move
to the last.
"""

import json
import subprocess
import sys
import time
import warnings
from collections.abc import Iterator
from importlib.util import find_spec
from itertools import cycle, product
from pathlib import Path
from random import Random
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import NamedTuple

import moot
from benchmarks.harness import Options, Row, duration
from moot.studies.bargaining import contract, distance_to_front
from moot_agents.bargaining.utility import Utility
from moot_agents.observer import Observer

SIZES = ((3, 5, 180), (5, 5, 90), (10, 10, 18))
"""Issues, values, and how many contracts."""
MIXED = list(product(("Boulware", "Linear", "Conceder"), repeat=2))
PEERS = (
    ("all pairings, 100 rounds", 100, MIXED),
    ("all pairings, 20 rounds", 20, MIXED),
    ("conceders, 100 rounds", 100, [("Conceder", "Conceder")]),
)
MOVE_TARGET = 0.010


class Result(NamedTuple):
    deal: dict[str, str] | None
    messages: int
    seconds: float


class Summary(NamedTuple):
    deals: float
    distance: float
    messages: float
    seconds: float

    def __str__(self) -> str:
        return f"{self.deals:.0%} deals, {self.distance:.3f} away, {self.messages:.1f} messages"


def by_moot(data: dict) -> Result:
    start = time.process_time()
    verdict = moot.run(data)
    assert verdict.ok, verdict.faults
    deal = verdict.outcome and verdict.outcome["proposal"]
    return Result(deal, len(verdict.moves), time.process_time() - start)


def by_negmas(data: dict, rounds: int, pairing: tuple[str, str]) -> Result:
    import negmas

    start = time.process_time()
    issues = [negmas.make_issue(values, name) for name, values in data["issues"].items()]
    session = negmas.SAOMechanism(issues=issues, n_steps=rounds)
    for kind, brief in zip(pairing, data["agents"].values(), strict=True):
        ufun = negmas.LinearAdditiveUtilityFunction(
            list(brief["utility"].values()),
            weights=[1.0] * len(issues),
            issues=issues,
            reserved_value=brief["reservation"],
        )
        session.add(getattr(negmas, f"{kind}TBNegotiator")(), ufun=ufun)
    with warnings.catch_warnings(action="ignore"):
        state = session.run()
    assert not state.has_error, state.error_details
    deal = state.agreement and dict(zip(data["issues"], state.agreement, strict=True))
    return Result(deal, len(session.trace) + bool(deal), time.process_time() - start)


def summed_up(contracts: list[dict], results: list[Result]) -> Summary:
    distances = [
        distance_to_front(
            *(Utility(data["issues"], brief["utility"]) for brief in data["agents"].values()),
            result.deal,
        )
        for data, result in zip(contracts, results, strict=True)
        if result.deal
    ]
    return Summary(
        len(distances) / len(results),
        fmean(distances),
        fmean(result.messages for result in results),
        fmean(result.seconds for result in results),
    )


def conceding(data: dict, concession: float) -> dict:
    briefs = {name: brief | {"concession": concession} for name, brief in data["agents"].items()}
    return data | {"agents": briefs}


def compared(label: str, size: str, ours: Summary, peer: Summary) -> Row:
    met = (
        ours.deals >= peer.deals
        and ours.distance <= peer.distance
        and ours.messages <= peer.messages / 2
    )
    return Row(label, "Python", size, str(ours), str(peer), "no worse, in half the messages", met)


def quality(random: Random, issues: int, values: int, count: int) -> Iterator[Row]:
    contracts = [
        contract(random, issues=issues, values=values, reserve=0.5, force=0) for _ in range(count)
    ]
    ours = summed_up(contracts, [by_moot(data) for data in contracts])
    size = f"{count} × {issues} issues of {values} values"
    if not find_spec("negmas"):
        yield Row("Deals", "Python", size, str(ours), "NegMAS is not installed")
        return
    for label, rounds, pairings in PEERS:
        results = [by_negmas(d, rounds, p) for d, p in zip(contracts, cycle(pairings))]
        peer = summed_up(contracts, results)
        yield compared(f"Deals, beside {label}", size, ours, peer)
        if rounds == 20:
            hasty = summed_up(contracts, [by_moot(conceding(data, 5)) for data in contracts])
            yield compared(f"Deals at concession 5, beside {label}", size, hasty, peer)
        if label == PEERS[0][0]:
            times = duration(ours.seconds), duration(peer.seconds)
            met = ours.seconds <= peer.seconds / 2
            yield Row("One negotiation", "Python", size, *times, "half the time", met)


class Stopwatch(Observer):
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

    results = [by_moot(data) for data in contracts]
    moves = sum(result.messages for result in results)
    yield row("Python", sum(result.seconds for result in results) / moves)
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
    for size in SIZES:
        yield from quality(random, *size)
    for issues in (10, 100):
        yield from speed(random, issues)
