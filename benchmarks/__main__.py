"""Runs the benchmarks: each module here that has a `measure(options)` which yields rows."""

import argparse
import importlib
import multiprocessing
import os
import platform
import random
import re
from pathlib import Path

from benchmarks.harness import Options, Row

HERE = Path(__file__).parent
PAGE = HERE.parent / "docs" / "speed.md"
HEADER = "| Feature | Through | Size | Moot | Peer | Target | Met |\n|---|---|---|---|---|---|---|"


def main() -> None:
    known = sorted(path.stem for path in HERE.glob("*.py") if "\ndef measure(" in path.read_text())
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(known)}")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--testbed", type=Path, help="a folder of BAIDD's scenarios")
    parser.add_argument("--write", action="store_true", help=f"put the rows in {PAGE.name}")
    args = parser.parse_args()
    options = Options(args.seed, args.testbed)
    machine = f"{os.cpu_count()} {platform.machine()} cores, Python {platform.python_version()}"
    print(f"Seed {options.seed}, {machine}\n\n{HEADER}", flush=True)
    for name in args.names or known:
        # A process each, or one benchmark's garbage and imports would slow the next.
        process = multiprocessing.get_context("fork").Process(
            target=_run, args=(name, options, machine, args.write)
        )
        process.start()
        process.join()
        if process.exitcode:
            raise SystemExit(f"the benchmark {name} failed")


def _run(name: str, options: Options, machine: str, write: bool) -> None:
    lines = []
    module = importlib.import_module(f"benchmarks.{name}")
    for row in module.measure(options):
        lines.append(_line(row))
        print(lines[-1], flush=True)
    if write:
        method = f"{module.__doc__.strip()}\n\nSeed {options.seed}, {machine}."
        _write(name, [f"| **[{name}](#{name})** | | | | | | |", *lines], method)


def _line(row: Row) -> str:
    met = {True: "yes", False: "**no**", None: ""}[row.met]
    cells = (row.feature, row.interface, row.size, row.moot, row.peer, row.target, met)
    return f"| {' | '.join(cells)} |"


def _write(name: str, lines: list[str], method: str) -> None:
    """Replace one benchmark's rows and method, and keep the others'."""
    before, _, rest = PAGE.read_text().partition(HEADER)
    table, _, rest = rest.partition("\n\n")
    between, _, methods = rest.partition("## Methods\n")
    rows = {re.findall(r"\w+", g)[0]: g for g in re.split(r"\n(?=\| \*\*)", table) if g}
    texts = {text.split()[0]: text.strip() for text in methods.split("\n### ")[1:]}
    rows[name], texts[name] = "\n".join(lines), f"{name}\n\n{method}"
    table = "".join(f"\n{rows[key]}" for key in sorted(rows))
    methods = "".join(f"\n### {texts[key]}\n" for key in sorted(texts))
    PAGE.write_text(f"{before}{HEADER}{table}\n\n{between}## Methods\n{methods}")


main()
