"""`moot play`."""

from argparse import ArgumentParser, Namespace

from moot.commands import common, seat
from moot.display.play.person import person_advised_by
from moot.display.terminal import Terminal
from moot.running import login


def arguments(parser: ArgumentParser) -> None:
    seat.arguments(parser)
    common.add_detail(parser)
    common.add_formal(parser)


def main(args: Namespace) -> int:
    own = seat.taken(args)
    terminal = Terminal(formal=args.formal, detail=args.detail, seen_by=own.name)
    person = person_advised_by(own.adviser, terminal)
    if isinstance(own, seat.LocalSeat):
        verdict = own.play(person, terminal)
    else:
        seconds = own.terms.settings.turn_seconds
        terminal.line(f"Waiting for the others. Each of your turns may take {seconds:g} seconds.")
        verdict = login.run_to_end(own.aplay(person, terminal))
    common.save(verdict, args.out)
    common.show(verdict, terminal)
    return 0 if verdict.ok else 1
