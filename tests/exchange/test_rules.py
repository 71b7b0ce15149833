"""The referee's checks, against the paper's dialogue and a literal reading of its definitions."""

from collections import Counter
from pathlib import Path
from random import Random

import pytest

import moot
from moot_protocols.exchange import PROTOCOL, Move, Terms
from tests.exchange.oracle import follows, objects, plan

EXAMPLES = Path(__file__).parents[2] / "examples"
PICTURE = "hammer & nail -> picture"
DEMAND = {"get": "nail", "using": ["hammer", PICTURE], "goals": "picture"}
OFFER = {"give": "nail", "you_use": ["hammer", PICTURE], "your_goals": "picture"}
ACCEPT, WITHDRAW = {"act": "accept"}, {"act": "withdraw"}


def judge(*moves):
    turns = [{"by": ("ann", "ben")[n % 2], "act": "propose"} | m for n, m in enumerate(moves)]
    return moot.judge({"protocol": "exchange", "agents": ["ann", "ben"], "moves": turns})


def test_the_papers_five_utterances_are_legal():
    verdict = moot.judge(EXAMPLES / "home.dialogue.yaml")
    assert (verdict.refused, verdict.finished, len(verdict.moves)) == (None, True, 5)
    assert verdict.outcome == {
        "ann": ["screw", "screw & screwdriver -> hang_mirror"],
        "ben": ["nail"],
    }
    assert moot.judge(verdict.to_dict()).to_dict() == verdict.to_dict()


def test_each_utterance_is_put_in_words():
    view = moot.judge(EXAMPLES / "home.dialogue.yaml").dialogue.view
    assert "does not want repair_desk" in view.sentence(2)
    assert "asks for the goal hang_picture itself" in view.sentence(3)
    assert view.sentence(4).startswith("ben cannot give hang_picture. ben offers nail")
    assert view.sentence(5) == "ann accepts ben's proposal."


@pytest.mark.parametrize(
    ("end", "fate"), [([], "open"), ([ACCEPT], "accepted"), ([WITHDRAW], "declined")]
)
def test_the_first_panel_says_who_gives_what(end, fate):
    view = judge({"give": "a", "get": "b"}, {"give": ["c", "d"]}, *end).dialogue.view
    table = next(view.panels())
    assert table.columns == ("Move", "ann gives", "ben gives", "Fate")
    assert table.rows == [("1", "a", "b", "countered"), ("2", "nothing", "c and d", fate)]
    assert (view.target(1), view.target(2)) == (None, 1)


@pytest.mark.parametrize(
    ("rule", "moves"),
    [
        ("turn", [{"by": "ben"}]),
        ("turn", [{}, {"by": "ann", "get": "a"}]),
        ("finished", [WITHDRAW, {}]),
        ("acceptable", [ACCEPT]),
        ("acceptable", [{"get": "picture", "goals": "picture"}, ACCEPT]),
        ("acceptable", [DEMAND, {}, {"get": "picture"}, ACCEPT]),
        (
            "can-give",
            [{"get": "a"}, {"critique": {"cannot_give": "a"}}, {"get": ["a", "b"]}, ACCEPT],
        ),
        ("critique", [{"critique": {"cannot_give": "a"}}]),
        ("critique", [{"get": "a"}, {"critique": {"do_not_have": "a"}}]),
        ("critique", [{"get": "a"}, {}, {"get": "b"}, {"critique": {"cannot_give": "a"}}]),
        ("critique", [DEMAND, {"critique": {"not_my_goals": "picture"}}]),
        ("demand", [DEMAND | {"get": "glue"}]),
        ("demand", [DEMAND | {"get": "glue", "using": ["hammer", "nail", PICTURE]}]),
        ("demand", [DEMAND | {"give": "hammer"}]),
        ("demand", [{"using": "hammer"}]),
        ("offer", [OFFER | {"give": "glue"}]),
        ("offer", [OFFER | {"you_use": ["hammer", "nail", PICTURE]}]),
        ("offer", [OFFER | {"get": "hammer"}]),
        ("consistency", [{"give": "a", "get": "a"}]),
        ("consistency", [{"get": "a"}, {}, {"give": "a"}]),
        ("consistency", [DEMAND, {"get": "hammer"}, {"critique": {"cannot_give": "hammer"}}]),
        ("consistency", [DEMAND, OFFER, {"critique": {"not_my_goals": "picture"}}]),
        ("repetition", [{"give": ["a", PICTURE]}, {}, {"give": ["nail∧hammer→picture", "a"]}]),
        ("repetition", [{"get": "a"}, {}, {"get": "a", "critique": {}}]),
        ("goals", [{"get": (g := [f"g{n}" for n in range(200)]), "goals": g}, {}, DEMAND]),
    ],
)
def test_the_last_move_is_refused(rule, moves):
    refused = judge(*moves).refused
    assert (refused.move, refused.rule) == (len(moves), rule)


@pytest.mark.parametrize(
    "moves",
    [
        [WITHDRAW],
        [DEMAND | {"give": PICTURE}, ACCEPT],
        [{"get": "a"}, {"get": "a"}, WITHDRAW],
        [{"get": "a"}, {"get": "b"}, {"get": "a", "critique": {"cannot_give": "b"}}, WITHDRAW],
    ],
)
def test_legal_dialogues(moves):
    verdict = judge(*moves)
    assert verdict.refused is None and verdict.finished
    assert (verdict.outcome is None) == (moves[-1] is WITHDRAW)


def justified(received, support, goals, parted_with):
    return not (support or goals) or (
        follows(received | support, goals)
        and not follows(support, goals)
        and not objects(parted_with) & (received | support)
    )


def test_justifications_meet_definition_4_1():
    random, seen = Random(0), Counter()
    things = ["a", "b", "c", plan("a", "g"), plan("ab", "g"), plan("c", "h")]
    dialogue = PROTOCOL.open(Terms(protocol="exchange", agents=["ann", "ben"]))
    for _ in range(4000):
        x, y, support = (set(random.sample(things, random.randint(0, 3))) for _ in range(3))
        goals = set(random.sample("gh", random.choice([0, 1, 1, 2])))
        if random.random() < 0.5:
            move = Move(by="ann", act="propose", give=x, get=y, using=support, goals=goals)
            legal = justified(y, support, goals, x) and not y & (x | support)
        else:
            move = Move(by="ann", act="propose", give=x, get=y, you_use=support, your_goals=goals)
            legal = justified(x, support, goals, y) and not y & x
        assert dialogue.is_legal(move) == legal, move.written()
        seen[legal, bool(goals)] += 1
    assert len(seen) == 4 and min(seen.values()) > 30
