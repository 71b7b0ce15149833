"""`moot host`."""

from argparse import ArgumentParser, Namespace

from moot import registry
from moot.api import run
from moot.commands import common, reading
from moot.commands.run import add_strategy, chosen_strategies
from moot.display.output import complain
from moot.display.page.host_terminal import HELP, HostTerminal, take_orders
from moot.display.page.hosting import HostBroadcast, OnlookerBroadcast, SeatBroadcast
from moot.display.page.listening import listen
from moot.display.page.server import LOOPBACK, PageServer
from moot.display.page.watching import recorded, stay_up
from moot.errors import UsageError
from moot.files.document import Document
from moot.files.scenario import Scenario, Seating
from moot.seats.room import Room
from moot.verdict import Verdict
from moot_agents.running.observer import Observer
from moot_protocols.model import unknown


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a scenario")
    for flag, dest, summary in (
        ("--as", "names", "the seats that people take; by default all"),
        ("--absent", "absent", "people's seats that their strategies play until you say `back`"),
    ):
        parser.add_argument(
            flag, dest=dest, action="extend", nargs="+", default=[], metavar="NAME", help=summary
        )
    add_strategy(parser, "every seat")
    parser.add_argument(
        "--listen",
        default=LOOPBACK,
        metavar="HOST[:PORT]",
        help="an address of this machine that the players can reach; by default loopback",
    )
    parser.add_argument("--url", help="what the links start with, if not the --listen address")
    common.add_seed(parser)
    common.add_detail(parser)
    common.add_formal(parser)
    common.add_out(parser)
    common.add_load(parser)


def main(args: Namespace) -> int:
    common.check_writable(args.out, [args.file])
    common.load_plugins(args)
    scenario = reading.scenario_in(Document(args.file))
    room = _room(args, scenario)
    has_deadline, scenario = scenario.sets_deadline, scenario.without_default_deadline()
    choices = scenario.cast(chosen_strategies(args.strategy, scenario))
    for name in room.people:
        choices[name] = registry.adviser(scenario.terms.protocol, choices[name])
    seating = Seating.of(scenario, choices, args.seed)
    terminal = HostTerminal(formal=args.formal, detail=args.detail)

    def play(observer: Observer) -> Verdict:
        if has_deadline:
            complain("Turns have a deadline, so play starts when everyone is here or away.")
            room.wait_for_everyone()
        cast = {**seating.cast, **{name: room.seated(seating.cast[name]) for name in room.people}}
        verdict = run(scenario, strategies=cast, seed=args.seed, observer=observer)
        common.save(verdict, args.out)
        common.show(verdict, terminal)
        return verdict

    broadcasts = [
        *((name, SeatBroadcast(room, seating, name)) for name in room.people),
        ("(onlookers)", OnlookerBroadcast(room, seating)),
        ("(you, the host)", HostBroadcast(room, seating)),
    ]
    listener, roots, exposure = listen(args.listen, args.url)
    with PageServer([broadcast for _, broadcast in broadcasts], listener, roots) as server:
        width = max(len(name) for name, _ in broadcasts)
        links = "\n".join(f"  {name:{width}}  {server.link(each)}" for name, each in broadcasts)
        complain(f"Give each person their own link, and no other:\n{links}\n{exposure}\n{HELP}\n")
        take_orders(room, links)
        verdict = recorded(play, terminal, [broadcast.recorder for _, broadcast in broadcasts])
        stay_up("The pages stay up until you press Ctrl-C.")
    return 0 if verdict.ok else 1


def _room(args: Namespace, scenario: Scenario) -> Room:
    named = [*(args.names or scenario.briefs), *args.absent]
    for name in named:
        if name not in scenario.briefs:
            raise UsageError(unknown("agent", name, scenario.briefs))
    return Room((name for name in scenario.briefs if name in named), args.absent)
