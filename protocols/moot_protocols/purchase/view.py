"""A purchase in words: its moves, its stores, and how each buyer fared."""

from collections.abc import Iterator

import moot_protocols
from moot_protocols import Panel, Table
from moot_protocols.prose import counted, listing
from moot_protocols.purchase.dialogue import Dialogue
from moot_protocols.purchase.goods import plain
from moot_protocols.purchase.moves import Deal
from moot_protocols.purchase.overview import overview
from moot_protocols.purchase.phrases import MOST_NAMED, named, priced
from moot_protocols.view import Block


class View(moot_protocols.View[Dialogue]):
    """A purchase in words."""

    def topic(self) -> str:
        terms = self.dialogue.terms
        advice = f", with advice from {named(terms, terms.advisers)}" if terms.advisers else ""
        sellers, product = named(terms, terms.sellers, "or"), self.words.name(terms.product)
        return f"{named(terms, terms.buyers)} may buy {product} from {sellers}{advice}."

    def is_routine(self, move_id: int) -> bool:
        return self.dialogue.moves[move_id - 1].act == "pass"

    def remarks(self) -> Iterator[str]:
        dialogue, move = self.dialogue, self.dialogue.moves[-1]
        if move.act.startswith("agree"):
            for deal in dict.fromkeys(move.deals()):
                if dialogue.commitments[move.by][deal] == len(dialogue.moves):
                    yield f"{move.by} is committed {self._undertaking(move.by, deal)}"
                    if dialogue.standing(deal) == "met":
                        yield f"sold: {self._sale(deal)}"
        elif move.act in ("withdraw", "retract", "sold-out") or move.act.startswith("refuse"):
            for deal, agent in dialogue.just_lifted.items():
                yield f"{agent} is no longer committed {self._undertaking(agent, deal)}"

    def panels(self) -> Iterator[Panel]:
        dialogue, terms, name = self.dialogue, self.dialogue.terms, self.words.name
        # A run of prices for the same goods shares a row.
        prices: dict[tuple[str, ...], list[str]] = {}
        for agent, store in dialogue.information.items():
            for audience, seller, option in store:
                values = (
                    name(str(plain(option.features[f]))) if f in option.features else "?"
                    for f in terms.features
                )
                hearers = named(terms, audience) if audience else "all"
                row = (agent, hearers, seller, name(option.item), *values)
                prices.setdefault(row, []).append(f"{plain(option.price):,}")
        if prices:
            columns = ("said by", "to", "seller", "item", *map(name, terms.features), "prices")
            rows = [(*row, "; ".join(each)) for row, each in prices.items()]
            yield Table("Information stores: the prices named", columns, rows)
        bound = [
            (agent, self._undertaking(agent, deal), str(id), self._standing(deal))
            for agent, store in dialogue.commitments.items()
            for deal, id in store.items()
        ]
        if bound:
            yield Table("Commitments", ("agent", "committed", "move", "status"), bound)

    def _standing(self, deal: Deal) -> str:
        standing = self.dialogue.standing(deal)
        return "not heard to be met" if standing == "open" and self.dialogue.has_gaps else standing

    def headline(self) -> str:
        sales = self.dialogue.sales
        heard = " heard" * self.dialogue.has_gaps
        if len(sales) > MOST_NAMED:
            total = round(sum(sale.option.price for sale in sales), 2)
            return f"{counted(len(sales), 'sale')}{heard}, for {plain(total):,} in all"
        return "; ".join(map(self._sale, sales)) or f"no sale{heard}"

    def overview(self) -> Iterator[Block]:
        return overview(self.dialogue, self.words)

    def explanation(self) -> Iterator[str]:
        dialogue = self.dialogue
        for sale in dialogue.sales:
            ids = sorted(dialogue.commitments[party][sale] for party in (sale.buyer, sale.seller))
            yield f"{self._sale(sale)}, as agreed in moves {listing(map(str, ids))}."
        buyers = {sale.buyer for sale in dialogue.sales}
        if not dialogue.has_gaps and (
            rest := [b for b in dialogue.terms.buyers if b not in buyers]
        ):
            yield f"{listing(rest)} bought nothing."
        for id, agent, deal in dialogue.retracted:
            if dialogue.standing(deal) != "met":
                yield (
                    f"{agent} took back its agreement {self._undertaking(agent, deal)} "
                    f"in move {id}, as {deal.other_than(agent)} had not met it."
                )
        if dialogue.finished:
            gone = [role for role in ("buyer", "seller") if not dialogue.remaining(role)]
            yield f"It ended when {f'no {gone[0]} was left' if gone else 'everyone passed'}."

    def _undertaking(self, agent: str, deal: Deal) -> str:
        goods = self.words.say(priced(deal.option))
        if agent == deal.buyer:
            return f"to buy {goods} from {deal.seller}"
        return f"to sell {goods} to {deal.buyer}"

    def _sale(self, deal: Deal) -> str:
        return f"{deal.buyer} buys {self.words.say(priced(deal.option))} from {deal.seller}"
