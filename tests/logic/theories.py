"""Small random theories with cycles, strict rules, undercutters and a partial order."""

from moot_protocols.logic import Rule, negate

STRENGTHS = [
    None,
    ("last-link", "elitist"),
    ("last-link", "democratic"),
    ("weakest-link", "elitist"),
    ("weakest-link", "democratic"),
]


def name_of(strength):
    return "-".join(strength or ["default"])


def random_theory(random, atoms="abcd", size=8):
    """Ordinary premises and rules, axioms, and chains of the strongest first."""
    literals = [*atoms, *atoms, *map(negate, atoms)]
    rules = {}
    for _ in range(size):
        conditions = random.sample(literals, random.choice([1, 1, 1, 2]))
        conclusion = random.choice(literals)
        if rules and random.random() < 0.2:
            conclusion = negate(random.choice(list(rules)))
        rule = Rule(conditions, conclusion, strict=random.random() < 0.2)
        rules[rule.atom] = rule
    facts = list(dict.fromkeys(random.sample(literals, len(atoms) - 1)))
    axioms = [facts.pop()] if random.random() < 0.4 else []
    order = []
    for items in (facts[:], [rule for rule in rules.values() if not rule.strict]):
        random.shuffle(items)
        cut, end = sorted(random.randint(0, len(items) + 2) for _ in range(2))
        order += [chain for chain in (items[:cut], items[cut:end]) if len(chain) > 1]
    return [*facts, *rules.values()], axioms, order
