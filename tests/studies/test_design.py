"""What a study plays, and what it refuses to."""

import json
import shutil

import pytest

import moot
from moot.studies import Design, Kit, catalogue, plan
from moot_agents.deliberation import Inquirer, Voter
from tests.studies.helpers import DINNER, WALK, Silent, column, study


def test_every_condition_meets_the_same_scenarios_with_each_agent_first():
    def knowledge(run):
        return repr(sorted((name, b.beliefs) for name, b in run.scenario.briefs.items()))

    results = study(
        count=3,
        fix={"agents": 2},
        vary={"attitude": ["cautious", "sceptical"]},
        measures={"knowledge": knowledge, "opener": lambda run: run.verdict.moves[0].by},
    )
    assert len(results.runs) == 3 * 2 * len(results.strategies) * 2
    assert len({(row["scenario"], row["knowledge"], row["seed"]) for row in results.runs}) == 3
    assert len(set(column(results, "knowledge"))) == 3
    assert column(results, "opener") == column(results, "role")
    assert set(column(results, "role")) == {"agent1", "agent2"}


def test_the_seed_alone_decides_the_scenarios():
    def runs(**options):
        return study(strategies="default", rotate=False, **options).runs

    assert runs(count=2) == runs(count=4)[:2]
    assert [r["disclosed"] for r in runs(count=2)] != [
        r["disclosed"] for r in runs(count=2, seed=1)
    ]


def test_against_an_opponent_a_strategy_takes_each_seat():
    def voters(run):
        assert [run.minds[name].name for name in run.minds] == ["ann", "ben", "cleo"]
        assert all(type(run.minds[name]) is Voter for name in run.focus)
        return " ".join(name for name, mind in run.minds.items() if type(mind) is not Inquirer)

    results = study(DINNER, strategies="vote-only", against="default", measures=voters)
    assert column(results, "voters") == column(results, "role") == ["ann", "ben", "cleo"]


def test_a_key_is_a_parameter_a_setting_a_field_of_every_brief_or_a_path():
    def seen(run):
        terms, briefs = run.scenario.terms, run.scenario.briefs
        attitudes = {brief.attitude for brief in briefs.values()}
        stake = briefs["agent2"].goals["success"]
        return f"{len(briefs)} {terms.settings.relevance} {attitudes} {stake}"

    fix = {"agents": 3, "relevance": "none", "attitude": "sceptical", "agents.*.goals.success": 99}
    results = study(count=1, strategies=Silent, fix=fix, measures=seen)
    assert set(column(results, "seen")) == {"3 none {'sceptical'} 99.0"}


def test_an_edit_sets_several_paths_and_leaves_the_callers_data_alone():
    section = {"goals": {"g": 1}}
    data = {"protocol": "deliberation", "goal": "g", "agents": dict.fromkeys("abc", section)}
    results = study(
        data,
        edits={"p": ["agents.a.goals.g", "agents.b.goals.g"]},
        vary={"p": [5, 7]},
        measures={"total": lambda run: sum(b.goals["g"] for b in run.scenario.briefs.values())},
        rotate=False,
    )
    assert column(results, "total") == [11, 15]
    assert section == {"goals": {"g": 1}}


def test_a_folder_gives_its_scenarios_each_as_written(tmp_path):
    shutil.copy(DINNER, tmp_path / "a.yaml")
    moot.run(DINNER).save(tmp_path / "a-transcript.json")
    voting = moot.load(DINNER).written()
    for section in voting["agents"].values():
        section["strategy"] = "vote-only"
    (tmp_path / "b.json").write_text(json.dumps(voting))
    results = study(tmp_path, rotate=False, measures=["moves"])
    assert column(results, "scenario") == [str(tmp_path / "a.yaml"), str(tmp_path / "b.json")]
    alone = [len(moot.run(DINNER, strategies=name).moves) for name in ("default", "vote-only")]
    assert column(results, "moves") == alone


def test_a_protocol_with_no_kit_is_studied_on_files(monkeypatch):
    monkeypatch.setattr(plan, "kit_of", lambda protocol: Kit())
    row = study(DINNER).runs[0]
    assert (row["decided"], row["finished"]) == (True, True)
    assert row["moves"] == len(moot.run(DINNER).moves)
    with pytest.raises(moot.UsageError, match="has no generator"):
        study()


def test_published_figures_stand_only_beside_the_experiment_they_are_from(monkeypatch):
    published = {"default": {"moves": 18.67}, ("vote-only", 3): {"pareto": 0.93}}
    design = Design(count=2, vary={"agents": [2, 3]}, published=published, note="From Table 1.")
    monkeypatch.setattr(catalogue, "kit_of", lambda protocol: Kit(studies={"paper": design}))
    monkeypatch.setattr(catalogue.registry, "protocol_names", lambda: ["deliberation"])
    results = study("paper", rotate=False)
    assert results.condition("vote-only", agents=3).published == {"pareto": 0.93}
    assert results.condition("vote-only", agents=2).published == {}
    assert all(text in results.table() for text in ("18.67", "93%", "From Table 1."))
    assert "published" in [text.get_text() for text in results.plot().legends[0].get_texts()]
    assert "published" not in study("paper", rotate=False, fix={"agents": 2}).table()


def test_a_run_can_be_played_again():
    results = study(count=2, strategies="default")
    row = results.runs[-1]
    verdict = results.replay(row)
    assert (len(verdict.moves), verdict.moves[0].by) == (row["moves"], row["role"])


class Fragile(Voter):
    def choose(self, dialogue):
        return 1 / 0 if self.seed == 1 else super().choose(dialogue)


def test_a_crash_is_a_failed_run_that_no_measure_includes():
    results = study(count=3, strategies=[Fragile, Voter], rotate=False)
    [failure] = results.failures
    assert (failure["strategy"], failure["scenario"], failure["moves"]) == ("Fragile", 2, None)
    assert "ZeroDivisionError" in failure["failure"]
    assert results.condition("Fragile").estimates["moves"].samples == 2
    assert results.condition("Voter").differences["moves"].mean == 0
    assert "1 of 3" in results.table()


def test_a_failing_measure_is_named():
    results = study(DINNER, measures={"odd": lambda run: [1]})
    assert results.failures[0]["failure"].startswith('the measure "odd" failed: TypeError')


@pytest.mark.parametrize(
    ("subject", "options", "message"),
    [
        ("argueing", {}, 'did you mean "arguing"'),
        ("deliberation", {"strategies": "greedy"}, "known: default, advocate, vote-only"),
        ("deliberation", {"strategy": "default"}, 'did you mean "strategies"'),
        ("deliberation", {"measures": "utilty"}, 'did you mean "utility"'),
        ("deliberation", {"vary": {"atitude": ["cautious"]}}, 'did you mean "attitude"'),
        ("deliberation", {"vary": {"attitude": ["cautious", "skeptical"]}}, 'mean "sceptical"'),
        ("deliberation", {"vary": {"shared": [0, 1.5]}}, "less than or equal to 1"),
        ("deliberation", {"fix": {"agents": "many"}}, '"agents" should be a whole number'),
        ("deliberation", {"vary": {"shared": []}}, "no values"),
        ("deliberation", {"vary": {"shared": [0]}, "fix": {"shared": 1}}, "both varied and fixed"),
        ("deliberation", {"measures": {"seed": len}}, "two columns"),
        ("deliberation", {"count": 0}, "count is a whole number from 1"),
        ("deliberation", {"count": 10**9}, "the limit is 5,000,000"),
        (DINNER, {"count": 5}, "use repeats"),
        (DINNER, {"vary": {WALK + "s": [1]}}, 'did you mean "short_walk"'),
        (DINNER, {"vary": {"agents.anne.attitude": ["cautious"]}}, 'did you mean "ann"'),
        (DINNER, {"vary": {"goal.x": [1]}}, "goal is a single value"),
        ([], {}, "no scenarios"),
    ],
)
def test_a_mistake_is_refused_before_any_dialogue(subject, options, message, checkpoints):
    with pytest.raises(moot.UsageError, match=message):
        study(subject, **options)
    assert not checkpoints.exists()
