"""The language of an exchange (section 2 of the paper): objects, goals and plans."""

import sys
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from typing import Annotated, Any, TypeAlias

from pydantic import PlainSerializer, PlainValidator, ValidationInfo

from moot_protocols.logic import Formula, FormulaError, Rule, parse
from moot_protocols.logic.fields import read_formula, read_formulas
from moot_protocols.logic.parser import rule_in
from moot_protocols.model import Misplaced

MAX_GOALS = 200

Plan = Rule
"""`a & b -> goal`: its conditions are objects, and its conclusion is a goal."""

Resource: TypeAlias = str
"""An object, which changes hands, or a `Plan`, which is copied."""

Goal: TypeAlias = str


def reaches(resources: set[Resource] | frozenset[Resource], goals: Iterable[Goal]) -> bool:
    """Whether the resources achieve all the goals. No plan needs a goal, so one step is enough."""
    missing = set(goals) - resources
    for plan in resources:
        if isinstance(plan, Plan) and resources.issuperset(plan.conditions):
            missing.discard(plan.conclusion)
    return not missing


def objects_in(resources: Iterable[Resource]) -> set[Resource]:
    return {resource for resource in resources if not isinstance(resource, Plan)}


def as_resource(formula: Formula) -> Resource:
    if formula[0] == "(":  # a named plan is read as its rule in brackets
        formula = rule_in(formula)
    if not isinstance(formula, Rule):
        return as_name(formula)
    if formula.is_general or formula.exceptions:
        raise FormulaError(f'a plan has no variables, comparisons or "unless": "{formula}"')
    if as_name(formula.conclusion) in map(as_name, formula.conditions):
        raise FormulaError(f'"{formula.conclusion}" is both an object and the goal of "{formula}"')
    return formula if formula.strict else Plan(formula.conditions, formula.conclusion, strict=True)


def as_name(formula: Formula) -> str:
    if isinstance(formula, Rule) or formula[0] == "(":
        raise FormulaError(f'expected the name of an object or a goal, not the plan "{formula}"')
    if formula[0] == "~":
        raise FormulaError(f'an exchange has no negation, so "{formula}" means nothing')
    return formula


@cache
def _cached(convert: Callable[[Formula], str]) -> Callable[[str], str]:
    """A quick reader for text that a program made. On an error, read the text in full instead."""

    @lru_cache(maxsize=1 << 14)
    def read(text: str) -> str:
        if "." in text or "?" in text:  # a file and a signed record read these differently
            raise FormulaError("not for the cache")
        return convert(parse(text))

    return read


_cached_resource = _cached(as_resource)
_NOT_CACHED = (FormulaError, TypeError, AttributeError)


def _set_of(convert: Callable[[Formula], str], limit: int = sys.maxsize) -> PlainValidator:
    read_cached = _cached(convert)

    def read(value: Any, info: ValidationInfo) -> tuple[str, ...]:
        if info.context is None and type(value) in (list, tuple) and len(value) <= limit:
            try:
                return tuple(dict.fromkeys(map(read_cached, value)))
            except _NOT_CACHED:
                pass
        items: dict[str, None] = {}
        for index, formula in enumerate(read_formulas(value, info)):
            try:
                items[convert(formula)] = None
            except FormulaError as error:
                raise Misplaced(str(error), index) from None
        if len(items) > limit:
            raise ValueError(f"at most {limit} can be listed here")
        return tuple(items)

    return PlainValidator(read, json_schema_input_type=str | list[str | dict[str, str]] | None)


def read_resource(value: Any, info: ValidationInfo) -> Resource:
    if info.context is None:
        try:
            return _cached_resource(value)
        except _NOT_CACHED:
            pass
    return as_resource(read_formula(value, info))


_LIST = PlainSerializer(list, return_type=list[str])

Resources = Annotated[tuple[Resource, ...], _set_of(as_resource), _LIST]
Goals = Annotated[tuple[Goal, ...], _set_of(as_name, MAX_GOALS), _LIST]
