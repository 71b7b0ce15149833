"""Vendors as in the first guide, drawn at random. For the status of options, three rules meet one
table of three columns. Both programs start from a file, a CSV for Moot and facts for clingo, and
must give the same answer. For a whole dialogue each of three agents has a table, and the outcome
must be the one that a plain join gives. Either product alone ranks the vendors, or finance does too
and utilities are summed; in the last case finance's secret budget rules every vendor out.
"""

import subprocess
import sys
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import moot
from benchmarks import asp
from benchmarks.harness import Row, best_of, duration
from moot_protocols.logic import Theory, parse, read_csv

RULES = [
    "?v & fit(?v, ?q) & ?q >= 50 => ok",
    "?v & price(?v, ?p) & ?p > 150 => ~ok",
    "?v & region(?v, ?r) & ?r != eu => ~ok unless price(?v, 40)",
]
SAME_RULES = """
pro(V) :- option(V), fit(V, Q), Q >= 50.
con(V) :- option(V), price(V, P), P > 150.
con(V) :- option(V), region(V, R), R != eu, not price(V, 40).
ok(V) :- pro(V), not con(V).
#show ok/1.
"""
SCENARIO = """
protocol: deliberation
goal: ok
settings: {{veto: finance, outcome: {outcome}}}
agents:
  product:
    options: {{table: fit.csv}}
    tables: fit.csv
    goals: {{ok: 100, quality(?q): ?q}}
    beliefs: ["?v & fit(?v, ?q) & ?q >= 50 => ok", "?v & fit(?v, ?q) => quality(?q)"]
  finance:
    tables: price.csv
    goals: {{ok: 100, cost(?p): {cost}}}
    secret: budget
    beliefs: |
      budget({budget})
      ?v & price(?v, ?p) => cost(?p)
      ?v & price(?v, ?p) & budget(?b) & ?p > ?b => ~ok
  security:
    tables: region.csv
    beliefs: ["?v & region(?v, ?r) & ?r != eu => ~ok"]
"""
KINDS = {
    "one agent ranks": {"outcome": "status", "cost": 0, "budget": 150},
    "two rank": {"outcome": "utility", "cost": "-?p / 8", "budget": 150},
    "every option falls": {"outcome": "status", "cost": 0, "budget": 1},
}


def vendors(count, random):
    return {
        f"v{n}": (random.randint(0, 100), random.randint(40, 200), random.choice(["eu", "us"]))
        for n in range(count)
    }


def measure(options):
    random = Random(options.seed)
    with TemporaryDirectory() as name:
        folder = Path(name)
        for count in (1_000, 100_000):
            yield _statuses(folder, vendors(count, random), random)
        for kind, settings in KINDS.items():
            small, large = (_dialogue(folder, n, settings, random) for n in (1_000, 10_000))
            result = f"{duration(small)}, {duration(large)} ({large / small:.1f}×)"
            size = "1,000 and 10,000 options"
            yield Row(f"A dialogue, {kind}", "Python", size, result, "", "12×", large <= 12 * small)
        for interface, flags in (("Command line", ["--in-process"]), ("XMPP", [])):
            seconds = []
            for count in (10, 10_000):
                file, _ = _write(folder, vendors(count, random), KINDS["two rank"])
                command = [sys.executable, "-m", "moot", "run", file, *flags]
                run = lambda c=command: subprocess.run(c, check=True, capture_output=True)  # noqa: E731
                seconds.append(duration(best_of(1, run)))
            yield Row(
                "A dialogue, two rank", interface, "10 and 10,000 options", ", ".join(seconds)
            )


def _statuses(folder, rows, random):
    options = random.sample(sorted(rows), 20)
    lines = (f"{v},{fit},{price},{region}\n" for v, (fit, price, region) in rows.items())
    (table := folder / "all.csv").write_text("vendor,fit,price,region\n" + "".join(lines))
    facts = (f"fit({v},{q}). price({v},{p}). region({v},{r}).\n" for v, (q, p, r) in rows.items())
    (program := folder / "all.lp").write_text("".join(facts))

    def ours():
        theory = Theory(map(parse, RULES), tables=[read_csv(table.read_text())])
        return {option for option in options if theory.justifies("ok", option)}

    def theirs():
        shown = asp.first_model(SAME_RULES, f"option({';'.join(options)}).", files=[program])
        return {str(atom.arguments[0]) for atom in shown}

    assert ours() == theirs(), "Moot and clingo disagree"
    own, peer = best_of(3, ours), best_of(3, theirs)
    row = "The status of 20 options", "Python", f"{len(rows):,} rows", duration(own)
    return Row(*row, f"clingo {duration(peer)}", "2× clingo", peer >= 2 * own)


def _write(folder, rows, settings):
    """The scenario's file, and the outcomes that are right."""
    for index, column in enumerate(("fit", "price", "region")):
        lines = (f"{vendor},{cells[index]}\n" for vendor, cells in rows.items())
        (folder / f"{column}.csv").write_text(f"vendor,{column}\n" + "".join(lines))
    (file := folder / "vendors.yaml").write_text(SCENARIO.format(**settings))
    worths = {
        vendor: fit - bool(settings["cost"]) * price / 8
        for vendor, (fit, price, region) in rows.items()
        if fit >= 50 and price <= settings["budget"] and region == "eu"
    }
    best = max(worths.values(), default=None)
    return file, [vendor for vendor, worth in worths.items() if worth == best] or [None]


def _dialogue(folder, count, settings, random):
    file, right = _write(folder, vendors(count, random), settings)
    verdicts = []
    seconds = best_of(3 if count < 5_000 else 2, lambda: verdicts.append(moot.run(file).outcome))
    assert verdicts[0] in right, "not the outcome of the plain join"
    return seconds
