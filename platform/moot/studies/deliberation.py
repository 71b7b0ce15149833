"""Studies of deliberation: does arguing lead to better decisions than voting alone?"""

from collections.abc import Iterator
from functools import lru_cache
from random import Random
from typing import Annotated, Any

from pydantic import Field

from moot.studies.kit import Design, Kit, Run, moves
from moot_agents.deliberation import Beliefs, Brief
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


def disclosed(run: Run) -> float | None:
    """The share of the agents' starting beliefs that their holders spoke."""
    spoken = {(move.by, formula) for move in run.verdict.moves for formula in move.because}
    held = [
        (name, belief) in spoken
        or (isinstance(belief, Rule) and (name, belief.defeasible()) in spoken)
        for name, brief in _briefs(run).items()
        if name in run.focus
        for belief in brief.beliefs
    ]
    return sum(held) / len(held) if held else None


def utility(run: Run) -> float:
    """What the outcome is worth to all the agents together, had they pooled their knowledge."""
    return sum(_true_worth(run)[run.verdict.outcome].values())


def regret(run: Run) -> float:
    """How much more utility the best choice had."""
    return max(sum(worth.values()) for worth in _true_worth(run).values()) - utility(run)


def pareto(run: Run) -> bool:
    """Whether no other choice was better for some agent and worse for none, on pooled knowledge."""
    worths = _true_worth(run)
    chosen = worths[run.verdict.outcome]
    return not any(
        other != chosen and all(other[name] >= chosen[name] for name in chosen)
        for other in worths.values()
    )


def own_utility(run: Run) -> float:
    """The mean of that utility for an agent that plays the strategy under study."""
    worth = _true_worth(run)[run.verdict.outcome]
    return sum(worth[name] for name in run.focus) / len(run.focus)


@lru_cache(maxsize=1)
def _true_worth(run: Run) -> dict[Literal | None, dict[str, float]]:
    """Each choice's worth to each agent. To choose nothing is a choice, and is worth nothing."""
    briefs, dialogue = _briefs(run), run.verdict.dialogue
    pooled = tuple(belief for brief in briefs.values() for belief in brief.beliefs)
    theory = Beliefs(Brief.model_construct(beliefs=pooled), dialogue.terms).theory
    worths: dict[Literal | None, dict[str, float]] = {None: dict.fromkeys(briefs, 0.0)}
    goals = {goal for brief in briefs.values() for goal in brief.goals}
    options = [option for brief in briefs.values() for option in brief.options]
    for option in dict.fromkeys([*options, *filter(None, [run.verdict.outcome])]):
        achieved = theory.consequences(option, goals)
        worths[option] = {
            name: sum((worth for goal, worth in brief.goals.items() if goal in achieved), 0.0)
            for name, brief in briefs.items()
        }
    return worths


def _briefs(run: Run) -> dict[str, Brief]:
    return {name: b for name, b in run.scenario.briefs.items() if isinstance(b, Brief)}


KIT = Kit(
    generators={"scattered": scattered},
    measures={m.__name__: m for m in (moves, disclosed, utility, regret, pareto, own_utility)},
    studies={
        "arguing": Design(
            "Does arguing pay?",
            strategies=["vote-only", "default"],
            vary={
                "attitude": ["credulous", "cautious", "sceptical"],
                "relevance": ["strong", "weak", "none"],
            },
            measures=["moves", "disclosed", "utility", "pareto"],
            # The generator treats all agents alike, so more scenarios tell more than rotations.
            count=400,
            rotate=False,
        )
    },
)
