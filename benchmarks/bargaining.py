"""Bargaining: round robins against other negotiators, and the default against itself.

In a round robin every contestant meets every other, in both seats, under Moot's referee. Domains
have 400 to 10,000 outcomes and utilities from 0 to 1: half are the study's contracts, and half have
uneven issues and independent tastes. No deal scores the reservation value, which is 0, or else
drawn from 0.2 to 0.6. The holdouts take any gain at the deadline. The winners are the seven winners
of ANAC that `negmas-negolog` ports, and the classics are seven of NegMAS's own. The winners were
made for thousands of rounds. `python -m benchmarks.bargaining` prints every contestant's score.

Price zones and supply contracts come from the study's `zone` and `supply`; a contract with no joint
gain is drawn again. No deal counts as a share of 0. A discount's worth is the discounted gain of an
agent that is told its discount, less that of one that is not, against the holdouts and the default.
The default was tuned on other draws from all these generators, against these opponents. Distances
are Euclidean. Over XMPP a move's time runs from the first move to the last.
"""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from importlib.util import find_spec
from itertools import cycle, islice, permutations, repeat
from math import prod
from pathlib import Path
from random import Random, randrange
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import NamedTuple

import moot
from benchmarks.harness import Options, Row, duration
from benchmarks.holdouts import HOLDOUTS, Rejecter
from benchmarks.negmas_peer import CLASSICS, WINNERS, Guest
from moot.studies.bargaining import contract, scorable, supply, zone
from moot.studies.outcome_space import OutcomeSpace
from moot_agents.bargaining.options import Options as Values
from moot_agents.bargaining.options import every_outcome
from moot_agents.running.observer import Observer

SIZES = [(i, v) for i in range(3, 7) for v in range(3, 11) if 400 <= v**i <= 10_000]
"""Issues, and values to an issue."""
MOVE_TARGET = 0.010

_WINNERS = HOLDOUTS | {kind: Guest.given(kind=kind) for kind in WINNERS}
_CLASSICS = {name: Guest.given(kind=kind) for name, kind in CLASSICS.items()}


class Event(NamedTuple):
    """The conditions of one round robin."""

    name: str
    domains: int
    rounds: int = 20
    has_reservations: bool = False
    pool: dict = _WINNERS


EVENTS = (
    Event("holdouts and winners, 20 rounds", 12),
    Event("holdouts and winners, 200 rounds", 4, rounds=200),
    Event("holdouts and winners, reservation values", 8, has_reservations=True),
    Event("classics, 20 rounds", 12, pool=_CLASSICS),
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


def even(random: Random) -> dict:
    issues, values = random.choice(SIZES)
    return contract(random, issues=issues, values=values, force=0)


def domains(random: Random, event: Event) -> list[dict]:
    drawn = [make(random) for make, _ in zip(cycle((even, uneven)), range(event.domains))]
    for data in drawn:
        data["settings"] = {"rounds": event.rounds}
        for brief in data["agents"].values():
            brief["reservation"] = random.uniform(0.2, 0.6) * event.has_reservations
    return drawn


def played(data: dict | moot.Scenario, strategies=None) -> moot.Verdict:
    verdict = moot.run(data, strategies=strategies)
    assert verdict.ok and verdict.finished, verdict.faults
    return verdict


def seated(data: dict, order) -> dict:
    return data | {"agents": {name: data["agents"][name] for name in order}}


def gains(data: dict, strategies=None, discount: float = 1) -> dict[str, float]:
    """What each party gets over its reservation value."""
    scenario = moot.load(data)
    dialogue = played(scenario, strategies).dialogue
    if not dialogue.deal:
        return dict.fromkeys(scenario.briefs, 0.0)
    kept, deal = discount ** (dialogue.round - 1), dialogue.deal.proposal
    briefs = scenario.briefs.items()
    return {name: kept * (b.valuation(scenario.terms)(deal) - b.reservation) for name, b in briefs}


def joint_gain(data: dict) -> float:
    """The greatest sum of gains, where all figures are money."""
    scenario = moot.load(data)
    utilities = [brief.valuation(scenario.terms) for brief in scenario.briefs.values()]
    issues = scenario.terms.issues
    options = Values({i: sorted({v for u in utilities for v in u.values(i)}) for i in issues})
    sums = sum(utility.rate(options, every_outcome(options.rows))[0] for utility in utilities)
    return float(sums.max()) - sum(brief.reservation for brief in scenario.briefs.values())


def round_robin(random: Random, event: Event) -> dict[str, float]:
    """Each contestant's mean utility, the highest first."""
    cast = {"default": "default"} | event.pool
    scores = {name: [] for name in cast}
    for data in domains(random, event):
        for pair in permutations(cast, 2):
            seats = dict(zip(data["agents"], pair, strict=True))
            for seat, gain in gains(data, {s: cast[name] for s, name in seats.items()}).items():
                scores[seats[seat]].append(gain + data["agents"][seat]["reservation"])
    means = {name: fmean(row) for name, row in scores.items()}
    return dict(sorted(means.items(), key=lambda item: -item[1]))


def standing(event: Event, means: dict[str, float]) -> Row:
    ours, rival = means["default"], next(name for name in means if name != "default")
    size, peer = f"{event.domains} domains", f"{means[rival]:.3f} ({rival})"
    label, met = f"Mean utility, {event.name}", ours > means[rival]
    return Row(label, "Python", size, f"{ours:.3f}", peer, "first", met)


def share_row(label: str, size: str, shares: list[float], least: float, most: float = 1) -> Row:
    target = f"{least:.0%}" if most == 1 else f"{least:.0%} to {most:.0%}"
    share = fmean(shares)
    return Row(label, "Python", size, f"{share:.1%}", "", target, least <= share <= most)


def price_zones(random: Random, count: int = 200, rounds: int = 20, **widths) -> Iterator[Row]:
    closed, firsts, kept = [], [], []
    for _, order in zip(range(count), cycle(permutations(("buyer", "seller")))):
        data = seated(zone(random, **widths), order) | {"settings": {"rounds": rounds}}
        width = -sum(brief["reservation"] for brief in data["agents"].values())
        first, second = gains(data).values()
        closed.append(first + second > 0)
        firsts += [first / width] if first + second else []
        kept.append(gains(data, {"seller": Rejecter})["buyer"] / width)
    size = f"{count} {'narrow ' if widths else ''}zones, {rounds} rounds"
    yield share_row("Two defaults close", size, closed, 0.9)
    yield share_row("The first seat's share of their deals", size, firsts, 0.42, 0.58)
    yield share_row("Share against a party that rejects all but the last offer", size, kept, 0.25)


def supplies(random: Random, count: int, **kind) -> Iterator[tuple[dict, float]]:
    """Contracts that have a joint gain, with that gain."""
    drawn = ((data := supply(random, **kind), joint_gain(data)) for _ in repeat(None))
    return islice(((data, joint) for data, joint in drawn if joint > 0), count)


def two_on_contracts(random: Random, count: int = 100, by_unit: bool = False) -> Row:
    drawn = zip(supplies(random, count, by_unit=by_unit), cycle(permutations(("buyer", "seller"))))
    shares = [sum(gains(seated(data, order)).values()) / joint for (data, joint), order in drawn]
    size = f"{count} contracts with a {'unit' if by_unit else 'total'} price"
    return share_row("Joint gain that two defaults realise", size, shares, 0.98)


def three_on_contracts(random: Random, count: int = 20) -> Row:
    are_fair = [
        min(gains(seated(data, order)).values()) >= joint / 10
        for data, joint in supplies(random, count, parties=3)
        for order in permutations(data["agents"])
    ]
    size = f"{count} contracts, in all 6 orders"
    return share_row("Each of three defaults gets a tenth of the joint gain", size, are_fair, 0.9)


def knowing_the_discount(random: Random, discount: float, count: int = 20) -> Row:
    told, untold = [], []
    for data in domains(random, Event("discount", count)):
        hasty = data["agents"] | {"buyer": data["agents"]["buyer"] | {"discount": discount}}
        for other in ("default", *HOLDOUTS.values()):
            told.append(gains(data | {"agents": hasty}, {"seller": other}, discount)["buyer"])
            untold.append(gains(data, {"seller": other}, discount)["buyer"])
    ours, peer = fmean(told), fmean(untold)
    results = f"{ours:.3f}", f"{peer:.3f} (not told)", "more", ours > peer
    return Row(
        f"Mean utility with a discount of {discount}", "Python", f"{count} domains", *results
    )


def discount_on_zones(random: Random, discount: float, count: int = 100) -> Row:
    """Against a default that has no discount."""
    told, untold = [], []
    for _, order in zip(range(count), cycle(permutations(("buyer", "seller")))):
        data = seated(zone(random), order)
        width = -sum(brief["reservation"] for brief in data["agents"].values())
        hasty = data["agents"] | {"buyer": data["agents"]["buyer"] | {"discount": discount}}
        told.append(gains(data | {"agents": hasty}, None, discount)["buyer"] / width)
        untold.append(gains(data, None, discount)["buyer"] / width)
    ours, peer = fmean(told), fmean(untold)
    results = f"{ours:.1%}", f"{peer:.1%} (not told)", "more", ours > peer
    label = f"Share with a discount of {discount}, against a patient default"
    return Row(label, "Python", f"{count} zones", *results)


def against_itself(random: Random, count: int = 200) -> Iterator[Row]:
    spaces = []
    for scenario in map(moot.load, domains(random, Event("itself", count))):
        if outcome := played(scenario).outcome:
            utilities = [brief.valuation(scenario.terms) for brief in scenario.briefs.values()]
            spaces.append(OutcomeSpace(scenario.terms.issues, utilities, outcome["proposal"]))
    size = f"{len(spaces)} deals in {count} domains"
    for goal, distance, target in (
        ("Pareto front", fmean(space.pareto_distance() for space in spaces), 0.005),
        ("Nash point", fmean(space.nash_distance([0, 0]) for space in spaces), 0.07),
    ):
        label = f"Against itself, from the {goal}"
        yield Row(label, "Python", size, f"{distance:.4f}", "", f"{target}", distance <= target)


def scorable_games(random: Random, count: int = 50) -> Row:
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
    if find_spec("negmas_negolog"):
        for event in EVENTS:
            yield standing(event, round_robin(Random(options.seed), event))
    else:
        yield Row("Mean utility", "Python", "", "", "negmas-negolog is not installed")
    yield from price_zones(random)
    yield from price_zones(random, narrowest=0.05, widest=0.4)
    yield from price_zones(random, rounds=5)
    yield two_on_contracts(random)
    yield two_on_contracts(random, by_unit=True)
    yield three_on_contracts(random)
    for discount in (0.9, 0.97):
        yield knowing_the_discount(random, discount)
    yield discount_on_zones(random, 0.9)
    yield from against_itself(random)
    yield scorable_games(random)
    for issues in (10, 100):
        yield from speed(random, issues)


if __name__ == "__main__":
    seed = int(sys.argv[1]) if sys.argv[1:] else randrange(10**6)
    print(f"Seed {seed}")
    for event in EVENTS:
        means = round_robin(Random(seed), event)
        print(f"{event.name}: {', '.join(f'{name} {mean:.3f}' for name, mean in means.items())}")
