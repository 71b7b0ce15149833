from datetime import date
from random import Random

import pytest

import moot
from moot.errors import BadFile
from moot.testing import check_protocol
from moot_agents.bargaining.utility import Utility
from tests.bargaining.haggling import EXAMPLES, about, move, offer, played
from tests.bargaining.test_files import edited

VAN = EXAMPLES / "van.yaml"
PRICES, DAYS = "{from: 18000, to: 24000}", "{from: 2030-03-01, to: 2030-05-31}"
ISSUES = {
    "price": {"from": -5, "to": 20},
    "rate": {"from": 1, "to": 2, "step": "0.25"},
    "day": {"from": date(2032, 2, 1), "to": "2032-03-31", "step": 7},
}


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (PRICES, "{}", "this range is empty"),
        (PRICES, "{min: 1, max: 2}", "write one as {from: 100, to: 200}"),
        (PRICES, "{from: 18000}", '"to" is missing'),
        (PRICES, "{from: 18000, to: 18000.0}", "18000 to 18000.0 is empty"),
        (PRICES, "{from: 24000, to: 18000}", "24000 to 18000 is reversed"),
        (DAYS, "{from: 2030-05-31, to: 2030-03-01}", "is reversed"),
        (DAYS, "{from: 2030-02-30, to: 2030-05-31}", "the date 2030-02-30 does not exist"),
        (DAYS, "{from: 01/03/2030, to: 31/05/2030}", "nor a date such as 2030-01-31"),
        (DAYS, "{from: 2030-03-01, to: 90}", '"90" is not a date'),
        (DAYS, DAYS[:-1] + ", step: 0.5}", "a whole number of days"),
        (DAYS, DAYS[:-1] + ", step: 1 week}", "give it in days"),
        (PRICES, '{from: 18000, to: "24,000"}', '"24,000" is not a number'),
        (PRICES, "{from: 18000, to: 1e30}", "at most 15 digits"),
        (PRICES, PRICES[:-1] + ", step: 0}", "a step is above 0"),
        (PRICES, PRICES[:-1] + ", step: 7000}", "longer than the range"),
        (PRICES, PRICES[:-1] + ", stp: 5}", 'did you mean "step"?'),
        ("{18000: 6000, ", "{17000: 6000, ", "17000 is outside the range 18000 to 24000"),
        ("{18000: 6000, ", "{19000: 6000, ", "do not cover its range, 18000 to 24000; give the"),
        ("{18000: 6000, ", "{18000: 6000, 18000.00: 1, ", "are the same point"),
        (", 2030-05-31: 0}", "}", "give the worth of 2030-05-31"),
        ("2030-04-15: 1700", "soon: 1700", '"soon" is not a date'),
        ("reservation: 500", "discount: 1.5", "discount"),
    ],
)
def test_a_bad_range_is_refused_at_its_line(tmp_path, old, new, cause):
    path, line = edited(tmp_path, VAN, old, new)
    with pytest.raises(BadFile) as caught:
        moot.load(path)
    assert f"{path}:{line}: " in str(caught.value) and cause in str(caught.value)


@pytest.mark.parametrize(
    ("proposal", "reason"),
    [
        ({"price": 20.01}, "for price, 20.01 is outside the range -5 to 20."),
        ({"price": "NaN"}, 'for price, "NaN" is not a number such as 1250.5.'),
        ({"rate": 1.3}, "for rate, 1.3 is not on a step of 0.25; the value before is 1.25."),
        ({"day": "2032-03-01"}, "the value before is 2032-02-29."),
    ],
)
def test_a_value_that_is_not_in_its_range_is_refused(proposal, reason):
    dialogue = played(issues=ISSUES)
    refusal = dialogue.refusal(move(dialogue, offer(proposal)))
    assert refusal.rule == "domain" and refusal.reason.endswith(reason)


def test_a_value_is_the_same_however_it_is_spelled():
    steps = offer({"price": "1e1", "rate": "1.5", "day": date(2032, 2, 8)}), "accept"
    deal = {"price": "10", "rate": "1.50", "day": "2032-02-08"}
    assert played(*steps, issues=ISSUES).outcome()["proposal"] == deal
    asked = played(offer({"price": "-0.0"}, "request"), issues=ISSUES)
    assert asked.is_legal(move(asked, offer({"price": 0})))
    ranked = "assert", {"prefer": [{"price": "1.0"}, {"price": "2"}]}
    dialogue = played(ranked, about("assert", "p"), issues=ISSUES)
    reverse = move(dialogue, ("assert", {"prefer": [{"price": "02"}, {"price": "1"}]}))
    assert dialogue.refusal(reverse).rule == "contradiction"


def test_utility_is_linear_between_the_points_and_tables_add_up():
    issues = played(issues=ISSUES).terms.issues
    days = {"2032-03-31": 0, "2032-02-01": 59}
    utility = Utility(
        issues,
        {"price": {"-5": 0, "5": 10, "20": 4}, "rate": {"1": 0, "1.6": 6, "2": 0}, "day": days},
        {"price": {"-5": 1, "20": 1}},
    )
    assert [utility({"price": p}) for p in ("-5", "0", "12.5")] == pytest.approx([1, 6, 8])
    assert utility({"day": "2032-02-29"}) == pytest.approx(31)
    assert utility.ideal == {"price": "5", "rate": "1.50", "day": "2032-02-01"}


def price_agreed(most, least, top=1_000_000, step=None, order=1, **buyer):
    agents = [
        ("buyer", {"utility": {"price": {0: 0, top: -top}}, "reservation": -most} | buyer),
        ("seller", {"utility": {"price": {0: 0, top: top}}, "reservation": least}),
    ]
    issues = {"price": {"from": 0, "to": top, "step": step}}
    verdict = moot.run(
        {"protocol": "bargaining", "issues": issues, "agents": dict(agents[::order])}
    )
    assert verdict.ok, verdict.faults
    return verdict.outcome and verdict.outcome["proposal"]["price"]


@pytest.mark.parametrize("order", [1, -1])
def test_a_price_is_found_in_a_narrow_zone_and_a_wide_one_is_shared(order):
    assert 431_207 <= float(price_agreed(461_219, 431_207, order=order)) <= 461_219
    assert price_agreed(43.20, 43.21, top=100, order=order) is None
    assert 38 <= float(price_agreed(70, 30, top=100, order=order)) <= 62


def test_a_secret_value_of_a_range_is_not_agreed_to():
    assert price_agreed(59, 41, top=100, step=10) == "50"
    assert price_agreed(59, 41, top=100, step=10, secret="50") is None


def test_nobody_offers_or_takes_less_than_its_reservation_value():
    random = Random(0)
    for _ in range(12):
        issues = {
            "x": {"from": 0, "to": 7, "step": random.choice([None, 0.3, 1])},
            "y": {"from": "2030-01-01", "to": "2030-12-31"},
        }
        points = {"x": [0, 2.5, 7], "y": ["2030-01-01", "2030-03-09", "2030-12-31"]}
        agents = {
            name: {
                "utility": {i: {p: random.random() for p in row} for i, row in points.items()},
                "reservation": random.uniform(0.5, 1.2),
            }
            for name in "abc"[: random.randint(2, 3)]
        }
        data = {"protocol": "bargaining", "issues": issues, "settings": {"rounds": 5}}
        scenario = moot.load(data | {"agents": agents})
        verdict = moot.run(scenario)
        assert verdict.ok, verdict.faults
        for m in verdict.moves:
            if m.act in ("offer", "accept"):
                brief = scenario.briefs[m.by]
                worth = Utility(scenario.terms.issues, brief.utility)(m.proposal)
                assert worth >= brief.reservation - 1e-9


def test_a_belief_shifts_what_a_range_is_worth():
    data = moot.load(VAN).written()
    data["agents"]["dealer"] |= {"reservation": 5000, "beliefs": "prices_rising"}
    data["agents"]["baker"]["when"] = {
        "prices_rising": {"utility": {"price": {18000: 0, 24000: 4000}}}
    }
    assert moot.run(data).outcome is None
    data["agents"]["dealer"]["appeals"] = {"prices_rising": "self-interest"}
    assert moot.run(data).outcome


def test_ranges_conform():
    assert not list(moot.load(VAN).hints())
    assert "accept" in check_protocol(VAN, games=3, xmpp=False).acts
