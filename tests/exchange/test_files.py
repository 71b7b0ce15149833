"""Scenario files with mistakes in them, and the measures of a study."""

from pathlib import Path

import pytest

import moot

HOME = Path(__file__).parents[2] / "examples" / "home.yaml"


@pytest.fixture
def edited(tmp_path):
    """Loads the example with one change; the line of the change is `edited.line`."""

    def load(old, new):
        text = HOME.read_text()
        load.line = text[: text.index(old)].count("\n") + 1
        (tmp_path / "home.yaml").write_text(text.replace(old, new, 1))
        return moot.load(tmp_path / "home.yaml")

    return load


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("has: [screw,", "has: [hang_picture,", "both as a goal and as an object"),
        ("has: [screw,", "has: [hang_mirror -> show_off,", "both as a goal and as an object"),
        ("has: [screw,", "has: [a & b -> a,", "both an object and the goal"),
        ("has: [screw,", "has: [~screw,", "no negation"),
        ("goals: [hang_picture]", "goals: [a -> b]", "not the plan"),
        ("goals: [hang_picture]", "strategy: fcc", "default, nj, pj, cj, pc1, pc2, fc"),
        ("thinks_other_wants", "thinks_other_want", 'did you mean "thinks_other_wants"'),
        ("  nail: 2", "  nail: -2", "greater than or equal to 0"),
        ("hammer & nail -> hang_mirror: 8", "nail & hammer -> hang_picture: 8", "cost already"),
        ("agents:", "agents:\n  cleo:", "between two agents, not 3"),
    ],
)
def test_a_mistake_is_named_with_its_line(edited, old, new, cause):
    with pytest.raises(moot.BadFile) as error:
        edited(old, new)
    assert f"home.yaml:{edited.line}:" in str(error.value) and cause in str(error.value)


@pytest.mark.parametrize(
    ("old", "new", "hint"),
    [
        ("has: [screw,", "has: [screw, nail,", "ann can reach its goals alone"),
        ("goals: [hang_picture]", "goals: hang_pictur", 'did you mean "hang_picture"'),
        ("goals: [hang_picture]", "", "ann has no goals"),
        ("has: [screw, hammer", "has: [screw, hamer", 'did you mean "hammer"'),
        ("  nail: 2", "  nial: 2", 'did you mean "nail"'),
        ("thinks_other_wants: [repair_desk]", "secret: scerw", 'did you mean "screw"'),
        ("has: [nail, screwdriver, hammer", "has: [repair_desk, hammer", "both as a goal"),
    ],
)
def test_a_likely_mistake_draws_a_hint(edited, old, new, hint):
    scenario = edited(old, new)
    assert any(hint in text for _, text in scenario.hints())
    assert moot.run(scenario).ok


def test_the_example_draws_no_hint():
    assert list(moot.load(HOME).hints()) == []


@pytest.mark.parametrize(
    "plan",
    [
        "nail ∧ hammer → hang_picture]",
        "nail&hammer=>hang_picture]",
        "p: hammer & nail -> hang_picture]",
    ],
)
def test_a_plan_is_the_same_however_it_is_spelt(edited, plan):
    assert edited("hammer & nail -> hang_picture]", plan) == moot.load(HOME)


def test_the_measures_on_the_papers_example():
    """Worked out from the four utterances. Ann opens. Her two errors go to none, her right
    beliefs go from 2 to 3, and all seven resources are named."""
    (row,) = moot.study(HOME, strategies="fc", rotate=False, workers=1, resume=False).runs
    expected = {"decided": 1, "utterances": 4, "wrong_beliefs": 0, "right_beliefs": 1.5}
    assert row.items() >= (expected | {"disclosed": 1}).items()
