"""Which bids a buyer makes next."""

from collections import Counter
from collections.abc import Iterator, Sequence

from moot_agents.purchase.brief import Brief
from moot_agents.purchase.offers import Offer
from moot_agents.purchase.prices import BUDGET_BAND, ceiling, last_offer, rounded

MOST_IN_A_BID = 50

Bids = list[tuple[Offer, float]]
"""Prices for some of one seller's items, to be named in one move."""


class Bidding:
    """A buyer's bids in one round, given the offers that are open to it, best first.

    Except in a last offer, a bid depends on the budget only through the ceiling and through the
    rival, which is the best affordable offer of the other sellers.
    """

    def __init__(self, brief: Brief, ranked: Sequence[Offer], round: int) -> None:
        self.brief, self.ranked, self.round = brief, ranked, round
        self.ceiling = ceiling(brief.budget or 0)
        self.opening = (1 - brief.discount) ** brief.patience
        """The share of a price that the first bid names."""
        self.affordable = [o for o in ranked if not o.is_tip and brief.affords(o.option)]

    def is_in_reach(self, offer: Offer) -> bool:
        """Whether some budget with this ceiling would cover an opening bid."""
        return offer.option.price * self.opening <= self.ceiling * BUDGET_BAND

    def shortlist(self) -> list[Offer]:
        return sorted(self.ranked, key=self.is_in_reach, reverse=True)[: self.brief.shortlist]

    def for_a_bargain(self) -> Iterator[Bids]:
        """Bids for the shortlist, and for the best offer that the buyer can already afford."""
        yield from self._by_seller(self.shortlist())
        yield from self._by_seller(self.affordable[:1])

    def for_anything(self, in_vain: Counter[str]) -> Iterator[Bids]:
        """Bids for every offer, when none is affordable. The sellers that other buyers have
        tried in vain least often come first, then the cheapest."""
        offers = sorted(self.ranked, key=lambda offer: (in_vain[offer.seller], offer.option.price))
        return self._by_seller(offers)

    def last_offers(self) -> Iterator[Bids]:
        """One bid near the budget itself, for each final price that is only just too high."""
        for offer in self.ranked:
            is_due = offer.is_final and not offer.had_last_offer
            price = is_due and last_offer(
                offer.option.price, offer.list_price, self.brief.budget or 0
            )
            if price and price > (offer.bid or 0):
                yield [(offer, price)]

    def _by_seller(self, offers: Sequence[Offer]) -> Iterator[Bids]:
        groups: dict[str, list[Offer]] = {}
        for offer in offers:
            groups.setdefault(offer.seller, []).append(offer)
        for seller, group in groups.items():
            rival = next((offer for offer in self.affordable if offer.seller != seller), None)
            bids = [(o, price) for o in group if (price := self._next_bid(o, rival)) is not None]
            if bids:
                yield bids[:MOST_IN_A_BID]

    def _next_bid(self, offer: Offer, rival: Offer | None) -> float | None:
        """The next price to name for an offer; None to stop bidding for it.

        The buyer opens low, and repeats that bid for an offer that it would take as it stands.
        For one that trails the rival's or is above the ceiling, it meets each concession half way,
        but never so far that the rival's offer would be as good.
        """
        price, patience = offer.option.price, self.brief.patience
        is_content = offer.bids >= patience and price <= self.ceiling
        if offer.is_final or offer.held_in == self.round or is_content or not patience:
            return None
        behind = max(rival.merit - offer.merit, 0) if rival else 0
        if offer.bid is None or offer.bid >= price:
            bid = (price - behind) * self.opening
        elif offer.bid > price - behind:
            return None
        elif offer.bids and (behind or price > self.ceiling):
            most = (price - behind) * (1 - self.brief.discount) if behind else price
            bid = max(offer.bid, min((offer.bid + price) / 2, most))
        else:
            bid = offer.bid
        bid = min(rounded(bid), self.ceiling)
        is_hopeless = rival is not None and bid < price * min(self.opening, 1 / 2)
        return bid if 0 < bid < price and not is_hopeless else None
