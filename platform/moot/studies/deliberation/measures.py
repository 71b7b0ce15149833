"""How good a deliberation's outcome was, and how much the agents said to reach it."""

from collections.abc import Iterable
from functools import lru_cache
from math import isclose

from moot.studies.kit import Run
from moot_agents.deliberation import Brief
from moot_agents.deliberation.goals import worth_of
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
    """How many of the beliefs spoken bear on nobody's goal."""
    terms = run.verdict.dialogue.terms
    goals = [terms.goal, *(goal for brief in _briefs(run).values() for goal in brief.goals)]
    beliefs = set(map(_as_spoken, (*terms.agreed, *_pooled(run))))
    return len((beliefs - _bearing_on(goals, beliefs)) & _spoken_by(run, run.focus))


def right(run: Run) -> bool:
    """Whether the outcome was a best choice, on pooled knowledge."""
    return isclose(regret(run), 0, abs_tol=1e-9)  # equal sums of floats may round differently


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
    """The outcome's mean worth to an agent that plays the strategy under study."""
    worth = _true_worth(run)[run.verdict.outcome]
    return sum(worth[name] for name in run.focus) / len(run.focus)


@lru_cache(maxsize=1)
def _true_worth(run: Run) -> dict[Literal | None, dict[str, float]]:
    """Each choice's worth to each agent. To choose nothing is a choice, and is worth nothing."""
    briefs, dialogue = _briefs(run), run.verdict.dialogue
    tables = [table for brief in briefs.values() for table in brief.tables]
    theory = dialogue.terms.theory(_pooled(run), tables=tables)
    worths: dict[Literal | None, dict[str, float]] = {None: dict.fromkeys(briefs, 0.0)}
    goals = {goal for brief in briefs.values() for goal in brief.goals}
    options = [option for brief in briefs.values() for option in brief.options]
    for option in dict.fromkeys([*options, *filter(None, [run.verdict.outcome])]):
        achieved = theory.consequences(option, goals)
        worths[option] = {name: worth_of(achieved, brief.goals) for name, brief in briefs.items()}
    return worths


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
