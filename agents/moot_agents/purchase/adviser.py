"""An adviser tells each buyer what it knows and what to go by, and then leaves."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from moot_agents.purchase.part import Part
from moot_protocols.purchase import Dialogue, Move

if TYPE_CHECKING:
    from moot_agents.purchase.trader import Trader


class Adviser(Part):
    def __init__(self, agent: "Trader") -> None:
        super().__init__(agent)
        self.advice = self.speakable("criteria", self.brief.values)
        self.owed: list[Move] = []
        """The answers that it has yet to give, earliest first."""
        self.served: set[str] = set()
        """Those who will ask it nothing more."""

    def hear(self, move: Move, dialogue: Dialogue) -> None:
        if move.by == self.name:
            self.owed = [answer for answer in self.owed if answer != move]
        elif move.act == "withdraw":
            self.owed = [answer for answer in self.owed if answer.audience != (move.by,)]
        elif move.act == "seek-info" and move.by in dialogue.terms.buyers:
            self.owed += [answer for answer in self._answers(move) if answer not in self.owed]
            if not self.advice:
                self.served.add(move.by)
        elif move.criteria:
            self.served.add(move.by)

    def _answers(self, request: Move) -> Iterator[Move]:
        if request.about == "criteria":
            if self.advice:
                yield self.say("prefer", request.by, criteria=self.advice)
            return
        for seller, known in self.brief.knows.items():
            if options := [o for o in known if o.meets(request.constraint) and self.may_mention(o)]:
                yield self.say("willing-to-sell", request.by, seller=seller, options=options)

    def suggest(self, dialogue: Dialogue) -> Iterator[Move]:
        yield from self.owed
        if self.served.issuperset(dialogue.remaining("buyer")):
            yield self.say("withdraw")
