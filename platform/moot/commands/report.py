"""`moot report`."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from moot.api import judge
from moot.commands import common
from moot.display.exports import FORMATS, Visibility, export, format_of, write_export
from moot.display.output import complain
from moot.errors import MootError
from moot.verdict import Verdict
from moot_protocols.prose import counted


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a dialogue or a transcript")
    parser.add_argument(
        "--out",
        metavar="FILE",
        help="a page (.html), the trees (.svg), AIF (.json) or FIPA ACL (.acl); "
        "by default a page named after FILE, in this folder",
    )
    parser.add_argument(
        "--format", choices=FORMATS, help="whatever --out ends in; with no --out, print it"
    )
    parser.add_argument(
        "--private", action="store_true", help="include the moves that had a limited audience"
    )
    parser.add_argument("--as", dest="agent", metavar="AGENT", help="show what this agent heard")
    common.add_formal(parser)
    common.add_load(parser)
    parser.epilog = "No file holds beliefs. For those: moot run FILE --report page.html --private"


def main(args: Namespace) -> int:
    out = args.out if args.out or args.format else f"{Path(args.file).stem}.html"
    common.check_writable(out, [args.file])
    format = args.format or format_of(out)
    common.load_plugins(args)
    verdict = judge(args.file)
    write(verdict, out, format, Visibility(args.private, args.agent), args.formal)
    if verdict.refused:
        complain(f"{args.file}: the report stops early, for {verdict.refused}")
    return 1 if verdict.refused else 0


def write(
    verdict: Verdict, out: str | None, format: str, visibility: Visibility, formal: bool = False
) -> None:
    """Write an export to a file, or else to standard output, and say what it leaves out."""
    content = export(verdict, format, visibility, formal).encode()
    if out is None:
        sys.stdout.buffer.write(content)
    else:
        try:
            write_export(Path(out), content, visibility)
        except OSError as error:
            raise MootError(f"{out}: {error.strerror}") from None
        complain(f"Wrote {out}")
    unheard = sum(not visibility.hears(verdict.dialogue, move) for move in verdict.moves)
    if unheard and not visibility.private and visibility.agent is None:
        complain(
            f"It leaves out {counted(unheard, 'move')} with a limited audience: see --private."
        )
