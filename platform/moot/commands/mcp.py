"""`moot mcp`."""

import json
import sys
from argparse import ArgumentParser, Namespace
from contextlib import redirect_stdout
from importlib.util import find_spec

from moot.commands import common, seat
from moot.display.output import complain
from moot.errors import MissingExtra
from moot.running import login
from moot.seats.mcp.session import LONGEST_DEADLINE, Session
from moot.verdict import Verdict


def arguments(parser: ArgumentParser) -> None:
    seat.arguments(parser, "a seat for a client; repeat it for several; by default all")
    parser.add_argument(
        "--show-secrets",
        action="store_true",
        help="let the client read the seat's secrets; it still cannot say them",
    )


def main(args: Namespace) -> int:
    if not find_spec("mcp"):
        raise MissingExtra("`moot mcp`", "mcp")
    with redirect_stdout(sys.stderr):  # a user's code may print, and stdout is the client's
        first, *others = seat.all_taken(args)
    from moot.seats.mcp import http, server

    def keep(verdict: Verdict) -> None:
        complain("\n".join([verdict.headline(), *verdict.faults]))
        common.save(verdict, args.out)

    sessions = [Session(first, keep, args.show_secrets)]
    sessions += (Session(other, shows_secrets=args.show_secrets) for other in others)
    if others:
        has_deadline = first.terms.settings.turn_seconds < LONGEST_DEADLINE
        if has_deadline:
            complain("Turns have a deadline, so play starts when every client has made a call.")
        serving = http.serve(sessions, _announce, starts_now=not has_deadline)
    else:
        if sys.stdin.isatty():
            complain("This is a server, for an MCP client to start. To play, use `moot play`.")
        serving = server.serve(sessions[0])
    verdict = login.run_to_end(serving)
    return 0 if verdict is None or verdict.ok else 1


def _announce(urls: dict[str, str]) -> None:
    complain("Give each client its own line, and no other. Whoever has an address has that seat.")
    for name, url in urls.items():
        servers = {f"moot-{name}": {"type": "http", "url": url}}
        print(json.dumps({"mcpServers": servers}), flush=True)
