"""Generates deliberations among agents who know and want different things."""

from collections.abc import Iterator
from random import Random
from typing import Annotated, Any

from pydantic import Field

from moot_protocols.logic import Formula, Literal, Rule, negate

Chance = Annotated[float, Field(ge=0, le=1)]
Size = Annotated[int, Field(ge=1, le=200)]

MUTUAL_GOAL = "success"


def scattered(
    random: Random,
    *,
    agents: Size = 4,
    options: Size = 5,
    effects: Size = 3,
    interests: Size = 4,
    disputed: Chance = 0.5,
    shared: Chance = 0.25,
    selfish: Annotated[float, Field(ge=0)] = 1.0,
) -> dict[str, Any]:
    """Options whose merits and flaws are each known to only some of the agents.

    Each option has `effects`. Each of those bears on one of the private `interests`, and half serve
    the mutual goal. With chance `disputed` the case for an effect meets an objection, and with the
    same chance the objection meets an answer. One agent knows each case, objection or answer, and
    every other knows it with chance `shared`. `selfish` scales the private utilities.
    """
    private = [f"interest{number}" for number in range(1, interests + 1)]
    briefs: dict[str, dict[str, Any]] = {}
    for number in range(1, agents + 1):
        goals: dict[str, float] = {MUTUAL_GOAL: random.randint(5, 10)}
        for goal in random.sample(private, min(2, interests)):
            goals[goal] = selfish * random.choice((-3, -2, -1, 1, 2, 3, 4, 5))
        briefs[f"agent{number}"] = {"options": [], "goals": goals, "beliefs": []}
    everyone = list(briefs.values())
    for option in (f"option{number}" for number in range(1, options + 1)):
        for effect in (f"{option}_effect{number}" for number in range(1, effects + 1)):
            served = [random.choice(private), *[MUTUAL_GOAL] * (random.random() < 0.5)]
            for place, piece in enumerate(_debate(random, option, effect, served, disputed)):
                first = random.choice(everyone)
                for brief in everyone:
                    if random.random() < shared or brief is first:
                        brief["beliefs"] += piece
                        if place == 0 and option not in brief["options"]:
                            brief["options"].append(option)
    return {"protocol": "deliberation", "goal": MUTUAL_GOAL, "agents": briefs}


def _debate(
    random: Random, option: Literal, effect: Literal, goals: list[Literal], disputed: float
) -> Iterator[list[Formula]]:
    """The case that an option has an effect, then perhaps an objection, then perhaps its answer."""
    fact, doubt, answer = f"{effect}_fact", f"{effect}_doubt", f"{effect}_answer"
    case = Rule([option, fact], effect)
    yield [fact, case, *(Rule([effect], goal) for goal in goals)]
    undermine, undercut = Rule([doubt], negate(fact)), Rule([doubt], negate(case.atom))
    objection = random.choice((undermine, undercut, Rule([option, doubt], negate(effect))))
    if random.random() < disputed:
        yield [doubt, objection]
        if random.random() < disputed:
            yield [answer, Rule([answer], negate(objection.atom))]
