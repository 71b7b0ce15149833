"""Runs the benchmarks: each module here that has a `measure(options)` which yields rows."""

import argparse
import importlib
import multiprocessing
import os
import platform
import random
from pathlib import Path

from benchmarks.harness import Options
from benchmarks.pages import HEADER, HERE, line, record


def main() -> None:
    known = sorted(path.stem for path in HERE.glob("*.py") if "\ndef measure(" in path.read_text())
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(known)}")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--testbed", type=Path, help="a folder of BAIDD's scenarios")
    parser.add_argument("--released", type=Path, help="the Python of an earlier release")
    parser.add_argument("--write", action="store_true", help="put the rows in the manual")
    args = parser.parse_args()
    options = Options(args.seed, args.testbed, args.released)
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
    rows = []
    module = importlib.import_module(f"benchmarks.{name}")
    for row in module.measure(options):
        rows.append(row)
        print(line(row), flush=True)
    if write:
        record(name, rows, f"{module.__doc__.strip()}\n\nSeed {options.seed}, {machine}.")


main()
