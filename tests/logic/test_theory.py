"""A theory that changes, and theories too large or too tangled to list the arguments of."""

from collections import Counter
from itertools import islice
from random import Random

import pytest

from benchmarks.logic import SHAPES
from moot_protocols.logic import (
    BadArgument,
    Ordering,
    Rule,
    Status,
    Theory,
    assemble,
    negate,
    parse,
)
from moot_protocols.logic.ranked import TooManyArguments
from tests.logic.theories import STRENGTHS, name_of, random_theory


def formulas_in(text):
    return [parse(part) for part in text.split(";")]


@pytest.mark.parametrize("strength", STRENGTHS, ids=name_of)
def test_a_changed_theory_equals_a_fresh_one(strength):
    for seed in range(25 if strength else 250):
        random = Random(seed)
        atoms = "abcd" if strength else "abcdef"
        pool, axioms, order = random_theory(random, atoms, size=3 * len(atoms))
        pool += random.sample([*atoms, *map(negate, atoms)], 2)
        ordering = strength and Ordering(*strength, order)
        theory = Theory((), axioms, ordering)
        answers = {}
        for _ in range(30):
            formula = random.choice(pool)
            if formula not in theory:
                theory.add(formula)
            elif formula not in axioms and random.random() < 0.4:
                theory.remove(formula)
            assuming = random.choice([None, "a", "b", "z"])
            fresh = Theory(theory, axioms, ordering)
            if random.random() < 0.5:  # a single question leaves the other claims unlabelled
                claim = random.choice(atoms)
                assert theory.status(claim, assuming) is fresh.status(claim, assuming)
                continue
            assert theory.conclusions(assuming) == fresh.conclusions(assuming), seed
            assert theory.tenable_claims(assuming) == fresh.tenable_claims(assuming), seed
            reached = fresh.consequences(assuming or "a", atoms)
            assert answers.setdefault((theory.grounded_version, assuming), reached) == reached


@pytest.mark.parametrize("shape", SHAPES)
def test_large_theories_give_the_conclusions_they_were_built_to(shape):
    formulas, expected = SHAPES[shape](3_000)
    Random(0).shuffle(formulas)
    assert Theory(formulas).conclusions() == expected


def test_a_long_argument_needs_no_recursion():
    theory = Theory(["p0", *(parse(f"p{i} => p{i + 1}") for i in range(3_000))])
    (argument,) = theory.arguments("p3000")
    assert len(assemble("p3000", argument.steps.values()).steps) == 3_001


def test_the_first_of_astronomically_many_arguments_come_at_once():
    formulas, _ = SHAPES["many derivations"](400)
    arguments = list(islice(Theory(formulas).arguments("p100"), 20))
    assert len({frozenset(argument.steps.values()) for argument in arguments}) == 20


def test_the_shortest_argument_comes_first():
    theory = Theory(formulas_in("a; a => b; b => c; c => d; b => d"))
    assert [len(argument.steps) for argument in theory.arguments("d")] == [3, 4]


def test_a_cycle_of_rules_does_not_support_itself():
    theory = Theory(formulas_in("x; x => a; a => b; b => a; u; u => ~(x => a); y; b => ~y"))
    assert theory.status("b") is Status.OVERRULED
    assert theory.justifies("y")


def test_going_round_a_circle_lends_no_strength():
    weak, strong, circle = formulas_in("x => a; y => ~a; b => a")
    formulas = [*formulas_in("x; y; a => b"), weak, strong, circle]
    theory = Theory(formulas, (), Ordering("last-link", order=[[circle, strong, weak]]))
    assert theory.conclusions() == {"x", "y", "~a"}


def test_a_theory_past_the_limit_of_an_ordering_is_refused(monkeypatch):
    monkeypatch.setattr("moot_protocols.logic.ranked.MAX_INFERENCES", 500)
    rules = [parse(f"p{i} => p{j}") for i in range(10) for j in range(10) if i != j]
    theory = Theory(["p0", *rules], (), Ordering("weakest-link", "democratic", [rules[:2]]))
    with pytest.raises(TooManyArguments, match="rank fewer formulas"):
        theory.conclusions()


def test_an_order_may_not_run_in_a_circle():
    with pytest.raises(ValueError, match="circle"):
        Ordering("last-link", order=[["a", "b"], ["b", "a"]])


@pytest.mark.parametrize(
    ("claim", "because", "reason"),
    [
        ("c", "a; b => c", "does not follow"),
        ("b", "a; x; a => b", "without listing x"),
        ("b", "b; a; a => b", "without listing"),
        ("~a", "a; a => ~a", "contradicts itself"),
        ("a", "a => b; b => a", "does not follow"),
    ],
)
def test_what_is_not_an_argument(claim, because, reason):
    with pytest.raises(BadArgument, match=reason):
        assemble(claim, formulas_in(because))


def test_exceptions_among_many_opposite_rules_are_found_without_comparing_every_pair():
    class Counted(Rule):
        __slots__ = ()

        def __getattribute__(self, name):
            reads[name] += 1
            return super().__getattribute__(name)

    reads, count = Counter(), 200
    rules = [Counted(["x", "y", f"a{i}"], "~g" if i % 2 else "g") for i in range(count)]
    theory = Theory(["x", "y", "a0", "b", *rules], specificity=True)
    assert reads["conditions"] < 20 * count
    theory.add(usual := parse("a0 & x => ~g"))
    assert theory.justifies("g")
    theory.remove(usual)
    theory.add(exception := parse("a0 & b & x & y => ~g"))
    assert theory.justifies("~g")
    theory.remove(exception)
    theory.add(parse("b & x & y => ~g"))
    assert theory.status("g") is Status.DEFENSIBLE
