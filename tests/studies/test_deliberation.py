"""The generator and measures of the deliberation study."""

from random import Random
from types import SimpleNamespace

import pytest

import moot
from moot.studies.deliberation import measures, scattered
from moot.studies.kit import Run
from moot_protocols.deliberation import Move
from tests.runtime.support import ROOT
from tests.studies.helpers import Silent, study

# Ann's case for the boat is flawed, and only Ben knows it. Pooled, the boat is worth 1 and 0,
# and the train 5 and 4.
TRIP = {
    "protocol": "deliberation",
    "goal": "arrive",
    "agents": {
        "ann": {
            "options": "boat",
            "goals": {"arrive": 5, "view": 1},
            "beliefs": ["boat => arrive", "boat => view"],
        },
        "ben": {
            "options": "train",
            "goals": {"arrive": 4},
            "beliefs": ["storm", "storm => ~(boat => arrive)", "train => arrive"],
        },
    },
}


@pytest.mark.parametrize(
    ("strategy", "utility", "regret", "pareto"),
    [("vote-only", 1, 8, False), ("default", 9, 0, True), (Silent, 0, 9, False)],
)
def test_an_outcome_is_judged_on_pooled_knowledge(strategy, utility, regret, pareto):
    [row] = study(TRIP, strategies=strategy, rotate=False).runs
    assert (row["utility"], row["regret"], row["pareto"]) == (utility, regret, pareto)
    assert row["own_utility"] == utility / 2


def test_an_option_that_fails_the_mutual_goal_is_not_right_however_much_it_pleases():
    ann = TRIP["agents"]["ann"] | {"goals": {"arrive": 5, "view": 100}}
    trip = TRIP | {"agents": TRIP["agents"] | {"ann": ann}}
    design = {"rotate": False, "measures": ["outcome", "right"]}
    runs = study(trip, strategies=["vote-only", "default"], **design).runs
    assert [(row["outcome"], row["right"]) for row in runs] == [("boat", False), ("train", True)]


@pytest.mark.parametrize(
    "buyer",
    [
        {"goals": {"cost(?p)": "-1 * ?p", "ok": 100}, "beliefs": "?v & price(?v, ?p) => cost(?p)"},
        {"worth": "-price", "requires": {"has a price": "price > 0"}},
    ],
    ids=["goals", "requirements"],
)
@pytest.mark.parametrize("option", ["acme", "birch", "cedar"])
def test_an_option_with_no_price_is_not_the_cheapest(buyer, option):
    prices = {"acme": "", "birch": 95, "cedar": 99}
    finance = {"tables": [[{"vendor": vendor, "price": price} for vendor, price in prices.items()]]}
    agents = {"buyer": buyer | {"options": list(prices)}, "finance": finance}
    terms = {"protocol": "deliberation", "goal": "ok", "agreed": "?v => ok"}
    run = Run(moot.load(terms | {"agents": agents}), SimpleNamespace(outcome=option), (), dict)
    assert measures.right(run) is (option == "birch")
    assert (measures.regret(run) > 0) is (option != "birch")


def test_disclosure_counts_what_its_holder_spoke():
    results = study(TRIP, strategies=["vote-only", "advocate"], rotate=False)
    voting, arguing = results.runs
    spoken = {formula for move in results.replay(arguing).moves for formula in move.because}
    assert "storm" in spoken
    assert "boat => view" not in spoken
    assert (voting["disclosed"], arguing["disclosed"]) == (0, len(spoken) / 5)


def test_sharing_changes_who_knows_what_and_not_what_is_true():
    def knowledge(shared):
        briefs = moot.load(scattered(Random(1), shared=shared)).briefs.values()
        return [set(brief.beliefs) for brief in briefs]

    apart, together = knowledge(0), knowledge(1)
    everything = set().union(*apart)
    assert sum(map(len, apart)) == len(everything)
    assert together == [everything] * 4


def test_arguing_pays():
    results = study(count=25, strategies=["vote-only", "default"], rotate=False, fix={"shared": 0})
    assert results.condition("default").differences["utility"].low > 0


def test_what_the_default_agents_still_lose_is_lost_in_the_vote():
    design = {"strategies": "default", "rotate": False, "measures": "right"}
    results = study(count=30, vary={"outcome": ["status", "utility"]}, **design)
    by_rankings, by_scores = (c.estimates["right"].mean for c in results.conditions)
    assert by_rankings < by_scores == 1


@pytest.mark.parametrize("name", ["vendors", "meeting"])
def test_a_choice_by_requirements_and_worth_is_judged_on_the_pooled_tables(name):
    scenario = moot.load(ROOT / "examples" / name / f"{name}.yaml")

    def judged(**strategies):
        run = Run(scenario, moot.run(scenario, strategies=strategies), list(scenario.briefs), dict)
        return measures.right(run), measures.regret(run) > 0, measures.idle(run)

    class Hasty(moot.Strategy):
        def choose(self, dialogue):
            move = Move(by=self.name, act="propose", about=self.brief.options[0])
            return move if dialogue.is_legal(move) else None

    lister, *others = scenario.briefs
    assert judged() == (True, False, 0)
    assert judged(**dict.fromkeys(others, moot.Strategy), **{lister: Hasty}) == (False, True, 0)
