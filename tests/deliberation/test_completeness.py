"""On tangled theories, default agents reach the oracle's outcome and say nothing idle.

MOOT_THEORIES=5000 tries more theories than usual.
"""

import os
from collections import Counter
from random import Random

import pytest

import moot
from moot.studies.deliberation.oracle import Judgement
from moot_protocols.logic import Rule, atom_of, negate
from moot_protocols.logic.formulas import conclusion_of
from tests.deliberation.playing import scenario
from tests.deliberation.variants import IDLE_RULE, believing

COUNT = int(os.environ.get("MOOT_THEORIES", "200"))
OPTIONS, GOALS = ["x", "y", "z"], ["g", "h", "k"]


def generated(random, ordered=False):
    """Cycles, undercutters and rebuttals abound. No two bare premises contradict each other."""
    atoms = [f"p{number}" for number in range(random.randint(3, 9))]
    facts = [random.choice(["", "", "~"]) + atom for atom in atoms if random.random() < 0.55]
    rules = [Rule([option], "g") for option in OPTIONS if random.random() < 0.4]
    for _ in range(random.randint(5, 30)):
        pool = [*facts, *facts, *atoms, *map(negate, atoms[:2]), *OPTIONS, *OPTIONS, *GOALS[:2]]
        conditions = random.sample(pool, random.choice([1, 1, 2, 2, 3]))
        conclusion = random.choice([*atoms, *GOALS, "g", "g"])
        roll = random.random()
        if roll < 0.2:
            conclusion = negate(conclusion)
        elif roll < 0.35 and rules:
            conclusion = negate(random.choice(rules).atom)
        rules.append(Rule(conditions, conclusion))
    agents = {
        f"a{number}": {
            "options": [],
            "goals": {"g": 5} | {goal: random.randint(-6, 4) for goal in GOALS[1:]},
            "beliefs": [],
            "attitude": random.choice(["credulous", "cautious", "cautious", "sceptical"]),
        }
        for number in range(random.randint(2, 5))
    }
    briefs, agreed = list(agents.values()), []
    for option in OPTIONS:
        random.choice(briefs)["options"].append(option)
    for formula in (*facts, *rules):
        holders = [brief["beliefs"] for brief in random.sample(briefs, random.choice([1, 1, 2]))]
        for holder in holders if random.random() < 0.93 else [agreed]:
            holder.append(str(formula))
    settings = {"relevance": random.choice(["weak", "weak", "strong", "none"])}
    if ordered:
        settings["strength"] = random.choice(["last-link", "weakest-link"])
        settings["order"] = [[str(rule) for rule in random.sample(sorted(set(rules)), 4)]]
    return scenario(agents, agreed=agreed, settings=settings)


def bearing_on_goals(case):
    briefs = case.briefs.values()
    formulas = {*case.terms.agreed, *(belief for brief in briefs for belief in brief.beliefs)}
    questions = {"g", *(goal for brief in briefs for goal in brief.goals if brief.goals[goal])}
    bearing = set()
    while fresh := {f for f in formulas if atom_of(conclusion_of(f)) in questions} - bearing:
        bearing |= fresh
        for rule in (formula for formula in fresh if isinstance(formula, Rule)):
            questions |= {rule.atom, *map(atom_of, rule.conditions)}
    return bearing


@pytest.mark.parametrize("idle", [False, True], ids=["ground", "with an idle general rule"])
@pytest.mark.parametrize("ordered", [False, True], ids=["unordered", "ordered"])
def test_the_outcome_is_the_oracles_and_all_that_is_said_bears_on_a_goal(ordered, idle):
    seen, wrong, talkative = Counter(), [], []
    for seed in range(COUNT // 2 if ordered else COUNT):
        case = generated(random := Random(seed), ordered)
        if idle:
            holder = random.choice(list(case.briefs))
            case = moot.load(believing(case.written(), IDLE_RULE, [holder]))
        verdict = moot.run(case)
        assert verdict.ok and verdict.finished, seed
        if verdict.outcome not in Judgement(case).acceptable:
            wrong.append(seed)
        if not {f for move in verdict.moves for f in move.because} <= bearing_on_goals(case):
            talkative.append(seed)
        seen.update({move.act for move in verdict.moves} | {verdict.outcome})
    assert (wrong, talkative) == ([], [])
    assert all(seen[what] for what in (None, *OPTIONS, "ask", "tell", "object", "rank"))
