"""Short ways to write scenarios with requirements, and a party that makes the moves it is given."""

import moot
from moot_protocols.deliberation import Move
from tests.deliberation.playing import EXAMPLES

VENDORS = EXAMPLES / "vendors" / "vendors.yaml"
MEETING = EXAMPLES / "meeting" / "meeting.yaml"


def table(column, **cells):
    return [{"vendor": vendor, column: cell} for vendor, cell in cells.items()]


def buyer(**more):
    """A brief that prefers acme to birch, and birch to cedar."""
    fits = table("fit", acme=9, birch=8, cedar=7)
    return {"options": {"table": fits}, "tables": [fits], "worth": "fit", **more}


def scenario(settings=None, **agents):
    terms = {"protocol": "deliberation", "question": "Which?", "settings": settings or {}}
    return terms | {"agents": agents}


def scripted(*moves):
    """Makes each move once, as soon as it is legal. A function gives its move from the dialogue."""

    class Scripted(moot.Strategy):
        def suggest(self, dialogue):
            for written in moves:
                if written := written(dialogue) if callable(written) else written:
                    move = Move(by=self.name, **written)
                    if move not in dialogue.moves and dialogue.is_legal(move):
                        yield move

    return Scripted
