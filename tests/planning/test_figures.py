"""The thesis's worked problems, and a problem for each act, through the general planner."""

import json
import subprocess
import sys

import pytest

import moot
from moot_protocols.planning import Move
from tests.planning.domains import CASES, EXAMPLES, example, first_utilities, said
from tests.planning.play import first_moves_in_play


def believing(data, agent, level, **estimates):
    data["agents"][agent]["beliefs"].setdefault(str(level), {}).update(estimates)
    return data


def utilities_after(data, name, *moves):
    """What each act is worth to an agent that still has the beliefs of its brief."""
    scenario = moot.load(data)
    dialogue = scenario.protocol.open(scenario.terms)
    for move in moves:
        dialogue.play(move)
    weighed = scenario.briefs[name].mind(name, scenario.terms).weigh(dialogue.position)
    return {str(step): utility for step, utility in weighed.items()}


@pytest.mark.parametrize("p", [0, 0.1, 0.19, 0.21, 0.5, 0.79, 0.81, 1])
def test_spanner_lender(p):
    data = believing(example("spanner"), "lender", 2, wants_car=p)
    worth = utilities_after(data, "lender", Move(by="asker", act="do", about="ask_ambiguously"))
    assert worth == pytest.approx(
        {"do lend_car_spanner": 70 + 20 * p, "do lend_bike_spanner": 90 - 20 * p, "do clarify": 86}
    )
    assert (next(iter(worth)) == "do clarify") == (0.2 < p < 0.8)


@pytest.mark.parametrize(("p", "ambiguous"), [(0.19, 65), (0.21, 81), (0.79, 81), (0.81, 85)])
def test_spanner_asker(p, ambiguous):
    worth = first_utilities(believing(example("spanner"), "asker", 3, wants_car=p))
    assert (worth["do ask_car_spanner"], worth["do ask_ambiguously"]) == (80, ambiguous)
    assert "do ask_bike_spanner" not in worth


@pytest.mark.parametrize("p", [0, 0.2, 0.39, 0.41, 0.5, 0.59, 0.61, 1])
def test_fruit(p):
    worth = first_utilities(believing(example("fruit"), "cook", 2, fruit=p))
    assert worth["do omelette"] == 200
    assert worth["do fish"] == pytest.approx(150 + 100 * p)
    assert worth["ask-forced fruit"] == pytest.approx(200 + 50 * p - 20)
    assert (next(iter(worth)) == "ask-forced fruit") == (0.4 < p < 0.6)


def test_one_proposal_does_the_work_of_two_tells():
    def cook_after(*moves):
        scenario = moot.load(example("planning/propose", lookahead=3))
        dialogue = scenario.protocol.open(scenario.terms)
        mind = scenario.briefs["cook"].mind("cook", scenario.terms)
        for by, act, about in moves:
            dialogue.play(Move(by=by, act=act, **({"about": about} if about else {})))
            mind.hear(*dialogue.history[-1])
        worth = {str(step): u for step, u in mind.weigh(dialogue.position).items()}
        return worth["do fish"], worth["do omelette"]

    unasked = utilities_after(example("planning/propose", lookahead=0), "cook")
    assert unasked == {"do omelette": 100, "do fish": 75}
    told = [("partner", "tell-true", "sugar"), ("cook", "pass", None)]
    assert cook_after(*told, ("partner", "tell-true", "fruit")) == (150, 100)
    assert cook_after(("partner", "propose", "fish")) == (150, 100)


@pytest.mark.parametrize(
    ("act", "worth", "runner_up"),
    [
        ("pass", 211.8, 205.8),
        ("tell", 260, 216),
        ("propose", 135, 130),
        ("request", 140, 135),
        ("ask-forced", 202.5, 200),
        ("ask-autonomous", 205.8, 202.5),
    ],
)
def test_each_act_is_strictly_best_somewhere(act, worth, runner_up):
    """Every legal first move is forced in turn, and default agents play on."""
    data = example(f"planning/{act}")
    (best, utility), (_, next_best), *_ = first_moves_in_play(data).items()
    assert best.startswith(act)
    assert (utility, next_best) == pytest.approx((worth, runner_up))
    assert first_utilities(data)[best] == pytest.approx(worth)
    assert "acts" not in data["settings"], "every act is on offer"
    verdict = moot.run(data)
    assert verdict.moves[0].act.startswith(act)
    assert verdict.outcome[-2:] == ["fish", "pavlova"]
    assert list(moot.load(data).hints()) == []


def test_the_fruit_question_pays_only_if_the_partner_may_not_speak_unasked():
    data = example("fruit")
    result = moot.run(data).to_dict()
    assert (result["outcome"], result["utility"]) == (["fish", "pavlova"], 230)
    assert next(iter(first_moves_in_play(data))) == "ask-forced fruit"
    assert next(iter(first_moves_in_play(data | {"settings": {}}))) == "pass"


def test_dry_land_beats_pruning():
    dry, pruned = (
        moot.run(example("planning/dry-land", revision=way)) for way in ("dry-land", "pruning")
    )
    assert said(dry)[:2] == ["partner: propose fish", "cook: do salad"]
    assert said(pruned)[:2] == ["partner: propose fish", "cook: do fish"]
    assert (dry.to_dict()["utility"], pruned.to_dict()["utility"]) == (160, 140)


def test_over_xmpp(tmp_path):
    files = [EXAMPLES / "spanner.yaml", CASES / "handover.yaml"]
    command = [sys.executable, "-m", "moot", "run", "--json", *files]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=180)
    assert result.returncode == 0, result.stderr
    spanner, handover = map(json.loads, result.stdout.splitlines())
    assert spanner["outcome"] == ["ask_ambiguously", "clarify", "answer_car", "lend_car_spanner"]
    assert spanner["utility"] == 81
    assert (handover["moves"][1]["act"], handover["utility"]) == ("defer", 85)
    assert "beliefs" not in result.stdout and "expects" not in result.stdout
    assert spanner["record"] and moot.judge(spanner).ok
