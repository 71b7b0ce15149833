"""What counts as an argument inside an option's tree, the practical syllogism included."""

from collections.abc import Collection, Mapping
from functools import lru_cache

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


def is_practical(formula: Formula) -> bool:
    """Whether a premise or a rule's conclusion says what to do."""
    return conclusion_of(formula).startswith(("do(", "~do("))


def unspeakable(formula: Formula, terms: Terms) -> str | None:
    """Why no move may list a premise or rule, if none may."""
    if is_practical(formula):
        return f"only the practical syllogism concludes {conclusion_of(formula)}."
    if isinstance(formula, Rule) and formula.strict and formula not in terms.agreed_rules:
        return f"the strict rule {formula} is not agreed; write it with =>."
    return None


def serves_goal(theory: Theory, option: Literal, goal: Literal) -> bool:
    """Whether an argument for `do(option)` is in the grounded extension."""
    undercutter = "~" + Rule((goal,), do(option)).atom
    return bool(theory.consequences(option, [goal])) and (
        theory.status(undercutter, option) is Status.OVERRULED
    )


@lru_cache(maxsize=1 << 10)
def bases(option: Literal, goal: Literal) -> Mapping[Literal, Literal]:
    """The two claims that the practical syllogism concludes, each with what it needs."""
    return {do(option): goal, "~" + do(option): negate(goal)}


def basis_of(claim: Literal, option: Literal, goal: Literal) -> Literal:
    """What must be derived to make a claim: the goal for `do(option)`, its negation against."""
    return bases(option, goal).get(claim, claim)


def argument_in_tree(
    claim: Literal, because: Collection[Formula], option: Literal, terms: Terms
) -> Argument:
    """The argument that a move makes; raises `BadArgument`."""
    if not because:
        raise BadArgument("an argument lists at least one premise or rule.")
    for formula in because:
        if formula == option:
            raise BadArgument(f"{option} is assumed in its own tree, and is never listed.")
        if reason := unspeakable(formula, terms):
            raise BadArgument(reason)
    basis = basis_of(claim, option, terms.goal)
    argument = assemble(basis, because, (option,), terms.agreed_facts | {option})
    if basis == claim:
        return argument
    if option not in argument.steps:
        raise BadArgument(f"{basis} follows without {option}, so it is no reason for {claim}.")
    return argument.extended(Rule((basis,), claim))
