"""`moot schema`."""

import json
from argparse import ArgumentParser, Namespace

from moot.files.schema import file_schema


def arguments(parser: ArgumentParser) -> None:
    """This command has no arguments."""


def main(args: Namespace) -> int:
    print(json.dumps(file_schema(), indent=1))
    return 0
