"""A rule made ready for grounding: the order in which its conditions are looked up."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from moot_protocols.logic.formulas import Instance, Literal, Rule, negate, variables_in
from moot_protocols.logic.knowledge import Inputs, Pattern, pattern_of
from moot_protocols.logic.parser import parse_comparison
from moot_protocols.logic.quantities import line_of, without_line
from moot_protocols.logic.trees import (
    Bindings,
    Comparison,
    comparison_written,
    filled,
    ground,
    variables_of,
    written,
)
from moot_protocols.values import BadValue, text_term


class Lookup(NamedTuple):
    """A condition, and the comparisons that can be made once it is met."""

    pattern: Pattern
    comparisons: tuple[Comparison, ...]


class Join:
    """A rule with the order of its conditions. That is the same for every agent, so all of them
    need the same facts for the rule."""

    def __init__(self, rule: Rule) -> None:
        self.rule = rule
        self.conclusion = pattern_of(rule.conclusion)
        self.exceptions = tuple(map(pattern_of, rule.exceptions))
        self.builds_values = any(isinstance(tree, tuple) for tree in self.conclusion.arguments)
        self._comparisons = tuple(map(parse_comparison, rule.comparisons))
        self._steps: dict[tuple[frozenset[str], Inputs], list[Lookup]] = {}

    def steps(self, bound: Iterable[str], inputs: Inputs = ()) -> list[Lookup]:
        """The option comes first, and then always the condition with the most bound arguments."""
        key = frozenset(bound), inputs
        if key not in self._steps:
            known, steps = set(bound), []
            left, waiting = list(map(pattern_of, self.rule.conditions)), self._comparisons
            while left:
                left.remove(pattern := max(left, key=lambda p: _selectivity(p, known, inputs)))
                known |= {pattern.predicate} if is_option(pattern) else pattern.variables
                ready = tuple(c for c in waiting if known.issuperset(variables_of(c)))
                waiting = tuple(c for c in waiting if c not in ready)
                steps.append(Lookup(pattern, ready))
            self._steps[key] = steps
        return self._steps[key]

    def instance(
        self, met: Iterable[Literal], bindings: Bindings, is_sure: bool, errors: list[str]
    ) -> Instance:
        """The rule with these values. Arithmetic that fails goes into `errors`, and stays as text.

        If a comparison failed, the instance is not sure: it gets its own conclusion as an
        exception, which makes that conclusion defensible at best. To deny a fact is to deny it in
        every row.
        """
        rule, conclusion = self.rule, _ground(self.rule.conclusion, bindings, errors)
        exceptions = [_ground(exception, bindings, errors) for exception in rule.exceptions]
        comparisons = [comparison_written(c, bindings) for c in self._comparisons]
        met = tuple(met)
        exceptions += (negate(without_line(fact)) for fact in met if line_of(fact))
        if not is_sure:
            exceptions.append(conclusion)
        return Instance(met, conclusion, rule.strict and is_sure, comparisons, exceptions).of(rule)


@lru_cache(maxsize=1 << 12, typed=True)
def join_of(rule: Rule) -> Join:
    return Join(rule)


def is_option(pattern: Pattern) -> bool:
    """Whether a condition is a variable alone, which stands for the option under discussion."""
    return pattern.predicate[0] == "?"


def _selectivity(pattern: Pattern, known: set[str], inputs: Inputs) -> tuple[int, ...]:
    given = [known.issuperset(variables_of(argument)) for argument in pattern.arguments]
    can_be_asked = all(given[: dict(inputs).get(pattern.predicate, 0)])
    is_linked, unknown = not known.isdisjoint(pattern.variables), given.count(False)
    return is_option(pattern), can_be_asked, not unknown, is_linked, -unknown, any(given[:1])


def _ground(literal: Literal, bindings: Bindings, errors: list[str]) -> Literal:
    if not variables_in(literal):
        return literal
    is_negative, predicate, arguments = pattern_of(literal)
    terms = []
    for tree in arguments:
        try:
            terms.append(ground(tree, bindings))
        except BadValue as error:
            errors.append(str(error))
            terms.append(text_term(written(filled(tree, bindings))[:100]))
    return f"{'~' * is_negative}{predicate}({', '.join(terms)})"
