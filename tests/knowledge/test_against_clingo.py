"""Statuses in generated programs with variables agree with clingo."""

from random import Random

from moot_protocols.logic import Status, Theory, parse
from tests.knowledge.programs import clingo_statuses, program


def claims(found, option):
    return {claim for claim in found if claim != option and not claim.startswith("~(")}


def test_conclusions_whole_and_on_demand():
    undecided = derived = 0
    for seed in range(150):
        random = Random(seed)
        statements = program(random)
        formulas = [parse(str(statement)) for statement in statements]
        for option in (None, "a"):
            justified, tenable = clingo_statuses(statements, option, parse)
            theory = Theory(formulas)
            for claim in random.sample(sorted(tenable), min(3, len(tenable))):
                expected = Status.JUSTIFIED if claim in justified else Status.DEFENSIBLE
                assert Theory(formulas).status(claim, option) is expected, seed
            assert claims(theory.conclusions(option), option) == justified, seed
            assert claims(theory.tenable_claims(option), option) == tenable, seed
            undecided += len(tenable - justified)
            derived += len(justified.difference(formulas))
    assert undecided > 100 and derived > 100


def test_a_theory_that_changes_answers_as_a_new_one_would():
    for seed in range(100):
        random = Random(seed)
        formulas = list(dict.fromkeys(parse(str(statement)) for statement in program(random)))
        theory, held = Theory(specificity=True), set()
        for formula in random.choices(formulas, k=25):
            held ^= {formula}
            theory.hold(formula, formula in held)
            option, claim = random.choice([None, "a", "b"]), random.choice(["t", "p(2)", "~q(1)"])
            fresh = Theory(sorted(held), specificity=True)
            assert theory.status(claim, option) is fresh.status(claim, option), seed
        assert theory.conclusions("a") == fresh.conclusions("a"), seed
