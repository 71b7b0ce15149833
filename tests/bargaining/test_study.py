from itertools import product
from math import dist, prod
from operator import ge, sub
from random import Random
from statistics import fmean

import pytest

import moot
from moot.files.scenario import load
from moot.studies import study
from moot.studies.bargaining import contract, scorable
from moot.studies.outcome_space import OutcomeSpace
from moot_agents.bargaining import Ramping
from moot_agents.bargaining.mind import TRUST_COSTS
from moot_agents.bargaining.utility import Utility
from tests.bargaining.haggling import EXAMPLES, terms


@pytest.mark.parametrize(("parties", "seed"), [*product((2, 3), range(3))])
def test_the_distances_are_those_among_the_listed_outcomes(parties, seed):
    data = scorable(Random(seed), parties=parties, issues=4, values=3, feasible=0.2)
    issues, briefs = data["issues"], data["agents"].values()
    utilities = [Utility(issues, brief["utility"]) for brief in briefs]
    floors = [brief["reservation"] for brief in briefs]
    outcomes = [dict(zip(issues, values, strict=True)) for values in product(*issues.values())]
    points = [tuple(utility(outcome) for utility in utilities) for outcome in outcomes]
    front = [p for p in points if not any(q != p and all(map(ge, q, p)) for q in points)]
    rational = [point for point in points if all(map(ge, point, floors))]
    nash = max(rational, key=lambda point: prod(map(sub, point, floors)))
    assert len(rational) == round(0.2 * len(outcomes))
    for outcome, point in [*zip(outcomes, points, strict=True)][::8]:
        space = OutcomeSpace(issues, utilities, outcome)
        assert space.pareto_distance() == pytest.approx(min(dist(point, p) for p in front))
        assert space.nash_distance(floors) == pytest.approx(dist(point, nash))
    assert space.nash_distance([2] * parties) is None


def test_the_nash_point_of_a_range_lies_between_its_points():
    issues = terms(issues={"price": {"from": 0, "to": 100}}).issues
    pair = [Utility(issues, {"price": {"0": a, "100": 100 - a}}) for a in (0, 100)]
    space = OutcomeSpace(issues, pair, {"price": "33.3"})
    assert space.pareto_distance() == 0
    assert space.nash_distance([20, 0]) == pytest.approx((60 - 33.3) * 2**0.5)


def test_a_generated_contract_draws_no_hint_and_runs_from_0_to_1():
    data = contract(Random(0))
    utility = Utility(data["issues"], data["agents"]["buyer"]["utility"])
    assert (utility.worst, utility.best) == pytest.approx((0, 1))
    assert not list(load(data).hints())


def test_the_shipped_study_finds_what_the_manual_says():
    part = {"strategies": ["ramping", "strongest-first", "offers-only"], "count": 24}
    part["fix"] = {"concession": 3}
    results = study("ramping", **part, vary={"initial_trust": [0.9]}, workers=1, resume=False)
    assert not results.failures
    strongest = results.condition("strongest-first").differences
    assert strongest["moves"].mean < 0 and strongest["trust"].high < 0
    assert results.condition("offers-only").differences["decided"].high < 0


def test_with_equal_trust_costs_strongest_first_keeps_more_trust(monkeypatch):
    mean = fmean(TRUST_COSTS.values())
    for kind in TRUST_COSTS:
        monkeypatch.setitem(TRUST_COSTS, kind, mean)
    part = {"strategies": ["ramping", "strongest-first"], "count": 10, "fix": {"concession": 3}}
    results = study("ramping", **part, vary={"initial_trust": [0.9]}, workers=1, resume=False)
    assert results.condition("strongest-first").differences["trust"].low > 0


def test_the_measures_of_a_known_negotiation():
    strategies = ["offers-only", "ramping"]
    results = study(EXAMPLES / "supplier.yaml", strategies=strategies, rotate=False, workers=1)
    silent, arguing = results.runs
    assert (silent["decided"], silent["pareto_distance"]) == (False, None)
    assert (silent["utility"], silent["trust"]) == ((8 + 5.5) / 2, 0.8)
    assert arguing["trust"] == pytest.approx(0.8 * (0.9 + 0.99 * 0.9) / 2)
    assert arguing["utility"] == pytest.approx(((6 + 0 + 3 + 1) + (8 + 0 - 1 - 0.5)) / 2)


class Wrapper(moot.Strategy):
    """Plays as `ramping` does, but shows the study no mind."""

    def setup(self):
        inner = Ramping(self.name, self.terms, self.brief, self.seed)
        self.hear, self.choose = inner.hear, inner.choose


def test_any_strategy_can_be_measured():
    results = study("bargaining", strategies=["ramping", Wrapper], count=2, workers=1, resume=False)
    differences = results.condition("Wrapper").differences
    assert not results.failures and {d.mean for d in differences.values()} == {0}
