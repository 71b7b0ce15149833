"""Random scenarios, and the paper's definitions read literally, on plain text."""

from itertools import chain, combinations, product


def subsets(items):
    items = sorted(items)
    return map(set, chain.from_iterable(combinations(items, n) for n in range(len(items) + 1)))


def plan(objects, goal):
    return f"{' & '.join(sorted(objects))} -> {goal}"


def objects(resources):
    return {resource for resource in resources if "->" not in resource}


def follows(resources, goals):
    known = set(resources)
    for resource in resources:
        body, _, goal = resource.partition(" -> ")
        if goal and set(body.split(" & ")) <= set(resources):
            known.add(goal)
    return set(goals) <= known


def is_solution(brief, give, get):
    has = set(brief["has"])
    return set(give) <= has and follows(has - objects(give) | set(get), brief["goals"])


def is_deal(scenario, outcome):
    ann, ben = scenario["agents"].values()
    hers, his = outcome.values()
    return is_solution(ann, hers, his) and is_solution(ben, his, hers)


def has_deal(scenario):
    """Tries every exchange of objects. Plans are copied, so it never hurts to give them all."""
    ann, ben = (set(brief["has"]) for brief in scenario["agents"].values())
    return any(
        is_deal(scenario, {"ann": hers | ann - objects(ann), "ben": his | ben - objects(ben)})
        for hers in subsets(objects(ann - ben))
        for his in subsets(objects(ben - ann))
    )


def cost_of(scenario, resources):
    return sum(scenario["costs"][resource] for resource in resources)


def costs_of_deals(scenario):
    """What each agent's gift costs, in every deal. One plan for each goal is all that is needed."""
    ann, ben = (set(brief["has"]) for brief in scenario["agents"].values())
    most_plans = max(len(brief["goals"]) for brief in scenario["agents"].values())

    def gifts(spare):
        return [gift for gift in subsets(spare) if len(gift - objects(gift)) <= most_plans]

    return {
        (cost_of(scenario, hers), cost_of(scenario, his))
        for hers, his in product(gifts(ann - ben), gifts(ben - ann))
        if is_deal(scenario, {"ann": hers, "ben": his})
    }


def tangle(random, things=7, goals=3, plans=3):
    """Plans compete for few objects, which either, both or neither agent holds. Goals may be
    several, shared, within reach or without a plan, and beliefs may be anything."""
    names = [f"o{n}" for n in range(random.randint(2, things))]
    aims = [f"g{n}" for n in range(random.randint(2, 2 * goals))]
    known = [
        plan(random.sample(names, random.randint(1, min(3, len(names)))), goal)
        for goal in aims
        for _ in range(random.randint(1, plans))
    ]
    resources = [*dict.fromkeys(names + known)]
    odds = random.choice([(1, 1, 0, 0), (8, 8, 1, 1), (4, 4, 2, 1), (6, 1, 1, 0), (1, 6, 1, 0)])
    holders = random.choices(["a", "b", "ab", ""], odds, k=len(resources))

    def brief(letter):
        credulity = random.choice([0, 0.2, 0.6])
        return {
            "goals": random.sample(aims, random.randint(1, min(goals, len(aims)))),
            "has": [r for r, holder in zip(resources, holders, strict=True) if letter in holder],
            "thinks_other_has": [r for r in resources if random.random() < credulity],
            "thinks_other_wants": random.sample(aims, random.randint(0, 2)),
        }

    return {
        "protocol": "exchange",
        "costs": {resource: random.randint(1, 9) for resource in resources},
        "agents": {"ann": brief("a"), "ben": brief("b")},
    }
