"""Operations on whole columns of results, any of which may be unknown."""

import json
import operator
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import (
    MAX_PREC,
    Context,
    Decimal,
    DivisionByZero,
    Inexact,
    InvalidOperation,
    localcontext,
)
from fractions import Fraction
from functools import partial, reduce
from typing import Any, Literal, TypeAlias

from moot_protocols.logic.expressions import (
    FLAGS,
    Aggregate,
    Constant,
    Expression,
    Name,
    Operation,
    nodes_in,
)
from moot_protocols.values import (
    COMPARATORS,
    BadValue,
    Value,
    calculate,
    compare_alike,
    folded,
    negative,
    value_of,
)


@dataclass(frozen=True)
class Unknown:
    """Why there is no result. It never holds a cell's value, so it can be told to anyone."""

    column: str
    cause: Literal["missing", "conflict", "unfit", "secret", "unheld"]


Result: TypeAlias = Value | bool | Unknown


class _Nothing(int):
    """What an optional name has in place of a value."""


NOTHING = _Nothing(0)

_TRUTHS = {"yes": True, "true": True, "no": False, "false": False}
_NUMERALS = re.compile(r"[-0-9.,]*")

# Python's own operators are exact on these types, and many times quicker than on fractions.
_DECIMALS = frozenset((int, Decimal, _Nothing))
_EXACT = Context(prec=MAX_PREC)
_DIVISION = Context(prec=38, traps=[Inexact, DivisionByZero, InvalidOperation])
_ON_DECIMALS: dict[str, Callable[[Any, Any], Any]] = {
    **COMPARATORS,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _DIVISION.divide,
}
_OF_DECIMALS: dict[str, Callable[[Any], Any]] = {"sum": sum, "mean": sum, "min": min, "max": max}


def values_of(cells: Sequence[str], empty: Result) -> list[Result]:
    """What each cell stands for."""
    if _NUMERALS.fullmatch(text := ",".join(cells)) and "" not in cells:
        with suppress(ValueError):  # JSON spells numbers as terms do, and reads them all at once
            return list(json.loads(f"[{text}]", parse_float=Decimal))
    values = {cell: _value(cell) if cell else empty for cell in set(cells)}
    return list(map(values.__getitem__, cells))


def _value(term: str) -> Value:
    return Decimal(term) if isinstance(value := value_of(term), Fraction) else value


def constant_value(e: Constant) -> Value:
    return e.term == "true" if e.term in FLAGS else _value(e.term)


def as_truth(result: Result, column: str) -> bool | Unknown:
    """A result where a condition is wanted."""
    if isinstance(result, bool | Unknown):
        return result
    if isinstance(result, str) and result.lower() in _TRUTHS:
        return _TRUTHS[result.lower()]
    return False if result is NOTHING else Unknown(column, "unfit")


def truths(e: Expression, results: Iterable[Result]) -> list[bool | Unknown]:
    column = first_name(e)
    return [r if isinstance(r, bool) else as_truth(r, column) for r in results]


def first_name(*expressions: Expression) -> str:
    return next((n.name for e in expressions for n in nodes_in(e) if isinstance(n, Name)), "")


def operate(e: Operation, columns: Sequence[Sequence[Result]]) -> list[Result]:
    """An operation's results, from those of its operands."""
    if e.sign == "not":
        return [t if isinstance(t, Unknown) else not t for t in truths(e, columns[0])]
    if e.sign in ("and", "or"):
        decisive, neutral = e.sign == "or", e.sign == "and"
        results, *rest = map(truths, e.operands, columns)
        for column in rest:
            pairs = zip(results, column, strict=True)
            results = [b if a is neutral or b is decisive else a for a, b in pairs]
        return list(results)
    if len(columns) == 1:
        general = _remembering(partial(_negative, Unknown(first_name(e), "unfit")))
        with localcontext(_EXACT):
            return [-v if type(v) in _DECIMALS else general(v, v) for v in columns[0]]  # type: ignore[operator]
    left, right = e.operands
    if e.sign in COMPARATORS:
        columns = _beside(right, *columns), _beside(left, *columns[::-1])
    return _combine(e.sign, first_name(left, right), first_name(right, left), *columns)


def _beside(other: Expression, own: Sequence[Result], others: Sequence[Result]) -> Sequence[Result]:
    """A date that is written in the expression is a whole day, so the clock does not count."""
    if other.names or not others or type(others[0]) is not date:
        return own
    days = {id(value): value.date() for value in own if isinstance(value, datetime)}
    return list(map(days.get, map(id, own), own)) if days else own


def _negative(unfit: Unknown, value: Result, _: Result) -> Result:
    if isinstance(value, Unknown):
        return value
    return unfit if isinstance(value, bool | str) else negative(value)


def _combine(
    sign: str, left_name: str, right_name: str, *columns: Sequence[Result]
) -> list[Result]:
    quick, general = _ON_DECIMALS[sign], _remembering(partial(_apply, sign, left_name, right_name))
    with localcontext(_EXACT), suppress(ArithmeticError):
        if all(_DECIMALS.issuperset(map(type, column)) for column in columns):
            return list(map(quick, *columns))
        return [
            quick(a, b) if type(a) in _DECIMALS and type(b) in _DECIMALS else general(a, b)
            for a, b in zip(*columns, strict=True)
        ]
    return list(map(general, *columns))  # some quotient is no decimal


def _remembering(
    function: Callable[[Result, Result], Result],
) -> Callable[[Result, Result], Result]:
    """A column of dates or text repeats a few objects, so each pair is worked out once. Equal
    values will not do as keys: 1 equals True, and one moment has many offsets."""
    known: dict[tuple[int, int], Result] = {}

    def remembered(left: Result, right: Result) -> Result:
        if (key := (id(left), id(right))) not in known:
            known[key] = function(left, right)
        return known[key]

    return remembered


def _apply(sign: str, left_name: str, right_name: str, left: Result, right: Result) -> Result:
    if isinstance(left, Unknown) or isinstance(right, Unknown):
        return left if isinstance(left, Unknown) else right
    is_equality = sign in ("=", "!=")
    if isinstance(left, bool) or isinstance(right, bool):
        pair = as_truth(left, left_name), as_truth(right, right_name)
        if is_equality and not any(isinstance(truth, Unknown) for truth in pair):
            return COMPARATORS[sign](*pair)
    elif is_equality and isinstance(left, str) and isinstance(right, str):
        return COMPARATORS[sign](folded(left), folded(right))
    elif sign in COMPARATORS and _is_during(left, right) and sign != ">=":
        return Unknown(right_name, "unfit")
    elif sign in COMPARATORS and _is_during(right, left) and sign != "<=":
        return Unknown(left_name, "unfit")
    else:
        try:
            return (compare_alike if sign in COMPARATORS else calculate)(sign, left, right)
        except BadValue:
            if is_equality and (left is NOTHING or right is NOTHING):
                return sign == "!="
    is_right = not isinstance(left, str) and (isinstance(right, str) or sign == "/")
    return Unknown(right_name if is_right else left_name, "unfit")


def _is_during(moment: Result, day: Result) -> bool:
    """A date in a cell may stand for the start of its day, the end, or all of it. Of a time on
    that day, it is then known only that it is no earlier."""
    return isinstance(moment, datetime) and moment.date() == day and moment.time() != time()


def agreed(name: str, values: Iterable[Result], empty: Result) -> Result:
    """The one value that an option's rows give. An empty cell gives none."""
    first, *rest = [value for value in values if value is not empty] or [empty]
    if all(value == first or _apply("=", name, name, first, value) is True for value in rest):
        return first
    return Unknown(name, "conflict")


def aggregated(e: Aggregate, groups: Sequence[Sequence[Result]], of_none: Result) -> list[Result]:
    """An aggregate's result for each group of values."""
    if e.function == "count":
        return list(map(_count, groups))
    name, quick = first_name(e), _OF_DECIMALS[e.function]
    with localcontext(_EXACT):
        results: list[Result] = [
            (quick(g) if _DECIMALS.issuperset(map(type, g)) else _fold(e.function, name, g))
            if g
            else of_none
            for g in groups
        ]
    if e.function == "mean":
        return _combine("/", name, name, results, [len(group) or 1 for group in groups])
    return results


def _count(values: Sequence[Result]) -> Result:
    unknowns = (value for value in values if isinstance(value, Unknown))
    return next(unknowns, None) or sum(value is not NOTHING for value in values)


def _fold(function: str, name: str, values: Sequence[Result]) -> Result:
    if unknown := next((value for value in values if isinstance(value, Unknown)), None):
        return unknown
    if any(isinstance(value, date | time) for value in values):  # 0 cannot stand beside these
        values = [value for value in values if value is not NOTHING]
        if function in ("sum", "mean"):
            return Unknown(name, "unfit")
    if any(isinstance(value, str | bool) for value in values):
        return Unknown(name, "unfit")
    if function in ("sum", "mean"):
        return reduce(partial(_apply, "+", name, name), values)
    best, *rest = values
    for value in rest:
        is_better = _apply("<" if function == "min" else ">", name, name, value, best)
        if isinstance(is_better, Unknown):
            return is_better
        best = value if is_better else best
    return best
