"""A bad scenario is refused with its line and cause."""

from random import Random

import pytest

import moot
from moot.studies.planning import kitchen
from tests.planning.domains import EXAMPLES, example

FRUIT = (EXAMPLES / "fruit.yaml").read_text()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("2: {fruit: 0.5}", "2: {fruit: 1.5}", "between 0 and 1, and 1.5 does not"),
        ("3: {fruit: 0.5}", "3: {fruit: -0.1}", "between 0 and 1"),
        ("2: {fruit: 0.5}", "2: {fruit: likely}", "should be a number"),
        ("2: {fruit: 0.5}", "2: {friut: 0.5}", 'did you mean "fruit"'),
        ("2: {fruit: 0.5}", "3: {fruit: 0.5}", "belongs on level 4 or 2"),
        ("2: {fruit: 0.5}", "2: {eggs: 0.5}", "common knowledge"),
        ("2: {fruit: 0.5}", "20: {fruit: 0.5}", "levels run from 1 to 9"),
        ("1: {fruit: true}", "1: {fruit: 0.5}", "true or false"),
        ("1: {fruit: true}", "1: {}", "level 1 must say"),
        ("[[omelette], [fish]]", "[[omelete], [fish]]", 'not defined under "rules"; did you'),
        ("[[omelette], [fish]]", "[[omelette], [fish(cod)]]", "here has 1 argument"),
        ("[[omelette], [fish]]", "[omelette, fish]", "for a sequence"),
        ("[[pavlova], []]", "[[pavlova, dinner], []]", "never ends: dinner > dessert > dinner"),
        ("plan: dinner", "plan: supper", '"supper" is not defined'),
        ("plan: dinner", "plan: dessert", "can be empty"),
        ("[eggs, fruit]", "[eggs, cream]", 'unknown fact "cream"'),
        ("[eggs, fruit]", "fruit & bel(~fruit)", "cannot both hold"),
        ("by: cook, reward: 150", "by: chef, reward: 150", 'unknown agent "chef"'),
        ("reward: 150", "reward: {cream: 150}", 'unknown fact "cream"'),
        ("reward: 150", "cost: -1", "greater than or equal to 0"),
        ("fruit: partner", "fruit: pat", 'unknown agent "pat"'),
        ("fruit: partner", "fruit: 0.5", "name the agent"),
        ("acts: [ask-forced]", "acts: [shout]", 'unknown acts "shout"'),
        ("acts: [ask-forced]", "acts: [ask-autonomous]", "add tell"),
        ("acts: [ask-forced]", "costs: {shout: 1}", '"shout"'),
        ("acts: [ask-forced]", "lookahead: 100", "less than or equal to 8"),
    ],
)
def test_refusals_name_the_line(old, new, cause, tmp_path):
    path = tmp_path / "bad.yaml"
    path.write_text(FRUIT.replace(old, new))
    with pytest.raises(moot.BadFile) as refusal:
        moot.load(path)
    line = FRUIT[: FRUIT.index(old)].count("\n") + 1
    assert str(refusal.value).startswith(f"{path}:{line}:")
    assert cause in str(refusal.value)


def test_truth_values_in_capitals(tmp_path):
    path = tmp_path / "loud.yaml"
    path.write_text(FRUIT.replace("true", "TRUE"))
    assert moot.load(path) == moot.load(EXAMPLES / "fruit.yaml")


def doubling(ways):
    rules = {f"r{n}": {"decomposition": [[f"r{n + 1}", f"r{n + 1}"]]} for n in range(30)}
    rules |= {"r30": {"decomposition": ways}, "a": None, "b": None}
    return {"protocol": "planning", "plan": "r0", "rules": rules, "agents": {"x": {}, "y": {}}}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (kitchen(Random(0), facts=6, lookahead=7), "leaves and the limit is 1,000,000,000"),
        (kitchen(Random(0), facts=10, courses=30), "cells in the domain plan and the limit"),
        (kitchen(Random(0), facts=11, lookahead=0), "the limit is 10 private beliefs"),
        (doubling([["a"], ["b"]]), "more than 2,000 plans"),
        (doubling([["a"]]), "more than 40 acts"),
    ],
)
def test_a_tree_past_the_limit(data, cause):
    with pytest.raises(moot.BadFile, match=cause):
        moot.load(data)


def test_likely_mistakes_draw_hints():
    data = example("fruit")
    data["rules"]["soup"] = {}
    data["facts"]["cream"] = "partner"
    data["agents"]["partner"] = {"beliefs": {1: {"fruit": 1, "cream": 1}}, "secret": "friut"}
    assert [hint for _, hint in moot.load(data).hints()] == [
        "level 2 gives no probability for cream, so it is taken as 0.5",
        'the rule "soup" is in no decomposition of dinner',
        "level 3 gives no probability for fruit, so partner assumes that cook knows its value",
        "no precondition or reward depends on cream",
        'neither partner\'s brief nor the terms mention the secret "friut"; did you mean "fruit"?',
    ]
