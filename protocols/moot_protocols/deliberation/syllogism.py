"""What counts as an argument inside an option's tree, the practical syllogism included."""

from collections.abc import Collection, Iterable, Mapping

from moot_protocols import Sentence
from moot_protocols.deliberation.moves import do
from moot_protocols.deliberation.terms import Terms
from moot_protocols.logic import (
    Argument,
    BadArgument,
    Formula,
    Literal,
    Rule,
    Status,
    Theory,
    assemble,
    negate,
)
from moot_protocols.logic.formulas import conclusion_of
from moot_protocols.logic.grounding import is_instance
from moot_protocols.logic.parser import parse_comparison
from moot_protocols.logic.trees import holds, variables_of


def is_practical(formula: Formula) -> bool:
    """Whether a premise or a rule's conclusion says what to do."""
    return conclusion_of(formula).startswith(("do(", "~do("))


def unspeakable(formula: Formula, terms: Terms) -> str | None:
    """Why no move may list a premise or rule, if none may."""
    return _unspeakable(formula, terms.agreed_rules)


def _unspeakable(formula: Formula, agreed_rules: frozenset[Rule]) -> str | None:
    if is_practical(formula):
        return Sentence("only the practical syllogism concludes {:quoted}.", conclusion_of(formula))
    if isinstance(formula, Rule) and formula.strict and formula not in agreed_rules:
        return Sentence("the strict rule {:quoted} is not agreed; write it with =>.", formula)
    for text in formula.comparisons if isinstance(formula, Rule) else ():
        if not any(variables_of(test := parse_comparison(text))) and not holds(test, {}):
            return f"{text} is false."
    return None


def serves_goal(theory: Theory, option: Literal, goal: Literal) -> bool:
    """Whether an argument for `do(option)` is in the grounded extension. With no mutual goal,
    none is needed."""
    if not goal:
        return True
    undercutter = "~" + Rule((goal,), do(option)).atom
    return bool(theory.consequences(option, [goal])) and (
        theory.status(undercutter, option) is Status.OVERRULED
    )


def doubts_goal(theory: Theory, option: Literal, goal: Literal) -> bool:
    """Whether the option fails the mutual goal for a reason, and not for want of a case."""
    is_at_issue = goal and (
        theory.status(negate(goal), option) or theory.has_argument(goal, option)
    )
    return bool(is_at_issue) and not serves_goal(theory, option, goal)


def bases(option: Literal, goal: Literal) -> Mapping[Literal, Literal]:
    """The two claims that the practical syllogism concludes, each with what it needs."""
    return {do(option): goal, "~" + do(option): negate(goal)} if goal else {}


def basis_of(claim: Literal, option: Literal, goal: Literal) -> Literal:
    """What must be derived to make a claim: the goal for `do(option)`, its negation against."""
    return bases(option, goal).get(claim, claim) if "do(" in claim else claim


def argument_in_tree(
    claim: Literal, because: Collection[Formula], option: Literal, terms: Terms
) -> Argument:
    """The argument that a move makes; raises `BadArgument`."""
    if not because:
        raise BadArgument("an argument lists at least one premise or rule.")
    if general := [rule for rule in sorted(terms.agreed_rules) if "?" in rule]:
        because = tuple(dict.fromkeys(_agreed_form(formula, general) for formula in because))
    for formula in because:
        if formula == option:
            raise BadArgument(
                Sentence("{:name} is assumed in its own tree, and is never listed.", option)
            )
        if reason := _unspeakable(formula, terms.agreed_rules):
            raise BadArgument(reason)
    basis = basis_of(claim, option, terms.goal)
    argument = assemble(basis, because, option, terms.agreed_facts | {option})
    if basis == claim:
        return argument
    if option not in argument.steps:
        template = "{:quoted} follows without {:name}, so it is no reason for {:quoted}."
        raise BadArgument(Sentence(template, basis, option, claim))
    return argument.extended(Rule((basis,), claim))


def _agreed_form(formula: Formula, general: Iterable[Rule]) -> Formula:
    """The agreed rule of which a formula is an instance, or else the formula itself."""
    if not isinstance(formula, Rule):
        return formula
    alike = (rule for rule in general if rule.strict == formula.strict)
    return next((rule for rule in alike if is_instance(formula, rule)), formula)
