from itertools import permutations, product

import pytest

import moot
from moot_protocols.deliberation import explanation
from moot_protocols.deliberation.hindsight import Hindsight, standing
from moot_protocols.forfeit import Forfeit
from moot_protocols.logic import Rule, negate
from tests.page.dialogues import DINNER, deliberation, long_deliberation, tangled

QUESTIONED = [("ann", "propose", None, "zoo"), ("ben", "why-propose", 1)]
DEFENDED = [*QUESTIONED, ("ann", "argue", 2, "do(zoo)", "sunny", "zoo & sunny => fun")]


def test_dinner():
    lines = [line.strip() for line in moot.judge(DINNER).detail(formal=True)]
    numbered = [int(line.split(".")[0]) for line in lines if line[0].isdigit()]
    assert numbered == [4, 8, 13, 3, 10, 21, 28]  # the winning part, then the standing objections
    assert lines[lines.index("What rests on the word of one agent:") - 1] == (
        "To overturn it, ask why pub should be rejected. That would make pub justifiable."
    )
    assert any(line.startswith("To overturn it, ask why menu_never_changed") for line in lines)
    assert not any("grounded" in line for line in lines)


def test_an_objection_spoken_in_another_tree_was_left_unplayed():
    verdict = deliberation(
        *DEFENDED,
        ("ann", "propose", None, "park"),
        ("ben", "why-propose", 4),
        ("ann", "argue", 5, "do(park)", "sunny", "park & sunny => fun"),
        ("ben", "argue", 6, "~sunny", "clouds", "clouds => ~sunny"),
    )
    assert verdict.outcome == "zoo"
    assert "do not justify zoo" in verdict.explain(detail=True, formal=True)
    assert (
        "Left unplayed: in reply to move 5, argue that ~sunny, because clouds; clouds => ~sunny "
        "(from move 12)."
    ) in verdict.explain(detail=True, formal=True)


def test_an_answer_was_left_unplayed():
    text = deliberation(*DEFENDED, ("ben", "why", 3, "sunny")).explain(detail=True, formal=True)
    assert "To overturn it, vouch for sunny or argue that sunny. That would make zoo" in text
    assert "taken together, justify zoo" in text
    assert "Left unplayed: in reply to move 3, argue for zoo" not in text  # that was played
    assert "Left unplayed: in reply to move 7, vouch for sunny (from move 5)." in text


def test_an_option_that_nobody_questioned():
    assert "Nobody gave an argument for it" in deliberation(QUESTIONED[0]).explain(
        detail=True, formal=True
    )


def test_one_of_two_objections_does_not_promise_a_win():
    text = deliberation(*QUESTIONED, ("ben", "reject", 1)).explain(detail=True, formal=True)
    assert text.count("To overturn it") == 2
    assert "That would make" not in text


def test_a_surrendered_objection_is_final():
    text = deliberation(*QUESTIONED, ("ann", "drop-propose", 2)).explain(detail=True, formal=True)
    assert "zoo is invalid" in text
    assert "No reply can overturn it" in text


def test_a_dialogue_that_never_opened():
    verdict = moot.Verdict(deliberation().dialogue, forfeits=[Forfeit(agent="ben", cause="absent")])
    assert verdict.headline() == "No outcome: the dialogue never opened, as ben did not join"
    assert "outcome rule" not in verdict.explain(detail=True, formal=True)


def test_a_long_dialogue_has_a_short_explanation(monkeypatch):
    monkeypatch.setattr(explanation, "MAX_WINNING_MOVES", 3)
    text = long_deliberation(seed=1, length=600, options=8).explain(detail=True, formal=True)
    assert len(text.splitlines()) < 8 * 10
    assert "more standing objection" in text
    assert "The defence goes on for" in text


def all_arguments(formulas, option):
    """Every argument, as its claim and the set of its (conclusion, source) steps."""
    found = {(f, frozenset({(f, f)})) for f in {option, *formulas} if not isinstance(f, Rule)}
    while True:
        more = set(found)
        for rule in (f for f in formulas if isinstance(f, Rule)):
            for parts in product(*([s for c, s in found if c == each] for each in rule.conditions)):
                steps = frozenset().union(*parts)
                if all(conclusion != rule.conclusion for conclusion, _ in steps):
                    more.add((rule.conclusion, steps | {(rule.conclusion, rule)}))
        if more == found:
            return found
        found = more


def is_grounded(dialogue, option):
    """Dung's fixpoint, over every argument that can be made of what was spoken."""
    spoken = {f for move in dialogue.moves for f in move.because}
    for usual, special in permutations([f for f in spoken if isinstance(f, Rule)], 2):
        is_opposite = usual.conclusion == negate(special.conclusion)
        if is_opposite and set(usual.conditions) < set(special.conditions):
            spoken.add(Rule(special.conditions, "~" + usual.atom, exceptions=["~" + special.atom]))
    arguments = all_arguments(spoken, option)

    def weak_points(steps):
        rules = [source for _, source in steps if isinstance(source, Rule)]
        undercutters = {claim for rule in rules for claim in ("~" + rule.atom, *rule.exceptions)}
        return undercutters | {negate(c) for c, _ in steps if c != option}

    accepted = set()
    while True:
        claims = {claim for claim, _ in accepted}
        alive = {claim for claim, steps in arguments if not weak_points(steps) & claims}
        now = {(claim, steps) for claim, steps in arguments if not weak_points(steps) & alive}
        if now == accepted:
            break
        accepted = now
    undercut = f"~(g => do({option}))" in alive
    return not undercut and any(c == "g" and (option, option) in steps for c, steps in accepted)


@pytest.fixture(scope="module")
def tangles():
    return [tangled(seed) for seed in range(150)]


def test_grounded_status_agrees_with_enumeration(tangles):
    seen = set()
    for dialogue in tangles:
        differences = 0
        for option, status in dialogue.options.items():
            expected = is_grounded(dialogue, option)
            assert Hindsight(dialogue).justifies(option) == expected
            differences += expected != (status == "justifiable")
            seen.add((expected, status == "justifiable"))
        assert "\n".join(dialogue.view.explanation()).count("grounded semantics") == differences
    assert len(seen) == 4


def test_an_unplayed_argument_could_be_played(tangles):
    played = 0
    for dialogue in tangles:
        for option in dialogue.options:
            if move := Hindsight(dialogue).unplayed(option):
                assert dialogue.nodes[move.to] in standing(dialogue, option)
                trial = dialogue.copy()
                trial.speaker, trial.finished = move.by, False
                trial.play(move)
                assert not trial.nodes[move.to].is_in
                played += 1
    assert played > 10


def test_the_verdict_names_the_questions_that_nobody_answered():
    about = ["rain", "wind", "sun", "cheap(pub)"]
    moves = [
        {"by": "ann", "act": "ask", "about": about},
        {"by": "ann", "act": "skip"},
        {"by": "ben", "act": "tell", "because": ["~wind", "price(?v, 1) => cheap(?v)"]},
        *({"by": by, "act": "skip"} for by in ("ben", "ann", "ben")),
    ]
    terms = {"protocol": "deliberation", "goal": "fun", "agents": ["ann", "ben"], "agreed": "sun"}
    verdict = moot.judge(terms | {"moves": moves})
    assert verdict.finished and 'Asked, but left unanswered: "rain".' in verdict.detail()
    (questions,) = verdict.view(formal=True).panels()
    assert ("cheap(pub)", "ann", "ben") in questions.rows
    assert "unanswered:" not in moot.judge(terms | {"moves": moves[:2]}).explain(detail=True)
