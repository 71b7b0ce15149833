"""Whole dialogues between the built-in strategies."""

import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path
from random import Random
from statistics import fmean
from types import SimpleNamespace

import pytest

import moot
from moot.studies.exchange import contested, cost, excess_cost, pilotti
from moot_agents.exchange import STRATEGIES
from moot_protocols.exchange.moves import CRITICISED
from tests.exchange.oracle import cost_of, costs_of_deals, has_deal, is_deal, objects, plan, tangle

EXAMPLES = Path(__file__).parents[2] / "examples"
HOME = EXAMPLES / "home.yaml"
DEAL = {"ann": ["screw", "screw & screwdriver -> hang_mirror"], "ben": ["nail"]}


def scenario(ann, ben):
    return {"protocol": "exchange", "agents": {"ann": ann, "ben": ben}}


@pytest.mark.parametrize("xmpp", [False, True])
def test_fc_agents_open_as_in_the_paper_and_reach_its_deal(xmpp):
    verdict = moot.run(HOME, strategies="fc", xmpp=xmpp)
    assert verdict.ok and verdict.outcome == DEAL and len(verdict.moves) <= 5
    assert verdict.moves[:2] == moot.judge(EXAMPLES / "home.dialogue.yaml").moves[:2]
    assert moot.judge(verdict.to_dict()).ok
    assert ("ann", 2, "lost") in {(note.agent, note.after, note.kind) for note in verdict.notes}


def test_the_default_finds_a_deal_exactly_when_there_is_one():
    random, seen = Random(0), Counter()
    for _ in range(1200):
        data = tangle(random, goals=random.choice([1, 1, 2, 3]))
        verdict = moot.run(data)
        assert verdict.ok and verdict.finished, data
        assert is_deal(data, verdict.outcome) if verdict.outcome else not has_deal(data), data
        seen[verdict.moves[-1].act] += 1
    assert min(seen["accept"], seen["withdraw"]) > 300


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("planner", ["ann", "ben"])
@pytest.mark.parametrize("believed", [[], ["car"]])
def test_the_default_trades_the_cheaper_of_two_things_that_serve(order, planner, believed):
    ann = {"goals": "trip", "has": ["car -> trip", "nail"], "thinks_other_has": believed}
    ben = {"goals": "picture", "has": ["car", "bike", "nail -> picture"]}
    agents = dict([("ann", ann), ("ben", ben)][::order])
    agents[planner]["has"].append("bike -> trip")
    data = {"protocol": "exchange", "costs": {"car": 10000, "bike": 5}, "agents": agents}
    his = ["bike"] if planner == "ann" else ["bike", "bike -> trip"]
    assert moot.run(data).outcome == {"ann": ["nail"], "ben": his}
    if planner == "ben":  # he need not rely on her to ask for less
        assert moot.run(data, strategies={"ann": "fc"}).outcome["ben"] == his


def test_a_cheaper_deal_that_fails_does_not_cost_the_one_in_hand():
    ann = {"goals": "trip", "has": ["car -> trip"]}
    ben = {"has": ["car", "bike", "bike & helmet -> trip"]}
    for limit in (3, 4, 5, 100):
        data = scenario(ann, ben) | {"costs": {"car": 99}, "settings": {"max_moves": limit}}
        assert moot.run(data).outcome == {"ann": [], "ben": ["car"]}


def test_no_deal_is_cheaper_for_one_default_agent_and_as_cheap_for_the_other():
    random, choices = Random(4), 0
    while choices < 150:
        data = tangle(random, things=5, goals=1)
        ann, ben = (set(brief["has"]) for brief in data["agents"].values())
        if not objects(ann & ben) and (outcome := moot.run(data).outcome):
            hers, his = (cost_of(data, gift) for gift in outcome.values())
            costs = costs_of_deals(data)
            assert [(a, b) for a, b in costs if a <= hers and b <= his] == [(hers, his)], data
            choices += 1


def test_the_study_measures_a_deal_against_the_cheapest():
    random, excesses = Random(5), []
    while len(excesses) < 15:
        data = tangle(random, things=4, goals=2, plans=2)
        if (verdict := moot.run(data, strategies="fc")).outcome:
            run = SimpleNamespace(verdict=verdict, scenario=moot.load(data))
            assert cost(run) == sum(cost_of(data, gift) for gift in verdict.outcome.values())
            assert excess_cost(run) == cost(run) - min(map(sum, costs_of_deals(data)))
            excesses.append(excess_cost(run))
    assert any(excesses)


def test_the_default_shares_more_plans_than_one_move_holds():
    plans = [plan(["key", f"{'long_name_' * 9}{n}"], "g") for n in range(600)]
    verdict = moot.run(scenario({"goals": "g"}, {"goals": "h", "has": [*plans, "key", "key -> h"]}))
    assert verdict.ok and verdict.outcome is None
    assert verdict.dialogue.said["ben"].has.keys() >= set(plans)


@pytest.mark.parametrize("guess", ["own", "right", "none"])
def test_the_default_is_brief_and_discreet_on_the_papers_scenarios(guess):
    options = {"count": 60, "fix": {"guess": guess}, "workers": 1, "resume": False}
    rows = moot.study("pilotti", strategies=["default", "fc"], **options).runs

    def mean(strategy, measure):
        values = [row[measure] for row in rows if row["strategy"] == strategy]
        return fmean(value for value in values if value is not None)

    assert mean("default", "decided") == 1
    assert mean("default", "excess_cost") == 0 < mean("fc", "excess_cost")
    assert mean("default", "utterances") <= 3.5
    assert mean("default", "disclosed") <= mean("fc", "disclosed")


def with_decoys(random):
    """The paper's kind, with no beliefs, and plans for two goals that nobody has."""
    data = pilotti(random, believed=0, guess="none").written()
    for number, goal in enumerate(["d1", "d1", "d2", "d2"]):
        things = [f"x{number}_{n}" for n in range(random.randint(2, 5))]
        for part in (*things, plan(things, goal)):
            data["agents"][random.choice(["ann", "ben"])].setdefault("has", []).append(part)
    return data


def test_decoy_plans_do_not_slow_the_default():
    random = Random(0)
    verdicts = [moot.run(with_decoys(random)) for _ in range(100)]
    assert all(verdict.outcome for verdict in verdicts)
    assert sum(len(verdict.moves) for verdict in verdicts) <= 310


def test_a_plan_in_hand_goes_before_one_that_is_only_believed_in():
    ann = {"goals": "g", "has": "a & b & c -> g", "thinks_other_has": ["d", "d -> g"]}
    assert moot.run(scenario(ann, {"goals": "h"})).moves[0].get == ("a", "b", "c")


def test_the_study_agrees_with_the_paper_and_differs_from_it_where_the_manual_says():
    names = ["pj", "nj", "pc1", "pc2", "fc"]
    results = moot.study("pilotti", strategies=names, rotate=False, workers=1, resume=False)
    pj, nj, pc1, pc2, fc = (
        {measure: estimate.mean for measure, estimate in condition.estimates.items()}
        for condition in results.conditions
    )
    lengths = [row["utterances"] for row in (nj, pj, pc1, pc2, fc)]
    assert lengths == sorted(lengths, reverse=True)
    assert nj["decided"] < pj["decided"] < fc["decided"]
    assert nj["wrong_beliefs"] < pj["wrong_beliefs"]
    assert lengths[1] / lengths[0] < lengths[4] / lengths[1] < 0.8  # reasons save the more
    assert results.condition("fc").differences["right_beliefs"].high < 0


class GoalLast:
    def proposals(self, dialogue):
        yield from sorted(super().proposals(dialogue), key=lambda m: m.get == self.brief.goals)


class WithoutGroup2:
    def _deals(self, *arguments):
        return (move for move in super()._deals(*arguments) if {*move.get} <= {*self.believed.has})


@pytest.mark.parametrize("reading", [GoalLast, WithoutGroup2])
def test_critiques_save_little_under_other_readings_of_the_paper(reading):
    strategies = {name: type(name, (reading, STRATEGIES[name]), {}) for name in ("pj", "fc")}
    options = {"count": 50, "rotate": False, "workers": 1, "resume": False}
    conditions = moot.study("pilotti", strategies=strategies, **options).conditions
    pj, fc = (condition.estimates["utterances"].mean for condition in conditions)
    assert fc == pytest.approx(pj, rel=0.1)


def test_an_offer_is_justified_only_by_what_the_other_is_believed_to_hold():
    """Condition 2 of Definition 4.1."""
    random, justified = Random(0), 0
    for _ in range(100):
        played = pilotti(random)
        first = moot.run(played, strategies="fc").moves[0]
        assert {*first.you_use} <= {*played.briefs["ann"].thinks_other_has}
        justified += bool(first.you_use)
    assert justified


def test_any_two_strategies_are_honest_and_keep_their_secrets():
    random, deals = Random(1), 0
    for _ in range(700):
        data = tangle(random, goals=2)
        for brief in data["agents"].values():
            candidates = [*brief["has"], *brief["goals"], "o0", "g0"]
            brief["secret"] = random.sample(candidates, random.randint(0, 2))
            brief["strategy"] = random.choice([*STRATEGIES, "default", "default"])
        verdict = moot.run(data)
        assert verdict.ok and verdict.finished, data
        assert not any("holds back" in note.text for note in verdict.notes)
        if verdict.outcome:
            assert is_deal(data, verdict.outcome), data
            deals += 1
        for move in verdict.moves:
            brief = data["agents"][move.by]
            assert {*move.owned} <= {*brief["has"]} and not {*move.lacked} & {*brief["has"]}
            assert {*move.goals} <= {*brief["goals"]} and not {*move.disowned} & {*brief["goals"]}
            said = json.dumps(verdict.outcome if move.act == "accept" else move.written())
            secrets = (f'"{secret}"' if "->" in secret else secret for secret in brief["secret"])
            assert not any(secret in said for secret in secrets), data
    assert deals > 50


def test_a_secret_is_worked_round():
    ann = {"goals": "g", "has": ["gem", "coin", "a & gem -> g", "coin -> h"], "secret": "gem"}
    ben = {"goals": "h", "has": ["a", "gem -> h"], "thinks_other_has": "gem"}
    verdict = moot.run(scenario(ann, ben))
    assert verdict.outcome == {"ann": ["coin", "coin -> h"], "ben": ["a"]}


def test_each_of_the_papers_strategies_says_what_its_name_promises():
    def habits(strategy):
        random, found = Random(2), set()
        for _ in range(60):
            for move in moot.run(tangle(random, goals=1), strategies=strategy).moves:
                found.update(part for part in ("goals", "your_goals") if getattr(move, part))
                if move.critique:
                    found.add(tuple(move.critique.written()))
        return found

    assert habits("nj") == set()
    assert habits("pj") == {"goals"}
    assert habits("cj") == {"goals", "your_goals"}
    singly = habits("cj") | {(kind,) for kind in CRITICISED}
    assert habits("cj") < habits("pc1") <= singly and habits("cj") < habits("pc2") <= singly
    assert habits("fc") - singly


def test_pc1_and_pc2_differ_in_which_critique_comes_first():
    firsts = [moot.run(HOME, strategies=name).moves[1].critique for name in ("pc1", "pc2")]
    assert [list(first.written()) for first in firsts] == [["do_not_have"], ["not_my_goals"]]


@pytest.mark.parametrize(
    ("weights", "give"),
    [({"utility": 1, "information": 0}, ("pin",)), ({"utility": 0}, ("gold", "pin"))],
)
def test_the_weights_select_the_offer(weights, give):
    ann = {"goals": "g", "has": ["gold", "pin", "a & b -> g"], "thinks_other_wants": "h"}
    data = scenario(ann | {"weights": weights}, {"goals": "h"}) | {"costs": {"gold": 9}}
    assert moot.run(data, strategies="fc").moves[0].give == give


@pytest.mark.parametrize("strategy", ["default", "fc"])
def test_an_agent_that_knows_no_plan_asks_for_its_goal_and_gets_help(strategy):
    data = scenario({"goals": "g", "has": ["a", "b"]}, {"goals": "h", "has": ["a -> g", "b -> h"]})
    verdict = moot.run(data, strategies=strategy)
    assert verdict.moves[0].get == ("g",)
    assert verdict.outcome == {"ann": ["b"], "ben": ["a -> g"]}


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_agents_that_need_nothing_trade_nothing(strategy):
    data = scenario({"goals": "g", "has": ["a", "a -> g"]}, {"goals": "h", "has": ["b", "b -> h"]})
    assert moot.run(data, strategies=strategy).outcome == {"ann": [], "ben": []}


@pytest.mark.parametrize("strategy", ["default", "fc"])
def test_rich_agents_with_many_goals_do_not_fail(strategy):
    rich = contested(Random(0), objects=1000, goals=10, plans=20).written()
    verdict = moot.run(rich | {"settings": {"max_moves": 8}}, strategies=strategy)
    assert verdict.ok and (strategy == "fc" or is_deal(rich, verdict.outcome))


def test_the_moves_do_not_depend_on_the_hash_seed(tmp_path):
    random, files = Random(3), []
    for number in range(42):
        data = tangle(random) if number % 2 else pilotti(random).written()
        for brief in data["agents"].values():
            brief["strategy"] = [*STRATEGIES][number % 7]
        files.append(tmp_path / f"{number}.json")
        files[-1].write_text(json.dumps(data))
    command = [sys.executable, "-m", "moot", "run", "--in-process", "--json", *files]
    first, second = (
        subprocess.run(
            command, env=os.environ | {"PYTHONHASHSEED": seed}, capture_output=True, check=True
        ).stdout
        for seed in "12"
    )
    assert first == second and first.count(b"\n") == 42
