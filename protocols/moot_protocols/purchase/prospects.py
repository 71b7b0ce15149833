"""What one buyer had to choose from, as far as a copy of the dialogue shows."""

from dataclasses import dataclass

from moot_protocols import HIDDEN, Sentence
from moot_protocols.purchase.dialogue import Dialogue
from moot_protocols.purchase.goods import Constraint, Criteria, Option
from moot_protocols.purchase.moves import Deal, Move
from moot_protocols.purchase.phrases import needs


@dataclass(slots=True)
class Prospect:
    """One seller's item, at the latest price that the buyer heard."""

    seller: str
    option: Option
    source: str
    """Who named that price: the seller, or another that spoke for it."""
    first_price: float
    best_bid: float | None = None
    is_bought: bool = False
    obstacle: str = ""
    """Why it was not to be had, or not what was asked for."""


class Prospects:
    """The record up to a buyer's last purchase, or else until it left."""

    def __init__(self, dialogue: Dialogue, buyer: str) -> None:
        self._dialogue, self.buyer = dialogue, buyer
        self._found: dict[tuple[str, str], Prospect] = {}
        self.requests: list[Constraint] = []
        self.criteria: Criteria = {}
        """Those that the buyer has said it goes by."""
        self.advisers: dict[str, Criteria] = {}
        sales = [sale for sale in dialogue.sales if sale.buyer == buyer]
        ids = (dialogue.commitments[party][s] for s in sales for party in (buyer, s.seller))
        for move in dialogue.moves[: max(ids, default=None)]:
            if move.act == HIDDEN:
                continue
            if move.by == buyer:
                if move.act == "withdraw":
                    break
                self._hear_buyer(move)
            elif move.buyer in (None, buyer) and move.reaches(buyer):
                self._hear_other(move)
        self._broken = {
            deal.seller: deal.option
            for _, by, deal in dialogue.retracted
            if by == buyer and deal not in dialogue.commitments[deal.seller]
        }
        for prospect in self._found.values():
            prospect.obstacle = prospect.obstacle or self._obstacle(prospect)
        self.bought = [self._sold(seller, option) for _, seller, option in sales]
        self.others = [prospect for prospect in self._found.values() if not prospect.is_bought]

    def ranked(self, criteria: Criteria) -> list[Prospect]:
        """What was not bought, best first, and what was not to be had last."""
        return sorted(self.others, key=lambda p: (bool(p.obstacle), -p.option.merit(criteria)))

    def _hear_buyer(self, move: Move) -> None:
        self.criteria |= move.criteria
        if move.act == "seek-info" and move.about == "options":
            self.requests.append(move.constraint)
        for option in move.options:
            if not (prospect := self._found.get((move.seller or "", option.item))):
                continue
            if move.act == "desire-to-buy":
                prospect.best_bid = max(prospect.best_bid or 0, option.price)
            elif move.act == "agree-to-buy":
                prospect.option = option

    def _hear_other(self, move: Move) -> None:
        seller = move.seller or move.by
        if move.criteria and move.by not in self._dialogue.terms.buyers:
            self.advisers[move.by] = self.advisers.get(move.by, {}) | move.criteria
        for item in move.items:
            if prospect := self._found.get((seller, item)):
                prospect.obstacle = "sold out"
        if move.act in ("willing-to-sell", "agree-to-sell"):
            for option in move.options:
                known = self._found.get((seller, option.item))
                if known is None or known.source != seller:  # a seller's word replaces any tip
                    bid = known.best_bid if known else None
                    self._found[seller, option.item] = Prospect(
                        seller, option, move.by, option.price, bid
                    )
                elif move.by == seller:
                    known.option, known.obstacle = option, ""

    def _obstacle(self, prospect: Prospect) -> str:
        dialogue, seller, option = self._dialogue, prospect.seller, prospect.option
        deal = Deal(self.buyer, seller, option)
        if (seller, deal) in dialogue.refused:
            return f"{seller} refused to sell it"
        if deal in dialogue.commitments[self.buyer] and dialogue.standing(deal) == "open":
            return f"{self.buyer} agreed to it, and {seller} is yet to be heard"
        if deal in dialogue.commitments[self.buyer] and deal not in dialogue.commitments[seller]:
            heard = "was not heard to" if dialogue.has_gaps else "did not"
            return f"{self.buyer} agreed to it, but {seller} {heard} sell"
        if broken := self._broken.get(seller):
            return Sentence("{} had not kept to its offer of {:name}", seller, broken.item)
        if self.requests and not any(map(option.meets, self.requests)):
            unmet = {n: c for n, c in self.requests[-1].items() if not option.meets({n: c})}
            return Sentence("{} asked for {}", self.buyer, needs(unmet))
        return ""

    def _sold(self, seller: str, option: Option) -> Prospect:
        """Two sales of one item are two prospects."""
        known = self._found.get((seller, option.item))
        is_quoted = known is not None and known.source == seller
        first_price = known.first_price if known and is_quoted else option.price
        if known:
            known.is_bought = True
        return Prospect(seller, option, seller, first_price, is_bought=True)
