"""A purchase in words: its moves, its stores, and how each buyer fared."""

from collections.abc import Iterable, Iterator, Sequence

import moot_protocols
from moot_protocols import Panel, Table
from moot_protocols.purchase.dialogue import Dialogue
from moot_protocols.purchase.goods import Option, criteria_worded, plain
from moot_protocols.purchase.moves import Deal, Move
from moot_protocols.view import counted, listing

_MOST_NAMED = 5
"""A sentence counts its agents or sales if there are more than this."""

_PHRASES = {
    "open": "opens the dialogue as {role}",
    "enter": "enters as {role}",
    "desire-to-buy": "would like to buy {options} from {seller}",
    "refuse-to-buy": "refuses to buy {options} from {seller}",
    "refuse-to-sell": "refuses to sell {options} to {buyer}",
    "agree-to-buy": "agrees to buy {options} from {seller}",
    "agree-to-sell": "agrees to sell {options} to {buyer}",
    "prefer": "prefers {options} to {over}",
    "visit": "visits {host}",
    "sold-out": "has sold out of {items}",
    "retract": "takes back any agreement that was not met",
    "withdraw": "leaves",
    "pass": "passes",
    "hidden": "says something to others",
}


class View(moot_protocols.View[Dialogue]):
    """A purchase in words."""

    def topic(self) -> str:
        terms = self.dialogue.terms
        advice = f", with advice from {self._named(terms.advisers)}" if terms.advisers else ""
        sellers = self._named(terms.sellers, "or")
        return f"{self._named(terms.buyers)} may buy {terms.product} from {sellers}{advice}."

    def _named(self, agents: Sequence[str], conjunction: str = "and") -> str:
        if len(agents) <= _MOST_NAMED:
            return listing(agents, conjunction)
        role, *others = {self.dialogue.terms.roles[agent] for agent in agents}
        return counted(len(agents), "agent" if others else role)

    def sentence(self, move_id: int) -> str:
        move = self.dialogue.moves[move_id - 1]
        aside = f" (to {self._named(move.audience)} only)" if move.audience else ""
        return f"{move.by}{aside} {self._phrase(move)}."

    def _phrase(self, move: Move) -> str:
        role = self.dialogue.terms.roles[move.by]
        if move.act == "seek-info":
            if move.about == "criteria":
                return "asks which criteria to go by"
            needs = listing(f"{name} {condition}" for name, condition in move.constraint.items())
            return f"asks what is for sale{f' with {needs}' if move.constraint else ''}"
        if move.act == "willing-to-sell":
            other = f"says that {move.seller} " if move.seller not in (None, move.by) else ""
            if not move.options:
                return f"{other}has nothing to offer"
            return f"{other}is willing to sell {_listed(move.options)}"
        if move.criteria:
            verb = "will go by" if role == "buyer" else "recommends"
            return f"{verb} these criteria: {'; '.join(criteria_worded(move.criteria))}"
        return _PHRASES[move.act].format(
            role=role,
            options=_listed(move.options),
            over=_listed(move.over),
            seller=move.seller,
            buyer=move.buyer,
            host=move.host,
            items=listing(move.items),
        )

    def is_routine(self, move_id: int) -> bool:
        return self.dialogue.moves[move_id - 1].act == "pass"

    def remarks(self) -> Iterator[str]:
        dialogue, move = self.dialogue, self.dialogue.moves[-1]
        if move.act.startswith("agree"):
            for deal in dict.fromkeys(move.deals()):
                if dialogue.commitments[move.by][deal] == len(dialogue.moves):
                    yield f"{move.by} is committed {_undertaking(move.by, deal)}"
                    if dialogue.standing(deal) == "met":
                        yield f"sold: {_sale(deal)}"
        elif move.act in ("withdraw", "retract", "sold-out") or move.act.startswith("refuse"):
            for deal, agent in dialogue.just_lifted.items():
                yield f"{agent} is no longer committed {_undertaking(agent, deal)}"

    def panels(self) -> Iterator[Panel]:
        dialogue, features = self.dialogue, self.dialogue.terms.features
        # A run of prices for the same goods shares a row.
        prices: dict[tuple[str, ...], list[str]] = {}
        for agent, store in dialogue.information.items():
            for audience, seller, option in store:
                values = (str(plain(option.features.get(name, "?"))) for name in features)
                hearers = self._named(audience) if audience else "all"
                row = (agent, hearers, seller, option.item, *values)
                prices.setdefault(row, []).append(f"{plain(option.price):,}")
        if prices:
            columns = ("said by", "to", "seller", "item", *features, "prices")
            rows = [(*row, "; ".join(each)) for row, each in prices.items()]
            yield Table("Information stores: the prices named", columns, rows)
        bound = [
            (agent, _undertaking(agent, deal), str(id), self._standing(deal))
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
        if len(sales) > _MOST_NAMED:
            total = round(sum(sale.option.price for sale in sales), 2)
            return f"{counted(len(sales), 'sale')}{heard}, for {plain(total):,} in all"
        return "; ".join(map(_sale, sales)) or f"no sale{heard}"

    def explanation(self) -> Iterator[str]:
        dialogue = self.dialogue
        for buyer, offers in dialogue.offers.items():
            sales = [sale for sale in dialogue.sales if sale.buyer == buyer]
            for sale in sales:
                _, seller, option = sale
                ids = sorted(dialogue.commitments[party][sale] for party in (buyer, seller))
                yield f"{buyer} and {seller} agreed on {option} in moves {listing(map(str, ids))}."
                first = dialogue.first_offer(sale)
                if first.price != option.price:
                    lead = (
                        "The first offer heard was" if dialogue.has_gaps else "It was first offered"
                    )
                    yield f"  {lead} at {plain(first.price):,}."
            if not sales and dialogue.has_gaps:
                yield f"Whether {buyer} bought anything is not known: no such sale was heard."
            elif not sales:
                yield f"{buyer} {'agreed on no sale' if offers else 'was offered nothing'}."
        for id, agent, deal in dialogue.retracted:
            if dialogue.standing(deal) != "met":
                yield (
                    f"{agent} took back its agreement {_undertaking(agent, deal)} in move {id}, "
                    f"as {deal.other_than(agent)} had not met it."
                )
        if dialogue.finished:
            gone = [role for role in ("buyer", "seller") if not dialogue.remaining(role)]
            yield f"It ended when {f'no {gone[0]} was left' if gone else 'everyone passed'}."


def _listed(options: Iterable[Option]) -> str:
    return listing(map(str, options))


def _undertaking(agent: str, deal: Deal) -> str:
    if agent == deal.buyer:
        return f"to buy {deal.option} from {deal.seller}"
    return f"to sell {deal.option} to {deal.buyer}"


def _sale(deal: Deal) -> str:
    return f"{deal.buyer} buys {deal.option} from {deal.seller}"
