"""The planner against the exhaustive evaluator, and what it makes of the acts that it hears."""

import gc
import weakref
from random import Random

import pytest

import moot
from moot.studies.planning import kitchen, learn
from moot_agents.planning import Planner
from moot_protocols.planning import Move
from tests.planning import exhaustive
from tests.planning.domains import case, example, first_utilities, random_domain, said

PROPOSAL = {"by": "partner", "act": "propose", "about": "fish"}


def assert_agrees_along_a_random_line(data, seed):
    """Both agents hear every step, of which most are surprises."""
    scenario, random = moot.load(data), Random(seed)
    terms, position = scenario.terms, scenario.terms.game.start
    plain = exhaustive.evaluator(terms.game)
    minds = [scenario.briefs[name].mind(name, terms) for name in terms.agents]
    owns, nests = zip(*(exhaustive.beliefs_of(scenario, n) for n in terms.agents), strict=True)
    while (seat := position.speaker) is not None:
        weighed = minds[seat].weigh(position)
        utilities = plain.utilities(position, owns[seat], nests[seat])
        chosen = plain.policy(position, nests[seat])[owns[seat]]
        assert next(iter(weighed)) is chosen, seed
        assert weighed == pytest.approx({chosen: weighed[chosen]} | utilities), seed
        step = random.choice(list(weighed))
        nests = [
            exhaustive.assume(step.needs - position.made, plain.read(position, step, *hearer))
            for hearer in enumerate(nests)
        ]
        for mind, levels in zip(minds, nests, strict=True):
            mind.hear(position, step)
            for number, level in enumerate(levels, 2):
                assert mind.nest.level(number).chances == pytest.approx(level.chances), seed
        position = terms.game.after(position, step)


@pytest.mark.parametrize(
    ("private", "lookahead", "count"), [(3, 0, 30), (3, 1, 10), (2, 2, 12), (1, 3, 8)]
)
def test_agrees_with_the_exhaustive_evaluator(private, lookahead, count):
    for seed in range(count):
        assert_agrees_along_a_random_line(random_domain(seed, private, lookahead=lookahead), seed)


def test_agrees_where_domain_acts_are_signals():
    for seed in range(15):
        assert_agrees_along_a_random_line(random_domain(seed, longest=4, lookahead=0), seed)


def test_agrees_on_a_kitchen():
    assert_agrees_along_a_random_line(kitchen(Random(0), facts=2), 0)


def test_a_search_is_freed_with_its_agent_though_the_collector_never_runs(request):
    scenario = moot.load(example("fruit"))
    gc.disable()
    request.addfinalizer(gc.enable)
    mind = scenario.briefs["cook"].mind("cook", scenario.terms)
    cached = weakref.ref(mind._tree.value(scenario.terms.game.start, mind.nest))
    assert cached() is not None
    del mind
    assert cached() is None


def beliefs_after(data, name, *moves):
    scenario = moot.load(data)
    dialogue = scenario.protocol.open(scenario.terms)
    planner = Planner(name, scenario.terms, scenario.briefs[name])
    for move in moves:
        dialogue.play(Move(**move))
        planner.hear(dialogue.moves[-1], dialogue)
    return set(planner.beliefs())


def test_silence_is_explained():
    passes = [{"by": "cook", "act": "pass"}, {"by": "partner", "act": "pass"}]
    assert "fruit at 0.45 (level 2)" in beliefs_after(example("planning/pass"), "cook", passes[0])
    assert "fruit at 0 (level 2)" in beliefs_after(example("planning/pass"), "cook", *passes)
    pruning = example("planning/pass", revision="pruning")
    assert "fruit at 0.45 (level 2)" in beliefs_after(pruning, "cook", *passes)


def test_silence_is_read_the_way_that_it_is_meant():
    verdict = moot.run(case("silence"))
    assert said(verdict)[:3] == ["cook: pass", "partner: pass", "cook: do fish"]
    assert ("cook", 2, ("fruit at 1 (level 2)",)) in [
        (note.agent, note.after, note.beliefs) for note in verdict.notes if note.kind == "gained"
    ]
    assert verdict.to_dict()["utility"] == 181


def test_an_act_with_two_reasons_settles_neither():
    beliefs = beliefs_after(case("either"), "cook", PROPOSAL)
    assert {"fruit at 0.667 (level 2)", "chocolate at 0.667 (level 2)"} <= beliefs
    denial = {"by": "partner", "act": "tell-false", "about": "fruit"}
    data = case("either", acts=["propose", "tell"], lookahead=3, costs={"tell": 30})
    beliefs = beliefs_after(data, "cook", PROPOSAL, {"by": "cook", "act": "pass"}, denial)
    assert "chocolate at 1 (level 2)" in beliefs


def test_an_act_that_nothing_explains_moves_no_belief():
    data = case("unexplained")
    assert beliefs_after(data, "cook", PROPOSAL) == beliefs_after(data, "cook")


def test_a_proposal_overturns_a_certainty():
    data = example("planning/propose")
    data["agents"]["cook"]["beliefs"]["2"]["sugar"] = 0
    assert {"sugar at 1 (level 2)", "fruit at 1 (level 2)"} <= beliefs_after(data, "cook", PROPOSAL)


def test_a_proposal_that_seemed_pointless_shows_another_estimate():
    """The cook thought that its partner expected the fish to be off."""
    data = example("planning/propose")
    data["agents"]["cook"]["beliefs"]["3"]["fresh"] = 0.1
    beliefs = beliefs_after(data, "cook", PROPOSAL)
    assert {"sugar at 1 (level 2)", "fruit at 1 (level 2)"} <= beliefs
    assert "fresh at 0.1 (level 3)" not in beliefs


@pytest.mark.parametrize(("grid", "moved"), [(0.1, 0.5), (0.05, 0.55)])
def test_a_question_moves_a_deeper_level_along_the_grid(grid, moved):
    ask = {"by": "cook", "act": "ask-forced", "about": "fruit"}
    data = example("fruit", grid=grid)
    data["agents"]["partner"]["beliefs"]["3"]["fruit"] = 0.9
    beliefs = beliefs_after(data, "partner", ask)
    assert f"fruit at {moved} (level 3)" in beliefs


@pytest.mark.parametrize(
    ("move", "precondition", "own"),
    [("tell-true", "rain", "~rain"), ("do", "bel(rain)", "~rain"), ("do", "rain", "rain")],
)
def test_only_a_physical_act_changes_level_one(move, precondition, own):
    data = {
        "protocol": "planning",
        "plan": "shelter",
        "facts": {"rain": ["ann", "ben"]},
        "rules": {"shelter": {"by": "ann", "precondition": precondition}},
        "agents": {"ann": {"beliefs": {1: {"rain": 1}}}, "ben": {"beliefs": {1: {"rain": 0}}}},
    }
    about = "shelter" if move == "do" else "rain"
    assert beliefs_after(data, "ben", {"by": "ann", "act": move, "about": about}) == {
        own,
        "rain at 1 (level 2)",
        f"rain at {int(own == 'rain')} (level 3)",
    }


def test_notes_show_each_utility_and_each_inference():
    notes = moot.run(example("planning/propose")).notes
    assert notes[0].text.startswith("expects, from here on: propose fish = 135; request fish = 130")
    gained = next(n for n in notes if (n.agent, n.after, n.kind) == ("cook", 1, "gained"))
    assert gained.beliefs == ("sugar at 1 (level 2)", "fruit at 1 (level 2)")
    assert any("under which partner would propose fish" in note.text for note in notes)


def test_a_secret_is_refused_withheld_and_planned_round():
    fruit = example("fruit")
    fruit["agents"]["partner"]["secret"] = "fruit"
    verdict = moot.run(fruit)
    assert verdict.ok and said(verdict)[:2] == ["cook: ask-forced fruit", "partner: refuse"]

    spanner = example("spanner")
    spanner["agents"]["asker"]["secret"] = "wants_car"
    # It foresees that it could not answer the lender's question.
    assert first_utilities(spanner)["do ask_ambiguously"] == -8
    spanner["agents"]["lender"]["beliefs"]["2"]["wants_car"] = 0.9
    spanner["agents"]["asker"]["beliefs"]["3"]["wants_car"] = 0.9
    result = moot.run(spanner).to_dict()
    assert "wants_car" not in str(result["moves"])
    assert (result["finished"], result["utility"]) == (True, 65)
    assert result["undisclosed"] == ["wants_car"]


def test_learning_moves_an_estimate_a_tenth_of_the_way():
    scenario, openings = moot.load(example("fruit")), []
    for estimate in 0.55, 0.595, 0.6355:
        verdict = moot.run(scenario)
        openings.append(verdict.moves[0].act)
        scenario = learn(scenario, verdict)
        assert scenario.briefs["cook"].beliefs[2] == {"fruit": estimate}
        assert scenario.briefs["partner"].beliefs == {1: {"fruit": 1}, 3: {"fruit": estimate}}
    assert openings == ["ask-forced"] * 3
    assert said(moot.run(scenario.written()))[0] == "cook: do fish"


def test_the_taciturn_answer_but_do_not_ask():
    assert said(moot.run(example("fruit"), strategies="taciturn")) == ["cook: do omelette"]
    assert (
        moot.run(example("fruit"), strategies={"partner": "taciturn"}).to_dict()["utility"] == 230
    )
    assert said(moot.run(example("planning/tell"), strategies="taciturn"))[0] == "partner: pass"


def test_a_sweep_shows_where_the_question_pays(tmp_path):
    vary = {"agents.cook.beliefs.2.fruit": [0.3, 0.5, 0.7]}
    results = moot.study(example("fruit"), vary=vary, workers=1)
    assert [(run["best_act"], run["expected"]) for run in results.runs] == [
        ("do omelette", 200),
        ("ask-forced fruit", 205),
        ("do fish", 220),
    ]
    results.plot(tmp_path / "sweep.svg")
    assert "ask-forced fruit" in (tmp_path / "sweep.svg").read_text()
