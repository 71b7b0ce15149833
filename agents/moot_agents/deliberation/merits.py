"""What an agent's goals read of an option's row, as far as the rules that it knows show."""

from collections.abc import Mapping
from typing import NamedTuple

from moot_agents.deliberation.goals import Utility, is_cost
from moot_agents.deliberation.instances import rules_reached
from moot_protocols.logic import Literal, Rule
from moot_protocols.logic.aggregates import aggregate_in
from moot_protocols.logic.expressions import Aggregate, Expression, ExpressionError, read_expression
from moot_protocols.logic.formulas import variables_in
from moot_protocols.logic.knowledge import KnowledgeBase, Query, pattern_of, signature_of
from moot_protocols.logic.parser import parse_expression
from moot_protocols.logic.trees import filled, written


class Term(NamedTuple):
    """A rule such as `?v & price(?v, ?p) => cost(?p)`, with its goal's utility."""

    amount: Expression
    """What it adds to an option's worth."""
    is_cost: bool
    condition: Query
    """What the rule reads, with None for the option and for the value."""

    def question(self, option: Literal) -> Literal:
        return written((self.condition.predicate, option, *filter(None, self.condition[1]), "?x"))


class Merits:
    """Divides goals into those that only add up columns, which can be worked out for a whole list
    at once or by the columns' holder, and those that take reasoning for each option."""

    def __init__(self, goals: Mapping[Literal, Utility], base: KnowledgeBase | None) -> None:
        self.terms: list[Term] = []
        self.reasoned: dict[Literal, Utility] = {}
        """The other goals that a general rule bears on. The rest can only concern options that
        some belief names."""
        self.read: set[str] = set()
        """The names that those goals' rules look up."""
        for goal, utility in goals.items() if base else ():
            assert base
            rules = [rule for rule in rules_reached(base, [goal]) if rule.is_general]
            if terms := _terms(goal, utility, base):
                self.terms += terms
            elif rules:
                self.reasoned[goal] = utility
                claims = (c for rule in rules for c in (*rule.conditions, *rule.exceptions))
                self.read.update(name for claim in claims for name in _names(claim))

    @property
    def names(self) -> set[str]:
        return self.read.union(*(term.amount.names for term in self.terms))


def _names(claim: Literal) -> frozenset[str]:
    if claim[0] == "?" or not variables_in(claim):
        return frozenset()
    query = Query.of(claim)
    return aggregate.names if (aggregate := aggregate_in(*query)) else frozenset([query.predicate])


def _terms(goal: Literal, utility: Utility, base: KnowledgeBase) -> list[Term]:
    """A term for each of a goal's rules; none unless every one of them has that form."""
    signature = signature_of(goal)
    if not isinstance(utility, str) or base.named.get(signature):
        return []
    if any(base.ground_sources(Query.of(goal))):
        return []
    terms = [_term(rule, goal, utility, base) for rule in base.rules.get(signature, ())]
    return [term for term in terms if term] if all(terms) else []


def _term(rule: Rule, goal: Literal, utility: str, base: KnowledgeBase) -> Term | None:
    if len(rule.conditions) != 2 or rule.comparisons or rule.exceptions:
        return None
    option, condition = sorted(rule.conditions, key=lambda condition: condition[0] != "?")
    reads, given, wanted = map(pattern_of, (condition, rule.conclusion, goal))
    key, *middle, value = reads.arguments if len(reads.arguments) > 1 else ("", "")
    if key != option or value == option or str(value)[0] != "?" or reads.is_negative:
        return None
    if given.is_negative != wanted.is_negative or base.rules.get(signature_of(condition)):
        return None
    pairs = list(zip(wanted.arguments, given.arguments, strict=True))
    if any(str(pattern)[0] != "?" and pattern != tree for pattern, tree in pairs):
        return None
    query = Query.of(condition)
    if (aggregate := aggregate_in(*query)) is None and middle:
        return None
    cell = {str(value): f"({aggregate})" if aggregate else reads.predicate}
    bindings = {str(pattern): f"({written(filled(tree, cell))})" for pattern, tree in pairs}
    try:
        amount = read_expression(written(filled(parse_expression(utility), bindings)))
    except ExpressionError:
        return None
    if amount.names != (aggregate.names if aggregate else {reads.predicate}):
        return None
    return Term(amount if aggregate else Aggregate("sum", amount), is_cost(goal, utility), query)
