"""Small random domains that use every feature of plan rules, and the shipped examples."""

from pathlib import Path
from random import Random

import moot
from moot.files.document import Document

EXAMPLES = Path(__file__).parents[2] / "examples"
CASES = Path(__file__).with_name("cases")
AGENTS = ("ann", "ben")


def example(name, **settings):
    """The data of a shipped scenario, with some settings changed."""
    data = Document(EXAMPLES / f"{name}.yaml").data
    return data | {"settings": data.get("settings", {}) | settings}


def first_utilities(data):
    """What the planner makes each first move worth, best first, by its wording."""
    scenario = moot.load(data)
    terms = scenario.terms
    name = terms.agents[terms.game.start.speaker]
    utilities = scenario.briefs[name].mind(name, terms).weigh(terms.game.start)
    return {str(step): round(utility, 6) for step, utility in utilities.items()}


def said(verdict):
    return [str(move) for move in verdict.moves]


def random_domain(seed, private=2, longest=2, **settings):
    random = Random(seed)
    facts = {f"f{n}": [random.choice(AGENTS)] for n in range(private)}
    if random.random() < 0.2:
        facts = dict(list(facts.items())[2:], f0=list(AGENTS))
    names = [*facts, *facts, "tool"]

    def literal():
        return random.choice(["", "~"]) + random.choice(names)

    def act(free):
        rule = {"cost": random.randint(0, 9), "reward": {literal(): random.randint(-40, 150)}}
        if by := random.choice([*AGENTS, *AGENTS, None]):
            rule["by"] = by
        if not free and random.random() < 0.5:
            rule["precondition"] = random.choice(["{}", "bel({})"]).format(literal())
        if random.random() < 0.2:
            rule["effects"] = literal()
        return rule

    rules = {name: act(free=name == "a") for name in "abcd"}
    ways = [[first, *random.sample("abcd", random.randint(0, longest - 1))] for first in "abb"]
    agents = {}
    for name, partner in AGENTS, AGENTS[::-1]:
        beliefs = {1: {f: random.random() < 0.5 for f in facts if name in facts[f]}}
        for number in range(2, random.randint(4, 6)):
            held = (f for f in facts if (name if number % 2 else partner) in facts[f])
            beliefs[number] = {f: random.choice([0, 0.2, 0.4, 0.5, 0.7, 0.9, 1]) for f in held}
        agents[name] = {"beliefs": beliefs}
    costs = {"pass": random.choice([1, 4, 12]), "propose": random.choice([3, 10])}
    return {
        "protocol": "planning",
        "plan": "job",
        "facts": facts | {"tool": True},
        "rules": rules | {"job": {"decomposition": ways}},
        "settings": {"costs": costs, "revision": random.choice(["dry-land"] * 3 + ["pruning"])}
        | settings,
        "agents": agents,
    }


def case(name, **settings):
    """The data of a scenario that once went wrong; its first lines give the right result."""
    data = Document(CASES / f"{name}.yaml").data
    return data | {"settings": data.get("settings", {}) | settings}


def with_right_estimates(data):
    """Each agent's level 3 is its partner's level 2, and so on: the estimates are common."""
    (one, first), (other, second) = (
        (name, brief["beliefs"]) for name, brief in data["agents"].items()
    )
    agents = {
        one: {"beliefs": {1: first[1], 2: first[2], 3: second[2]}},
        other: {"beliefs": {1: second[1], 2: second[2], 3: first[2]}},
    }
    return data | {"agents": agents}
