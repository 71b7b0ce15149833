"""The strategies. Each plays whichever role the terms give it."""

from collections.abc import Iterator
from typing import ClassVar

from moot_agents.purchase.adviser import Adviser
from moot_agents.purchase.buyer import Buyer
from moot_agents.purchase.role import Party, Role
from moot_agents.purchase.seller import Seller
from moot_protocols.purchase import Dialogue, Move


class Trader(Party):
    """The default. As a buyer it takes advice, draws up a shortlist, and bids to each seller."""

    ROLES: ClassVar[dict[str, type[Role]]] = {"buyer": Buyer, "seller": Seller, "adviser": Adviser}

    def setup(self) -> None:
        self.role = self.ROLES[self.terms.roles[self.name]](self)

    def hear(self, move: Move, dialogue: Dialogue) -> None:
        # An agent that has left gets no more turns, so the others' moves are of no use to it.
        if self.name not in dialogue.left or move.by == self.name:
            self.role.hear(move, dialogue)

    def suggest(self, dialogue: Dialogue) -> Iterator[Move]:
        if self.name not in dialogue.present:
            yield self.role.say("enter" if dialogue.opened else "open")
            return
        for move in self.role.suggest(dialogue):
            if self.can_play(move, dialogue):
                yield move

    def beliefs(self) -> Iterator[str]:
        return self.role.beliefs()

    def take_stock(self, dialogue: Dialogue) -> None:
        self.hearsay.taken = dict.fromkeys(self.role.words())

    def account(self, dialogue: Dialogue) -> Iterator[str]:
        return self.role.account(dialogue)


class OffersOnly(Trader):
    """As a buyer it only bids: it neither seeks criteria nor states preferences."""

    consults = False


class ListPrice(OffersOnly):
    """As a buyer it takes the best first offer that it can afford."""

    haggles = False
