"""Grounded conclusions of a theory, from formulas to the set of claims. Random theories have a
premise for every four rules, about one rule for each conclusion (PyArg, which lists every argument,
does not finish with two), conflicts and undercutters; both programs must give the same answer.
The large theories are built to be hard in one way each, and their rules are shuffled.
"""

from itertools import pairwise
from random import Random

from benchmarks.harness import Row, best_of, duration
from moot_protocols.logic import Ordering, Rule, Theory, negate


def random_rules(size, random):
    known = [f"p{i}" for i in range(size // 4)]
    formulas, rules = known[:], []
    while len(rules) < size:
        kind, conclusion = random.random(), f"q{len(rules)}"
        conditions = random.sample(known, random.choice([1, 1, 2]))
        if kind < 0.15:
            conclusion = negate(random.choice(known))
        elif kind < 0.25 and rules:
            conclusion = negate(random.choice(rules).atom)
        else:
            known.append(conclusion)
        rules.append(Rule(conditions, conclusion))
    return list(dict.fromkeys(formulas + rules))


# Each shape gives a theory of about `size` rules, and its grounded conclusions.


def chain(size):
    rules = [Rule([f"p{i}"], f"p{i + 1}") for i in range(size)]
    return ["p0", *rules], {f"p{i}" for i in range(size + 1)}


def undercutters(size):
    links = [Rule(["x"], f"p{i}") for i in range(size // 2)]
    cuts = [Rule([link.conclusion], negate(after.atom)) for link, after in pairwise(links)]
    standing = [*links[::2], *cuts[::2]]
    return ["x", *links, *cuts], {"x", *(rule.conclusion for rule in standing)}


def cycles(size):
    """Each cycle of rules falls with its one way in, and only that frees the next undercutter."""
    formulas, stages = ["c0"], size // 6
    for i in range(stages):
        way_in, onwards = Rule(["x"], f"a{i}"), Rule(["x"], f"c{i + 1}")
        formulas += [way_in, Rule([f"a{i}"], f"b{i}"), Rule([f"b{i}"], f"a{i}"), onwards]
        formulas.append(Rule([f"c{i}"], negate(way_in.atom)))
        formulas.append(Rule([f"b{i}"], negate(onwards.atom)))
    undercut = {f"~(x => a{i})" for i in range(stages)}
    return ["x", *formulas], {"x", *undercut, *(f"c{i}" for i in range(stages + 1))}


def derivations(size):
    ways = [(i, f"{side}{i}") for i in range(size // 4) for side in "ab"]
    rules = [r for i, via in ways for r in (Rule([f"p{i}"], via), Rule([via], f"p{i + 1}"))]
    return ["p0", *rules], {"p0", *(rule.conclusion for rule in rules)}


SHAPES = {
    "one long chain": chain,
    "a chain of undercutters": undercutters,
    "a chain of cycles": cycles,
    "many derivations": derivations,
}


def measure(options):
    random = Random(options.seed)
    formulas = random_rules(200, random)
    yield _beside_pyarg(formulas, None, ())
    order = [random.sample([f for f in formulas if isinstance(f, Rule)], 40)]
    yield _beside_pyarg(formulas, ("last-link", "elitist"), order)
    for size in (5_000, 50_000):
        theories = {name: shape(size) for name, shape in SHAPES.items()}
        theories["random"] = random_rules(size, random), None
        for name, (formulas, expected) in theories.items():
            random.shuffle(formulas)
            yield _large(name, size, formulas, expected)


def _beside_pyarg(formulas, strength, order):
    from benchmarks.pyarg import PyArg

    answers = []
    ours = best_of(
        5,
        lambda: answers.append(
            Theory(formulas, (), strength and Ordering(*strength, order)).conclusions()
        ),
    )
    theirs = best_of(1, lambda: answers.append(PyArg(formulas, (), strength, order).conclusions()))
    assert answers[0] == answers[-1], "Moot and PyArg disagree"
    return Row(
        f"Grounded conclusions, {' '.join(strength or ['default defeat'])}",
        "Python",
        "200 rules",
        duration(ours),
        f"PyArg {duration(theirs)} ({theirs / ours:,.0f}×)",
        "100× PyArg",
        theirs >= 100 * ours,
    )


def _large(name, size, formulas, expected):
    answers, usual = [], size == 5_000
    seconds = best_of(3 if usual else 1, lambda: answers.append(Theory(formulas).conclusions()))
    assert expected in (None, answers[0]), f"wrong conclusions for {name}"
    target, met = ("1 s", seconds <= 1) if usual else ("", None)
    feature = f"Grounded conclusions, {name}"
    return Row(feature, "Python", f"{size:,} rules", duration(seconds), "", target, met)
