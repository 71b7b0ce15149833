"""What the verdict of a purchase says at a glance is true, and keeps to what its reader heard."""

import re
from collections import Counter
from random import Random

import pytest

import moot
from moot.layout import lines_of
from moot.studies.purchase import market
from moot_protocols import Table
from tests.purchase import rogues
from tests.purchase.market import EXAMPLE, heard_by


def number(text):
    return float(text.replace(",", ""))


def test_the_comparison_is_true_of_the_moves_and_the_account_of_the_brief():
    seen = Counter()
    for seed in range(40):
        scenario = moot.load(market(Random(seed), sellers=2, items=2, features=2))
        verdict = moot.run(scenario, strategies="list-price" if seed % 3 == 0 else "default")
        (buyer,), (lead, *blocks) = scenario.terms.buyers, verdict.overview(formal=True)
        latest, criteria = {}, {}
        for move in verdict.moves:
            if move.act.endswith("-to-sell") and move.act != "refuse-to-sell":
                latest |= {f"{o.item}, from {move.by}": o for o in move.options if not move.seller}
            criteria |= move.criteria if move.by == buyer else {}
        if not verdict.outcome:
            assert lead.startswith(f"{buyer} bought nothing")
            continue
        ((_, _, bought),) = verdict.dialogue.sales
        gains = []
        for item, price, result in next((b.rows[1:] for b in blocks if isinstance(b, Table)), ()):
            if option := latest.get(item):
                assert number(price.split(", ")[0]) == option.price
                dearer = re.match(r"([\d,.]+) (dearer|cheaper)", result)
                extra = number(dearer[1]) * (1 if dearer[2] == "dearer" else -1) if dearer else 0
                assert extra == pytest.approx(option.price - bought.price, abs=0.01)
                worth = re.search(r"worth ([\d,.]+) (more|less)", result)
                better = number(worth[1]) * (1 if worth[2] == "more" else -1) if worth else 0
                true = sum(
                    w * (option.features[f] - bought.features[f]) for f, w in criteria.items()
                )
                assert better == pytest.approx(true, abs=0.01)
                gains.append((true - extra, extra))
        if "worth the difference" in lead:
            assert all(gain <= 0.01 for gain, extra in gains if extra < 0)
            assert any(extra < 0 for _, extra in gains)
            seen["best"] += 1
        elif "was the cheapest" in lead:
            assert all(extra >= 0 for _, extra in gains)
            seen["cheapest"] += 1
        elif more := re.search(r"cost ([\d,.]+) more than the cheapest", lead):
            assert number(more[1]) == pytest.approx(-min(extra for _, extra in gains))
            seen["dearer"] += 1
        account = " ".join(verdict.accounts(private=True)[buyer])
        assert "better buy" not in account and "within the budget" not in account
    assert len(seen) == 3, seen


def test_each_reader_is_told_only_what_it_heard():
    verdict = moot.run(EXAMPLE)
    told = {
        name: " ".join(lines_of(heard_by(name, verdict.dialogue).view.plain().overview()))
        for name in verdict.dialogue.terms.agents
    }
    assert "by ada's advice it is worth the difference" in told["bea"] and "Sprint" in told["bea"]
    assert "does not show bea's budget or how it values range km" in told["bea"]
    assert "spokes (1 private move), volt and spokes (8 private moves)" in told["volt"]
    assert "bea chose Tourer" in told["spokes"] and not re.search("Sprint|ada", told["spokes"])
    assert "is not known" in told["volt"] and "Tourer" not in told["volt"]
    assert "1,900" not in verdict.explain()
    (account,) = verdict.accounts(seen_by="bea").values()
    assert "bea's budget was 1,900." in account
    assert "Sprint at 1,615 from volt is a worse buy than Tourer by 140" in account[2]


def test_a_cheaper_offer_that_was_not_honoured_is_no_rival():
    stock = {"sam": {"item": "big", "price": 20}, "sue": {"item": "small", "price": 30}}
    agents = {"bea": {"budget": 50}} | {name: {"stock": line} for name, line in stock.items()}
    data = {"protocol": "purchase", "product": "a kettle", "buyers": "bea", "sellers": [*stock]}
    verdict = moot.run(data | {"agents": agents}, strategies={"sam": rogues.Bluffer})
    lead, table, _ = verdict.overview()
    assert lead.startswith("bea chose small: it was the only offer")
    assert {row[2] for row in table.rows[1:]} == {
        "bea agreed to it, but sam did not sell",
        "sam had not kept to its offer of phantom0",
    }


def test_a_market_has_a_row_for_each_of_its_first_buyers():
    verdict = moot.run(market(Random(0), buyers=12, sellers=2, items=3))
    lead, table, rest = verdict.overview()
    sales = {sale["buyer"]: sale for sale in verdict.outcome}
    assert lead == f"{len(sales)} of the 12 buyers bought." and "6 more buyers" in rest
    for buyer, bought, _ in table.rows:
        assert bought.endswith(sales[buyer]["seller"] if buyer in sales else "nothing")
