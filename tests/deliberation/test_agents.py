"""What the advocate believes, wants and says, and what holds of the default agent too."""

import json
import os
import subprocess
import sys
from random import Random

import pytest

import moot
from benchmarks.deliberation import tangled
from moot_agents.deliberation import STRATEGIES, Arguer, Brief, Inquirer
from moot_protocols.deliberation import PROTOCOL
from tests.deliberation.literal_inquiry import InquiryJudge
from tests.deliberation.playing import EXAMPLES, move_of, opened, scenario
from tests.deliberation.test_against_literal_judge import PAPER_ACTS

BOTH = pytest.mark.parametrize("strategy", ["advocate", "default"])

CASE = "ann propose x; ann skip; ben why-propose 1; ben skip; ann argue 3 do(x): p, p & x => g;"


def listener(script, beliefs="", agents=("ann", "ben"), **brief):
    """Ben, having heard a script, and the dialogue."""
    dialogue = opened(agents)
    ben = Arguer("ben", dialogue.terms, Brief(beliefs=beliefs.replace(";", "\n"), **brief))
    for line in filter(str.strip, script.split(";")):
        dialogue.play(move := move_of(line))
        ben.hear(move, dialogue)
    return ben, dialogue


def reply(script, beliefs="", **brief):
    ben, dialogue = listener(script, beliefs, **brief)
    return ben.choose(dialogue)


def small(attitude="cautious", **settings):
    data = tangled(Random(0), agents=5, atoms=24, options=8)
    for brief in data["agents"].values():
        brief["attitude"] = attitude
    return data | {"settings": settings}


def test_worth_counts_the_justified_goals_that_use_the_option():
    goals = {"also": 1, "anyway": 2, "disputed": 4, "harm": -8}
    beliefs = "also; x => also; anyway; x => disputed; x => ~disputed; x => harm"
    assert listener("", beliefs, goals=goals)[0].mind.worth("x") == 1 - 8


@pytest.mark.parametrize(
    ("attitude", "beliefs", "adopted"),
    [
        ("credulous", "q; q => ~p; q => ~(p & x => g)", {"p", "p & x => g"}),
        ("cautious", "", {"p", "p & x => g"}),
        ("cautious", "q; q => ~p", {"p & x => g"}),
        ("cautious", "q; ~q; q => ~p", {"p", "p & x => g"}),
        ("cautious", "q; q => ~(p & x => g)", {"p"}),
        ("sceptical", "", set()),
        ("sceptical", "q; q => p", {"p & x => g"}),
    ],
)
def test_what_each_attitude_adopts(attitude, beliefs, adopted):
    ben, _ = listener(CASE, beliefs, attitude=attitude)
    assert {"p", "p & x => g"}.intersection(ben.beliefs()) == adopted


@pytest.mark.parametrize(
    ("attitude", "beliefs", "asks"),
    [
        ("credulous", "q; q => ~p; q => ~(q => ~p)", False),
        ("cautious", "q; q => ~p; q => ~(q => ~p)", True),
        ("cautious", "", False),
        ("sceptical", "", True),
        ("sceptical", "p", False),
    ],
)
def test_what_each_attitude_questions(attitude, beliefs, asks):
    move = reply(CASE + "ann skip", beliefs, attitude=attitude)
    assert (move == move_of("ben why 5 p")) == asks


def test_a_sceptic_adopts_what_is_answered_and_drops_it_when_retracted():
    answered = CASE + "ann skip; ben why 5 p; ben skip; ann argue 7 p: p;"
    assert set(listener(answered, attitude="sceptical")[0].beliefs()) == {"p", "p & x => g"}
    assert "p" not in listener(answered + "ann retract 7", attitude="sceptical")[0].beliefs()


def test_a_sceptic_does_not_take_a_consequence_of_the_option_for_a_fact():
    script = CASE + "ann skip; ben why 5 p; ben skip; ann argue 7 p: x => p"
    assert set(listener(script, attitude="sceptical")[0].beliefs()) == {"x => p", "p & x => g"}


@pytest.mark.parametrize(("beliefs", "kept"), [("~q", False), ("~q; r; r => ~q", True)])
def test_a_bare_belief_gives_way_to_a_reason(beliefs, kept):
    script = "ann propose x; ann skip; ben why-propose 1; ben skip;"
    ben, _ = listener(script + "ann argue 3 do(x): s, s => q, q & x => g", beliefs)
    assert ("~q" in ben.beliefs()) == kept


def test_a_premise_learnt_later_is_used_against_an_old_move():
    later = (
        "ann propose y; ann skip; ben why-propose 8; ben skip; ann argue 10 do(y): q, q & y => g;"
    )
    assert reply(CASE + "ann skip", "q => ~p").act != "argue"
    ben, dialogue = listener(CASE + "ann skip; ben skip;" + later + "ann skip", "q => ~p")
    assert ben.choose(dialogue) == move_of("ben argue 5 ~p: q, q => ~p")


def test_an_overruled_argument_is_not_spoken():
    assert reply(CASE + "ann skip", "q; q => ~g; r; r => ~(q => ~g)").act != "argue"


def test_a_private_strict_rule_is_spoken_as_a_defeasible_one():
    assert reply(CASE + "ann skip", "q; q -> ~p") == move_of("ben argue 5 ~p: q, q => ~p")


@BOTH
def test_an_argument_too_large_to_send_is_reported(strategy):
    beliefs = ["p0", *(f"p{i} => p{i + 1}" for i in range(2_500)), "p2500 & x => g"]
    ann = {"options": "x", "goals": {"g": 1}, "beliefs": beliefs}
    verdict = moot.run(scenario({"ann": ann, "ben": {}}), strategies=strategy)
    assert verdict.faults[0].startswith("ann cannot give its argument for do(x): it takes 40,")
    assert verdict.faults.count(verdict.faults[0]) == 1 and not verdict.ok


def test_a_wanted_rival_is_attacked_only_if_it_would_beat_the_favourite():
    brief = {"beliefs": "x => g; y => g; y => more", "goals": {"g": 1, "more": 1}}
    ahead = "ann propose x; ann skip; ben propose y"
    assert reply(ahead, **brief) == move_of("ben why-propose 1")
    brief["beliefs"] += "; z => g"
    behind = "ann skip; ben propose y; ben skip; ann propose z; ann skip"
    assert reply(behind, **brief) == move_of("ben prefer y z")


def test_a_secret_is_kept_and_another_argument_found():
    beliefs = "debt(ben); debt(ben) => ~p; q; q => r; r => ~p"
    assert "debt(ben)" in reply(CASE + "ann skip", beliefs).because
    assert reply(CASE + "ann skip", beliefs, secret="debt").because == ("q", "q => r", "r => ~p")


def test_dinner():
    verdict = moot.run(EXAMPLES / "dinner.yaml", strategies="advocate")
    assert verdict.outcome == "bistro"
    assert verdict.dialogue.options_that_are("justifiable") == ["bistro"]
    lost = {(note.agent, note.beliefs) for note in verdict.notes if note.kind == "lost"}
    assert ("ben", ("best_steaks",)) in lost
    assert move_of("ann prefer bistro pizzeria") in verdict.moves  # she proposed the pizzeria


@BOTH
def test_the_examples(strategy):
    names = ("dinner", "release", "venue")
    runs = {name: moot.run(EXAMPLES / f"{name}.yaml", strategies=strategy) for name in names}
    assert [verdict.outcome for verdict in runs.values()] == ["bistro", "ship_today", "campus"]
    assert all(verdict.finished and verdict.ok for verdict in runs.values())
    acts = {move.act for run in runs.values() for move in run.moves}
    assert acts == PAPER_ACTS if strategy == "advocate" else {"argue", "ask", "tell"} < acts
    assert "sponsor_leaving" not in runs["venue"].to_json()


SETTINGS = [
    {},
    {"relevance": "strong"},
    {"relevance": "none", "reply_to_self": True},
    {"vouching": False},
    {"outcome": "vote", "one_proposal": False, "max_turn_moves": 2},
    {"inquiry": False},
    {"outcome": "utility", "sources": {"p1": "agent0", "p2": "agent1"}},
    {"max_moves": 150},
    {"attitude": "credulous"},
    {"attitude": "sceptical"},
    {"strength": "last-link"},
    {"strength": "weakest-link", "comparison": "democratic"},
]


@pytest.mark.parametrize("settings", SETTINGS, ids=lambda s: "-".join(map(str, s.values())))
@BOTH
def test_tangled_dialogues_end_and_caches_change_no_choice(settings, strategy):
    """A new agent that has only heard the log, as after a restart, makes the same move."""
    loaded, argued = moot.load(small(**settings)), 0
    verdict = moot.run(loaded, strategies=strategy)
    assert verdict.ok and (verdict.finished or "max_moves" in settings)
    arguments = [index for index, move in enumerate(verdict.moves) if move.act == "argue"]
    for length in [*Random(0).sample(range(len(verdict.moves)), 24), *arguments[-1:]]:
        dialogue, move = PROTOCOL.open(loaded.terms), verdict.moves[length]
        restarted = STRATEGIES[strategy](move.by, loaded.terms, loaded.briefs[move.by])
        for earlier in verdict.moves[:length]:
            dialogue.play(earlier)
            restarted.hear(earlier, dialogue)
        assert (restarted.choose(dialogue) or dialogue.decline()) == move
        argued += move.act == "argue"
    assert argued


def test_a_neighbour_that_looks_ahead_changes_nothing():
    class Peeker(Inquirer):
        def choose(self, dialogue):
            move = super().choose(dialogue)
            dialogue.play(dialogue.decline())  # the seat takes this back, and so rebuilds the trees
            return move

    venue = moot.load(EXAMPLES / "venue.yaml")
    assert moot.run(venue, strategies={"secretary": Peeker}).moves == moot.run(venue).moves


def test_without_inquiry_the_default_agent_is_the_advocate():
    loaded = moot.load(small(inquiry=False))
    assert moot.run(loaded).moves == moot.run(loaded, strategies="advocate").moves


@BOTH
def test_the_literal_judge_accepts_what_agents_say(strategy):
    verdict = moot.run(moot.load(small("sceptical")), strategies=strategy)
    judge = InquiryJudge(verdict.dialogue.terms.agents, "g", [], {})
    for move in verdict.moves:
        assert not judge.broken_rules(move.written())
        judge.play(move.written())
    assert judge.finished() and judge.winners() == verdict.dialogue.winners()


@BOTH
def test_the_hash_seed_changes_no_move(strategy, tmp_path):
    files = [tmp_path / "plain.json", tmp_path / "ranked.json"]
    files[0].write_text(json.dumps(small()))
    files[1].write_text(json.dumps(small("sceptical", strength="weakest-link")))
    command = [sys.executable, "-m", "moot", "run", "--in-process", "--json", *files]
    command += ["--strategy", strategy]
    first, second = (
        subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": seed}) for seed in "12"
    )
    assert first == second and first.count(b'"argue"') > 10


def test_a_belief_may_not_say_what_to_do():
    with pytest.raises(moot.BadFile, match="only the practical syllogism"):
        scenario({"ann": {"beliefs": "p => do(x)"}, "ben": {}})


def test_a_misspelt_option_draws_a_hint():
    loaded = scenario({"ann": {"options": "bistrot", "beliefs": "bistro => g"}, "ben": {}})
    assert ['did you mean "bistro"' in hint for _, hint in loaded.hints()] == [True]


def test_a_misspelt_name_in_the_order_draws_a_hint():
    settings = {"strength": "last-link", "order": [["strong", "waek"]]}
    beliefs = ["strong: p => g", "weak: p => ~g"]
    loaded = scenario({"ann": {"beliefs": beliefs}, "ben": {}}, settings=settings)
    assert ['the ranked formula "waek"' in hint for _, hint in loaded.hints()] == [True]
