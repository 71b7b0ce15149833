"""Literals and rules.

A formula is its canonical text, so it hashes, sorts and travels as a string does.
"""

import re
from collections.abc import Iterable
from typing import Any, NoReturn, Self, TypeAlias, cast

from moot_protocols.values import QUOTED

Literal: TypeAlias = str
"""An atom such as `serves(bistro, steak)` or `(a => c)`, or one with `~` in front."""

Formula: TypeAlias = str
"""A literal or a `Rule`."""

VARIABLE = r"\?\w+"
_VARIABLES = re.compile(rf"{QUOTED}|({VARIABLE})")


class Rule(str):
    """`a & b => c`, or `a & b -> c` when strict; with all its parts, `a & 1 < 2 => c unless d`."""

    __slots__ = (
        "atom", "comparisons", "conclusion", "conditions", "exceptions", "general", "is_general",
        "strict", "undercutters",
    )  # fmt: skip

    conditions: tuple[Literal, ...]
    """Those that are not comparisons."""
    comparisons: tuple[str, ...]
    conclusion: Literal
    exceptions: tuple[Literal, ...]
    strict: bool
    atom: Literal
    """The statement that this rule applies."""
    undercutters: tuple[Literal, ...]
    """The claims that undercut the rule: the negation of its atom, and its exceptions."""
    is_general: bool
    """Whether it has variables or comparisons, and so applies only through its instances."""

    def __new__(
        cls,
        conditions: Iterable[Literal],
        conclusion: Literal,
        strict: bool = False,
        comparisons: Iterable[str] = (),
        exceptions: Iterable[Literal] = (),
    ) -> Self:
        ordered = tuple(conditions)
        if ordered[1:]:
            ordered = tuple(sorted(set(ordered)))
        body, head = " & ".join(ordered), conclusion
        tests = tuple(sorted(set(comparisons))) if comparisons else ()
        unless = tuple(sorted(set(exceptions))) if exceptions else ()
        if tests or unless:
            body, head = " & ".join((body, *tests)), " unless ".join((head, *unless))
        rule: Any = str.__new__(_Draft, f"{body} {'->' if strict else '=>'} {head}")
        rule.conditions, rule.conclusion, rule.strict = ordered, conclusion, strict
        rule.comparisons, rule.exceptions = tests, unless
        rule.atom = f"({body} => {head})"
        rule.undercutters = ("~" + rule.atom, *unless)
        rule.is_general = bool(tests) or ("?" in body and any(map(variables_in, ordered)))
        rule.__class__ = cls
        return cast(Self, rule)

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError("a rule cannot be changed, since all who parse its text share it")

    __delattr__ = __setattr__

    def __reduce__(self) -> tuple[object, ...]:
        parts = self.conditions, self.conclusion, self.strict, self.comparisons, self.exceptions
        return type(self), parts

    def defeasible(self) -> "Rule":
        if not self.strict:
            return self
        return Rule(self.conditions, self.conclusion, False, self.comparisons)


class _Draft(Rule):
    """A rule while its parts are set. This is quicker than a call to `object.__setattr__` each."""

    __slots__ = ()
    __setattr__ = object.__setattr__  # type: ignore[assignment]
    __delattr__ = object.__delattr__  # type: ignore[assignment]


class Instance(Rule):
    """A general rule with a value for each variable. What undercuts that rule undercuts this."""

    __slots__ = ()
    general: Rule

    def of(self, general: Rule, undercutters: Iterable[Literal] = ()) -> Self:
        """Finish a new instance: say of which rule it is one, and what else undercuts it. A ground
        rule is an instance of itself."""
        every = dict.fromkeys((*self.undercutters, "~" + general.atom, *undercutters))
        object.__setattr__(self, "general", general)
        object.__setattr__(self, "is_general", False)
        object.__setattr__(self, "undercutters", tuple(every))
        return self

    def __eq__(self, other: object) -> bool:
        """Two rules can have an instance in common, and only one of them be undercut."""
        if isinstance(other, Rule) and getattr(other, "general", None) != self.general:
            return False
        return str.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__

    def __reduce__(self) -> tuple[object, ...]:
        return *super().__reduce__(), self.general

    def __setstate__(self, general: Rule) -> None:
        self.of(general)


def negate(literal: Literal) -> Literal:
    return literal[1:] if literal[0] == "~" else "~" + literal


def atom_of(formula: Formula) -> Literal:
    """A literal without its sign, or the atom that stands for a rule."""
    return formula.atom if isinstance(formula, Rule) else formula.removeprefix("~")


def conclusion_of(formula: Formula) -> Literal:
    """What a rule concludes, or a premise itself."""
    return formula.conclusion if isinstance(formula, Rule) else formula


def as_stated(formula: Formula) -> Formula:
    """For an instance, its general rule. Any other formula is unchanged."""
    return formula.general if isinstance(formula, Instance) else formula


def is_rule_atom(literal: Literal) -> bool:
    return literal.startswith(("(", "~("))


def variables_in(literal: Literal) -> list[str]:
    """The variables in a rule's atom are that rule's own, and do not count."""
    if "?" not in literal or is_rule_atom(literal):
        return []
    return [name for name in _VARIABLES.findall(literal) if name]


def is_general(formula: Formula) -> bool:
    return (
        formula.is_general
        if isinstance(formula, Rule)
        else "?" in formula and bool(variables_in(formula))
    )
