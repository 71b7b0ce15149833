"""`moot broker`."""

import secrets
import socket
from argparse import ArgumentParser, Namespace
from pathlib import Path

from moot.display.output import printable
from moot.errors import RunFailed
from moot.running.addresses import REFEREE, XMPP_PORT, user_names
from moot.running.broker import DOMAIN, HOST, certificates
from moot.running.login import read_password, run_to_end
from moot_agents.storage.disk import make_folder, write_private


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("agents", nargs="*", metavar="AGENT", help="make an account for each")
    parser.add_argument(
        "--port", type=int, default=XMPP_PORT, help="on loopback; 0 for any (default: %(default)s)"
    )
    parser.add_argument(
        "--folder",
        type=Path,
        default=Path("broker"),
        help="keeps its certificate, and a password file for each account (default: %(default)s)",
    )


def main(args: Namespace) -> int:
    folder: Path = args.folder
    try:
        listener = socket.create_server((HOST, args.port), backlog=512)
    except (OSError, OverflowError) as error:
        raise RunFailed(f"cannot listen on {HOST}:{args.port}: {error}") from None
    try:
        agents = user_names(name for name in args.agents if name != REFEREE)
        passwords = _prepare(folder, [REFEREE, *agents.values()])
    except OSError as error:
        raise RunFailed(f"{folder}: {error.strerror}") from None
    print(f"Listening on {HOST}:{listener.getsockname()[1]}")
    print(printable(f"  --ca-file {folder / certificates.CA}"))
    for user in passwords:
        print(
            printable(f"  --jid {user}@{DOMAIN} --password-file {folder / user}.password"),
            flush=True,
        )
    from moot.running.broker.server import serve

    run_to_end(serve(listener, passwords, folder))
    return 0


def _prepare(folder: Path, users: list[str]) -> dict[str, str]:
    """Make whatever the folder lacks, and read every account's password."""
    make_folder(folder, 0o700)
    if not (folder / certificates.CA).exists():
        certificates.issue(folder, DOMAIN)
    for user in users:
        if not (path := folder / f"{user}.password").exists():
            write_private(path, f"{secrets.token_urlsafe()}\n".encode())
    return {path.stem: read_password(path) for path in sorted(folder.glob("*.password"))}
