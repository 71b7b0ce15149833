"""Literals and rules.

A formula is its canonical text, so it hashes, sorts and travels as a string does.
"""

from collections.abc import Iterable
from typing import Self, TypeAlias

Literal: TypeAlias = str
"""An atom such as `serves(bistro, steak)` or `(a => c)`, or one with `~` in front."""

Formula: TypeAlias = str
"""A literal or a `Rule`."""


class Rule(str):
    """`a & b => c`, or `a & b -> c` when strict."""

    conditions: tuple[Literal, ...]
    conclusion: Literal
    strict: bool
    atom: Literal
    """The statement that this rule applies; its negation undercuts the rule."""

    def __new__(
        cls, conditions: Iterable[Literal], conclusion: Literal, strict: bool = False
    ) -> Self:
        ordered = tuple(sorted(set(conditions)))
        body = " & ".join(ordered)
        rule = super().__new__(cls, f"{body} {'->' if strict else '=>'} {conclusion}")
        rule.conditions, rule.conclusion, rule.strict = ordered, conclusion, strict
        rule.atom = f"({body} => {conclusion})"
        return rule

    def __reduce__(self) -> tuple[type[Self], tuple[object, ...]]:
        return type(self), (self.conditions, self.conclusion, self.strict)

    def defeasible(self) -> "Rule":
        return Rule(self.conditions, self.conclusion) if self.strict else self


def negate(literal: Literal) -> Literal:
    return literal[1:] if literal[0] == "~" else "~" + literal


def atom_of(formula: Formula) -> Literal:
    """A literal without its sign, or the atom that stands for a rule."""
    return formula.atom if isinstance(formula, Rule) else formula.removeprefix("~")


def conclusion_of(formula: Formula) -> Literal:
    """What a rule concludes, or a premise itself."""
    return formula.conclusion if isinstance(formula, Rule) else formula


def predicate_of(formula: Formula) -> str:
    """The predicate that a formula speaks for or against. An undercutter has that of its rule."""
    return formula.rpartition("> ")[2].lstrip("~").partition("(")[0].rstrip(")")
