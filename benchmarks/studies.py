"""Whole studies on one core: generating, playing with roles rotated, measuring and summing up.

Moot plays the default exchange agent on generated scenarios, in two or three utterances each.
The peer is NegMAS's serial `cartesian_tournament` of two time-based negotiators, on generated
domains of 100 outcomes with a deadline of 100 rounds, and with nothing saved or plotted. The work
differs: its negotiations run to many more offers, each far simpler than an utterance with its
reasons, and it computes the Pareto front of each domain. The command line includes start-up.
"""

import random
import subprocess
import sys
import warnings
from collections.abc import Iterator
from contextlib import redirect_stdout
from importlib.util import find_spec
from io import StringIO
from time import perf_counter

import moot
from benchmarks.harness import Options, Row, best_of, duration

TIMES_THE_PEER = 20
SECONDS_OVER_XMPP = 1.4 / 20
"""A twentieth of what a dialogue takes on processes of its own."""
ROLES = 2


def measure(options: Options) -> Iterator[Row]:
    peer = _tournament_rate(options.seed) if find_spec("negmas") else None

    def row(feature: str, interface: str, count: int, seconds: float) -> Row:
        rate, size = count * ROLES / seconds, f"{count * ROLES:,} dialogues"
        if peer is None or "one core" not in feature:
            return Row(feature, interface, size, f"{rate:,.0f}/s")
        target, met = f"{TIMES_THE_PEER} × peer", rate >= TIMES_THE_PEER * peer
        rates = f"{rate:,.0f}/s", f"NegMAS {peer:,.0f}/s"
        lead = rate / peer if interface == "command line" else None
        return Row(feature, interface, size, *rates, target, met, lead)

    def in_python(count: int, **how: object) -> float:
        def work() -> None:
            design = {"strategies": "default", "count": count, "seed": options.seed}
            results = moot.study("exchange", resume=False, progress=False, **design, **how)
            assert results.table() and not results.failures

        return best_of(2, work)

    def as_command(count: int) -> float:
        command = f"-m moot study exchange --strategy default --workers 1 --fresh -n {count}"
        arguments = [sys.executable, *command.split(), "--seed", str(options.seed)]
        return best_of(1, lambda: subprocess.run(arguments, check=True, capture_output=True))

    for count in (200, 2000):
        yield row("Study, one core", "Python", count, in_python(count, workers=1))
    yield row("Study, one core", "command line", 2000, as_command(2000))
    yield row("Study, every core", "Python", 2000, in_python(2000))
    for count in (10, 200):
        seconds = in_python(count, xmpp=True)
        each, size = seconds / (count * ROLES), f"{count * ROLES} dialogues"
        target = (duration(SECONDS_OVER_XMPP), each <= SECONDS_OVER_XMPP) * (count > 10)
        yield Row("Study, with start-up", "XMPP", size, f"{duration(each)} a dialogue", "", *target)


def _tournament_rate(seed: int) -> float:
    import numpy
    from negmas import Scenario, make_issue, make_os
    from negmas.preferences import LinearAdditiveUtilityFunction as Utility
    from negmas.sao import BoulwareTBNegotiator, ConcederTBNegotiator
    from negmas.tournaments.neg import cartesian_tournament

    random.seed(seed)
    numpy.random.seed(seed)
    spaces = [make_os([make_issue(10, "a"), make_issue(10, "b")], name=f"s{n}") for n in range(25)]
    scenarios = [
        Scenario(space, tuple(Utility.random(space, reserved_value=0.0) for _ in range(ROLES)))
        for space in spaces
    ]
    start = perf_counter()
    with warnings.catch_warnings(), redirect_stdout(StringIO()):  # it draws a progress bar
        warnings.simplefilter("ignore")
        results = cartesian_tournament(
            competitors=[BoulwareTBNegotiator, ConcederTBNegotiator],
            scenarios=scenarios,
            n_steps=100,
            njobs=-1,
            verbosity=0,
            save_scenario_figs=False,  # or it tries to download a browser
        )
    return len(results.details) / (perf_counter() - start)
