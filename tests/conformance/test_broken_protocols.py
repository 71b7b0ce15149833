"""Each check of the suite catches a protocol that is broken in just that way."""

import itertools
from dataclasses import replace
from pathlib import Path

import pytest
from pydantic import Field

from moot import registry
from moot.testing import Nonconformance, check_protocol
from moot_protocols import ProtocolRule

pytestmark = pytest.mark.usefixtures("warm")

auction = registry.load_module(str(Path(__file__).parents[2] / "examples/auction/moot_auction.py"))
Auction, Move, SOUND = auction.Auction, auction.Move, auction.PROTOCOL
BID, DROP_OUT = SOUND.acts

SCENARIO = {
    "protocol": "auction",
    "lot": "a clock",
    "agents": {"ann": {"limit": 6}, "ben": {"limit": 9}, "cleo": {"limit": 4}},
}


class Endless(Auction):
    def advance(self, move):
        self.bidders.add(move.by)
        super().advance(move)


class EndlessIfAllFail(Auction):
    def forfeit(self):
        return Move(by=self.speaker, act="bid", amount=self.least_bid)


class ListsTooMuch(Auction):
    def legal_moves(self, act=None):
        yield Move(by=self.speaker, act="bid", amount=self.price)


class DeclinesIllegally(Auction):
    def decline(self):
        return Move(by=self.speaker, act="bid", amount=0) if self.leader else super().decline()


class ForfeitsIllegally(Auction):
    def forfeit(self):
        return Move(by=self.terms.agents[0], act="drop-out")


class Unrepeatable(Auction):
    serial = itertools.count()

    def setup(self):
        super().setup()
        self.number = next(self.serial)

    def summary(self):
        return {"number": self.number}


class AnnotatesInSecret(Auction):
    def annotations(self, move_id):
        return {"round": 1}


class LeavesQuietly(Auction):
    def audience(self, move):
        return [move.by] if move.act == "drop-out" else None


class DeafSpeaker(Auction):
    def audience(self, move):
        return [name for name in self.terms.agents if name != move.by]


class ShiftingAudience(Auction):
    def audience(self, move):
        return self.terms.agents if self.leader else None


class FirstBidSealed(Auction):
    """Outsiders follow the turns, but take a sealed bid for a higher one than it was."""

    def audience(self, move):
        return [move.by, "ben"] if move.amount == 1 else None

    def advance(self, move):
        if move.act == "hidden":
            self.leader, self.price = move.by, 100
        super().advance(move)


class CrashesWithNoBid(Auction):
    def outcome(self):
        return {"winner": self.leader.title()}


class Undoable(Auction):
    def checkpoint(self):
        self.trail.keep(self.bidders)


class SavesTooLittle(Auction):
    def checkpoint(self):
        pass


class CountsOutsideSetup(Auction):
    count = 0

    def advance(self, move):
        self.count += 1
        super().advance(move)


class KeepsAStaleCache(Auction):
    CACHES = frozenset({"prices"})

    def setup(self):
        super().setup()
        self.prices = {}

    def checkpoint(self):
        self.trail.keep(self.bidders)

    def summary(self):
        return {"price": self.prices.setdefault(len(self.moves), self.price)}


class Unsendable(Move):
    note: str = Field("", exclude=True)


class SendsTooLittle(Auction):
    def decline(self):
        return Unsendable(by=self.speaker, act="drop-out", note="lost on the way")


def punishes(dialogue, move):
    if move.amount < dialogue.least_bid:
        dialogue.price += 1
        return "too low."
    return None


def divides_by_it(dialogue, move):
    return None if 1 / move.amount > 0 else "too low."


def bid_checked_by(check):
    return [replace(BID, preconditions=[ProtocolRule("x", "structural", "", check)]), DROP_OUT]


class Careless(auction.Bidder):
    def choose(self, dialogue):
        return Move(by=self.name, act="bid", amount=1)


class Moody(auction.Bidder):
    moods = itertools.count()

    def setup(self):
        self.mood = next(self.moods)

    def choose(self, dialogue):
        return super().choose(dialogue) if self.mood % 2 else None


BROKEN = [
    ({"stages": {"opening": ["biding"]}}, "declarations", '"biding"'),
    ({"acts": [replace(BID, fields=["sum"]), DROP_OUT]}, "declarations", '"sum"'),
    ({"acts": [BID, DROP_OUT, replace(BID)]}, "declarations", "is taken"),
    ({"name": "sale"}, "declarations", "registered as"),
    ({"dialogue": Endless}, "ends", "still going"),
    ({"dialogue": EndlessIfAllFail}, "ends", "forfeit()"),
    ({"dialogue": ListsTooMuch}, "listed", "is listed as legal"),
    ({"dialogue": SendsTooLittle, "move": Unsendable}, "wire", "read back"),
    ({"acts": bid_checked_by(punishes)}, "refusal", "a refused move changed"),
    ({"dialogue": DeclinesIllegally}, "decline", "decline()"),
    ({"dialogue": ForfeitsIllegally}, "decline", "forfeit()"),
    ({"stages": {**SOUND.stages, "bidding": []}}, "stages", 'from "bidding" to "closed"'),
    ({"dialogue": LeavesQuietly}, "audience", "the referee and"),
    ({"dialogue": FirstBidSealed}, "audience", "the referee accepted it"),
    ({"dialogue": DeafSpeaker}, "audience", "leaves out its speaker"),
    ({"dialogue": ShiftingAudience}, "audience", "depends on the moves before"),
    ({"dialogue": Unrepeatable}, "replay", "differ on number"),
    ({"dialogue": AnnotatesInSecret}, "replay", 'unknown key "round"'),
    ({"dialogue": SavesTooLittle}, "undo", "dialogue.bidders"),
    ({"dialogue": CountsOutsideSetup}, "undo", "dialogue.count"),
    ({"dialogue": KeepsAStaleCache}, "undo", "differ on price"),
    ({"dialogue": CrashesWithNoBid}, "crash", "AttributeError"),
    ({"acts": bid_checked_by(divides_by_it)}, "crash", "ZeroDivisionError"),
    ({"strategy": Careless}, "strategies", "increment"),
    ({"strategy": Moody}, "repeatable", "two runs with one seed"),
]


@pytest.fixture
def register(monkeypatch):
    def registered(strategy=auction.Bidder, **changes):
        protocol = replace(SOUND, **changes)
        monkeypatch.setattr(registry, "protocol", lambda name: protocol)
        monkeypatch.setattr(registry, "brief_type", lambda name: auction.Brief)
        monkeypatch.setattr(registry, "strategies", lambda name: {"default": strategy})

    return registered


@pytest.mark.parametrize("dialogue", [Auction, Undoable])
def test_the_sound_protocol_passes(register, dialogue):
    register(dialogue=dialogue)
    coverage = check_protocol(SCENARIO, xmpp=False)
    assert coverage.stages == set(SOUND.stages)
    assert coverage.refusals > coverage.moves > 100


@pytest.mark.parametrize(("changes", "check", "words"), BROKEN, ids=[row[2] for row in BROKEN])
def test_a_broken_one_fails(register, monkeypatch, changes, check, words):
    monkeypatch.setattr("moot.testing.playout.MAX_LENGTH", 300)
    register(**changes)
    with pytest.raises(Nonconformance) as caught:
        check_protocol(SCENARIO, xmpp=False)
    assert caught.value.check == check
    assert words in str(caught.value)
