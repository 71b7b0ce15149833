"""The justified claims of a ground theory, from its text, as a deliberating agent finds them: with
specificity, and by asking for each claim under an option. Random theories have a premise for every
four rules, conflicts and undercutters. The others are built to be hard in one way each. All are
shuffled. clingo gets each theory twice, as facts for a fixed program and as a program of its own,
and the faster counts. Its time runs from that text to the model, with the exceptions worked out for
it beforehand, and both must give the same answer. Times are of the processor.
"""

import re
from dataclasses import replace
from functools import partial
from itertools import pairwise
from random import Random
from time import process_time

from benchmarks import asp
from benchmarks.harness import Row, best_of, duration
from moot_protocols.deliberation import Terms
from moot_protocols.logic import Rule, negate, parse
from moot_protocols.logic.formulas import conclusion_of

TERMS = Terms(protocol="deliberation", agents=["ann", "ben"], goal="goal")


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


def predicates(size, random):
    texts = (re.sub(r"([pq])(\d+)", r"\1(item\2, 7)", f) for f in random_rules(size, random))
    return list(map(parse, texts))


def tangle(size, random):
    atoms = [f"p{i}" for i in range(size // 3)]
    bodies = (random.sample(atoms, random.randint(1, 3)) for _ in range(size))
    signs = random.choices(["", "~"], [85, 15], k=size)
    rules = map(Rule, bodies, (sign + random.choice(atoms) for sign in signs))
    return list(dict.fromkeys([*random.sample(atoms, size // 10), *rules]))


def contest(size, random):
    rules = [Rule(["x", f"p{i}"], random.choice(["g", "~g"])) for i in range(size)]
    return ["x", *(f"p{i}" for i in range(size)), *rules]


RANDOM = {
    "random": random_rules,
    "random, with predicates": predicates,
    "random, with cycles": tangle,
    "many rules for and against one claim": contest,
}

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
        yield _beside_clingo("Grounded conclusions", size, random_rules(size, random))
    built = {name: lambda size, _, shape=shape: shape(size)[0] for name, shape in SHAPES.items()}
    for name, make in (RANDOM | built).items():
        feature = f"Grounded conclusions, {name}"
        small, large = (_shuffled(make(size, random), random) for size in (5_000, 50_000))
        if make is not random_rules:
            yield replace(_beside_clingo(feature, 5_000, small), lead=None)
        small, large = _seconds(small, 5), _seconds(large, 3)
        result = f"{duration(small)}, {duration(large)} ({large / small:.1f}×)"
        size = "5,000 and 50,000 rules"
        yield Row(feature, "Python", size, result, "", "12×", large <= 12 * small)


def _shuffled(formulas, random):
    return random.sample(formulas, len(formulas))


def _justified(texts):
    parse.cache_clear()
    formulas = list(map(parse, texts))
    theory = TERMS.theory(formulas)
    return {claim for claim in map(conclusion_of, formulas) if theory.justifies(claim, "option")}


def _seconds(formulas, runs):
    return best_of(runs, partial(_justified, list(map(str, formulas))), process_time)


def _beside_clingo(feature, size, formulas):
    ours, theirs = _seconds(formulas, 5), []
    whole, stated = [*formulas, *asp.overrides(formulas)], set(map(conclusion_of, formulas))
    for program, claims in (asp.as_facts(whole), asp.as_rules(whole)):
        solve = partial(asp.first_model, program, asp.LEAST)
        found = {claims[atom.arguments[0].number] for atom in solve()}
        assert found & stated == _justified(map(str, formulas)), "Moot and clingo disagree"
        theirs.append(best_of(3, solve, process_time))
    peer = f"clingo {duration(min(theirs))}"
    row = feature, "Python", f"{size:,} rules", duration(ours), peer
    return Row(*row, "4× clingo", min(theirs) >= 4 * ours, min(theirs) / ours)
