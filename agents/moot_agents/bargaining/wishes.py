"""A party's `worth` and `requires`: expressions over the issues and its own constants."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from moot_agents.bargaining.options import Figures, Options, Outcomes
from moot_protocols.bargaining import Range
from moot_protocols.bargaining.domain import Domain, ends
from moot_protocols.logic import Table
from moot_protocols.logic.evaluation import (
    Given,
    Result,
    Unknown,
    as_truth,
    check,
    evaluate,
    ordinal,
)
from moot_protocols.logic.expressions import (
    Aggregate,
    Constant,
    Expression,
    ExpressionError,
    Name,
    Operation,
    constants_in,
    nodes_in,
)
from moot_protocols.logic.results import values_of
from moot_protocols.model import unknown
from moot_protocols.tables.table import predicate_for
from moot_protocols.values import folded, text_term, time_term, unquoted, value_of

Failures = NDArray[np.bool_]
"""With a row for each condition and a column for each outcome, whether it fails."""


class Wishes:
    """Amounts that add to what a proposal is worth, and conditions that it must meet."""

    def __init__(
        self,
        domain: Domain,
        amounts: Sequence[Expression],
        requires: Mapping[str, Expression],
        constants: Mapping[str, str],
    ) -> None:
        self._amounts, self._result = amounts, cache(_result)
        self._conditions = [(name, c) for name, e in requires.items() for c in _conjuncts(e)]
        self._constants = {predicate_for(name): _result(v) for name, v in constants.items()}
        names = {name for e in (*amounts, *requires.values()) for name in e.names}
        self.issues = [issue for issue in domain if predicate_for(issue) in names]
        """Those that the expressions name."""
        self.labels = ["worth", *(name for name, _ in self._conditions)]
        """The name of each row of failures. The first fails where an amount has no result."""
        written = (unquoted(term) for _, c in self._conditions for term in constants_in(c))
        self._thresholds = [text.removesuffix(" 00:00") for text in (*written, *constants.values())]
        self._names = {issue: predicate_for(issue) for issue in self.issues}

    def points(self, issue: str, span: Range) -> Iterator[str]:
        """The values of a range at which a condition may start or cease to hold."""
        if any(self._names.get(issue) in c.names for _, c in self._conditions):
            for text in self._thresholds:
                if not span.outside(text):
                    place = span.at_or_below(span.place(text))
                    near = (span.at_or_below(place + n * span.grain) for n in (-1, 0, 1))
                    yield from map(span.text, near)

    def rate(self, options: Options, outcomes: Outcomes) -> tuple[Figures, Failures]:
        """The sum of the amounts for each outcome, and the conditions that it fails."""
        total = np.zeros(outcomes.shape[1])
        for amount in self._amounts:
            results, places = self._results(amount, options, outcomes)
            total += np.array(list(map(_figure, results)))[places]
        met = [np.abs(total) < 1e100]
        for name, condition in self._conditions:
            results, places = self._results(condition, options, outcomes)
            met.append(np.array([as_truth(result, name) is True for result in results])[places])
        return np.where(met[0], total, 0.0), ~np.array(met)

    def _results(
        self, e: Expression, options: Options, outcomes: Outcomes
    ) -> tuple[list[Result], Outcomes]:
        """A result for each mix of the values that are named, and the place of each outcome's."""
        named = {self._names.get(options.named[row[0]][0], ""): row for row in outcomes}
        rows = {name: row for name, row in named.items() if name in e.names}
        firsts, places = np.zeros(1, np.intp), np.zeros(outcomes.shape[1], np.intp)
        if len(places) > 1:
            for row in rows.values():
                mixes = places * len(options.named) + row
                _, firsts, places = np.unique(mixes, return_index=True, return_inverse=True)
        columns = {name: [value] * len(firsts) for name, value in self._constants.items()}
        for name, row in rows.items():
            columns[name] = [self._result(options.named[n][1]) for n in row[firsts].tolist()]
        given: Given = {Name(n): partial(_column, column) for n, column in columns.items()}
        return evaluate(e, [""] * len(firsts), (), given), places


def check_expression(
    e: Expression, domain: Domain, constants: Mapping[str, str], as_condition: bool
) -> None:
    """Raises `ExpressionError` at an unknown name or value, or a value of the wrong kind."""
    known = {i: list(ends(v) if isinstance(v, Range) else v) for i, v in domain.items()}
    known |= {name: [value] for name, value in constants.items()}
    spellings = [predicate_for(name) for name in known]
    rows = dict(zip(spellings, known.values(), strict=True))
    for node in nodes_in(e):
        if isinstance(node, Aggregate) or (isinstance(node, Name) and node.optional):
            raise ExpressionError(f"{node} is for a table's rows, but an issue has just one value")
        if isinstance(node, Name) and node.name not in rows:
            raise ExpressionError(_unknown_name(node.name, rows))
        if isinstance(node, Name) and spellings.count(node.name) > 1:
            raise ExpressionError(f'"{node}" could mean more than one issue or constant')
    lists = {predicate_for(i): v for i, v in domain.items() if not isinstance(v, Range)}
    for node in nodes_in(e):
        if isinstance(node, Operation) and node.sign in ("=", "!="):
            left, right = node.operands
            _check_value(left, right, lists)
            _check_value(right, left, lists)
    check(e, [_Samples(name, rows[name]) for name in sorted(e.names)], as_condition)


def _unknown_name(name: str, rows: Mapping[str, Sequence[str]]) -> str:
    for issue, values in rows.items():
        for value in values:
            if predicate_for(value) == name:
                return f'{name} is a value of {issue}; text needs quotes, so write "{value}"'
    return f'{unknown("issue", name, list(rows))} (a figure of your own goes under "constants")'


def _check_value(name: Expression, value: Expression, lists: Mapping[str, Sequence[str]]) -> None:
    """A misspelt value would switch a condition off, if it follows `!=`."""
    if isinstance(name, Name) and isinstance(value, Constant) and str(value)[0] == '"':
        values = lists.get(name.name, ())
        if values and folded(value.term) not in (folded(_term(text)) for text in values):
            raise ExpressionError(unknown(f"value of {name}", unquoted(value.term), values))


class _Samples(Table):
    """An issue's values as a column, in which `check` looks for values of the wrong kind."""

    def __init__(self, name: str, values: Sequence[str]) -> None:
        super().__init__(name, [f"{name}_key", name], [], [])
        self.columns[name] = list(map(_term, values))

    def place(self, row: int) -> str:
        return "this scenario"


def _column(results: list[Result], options: Sequence[str]) -> list[Result]:
    return results


def _conjuncts(e: Expression) -> Sequence[Expression]:
    return e.operands if isinstance(e, Operation) and e.sign == "and" else [e]


def _term(value: str) -> str:
    is_text = isinstance(value_of(value), str)
    return (time_term(value) or text_term(value)) if is_text else value


def _result(value: str) -> Result:
    return values_of([_term(value)], Unknown("", "missing"))[0]


def _figure(result: Result) -> float:
    return np.nan if isinstance(result, Unknown | str) else ordinal(result)
