"""Works out an expression for many options at once, a column at a time."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import accumulate, chain, pairwise, repeat
from math import inf
from types import MappingProxyType
from typing import TypeAlias

from moot_protocols.logic.expressions import (
    Aggregate,
    Constant,
    Expression,
    Name,
    Operation,
    nodes_in,
    with_optional,
)
from moot_protocols.logic.kinds import check
from moot_protocols.logic.results import (
    NOTHING,
    Result,
    Unknown,
    aggregated,
    agreed,
    as_truth,
    constant_value,
    first_name,
    operate,
    truths,
    values_of,
)
from moot_protocols.logic.sources import counted_whole, summed_over
from moot_protocols.tables.table import Table
from moot_protocols.times import Duration, Moment, in_days
from moot_protocols.values import Value

__all__ = ["Given", "Result", "Unknown", "as_truth", "check", "evaluate", "ordinal"]

Given: TypeAlias = Mapping[Expression, Callable[[Sequence[str]], Sequence[Result]]]
"""For some expressions, a function that gives their result for each option."""

_Column: TypeAlias = Sequence[Result]
_TIMES = Moment | Duration


def evaluate(
    e: Expression,
    options: Sequence[str],
    tables: Sequence[Table],
    given: Given = MappingProxyType({}),
) -> list[Result]:
    """A result for each option. A name alone gives its cell; `as_truth` reads that as yes or no."""
    return [0 if r is NOTHING else r for r in _Evaluation(options, tables, given).of(e)]


def ordinal(value: Value) -> float:
    """A number, a date, a time or a duration, as a float that keeps its order."""
    number = in_days(value) if isinstance(value, _TIMES) else value
    try:
        return float(number)
    except OverflowError:
        return -inf if number < 0 else inf  # type: ignore[operator]


class _Evaluation:
    def __init__(self, options: Sequence[str], tables: Sequence[Table], given: Given) -> None:
        self._options, self._tables, self._given = options, tables, given
        self._held = {name for table in tables for name in table.headings}
        self._known: dict[Expression, _Column] = {}
        self._select = cache(lambda table: table.select(options))

    def of(self, e: Expression) -> _Column:
        """A result for each option."""
        if e not in self._known:
            self._known[e] = self._work_out(e)
        return self._known[e]

    def _work_out(self, e: Expression) -> _Column:
        if e in self._given:
            results = self._given[e](self._options)
            if isinstance(e, Name) and e.optional:
                return [NOTHING if _is_absent(result) else result for result in results]
            return results
        match e:
            case Constant():
                return self._for_all(constant_value(e))
            case Name():
                return self._named(e)
            case Operation(">" | ">=", (Aggregate("count") as count, least)):
                return self._at_least(e, count, least)
            case Operation():
                return operate(e, list(map(self.of, e.operands)))
        if tables := counted_whole(e, self._tables):
            counts = [self._count(e.where, table) for table in tables]
            return aggregated(replace(e, function="sum"), list(zip(*counts, strict=True)), 0)
        return self._aggregate(e)

    def _at_least(self, e: Operation, count: Aggregate, least: Expression) -> _Column:
        """If the cells that are filled are enough, an empty one makes no difference."""
        results = operate(e, [self.of(count), self.of(least)])
        if count in self._given or counted_whole(count, self._tables):
            return results
        filled = replace(count, operand=with_optional(count.operand, count.operand.names))
        enough = operate(e, [self.of(filled), self.of(least)])
        return [True if sure is True else r for r, sure in zip(results, enough, strict=True)]

    def _for_all(self, result: Result) -> _Column:
        return [result] * len(self._options)

    def _named(self, e: Name) -> _Column:
        empty = _empty(e)
        if not (tables := [table for table in self._tables if e.name in table.headings]):
            return self._for_all(NOTHING if e.optional else Unknown(e.name, "unheld"))
        columns = []
        for table in tables:
            rows, sizes = self._select(table)
            columns.append((_values(table, rows, e, empty), sizes))
        if len(tables) == 1 and sizes.count(1) == len(sizes):
            return columns[0][0]
        groups = _pooled([_grouped(*column) for column in columns])
        return [g[0] if len(g) == 1 else agreed(e.name, g, empty) for g in groups]

    def _aggregate(self, e: Aggregate) -> _Column:
        if name := next(self._unheld(e), None):
            return self._for_all(Unknown(name, "unheld"))
        is_optional = {n.optional for n in nodes_in(e.operand) if isinstance(n, Name)} == {True}
        of_none = NOTHING if is_optional else Unknown(first_name(e), "missing")
        if not (tables := summed_over(e, self._tables)):
            return self._for_all(
                Unknown(first_name(e), "unfit") if e.names & self._held else of_none
            )
        groups = _pooled([self._groups(e, table) for table in tables])
        results = aggregated(e, groups, of_none)
        if e.function != "count":
            return results
        sizes = zip(*(self._select(table)[1] for table in tables), strict=True)
        return [r if any(each) else of_none for r, each in zip(results, sizes, strict=True)]

    def _unheld(self, e: Expression) -> Iterator[str]:
        if e in self._given:
            return
        if isinstance(e, Name) and not e.optional and e.name not in self._held:
            yield e.name
        for part in e.parts:
            yield from self._unheld(part)

    def _groups(self, e: Aggregate, table: Table) -> list[_Column]:
        """For each option, the operand in each row that passes, or the test where it is unknown."""
        rows, sizes = self._select(table)

        def spread(part: Expression) -> _Column:
            return list(chain.from_iterable(map(repeat, self.of(part), sizes)))

        cells = cache(lambda name: _values(table, rows, name, _empty(name)))
        values = _by_row(e.operand, table, cells, spread)
        if not e.where:
            return _grouped(values, sizes)
        tests = truths(e.where, _by_row(e.where, table, cells, spread))
        pairs = zip(_grouped(values, sizes), _grouped(tests, sizes), strict=True)
        return [[v if t is True else t for v, t in zip(*p, strict=True) if t] for p in pairs]

    def _count(self, where: Expression | None, table: Table) -> _Column:
        """For each option, how many of all the table's rows pass."""
        rows = range(len(table.keys))
        if not (where and rows):
            return self._for_all(len(rows))
        cells = cache(lambda name: _values(table, rows, name, _empty(name)))

        def spread(option: int, part: Expression) -> _Column:
            return [self.of(part)[option]] * len(rows)

        counts = []
        for option in range(len(self._options)):
            tests = truths(where, _by_row(where, table, cells, partial(spread, option)))
            counts.append(next((t for t in tests if isinstance(t, Unknown)), tests.count(True)))
        return counts


def _by_row(
    e: Expression,
    table: Table,
    cells: Callable[[Name], _Column],
    spread: Callable[[Expression], _Column],
) -> _Column:
    """A result for each row. A part that uses none of the table's columns is the option's own."""
    if e.names.isdisjoint(table.headings):
        return spread(e)
    if isinstance(e, Operation):
        return operate(e, [_by_row(part, table, cells, spread) for part in e.operands])
    assert isinstance(e, Name), "aggregates do not nest"
    return cells(e)


def _empty(e: Name) -> Result:
    return NOTHING if e.optional else Unknown(e.name, "missing")


def _is_absent(result: Result) -> bool:
    return isinstance(result, Unknown) and result.cause in ("missing", "unheld")


def _values(table: Table, rows: Sequence[int], e: Name, empty: Result) -> _Column:
    return values_of(list(map(table.cells(e.name).__getitem__, rows)), empty)


def _grouped(values: _Column, sizes: Sequence[int]) -> list[_Column]:
    return [values[start:end] for start, end in pairwise(accumulate(sizes, initial=0))]


def _pooled(groups: Sequence[list[_Column]]) -> list[_Column]:
    """Each option's groups from several tables, as one."""
    if len(groups) == 1:
        return groups[0]
    return [list(chain(*each)) for each in zip(*groups, strict=True)]
