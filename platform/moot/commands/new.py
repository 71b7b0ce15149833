"""`moot new`."""

import inspect
from argparse import ArgumentParser, Namespace
from pathlib import Path

from moot import registry
from moot.errors import UsageError


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("protocol", metavar="PROTOCOL", help=", ".join(registry.protocol_names()))
    parser.add_argument("--out", metavar="FILE", help="write it here, not to standard output")


def main(args: Namespace) -> int:
    name = registry.protocol(args.protocol).name
    starter = Path(inspect.getfile(registry.brief_type(name))).with_name("starter.yaml")
    if not starter.exists():
        raise UsageError(f"{name} has no starter.yaml beside its Brief")
    text = starter.read_text(encoding="utf-8")
    if args.out is None:
        print(text, end="")
        return 0
    try:
        with Path(args.out).open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise UsageError(f"{args.out}: {str(error.strerror).lower()}") from None
    return 0
