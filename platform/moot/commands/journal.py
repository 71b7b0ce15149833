"""`moot journal`."""

from argparse import ArgumentParser, Namespace
from contextlib import closing

from moot import registry
from moot.commands import common
from moot.display.output import printable
from moot.errors import UsageError
from moot.verdict import Verdict
from moot_agents.core.referee_state import RefereeState
from moot_agents.storage.journal import Journal, JournalError


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="JOURNAL")
    parser.add_argument("conversation", nargs="?", help="print this dialogue's transcript, as JSON")
    common.add_load(parser)


def main(args: Namespace) -> int:
    common.load_plugins(args)
    try:
        with closing(Journal(args.file, create=False)) as journal:
            if args.conversation is None:
                for id in journal.conversations():
                    print(printable(f"{id}  {'closed' if journal.is_closed(id) else 'open'}"))
            elif journal.charter(args.conversation):
                state = RefereeState(journal.log(args.conversation), registry.protocol)
                print(Verdict.of(state).to_json())
            else:
                raise UsageError(f'{args.file} holds no dialogue "{args.conversation}"')
    except JournalError as error:
        raise UsageError(str(error)) from None
    return 0
