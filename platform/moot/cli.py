"""The `moot` command. Each subcommand is a module with `arguments(parser)` and `main(args)`."""

import argparse
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from moot.display.output import complain

COMMANDS = {
    "demo": "watch three agents choose where to eat",
    "run": "let the agents of a scenario talk, and show the verdict",
    "judge": "replay a written dialogue or a transcript under the rules",
    "new": "write a starter scenario",
    "schema": "print a JSON Schema of scenario files, for an editor",
    "study": "compare strategies over many dialogues",
    "report": "make a page, picture or export of a dialogue",
    "host": "give several people a seat each, in their browsers",
    "play": "take one seat in a dialogue yourself",
    "mcp": "give seats to language models' agents, as an MCP server",
    "protocols": "list the protocols, or show one's acts and rules",
    "split": "split a scenario into public terms and a private file for each agent",
    "key": "make a signing key, and print its public half",
    "journal": "list the dialogues in a referee's journal, or print one's transcript",
    "broker": "run the embedded XMPP server",
    "referee": "referee dialogues between agents that run elsewhere",
    "agent": "run one agent against a referee",
}
INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    argv = (sys.argv[1:] if argv is None else argv) or ["--help"]
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # clean up as for Ctrl-C
    try:
        return _run(_parser(argv).parse_args(argv))
    except KeyboardInterrupt:
        complain("Interrupted.")
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the exit flush fails
        return 1


def _run(args: argparse.Namespace) -> int:
    from moot.errors import MootError  # not before, so that `moot --help` starts at once

    try:
        return int(args.main(args))
    except MootError as error:
        complain(error)
        return error.exit_status


def _parser(argv: Sequence[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="moot", description="Agents argue their way to a joint decision, under a referee."
    )
    if "--version" in argv:
        from importlib.metadata import version

        parser.add_argument("--version", action="version", version=f"moot {version('moot')}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        description = f"{summary[0].upper()}{summary[1:]}."
        command = commands.add_parser(name, help=summary, description=description)
        if name in argv[:1]:  # only the command in use is imported
            module = import_module(f"moot.commands.{name}")
            module.arguments(command)
            command.set_defaults(main=module.main)
    return parser
