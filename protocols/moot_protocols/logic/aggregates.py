"""Aggregates as ordinary facts, such as `sum(acme, "qty * unit_price", 1200)`."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

from moot_protocols.logic.evaluation import Unknown, evaluate
from moot_protocols.logic.expressions import FUNCTIONS, Aggregate, ExpressionError, read_expression
from moot_protocols.logic.formulas import Literal
from moot_protocols.logic.sources import counted_whole, summed_over
from moot_protocols.tables.table import Table
from moot_protocols.values import BadValue, term_of, text_term, unquoted

SIGNATURES = frozenset((function, 3) for function in FUNCTIONS)


def as_condition(e: Aggregate, option: str, value: str) -> Literal:
    inside = str(e).removeprefix(e.function)[1:-1]
    return f"{e.function}({option}, {text_term(inside)}, {value})"


def aggregate_in(predicate: str, arguments: Sequence[object]) -> Aggregate | None:
    """The aggregate that an atom is about, if it is about one."""
    if (predicate, len(arguments)) in SIGNATURES and isinstance(arguments[1], str):
        return _read(f"{predicate}({unquoted(arguments[1])})")
    return None


@lru_cache(maxsize=1 << 10)
def _read(text: str) -> Aggregate | None:
    with suppress(ExpressionError):
        if isinstance(e := read_expression(text), Aggregate):
            return e
    return None


def answers(e: Aggregate, option: str | None, tables: Sequence[Table]) -> Iterator[tuple[str, str]]:
    """The option, or else each key, with its result as a term, where the tables give one."""
    sources = counted_whole(e, tables) or summed_over(e, tables)
    keys = [option] if option else list({key: None for table in sources for key in table.keys})
    if sources:  # or else every party would give 0 for an optional column that it lacks
        for key, result in zip(keys, evaluate(e, keys, tables), strict=True):
            with suppress(BadValue):  # a number that is too long for a term
                if not isinstance(result, Unknown):
                    yield key, term_of(result)
