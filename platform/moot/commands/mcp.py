"""`moot mcp`."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import redirect_stdout
from importlib.util import find_spec

from moot.commands import common, seat
from moot.display.output import complain
from moot.errors import MissingExtra
from moot.running import login
from moot.seats.mcp.session import Session
from moot.verdict import Verdict


def arguments(parser: ArgumentParser) -> None:
    seat.arguments(parser)
    parser.add_argument(
        "--show-secrets",
        action="store_true",
        help="let the client read the seat's secrets; it still cannot say them",
    )


def main(args: Namespace) -> int:
    if not find_spec("mcp"):
        raise MissingExtra("`moot mcp`", "mcp")
    with redirect_stdout(sys.stderr):  # a user's code may print, and stdout is the client's
        own = seat.taken(args)
    from moot.seats.mcp.server import serve

    def keep(verdict: Verdict) -> None:
        complain("\n".join([verdict.headline(), *verdict.faults]))
        common.save(verdict, args.out)

    if sys.stdin.isatty():
        complain("This is a server, for an MCP client to start. To play yourself, use `moot play`.")
    verdict = login.run_to_end(serve(Session(own, keep, args.show_secrets)))
    return 0 if verdict is None or verdict.ok else 1
