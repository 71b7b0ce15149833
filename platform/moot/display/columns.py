"""Finds the tables in a verdict's lines, so that a display can fit them to its own width."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise, takewhile

from moot_protocols import Table

_GAP = "   "
_HEADINGS = re.compile(rf"\w+(?:{_GAP} *\w+){{2,}}")


def with_tables(lines: Iterable[str]) -> Iterator[str | Table]:
    """A paragraph that opens with three or more headings, set well apart, is a table."""
    for _, group in groupby(lines, bool):
        first, *rest = group
        if _HEADINGS.fullmatch(first):
            table, rest = _table(first, rest)
            yield table
        else:
            yield first
        yield from rest


def _table(headings: str, lines: list[str]) -> tuple[Table, list[str]]:
    """The table, and the lines that follow it. A line with no first cell continues its row."""
    starts = [word.start() for word in re.finditer(r"\w+", headings)]
    body = list(takewhile(lambda line: line[: starts[1]].endswith(_GAP), lines))
    rows: list[list[str]] = []
    for line in body:
        cells = [line[start:end].strip() for start, end in pairwise([*starts, None])]
        if rows and not cells[0]:
            cells = list(map(_continued, rows.pop(), cells))
        rows.append(cells)
    return Table("", headings.split(), rows), lines[len(body) :]


def _continued(text: str, more: str) -> str:
    return text + more if re.search(r"\w-$", text) else f"{text} {more}".strip()
