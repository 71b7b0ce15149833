"""The paper's dialogue, each refusal by name, the limits and the outcome rules."""

import json
import subprocess
import sys

import pytest

import moot
from benchmarks.deliberation import branch
from moot_protocols import IllegalMove
from moot_protocols.deliberation import Move, outcome_rule
from moot_protocols.deliberation.outcome import OUTCOME_RULES
from tests.deliberation.playing import EXAMPLES, move_of, opened, played

PAPER = EXAMPLES / "dinner.dialogue.yaml"

ASKED = "ann propose x; ann skip; ben why-propose 1; ben skip;"
ARGUED = ASKED + "ann argue 3 do(x): p, p & x => g; ann skip;"
QUESTIONED = ARGUED + "ben why 5 p; ben skip;"
THREE = "ann propose x; ann skip; ben propose y; ben skip; ann propose z;"


def test_the_papers_dialogue():
    verdict = moot.judge(PAPER).to_dict()
    status = {move["id"]: move["status"] for move in verdict["moves"]}
    assert (len(status), verdict["finished"], verdict["refused"]) == (34, True, None)
    assert [id for id in status if status[id] == "in"] == [3, 4, 10, 13, 15, 21, 28]
    assert [id for id in status if status[id] == "out"] == [1, 7, 8, 11, 18, 22]
    options = {"pizzeria": "defensible", "bistro": "justifiable", "pub": "defensible"}
    assert (verdict["options"], verdict["outcome"]) == (options, "bistro")


@pytest.mark.parametrize(
    ("settings", "refused"),
    [("relevance: strong", (13, "relevance")), ("strength: last-link", (15, "defeat"))],
)
def test_the_papers_dialogue_under_stricter_settings(settings, refused, tmp_path):
    (file := tmp_path / "d.yaml").write_text(PAPER.read_text().replace("relevance: weak", settings))
    refusal = moot.judge(file).refused
    assert (refusal.move, refusal.rule) == refused


REFUSALS = [
    ("finished", "ann skip; ben skip; ann skip", "ben skip"),
    ("turn", "", "ben skip"),
    ("turn", "", "stranger skip"),
    ("own-move", "ann propose x", "ann reject 1"),
    ("reply", ASKED, "ann retract 3"),
    ("reply", ASKED, "ann retract 4"),
    ("reply", ASKED, "ann retract 99"),
    ("reply", ASKED, "ann argue 3 g: x => g"),
    ("reply", ARGUED, "ben why 5 x"),
    ("reply", ARGUED, "ben concede 5 g"),
    ("reply", QUESTIONED + "ann argue 7 p: p; ann skip", "ben why 9 p"),
    ("argument", ASKED, "ann argue 3 do(x): p, p => g"),
    ("argument", ASKED, "ann argue 3 do(x): x, x => g"),
    ("argument", ASKED, "ann argue 3 do(x): p, x => g"),
    ("argument", ASKED, "ann argue 3 do(x): x -> g"),
    ("argument", ASKED, "ann argue 3 do(x): x => do(x)"),
    ("argument", ARGUED, "ben argue 5 ~p: ~x, ~x => ~p"),
    ("defeat", ARGUED, "ben argue 5 q: q"),
    ("relevance", ARGUED + "ben concede 5 do(x)", "ben why 5 p"),
    ("repetition", QUESTIONED + "ann argue 7 p: p; ann skip", "ben why 5 p"),
    ("repetition", ARGUED + "ben concede 5 p", "ben concede 5 p"),
    ("circular", QUESTIONED + "ann argue 7 p: q, q => p; ann skip; ben why 9 q; ben skip",
     "ann argue 11 q: p, p => q"),
    ("surrendered", ARGUED + "ben concede 5 p", "ben why 5 p"),
    ("one-proposal", "ann propose x", "ann propose y"),
    ("unique-proposal", "ann propose x; ann skip", "ben propose x"),
    ("preference", THREE, "ann prefer x w"),
    ("preference", THREE, "ann prefer-equal x x"),
    ("preference", THREE + "ann prefer x y; ann prefer y z", "ann prefer z x"),
    ("preference", THREE + "ann prefer x y; ann prefer-equal y z", "ann prefer x z"),
]  # fmt: skip


@pytest.mark.parametrize(("rule", "before", "line"), REFUSALS, ids=[case[0] for case in REFUSALS])
def test_a_refusal_names_its_rule_and_changes_nothing(rule, before, line):
    dialogue = played(before)
    state = list(dialogue.moves), dialogue.options
    with pytest.raises(IllegalMove) as caught:
        dialogue.play(move_of(line))
    assert caught.value.refusal.rule == rule
    assert (dialogue.moves, dialogue.options) == state


@pytest.mark.parametrize(
    ("terms", "script"),
    [
        ({"reply_to_self": True}, "ann propose x; ann reject 1"),
        ({"one_proposal": False}, "ann propose x; ann propose y"),
        ({"unique_proposal": False}, "ann propose x; ann skip; ben propose x"),
        ({"vouching": False}, ARGUED + "ben argue 5 ~p: ~p; ben skip; ann why 7 ~p"),
        ({"agreed": "x -> g"}, ASKED + "ann argue 3 do(x): x -> g"),
        ({"relevance": "none"}, ARGUED + "ben concede 5 do(x); ben concede 5 p"),
    ],
    ids=lambda value: next(iter(value)) if isinstance(value, dict) else "",
)
def test_a_setting_allows_what_the_default_refuses(terms, script):
    assert len(played(script, **terms).moves) == script.count(";") + 1
    with pytest.raises(IllegalMove):
        played(script)


def test_an_agreed_fact_is_neither_questioned_nor_attacked():
    dialogue = played(ARGUED, agreed="p")
    assert dialogue.refusal(move_of("ben why 5 p")).rule == "reply"
    assert dialogue.refusal(move_of("ben argue 5 ~p: ~p")).rule == "defeat"


def test_a_move_is_surrendered_only_once_all_the_others_have():
    asked = "ann propose x; ann skip; ben why-propose 1; ben skip; cleo skip; ann drop-propose 3"
    dialogue = played(asked, agents=["ann", "ben", "cleo"])
    assert dialogue.options == {"x": "invalid"}
    assert dialogue.refusal(move_of("ann argue 3 do(x): x => g")).rule == "surrendered"
    for line in ("ann skip", "ben skip", "cleo argue 3 do(x): x => g"):
        dialogue.play(move_of(line))
    assert dialogue.options == {"x": "justifiable"}


def test_after_the_limit_of_a_turn_only_skip_is_legal():
    dialogue = played(THREE, max_turn_moves=1)
    assert dialogue.refusal(move_of("ann prefer x y")).rule == "limit"
    assert [move.act for move in dialogue.legal_moves()] == ["skip"]
    assert not list(dialogue.openings())


def test_the_move_limit_stops_a_dialogue_with_the_outcome_so_far():
    dialogue = played("ann propose x; ann skip; ben skip", max_moves=3)
    assert (dialogue.turn, dialogue.finished, dialogue.outcome()) == (None, False, "x")
    assert dialogue.refusal(move_of("ann skip")).rule == "limit"


def test_a_branch_at_the_depth_limit_is_judged_and_shown(tmp_path):
    moves = [move.written() for move in branch(1_001)]
    written = {"protocol": "deliberation", "goal": "g", "agents": ["ann", "ben"], "moves": moves}
    (file := tmp_path / "deep.json").write_text(json.dumps(written))
    verdict = moot.judge(file)
    assert (verdict.refused.move, verdict.refused.rule) == (len(moves), "limit")
    assert verdict.to_dict()["outcome"] == verdict.dialogue.copy().outcome() == "x"
    assert "1,000 deep" in verdict.explain()
    shown = subprocess.run([sys.executable, "-m", "moot", "judge", file], capture_output=True)
    assert shown.returncode == 1 and b"1,000 deep" in shown.stdout + shown.stderr


def voted(*ballots, rejected="", **settings):
    """A dialogue on x, y and z in which each agent states one ranking, such as `yxz`."""
    agents = [f"a{number}" for number in range(len(ballots))]
    dialogue = opened(agents, one_proposal=False, **settings)
    for option in "xyz":
        dialogue.play(Move(by="a0", act="propose", about=option))
    for agent, ballot in zip(agents, ballots, strict=True):
        for place in range(len(ballot) - 1):
            dialogue.play(Move(by=agent, act="prefer", about=(ballot[place], ballot[place + 1])))
        if agent == "a1" and rejected:
            dialogue.play(Move(by=agent, act="reject", to="xyz".index(rejected) + 1))
        dialogue.play(dialogue.decline())
    return dialogue


@pytest.mark.parametrize(
    ("ballots", "settings", "winners"),
    [
        (["zyx", "zyx", "xyz"], {}, ["z"]),
        (["zyx", "zyx", "xyz"], {"rejected": "z"}, ["y"]),
        (["zyx", "zyx", "xyz"], {"rejected": "z", "outcome": "vote"}, ["z"]),
        (["zyx", ""], {"rejected": "y"}, ["z"]),
        (["xyz", "yzx", "zxy"], {}, ["x", "y", "z"]),
        (["yxz", "yzx"], {"outcome": "unanimous"}, ["y"]),
        (["yxz", "yz"], {"outcome": "unanimous"}, []),
        (["xyz", "xyz", "zyx"], {"outcome": "authority", "authority": "a2"}, ["z"]),
        (["xyz", "", "zyx"], {"outcome": "authority", "authority": "a2", "rejected": "z"}, ["y"]),
    ],
)
def test_outcome_rules(ballots, settings, winners):
    dialogue = voted(*ballots, **settings)
    assert dialogue.winners() == winners
    assert dialogue.outcome() == next(iter(winners), None)
    assert dialogue.summary()["tied"] == (winners if len(winners) > 1 else [])


def test_no_justifiable_option_is_no_decision():
    assert played(ASKED).outcome() is None


@pytest.mark.parametrize(("answer", "outcome"), [("z", "z"), ({"z", "y"}, "y"), (None, None)])
def test_an_outcome_rule_of_ones_own(answer, outcome, request):
    outcome_rule("mine")(lambda dialogue: answer)
    request.addfinalizer(lambda: OUTCOME_RULES.pop("mine"))
    assert voted("xyz", "xyz", outcome="mine").outcome() == outcome


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        ({"outcome": "votes"}, 'did you mean "vote"'),
        ({"outcome": "authority"}, "go together"),
        ({"outcome": "authority", "authority": "anne"}, 'did you mean "ann"'),
        ({"order": [["p", "q"]]}, "an order needs"),
        ({"strength": "last-link", "order": [["p", "q"], ["q", "p"]]}, "circle"),
        ({"agreed": ["p", "p -> q", "~q"]}, "are agreed"),
    ],
)
def test_incoherent_terms(terms, cause):
    with pytest.raises(ValueError, match=cause):
        opened(**terms)
