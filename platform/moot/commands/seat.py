"""What `moot play` and `moot mcp` share: seats are taken, here or before a remote referee."""

import asyncio
from argparse import ArgumentParser, Namespace
from functools import cached_property

from moot import registry
from moot.api import arun, judge, run
from moot.commands import agent, common, reading
from moot.commands.kept import SeatOutput
from moot.commands.run import add_strategy, chosen_strategies
from moot.errors import UsageError
from moot.files.document import Document
from moot.files.scenario import Seating
from moot.seats.seat_view import SeatView
from moot.verdict import Verdict
from moot_agents.running.observer import Broadcast, Observer
from moot_agents.strategy import StrategyClass
from moot_protocols.model import unknown


def arguments(parser: ArgumentParser, seats: str = "the seat that you take") -> None:
    parser.add_argument(
        "file", metavar="FILE", help="a scenario; or an agent's file, to play against its referee"
    )
    parser.add_argument(
        "--as", dest="names", action="append", default=[], metavar="NAME", help=seats
    )
    add_strategy(parser, "every other seat")
    common.add_seed(parser)
    common.add_out(parser)
    common.add_load(parser)
    agent.add_connection_options(parser)


def taken(args: Namespace) -> "LocalSeat | RemoteSeat":
    """The one seat that the options name."""
    first, *others = seats = all_taken(args)
    if others:
        raise UsageError(f"--as one of {', '.join(seat.name for seat in seats)}")
    return first


def all_taken(args: Namespace) -> "list[LocalSeat] | list[RemoteSeat]":
    """The seats that the options name, or else all that the file has. Whatever is wrong with the
    options is raised before any move."""
    common.check_writable(args.out, [args.file])
    common.load_plugins(args)
    document = Document(args.file)
    if "admission" in document.data:
        return [RemoteSeat(document, args)]
    game = _LocalGame(document, args)
    return [LocalSeat(game, name) for name in game.advisers]


class _LocalGame:
    """A scenario that is played in this process, once each seat that is taken has joined it."""

    def __init__(self, document: Document, args: Namespace) -> None:
        self.scenario = scenario = reading.scenario_in(document).without_default_deadline()
        if args.server:
            raise UsageError("--server goes with an agent's file, which `moot split` makes")
        self.advisers: dict[str, StrategyClass] = {}
        for name in args.names or scenario.briefs:
            if name not in scenario.briefs:
                raise UsageError(unknown("agent", name, scenario.briefs))
            own = [option for option in args.strategy if option.startswith(f"{name}=")]
            choice = scenario.cast(chosen_strategies(own, scenario))[name]
            self.advisers[name] = registry.adviser(scenario.terms.protocol, choice)
        choices = chosen_strategies(args.strategy, scenario) | self.advisers
        self.cast, self.seed = dict(Seating.of(scenario, choices, args.seed).cast), args.seed
        self.out = args.out
        self.views: list[Observer] = []
        self._is_full = asyncio.Event()

    def join(self, name: str, strategy: StrategyClass, observer: Observer) -> None:
        self.cast[name] = strategy
        self.views.append(
            SeatView(name, self.scenario.protocol.open(self.scenario.terms), observer)
        )
        if len(self.views) == len(self.advisers):
            self._is_full.set()

    @cached_property
    def verdict(self) -> "asyncio.Task[Verdict]":
        async def play() -> Verdict:
            await self._is_full.wait()
            views = Broadcast(*self.views)
            return await arun(self.scenario, strategies=self.cast, seed=self.seed, observer=views)

        return asyncio.create_task(play())


class LocalSeat:
    """A seat in a scenario whose other agents play in this process."""

    def __init__(self, game: _LocalGame, name: str) -> None:
        self.name, self.terms, self.brief = name, game.scenario.terms, game.scenario.briefs[name]
        self.adviser, self._game = game.advisers[name], game

    def save(self, verdict: Verdict) -> None:
        common.save(verdict, self._game.out)

    def play(self, strategy: StrategyClass, observer: Observer) -> Verdict:
        game = self._game
        game.join(self.name, strategy, observer)
        return run(game.scenario, strategies=game.cast, seed=game.seed, observer=game.views[0])

    async def aplay(self, strategy: StrategyClass, observer: Observer) -> Verdict:
        self._game.join(self.name, strategy, observer)
        return await self._game.verdict


class RemoteSeat:
    """The seat of an agent's file, whose referee is reached over XMPP."""

    def __init__(self, document: Document, args: Namespace) -> None:
        self._file = reading.agent_file_in(document)
        self.terms, _, self.name, self.brief = self._file
        if others := set(args.names) - {self.name}:
            raise UsageError(f"{args.file} is the file of {self.name}, not {min(others)}")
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
        self._output = SeatOutput(self._file, self._options["key"], args)
        self.save = self._output.save

    async def aplay(self, strategy: StrategyClass, observer: Observer) -> Verdict:
        from moot.running.behaviours import join
        from moot_agents.xmpp.agent import Agent

        if self._output.earlier:
            return judge(self._output.earlier, observer=observer)
        options = self._options | {"strategy": strategy, "observer": observer}
        options["keep"] = self._output.spare
        async with Agent.for_account(self._account) as own:
            # Cancelling would leave the dialogue for good, but an interrupted player may come back.
            return await asyncio.shield(join(own, self._file, **options))
