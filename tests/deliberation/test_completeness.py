"""Default agents end where they would have begun with everyone's beliefs, on generated theories."""

from collections import Counter
from random import Random

import pytest

from moot.files.scenario import Seating
from moot.running.in_process import InProcessRun
from moot_agents.observer import Observer
from moot_protocols.logic import Rule, Theory, atom_of, negate
from moot_protocols.logic.formulas import conclusion_of
from tests.deliberation.playing import scenario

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


def pooled(case):
    held = [belief for brief in case.briefs.values() for belief in brief.beliefs]
    rules = [formula for formula in case.terms.agreed if isinstance(formula, Rule)]
    ordering = case.terms.settings.ordering()
    return Theory([*rules, *held], case.terms.agreed_facts, ordering, specificity=True)


def bearing_on_goals(theory, goals):
    questions, bearing = set(goals), set()
    while fresh := {f for f in theory if atom_of(conclusion_of(f)) in questions} - bearing:
        bearing |= fresh
        for rule in (formula for formula in fresh if isinstance(formula, Rule)):
            questions |= {rule.atom, *map(atom_of, rule.conditions)}
    return bearing


def check(case):
    run = InProcessRun(Seating.of(case, None, 0).seats(), Observer())
    verdict, truth = run.play(), pooled(case)
    assert verdict.ok and verdict.finished
    worth = {}
    for name, brief in case.briefs.items():
        for option in OPTIONS:
            achieved = truth.consequences(option, brief.goals)
            worth[name, option] = sum(brief.goals[goal] for goal in achieved)
            assert run.players[name].strategy.mind.worth(option) == worth[name, option]
    dialogue, serving = verdict.dialogue, [o for o in OPTIONS if truth.consequences(o, ["g"])]
    assert set(dialogue.options_that_are("justifiable")) == set(serving) & set(dialogue.options)
    for name, brief in case.briefs.items():
        assert all(o in dialogue.options for o in brief.options if worth[name, o] > 0)
        for a in dialogue.options_that_are("justifiable"):
            assert (name in dialogue.consent.objections.get(a, ())) == (worth[name, a] < 0)
        for a in dialogue.eligible("justifiable"):
            for b in dialogue.eligible("justifiable"):
                expected = (worth[name, a] > worth[name, b]) - (worth[name, a] < worth[name, b])
                assert dialogue.preferences[name].compare(a, b) == expected
    goals = ["g", *(g for brief in case.briefs.values() for g in brief.goals if brief.goals[g])]
    assert set(dialogue.inquiry.spoken) <= bearing_on_goals(truth, goals)
    return verdict


@pytest.mark.parametrize("ordered", [False, True], ids=["unordered", "ordered"])
def test_every_agent_values_every_option_as_on_pooled_beliefs(ordered):
    seen = Counter()
    for seed in range(150 if ordered else 500):
        try:
            verdict = check(generated(Random(seed), ordered))
        except AssertionError as error:
            raise AssertionError(f"seed {seed}") from error
        seen.update({move.act for move in verdict.moves} | {verdict.outcome})
    assert all(seen[what] for what in (None, *OPTIONS, "ask", "tell", "object", "rank", "reject"))
