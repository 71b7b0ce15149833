"""`moot demo`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from moot.commands import run


def arguments(parser: ArgumentParser) -> None:
    run.add_options(parser)
    parser.set_defaults(files=[str(Path(__file__).parent.parent / "dinner.yaml")])


def main(args: Namespace) -> int:
    return run.main(args)
