"""An English auction: bidders raise in turn, until only the highest is left."""

from pydantic import Field

import moot_agents
import moot_protocols
from moot_protocols import Act, FieldKind, Name, Opening, Protocol, ProtocolRule, Table, rule


class Terms(moot_protocols.Terms):
    lot: Name = Field(description="What is for sale.")
    increment: int = Field(1, ge=1, description="The least by which a bid must rise.")


class Move(moot_protocols.Move):
    amount: int | None = Field(None, description="The price that is bid.")


class Auction(moot_protocols.Dialogue[Terms, Move]):
    def setup(self):
        self.leader, self.price = None, 0
        self.bidders = set(self.terms.agents)

    @property
    def least_bid(self):
        return self.price + self.terms.increment

    def take_lead(self, move):
        """The speaker must pay the amount unless it is outbid. The last leader is released."""
        self.leader, self.price = move.by, move.amount

    def leave(self, move):
        """The speaker gets no more turns."""
        self.bidders.remove(move.by)

    def advance(self, move):
        self.finished = self.bidders <= {self.leader}
        self.stage = "closed" if self.finished else "bidding" if self.leader else "opening"
        self.pass_turn()
        while not self.finished and self.speaker not in self.bidders:
            self.pass_turn()

    def candidates(self, act):
        yield Move(by=self.speaker, act=act, amount=self.least_bid if act == "bid" else None)

    def openings(self):
        return [Opening("bid", {}, f"an amount above {self.least_bid}")] if self.turn else []

    def decline(self):
        return Move(by=self.speaker, act="drop-out")

    def outcome(self):
        return self.leader and {"winner": self.leader, "price": self.price}


@rule("increment")
def high_enough(auction, move):
    """A bid is at least `increment` above the one before it."""
    if move.amount < auction.least_bid:
        return f"the least bid is now {auction.least_bid}."
    return None


class View(moot_protocols.View[Auction]):
    def headline(self):
        auction = self.dialogue
        lot = self.words.name(auction.terms.lot)
        return f"{lot} to {auction.leader} for {auction.price}" if auction.leader else "no bid"

    def overview(self):
        auction, rows = self.dialogue, []
        bids = {move.by: move.amount for move in auction.moves if move.act == "bid"}
        for bidder in auction.terms.agents:
            result = "may bid" if bidder in auction.bidders else "dropped out"
            if bidder == auction.leader:
                result = "buys" if auction.finished else "leads"
            rows.append((bidder, str(bids.get(bidder, "none")), result))
        yield Table("", ("Bidder", "Highest bid", "Result"), rows)


PROTOCOL = Protocol(
    name="auction",
    summary="Bidders raise in turn, until only the highest is left.",
    terms=Terms,
    move=Move,
    dialogue=Auction,
    view=View,
    stages={"opening": ["bidding", "closed"], "bidding": ["closed"], "closed": []},
    acts=[
        Act(
            "bid",
            "propose",
            "I will pay this amount for the lot.",
            fields=["amount"],
            preconditions=[high_enough],
            response="Each other bidder bids more or drops out.",
            commits=Auction.take_lead,
            phrase="bids {amount}",
            label="Make a bid",
            kinds={"amount": FieldKind("number", label="Your bid", limits={"step": "1"})},
            force="Offering",
        ),
        Act(
            "drop-out",
            "refuse",
            "I bid no more.",
            informs=Auction.leave,
            phrase="drops out",
            label="Drop out",
            force="Closing",
        ),
    ],
    rules=[
        ProtocolRule("bidders", "admission", "The listed agents bid, in that order."),
        ProtocolRule("winner", "win-and-loss", "The highest bidder buys the lot at its bid."),
        ProtocolRule("end", "termination", "It ends when all but the leader have dropped out."),
    ],
)


class Brief(moot_agents.Brief):
    limit: int = Field(description="The most that the agent will pay.")


class Bidder(moot_agents.Strategy[Auction, Brief]):
    """Raises by as little as it may, up to its limit."""

    def suggest(self, auction):
        return (bid for bid in auction.legal_moves("bid") if bid.amount <= self.brief.limit)


STRATEGIES = {"default": Bidder}
