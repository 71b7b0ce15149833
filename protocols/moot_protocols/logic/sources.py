"""Which tables an aggregate runs over."""

from collections.abc import Sequence

from moot_protocols.logic.expressions import Aggregate, Name
from moot_protocols.tables.table import Table


def counted_whole(e: Aggregate, tables: Sequence[Table]) -> list[Table]:
    """The tables that a count names by their title. A column of the same name comes first."""
    if e.function != "count" or not isinstance(e.operand, Name):
        return []
    if any(e.operand.name in table.headings for table in tables):
        return []
    return [table for table in tables if table.title == e.operand.name]


def summed_over(e: Aggregate, tables: Sequence[Table]) -> list[Table]:
    """The tables that each have all of an aggregate's names that any of them has."""
    held = {name for table in tables for name in e.names & table.headings}
    return [table for table in tables if held and held <= table.headings]
