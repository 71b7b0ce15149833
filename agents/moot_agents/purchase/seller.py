"""A seller answers each buyer in private, and comes down to its floor a step at a time."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from moot_agents.purchase.brief import Stock
from moot_agents.purchase.part import Part, rounded
from moot_protocols.purchase import Dialogue, Move, Option

if TYPE_CHECKING:
    from moot_agents.purchase.trader import Trader


class Question(NamedTuple):
    asker: str
    act: str
    option: Option | None = None


class Seller(Part):
    def __init__(self, agent: "Trader") -> None:
        super().__init__(agent)
        self.stock = {line.item: line for line in self.brief.stock if self.may_mention(line)}
        self.counts = {item: line.count for item, line in self.stock.items()}
        self.quoted: dict[tuple[str, str], float] = {}
        """The latest price named to each agent for each item."""
        self.owed: dict[Question, Move] = {}
        """What it has yet to answer, earliest first."""

    def hear(self, move: Move, dialogue: Dialogue) -> None:
        if move.by == self.name:
            self._hear_self(move, dialogue)
        elif move.act == "withdraw":
            self.owed = {q: asked for q, asked in self.owed.items() if q.asker != move.by}
        elif move.act == "seek-info" and move.about == "options":
            if move.by not in dialogue.terms.sellers:  # a rival is told no prices
                self.owed[Question(move.by, move.act)] = move
        elif move.act == "prefer":
            for option in move.options:
                if (self.name, option) in dialogue.offers[move.by]:
                    self.owed[Question(move.by, move.act, option)] = move
        elif move.act in ("desire-to-buy", "agree-to-buy") and move.seller == self.name:
            for deal in move.deals():
                if deal not in dialogue.commitments[self.name]:
                    self.owed[Question(move.by, move.act, deal.option)] = move

    def _hear_self(self, move: Move, dialogue: Dialogue) -> None:
        items = [option.item for option in move.options]
        for question in self.owed:
            if question.asker in move.audience and (
                question.option.item in items if question.option else move.act == "willing-to-sell"
            ):
                del self.owed[question]
                break
        if move.act == "willing-to-sell" and move.seller in (None, self.name):
            for hearer in move.audience or dialogue.terms.buyers:
                self.quoted |= {(hearer, option.item): option.price for option in move.options}
        elif move.act == "agree-to-sell":
            for item in filter(self.counts.__contains__, items):
                self.counts[item] -= 1

    def suggest(self, dialogue: Dialogue) -> Iterator[Move]:
        for (asker, act, option), move in self.owed.items():
            if option is None:
                # It answers even with nothing, so that the asker need not wait.
                offered = (line.at(self._price(asker, line)) for line in self._on_show())
                matching = [each for each in offered if each.meets(move.constraint)]
                yield self.say("willing-to-sell", asker, options=matching)
            elif answer := self._answer(asker, act, option, dialogue):
                yield answer
        if not any(count > 0 for count in self.counts.values()):
            yield self.say("withdraw")

    def _on_show(self) -> Iterator[Stock]:
        return (s for s in self.stock.values() if s.advertised and self.counts[s.item] > 0)

    def _price(self, buyer: str, line: Stock) -> float:
        return self.quoted.get((buyer, line.item), line.price)

    def _answer(self, buyer: str, act: str, option: Option, dialogue: Dialogue) -> Move | None:
        line = self.stock.get(option.item)
        if line and self.counts[line.item] > 0 and option.features.items() <= line.features.items():
            price = self._price(buyer, line)
            if act == "agree-to-buy":
                if option.price >= price:
                    return self.say("agree-to-sell", buyer, buyer=buyer, options=option)
            else:
                bid = option.price if act == "desire-to-buy" else 0
                quote = line.at(min(price, max(bid, self._a_step_below(price, line))))
                worth_saying = quote.price < price or bid >= price or act == "prefer"
                if worth_saying and dialogue.was_asked_for(self.name, [quote]):
                    return self.say("willing-to-sell", buyer, options=quote)
        if act == "prefer":
            return None
        return self.say("refuse-to-sell", buyer, buyer=buyer, options=option)

    def _a_step_below(self, price: float, line: Stock) -> float:
        step = (line.price - line.least) / self.brief.steps
        # Rounding must not leave a last, tiny step above the floor.
        lower = line.least if price - line.least < 1.5 * step else rounded(price - step)
        return max(lower, line.least)
