"""Finds the mistakes in an expression that its party's own tables show, before any dialogue.

An expression is worked out on one sample of each kind of value that its columns have. A name that
is in no table may be another party's, so it has no samples, and nothing is found against it.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import date, time
from functools import partial
from itertools import product
from typing import NamedTuple, cast

from moot_protocols.logic.expressions import (
    CONNECTIVES,
    Aggregate,
    Constant,
    Expression,
    ExpressionError,
    Name,
    Operation,
)
from moot_protocols.logic.results import constant_value, values_of
from moot_protocols.logic.sources import counted_whole, summed_over
from moot_protocols.prose import listing
from moot_protocols.tables.table import Table
from moot_protocols.times import CLOCK, ZONE_ADVICE, Moment
from moot_protocols.values import (
    COMPARATORS,
    BadValue,
    Unlike,
    Value,
    calculate,
    compare_alike,
    described,
    kind_of,
    negative,
)

_NAMED_ZONE = re.compile(rf'{CLOCK} [A-Z]{{2,5}}"')


class _Sample(NamedTuple):
    value: Value
    place: str = ""
    """The column, file and row that it comes from."""


def check(e: Expression, tables: Sequence[Table], as_condition: bool | None) -> None:
    """Raises `ExpressionError`. `as_condition` is False for a worth, and None if either will do."""
    checker = _Checker(e, tables)
    if as_condition:
        checker.condition(e, tables)
    elif as_condition is None:
        checker.samples(e, tables)
    else:
        checker.amounts(e, tables, "a worth")


class _Checker:
    def __init__(self, whole: Expression, tables: Sequence[Table]) -> None:
        self._whole, self._tables = whole, tables
        self._held = {name for table in tables for name in table.headings}

    def condition(self, e: Expression, first: Sequence[Table]) -> None:
        samples = self.samples(e, first)
        for sample in samples:
            if not isinstance(sample.value, bool | str if isinstance(e, Name) else bool):
                cause = f"{e} is {_a(sample.value)}, where a condition is wanted"
                raise self._fault(f"{cause}; compare it with something", sample)
        if not (samples or isinstance(e, Name)):
            raise self._fault(f"{e} is an amount, where a condition is wanted")

    def amounts(self, e: Expression, first: Sequence[Table], user: str) -> list[_Sample]:
        samples = self.samples(e, first)
        for sample in samples:
            if isinstance(sample.value, bool | str):
                found = "a condition" if isinstance(sample.value, bool) else described(sample.value)
                raise self._fault(f"{user} needs a number, a date or a time, not {found}", sample)
        return samples

    def samples(self, e: Expression, first: Sequence[Table]) -> list[_Sample]:
        """A name is looked for in the `first` tables, and then in the rest."""
        match e:
            case Constant():
                return [_Sample(constant_value(e))]
            case Name():
                return [s for table in self._with(e, first) for s in _column(table, e.name)]
            case Aggregate():
                return self._aggregate(e)
        if e.sign in CONNECTIVES:
            for operand in e.operands:
                self.condition(operand, first)
        elif e.sign in COMPARATORS:
            self._comparison(e, first)
        else:
            operands = [self.amounts(part, first, f'"{e.sign}"') for part in e.operands]
            if e.sign == "/" and e.operands[1] == Constant("0"):
                raise self._fault(f"{e.operands[0]} is divided by zero")
            return self._tried(partial(calculate, e.sign) if operands[1:] else negative, *operands)
        return [_Sample(True)]

    def _comparison(self, e: Operation, first: Sequence[Table]) -> None:
        if e.sign in ("=", "!="):
            for column, other in (e.operands, e.operands[::-1]):
                self._refuse_unquoted(column, other, first)
            sides = [self.samples(part, first) for part in e.operands]
        else:
            sides = [self.amounts(part, first, f'"{e.sign}"') for part in e.operands]
        kinds = [{type(sample.value) for sample in side} for side in sides]
        if {bool} in kinds:
            for operand in e.operands:
                self.condition(operand, first)
        elif {date} in kinds and {time} in kinds:  # among times, a date would be a midnight
            raise self._fault("a date is compared with a time of day", *sides[0], *sides[1])
        else:
            self._tried(partial(compare_alike, e.sign), *sides)

    def _refuse_unquoted(
        self, column: Expression, other: Expression, first: Sequence[Table]
    ) -> None:
        if isinstance(column, Name) and other.names and self._held.isdisjoint(other.names):
            words = "[-_. ]*".join(map(re.escape, re.split("[-_ ]+", str(other))))
            for table in self._with(column, first):
                cells = "\n".join(table.cells(column.name))
                if found := re.search(f'^"?({words})"?$', cells, re.IGNORECASE | re.MULTILINE):
                    cause = f"{other} is no column, but a value of {column.name}"
                    raise self._fault(f'{cause}; text needs quotes, so write "{found[1]}"')

    def _aggregate(self, e: Aggregate) -> list[_Sample]:
        tables = counted_whole(e, self._tables)
        is_count = e.function == "count"
        may_be_title = is_count and isinstance(e.operand, Name) and e.operand.name not in self._held
        if not may_be_title:
            tables = summed_over(e, self._tables)
        if e.where:
            self.condition(e.where, tables)
        if not may_be_title and (held := e.names & self._held):
            need = f"{e} needs its columns in one table"
            if lacking := e.names - held:
                raise self._fault(f"{need}, but no table here has {listing(sorted(lacking), 'or')}")
            if not tables:
                places = (f"{n} is in {self._with(Name(n), ())[0].name}" for n in sorted(held))
                raise self._fault(f"{need}, but {listing(places)}")
        if is_count:
            self.samples(e.operand, tables)
            return [_Sample(1)]
        samples = self.amounts(e.operand, tables, f'"{e.function}"')
        if e.function in ("min", "max"):
            self._tried(partial(compare_alike, "<"), samples, samples)
            return samples
        for sample in (sample for sample in samples if isinstance(sample.value, Moment)):
            raise self._fault(f'"{e.function}" cannot add up {_a(sample.value)}', sample)
        return self._tried(partial(calculate, "+"), samples, samples)

    def _with(self, e: Name, first: Sequence[Table]) -> list[Table]:
        found = [table for table in first if e.name in table.headings]
        return found or [table for table in self._tables if e.name in table.headings]

    def _tried(self, operation: Callable[..., Value], *operands: list[_Sample]) -> list[_Sample]:
        results = []
        for samples in product(*operands):
            with suppress(BadValue):  # a fault in one row, such as a division by zero
                try:
                    value = operation(*(sample.value for sample in samples))
                except Unlike as error:
                    raise self._fault(str(error), *samples) from None
                results.append(_Sample(value, max(sample.place for sample in samples)))
        return list(dict(zip(_kinds(s.value for s in results), results, strict=True)).values())

    def _fault(self, cause: str, *samples: _Sample) -> ExpressionError:
        if places := dict.fromkeys(sample.place for sample in samples if sample.place):
            cause += f" ({'; '.join(places)})"
        if any(isinstance(s.value, str) and _NAMED_ZONE.search(s.value) for s in samples):
            cause += f"; {ZONE_ADVICE}"
        return ExpressionError(f'in "{self._whole!s:.200}", {cause}')


def _column(table: Table, name: str) -> list[_Sample]:
    """The first cell of each kind. 0 is left out if there are others, since it fits any unit."""
    cells = table.cells(name)
    terms = [t for t in reversed(dict.fromkeys(cells)) if t and t != "0"] or [*{*cells} - {""}]
    values = cast(list[Value], values_of(terms, ""))
    firsts = dict(zip(_kinds(values), range(len(terms)), strict=True)).values()
    return [_Sample(values[n], f"{name} in {table.place(cells.index(terms[n]))}") for n in firsts]


def _kinds(values: Iterable[Value]) -> list[object]:
    """Each value's type, with the times that have an offset set apart."""
    return [(type(v), "offset") if getattr(v, "tzinfo", None) else type(v) for v in values]


def _a(value: Value) -> str:
    return "text" if isinstance(value, str) else f"a {kind_of(value)}"
