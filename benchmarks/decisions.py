"""A whole decision, from the files to the winner, beside Python's `csv` and `sqlite3` loading and
joining the same files in memory. Three parties each have one table, with its rows in an order of
its own; line items are one to five rows for each vendor. Both must name the same winner. The two
take turns, and each figure is the best of five in Python, of three from the command line and of two
over XMPP. In those last two both are timed as commands, from start to exit.
"""

import json
import subprocess
import sys
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import moot
from benchmarks import sqlite_join
from benchmarks.harness import Row, best_of, duration
from benchmarks.tables import KINDS, SCENARIO, vendors

REQUIREMENTS = """
protocol: deliberation
question: Which vendor should we sign with?
agents:
  product:
    options: {{table: fit.csv}}
    tables: fit.csv
    worth: fit
    requires: {{fits our needs: fit >= 50}}
  finance:
    tables: {table}.csv
    requires: {{within budget: {price} <= 150}}
  security:
    tables: region.csv
    requires: {{keeps data in the EU: region = "eu"}}
"""
CASES = {
    "requirements": REQUIREMENTS.format(table="price", price="price"),
    "line items": REQUIREMENTS.format(table="lines", price="sum(qty * unit_price)"),
    "rules": SCENARIO.format(**KINDS["one agent ranks"]),
}
SMALL, LARGE = 1_000, 100_000


def measure(options):
    random = Random(options.seed)
    for case in CASES:
        for count in (SMALL, LARGE):
            with TemporaryDirectory() as name:
                yield from _rows(case, count, _write(Path(name), case, count, random))


def _rows(case, count, file):
    peer = partial(_output, sqlite_join.__file__, file.parent)
    interfaces = [
        ("Python", 5, lambda: moot.run(file).outcome, partial(sqlite_join.winner, file.parent)),
        ("Command line", 3, partial(_outcome, file, "--in-process"), peer),
        ("XMPP", 2, partial(_outcome, file), peer),
    ]
    for interface, runs, ours, theirs in interfaces:
        own, other = _race(runs, ours, theirs)
        row = f"A whole decision, {case}", interface, f"{count:,} options", duration(own)
        target, met = ("1× SQLite", own <= other) if count == LARGE else ("", None)
        lead = other / own if interface == "Python" else None
        yield Row(*row, f"SQLite {duration(other)}", target, met, lead)


def _race(runs, *programs):
    """The least seconds that each program took."""
    winners = set()
    rounds = [[best_of(1, lambda p=p: winners.add(p())) for p in programs] for _ in range(runs)]
    assert len(winners) == 1, f"Moot and SQLite disagree: {winners}"
    return map(min, zip(*rounds, strict=True))


def _output(*arguments):
    command = [sys.executable, *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


def _outcome(file, *flags):
    return json.loads(_output("-m", "moot", "run", file, "--json", *flags))["outcome"]


def _write(folder, case, count, random):
    rows = vendors(count, random)
    tables = {
        (column, column): [f"{vendor},{cells[index]}" for vendor, cells in rows.items()]
        for index, column in enumerate(("fit", "price", "region"))
    }
    if case == "line items":
        del tables["price", "price"]
        # Quarters, which SQLite's floating point adds exactly.
        tables["lines", "item,qty,unit_price"] = [
            f"{vendor},item {item},{random.randint(1, 9)},{random.randint(4, 60) / 4:.2f}"
            for vendor in rows
            for item in range(random.randint(1, 5))
        ]
    for (name, header), lines in tables.items():
        random.shuffle(lines)
        (folder / f"{name}.csv").write_text("\n".join((f"vendor,{header}", *lines, "")))
    (file := folder / "vendors.yaml").write_text(CASES[case])
    return file
