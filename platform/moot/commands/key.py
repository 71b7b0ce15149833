"""`moot key`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from moot.files.private import signer_at


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="the private key; made if missing")


def main(args: Namespace) -> int:
    print(signer_at(args.file).key)
    return 0
