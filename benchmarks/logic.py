"""Grounded conclusions of a ground theory, from its text to the set of claims. Random theories have
a premise for every four rules, conflicts and undercutters. clingo gets each theory twice, as facts
for a fixed program and as a program of its own, and the faster counts; its time runs from that text
to the model, and both must give the same answer. The other theories are built to be hard in one way
each, and their rules are shuffled.
"""

from functools import partial
from itertools import pairwise
from random import Random

from benchmarks import asp
from benchmarks.harness import Row, best_of, duration
from moot_protocols.logic import Rule, Theory, negate, parse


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
    for size in (680, 5_000):
        yield _beside_clingo(size, random_rules(size, random))
    for name, shape in (SHAPES | {"random": lambda n: (random_rules(n, random), None)}).items():
        small, large = (_seconds(*shape(size), random) for size in (5_000, 50_000))
        result = f"{duration(small)}, {duration(large)} ({large / small:.1f}×)"
        feature, size = f"Grounded conclusions, {name}", "5,000 and 50,000 rules"
        yield Row(feature, "Python", size, result, "", "12×", large <= 12 * small)


def _conclusions(texts):
    parse.cache_clear()
    return Theory(map(parse, texts)).conclusions()


def _beside_clingo(size, formulas):
    texts = list(map(str, formulas))
    ours, theirs = best_of(7, lambda: _conclusions(texts)), []
    for program, claims in (asp.as_facts(formulas), asp.as_rules(formulas)):
        solve = partial(asp.first_model, program, asp.LEAST)
        found = {claims[atom.arguments[0].number] for atom in solve()}
        assert found == _conclusions(texts), "Moot and clingo disagree"
        theirs.append(best_of(7, solve))
    peer = f"clingo {duration(min(theirs))}"
    row = "Grounded conclusions", "Python", f"{size:,} rules", duration(ours), peer
    return Row(*row, "4× clingo", min(theirs) >= 4 * ours, min(theirs) / ours)


def _seconds(formulas, expected, random):
    texts = list(map(str, random.sample(formulas, len(formulas))))
    assert expected in (None, _conclusions(texts)), "wrong conclusions"
    return best_of(5, lambda: _conclusions(texts))
