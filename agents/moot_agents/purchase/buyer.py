"""A buyer goes through the stages in order, and buys one option: the best for the money."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from moot_agents.purchase.part import Part, rounded
from moot_protocols import HIDDEN
from moot_protocols.purchase import Deal, Dialogue, Move, Option
from moot_protocols.purchase.goods import Criteria, criteria_worded

if TYPE_CHECKING:
    from moot_agents.purchase.trader import Trader

Goods = tuple[str, str]
"""A seller and an item."""


class Buyer(Part):
    def __init__(self, agent: "Trader") -> None:
        super().__init__(agent)
        self.adopted: Criteria = {}
        """Advice on the features that it had no view of."""
        self.offers: dict[Goods, Deal] = {}
        """The latest price of each item that meets its needs and may still be had."""
        self.first_hand: set[Goods] = set()
        self.bids_left: dict[Goods, int] = {}
        self.awaited: set[str] = set()
        self.steps_taken: set[str] = set()
        self.told_preference: set[str] = set()
        self._merits: dict[Goods, float] = {}

    # Hearing

    def hear(self, move: Move, dialogue: Dialogue) -> None:
        if move.by == self.name:
            self._hear_self(move, dialogue)
            return
        advising = move.by in dialogue.terms.advisers
        aside = move.act in (HIDDEN, "enter") or (advising and move.act == "willing-to-sell")
        if not aside:
            self.awaited.discard(move.by)
        if move.act == "withdraw":
            self.offers = {g: deal for g, deal in self.offers.items() if deal.seller != move.by}
        elif move.act == "willing-to-sell" or (move.act, move.buyer) == (
            "agree-to-sell",
            self.name,
        ):
            for option in move.options:
                self._note_offer(Deal(self.name, move.seller or move.by, option), move, dialogue)
        elif (move.act, move.buyer) == ("refuse-to-sell", self.name):
            self.bids_left |= {(move.by, option.item): 0 for option in move.options}
            self._forget(move.deals())
        elif move.criteria and advising and self.agent.consults:
            self._assess(move)

    def _hear_self(self, move: Move, dialogue: Dialogue) -> None:
        if move.act == "seek-info":
            self.steps_taken.add(move.about)
            asked = dialogue.remaining("seller" if move.about == "options" else "adviser")
            self.awaited = set(filter(move.reaches, asked))
        elif move.criteria:
            self.steps_taken.add("assessment")
        elif move.act == "prefer":
            self.told_preference.update(move.audience)
        elif move.act == "refuse-to-buy":
            self._forget(move.deals())
        elif move.act == "desire-to-buy":
            for _, seller, option in move.deals():
                self.awaited.add(seller)
                self.bids_left[seller, option.item] = (
                    self.bids_left.get((seller, option.item), 0) - 1
                )

    def _note_offer(self, deal: Deal, move: Move, dialogue: Dialogue) -> None:
        goods = _goods(deal)
        if move.by == deal.seller:
            self.first_hand.add(goods)
        elif goods in self.first_hand:
            return
        if (
            deal.option.meets(self.brief.needs)
            and self.may_mention(deal.option)
            and deal.seller not in dialogue.left
            and not dialogue.terms.missing_from(deal.option)
            and not {(self.name, deal), (deal.seller, deal)} & dialogue.refused
        ):
            self.offers[goods] = deal
            self._merits[goods] = self._merit(deal.option)
            self.bids_left.setdefault(goods, self.brief.patience if self.agent.haggles else 0)

    def _forget(self, deals: list[Deal]) -> None:
        for deal in deals:
            if self.offers.get(_goods(deal)) == deal:
                del self.offers[_goods(deal)]

    def _assess(self, move: Move) -> None:
        """Its own values stand, and so does the first advice on each other feature."""
        known = self.brief.values | self.adopted
        if fresh := {name: worth for name, worth in move.criteria.items() if name not in known}:
            before = self._ranked()[:1]
            self.adopted |= fresh
            self._merits = {goods: self._merit(deal.option) for goods, deal in self.offers.items()}
            self.agent.gained(criteria_worded(fresh))
            if (after := self._ranked()[:1]) != before:
                self.agent.think(f"now ranks {after[0].option} above {before[0].option}")

    # Weighing

    def _merit(self, option: Option) -> float:
        return option.merit(self.brief.values | self.adopted)

    def _affordable(self, deal: Deal) -> bool:
        return self.brief.affords(deal.option)

    def _ranked(self) -> list[Deal]:
        """The offers that are within the budget or may yet come within it, best first."""
        live = [g for g, d in self.offers.items() if self._affordable(d) or self.bids_left[g] > 0]
        return [self.offers[goods] for goods in sorted(live, key=lambda g: -self._merits[g])]

    def beliefs(self) -> Iterator[str]:
        return criteria_worded(self.brief.values | self.adopted)

    # Speaking

    def suggest(self, dialogue: Dialogue) -> Iterator[Move]:
        standings = {dialogue.standing(deal) for deal in dialogue.commitments[self.name]}
        if "met" in standings:
            yield self.say("withdraw")
        elif "options" not in self.steps_taken:
            yield self.say("seek-info", constraint=self.speakable("constraint", self.brief.needs))
        elif not self.awaited and "open" not in standings:
            ranked = [deal for deal in self._ranked() if deal.seller in dialogue.present]
            shortlist = ranked[: self.brief.shortlist]
            if self.agent.consults:
                yield from self._consult(ranked, dialogue)
                yield from self._narrow(shortlist, ranked[len(shortlist) :], dialogue)
            yield from self._bid(shortlist, ranked)
            for _, seller, option in filter(self._affordable, ranked):
                yield self.say("agree-to-buy", seller, seller=seller, options=option)
            yield self.say("withdraw")

    def _consult(self, ranked: list[Deal], dialogue: Dialogue) -> Iterator[Move]:
        """Seek criteria if the offers differ in a way that it cannot weigh; then assess them."""
        advisers = [name for name in dialogue.terms.advisers if name in dialogue.present]
        if advisers and "criteria" not in self.steps_taken:
            unweighed = (name for name in dialogue.terms.features if name not in self.brief.values)
            if any(len({deal.option.features[name] for deal in ranked}) > 1 for name in unweighed):
                yield self.say("seek-info", *advisers, about="criteria")
        elif advisers and self.adopted and "assessment" not in self.steps_taken:
            yield self.say("prefer", *advisers, criteria=self.adopted)

    def _narrow(
        self, shortlist: list[Deal], rest: list[Deal], dialogue: Dialogue
    ) -> Iterator[Move]:
        """Tell each shortlisted seller which of its options are out, and which one leads."""
        listed = _by_seller(shortlist)
        # A refusal is final, so it keeps its fallbacks while a rival may buy the stock.
        if any(map(self._affordable, shortlist)) and len(dialogue.remaining("buyer")) == 1:
            for seller, deals in _by_seller(rest).items():
                if seller in listed:
                    options = [deal.option for deal in deals]
                    yield self.say("refuse-to-buy", seller, seller=seller, options=options)
        for seller, (best, *others) in listed.items():
            if others and seller not in self.told_preference:
                over = [deal.option for deal in others]
                yield self.say("prefer", seller, options=best.option, over=over)

    def _bid(self, shortlist: list[Deal], ranked: list[Deal]) -> Iterator[Move]:
        """Ask each seller, the trailing ones first, for a price that beats the best so far."""
        bar = next((self._merits[_goods(d)] for d in ranked if self._affordable(d)), None)
        leaders = [deals[0] for deals in _by_seller(shortlist).values()]
        leaders.sort(key=lambda deal: self.bids_left[_goods(deal)])
        for deal in reversed(leaders):
            _, seller, option = deal
            behind = 0 if bar is None else max(bar - self._merits[_goods(deal)], 0)
            most = min(option.price - behind, self.brief.budget or 0)
            price = rounded(most * (1 - self.brief.discount))
            if self.bids_left[_goods(deal)] > 0 and price >= 0:
                yield self.say("desire-to-buy", seller, seller=seller, options=option.at(price))


def _goods(deal: Deal) -> Goods:
    return deal.seller, deal.option.item


def _by_seller(deals: list[Deal]) -> dict[str, list[Deal]]:
    groups: dict[str, list[Deal]] = {}
    for deal in deals:
        groups.setdefault(deal.seller, []).append(deal)
    return groups
