"""`moot run`."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import AbstractContextManager, redirect_stdout
from dataclasses import replace
from pathlib import Path

from moot.api import run
from moot.commands import common, reading
from moot.errors import UsageError
from moot.files.document import Document
from moot.files.scenario import Scenario, Seating, StrategyChoice
from moot.seats.seat_view import SeatView
from moot.verdict import Verdict
from moot_agents.running.observer import Observer
from moot_protocols.model import unknown


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="a scenario, in YAML or JSON")
    add_options(parser)


def add_options(parser: ArgumentParser) -> None:
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--in-process", action="store_true", help="use one process and no XMPP")
    where.add_argument(
        "--server",
        metavar="[DOMAIN@]HOST:PORT",
        help="use this XMPP server, not the embedded broker",
    )
    parser.add_argument("--ca-file", metavar="FILE", help="the authority to trust for --server")
    common.add_seed(parser)
    add_strategy(parser, "every agent")
    common.add_out(parser)
    parser.add_argument("--report", metavar="FILE", help="write a page here, as `moot report` does")
    parser.add_argument("--watch", action="store_true", help="follow the run in a browser")
    parser.add_argument(
        "--private",
        action="store_true",
        help="add each agent's own figures to the verdict; and let --report and --watch show "
        "beliefs, and moves with a limited audience",
    )
    parser.add_argument(
        "--as",
        dest="agent",
        metavar="AGENT",
        help="show what this agent heard, and its own figures",
    )
    common.add_json(parser)
    common.add_load(parser)


def add_strategy(parser: ArgumentParser, whom: str) -> None:
    parser.add_argument(
        "--strategy",
        action="append",
        default=[],
        metavar="[AGENT=]NAME",
        help=f"a registered name, file.py:Name or llm:MODEL@URL; for {whom} unless one is named",
    )


def main(args: Namespace) -> int:
    _check(args)
    with _prints_to_stderr(args):
        common.load_plugins(args)
    return common.for_each_file(args, lambda file: _run(file, args))


def _check(args: Namespace) -> None:
    if args.ca_file and not args.server:
        raise UsageError("--ca-file goes with --server; the embedded broker makes its own")
    if args.out and len(args.files) > 1:
        raise UsageError("--out takes one scenario; for several, use --json and redirect it")
    if (args.report or args.watch) and len(args.files) > 1:
        raise UsageError("--report and --watch take one scenario")
    if args.private and args.json and not (args.report or args.watch):
        raise UsageError("--private does not go with --json; no transcript holds beliefs")
    if args.agent and (args.json or args.watch):
        raise UsageError("--as does not go with --json or --watch")
    common.check_writable(args.out, args.files)
    if args.report:
        from moot.display.exports import format_of

        format_of(args.report)
        common.check_writable(args.report, args.files)
        if args.out and Path(args.out).resolve() == Path(args.report).resolve():
            raise UsageError("--out and --report name the same file")


def _run(file: str, args: Namespace) -> int:
    scenario = reading.scenario_in(Document(file))
    memories = [brief.memory_file for brief in scenario.briefs.values() if brief.memory_file]
    for out in (args.out, args.report):
        common.check_writable(out, memories)
    terminal = common.terminal_for(args, args.private, args.agent)
    observer: Observer = terminal or Observer()
    if args.agent:
        if args.agent not in scenario.briefs:
            raise UsageError(unknown("agent", args.agent, scenario.briefs))
        observer = SeatView(args.agent, scenario.protocol.open(scenario.terms), observer)
    strategies = chosen_strategies(args.strategy, scenario)
    with _prints_to_stderr(args):
        seating = Seating.of(scenario, strategies, args.seed).unattended()

    def play(observer: Observer | None) -> Verdict:
        with _prints_to_stderr(args):
            verdict = run(
                scenario,
                strategies=strategies,
                seed=args.seed,
                xmpp=not args.in_process,
                server=args.server,
                ca_file=args.ca_file,
                load=args.load,
                observer=observer,
            )
        common.save(verdict, args.out)
        heard = observer.dialogue if isinstance(observer, SeatView) else verdict.dialogue
        common.show(replace(verdict, dialogue=heard), terminal)
        if args.report:
            from moot.commands.report import write
            from moot.display.exports import Visibility, format_of

            visibility = Visibility(args.private, args.agent)
            with _prints_to_stderr(args):
                write(verdict, args.report, format_of(args.report), visibility)
        return verdict

    if args.watch:
        from moot.display.page.watching import watch

        verdict = watch(play, observer, seating, private=args.private)
    else:
        verdict = play(observer)
    return 0 if verdict.ok else 1


def _prints_to_stderr(args: Namespace) -> AbstractContextManager[object]:
    """With --json, keeps what a user's own code prints out of standard output."""
    return redirect_stdout(sys.stderr if args.json else sys.stdout)


def chosen_strategies(options: list[str], scenario: Scenario) -> dict[str, StrategyChoice]:
    everyone: dict[str, StrategyChoice] = {}
    named: dict[str, StrategyChoice] = {}
    for option in options:
        head, scheme, rest = option.partition("://")  # a URL may have an "=" of its own
        agent, _, choice = head.rpartition("=")
        choice += scheme + rest
        if agent:
            named[agent] = choice
        else:
            everyone = dict.fromkeys(scenario.briefs, choice)
    return everyone | named
