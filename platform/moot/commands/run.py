"""`moot run`."""

from argparse import ArgumentParser, Namespace

from moot.api import run
from moot.commands import common
from moot.document import Document
from moot.errors import UsageError
from moot.output import complain
from moot.scenario import Scenario, StrategyChoice, read_scenario


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="a scenario, in YAML or JSON")
    add_options(parser)


def add_options(parser: ArgumentParser) -> None:
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--in-process", action="store_true", help="use one process and no XMPP")
    where.add_argument(
        "--server", metavar="HOST:PORT", help="use this XMPP server, not the embedded broker"
    )
    parser.add_argument("--ca-file", metavar="FILE", help="the authority to trust for --server")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="for random choices")
    parser.add_argument(
        "--strategy",
        action="append",
        default=[],
        metavar="[AGENT=]NAME",
        help="a registered name, or file.py:Name; for every agent unless one is named",
    )
    parser.add_argument("--out", metavar="FILE", help="write the transcript here, as JSON")
    common.add_json(parser)
    common.add_load(parser)


def main(args: Namespace) -> int:
    if args.out and len(args.files) > 1:
        raise UsageError("--out takes one scenario; for several, use --json and redirect it")
    common.check_writable(args.out, args.files)
    common.load_plugins(args)
    return common.for_each_file(args, lambda file: _run(file, args))


def _run(file: str, args: Namespace) -> int:
    document = Document(file)
    scenario = read_scenario(document)
    for name, hint in scenario.hints():
        complain(document.error(f"hint: {hint}", ["agents", name]))
    terminal = common.terminal_for(args)
    verdict = run(
        scenario,
        strategies=chosen_strategies(args.strategy, scenario),
        seed=args.seed,
        xmpp=not args.in_process,
        server=args.server,
        ca_file=args.ca_file,
        load=args.load,
        observer=terminal,
    )
    common.save(verdict, args.out)
    common.show(verdict, terminal)
    return 0 if verdict.ok else 1


def chosen_strategies(options: list[str], scenario: Scenario) -> dict[str, StrategyChoice]:
    everyone: dict[str, StrategyChoice] = {}
    named: dict[str, StrategyChoice] = {}
    for option in options:
        agent, _, choice = option.rpartition("=")
        if agent:
            named[agent] = choice
        else:
            everyone = dict.fromkeys(scenario.briefs, choice)
    return everyone | named
