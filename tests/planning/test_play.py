"""What agents foresee, infer and achieve, against whole dialogues under the referee."""

from random import Random

import pytest

import moot
from moot.studies.planning import dishes, kitchen
from moot_agents.planning import Planner
from tests.planning.domains import (
    case,
    example,
    first_utilities,
    random_domain,
    said,
    with_right_estimates,
)
from tests.planning.play import every_world, first_moves_in_play, mean_utility


@pytest.mark.parametrize("revision", ["dry-land", "pruning"])
@pytest.mark.parametrize(("name", "utility"), [("handover", 85), ("better-hands", 100)])
def test_the_turn_comes_back(name, utility, revision):
    verdict = moot.run(case(name, revision=revision))
    assert said(verdict)[-2:] == ["ben: defer", "ann: do swap_tube"]
    assert len(verdict.moves) == 3 or revision == "pruning"
    assert verdict.to_dict()["utility"] == utility


@pytest.mark.parametrize("rewards", [(0, 0), (100, 60), (60, 100)])
def test_a_plan_is_finished_by_the_better_of_those_who_can(rewards):
    """With no reward it would be cheaper to stop, but the plan is what the agents are there for."""
    data = case("handover", lookahead=0)
    data["facts"]["has_tube"] = "ann"
    data["rules"]["patch_tube"] |= {"cost": 20, "reward": rewards[0]}
    data["rules"]["swap_tube"] |= {"cost": 30, "reward": rewards[1], "precondition": "has_tube"}
    data["agents"]["ann"]["beliefs"] |= {"1": {"has_tube": True}, "3": {"has_tube": 0.5}}
    data["agents"]["ben"]["beliefs"] |= {"2": {"has_tube": 0.5}}
    for _, world in every_world(moot.load(data)):
        ann, ben = (brief.beliefs[1] for brief in world.briefs.values())
        nets = [rewards[0] - 20] * int(ben["has_patch"]) + [rewards[1] - 30] * int(ann["has_tube"])
        result = moot.run(world).to_dict()
        assert (result["complete"], result["utility"]) == (bool(nets), max(nets, default=0) - 5)


@pytest.mark.parametrize("revision", ["dry-land", "pruning"])
def test_a_plan_that_cannot_be_finished_goes_on_only_while_it_pays(revision):
    data = case("doomed", revision=revision)
    verdict = moot.run(data)
    assert (said(verdict)[0], verdict.outcome) == ("ben: tell-false has_cement", None)
    assert verdict.to_dict()["utility"] == -14
    data["settings"]["lookahead"] = 0
    data["rules"]["dig"]["by"] = "ben"
    assert said(moot.run(data)) == ["ben: stop"]
    data["rules"]["dig"]["reward"] = 60
    assert moot.run(data).outcome == ["dig"]


def right_estimates(count):
    for seed in range(count):
        yield with_right_estimates(kitchen(Random(seed), facts=2, courses=2))
        yield with_right_estimates(random_domain(seed, 2, revision="dry-land"))


@pytest.mark.parametrize("revision", ["dry-land", "pruning"])
def test_each_forecast_is_the_mean_of_what_happens(revision):
    for number, data in enumerate(
        (case("silence"), example("planning/propose"), *right_estimates(3))
    ):
        data["settings"] |= {"revision": revision}
        forecast = first_utilities(data)
        assert first_moves_in_play(data, only=forecast) == pytest.approx(forecast), number


def test_a_speaker_foresees_how_a_surprise_is_explained():
    """The partner wrongly takes the cook to be nearly sure of fruit, and the cook knows that."""
    data = example("planning/pass")
    data["agents"]["cook"]["beliefs"]["4"] = {"fruit": 0.9}
    data["agents"]["partner"]["beliefs"]["3"] = {"fruit": 0.9}
    forecast = first_utilities(data)
    assert first_moves_in_play(data, only=forecast) == pytest.approx(forecast)
    assert (forecast["ask-autonomous fruit"], forecast["ask-forced fruit"]) == (205.2, 202.5)


class Watched(Planner):
    """Records each fact of its partner's on which it is certain."""

    def hear(self, move, dialogue):
        super().hear(move, dialogue)
        facts, nest = self.terms.game.facts, self.mind.nest
        estimates = zip(facts.held[1 - nest.seat], nest.level(2).probabilities, strict=True)
        partner = self.terms.other(self.name)
        self.certain.update((partner, fact, p) for fact, p in estimates if p in (0, 1))


def test_with_right_estimates_dry_land_settles_nothing_false_and_never_loses_to_pruning():
    gains = []
    for number, data in enumerate((case("silence"), case("either"), *right_estimates(12))):
        mean = 0
        for chance, world in every_world(moot.load(data)):
            certain = set()
            verdict = moot.run(world, strategies=Watched.given(certain=certain))
            assert verdict.ok
            assert all(world.briefs[who].beliefs[1][fact] == p for who, fact, p in certain), number
            mean += chance * verdict.to_dict()["utility"]
        data["settings"]["revision"] = "pruning"
        gains.append(mean - mean_utility(data))
    assert min(gains) > -1e-6 and max(gains) > 1


def chores(count):
    """Each job can be done in two ways, and only ben knows which is wanted: seldom the second."""
    facts, rules = [f"odd{n}" for n in range(count)], {}
    for n, fact in enumerate(facts):
        rules[f"job{n}"] = {"by": "ann", "decomposition": [[f"usual{n}"], [f"special{n}"]]}
        rules[f"usual{n}"] = {"reward": {f"~{fact}": 100}}
        rules[f"special{n}"] = {"reward": {fact: 100}}
    rules["day"] = {"decomposition": [[f"job{n}" for n in range(count)]]}
    estimates = dict.fromkeys(facts, 0.2)
    return {
        "protocol": "planning",
        "plan": "day",
        "facts": dict.fromkeys(facts, "ben"),
        "rules": rules,
        "agents": {
            "ben": {"beliefs": {1: dict.fromkeys(facts, True), 3: estimates}},
            "ann": {"beliefs": {2: estimates}},
        },
    }


def test_an_agent_tells_all_that_matters_and_no_more():
    data = chores(6)
    verdict = moot.run(data)
    assert (len(verdict.moves[0].facts), verdict.to_dict()["utility"]) == (6, 540)
    data["agents"]["ben"]["beliefs"][1]["odd1"] = False
    data["agents"]["ben"]["secret"] = "odd4"
    assert said(moot.run(data))[0] == "ben: tell odd0, odd2, odd3, odd5"


def test_seven_dishes_at_a_lookahead_of_four():
    data = dishes(Random(0), count=7, lookahead=4)
    likes = data["agents"]["partner"]["beliefs"][1]
    best = max(
        sum(amount for when, amount in rule["reward"].items() if likes.get(when, True))
        for name, rule in data["rules"].items()
        if name != "dinner"
    )
    result = moot.run(data).to_dict()
    assert (result["reward"], result["talk_cost"]) == (best, 14)


def test_shortfall_is_what_knowing_everything_would_add():
    results = moot.study(case("silence"), measures=["utility", "shortfall"], workers=1)
    assert [(run["utility"], run["shortfall"]) for run in results.runs] == [(181, 8)]
