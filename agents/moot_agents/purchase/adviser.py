"""An adviser tells each buyer of the offers and criteria that it knows, and then leaves."""

from collections.abc import Iterator

from moot_agents.purchase.host import Host
from moot_agents.purchase.role import Party
from moot_protocols.purchase import Dialogue, Move, Option


class Adviser(Host):
    """The role of an adviser, which answers requests for options and for criteria."""

    def __init__(self, agent: Party) -> None:
        super().__init__(agent)
        self.advice = self.speakable("criteria", self.brief.values)
        self.told: dict[tuple[str, str | None], set[str]] = {}
        """The items that each buyer has been told of, by seller."""
        self.served: set[str] = set()
        """The agents that have had advice or left. The adviser leaves once all buyers have."""

    def hear(self, move: Move, dialogue: Dialogue) -> None:
        super().hear(move, dialogue)
        if move.criteria or move.act == "withdraw" or (move.act == "seek-info" and not self.advice):
            self.served.add(move.by)

    def topic(self, move: Move, dialogue: Dialogue) -> str | None:
        is_request = move.act == "seek-info" and dialogue.terms.roles[move.by] == "buyer"
        return move.about if is_request and any(self.answers(move, dialogue)) else None

    def hear_self(self, move: Move, dialogue: Dialogue) -> None:
        for hearer in move.audience or dialogue.terms.buyers:
            if move.criteria:
                self.owed.pop((hearer, "criteria"), None)
            elif move.act == "willing-to-sell":
                told = self.told.setdefault((hearer, move.seller), set())
                told.update(option.item for option in move.options)
                if (request := self.owed.get((hearer, "options"))) and not any(self._tips(request)):
                    del self.owed[hearer, "options"]

    def _tips(self, request: Move) -> Iterator[tuple[str, list[Option]]]:
        """For each seller, what matches a request and is news to its asker."""
        for seller, known in self.brief.knows.items():
            told = self.told.get((request.by, seller), ())
            news = (o for o in known if o.item not in told and self.may_mention(o))
            if options := [option for option in news if option.meets(request.constraint)]:
                yield seller, options

    def answers(self, question: Move, dialogue: Dialogue) -> Iterator[Move]:
        if question.about == "options":
            for seller, options in self._tips(question):
                hearers = self.alike(question, self.brief.knows[seller])
                yield self.tell("willing-to-sell", hearers, seller=seller, options=options)
        elif self.advice:
            yield self.tell("prefer", self.alike(question), criteria=self.advice)

    def suggest(self, dialogue: Dialogue) -> Iterator[Move]:
        yield from super().suggest(dialogue)
        if self.served.issuperset(dialogue.terms.buyers):
            yield self.say("withdraw")
