"""A seller answers buyers in private, and comes down towards their bids unless stock is short."""

from collections.abc import Iterator
from dataclasses import dataclass

from moot_agents.purchase.brief import Stock
from moot_agents.purchase.host import Host
from moot_agents.purchase.prices import TICK, lowest_tick, rounded, ticks_below
from moot_agents.purchase.role import Party
from moot_protocols.purchase import Deal, Dialogue, Move

TRIES = 2
"""How many bids just under its lowest tick a seller weighs. With more, a buyer could find the
floor by trial."""


@dataclass(slots=True)
class Quote:
    """A seller's price to one buyer for one item, and how the haggling over it stands."""

    price: float
    steps_taken: int = 0
    tries: int = 0
    is_cut_short: bool = False
    """Whether the latest step stopped at its limit. If so, another is due."""


class Seller(Host):
    """The role of a seller, which leaves once its stock is sold."""

    def __init__(self, agent: Party) -> None:
        super().__init__(agent)
        self.stock = {line.item: line for line in self.brief.stock if self.may_mention(line)}
        self.counts = {item: line.count for item, line in self.stock.items()}
        self.quotes: dict[str, dict[str, Quote]] = {}
        """By buyer and item, once they have haggled over it."""
        self.promised: list[Deal] = []
        """The deals that only the seller has agreed to. Their goods are not in `counts`."""
        self.told_sold_out: dict[str, set[str]] = {}
        self._firm_until: int | None = None
        """The last round in which list prices are held; None until the first request."""

    # Hearing

    def topic(self, move: Move, dialogue: Dialogue) -> str | None:
        if dialogue.terms.roles[move.by] == "seller":  # a rival is told no prices
            return None
        if move.act == "seek-info" and move.about == "options":
            return "options"
        if move.act == "agree-to-buy" and move.seller == self.name:
            return "agreement" if self._open(move.by, dialogue) else None
        is_bid = move.act == "desire-to-buy" and move.seller == self.name
        return "bid" if is_bid or (move.act == "prefer" and move.options) else None

    def hear(self, move: Move, dialogue: Dialogue) -> None:
        super().hear(move, dialogue)
        if self.promised:
            self._review_promises(dialogue)
        if move.act == "seek-info" and self._firm_until is None and self.owed:
            # It cannot see its rivals' stock, and supposes that each has as much as it does.
            supply = sum(self.counts.values()) * len(dialogue.remaining("seller"))
            is_short = len(dialogue.remaining("buyer")) > supply
            self._firm_until = dialogue.round + 1 if is_short else 0
        elif move.act == "retract":
            self.owed.pop((move.by, "agreement"), None)

    def _review_promises(self, dialogue: Dialogue) -> None:
        """Goods go back into stock when a commitment to sell them is lifted."""
        for deal in self.promised:
            self.counts[deal.option.item] += dialogue.standing(deal) == "lifted"
        self.promised = [deal for deal in self.promised if dialogue.standing(deal) == "open"]

    def hear_self(self, move: Move, dialogue: Dialogue) -> None:
        if move.act == "agree-to-sell":
            for deal in dict.fromkeys(move.deals()):
                is_new = dialogue.commitments[self.name].get(deal) == len(dialogue.moves)
                if is_new and deal.option.item in self.counts:
                    self.counts[deal.option.item] -= 1
                    self.promised.append(deal)
        for hearer in move.audience or dialogue.terms.buyers:
            bid = self.owed.get((hearer, "bid"))
            if bid and self._is_answer(move, bid):
                del self.owed[hearer, "bid"]
                if bid.act == "desire-to-buy" and move.act != "sold-out":
                    self._note_haggling(bid, move)
            elif move.act == "willing-to-sell":
                self.owed.pop((hearer, "options"), None)
            if move.act == "willing-to-sell":
                self._note_prices(hearer, move)
            elif move.act == "sold-out":
                self.told_sold_out.setdefault(hearer, set()).update(move.items)
            if (hearer, "agreement") in self.owed and not self._open(hearer, dialogue):
                del self.owed[hearer, "agreement"]

    def _is_answer(self, move: Move, bid: Move) -> bool:
        named = {*move.items, *(option.item for option in move.options)}
        return any(option.item in named for option in bid.options)

    def _note_haggling(self, bid: Move, answer: Move) -> None:
        prices = {o.item: o.price for o in answer.options if answer.act == "willing-to-sell"}
        for line, price in self._in_stock(bid):
            quote = self.quotes.setdefault(bid.by, {}).setdefault(line.item, Quote(line.price))
            is_repeated = prices.get(line.item) == quote.price
            quote.tries += self._is_try(price, quote, line) and not is_repeated
            named = prices.get(line.item, quote.price)
            if named < quote.price:
                quote.is_cut_short = price < named == self._step_limit(quote, line)
                quote.steps_taken += 1

    def _note_prices(self, hearer: str, move: Move) -> None:
        for option in move.options:
            line = self.stock.get(option.item)
            if line and option.price != (quote := self._quote(hearer, line)).price:
                quote.price = option.price
                self.quotes.setdefault(hearer, {})[line.item] = quote

    # Pricing

    def _in_stock(self, move: Move) -> Iterator[tuple[Stock, float]]:
        """The stock that a move names, with one price each: several would probe for the floor."""
        prices = {o.item: o.price for o in sorted(move.options, key=lambda option: option.price)}
        for item, price in prices.items():
            if self.counts.get(item, 0) > 0:
                yield self.stock[item], price

    def _quote(self, buyer: str, line: Stock) -> Quote:
        return self.quotes.get(buyer, {}).get(line.item) or Quote(line.price)

    def _is_firm(self, dialogue: Dialogue) -> bool:
        """Whether others may yet pay its list prices: stock is short, some buyers have had no turn
        since the prices went out, and enough are left."""
        is_early = dialogue.round <= (self._firm_until or 0)
        return is_early and len(dialogue.remaining("buyer")) > sum(self.counts.values())

    def _is_try(self, bid: float, quote: Quote, line: Stock) -> bool:
        """Whether the price is at the lowest tick, and the bid at most a tick below."""
        tick = lowest_tick(line)
        return quote.price == tick and tick - TICK * line.price <= bid < tick

    def _step_limit(self, quote: Quote, line: Stock) -> float:
        """The lowest next price, however low the bid: a tick less for each of its `steps`.
        Further steps double, so that a buyer far from the price does not run out of moves."""
        further = max(quote.steps_taken + 1 - self.brief.steps, 0)
        return ticks_below(quote.price, line, 2**further)

    def _counter(self, bid: float, quote: Quote, line: Stock) -> float:
        """The price after a bid: an even share of the way there, for each step that is left."""
        if bid >= quote.price:
            return quote.price
        if self._is_try(bid, quote, line):
            return bid if quote.tries < TRIES and bid >= line.least else quote.price
        steps_left = max(self.brief.steps - quote.steps_taken, int(quote.is_cut_short))
        if steps_left <= 0:
            return quote.price
        aim = bid if steps_left == 1 else rounded(quote.price - (quote.price - bid) / steps_left)
        return min(quote.price, max(aim, bid, self._step_limit(quote, line), lowest_tick(line)))

    # Speaking

    def suggest(self, dialogue: Dialogue) -> Iterator[Move]:
        if not self.promised and not any(count > 0 for count in self.counts.values()):
            yield self.say("withdraw")
        yield from super().suggest(dialogue)

    def answers(self, question: Move, dialogue: Dialogue) -> Iterator[Move]:
        buyer = question.by
        if question.act == "seek-info":
            yield self._catalogue(question)
            return
        if question.act == "prefer":
            yield from self._answer_preference(question, dialogue)
            return
        if buyer == dialogue.visitor:
            yield from self._sold_out(question, dialogue)
        if question.act == "desire-to-buy":
            yield from self._haggle(question, dialogue)
            yield self.say("refuse-to-sell", buyer, buyer=buyer, options=question.options)
            return
        for _, _, option in self._open(buyer, dialogue):
            line = self.stock.get(option.item)
            is_good = (
                line is not None
                and self.counts[line.item] > 0
                and option.features == line.features
                and option.price >= self._quote(buyer, line).price
            )
            act = "agree-to-sell" if is_good else "refuse-to-sell"
            yield self.say(act, buyer, buyer=buyer, options=option)

    def _open(self, buyer: str, dialogue: Dialogue) -> list[Deal]:
        """The deals that a buyer has agreed to, and this seller has not."""
        unmet = dialogue.unanswered.items()
        return [deal for deal, party in unmet if (party, deal.seller) == (buyer, self.name)]

    def _catalogue(self, request: Move) -> Move:
        """The options that match a request. Even none is an answer, so the asker need not wait."""
        asker = request.by
        on_show = (s for s in self.stock.values() if s.advertised and self.counts[s.item] > 0)
        offered = [line.at(self._quote(asker, line).price) for line in on_show]
        matching = [option for option in offered if option.meets(request.constraint)]
        strangers = [name for name in self.alike(request, offered) if name not in self.quotes]
        hearers = [asker] if asker in self.quotes else strangers
        return self.tell("willing-to-sell", hearers, options=matching)

    def _sold_out(self, question: Move, dialogue: Dialogue) -> Iterator[Move]:
        """If a question names a sold-out item, list all such items to every buyer at once."""
        told = self.told_sold_out.get(question.by, ())
        gone = [item for item, count in self.counts.items() if count <= 0 and item not in told]
        if any(option.item in gone for option in question.options):
            hearers = dict.fromkeys((question.by, *dialogue.remaining("buyer")))
            yield self.tell("sold-out", list(hearers), items=gone)

    def _haggle(self, move: Move, dialogue: Dialogue) -> Iterator[Move]:
        """The answer to a bid. It leaves out final prices, and repeats those held for now."""
        is_firm, options = self._is_firm(dialogue), []
        for line, bid in self._in_stock(move):
            quote = self._quote(move.by, line)
            price = quote.price if is_firm else self._counter(bid, quote, line)
            is_news = not line.advertised and line.item not in self.quotes.get(move.by, ())
            if is_firm or is_news or price < quote.price or bid >= price:
                options.append(line.at(price))
        if options:
            yield self.say("willing-to-sell", move.by, options=options)

    def _answer_preference(self, preference: Move, dialogue: Dialogue) -> Iterator[Move]:
        """A buyer that prefers an item at its list price gets a step towards a tick off."""
        for line, _ in self._in_stock(preference):
            price = max(rounded(line.price * (1 - TICK / self.brief.steps)), lowest_tick(line))
            is_lower = price < self._quote(preference.by, line).price
            if is_lower and line.advertised and not self._is_firm(dialogue):
                yield self.say("willing-to-sell", preference.by, options=line.at(price))
