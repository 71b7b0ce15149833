"""What `moot play` and `moot mcp` share: one seat is taken, here or before a remote referee."""

import asyncio
from argparse import ArgumentParser, Namespace

from moot import registry
from moot.api import arun, run
from moot.commands import agent, common, reading
from moot.commands.run import add_strategy, chosen_strategies
from moot.errors import UsageError
from moot.files.document import Document
from moot.files.scenario import Seating
from moot.seats.seat_view import SeatView
from moot.verdict import Verdict
from moot_agents.observer import Observer
from moot_agents.strategy import StrategyClass
from moot_protocols.model import unknown


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", help="a scenario; or an agent's file, to play against its referee"
    )
    parser.add_argument("--as", dest="name", metavar="NAME", help="the seat that you take")
    add_strategy(parser, "every other seat")
    common.add_seed(parser)
    common.add_out(parser)
    common.add_load(parser)
    agent.add_connection_options(parser)


def taken(args: Namespace) -> "LocalSeat | RemoteSeat":
    """The seat that the options name. Whatever is wrong with them is raised before any move."""
    common.check_writable(args.out, [args.file])
    common.load_plugins(args)
    document = Document(args.file)
    return (RemoteSeat if "admission" in document.data else LocalSeat)(document, args)


class LocalSeat:
    """A seat in a scenario whose other agents play in this process."""

    def __init__(self, document: Document, args: Namespace) -> None:
        scenario = reading.scenario_in(document).without_default_deadline()
        name, terms = args.name, scenario.terms
        if args.server:
            raise UsageError("--server goes with an agent's file, which `moot split` makes")
        if name not in scenario.briefs:
            seats = ", ".join(scenario.briefs)
            raise UsageError(
                unknown("agent", name, scenario.briefs) if name else f"--as one of {seats}"
            )
        self.name, self.terms, self.brief = name, terms, scenario.briefs[name]
        self._scenario, self._seed = scenario, args.seed
        own = [option for option in args.strategy if option.startswith(f"{name}=")]
        choice = scenario.cast(chosen_strategies(own, scenario))[name]
        self.adviser = registry.adviser(terms.protocol, choice)
        choices = chosen_strategies(args.strategy, scenario) | {name: self.adviser}
        self._cast = dict(Seating.of(scenario, choices, args.seed).cast)

    def play(self, strategy: StrategyClass, observer: Observer) -> Verdict:
        cast, view = self._cast | {self.name: strategy}, self._view(observer)
        return run(self._scenario, strategies=cast, seed=self._seed, observer=view)

    async def aplay(self, strategy: StrategyClass, observer: Observer) -> Verdict:
        cast, view = self._cast | {self.name: strategy}, self._view(observer)
        return await arun(self._scenario, strategies=cast, seed=self._seed, observer=view)

    def _view(self, observer: Observer) -> SeatView:
        return SeatView(self.name, self._scenario.protocol.open(self.terms), observer)


class RemoteSeat:
    """The seat of an agent's file, whose referee is reached over XMPP."""

    def __init__(self, document: Document, args: Namespace) -> None:
        self._file = reading.agent_file_in(document)
        self.terms, _, self.name, self.brief = self._file
        if args.name not in (None, self.name):
            raise UsageError(f"{args.file} is the file of {self.name}, not {args.name}")
        choice = self.brief.strategy or "default"
        for option in args.strategy:
            if (choice := option.removeprefix(f"{self.name}=")) == option:
                raise UsageError(
                    "before a remote referee the other seats choose their own strategies; "
                    f"--strategy {self.name}=NAME sets the one that advises you"
                )
        self.adviser = registry.adviser(self.terms.protocol, choice)
        self._account = agent.account_for({args.file: self._file}, args)
        self._options = agent.seat_options(args, args.file)

    async def aplay(self, strategy: StrategyClass, observer: Observer) -> Verdict:
        from moot.running.behaviours import join
        from moot_agents.xmpp.agent import Agent

        options = self._options | {"strategy": strategy, "observer": observer}
        async with Agent.for_account(self._account) as own:
            # Cancelling would leave the dialogue for good, but an interrupted player may come back.
            return await asyncio.shield(join(own, self._file, **options))
