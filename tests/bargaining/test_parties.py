from itertools import combinations, product
from random import Random

import pytest

import moot
from moot.errors import BadFile
from moot.studies.bargaining import scorable
from moot.testing import check_protocol
from moot_agents.bargaining.utility import Utility
from tests.bargaining.haggling import (
    CHEAP,
    DEAR,
    EXAMPLES,
    ISSUES,
    NAMES,
    about,
    move,
    offer,
    played,
    random_move,
)

SWAP = EXAMPLES / "swap.yaml"
CHANGE = "reject", {"change": {"price": 10}}
BUYER = {"price": {10: 20, 20: 10, 30: 0}, "quality": {"low": 0, "high": 5}}
SELLER = {"price": {10: 0, 20: 10, 30: 20}, "quality": {"low": 3, "high": 0}}


def to(party, act, **fields):
    return act, {"to": party, **fields}


def speakers(*steps, parties=4, **settings):
    dialogue = played(*steps, parties=parties, **settings)
    return " ".join([*(m.by for m in dialogue.moves[1:]), dialogue.speaker])


def test_an_offer_stands_until_all_have_accepted_it():
    assert played(offer(DEAR), "accept", "accept", parties=4).outcome() is None
    dialogue = played(offer(DEAR), "accept", "accept", "accept", parties=4)
    assert dialogue.outcome()["proposal"] == DEAR and dialogue.speaker == "bob"
    assert "all are committed to the deal" in dialogue.view.remarks()
    assert [dialogue.view.target(id) for id in (3, 4, 5)] == [2, 2, 2]


def test_everyone_answers_a_rejected_offer_and_then_the_next_party_offers():
    steps = offer(DEAR), CHANGE, "accept", ("reject", {"change": "quality"})
    assert speakers(*steps) == "bob cy dee ann cy"
    view = played(*steps, to("dee", "request", proposal={}), "withdraw", parties=4).view
    assert view.sentence(3) == "cy rejects the offer, and would move price to 10."
    assert view.sentence(5) == "ann rejects the offer, and would move quality."
    assert next(view.panels()).rows == [["2", "bob", "30", "low", "rejected by cy and ann"]]
    lead = next(view.overview())
    assert "move 2 came nearest" in lead and "all but cy and ann accepted it." in lead


def test_a_question_borrows_the_floor_and_one_that_only_talks_is_asked_again():
    steps = offer(DEAR), to("ann", "question", about="p"), "refuse", about("assert", "q")
    assert speakers(*steps, "accept", "accept") == "bob cy ann cy dee ann cy"


@pytest.mark.parametrize(
    ("steps", "fate", "speaker"),
    [
        ([about("assert", "p"), offer(DEAR, "reward", will="x")], "on the table", "cy"),
        ([to("bob", "promise", will="x"), "accept"], "on the table", "ann"),
        ([to("cy", "promise", will="x"), "accept"], "lapsed", "ann"),
    ],
)
def test_nobody_is_held_to_a_deal_that_changed_after_it_agreed(steps, fate, speaker):
    dialogue = played(offer(DEAR), "accept", *steps, parties=3)
    assert (dialogue.offers[0].fate, dialogue.speaker) == (fate, speaker)
    if dialogue.table:
        dialogue.play(move(dialogue, "accept"))
    assert dialogue.deal is None


@pytest.mark.parametrize(
    ("rule", "reason", "steps"),
    [
        ("addressee", 'did you mean "ann"?', [to("anne", "question", about="p")]),
        ("addressee", "cannot address itself", [to("bob", "question", about="p")]),
        ("change", "one issue to move, not 2", [offer(DEAR), ("reject", {"change": CHEAP})]),
        ("change", "already has price = 10", [offer(CHEAP), CHANGE]),
        ("domain", 'did you mean "price"?', [offer(DEAR), ("reject", {"change": "prize"})]),
        ("grounds", "rejected by ann", [offer(DEAR), CHANGE, "accept", "challenge"]),
        ("table", "cy and ann have no offer", ["accept"]),
    ],
)
def test_a_refusal_names_its_rule(rule, reason, steps):
    dialogue = played(*steps[:-1], parties=3)
    refusal = dialogue.refusal(move(dialogue, steps[-1]))
    assert refusal.rule == rule and reason in refusal.reason


def test_there_are_at_most_twenty_parties():
    scenario = scorable(Random(0), parties=20, issues=2, values=3, feasible=0.6)
    assert moot.run(scenario | {"settings": {"rounds": 2}}).outcome
    scenario["agents"]["one more"] = {"utility": {}}
    with pytest.raises(BadFile, match="2 to 20 parties, not 21"):
        moot.run(scenario)


def test_the_machines_go_round_although_no_two_workshops_could_trade():
    scenario = moot.load(SWAP)
    assert not list(scenario.hints())
    owners = dict(zip(scenario.terms.issues, scenario.terms.agents, strict=True))
    worth = {n: Utility(scenario.terms.issues, b.utility) for n, b in scenario.briefs.items()}
    for one, other in combinations(owners, 2):
        traded = owners | {one: owners[other], other: owners[one]}
        assert any(worth[name](traded) < worth[name](owners) for name in worth)
    deal = moot.run(scenario).outcome["proposal"]
    assert deal == {"lathe": "dee", "kiln": "ada", "loom": "bo", "press": "cy"}


def test_four_parties_conform():
    scenario = moot.load(SWAP).written() | {"settings": {"rounds": 2}}
    assert {"reject", "challenge"} <= check_protocol(scenario, games=4, xmpp=False).acts


@pytest.mark.parametrize(("parties", "issues", "seed"), [*product((6, 7), (5, 6), range(2))])
def test_a_scorable_game_ends_in_a_deal_that_suits_everyone(parties, issues, seed):
    scenario = scorable(Random(seed), parties=parties, issues=issues, feasible=0.02)
    deal = moot.run(scenario).outcome["proposal"]
    for brief in scenario["agents"].values():
        assert Utility(scenario["issues"], brief["utility"])(deal) >= brief["reservation"]


def three(ann, bob, cy, strategies=None, seed=0, **settings):
    agents = {
        "ann": {"utility": BUYER} | ann,
        "bob": {"utility": SELLER} | bob,
        "cy": {"utility": BUYER} | cy,
    }
    scenario = {"protocol": "bargaining", "issues": ISSUES, "agents": agents}
    settings = {"rounds": 6} | settings
    verdict = moot.run(scenario | {"settings": settings}, strategies=strategies, seed=seed)
    assert verdict.ok and verdict.finished, verdict.faults
    return verdict


UNSURE = {"reservation": 24, "when": {"scarce": {"reservation": -20}}}
FRAIL = {
    "reservation": 11,
    "beliefs": "cracks\ncracks => frail",
    "when": {"frail": {"utility": {"price": {20: -9, 30: -9}}}},
}
FIRM = {"reservation": 16}


@pytest.mark.parametrize(
    ("cy", "bob", "armed"),
    [
        (UNSURE, {"beliefs": "scarce"}, {"bob": {"appeals": {"scarce": "self-interest"}}}),
        (UNSURE, {"beliefs": "scarce"}, {"cy": {"questions": "scarce"}}),
        (FRAIL, {}, {"ann": {"beliefs": "mended\nmended => ~(cracks => frail)"}}),
        (FIRM | {"deeds": {"gift": 9}}, {}, {"bob": {"rewards": "gift"}}),
        (FIRM | {"deeds": {"sue": -9}}, {}, {"bob": {"threats": "sue"}}),
        (FIRM | {"deeds": {"a": 9}}, {"deeds": {"a": 0, "b": 1}}, {"cy": {"promises": {"b": "a"}}}),
    ],
    ids=["appeal", "question", "counterargument", "reward", "threat", "promise"],
)
def test_an_argument_wins_over_the_one_party_that_blocks(cy, bob, armed):
    briefs = {"ann": {}, "bob": {"reservation": 9} | bob, "cy": cy}
    assert three(**briefs).outcome is None
    assert three(**{name: brief | armed.get(name, {}) for name, brief in briefs.items()}).outcome


def test_two_buyers_do_not_give_in_to_a_seller_that_merely_holds_out():
    prices = {price: price / 10 for price in range(10, 60, 10)}
    buyer = {"utility": {"price": {price: -worth for price, worth in prices.items()}}}
    agents = {"seller": {"utility": {"price": prices}, "concession": 0.25}}
    agents |= dict.fromkeys("ab", buyer | {"reservation": -5})
    scenario = {"protocol": "bargaining", "issues": {"price": list(prices)}, "agents": agents}
    assert int(moot.run(scenario).outcome["proposal"]["price"]) <= 30


def test_no_secret_is_named_as_a_change():
    moves = three({}, {}, {"secret": "high"}).moves
    assert any(m.change for m in moves if m.by == "cy")
    assert not any("high" in m.to_json() for m in moves if m.by == "cy")


class Erratic(moot.Strategy):
    def choose(self, dialogue):
        moves = (random_move(self.random, self.name, NAMES[:3]) for _ in range(200))
        return next((m for m in moves if m.act != "withdraw" and dialogue.is_legal(m)), None)


def test_no_legal_play_of_a_third_party_trips_the_others():
    ann = FRAIL | {"beliefs": "p\np => frail\n~r", "questions": "q", "rewards": "x"}
    for seed in range(8):
        verdict = three(ann, {"promises": {"y": "z"}, "deeds": {"z": 1}}, {}, {"cy": Erratic}, seed)
        assert not verdict.outcome or verdict.outcome["proposal"]["price"] != "30"


def let(**briefs):
    """The deal on a rent that the landlord wants high, and the others low."""
    agents = {name: {"utility": {"rent": {800: 200, 1000: 0}}} | b for name, b in briefs.items()}
    agents["landlord"]["utility"] = {"rent": {800: 0, 1000: 200}}
    scenario = {"protocol": "bargaining", "issues": {"rent": {"from": 800, "to": 1000}}}
    return moot.run(scenario | {"agents": agents, "settings": {"rounds": 5}}).outcome


def test_a_promise_between_two_does_not_take_the_third_below_its_reservation():
    ann = {"reservation": 20, "deeds": {"dog": 60, "paint": -5}, "promises": {"paint": "dog"}}
    landlord = {"reservation": 70, "deeds": {"dog": -1, "paint": 20}}
    deal = let(ann=ann, landlord=landlord, bob={"reservation": 80, "deeds": {"dog": -60}})
    assert deal["promises"] and 1000 - float(deal["proposal"]["rent"]) - 60 >= 80


def test_a_tenant_who_would_gain_by_a_repair_does_not_take_it_on():
    ann = {"deeds": {"roof": 50, "paint": -10}, "promises": {"paint": "roof"}}
    deal = let(landlord={"deeds": {"roof": -10, "paint": 20}}, bob={"deeds": {"roof": 40}}, ann=ann)
    assert deal["promises"] == [{"by": "landlord", "will": "roof"}, {"by": "ann", "will": "paint"}]
