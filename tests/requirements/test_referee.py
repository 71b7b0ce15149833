"""Who may require, seek, hold, test, answer, question, grade and wait."""

import pytest

from moot_protocols.deliberation import Move
from tests.deliberation.playing import opened

THREE = ("ann", "ben", "cleo")
REQUIREMENT, TEST, VALUES, TOP, YES, UNKNOWN = 2, 8, 9, 10, 13, 14
"""The ids of the moves below that can be answered or questioned."""


def move(by, act, **fields):
    return Move(by=by, act=act, **fields)


SO_FAR = [
    move("ann", "ask", about=["do(x)", "do(y)"]),
    move("ann", "require", text="cheap"),
    move("ann", "seek", about=["price", "region", "certified"]),
    move("ann", "skip"),
    move("ben", "hold", about="price"),
    move("ben", "skip"),
    move("cleo", "hold", about=["region", "certified(?option)"]),
    move("cleo", "test", text="price < 5"),
    move("cleo", "test", text="price", wants="value"),
    move("cleo", "test", text="price", wants="top"),
    move("cleo", "skip"),
]
ANSWERED = [
    move("ann", "skip"),
    move("ben", "answer", to=TEST, about="x", result="yes"),
    move("ben", "answer", to=VALUES, about="y", result="unknown"),
]


def after(moves, speaker=None, **settings):
    dialogue = opened(THREE, **settings)
    for each in moves:
        dialogue.play(each)
    while speaker and dialogue.speaker != speaker:
        dialogue.play(dialogue.decline())
    return dialogue


def refusing_rule(dialogue, last):
    refusal = dialogue.refusal(last)
    return refusal and refusal.rule


@pytest.mark.parametrize(
    ("last", "rule"),
    [
        (move("ann", "require", text="cheap"), "requirement"),
        (move("ben", "require", text="cheap"), None),
        (move("ann", "seek", about="price"), "repetition"),
        (move("ben", "seek", about="region"), None),
        (move("ben", "seek", about="size(x)"), "repetition"),
        (move("ben", "seek", about="~size"), "repetition"),
        (move("ben", "hold", about="size"), "source"),
        (move("ann", "hold", about="price"), "source"),
        (move("ben", "hold", about="price"), "source"),
        (move("ben", "hold", about="price(?option)"), "source"),
        (move("ben", "hold", about=["region", "region"]), "source"),
        (move("ben", "hold", about="certified(x)"), "source"),
        (move("ben", "hold", about="region"), None),
        (move("ann", "test", text="price < 6"), None),
        (move("ann", "test", text="price < 5"), "test"),
        (move("ann", "test", text="price<5"), "test"),
        (move("ann", "test", text="price <"), "test"),
        (move("ann", "test", text="size < 5"), "test"),
        (move("ann", "test", text="1 < 5"), "test"),
        (move("ann", "test", text="certified"), "test"),
        (move("ann", "test", text='price < 5 or region = "eu"'), "test"),
        (move("ben", "test", text="price < 6"), "test"),
        (move("ann", "answer", to=REQUIREMENT, about="x", result="yes"), None),
        (move("ben", "answer", to=REQUIREMENT, about="x", result="yes"), "answer"),
        (move("ann", "answer", to=TEST, about="y", result="yes"), "answer"),
        (move("cleo", "answer", to=TEST, about="y", result="yes"), "answer"),
        (move("ben", "answer", to=TEST, about="y", result="yes"), None),
        (move("ben", "answer", to=TEST, result="no"), None),
        (move("ben", "answer", to=1, about="y", result="yes"), "answer"),
        (move("ben", "answer", to=99, about="y", result="yes"), "answer"),
        (move("ben", "answer", to=TEST, about="z", result="yes"), "answer"),
        (move("ben", "answer", to=TEST, values={"y": 4}), "answer"),
        (move("ben", "answer", to=TEST, about="y", result="no", cause="missing"), "answer"),
        (move("ben", "answer", to=TEST, about="y", result="no", column="price"), "answer"),
        (move("ben", "answer", to=TEST, about="y", result="unknown", cause="missing"), None),
        (move("ben", "answer", to=TEST, about="x", result="yes"), "repetition"),
        (move("ben", "answer", to=TEST, about="x", result="no"), None),
        (move("ben", "answer", to=TEST, about="x", result="no", given=[TEST]), "answer"),
        (move("ben", "answer", to=TEST, about="x", result="no", claims=["certified"]), "answer"),
        (move("ben", "answer", to=VALUES, values={"x": "eu"}), None),
        (move("ben", "answer", to=VALUES, values={"z": 4}), "answer"),
        (move("ben", "answer", to=VALUES, about="x", result="yes"), "answer"),
        (move("ben", "answer", to=VALUES, about="y", values={"x": 4}), "answer"),
        (move("ben", "answer", to=VALUES, result="unknown", values={"x": 4}), "answer"),
        (move("ben", "answer", to=TOP, values={"x": 4}, rest=3), None),
        (move("ben", "answer", to=TOP, values={"x": "eu"}), "answer"),
        (move("ben", "answer", to=TOP), "repetition"),
        (move("ann", "answer", to=REQUIREMENT, about="x", result="yes", given=[TEST]), None),
        (move("ann", "answer", to=REQUIREMENT, about="y", result="yes", given=[TEST]), "answer"),
        (move("ann", "answer", to=REQUIREMENT, about="x", result="yes", given=[1]), "answer"),
        (move("ann", "answer", to=REQUIREMENT, about="x", result="yes", claims="certified"), None),
        (move("ann", "answer", to=REQUIREMENT, about="x", result="yes", claims="nice"), "answer"),
        (move("ann", "why", to=YES, about="x"), None),
        (move("ann", "why", to=YES, about="y"), "reply"),
        (move("ben", "why", to=YES, about="x"), "reply"),
        (move("ann", "why", to=UNKNOWN, about="y"), "reply"),
        (move("ann", "why", to=TEST, about="x"), "reply"),
    ],
)
def test_the_move_is_refused_by_rule(last, rule):
    assert refusing_rule(after([*SO_FAR, *ANSWERED], last.by), last) == rule


def test_a_why_is_asked_once_and_answered_by_whoever_gave_the_answer():
    why = move("cleo", "why", to=YES, about="x")
    moves = [*SO_FAR, *ANSWERED, move("ben", "skip"), why]
    assert refusing_rule(after(moves, "ann"), move("ann", "why", to=YES, about="x")) == "reply"
    for by, rule in (("ann", "answer"), ("cleo", "answer"), ("ben", None)):
        answer = move(by, "answer", to=len(moves), values={"price": 4})
        assert refusing_rule(after(moves, by), answer) == rule


@pytest.mark.parametrize(
    ("last", "settings", "rule"),
    [
        (move("ann", "require", text="cheap"), {"veto": "nobody"}, "requirement"),
        (move("ann", "require", text="cheap"), {"veto": "ben"}, "requirement"),
        (move("ann", "require", text="cheap"), {"veto": "ann"}, None),
        (move("ann", "require", text="cheap"), {"inquiry": False}, "inquiry"),
        (move("ann", "seek", about="price"), {"veto": "ben", "quorum": 2}, "repetition"),
        (move("ann", "seek", about="price", optional=True), {"veto": "ben", "quorum": 2}, None),
        (move("ann", "seek", about="price"), {"veto": "ben"}, None),
        (move("ann", "skip", waiting=True), {}, "waiting"),
    ],
)
def test_a_first_move_is_refused_by_rule(last, settings, rule):
    assert refusing_rule(after([], **settings), last) == rule


def test_under_sources_only_the_agents_named_hold_a_column():
    for by, rule in (("ben", "source"), ("cleo", None)):
        dialogue = after(SO_FAR[:4], by, sources={"price": "cleo"})
        assert refusing_rule(dialogue, move(by, "hold", about="price")) == rule


PROPOSED = [*SO_FAR, move("ann", "propose", about="x")]


def test_an_option_wins_only_while_each_requirement_is_answered_yes():
    dialogue, outcomes = after(PROPOSED), []
    for result in ("unknown", "yes", "no"):
        outcomes.append(dialogue.outcome())
        dialogue.play(move("ann", "answer", to=REQUIREMENT, about="x", result=result))
    assert [*outcomes, dialogue.outcome()] == [None, None, "x", None]


@pytest.mark.parametrize(("optional", "outcome"), [(True, "x"), (False, None)])
def test_no_option_wins_while_a_name_that_is_needed_has_no_holder(optional, outcome):
    moves = [move("ann", "propose", about="x"), move("ann", "seek", about="a", optional=optional)]
    assert after(moves).outcome() == outcome


@pytest.mark.parametrize(
    ("scores", "rule"),
    [
        ({"x": 0}, None),
        ({"x": 10}, None),
        ({"x": 5}, "repetition"),
        ({"x": 11}, "score"),
        ({"x": -1}, "score"),
        ({"x": 2.5}, "score"),
        ({"y": 1}, "proposed"),
    ],
)
def test_a_grade_is_new_and_a_whole_number_up_to_ten_for_a_proposal(scores, rule):
    dialogue = after([*PROPOSED, move("ann", "grade", scores={"x": 5})])
    assert refusing_rule(dialogue, move("ann", "grade", scores=scores)) == rule


def test_waiting_keeps_a_dialogue_open_for_one_more_round_and_no_longer():
    moves = [move("ann", "propose", about="x"), move("ann", "skip"), move("ben", "skip")]
    assert refusing_rule(after(moves), move("cleo", "skip", waiting=True, forfeit=True))
    dialogue = after([*moves, move("cleo", "skip", waiting=True)], "cleo")
    assert not dialogue.finished
    assert refusing_rule(dialogue, move("cleo", "skip", waiting=True)) == "waiting"
    dialogue.play(dialogue.decline())
    assert (dialogue.finished, dialogue.outcome()) == (True, "x")


def test_an_agent_that_waits_and_then_fails_has_not_consented():
    moves = [move("ann", "propose", about="x"), move("ann", "skip"), move("ben", "skip")]
    dialogue = after([*moves, move("cleo", "skip", waiting=True)], "cleo")
    dialogue.play(move("cleo", "skip", forfeit=True))
    assert dialogue.no_decision() == {"cause": "failure", "agents": ["cleo"]}
