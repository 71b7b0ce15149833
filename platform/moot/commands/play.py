"""`moot play`."""

import asyncio
from argparse import ArgumentParser, Namespace
from dataclasses import replace

from moot import registry
from moot.api import run
from moot.commands import agent, common, reading
from moot.display.play.person import person_advised_by
from moot.display.terminal import Terminal
from moot.errors import UsageError
from moot.files.document import Document
from moot.files.parties import AgentFile
from moot.files.scenario import Scenario
from moot.running import login
from moot.seats.seat_view import SeatView
from moot.verdict import Verdict
from moot_protocols.model import unknown

NO_DEADLINE = 1e7


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", help="a scenario; or an agent's file, to play against its referee"
    )
    parser.add_argument("--as", dest="name", metavar="NAME", help="the seat that you take")
    common.add_seed(parser)
    common.add_formal(parser)
    common.add_out(parser)
    common.add_load(parser)
    agent.add_connection_options(parser)


def main(args: Namespace) -> int:
    common.check_writable(args.out, [args.file])
    common.load_plugins(args)
    document, terminal = Document(args.file), Terminal(formal=args.formal)
    if "admission" in document.data:
        verdict = login.run_to_end(_play_remotely(reading.agent_file_in(document), args, terminal))
    else:
        verdict = _play_here(reading.scenario_in(document), args, terminal)
    common.save(verdict, args.out)
    common.show(verdict, terminal)
    return 0 if verdict.ok else 1


def _play_here(scenario: Scenario, args: Namespace, terminal: Terminal) -> Verdict:
    name, terms = args.name, scenario.terms
    if args.server:
        raise UsageError("--server goes with an agent's file, which `moot split` makes")
    if name not in scenario.briefs:
        seats = ", ".join(scenario.briefs)
        raise UsageError(
            unknown("agent", name, scenario.briefs) if name else f"--as one of {seats}"
        )
    if "turn_seconds" not in terms.settings.model_fields_set:
        unhurried = terms.settings.model_copy(update={"turn_seconds": NO_DEADLINE})
        scenario = replace(scenario, terms=terms.model_copy(update={"settings": unhurried}))
    adviser = registry.strategy(terms.protocol, scenario.cast()[name])
    view = SeatView(name, scenario.protocol.open(scenario.terms), terminal)
    person = {name: person_advised_by(adviser, terminal)}
    return run(scenario, strategies=person, seed=args.seed, observer=view)


async def _play_remotely(agent_file: AgentFile, args: Namespace, terminal: Terminal) -> Verdict:
    from moot.running.behaviours import join
    from moot_agents.xmpp.agent import Agent

    terms, _, name, brief = agent_file
    if args.name not in (None, name):
        raise UsageError(f"{args.file} is the file of {name}, not {args.name}")
    person = person_advised_by(
        registry.strategy(terms.protocol, brief.strategy or "default"), terminal
    )
    options = agent.seat_options(args, args.file) | {"strategy": person, "observer": terminal}
    async with Agent.for_account(agent.account_for({args.file: agent_file}, args)) as own:
        seconds = terms.settings.turn_seconds
        terminal.line(f"Waiting for the others. Each of your turns may take {seconds:g} seconds.")
        return await asyncio.shield(join(own, agent_file, **options))  # a person may come back
