"""A verdict's blocks as plain text."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest
from textwrap import wrap

from moot_protocols.view import Block, Chart, Table

_CELL_WIDTH, _GAP = 42, 3


def spaced(blocks: Iterable[Block]) -> Iterator[str | Table]:
    """The paragraphs and tables, with an empty line between a table and its neighbours.
    Charts are left out: a protocol gives their figures in a table or a paragraph as well."""
    previous: str | Table | None = None
    for block in blocks:
        if isinstance(block, Chart):
            continue
        if previous and block and (isinstance(block, Table) or isinstance(previous, Table)):
            yield ""
        yield (previous := block.without_empty_columns() if isinstance(block, Table) else block)


def lines_of(blocks: Iterable[Block]) -> Iterator[str]:
    for block in spaced(blocks):
        yield from _table(block) if isinstance(block, Table) else [block]


def _table(table: Table) -> Iterator[str]:
    if table.title:
        yield table.title
    rows = [list(map(_wrapped, row)) for row in (table.columns, *table.rows)]
    widths = [
        max(len(line) for cell in column for line in cell) for column in zip(*rows, strict=True)
    ]
    for row in rows:
        for line in zip_longest(*row, fillvalue=""):
            cells = zip(line, widths, strict=True)
            yield "".join(text.ljust(width + _GAP) for text, width in cells).rstrip()


def _wrapped(cell: str) -> list[str]:
    return wrap(cell, _CELL_WIDTH, break_long_words=False, break_on_hyphens=False) or [""]
