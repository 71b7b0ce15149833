from datetime import date
from itertools import product
from random import Random

import pytest

import moot
from moot.errors import BadFile
from tests.bargaining.haggling import EXAMPLES
from tests.bargaining.test_files import edited

BOTTLES = EXAMPLES / "bottles.yaml"
WORTH, CAP = "volume * (value - unit_price)", "volume * unit_price <= 60000"


def test_a_deal_keeps_to_the_requirements_and_each_account_gives_its_worth():
    verdict = moot.run(BOTTLES)
    deal = verdict.outcome["proposal"]
    volume, price = int(deal["volume"]), float(deal["unit_price"])
    assert volume * price <= 60_000 and deal["delivery"] <= "2030-04-30"
    worth = f"{volume * (95 - price):,.0f}"
    assert f"The deal is worth {worth} to brewery." in verdict.accounts(private=True)["brewery"][0]
    assert "within budget" not in verdict.to_json()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (WORTH, "volum * (value - unit_price)", 'did you mean "volume"?'),
        (WORTH, "volume * (gain - unit_price)", 'goes under "constants"'),
        (WORTH, "volume * glass", "needs a number, a date or a time, not"),
        (WORTH, "volume > 500", "not a condition"),
        (WORTH, "sum(volume)", "an issue has just one value"),
        (WORTH, "volume / (value - 95)", "gives no amount for any proposal"),
        (WORTH, "volume * (", "expected a name or a value"),
        (CAP, "volume * unit_price", "where a condition is wanted"),
        (CAP, "volume * unit_price <= 600", 'no proposal meets "within budget"'),
        (CAP, "delivery > 2030-04-30", 'no proposal meets "within budget" and "in time" together'),
        (CAP, "delivery <= 40", "date"),
        (CAP, "glass = brown", 'text needs quotes, so write "brown"'),
        (CAP, 'glass != "browm"', 'did you mean "brown"?'),
        ("{value: 95}", "{value: 95, volume: 3}", "volume is an issue, so it is no constant"),
    ],
)
def test_a_bad_expression_is_refused_at_its_line(tmp_path, old, new, cause):
    path, line = edited(tmp_path, BOTTLES, old, new)
    with pytest.raises(BadFile) as caught:
        moot.load(path)
    assert f"{path}:{line}: " in str(caught.value) and cause in str(caught.value)


def valuation(issues, believed=(), **brief):
    agents = {"ann": brief, "bob": {"utility": {}}}
    scenario = moot.load({"protocol": "bargaining", "issues": issues, "agents": agents})
    return scenario.briefs["ann"].valuation(scenario.terms, believed)


def test_tables_and_amounts_add_up_as_they_are_written():
    issues = {
        "n": [1, 2, 5],
        "Unit price": {"from": 0, "to": 9, "step": 1},
        "term": ["1 year", "2 years"],
    }
    issues["day"] = {"from": "2030-01-01", "to": "2030-01-04"}
    utility = valuation(
        issues,
        ["rush"],
        utility={"n": {5: -3}},
        worth="n * (value - unit_price) + term / 1 year",
        constants={"value": 6.5},
        when={"rush": {"worth": "-2 * (day - 2030-01-01)"}},
        requires={"cap": "n * unit_price >= 8", "late": "day != 2030-01-01 or n = 2"},
    )
    allowed = []
    for n, price, years, day in product((1, 2, 5), range(10), (1, 2), range(4)):
        values = n, price, issues["term"][years - 1], date(2030, 1, 1 + day)
        proposal = dict(zip(issues, map(str, values), strict=True))
        worth = n * (6.5 - price) + years - 2 * day - 3 * (n == 5)
        unmet = ["cap"] * (n * price < 8) + ["late"] * (day == 0 and n != 2)
        assert (utility(proposal), utility.unmet(proposal)) == (worth, unmet)
        allowed += [] if unmet else [worth]
    assert (utility.worst, utility.best) == (min(allowed), max(allowed))


def test_a_narrow_requirement_is_found_in_a_range_and_among_many_issues():
    wide = {"price": {"from": 0, "to": 1e6}}
    assert valuation(wide, worth="price", requires={"x": "price > 7 and price <= 7.5"}).best == 7.5
    issues = {f"i{n}": list(range(10)) for n in range(10)}
    exact = " and ".join(f"i{n} = {n * 7 % 10}" for n in range(10))
    assert valuation(issues, worth=" + ".join(issues), requires={"x": exact}).best == 45


def test_the_first_offer_may_lie_where_a_requirement_ends():
    ann = {"worth": "3 * a + 4 * b", "requires": {"total": "a + b <= 54"}}
    agents = {"bob": {"worth": "100 - a - b"}, "ann": ann}
    issues = {issue: {"from": 0, "to": 50} for issue in "ab"}
    verdict = moot.run({"protocol": "bargaining", "issues": issues, "agents": agents})
    assert verdict.moves[1].proposal == {"a": "4", "b": "50"}


def test_a_budget_does_not_hide_the_deal_that_it_allows():
    brewery = {"worth": "pallets * (95 - price)", "reservation": 4000}
    brewery["requires"] = {"budget": "pallets * price <= 60000"}
    agents = [("brewery", brewery), ("works", {"worth": "pallets * (price - 62)"})]
    issues = {"price": {"from": 40, "to": 120}, "pallets": [400, 700, 1000]}
    for order in (agents, agents[::-1]):
        verdict = moot.run({"protocol": "bargaining", "issues": issues, "agents": dict(order)})
        assert verdict.outcome["proposal"]["pallets"] == "700"


def test_nobody_offers_or_takes_what_fails_its_requirements():
    random = Random(0)
    for size in (2, 3, 6):
        issues = {f"i{n}": {"from": 0, "to": 50} for n in range(size)}
        total, agents = " + ".join(issues), {}
        for name, sign in (("ann", "<="), ("bob", ">=")):
            worth = " + ".join(f"{random.randint(-9, 9)} * {issue}" for issue in issues)
            requires = {"total": f"{total} {sign} {size * (27 if name == 'ann' else 19)}"}
            agents[name] = {"worth": worth, "requires": requires, "reservation": -1e3}
        data = {"protocol": "bargaining", "issues": issues, "settings": {"rounds": 6}}
        verdict = moot.run(data | {"agents": agents})
        assert verdict.ok and verdict.outcome, verdict.faults
        for m in verdict.moves:
            if m.act in ("offer", "accept"):
                amount = sum(map(float, m.proposal.values())) / size
                assert amount <= 27 + 1e-9 if m.by == "ann" else amount >= 19 - 1e-9
