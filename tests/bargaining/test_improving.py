from itertools import permutations
from random import Random

import pytest

import moot
from benchmarks.bargaining import gains, seated, two_on_contracts
from tests.bargaining.haggling import CHEAP, DEAR, about, move, offer, played
from tests.bargaining.test_agents import reply
from tests.bargaining.test_concession import CASES

MIDDLE = {"price": "20", "quality": "high"}
DEAL = offer(DEAR, "reward", will="gift"), "accept"


@pytest.mark.parametrize(
    ("answer", "deal"),
    [("accept", MIDDLE), ("reject", DEAR), (offer(CHEAP), DEAR), ("close", DEAR)],
)
def test_a_deal_stands_with_its_rewards_unless_all_accept_another(answer, deal):
    outcome = played(*DEAL, offer(MIDDLE), answer, rounds=1).outcome()
    assert (outcome["proposal"], outcome["rewards"]) == (deal, [{"by": "bob", "will": "gift"}])


@pytest.mark.parametrize(
    "step", ["withdraw", about("assert", "p"), offer(CHEAP, "threaten", will="sue")]
)
def test_nobody_leaves_a_deal_or_argues_after_it(step):
    dialogue = played(*DEAL)
    assert dialogue.refusal(move(dialogue, step)).rule == "deal"


def test_the_overview_tells_what_was_improved():
    view = played(*DEAL, offer(DEAR | {"price": "20"}), "accept", "close").view
    assert view.sentence(4) == "bob offers price = 20, quality = low, in place of the deal."
    assert "That deal had price = 30. Then all preferred bob's offer of move 4" in next(
        view.overview()
    )


def test_it_takes_only_what_is_as_good_as_the_deal():
    deal = offer(MIDDLE), "accept"
    assert reply(*deal, offer(CHEAP)).act == "accept"
    assert reply(*deal, offer(MIDDLE | {"quality": "low"})).act != "accept"


@pytest.mark.parametrize("order", [*permutations(("buyer", "seller"))])
def test_two_reach_the_deal_that_leaves_them_most(order):
    data = seated(moot.load(CASES / "worse-for-both.yaml").written(), order)
    deal = moot.run(data).outcome["proposal"]
    assert (deal["volume"], deal["delivery"]) == ("1000", "2027-04-05")


@pytest.mark.parametrize("order", [*permutations(("buyer", "seller", "carrier"))])
def test_each_of_three_gains_a_tenth_in_every_order(order):
    data = seated(moot.load(CASES / "three-way-split.yaml").written(), order)
    assert min(gains(data).values()) >= 20_800 / 10


def test_two_realise_the_joint_gain_of_generated_contracts():
    assert two_on_contracts(Random(1), count=4).met
