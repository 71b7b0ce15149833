"""`moot agent`."""

import asyncio
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from moot.commands import common, reading
from moot.errors import UsageError
from moot.files.document import Document
from moot.files.parties import AgentFile
from moot.running import login
from moot_agents.xmpp.account import Account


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
    agent_files = {file: reading.agent_file_in(Document(file)) for file in args.files}
    common.check_writable(
        args.out, filter(None, (f.brief.memory_file for f in agent_files.values()))
    )
    conversations = {agent_file.admission.conversation for agent_file in agent_files.values()}
    if len(conversations) < len(args.files):
        raise UsageError("two of these files are for one dialogue; run an agent for each")
    return login.run_to_end(_attend_all(agent_files, args))


def account_for(agent_files: dict[str, AgentFile], args: Namespace) -> Account:
    first = next(iter(agent_files.values()))
    account = login.account(args, first.admission.jids[first.name])
    referee = args.referee and login.jid_from(args.referee)
    for file, (_, admission, name, _) in agent_files.items():
        if account.jid != (listed := admission.jids[name]):
            raise UsageError(f"{file}: the terms admit {name} as {listed}, not {account.jid}")
        if referee and referee != admission.referee:
            raise UsageError(
                f"{file}: the terms name {admission.referee} as referee, not {referee}"
            )
    return account


def seat_options(args: Namespace, first_file: str) -> dict[str, Any]:
    key = args.key or Path(first_file).with_suffix(".key")
    return {"seed": args.seed, "key": key, "patience": args.wait}


async def _attend_all(agent_files: dict[str, AgentFile], args: Namespace) -> int:
    from moot.running.behaviours import ParticipantBehaviour
    from moot_agents.xmpp.agent import Agent

    account = account_for(agent_files, args)
    terminal = common.terminal_for(args, private=True)  # its verdicts have only its own notes
    live = terminal if len(agent_files) == 1 else None  # several dialogues would interleave
    options = seat_options(args, args.files[0]) | {"strategy": args.strategy}
    behaviours = {
        file: ParticipantBehaviour(agent_file, observer=live or login.Notices(), **options)
        for file, agent_file in agent_files.items()
    }
    async with Agent.for_account(account) as agent:
        if terminal and not args.quiet:
            terminal.line(f"{account.jid} is logged in, and waits for the others.", "dim")
        for behaviour in behaviours.values():
            agent.add_behaviour(behaviour)
        # Cancelling would leave the dialogue for good, but an interrupted agent may come back.
        waiting = (behaviour.verdict() for behaviour in behaviours.values())
        results = await asyncio.shield(asyncio.gather(*waiting, return_exceptions=True))
    verdicts = dict(zip(behaviours, results, strict=True))

    def report(file: str) -> int:
        if isinstance(verdict := verdicts[file], BaseException):
            raise verdict
        common.save(verdict, args.out)
        common.show(verdict, terminal)
        return 0 if verdict.ok else 1

    return common.for_each_file(args, report)
