"""`moot agent`."""

import asyncio
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from moot.commands import common, reading
from moot.document import Document
from moot.errors import MootError, UsageError
from moot.hosts import login
from moot.hosts.files import Summons
from moot.private_files import signer_at
from moot_agents.runtime.account import Account, LinkError

if TYPE_CHECKING:
    from moot_agents.runtime.participant import Participant


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="this agent's file, from moot split"
    )
    add_connection_options(parser)
    parser.add_argument("--strategy", metavar="NAME", help="a registered name, or file.py:Name")
    common.add_seed(parser)
    common.add_out(parser)
    common.add_json(parser)
    common.add_load(parser)


def add_connection_options(parser: ArgumentParser) -> None:
    login.add_options(parser)
    parser.add_argument("--referee", metavar="JID", help="stop unless the terms name this referee")
    parser.add_argument(
        "--key", metavar="FILE", help="the signing key, made if missing (default: beside FILE)"
    )
    parser.add_argument(
        "--wait",
        type=float,
        default=600,
        metavar="SECONDS",
        help="how long to wait for a silent referee (default: %(default)s)",
    )


def main(args: Namespace) -> int:
    if args.out and len(args.files) > 1:
        raise UsageError("--out takes one dialogue; for several, use --json and redirect it")
    common.check_writable(args.out, args.files)
    common.load_plugins(args)
    summonses = {file: reading.summons_in(Document(file)) for file in args.files}
    if len({summons.admission.conversation for summons in summonses.values()}) < len(args.files):
        raise UsageError("two of these files are for one dialogue; run an agent for each")
    return login.run_to_end(_attend_all(summonses, args))


def participant_for(summonses: dict[str, Summons], args: Namespace) -> "Participant":
    """The participant that the options describe, not yet started. Call it on the event loop."""
    first = next(iter(summonses))
    account = login.account(args, summonses[first].admission.jids[summonses[first].name])
    for file, summons in summonses.items():
        _check_addresses(file, summons, account, args.referee and login.jid_from(args.referee))
    signer = signer_at(Path(args.key or Path(first).with_suffix(".key")))
    from moot_agents.runtime.participant import Participant

    return Participant(account, signer, login.Notices(), args.wait)


def _check_addresses(file: str, summons: Summons, account: Account, referee: str | None) -> None:
    admission = summons.admission
    if account.jid != (listed := admission.jids[summons.name]):
        raise UsageError(f"{file}: the terms admit {summons.name} as {listed}, not {account.jid}")
    if referee and referee != admission.referee:
        raise UsageError(f"{file}: the terms name {admission.referee} as referee, not {referee}")


async def _attend_all(summonses: dict[str, Summons], args: Namespace) -> int:
    from moot.hosts.agent import attend, engage

    terminal = common.terminal_for(args)
    live = terminal if len(summonses) == 1 else None  # several dialogues would interleave
    engagements = {
        file: engage(summons, args.strategy, args.seed, live or login.Notices())
        for file, summons in summonses.items()
    }
    async with participant_for(summonses, args) as participant:
        if terminal:
            terminal.line(
                f"{participant.account.jid} is logged in, and waits for the others.", "dim"
            )
        attendances = {
            file: asyncio.create_task(attend(participant, engagement))
            for file, engagement in engagements.items()
        }
        await asyncio.wait(attendances.values())

    def report(file: str) -> int:
        try:
            verdict = attendances[file].result()
        except LinkError as error:
            raise MootError(str(error)) from None
        common.save(verdict, args.out)
        common.show(verdict, terminal)
        return 0 if verdict.ok else 1

    return common.for_each_file(args, report)
