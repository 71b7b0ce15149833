"""Arguments, attacks, defeats and grounded status agree with PyArg, which lists them all."""

from itertools import product
from random import Random

import pytest

from moot_protocols.logic import Argument, Ordering, Status, Theory, defeats, negate
from tests.logic.pyarg import PyArg
from tests.logic.theories import STRENGTHS, name_of, random_theory

CASES = 150
MOST_ARGUMENTS = 30


def cases(strength):
    for seed in range(CASES):
        formulas, axioms, order = random_theory(Random(f"{strength}{seed}"))
        peer = PyArg(formulas, axioms, strength, order)
        if len(peer.theory.all_arguments) <= MOST_ARGUMENTS:
            yield Theory(formulas, axioms, strength and Ordering(*strength, order)), peer


def restated(theory, peer):
    """PyArg's arguments in Moot's form, but for those that derive one literal in two ways."""
    found = {}
    for argument in peer.theory.all_arguments:
        parts = sorted(argument.sub_arguments, key=lambda part: len(part.sub_conclusions))
        steps = {
            str(p.conclusion): peer.rules[p.top_rule] if p.top_rule else str(p.conclusion)
            for p in parts
        }
        if len(steps) == len(parts):
            found[argument] = Argument(str(argument.conclusion), steps, theory.axioms)
    return found


def statuses(peer):
    all_defeats = peer.defeats()
    grounded = peer.grounded(all_defeats)
    return (
        dict.fromkeys(peer.theory.all_arguments, Status.DEFENSIBLE)
        | {d.to_argument: Status.OVERRULED for d in all_defeats if d.from_argument in grounded}
        | dict.fromkeys(grounded, Status.JUSTIFIED)
    )


def contents(arguments):
    return sorted(sorted(argument.steps.values()) for argument in arguments)


def test_attacks():
    kinds = set()
    for theory, peer in cases(None):
        tests = {
            "undermines": peer.theory.undermines,
            "rebuts": peer.theory.rebuts,
            "undercuts": peer.theory.undercuts,
        }
        for (a, ours_a), (b, ours_b) in product(restated(theory, peer).items(), repeat=2):
            expected = {kind for kind, test in tests.items() if test(a, b)}
            assert {attack.kind for attack in ours_a.attacks_on(ours_b)} == expected
            kinds |= expected
    assert len(kinds) == 3


@pytest.mark.parametrize("strength", STRENGTHS, ids=name_of)
def test_defeats(strength):
    too_weak = 0
    for theory, peer in cases(strength):
        expected = {(defeat.from_argument, defeat.to_argument) for defeat in peer.defeats()}
        for (a, ours_a), (b, ours_b) in product(restated(theory, peer).items(), repeat=2):
            assert bool(defeats(ours_a, ours_b, theory.ordering)) == ((a, b) in expected)
            too_weak += bool(ours_a.attacks_on(ours_b)) and (a, b) not in expected
    assert bool(too_weak) == bool(strength)


@pytest.mark.parametrize("strength", STRENGTHS, ids=name_of)
def test_status_of_claims_and_arguments(strength):
    seen = set()
    for theory, peer in cases(strength):
        status, ours = statuses(peer), restated(theory, peer)
        best = {str(a.conclusion): status[a] for a in sorted(status, key=status.get)}
        assert {claim: theory.status(claim) for claim in best} == best, list(theory)
        assert theory.conclusions() == {c for c in best if best[c] is Status.JUSTIFIED}
        assert theory.tenable_claims() == {c for c in best if best[c]}
        assert all(theory.status_of(ours[argument]) is status[argument] for argument in ours)
        for claim, least in product(best, Status):
            expected = [
                argument
                for theirs, argument in ours.items()
                if argument.claim == claim and status[theirs] >= least
                if not any(negate(literal) in argument.steps for literal in argument.steps)
            ]
            assert contents(theory.arguments(claim, at_least=least)) == contents(expected)
        seen.update(status.values())
    assert seen == set(Status)


@pytest.mark.parametrize("strength", STRENGTHS, ids=name_of)
def test_an_assumption_is_one_more_axiom(strength):
    followed = 0
    for seed in range(CASES // 2):
        formulas, axioms, order = random_theory(Random(seed))
        if "a" in formulas or "a" in axioms:
            continue
        peer = PyArg(formulas, [*axioms, "a"], strength, order)
        if len(peer.theory.all_arguments) > MOST_ARGUMENTS:
            continue
        theory = Theory(formulas, axioms, strength and Ordering(*strength, order))
        status = statuses(peer)
        justified = [argument for argument in status if status[argument] is Status.JUSTIFIED]
        assert theory.conclusions("a") == {str(argument.conclusion) for argument in justified}
        using = {
            argument.claim
            for theirs, argument in restated(theory, peer).items()
            if theirs in justified and argument.steps.get("a") == "a"
            if not any(negate(literal) in argument.steps for literal in argument.steps)
        }
        among = ["b", "c", "d", "~b", "~c", "~d"]
        assert theory.consequences("a", among) == [claim for claim in among if claim in using]
        followed += len(using.intersection(among))
    assert followed
