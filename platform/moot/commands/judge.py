"""`moot judge`."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from moot.api import judge
from moot.commands import common
from moot.display.output import complain
from moot.files.document import Document
from moot.verdict import Verdict

if TYPE_CHECKING:
    from moot.display.terminal import Terminal


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="a dialogue or a transcript")
    parser.add_argument(
        "--keys", metavar="FILE", help="fail unless the record is signed by just these public keys"
    )
    common.add_json(parser)
    common.add_load(parser)


def main(args: Namespace) -> int:
    common.load_plugins(args)
    return common.for_each_file(args, lambda file: _judge(file, args))


def _judge(file: str, args: Namespace) -> int:
    document, terminal = Document(file), common.terminal_for(args)
    verdict = judge(document, keys=args.keys, observer=terminal)
    common.show(verdict, terminal)
    if refused := verdict.refused:
        move = f" ({verdict.refused_move})" if verdict.refused_move else ""
        cause = f'move {refused.move}{move} breaks the rule "{refused.rule}":\n  {refused.reason}'
        complain(document.error(cause, ["moves", refused.move - 1]))
        return 1
    if terminal and "terms" in document.data:
        _show_signers(verdict, terminal)
    return 0


def _show_signers(verdict: Verdict, terminal: "Terminal") -> None:
    terminal.line("")
    if verdict.record is None:
        terminal.line("This transcript is not signed.")
        return
    signers = verdict.record.signers()
    agent = verdict.record.seen_by()
    extent = f"{agent}'s copy, without the moves kept from {agent}" if agent else "whole"
    terminal.line(f"The record is {extent}, and signed by these keys:", "bold")
    for name, key in (("the referee", signers.referee), *signers.agents.items()):
        terminal.line(f"{key}  {name}", "", "  ")
    if verdict.signers_verified:
        terminal.line("The signers are verified: these are the keys that you gave.")
    else:
        terminal.line("The signers are unverified: give --keys FILE to check whose keys these are.")
