"""How good a deliberation's outcome was, and how much the agents said to reach it."""

from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from math import isclose

from moot.studies.kit import Run
from moot_agents.deliberation import Brief
from moot_agents.deliberation.best_first import numbers
from moot_agents.deliberation.goals import worth_of
from moot_protocols.deliberation.inquiry import raised_by
from moot_protocols.deliberation.moves import UNVALUED
from moot_protocols.logic import Formula, Literal, Rule, Table, Theory
from moot_protocols.logic.evaluation import Given, Result, Unknown, evaluate
from moot_protocols.logic.expressions import Expression, Name, nodes_in
from moot_protocols.logic.knowledge import KnowledgeBase, Query
from moot_protocols.logic.results import truths
from moot_protocols.logic.trees import split
from moot_protocols.logic.values import value_of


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
    return run.verdict.outcome in _true_worth(run) and isclose(regret(run), 0, abs_tol=1e-9)


def utility(run: Run) -> float:
    """What the outcome is worth to all the agents together, had they pooled their knowledge."""
    return sum(_worth_of_outcome(run).values())


def regret(run: Run) -> float:
    """How much more utility the best choice had."""
    return max(sum(worth.values()) for worth in _true_worth(run).values()) - utility(run)


def pareto(run: Run) -> bool:
    """Whether no other choice was better for some agent and worse for none, on pooled knowledge."""
    worths, chosen = _true_worth(run), _worth_of_outcome(run)
    return not any(
        other != chosen and all(other[name] >= chosen[name] for name in chosen)
        for other in worths.values()
    )


def own_utility(run: Run) -> float:
    """The outcome's mean worth to an agent that plays the strategy under study."""
    worth = _worth_of_outcome(run)
    return sum(worth[name] for name in run.focus) / len(run.focus)


def _worth_of_outcome(run: Run) -> dict[str, float]:
    """An option that fails a requirement is no better than no decision."""
    worths = _true_worth(run)
    return worths.get(run.verdict.outcome, worths[None])


@lru_cache(maxsize=1)
def _true_worth(run: Run) -> dict[Literal | None, dict[str, float]]:
    """Each choice's worth to each agent, less the options that fail a requirement. To choose
    nothing is a choice. It is worth 0, or the lowest `worth` of any option if that is less."""
    briefs, dialogue = _briefs(run), run.verdict.dialogue
    tables = [table for brief in briefs.values() for table in brief.tables]
    theory = dialogue.terms.theory(_pooled(run), tables=tables)
    goals = {goal for brief in briefs.values() for goal in brief.goals}
    options = [option for brief in briefs.values() for option in brief.options]
    options = list(dict.fromkeys([*options, *filter(None, [run.verdict.outcome])]))
    worths: dict[Literal | None, dict[str, float]] = {None: dict.fromkeys(briefs, 0.0)}
    for option in options:
        achieved = theory.consequences(option, goals)
        worths[option] = {name: worth_of(achieved, brief.goals) for name, brief in briefs.items()}
    failing: set[Literal] = set()
    for name, brief in briefs.items():
        for condition in brief.conditions.values():
            results = truths(condition, _on_pooled(condition, options, brief, tables, theory))
            failing.update(o for o, met in zip(options, results, strict=True) if met is not True)
        if brief.amount:
            amounts = numbers(_on_pooled(brief.amount, options, brief, tables, theory))
            least = worths[None][name] = min([0, *(a for a in amounts if a != UNVALUED)])
            for option, amount in zip(options, amounts, strict=True):
                worths[option][name] = max(amount, least)
    return {option: worth for option, worth in worths.items() if option not in failing}


def _on_pooled(
    expression: Expression,
    options: Sequence[Literal],
    brief: Brief,
    tables: Sequence[Table],
    theory: Theory,
) -> list[Result]:
    """A name is the agent's own column, or else anyone's, or else a matter of belief."""
    own = {name for table in brief.tables for name in table.names}
    lacking = expression.names - own
    tables = [*brief.tables, *(table.without(own) for table in tables if lacking & table.names)]
    untabled = expression.names.difference(*(table.names for table in tables))

    def believed(name: str, option: Literal) -> Result:
        if facts := list(theory.instances(f"{name}({option}, ?x)", option)):
            return Unknown(name, "conflict") if facts[1:] else value_of(split(facts[0])[1][1])
        return (False, Unknown(name, "conflict"), True)[theory.status(f"{name}({option})", option)]

    given: Given = {
        node: partial(lambda name, options: [believed(name, o) for o in options], node.name)
        for node in nodes_in(expression)
        if isinstance(node, Name) and node.name in untabled
    }
    return evaluate(expression, options, tables, given)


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
