"""The options by which a referee or an agent logs in, and the loop that it runs on."""

import asyncio
import gc
import os
import signal
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Coroutine
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from moot.display.output import complain
from moot.errors import BadFile, UsageError
from moot.running.addresses import PASSWORD_VARIABLE, host_and_port
from moot_agents import Note
from moot_agents.running.observer import Observer
from moot_agents.xmpp.account import Account
from moot_protocols.admission import bare_jid

T = TypeVar("T")


class Notices(Observer):
    """Prints what goes wrong on standard error, for a party that does not show its dialogue."""

    def note(self, note: Note) -> None:
        if note.kind == "fault":
            self.notice(f"{note.agent} {note.text}")

    def notice(self, text: str) -> None:
        complain(text.replace("\n", " "))


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("--jid", help="the account to log in to (default: as the terms list it)")
    parser.add_argument(
        "--password-file",
        metavar="FILE",
        help=f"holds the password (default: ${PASSWORD_VARIABLE})",
    )
    parser.add_argument(
        "--server", metavar="HOST:PORT", help="where to connect (default: the JID's domain)"
    )
    parser.add_argument("--ca-file", metavar="FILE", help="trust this authority, not the system's")
    parser.add_argument(
        "--connect-seconds",
        type=float,
        default=Account.connect_seconds,
        metavar="N",
        help="how long to try to reach the server at the start (default: %(default)s)",
    )


def jid_from(text: str) -> str:
    try:
        return bare_jid(text)
    except ValueError as error:
        raise UsageError(str(error)) from None


def account(args: Namespace, listed: str | None) -> Account:
    """The account that the options describe; `listed` is the JID that the terms give."""
    if not (jid := args.jid or listed):
        raise UsageError("give the account to log in to with --jid")
    jid = jid_from(jid)
    server = args.server or ("127.0.0.1" if jid.endswith("@localhost") else None)
    address = host_and_port(server) if server else None
    return Account(jid, _password(args), address, args.ca_file, False, args.connect_seconds)


def _password(args: Namespace) -> str:
    if args.password_file:
        return read_password(Path(args.password_file))
    if password := os.environ.get(PASSWORD_VARIABLE):
        return password
    raise UsageError(f"set {PASSWORD_VARIABLE}, or give --password-file")


def read_password(path: Path) -> str:
    try:
        password = path.read_text(encoding="utf-8-sig").strip("\r\n")
    except OSError as error:
        raise BadFile(str(path), None, str(error.strerror).lower()) from None
    except UnicodeDecodeError:
        raise BadFile(str(path), None, "this is not UTF-8 text; save it as UTF-8") from None
    if not password:
        raise BadFile(str(path), None, "the file is empty")
    return password


def run_to_end(work: Coroutine[Any, Any, T]) -> T:
    """Run a coroutine, on uvloop except on Windows. SIGTERM stops the work as Ctrl-C does."""

    async def guarded() -> T:
        task = asyncio.current_task()
        assert task
        with suppress(NotImplementedError, RuntimeError, ValueError):  # Windows, or another thread
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
        return await work

    from moot_agents.xmpp.quiet import quiet_libraries

    quiet_libraries()
    gc.freeze()  # a full collection would otherwise walk all of SPADE's imports, in mid-turn
    try:
        if sys.platform == "win32":
            return asyncio.run(guarded())
        import uvloop

        return uvloop.run(guarded())
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None
