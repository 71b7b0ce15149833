from itertools import product
from random import Random

import pytest

import moot
from moot.files.scenario import load
from moot.studies import study
from moot.studies.bargaining import contract, pareto_front
from moot_agents.bargaining import Ramping
from moot_agents.bargaining.utility import Utility
from tests.bargaining.haggling import EXAMPLES


@pytest.mark.parametrize("seed", range(5))
def test_the_front_is_that_of_the_listed_outcomes(seed):
    data = contract(Random(seed), issues=4, values=3)
    issues = data["issues"]
    first, second = (Utility(issues, brief["utility"]) for brief in data["agents"].values())
    outcomes = [dict(zip(issues, values, strict=True)) for values in product(*issues.values())]
    points = {(first(outcome), second(outcome)) for outcome in outcomes}
    front = [p for p in points if not any(q != p and q[0] >= p[0] and q[1] >= p[1] for q in points)]
    found = pareto_front(first, second)
    assert len(found) == len(front)
    for point, expected in zip(found, sorted(front, reverse=True), strict=True):
        assert point == pytest.approx(expected)
    assert (first.worst, first.best) == pytest.approx((0, 1))
    assert not list(load(data).hints())


def test_the_shipped_study_finds_what_the_manual_says():
    part = {"strategies": ["ramping", "strongest-first", "offers-only"], "count": 24}
    results = study("ramping", **part, vary={"initial_trust": [0.9]}, workers=1, resume=False)
    assert not results.failures
    strongest = results.condition("strongest-first").differences
    assert strongest["moves"].high < 0 and strongest["trust"].high < 0
    assert results.condition("offers-only").differences["deals"].high < 0


def test_the_measures_of_a_known_negotiation():
    strategies = ["offers-only", "ramping"]
    results = study(EXAMPLES / "supplier.yaml", strategies=strategies, rotate=False, workers=1)
    silent, arguing = results.runs
    assert (silent["deals"], silent["pareto_distance"]) == (False, None)
    assert (silent["utility"], silent["trust"]) == ((8 + 5.5) / 2, 0.8)
    assert arguing["trust"] == pytest.approx(0.8 * (1 + 0.99 * 0.9) / 2)
    assert arguing["utility"] == pytest.approx(((6 + 0 + 3 + 1) + (8 + 0 - 1 - 0.5)) / 2)


class Wrapper(moot.Strategy):
    """Plays as `ramping` does, but shows the study no mind."""

    def setup(self):
        inner = Ramping(self.name, self.terms, self.brief)
        self.hear, self.choose = inner.hear, inner.choose


def test_any_strategy_can_be_measured():
    results = study("bargaining", strategies=["ramping", Wrapper], count=5, workers=1, resume=False)
    differences = results.condition("Wrapper").differences
    assert not results.failures and {d.mean for d in differences.values()} == {0}
