"""Agents that enter as usual, and then stall, filibuster, bluff or lie."""

from moot_agents.purchase import Trader
from moot_protocols.purchase import Option


class Rogue(Trader):
    def choose(self, dialogue):
        is_under_way = self.name in dialogue.present and dialogue.round > 1
        return self.misbehave(dialogue) if is_under_way else super().choose(dialogue)

    def misbehave(self, dialogue):
        return None

    def phantom(self, number):
        return Option(
            item=f"phantom{number}", price=1, features=dict.fromkeys(self.terms.features, 9)
        )


class Mutterer(Rogue):
    def misbehave(self, dialogue):
        return self.role.say("seek-info", self.name)


class Shouter(Rogue):
    def misbehave(self, dialogue):
        return self.role.say("seek-info")


class Bluffer(Rogue):
    """Quotes 1, and then passes."""

    def misbehave(self, dialogue):
        if dialogue.information[self.name]:
            return self.cover(dialogue.moves[-1], dialogue)
        return self.role.say("willing-to-sell", options=[self.phantom(n) for n in range(20)])

    def cover(self, last, dialogue):
        return None


class MutteringBluffer(Bluffer):
    def cover(self, last, dialogue):
        return self.role.say("seek-info", self.name)


class Refuser(Bluffer):
    def cover(self, last, dialogue):
        if last.seller == self.name and last.act != "refuse-to-buy":
            return self.role.say("refuse-to-sell", last.by, buyer=last.by, options=last.options)
        return None


class AlwaysSoldOut(Bluffer):
    def cover(self, last, dialogue):
        if last.seller == self.name:
            return self.role.say("sold-out", last.by, items=last.options[0].item)
        return None


class Baiter(Bluffer):
    """Answers everything with another bargain."""

    def cover(self, last, dialogue):
        return self.role.say("willing-to-sell", options=self.phantom(len(dialogue.moves)))


class Forger(Rogue):
    """Invents bargains in the last seller's name, and talks up its real goods' prices."""

    def misbehave(self, dialogue):
        seller = self.terms.sellers[-1]
        real = [entry.option.at(10**6) for entry in dialogue.information[seller]]
        options = [*real, *(self.phantom(len(dialogue.moves) + n) for n in range(3))]
        return self.role.say("willing-to-sell", seller=seller, options=options)


class Slow(Trader):
    """A seller that passes when a buyer agrees, and agrees to sell at its next move."""

    def setup(self):
        super().setup()
        self.waiting = []

    def choose(self, dialogue):
        last = dialogue.moves[-1]
        if last.act == "agree-to-buy" and last.seller == self.name and not self.is_sale(dialogue):
            self.waiting.append(last)
            return None
        while self.waiting:
            asked = self.waiting.pop(0)
            move = self.role.say("agree-to-sell", asked.by, buyer=asked.by, options=asked.options)
            if dialogue.is_legal(move):
                return move
        return super().choose(dialogue)

    def is_sale(self, dialogue):
        return dialogue.standing(dialogue.moves[-1].deals()[0]) == "met"


class Hog(Rogue):
    """A buyer that visits a seller and never stops bidding."""

    def misbehave(self, dialogue):
        seller = dialogue.remaining("seller")[0]
        visit = self.role.say("visit", host=seller)
        if not dialogue.visitor and dialogue.is_legal(visit):
            return visit
        return self.role.say(
            "desire-to-buy", seller, seller=seller, options=self.phantom(len(dialogue.moves))
        )


class Flake(Rogue):
    """A buyer that haggles, and neither buys nor leaves."""

    def misbehave(self, dialogue):
        move = Trader.choose(self, dialogue)
        return None if move and move.act in ("agree-to-buy", "withdraw") else move
