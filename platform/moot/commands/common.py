"""Options and reporting that several commands share."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from moot import registry
from moot.display.output import complain
from moot.errors import MootError, UsageError
from moot.verdict import Verdict

if TYPE_CHECKING:
    from moot.display.terminal import Terminal

_NO_VERDICT: dict[str, object] = {
    "protocol": None,
    "finished": False,
    "moves": [],
    "outcome": None,
    "refused": None,
}


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--json", action="store_true", help="print one JSON object for each file, and nothing else"
    )
    parser.add_argument("--quiet", action="store_true", help="print the verdict alone")
    add_detail(parser)
    add_formal(parser)


def add_detail(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--detail",
        action="store_true",
        help="print every move, what it changes, the trees and tables, and the full explanation",
    )


def add_formal(parser: ArgumentParser) -> None:
    parser.add_argument("--formal", action="store_true", help="show formulas, not plain words")


def add_seed(parser: ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="for random choices")


def add_out(parser: ArgumentParser) -> None:
    parser.add_argument("--out", metavar="FILE", help="write the transcript here, as JSON")


def add_load(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--load",
        action="append",
        default=[],
        metavar="FILE.py",
        help="import this first, to register an outcome rule of your own",
    )


def load_plugins(args: Namespace) -> None:
    for home in args.load:
        registry.load_module(home)


def terminal_for(
    args: Namespace, private: bool = False, seen_by: str | None = None
) -> "Terminal | None":
    if args.json:
        return None
    from moot.display.terminal import Terminal

    return Terminal(
        formal=args.formal, detail=args.detail, quiet=args.quiet, private=private, seen_by=seen_by
    )


def for_each_file(args: Namespace, handle: Callable[[str], int]) -> int:
    """Handle every file, whatever becomes of the others; the exit status is the worst."""
    status = 0
    for index, file in enumerate(args.files):
        if len(args.files) > 1 and (terminal := terminal_for(args)):
            if index:
                terminal.line("")
            terminal.line(file, "bold underline")
        try:
            status = max(status, handle(file))
        except MootError as error:
            complain(error)
            if args.json:
                print(json.dumps(_NO_VERDICT | {"file": file, "error": str(error)}))
            status = max(status, error.exit_status)
    return status


def show(verdict: Verdict, terminal: "Terminal | None") -> None:
    """Print a verdict for people, or else as JSON, and name any agent that failed."""
    if terminal:
        terminal.verdict(verdict)
    else:
        print(verdict.to_json(), flush=True)
    for fault in verdict.faults:
        complain(fault)


def check_writable(out: str | None, inputs: Iterable[str] = ()) -> None:
    """Refuse an output path before the work is done, rather than lose the work after."""
    if out is None:
        return
    path = Path(out)
    if path.is_dir() or not path.parent.is_dir():
        raise UsageError(f"{out}: {'is a folder' if path.is_dir() else 'no such folder'}")
    if any(path.resolve() == Path(file).resolve() for file in inputs):
        raise UsageError(f"{out}: writing here would overwrite the input")


def save(verdict: Verdict, out: str | Path | None) -> None:
    if out is not None:
        try:
            verdict.save(out)
        except OSError as error:
            raise MootError(f"{out}: {error.strerror}") from None
