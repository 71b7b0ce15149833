"""How good a deliberation's outcome was, and how much the agents said to reach it."""

from collections.abc import Iterable
from functools import lru_cache
from math import isclose
from typing import NamedTuple

from moot.studies.deliberation.oracle import UNVALUED, Judgement
from moot.studies.kit import Run
from moot_agents.deliberation import Brief
from moot_protocols.deliberation.inquiry import raised_by
from moot_protocols.logic import Formula, Literal, Rule
from moot_protocols.logic.knowledge import KnowledgeBase, Query


def disclosed(run: Run) -> float | None:
    """The share of the agents' starting beliefs that their holders spoke."""
    held: list[bool] = []
    for name, brief in _briefs(run).items():
        if name in run.focus:
            spoken = _spoken_by(run, [name])
            held += (_as_spoken(belief) in spoken for belief in brief.beliefs)
    return sum(held) / len(held) if held else None


def aired(run: Run) -> float | None:
    """The share of all the distinct starting beliefs that anyone spoke."""
    beliefs = set(map(_as_spoken, _pooled(run)))
    return len(beliefs & _spoken_by(run, run.scenario.briefs)) / len(beliefs) if beliefs else None


def idle(run: Run) -> int:
    """How many of the beliefs spoken bear on nobody's goal, requirement or worth."""
    terms = run.verdict.dialogue.terms
    goals = [terms.goal] if terms.goal else []
    for brief in _briefs(run).values():
        names = (name for expression in brief.expressions for name in expression.names)
        goals += (*brief.goals, *(f"{n}({inside})" for n in names for inside in ("?o", "?o, ?x")))
    beliefs = set(map(_as_spoken, (*terms.agreed, *_pooled(run))))
    return len((beliefs - _bearing_on(goals, beliefs)) & _spoken_by(run, run.focus))


def right(run: Run) -> bool:
    """Whether the outcome was a best choice, on pooled knowledge."""
    # Equal sums of floats may round differently.
    return run.verdict.outcome in _judged(run).choices and isclose(regret(run), 0, abs_tol=1e-9)


def utility(run: Run) -> float:
    """What the outcome is worth to all the agents together, had they pooled their knowledge."""
    return sum(_judged(run).outcome.values())


def regret(run: Run) -> float:
    """How much more utility the best choice had."""
    best = max(sum(worth.values()) for worth in _judged(run).choices.values())
    return max(best - utility(run), 0)


def pareto(run: Run) -> bool:
    """Whether no other choice was better for some agent and worse for none, on pooled knowledge."""
    choices, chosen = _judged(run)
    return not any(
        other != chosen and all(other[name] >= chosen[name] for name in chosen)
        for other in choices.values()
    )


def own_utility(run: Run) -> float:
    """The outcome's mean worth to an agent that plays the strategy under study."""
    worth = _judged(run).outcome
    return sum(worth[name] for name in run.focus) / len(run.focus)


class _Judged(NamedTuple):
    """Worths to each agent."""

    choices: dict[Literal | None, dict[str, float]]
    """No decision, and each option that meets the requirements and the goal at a known cost."""
    outcome: dict[str, float]


@lru_cache(maxsize=1)
def _judged(run: Run) -> _Judged:
    """No decision is worth 0, or the lowest `worth` of any option if that is less. An option that
    fails a requirement, or whose cost is unknown, is worth no more than that."""
    briefs, outcome = _briefs(run), run.verdict.outcome
    judgement = Judgement(run.scenario, [outcome] if outcome else [])
    nothing = dict.fromkeys(briefs, 0.0)
    for name in (name for name, brief in briefs.items() if brief.amount):
        amounts = (worth[name] for worth in judgement.worths.values())
        nothing[name] = min([0, *(amount for amount in amounts if amount != UNVALUED)])
    worths: dict[Literal | None, dict[str, float]] = {None: nothing}
    for option in judgement.qualified:
        worth = judgement.worths[option]
        if all(briefs[name].amount or worth[name] != UNVALUED for name in briefs):
            worths[option] = {n: nothing[n] if w == UNVALUED else w for n, w in worth.items()}
    choices = {choice: worths[choice] for choice in (None, *judgement.serving) if choice in worths}
    return _Judged(choices, worths.get(outcome, nothing))


def _briefs(run: Run) -> dict[str, Brief]:
    return {name: b for name, b in run.scenario.briefs.items() if isinstance(b, Brief)}


def _pooled(run: Run) -> tuple[Formula, ...]:
    return tuple(belief for brief in _briefs(run).values() for belief in brief.beliefs)


def _as_spoken(formula: Formula) -> Formula:
    """A private strict rule is spoken as a defeasible one, so the two count as one belief."""
    return formula.defeasible() if isinstance(formula, Rule) else formula


def _spoken_by(run: Run, agents: Iterable[str]) -> set[Formula]:
    speakers = set(agents)
    return {
        _as_spoken(f) for move in run.verdict.moves if move.by in speakers for f in move.because
    }


def _bearing_on(goals: Iterable[Literal], beliefs: Iterable[Formula]) -> set[Formula]:
    """The beliefs for or against a goal, a condition of a rule that bears, or that rule itself."""
    base, queries = KnowledgeBase(beliefs), list(map(Query.of, goals))
    bearing: set[Formula] = set()
    for query in queries:
        ground = (source for source, _ in base.ground_sources(query))
        for belief in {*ground, *base.general_rules(query.signature)} - bearing:
            bearing.add(belief)
            queries += map(Query.of, raised_by(belief))
    return bearing
