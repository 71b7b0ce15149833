"""The planner against the exhaustive evaluator, and against what then really happens."""

from itertools import product
from random import Random

import numpy as np
import pytest

import moot
from moot.studies.planning import kitchen, learn
from moot_agents.planning import Planner
from moot_agents.planning.beliefs import Nest
from moot_agents.planning.dry_land import dry_land
from moot_protocols.planning import Move
from tests.planning import exhaustive
from tests.planning.domains import example, first_utilities, random_domain, said


def assert_agrees_along_a_random_line(data, seed):
    scenario, random = moot.load(data), Random(seed)
    terms, position = scenario.terms, scenario.terms.game.start
    plain = exhaustive.Exhaustive(terms.game)
    while position.speaker is not None:
        name = terms.agents[position.speaker]
        mind = scenario.briefs[name].mind(name, terms)
        mind.assume(position.told)
        own, levels = exhaustive.beliefs_of(scenario, name)
        levels = exhaustive.assume(position.told, levels)
        weighed = mind.weigh(position)
        assert weighed == pytest.approx(plain.utilities(position, own, levels)), seed
        assert next(iter(weighed)) is plain.choose(position, own, levels), seed
        position = terms.game.after(position, random.choice(list(weighed)))


@pytest.mark.parametrize(
    ("private", "lookahead", "count"), [(4, 0, 40), (3, 1, 60), (2, 2, 100), (1, 3, 20)]
)
def test_agrees_with_the_exhaustive_evaluator(private, lookahead, count):
    for seed in range(count):
        assert_agrees_along_a_random_line(random_domain(seed, private, lookahead=lookahead), seed)


def test_agrees_on_kitchens():
    for seed in range(5):
        assert_agrees_along_a_random_line(kitchen(Random(seed), facts=2), seed)


def test_an_expectation_is_the_mean_of_what_the_referee_reports():
    """With the same estimates on both sides and no surmise, a prediction comes true."""
    for seed in range(40):
        data = random_domain(seed, 3, revision="pruning")
        for name, partner in ("ann", "ben"), ("ben", "ann"):
            beliefs, theirs = (data["agents"][agent]["beliefs"] for agent in (name, partner))
            data["agents"][name]["beliefs"] = {1: beliefs[1], 2: beliefs[2], 3: theirs[2]}
        estimates, mean = data["agents"]["ann"]["beliefs"][2], 0
        for values in product([False, True], repeat=len(estimates)):
            truth = data["agents"]["ben"]["beliefs"][1] = dict(zip(estimates, values, strict=True))
            chance = np.prod([p if truth[f] else 1 - p for f, p in estimates.items()])
            mean += chance * moot.run(data).to_dict()["utility"]
        assert mean == pytest.approx(max(first_utilities(data).values())), seed


def test_dry_land_finds_the_nearest_state_on_the_grid():
    grid = [0, 0.25, 0.5, 0.75, 1]
    for seed in range(40):
        random = Random(seed)
        start = tuple(random.choice([0, 0.1, 0.5, 0.6, 1]) for _ in range(5))
        bars = np.array([[random.uniform(0, 1.3) for _ in range(2)] for _ in range(4)])

        def would(third, fourth, bars=bars):
            return (third[0] >= bars[:, 0]) & (fourth[0] - fourth[1] <= bars[:, 1] - 0.6)

        def explains(state):
            possible = product(*([v for v in (0, 1) if p != 1 - v] for p in state[:2]))
            marked = would(state[2:3], state[3:])
            return all(marked[2 * a + b] for a, b in possible)

        def distance(state, start=start):
            return sum((p - q) ** 2 for p, q in zip(state, start, strict=True))

        states = sorted(product(*({p, *grid} for p in start)), key=distance) if seed < 8 else None
        nest = Nest.of(0, [start[:2], start[2:3], start[3:]])
        found = dry_land(nest, lambda n: would(n.level(2), n.level(3)), [True] * 3, 0.25, 1000)
        state = found and found.level(2) + found.level(3) + found.level(4)
        assert state is None or explains(state)
        if explains(start):
            assert found == nest
        if states:
            nearest = next(filter(explains, states), None)
            assert (state and distance(state)) == (nearest and pytest.approx(distance(nearest)))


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


@pytest.mark.parametrize(("fruit", "after"), [(0.5, 0.5), (0.7, 0)])
def test_only_a_surprise_calls_for_a_guess(fruit, after):
    """A pass shows that the partner lacks sugar or fruit, but not which."""
    data = example("planning/propose")
    data["agents"]["cook"]["beliefs"] |= {
        "2": {"sugar": 0.8, "fruit": fruit},
        "4": {"sugar": 0.5, "fruit": 0.5},
    }
    beliefs = beliefs_after(data, "cook", {"by": "partner", "act": "pass"})
    guessed = {"sugar at 0.8 (level 2)", f"fruit at {after} (level 2)"}
    assert guessed <= beliefs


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
