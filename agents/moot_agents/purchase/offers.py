"""The offers that a buyer has heard, as far as it believes them."""

from collections.abc import Iterator
from dataclasses import dataclass

from moot_agents.hearsay.ledger import Hearsay
from moot_protocols.purchase import Option
from moot_protocols.purchase.goods import Criteria


@dataclass(slots=True, eq=False)
class Offer:
    """One seller's item at its latest price, and how the haggling over it stands."""

    seller: str
    option: Option
    source: str
    """Who named the price: the seller, or an adviser."""
    merit: float
    list_price: float
    """The seller's first price."""
    bid: float | None = None
    """The latest bid that the seller answered."""
    bids: int = 0
    """How many bids the seller has answered with a new price."""
    is_final: bool = False
    held_in: int = 0
    """The round in which the seller repeated its price, which may yet fall."""
    had_last_offer: bool = False

    @property
    def is_tip(self) -> bool:
        return self.source != self.seller


class KnownOffers:
    """A buyer's offers. An adviser's tip never replaces what a seller has said itself."""

    def __init__(self, criteria: Criteria, hearsay: Hearsay) -> None:
        self.criteria, self._hearsay = criteria, hearsay
        self._offers: dict[str, dict[str, Offer]] = {}
        self._dropped: set[tuple[str, str]] = set()

    def __iter__(self) -> Iterator[Offer]:
        for offers in self._offers.values():
            for offer in offers.values():
                if not offer.is_tip or self._hearsay.trust[offer.source]:
                    yield offer

    def ranked(self) -> list[Offer]:
        return sorted(self, key=lambda offer: -offer.merit)

    def find(self, seller: str, item: str) -> Offer | None:
        return self._offers.get(seller, {}).get(item)

    def note(self, seller: str, option: Option, source: str) -> None:
        offer, merit = self.find(seller, option.item), option.merit(self.criteria)
        if offer is None:
            if source == seller or (seller, option.item) not in self._dropped:
                offers = self._offers.setdefault(seller, {})
                offers[option.item] = Offer(seller, option, source, merit, option.price)
        elif source == seller or (offer.is_tip and merit > offer.merit):
            if offer.is_tip:
                offer.list_price = option.price
            offer.option, offer.source, offer.merit = option, source, merit

    def drop(self, seller: str, item: str) -> None:
        """Forget an item, until its seller offers it again."""
        self._offers.get(seller, {}).pop(item, None)
        self._dropped.add((seller, item))

    def drop_false_tip(self, tip: Offer) -> None:
        self.drop(tip.seller, tip.option.item)
        self._hearsay.lapse(tip.source, (tip.seller, tip.option.item))

    def reweigh(self, criteria: Criteria) -> None:
        self.criteria = criteria
        for offer in self:
            offer.merit = offer.option.merit(criteria)
