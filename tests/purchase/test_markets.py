"""Whole markets: they clear, whoever misbehaves, and no price gives away a private limit."""

from itertools import product
from random import Random

import pytest

import moot
from moot.studies.kit import Run
from moot.studies.matching import best_matching
from moot.studies.purchase import cleared, market
from moot_agents.purchase import Brief, Stock, Trader
from moot_protocols.purchase import Option
from tests.purchase import rogues


def shops(budgets, *stocks, **settings):
    """A buyer for each budget, and a seller for each stock."""
    buyers = {f"buyer{n}": {"budget": budget} for n, budget in enumerate(budgets, 1)}
    sellers = {f"seller{n}": {"stock": stock} for n, stock in enumerate(stocks, 1)}
    terms = {"protocol": "purchase", "product": "goods", "settings": settings}
    return terms | {"buyers": [*buyers], "sellers": [*sellers], "agents": buyers | sellers}


def line(price, floor=None, **more):
    return {"item": "kettle", "price": price, "floor": floor} | more


def sales(data, **strategies):
    verdict = moot.run(data, strategies=strategies)
    assert verdict.ok and verdict.finished, verdict.explain()
    return [(sale["buyer"], sale["seller"], sale["price"]) for sale in verdict.outcome or ()]


def test_a_hundred_buyers_clear_the_market_in_ten_times_the_moves_of_ten():
    moves = {}
    for buyers in (10, 100):
        scenario = moot.load(market(Random(0), buyers=buyers, sellers=10, items=10))
        verdict = moot.run(scenario)
        assert verdict.ok and verdict.finished
        assert cleared(Run(scenario, verdict, (), dict)) >= 0.9
        moves[buyers] = len(verdict.moves)
    assert moves[100] < 12 * moves[10]
    assert verdict.dialogue.view.headline().startswith(f"{len(verdict.outcome)} sales, for ")


def test_buyers_fill_the_cheaper_seller_first_and_nothing_is_sold_twice():
    sold = sales(shops([100] * 12, line(90, count=9), line(60, count=5)))
    assert [seller for _, seller, _ in sold] == ["seller2"] * 5 + ["seller1"] * 7


def test_a_seller_with_too_little_stock_keeps_its_price_for_those_who_can_pay_it():
    assert sales(shops([80, 120, 120], line(100, 60))) == [("buyer2", "seller1", 100)]
    ((buyer, _, price),) = sales(shops([50, 80, 50], line(100, 60)))
    assert buyer == "buyer2" and 60 <= price <= 80


def test_a_deal_is_found_unless_budget_and_floor_are_within_a_percent():
    random = Random(0)
    for _ in range(60):
        price = round(10 ** random.uniform(0, 5), 2)
        floor = price * random.uniform(0.2, 1)
        budget = floor + price * random.choice([0.012, 0.03, 0.2])
        data = shops([budget], line(price, floor))
        data["agents"]["seller1"]["steps"] = random.randint(1, 5)
        ((_, _, paid),) = sales(data)
        assert floor <= paid <= min(budget, price)


def bids_to(seller, data):
    moves = moot.run(data).moves
    return [m.options[0].price for m in moves if (m.act, m.seller) == ("desire-to-buy", seller)]


def test_a_buyer_raises_its_bid_only_for_an_offer_that_it_would_not_take_as_it_stands():
    best, dearer = line(1000, 700), line(1100, 700)
    assert bids_to("seller1", shops([1300], best)) == [857, 857, 857]
    assert bids_to("seller1", shops([1000], dearer))[:2] == [808, 808]
    assert bids_to("seller1", shops([1100], dearer))[:2] == [943, 996]
    first, second, *_ = bids_to("seller2", shops([1300], best, dearer))
    assert first < second < 857


@pytest.mark.parametrize("steps", [1, 3])
def test_a_bid_of_one_gains_no_more_than_a_tick(steps):
    class Lowballer(Trader):
        def choose(self, dialogue):
            move = super().choose(dialogue)
            if move and move.act == "desire-to-buy":
                return move.model_copy(update={"options": (move.options[0].at(1),)})
            return move

    data = shops([1200], line(1000, 700))
    assert sales(data) == [("buyer1", "seller1", 857)]
    data["agents"]["buyer1"]["patience"] = 1
    data["agents"]["seller1"]["steps"] = steps
    assert sales(data, buyer1=Lowballer) == [("buyer1", "seller1", 950)]


def test_a_seller_takes_longer_steps_once_its_own_are_used():
    moves = moot.run(shops([1], line(1000, 500))).moves
    assert not any(move.act == "desire-to-buy" and move.options[0].price > 1 for move in moves)
    prices = [move.options[0].price for move in moves if move.act == "willing-to-sell"]
    assert prices == [1000, 950, 900, 850, 750, 550, 500]


def test_buyers_take_up_the_search_where_one_ran_out_of_moves():
    too_dear = [line(1000 + n, 950, count=6) for n in range(9)]
    verdict = moot.run(shops([850] * 6, *too_dear, line(1010, 700, count=6), max_moves=16 * 50))
    assert verdict.ok and verdict.finished
    assert [sale["buyer"] for sale in verdict.outcome] == [f"buyer{n}" for n in range(2, 7)]
    assert [note.agent for note in verdict.notes if "raise max_moves" in note.text] == ["buyer1"]


BLUFFERS = [rogues.Bluffer, rogues.MutteringBluffer, rogues.Refuser, rogues.AlwaysSoldOut]
STALLERS = [rogues.Rogue, rogues.Mutterer, rogues.Shouter]


@pytest.mark.parametrize("buyers", [1, 4])
@pytest.mark.parametrize("rogue", [*STALLERS, *BLUFFERS, rogues.Baiter])
def test_a_seller_that_misbehaves_costs_the_others_no_sale(rogue, buyers):
    data = shops([100] * buyers, line(95), line(90, 70, count=9))
    assert sales(data, seller1=rogue) == sales(data | {"agents": data["agents"] | {"seller1": {}}})


@pytest.mark.parametrize("rogue", BLUFFERS)
def test_buyers_learn_from_one_another_when_there_are_too_many_bluffers_to_try(rogue):
    data = shops([100] * 8, *[line(95)] * 8, line(90, count=8), max_moves=800)
    sold = sales(data, **{f"seller{n}": rogue for n in range(1, 9)})
    assert [seller for _, seller, _ in sold] == ["seller9"] * 8


def test_a_buyer_cannot_keep_others_from_a_seller_by_reporting_it():
    class Smearer(rogues.Rogue):
        def misbehave(self, dialogue):
            if dialogue.round > 2:
                return self.role.say("withdraw")
            if not dialogue.visitor:
                return self.role.say("visit", host="seller1")
            return self.role.say("retract") if dialogue.moves[-1].act == "visit" else None

    assert sales(shops([99, 99], line(50), line(90)), buyer1=Smearer) == [("buyer2", "seller1", 50)]


@pytest.mark.parametrize("rogue", [*STALLERS, rogues.Hog, rogues.Flake])
def test_a_buyer_that_misbehaves_neither_stops_the_others_nor_the_end(rogue):
    sold = sales(shops([100] * 3, line(90, 70, count=3), max_moves=300), buyer1=rogue)
    assert [buyer for buyer, _, _ in sold] == ["buyer2", "buyer3"]


@pytest.mark.parametrize("rogue", [*STALLERS, rogues.Forger])
def test_an_adviser_that_misbehaves_changes_no_sale(rogue):
    data = market(Random(1), buyers=2, sellers=2, items=3)
    data["agents"]["adviser"] = {}
    buyers_and_sellers = [sale[:2] for sale in sales(data)]
    assert [sale[:2] for sale in sales(data, adviser=rogue)] == buyers_and_sellers != []


def test_a_seller_cannot_take_a_sale_in_its_rivals_name():
    data = shops([100], line(95), line(90))
    verdict = moot.run(data, strategies={"seller1": rogues.Forger})
    assert "may not speak for seller2" in verdict.faults[0]
    assert [sale["seller"] for sale in verdict.outcome] == ["seller2"]
    data["settings"] = {"hearsay": "anyone"}
    assert sales(data, seller1=rogues.Forger) == [("buyer1", "seller2", 90)]


def test_a_seller_that_ignores_bids_but_keeps_its_word_still_sells():
    class FixedPrice(Trader):
        def suggest(self, dialogue):
            if dialogue.moves[-1].act != "desire-to-buy":
                yield from super().suggest(dialogue)

    assert sales(shops([100], line(80, 50), line(90)), seller1=FixedPrice) == [
        ("buyer1", "seller1", 80)
    ]


@pytest.mark.parametrize("buyers", [1, 10])
def test_a_sellers_late_agreement_is_taken(buyers):
    data = shops([120] * buyers, line(90, 70, count=buyers))
    assert len(sales(data, seller1=rogues.Slow)) == buyers


@pytest.mark.parametrize(("keeps_word", "seller"), [(True, "seller2"), (False, "seller1")])
def test_a_late_agreement_comes_second_to_a_better_offer_made_since(keeps_word, seller):
    class Undercutter(rogues.Rogue):
        def misbehave(self, dialogue):
            if all(move.act != "retract" for move in dialogue.moves):
                return None
            if not dialogue.information[self.name]:
                return self.role.say("willing-to-sell", options=Option(item="kettle", price=50))
            return Trader.choose(self, dialogue) if keeps_word else None

    data = shops([120], line(90), line(50))
    ((_, sold_by, _),) = sales(data, seller1=rogues.Slow, seller2=Undercutter)
    assert sold_by == seller


def test_goods_promised_to_a_buyer_that_leaves_go_to_another():
    class Leaver(Trader):
        def choose(self, dialogue):
            if dialogue.commitments["seller1"]:
                return self.role.say("withdraw")
            return super().choose(dialogue)

    class Latecomer(Trader):
        def choose(self, dialogue):
            return super().choose(dialogue) if "buyer1" in dialogue.left else None

    sold = sales(shops([99, 99], line(90)), seller1=rogues.Slow, buyer1=Leaver, buyer2=Latecomer)
    assert sold == [("buyer2", "seller1", 90)]


def test_budgets_a_fifth_apart_give_the_same_bids_for_any_decoys():
    decoys = [line(price, price - 10, item=f"decoy{price}") for price in range(1250, 1400, 10)]
    dialogues = [moot.run(shops([budget], decoys, decoys)).moves for budget in (810, 900, 1000)]
    assert dialogues[0] == dialogues[1] == dialogues[2]
    assert any(move.act == "desire-to-buy" for move in dialogues[0])


def test_floors_on_one_tick_give_the_same_prices():
    dialogues = [moot.run(shops([50], line(100, floor))).moves for floor in (70.1, 72, 75)]
    assert dialogues[0] == dialogues[1] == dialogues[2]
    assert (
        min(o.price for m in dialogues[0] if m.by == "seller1" for o in m.options if not m.buyer)
        == 75
    )


@pytest.mark.parametrize("at_once", [1, 20])
def test_a_buyer_cannot_creep_up_on_the_floor(at_once):
    class Prober(Trader):
        def choose(self, dialogue):
            if dialogue.round < 3:
                return super().choose(dialogue)
            if dialogue.round > 30:
                return self.role.say("withdraw")
            start = dialogue.round if dialogue.round < 7 else 70 + (dialogue.round - 7) / 5
            bids = [Option(item="kettle", price=start + n / 100) for n in range(at_once)]
            return self.role.say("desire-to-buy", "seller1", seller="seller1", options=bids)

    one, other = (
        moot.run(shops([99], line(100, floor)), strategies={"buyer1": Prober}) for floor in (72, 74)
    )
    assert one.ok and one.moves == other.moves


def test_one_answer_to_a_crowd_is_split_to_fit_in_a_move():
    stock = [line(50, item=f"{n:0100}") for n in range(225)]
    data = shops([], stock) | {"buyers": [f"{'b' * 97}{n:03}" for n in range(30)]}
    data["agents"] = {name: {"budget": 60, "patience": 0} for name in data["buyers"]} | data[
        "agents"
    ]
    assert len(sales(data)) == 30


def test_the_best_matching_is_the_best_of_all_matchings():
    for seed in range(40):
        random = Random(seed)
        buyers = [
            Brief(budget=random.randint(1, 9), needs={"size": random.sample([1, 2, 3], 2)})
            for _ in range(4)
        ]
        stock = [
            Stock(
                item=n, price=random.randint(1, 9), count=random.randint(0, 2), features={"size": n}
            )
            for n in (1, 2, 3)
        ]
        choices = [[None, *(s for s in stock if b.affords(s) and s.meets(b.needs))] for b in buyers]
        gains = [
            [buyer.budget - s.price for buyer, s in zip(buyers, taken, strict=True) if s]
            for taken in product(*choices)
            if all(taken.count(s) <= s.count for s in stock)
        ]
        assert best_matching(buyers, stock) == (max(map(len, gains)), max(map(sum, gains)))
