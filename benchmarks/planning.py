"""Planning is timed on generated kitchens, where each agent holds half of the uncertain facts and
has five distinct levels of belief. A choice is the first of a dialogue, with every act on offer and
nothing cached, and includes how each act would be understood. The peer is the plain exhaustive
evaluator that the tests compare with: it climbs through larger cases until one takes more than ten
seconds, and the last that it finished is shown. With dishes, one agent holds a fact for each.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random
from statistics import median
from time import monotonic, perf_counter

import moot
from benchmarks.harness import Row, best_of, duration
from moot.studies.planning import dishes, kitchen
from moot_agents.running.watchdog import Overdue, Watchdog
from tests.planning import domains, exhaustive

LADDER = ((2, 1), (2, 2), (2, 3), (3, 2), (4, 2), (5, 2), (6, 2), (4, 3), (6, 3), (6, 4))
PATIENCE = 10


def measure(options):
    def case(facts, lookahead, index=0):
        return kitchen(Random(f"{options.seed}/{index}"), facts=facts, lookahead=lookahead)

    yield _against_exhaustive(case)
    for facts, lookahead, target in (4, 2, ""), (6, 4, "under 1 s"), (8, 4, ""):
        scenarios = [moot.load(case(facts, lookahead, index)) for index in range(5)]
        times = [best_of(1, lambda s=s: domains.first_utilities(s)) for s in scenarios]
        timing = f"{duration(median(times))}, slowest of 5 {duration(max(times))}"
        met = max(times) < 1 if target else None
        yield Row("One choice", "Python", _size(facts, lookahead), timing, "", target, met)
    for count, lookahead in (7, 4), (7, 5), (8, 4):
        scenario = moot.load(dishes(Random(options.seed), count=count, lookahead=lookahead))
        timing = duration(best_of(1, lambda s=scenario: domains.first_utilities(s)))
        yield Row("One choice", "Python", f"{count} dishes, {lookahead} acts ahead", timing)
    with tempfile.TemporaryDirectory() as folder:
        for size in (4, 2), (6, 4):
            path = Path(folder, "kitchen.json")
            path.write_text(json.dumps(case(*size)))
            for interface, work in _ways_to_run(path).items():
                yield Row("A whole dialogue", interface, _size(*size), duration(best_of(1, work)))


def _ways_to_run(path):
    command = [sys.executable, "-m", "moot", "run", "--json", str(path)]
    return {
        "Python": lambda: moot.run(path),
        "command line": lambda: _call([*command, "--in-process"]),
        "XMPP": lambda: _call(command),
    }


def _call(command):
    subprocess.run(command, check=True, capture_output=True)


def _against_exhaustive(case):
    for size in LADDER:
        scenario, start = moot.load(case(*size)), perf_counter()
        try:
            with Watchdog(PATIENCE) as watchdog:
                watchdog.due = monotonic() + PATIENCE
                plain = exhaustive.first_utilities(scenario)
        except Overdue:
            break
        largest = size, scenario, plain, perf_counter() - start
    size, scenario, plain, slow = largest
    start = perf_counter()
    utilities = domains.first_utilities(scenario)
    quick = perf_counter() - start
    assert all(abs(utilities[str(step)] - utility) < 1e-5 for step, utility in plain.items())
    peer = f"exhaustive: {duration(slow)} ({slow / quick:,.0f}×)"
    return Row(
        "One choice", "Python", _size(*size), duration(quick), peer, "10×", slow >= 10 * quick
    )


def _size(facts, lookahead):
    return f"{facts} facts, 5 levels, {lookahead} acts ahead"
