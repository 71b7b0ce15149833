from pathlib import Path
from random import Random
from statistics import fmean

import pytest

import moot
from benchmarks.bargaining import Event, knowing_the_discount, price_zones, round_robin
from benchmarks.holdouts import HOLDOUTS, Holdout, Rejecter
from moot.studies import study
from moot.studies.bargaining import contract
from moot_agents.bargaining.utility import Utility
from moot_protocols.bargaining import Move
from tests.bargaining.haggling import EXAMPLES

CASES = Path(__file__).with_name("cases")


def price(buyer=(), seller=(), order=1, strategy=None, **settings):
    """A dialogue over a price from 0 to 100, in which each side gains by any deal."""
    agents = [
        ("buyer", {"utility": {"price": {0: 100, 100: 0}}, "reservation": -1} | dict(buyer)),
        ("seller", {"utility": {"price": {0: 0, 100: 100}}, "reservation": -1} | dict(seller)),
    ]
    data = {"protocol": "bargaining", "issues": {"price": {"from": 0, "to": 100, "step": 1}}}
    data |= {"agents": dict(agents[::order]), "settings": settings}
    verdict = moot.run(data, strategies=strategy and {"seller": strategy})
    assert verdict.ok and verdict.finished, verdict.faults
    return verdict


def agreed(verdict):
    return int(verdict.outcome["proposal"]["price"])


def bids(verdict):
    return [int(m.proposal["price"]) for m in verdict.moves if (m.by, m.act) == ("buyer", "offer")]


class Asking(moot.Strategy):
    """Asks 100, and `step` less in each round. It accepts nothing below that."""

    step = 0

    def choose(self, dialogue):
        if not dialogue.moves or dialogue.deal:
            return Move(by=self.name, act="close" if dialogue.deal else "open")
        asked = 100 - self.step * len(dialogue.information[self.name].offers)
        if dialogue.table and int(dialogue.table.proposal["price"]) >= asked:
            return Move(by=self.name, act="accept")
        if dialogue.rounds_left(self.name):
            return Move(by=self.name, act="offer", proposal={"price": asked})
        return Move(by=self.name, act="reject") if dialogue.table else None


@pytest.mark.parametrize("order", [1, -1])
def test_a_seller_that_merely_holds_out_gets_no_more_than_half(order):
    data = moot.load(CASES / "firm-seller.yaml").written()
    data["agents"] = dict([*data["agents"].items()][::order])
    assert agreed(moot.run(data)) <= 30
    assert agreed(price(seller={"concession": 0.25}, order=order)) <= 50


@pytest.mark.parametrize("order", [1, -1])
def test_a_narrow_zone_is_found(order):
    data = moot.load(CASES / "narrow-zone.yaml").written()
    data["agents"] = dict([*data["agents"].items()][::order])
    deal = moot.run(data).outcome["proposal"]
    for brief in data["agents"].values():
        assert Utility(data["issues"], brief["utility"])(deal) >= brief["reservation"]


@pytest.mark.parametrize("order", [1, -1])
def test_it_gives_in_to_a_hardliner_only_at_the_last_and_only_if_that_pays(order):
    verdict = price({"reservation": -50}, order=order, strategy=Asking)
    assert max(bids(verdict)[:-1]) <= 75 and bids(verdict) == sorted(bids(verdict))
    assert agreed(verdict) == 100 and verdict.dialogue.round == 20
    assert price({"reservation": 1}, order=order, strategy=Asking).outcome is None


def test_concessions_earn_concessions_once_they_slow_or_have_run_out():
    firm, steady = (bids(price({"reservation": 40}, strategy=Asking.given(step=s))) for s in (0, 2))
    slowing = bids(price({"reservation": 40}, {"reservation": 62}))
    assert max(firm) <= 45 and steady[17] <= 45
    assert 55 < steady[-1] < 60 and 55 < slowing[17] < 60


@pytest.mark.parametrize(("concession", "most"), [(1, 35), (3, 20)])
def test_it_waits_for_one_that_concedes_to_the_clock(concession, most):
    assert agreed(price(seller={"concession": concession})) <= most


def test_concession_keeps_to_its_curve():
    verdict = price({"concession": 2, "reservation": 0}, strategy=Asking, rounds=11)
    assert bids(verdict) == [100 - left**2 for left in range(10, 0, -1)]


@pytest.mark.parametrize("settings", [{"rounds": 2}, {"rounds": 5}, {"max_moves": 15}])
def test_it_closes_under_any_deadline(settings):
    assert 30 <= agreed(price(**settings)) <= 70


def test_one_round_is_enough_for_a_deal():
    assert price(rounds=1).outcome


def test_it_does_not_go_round_its_failed_offers():
    tenant = {"rent": {800: 10, 850: 5}, "lease": {"short": 0, "long": 1}}
    landlord = {"rent": {800: 0, 850: 5}, "lease": {"short": 0, "long": 4}}
    agents = {"tenant": {"utility": tenant}, "landlord": {"utility": landlord, "reservation": 9}}
    issues = {"rent": [800, 850], "lease": ["short", "long"]}
    moves = moot.run({"protocol": "bargaining", "issues": issues, "agents": agents}).moves
    offered = [tuple(m.proposal.values()) for m in moves if (m.by, m.act) == ("tenant", "offer")]
    assert len(offered) > 10 and offered.count(("800", "short")) <= 1


def test_a_discount_makes_it_settle_sooner_and_is_taken_from_its_gain():
    hasty = price({"discount": 0.9}, {"discount": 0.9})
    round = hasty.dialogue.round
    assert round <= 6 < price().dialogue.round and 40 <= agreed(hasty) <= 60
    worth = (101 - agreed(hasty)) * 0.9 ** (round - 1) - 1
    account = hasty.accounts(private=True)["buyer"][0]
    assert f"worth {worth:.4g} to buyer, discounted to round {round}" in account


@pytest.mark.parametrize("order", [1, -1])
def test_a_discount_does_not_give_the_zone_to_a_patient_party(order):
    assert agreed(price({"discount": 0.9, "reservation": 35}, {"reservation": 30}, order)) <= 53


def test_it_comes_back_to_an_old_offer_that_the_other_may_not_repeat():
    assert all(moot.run(CASES / "hasty-seller.yaml", seed=seed).outcome for seed in range(2))


def test_it_gains_by_knowing_its_discount():
    row = knowing_the_discount(Random(1), 0.9, count=2)
    assert float(row.moot) > float(row.peer.split()[0]) + 0.05


def test_a_discount_that_looks_like_a_rate_draws_a_hint():
    data = moot.load(EXAMPLES / "van.yaml").written()
    data["agents"]["baker"]["discount"] = 0.05
    [(_, hint)] = moot.load(data).hints()
    assert "write 0.95" in hint


def test_each_utility_is_in_the_private_account_and_nowhere_else():
    verdict = moot.run(EXAMPLES / "supplier.yaml", strategies="offers-only")
    assert [lines[0] for lines in verdict.accounts(private=True).values()] == [
        "With no deal, plant is left with 8.",
        "With no deal, supplier is left with 5.5.",
    ]
    assert "is left with" in verdict.export("html", private=True)
    for public in (verdict.to_json(), verdict.explain(), verdict.export("html")):
        assert "is left with" not in public


def test_against_itself_it_ends_near_the_front_and_the_nash_point():
    fix = {"force": 0, "reservation": 0, "issues": 4}
    runs = study("bargaining", strategies="default", fix=fix, count=8, workers=1, resume=False).runs
    assert all(run["decided"] for run in runs)
    # Loose, for so few runs: the benchmark has the figures.
    assert fmean(run["pareto_distance"] for run in runs) < 0.015
    assert fmean(run["nash_distance"] for run in runs) < 0.15


def test_it_does_better_than_any_clock_against_agents_that_go_by_the_clock():
    random = Random(0)
    contracts = [contract(random, issues=4, reserve=0.1, force=0) for _ in range(3)]

    def worth(data, own, theirs):
        buyer, seller = data["agents"].values()
        agents = {"buyer": buyer | {"concession": own}, "seller": seller | {"concession": theirs}}
        deal = moot.run(data | {"agents": agents}).outcome["proposal"]
        return Utility(data["issues"], buyer["utility"])(deal)

    default, *clocks = (
        fmean(worth(data, own, theirs) for data in contracts for theirs in (0.25, 1))
        for own in (None, 0.25, 1)
    )
    assert default > max(clocks) + 0.03


class Answering(moot.Strategy):
    """Accepts 30 or more, rejects the rest, and makes no offer."""

    change = None

    def choose(self, dialogue):
        if not dialogue.moves or dialogue.deal:
            return Move(by=self.name, act="close" if dialogue.deal else "open")
        if dialogue.demand:
            return None
        if not dialogue.table:
            return Move(by=self.name, act="request", proposal={})
        if int(dialogue.table.proposal["price"]) >= 30:
            return Move(by=self.name, act="accept")
        return Move(by=self.name, act="reject", change=self.change)


@pytest.mark.parametrize("change", [None, "price"])
@pytest.mark.parametrize("order", [1, -1])
def test_it_concedes_to_a_party_that_only_accepts_or_rejects(order, change):
    verdict = price({"reservation": 30}, order=order, strategy=Answering.given(change=change))
    assert 30 <= agreed(verdict) <= 37 and bids(verdict) == sorted(bids(verdict))


@pytest.mark.parametrize("order", [1, -1])
def test_a_discount_settles_a_narrow_zone_soon_after_its_deadline(order):
    hasty = {"discount": 0.9, "reservation": 48}
    verdict = price(hasty, hasty, order)
    assert verdict.outcome and verdict.dialogue.round <= 8


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("rounds", [1, 5, 20])
def test_it_takes_the_last_word_from_a_party_that_has_not_moved(order, rounds):
    verdict = price({"reservation": 20}, {"reservation": 10}, order, Holdout, rounds=rounds)
    assert 10 <= agreed(verdict) <= 60


def test_its_last_offer_does_not_give_its_reservation_value_away():
    kept = []
    for most in range(60, 70):
        verdict = price({"reservation": 100 - most}, {"reservation": 99}, 1, Rejecter, rounds=2)
        kept.append((most - bids(verdict)[-1]) / most)
    assert min(kept) > 0.2 and max(kept) - min(kept) > 0.08


def test_the_targets_on_price_zones():
    closes, first, kept = price_zones(Random(1), count=12, rounds=8)
    assert closes.met and kept.met
    assert 30 < float(first.moot.rstrip("%")) < 70  # loose, for so few zones


def test_it_is_first_among_holdouts_that_take_anything_at_the_deadline():
    assert next(iter(round_robin(Random(1), Event("", 2, rounds=10, pool=HOLDOUTS)))) == "default"


def test_a_long_negotiation_is_closed_too():
    assert 35 <= agreed(price({"reservation": 30}, {"reservation": 30}, rounds=100)) <= 65
