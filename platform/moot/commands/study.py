"""`moot study`."""

import inspect
import json
import shutil
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Callable, Iterator
from decimal import Decimal, InvalidOperation
from typing import Any

from moot import registry
from moot.commands import common
from moot.display.output import complain, printable
from moot.errors import MootError, UsageError
from moot.studies import Results, catalogue, study
from moot_protocols.declaration import wording
from moot_protocols.prose import counted

MAX_STEPS = 10_000
FAILURES_SHOWN = 5


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "subject",
        nargs="*",
        metavar="WHAT",
        help="a shipped study, a protocol (for generated scenarios), or files and folders",
    )
    parser.add_argument(
        "--list", action="store_true", help="show the studies, generators, keys and measures"
    )
    add = parser.add_argument_group("what to compare").add_argument
    add("--strategy", action="append", metavar="NAME", help="or file.py:Name; give one for each")
    add("--against", metavar="NAME", help="an opponent; each strategy takes each seat in turn")
    add("--vary", action="append", metavar="KEY=A,B", help="values to try, or KEY=FROM:TO:STEP")
    add("--set", action="append", metavar="KEY=VALUE", help="a value for every condition")
    add("--measure", action="append", metavar="NAME", help="or file.py:name; by default all")
    add("--generator", metavar="NAME", help="or file.py:name; by default the protocol's first")
    add("-n", "--count", type=int, metavar="N", help="how many scenarios to generate")
    add("--repeats", type=int, metavar="N", help="how many seeds to play each dialogue with")
    add("--seed", type=int, metavar="N", help="for the scenarios and the agents' choices")
    add("--no-rotate", action="store_true", help="do not rotate who opens, or the seat")
    add = parser.add_argument_group("what to write").add_argument
    add("--csv", metavar="FILE", help="a row for each dialogue")
    add("--summary", metavar="FILE", help="a CSV row for each condition and measure")
    add("--plot", metavar="FILE", help="a figure: .svg, .png or .pdf")
    add("--json", action="store_true", help="print the summary as one JSON object")
    add = parser.add_argument_group("how to run").add_argument
    add("--workers", type=int, metavar="N", help="by default one a core, or 1 over XMPP")
    add("--fresh", action="store_true", help="do not resume an interrupted study")
    add("--xmpp", action="store_true", help="make each agent a process, and talk over XMPP")
    add("--server", metavar="HOST:PORT", help="use this XMPP server, not the embedded broker")
    add("--ca-file", metavar="FILE", help="the authority to trust for --server")
    common.add_load(parser)


def main(args: Namespace) -> int:
    if args.list or not args.subject:
        _print("\n".join(_listing(args.subject)).strip())
        return 0
    outputs = [args.csv, args.summary, args.plot]
    for index, out in enumerate(outputs):
        common.check_writable(out, args.subject)
        if out and out in outputs[:index]:
            raise UsageError(f"{out}: two outputs have this name")
    if args.plot:
        from moot.studies.plot import check_format

        check_format(args.plot)
    try:
        results = _study(args)
    except KeyboardInterrupt:
        complain("The same command will resume this study.")
        raise
    try:
        _save(results, outputs)  # first, since a reader such as `head` may end the printing
    finally:
        width = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
        _print(json.dumps(results.to_dict()) if args.json else results.table(width))
    _report_failures(results)
    return 1 if results.failures else 0


def _save(results: Results, outputs: list[str | None]) -> None:
    writers: list[Callable[[str], object]] = [results.to_csv, results.summary_to_csv, results.plot]
    for out, write in zip(outputs, writers, strict=True):
        try:
            if out:
                write(out)
        except OSError as error:
            raise MootError(f"{out}: {error.strerror}") from None


def _study(args: Namespace) -> Results:
    return study(
        args.subject if len(args.subject) > 1 else args.subject[0],
        strategies=_names(args.strategy),
        against=args.against,
        vary=_assignments("--vary", args.vary, _values),
        fix=_assignments("--set", args.set, _value),
        measures=_names(args.measure),
        generator=args.generator,
        count=args.count,
        repeats=args.repeats,
        seed=args.seed,
        rotate=False if args.no_rotate else None,
        workers=args.workers,
        resume=not args.fresh,
        xmpp=args.xmpp,
        server=args.server,
        ca_file=args.ca_file,
        load=args.load,
    )


def _names(options: list[str] | None) -> list[str] | None:
    return options and [name.strip() for option in options for name in option.split(",")]


def _assignments(
    flag: str, options: list[str] | None, read: Callable[[str], Any]
) -> dict[str, Any] | None:
    assigned = {}
    for option in options or ():
        key, _, text = (part.strip() for part in option.partition("="))
        if not key or not text:
            raise UsageError(f'{flag} takes KEY=VALUE, not "{option}"')
        if key in assigned:
            raise UsageError(f'{flag} names "{key}" twice')
        assigned[key] = read(text)
    return assigned or None


def _value(text: str) -> Any:
    """A number, truth value or list as JSON would read it, and anything else as text."""
    try:
        return json.loads(text, parse_constant=str)
    except ValueError:
        return text.strip()


def _values(text: str) -> list[Any]:
    try:
        start, stop, step = map(Decimal, text.split(":"))  # so that steps of 0.1 meet 0.3
    except (ValueError, InvalidOperation):
        whole = _value(f"[{text}]")
        return whole if isinstance(whole, list) else [_value(part) for part in text.split(",")]
    finite = all(number.is_finite() for number in (start, stop, step))
    if not (finite and step and 0 <= (steps := (stop - start) / step) <= MAX_STEPS):
        raise UsageError(f"{text}: STEP must lead from FROM to TO in at most {MAX_STEPS:,} steps")
    return [_value(str(start + step * index)) for index in range(int(steps) + 1)]


def _report_failures(results: Results) -> None:
    if not (failures := results.failures):
        return
    complain(f"{counted(len(failures), 'dialogue')} failed, and no measure includes them:")
    first = {row["failure"]: row for row in reversed(failures)}
    for cause, times in Counter(row["failure"] for row in failures).most_common(FAILURES_SHOWN):
        row = first[cause]
        where = f"{row['strategy']}, scenario {row['scenario']}"
        complain(f"  {times:,} × {printable(cause)}; first with {where}")


def _listing(protocols: list[str]) -> Iterator[str]:
    kits = {name: catalogue.kit_of(name) for name in protocols} or catalogue.kits()
    for protocol, kit in kits.items():
        yield f"\n{protocol}"
        for name, design in kit.studies.items():
            yield f"  study      {name}: {design.title}"
        for name, generator in kit.generators.items():
            _, *parameters = inspect.signature(generator).parameters.values()
            defaults = ", ".join(
                f"{p.name}={json.dumps(p.default, default=str)}" for p in parameters
            )
            yield f"  generator  {name}({defaults}): {_first_sentence(generator)}"
        for name, edit in kit.edits.items():
            yield f"  key        {name}: {_first_sentence(edit)}".rstrip(": ")
        for name, measure in kit.measures.items():
            yield f"  measure    {name}: {_first_sentence(measure)}".rstrip(": ")
        yield f"  strategies {', '.join(registry.strategies(protocol))}"


def _first_sentence(function: Callable[..., object]) -> str:
    return wording(function).partition(". ")[0].rstrip(".")


def _print(text: str) -> None:
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding), flush=True)
