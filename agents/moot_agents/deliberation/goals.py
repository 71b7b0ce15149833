"""Goals and their utilities, which for a goal with variables may be an expression."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from math import isfinite
from typing import Annotated

from pydantic import AfterValidator, PlainValidator

from moot_protocols.logic import Literal
from moot_protocols.logic.fields import QuestionField
from moot_protocols.logic.formulas import variables_in
from moot_protocols.logic.knowledge import pattern_of
from moot_protocols.logic.parser import parse_expression
from moot_protocols.logic.trees import PRECEDENCE, evaluate, variables_of, written
from moot_protocols.model import Misplaced
from moot_protocols.values import BadValue, Number, described, term_of

Utility = float | str


def _read_utility(value: object) -> Utility:
    if isinstance(value, int | float | str):
        with suppress(ValueError, OverflowError):
            if isfinite(number := float(value)):
                return number
    if isinstance(value, str) and "?" in value:
        tree = parse_expression(value)
        if tree[0] == "?" or (isinstance(tree, tuple) and tree[0] in PRECEDENCE):
            return written(tree)
        raise ValueError(f'a utility is a number, or arithmetic such as 3 * ?x, not "{value}"')
    found = "empty" if value is None else f"{value!r:.60}"
    raise ValueError(f"a utility without variables should be a number, not {found}")


def _bound(goals: dict[Literal, Utility]) -> dict[Literal, Utility]:
    for goal, utility in goals.items():
        used = variables_of(parse_expression(utility)) if isinstance(utility, str) else ()
        if unbound := set(used).difference(variables_in(goal)):
            raise Misplaced(f'in "{utility}", {min(unbound)} is unbound: {goal} lacks it', goal)
    return goals


Goals = Annotated[
    dict[
        QuestionField,
        Annotated[Utility, PlainValidator(_read_utility, json_schema_input_type=Utility)],
    ],
    AfterValidator(_bound),
]


def is_cost(goal: Literal, utility: Utility) -> bool:
    """Whether an agent would rather not reach a goal, or not have much of it."""
    if not isinstance(utility, str):
        return utility < 0
    with suppress(BadValue):
        much = evaluate(parse_expression(utility), dict.fromkeys(variables_in(goal), "1000000000"))
        return isinstance(much, Number) and much < 0
    return False


def worth_of(
    achieved: Iterable[Literal],
    goals: Mapping[Literal, Utility],
    on_error: Callable[[Literal, str], None] = lambda goal, cause: None,
) -> float:
    """The sum of the utilities of these goals, and of these instances of goals."""
    plain, graded = 0.0, list[Number]()
    patterns = [goal for goal in goals if "?" in goal and variables_in(goal)]
    for claim in dict.fromkeys(achieved):
        plain += float(goals.get(claim, 0))
        for goal in patterns:
            if (bindings := pattern_of(goal).match(claim)) is None:
                continue
            if not isinstance(utility := goals[goal], str):
                plain += utility
                continue
            try:
                value = evaluate(parse_expression(utility), bindings)
                if not isinstance(value, Number):
                    raise BadValue(f"{described(value)} is not a number")
                term_of(value)  # refuses one that is too large
                graded.append(value)
            except BadValue as error:
                on_error(goal, f'"{utility}" gives {claim} no worth: {error}')
    return plain + float(sum(graded))
