"""Reads a CSV file as a spreadsheet saves it."""

import csv
import re
from collections import Counter
from contextlib import suppress
from io import StringIO
from itertools import islice

from moot_protocols.logic.bulk import collector_paused
from moot_protocols.logic.tables import MAX_ROWS, Table, TableError

_SEPARATORS = "\t;,|"
_ROWS_SAMPLED = 50
_DECLARED = re.compile(r'"?sep=(.)"?[\r\n]')
_IS_VALUE = re.compile(r"[-+]?[0-9][0-9.,/-]*")
_IS_YEAR = re.compile(r"[12][0-9]{3}")


def read_csv(text: str, name: str = "the table") -> Table:
    """The table in a file's text; raises `TableError`."""
    with collector_paused():
        return _read(text.removeprefix("\ufeff"), name)


def _read(text: str, name: str) -> Table:
    declared = _DECLARED.match(text)
    separator = declared[1] if declared else max(_SEPARATORS, key=lambda s: _fit(text, s))
    if not declared and not _fit(text, separator):
        separator = ","
    reader = csv.reader(StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        rows = list(islice(reader, MAX_ROWS + _ROWS_SAMPLED))
    except csv.Error as error:
        raise TableError(f"{name}, line {reader.line_num}: {error}") from None
    numbers = [n for n, row in enumerate(rows, 1) if "".join(row).strip()][bool(declared) :]
    if not numbers:
        raise TableError(f"{name}: the file is empty")
    _refuse_open_quote(name, text, len(rows))
    first, *numbers = numbers[_title_rows(rows, numbers) :]
    headings, body = rows[first - 1], [rows[number - 1] for number in numbers]
    while not headings[-1].strip():
        headings.pop()
    _check_headings(name, first, headings)
    if set(map(len, body)) != {width := len(headings)}:
        for number, row in zip(numbers, body, strict=True):
            if "".join(row[width:]).strip():
                cause = f"it has more cells than the {width} headings in row {first}"
                raise TableError(
                    f'{name}, row {number}: {cause}; put quotes round a cell with "{separator}"'
                )
            row[width:] = [""] * (width - len(row))
    for column in reversed([c for c, heading in enumerate(headings) if not heading.strip()]):
        for number, row in zip(numbers, body, strict=True):
            if row.pop(column).strip():
                cause = f"column {column + 1} has a value, but no heading in row {first}"
                raise TableError(f"{name}, row {number}: {cause}")
        del headings[column]
    return Table(name, headings, body, numbers, "." if separator == "," else None)


def _fit(text: str, separator: str) -> int:
    """How many of the first rows this separator cuts into the usual number of cells, if several."""
    widths: Counter[int] = Counter()
    with suppress(csv.Error):
        rows = csv.reader(StringIO(text[:100_000], newline=""), delimiter=separator)
        widths.update(map(len, islice(filter(None, rows), _ROWS_SAMPLED)))
    if widths.pop(1, 0) > widths.total() + 2:
        return 0
    return max(widths.values(), default=0)


def _refuse_open_quote(name: str, text: str, count: int) -> None:
    """The reader takes all that follows such a quote for one cell."""
    if text.count('"') % 2 and len(text.splitlines()) > count:
        raise TableError(f"{name}, row {count}: a quote is opened and never closed")


def _title_rows(rows: list[list[str]], numbers: list[int]) -> int:
    """A title has one cell where the table has more, or is narrower and set off by an empty row."""
    sample = numbers[:_ROWS_SAMPLED]
    filled = [sum(bool(cell.strip()) for cell in rows[number - 1]) for number in sample]
    titles = 0
    for index, number in enumerate(sample[:-1]):
        is_set_off, widest = sample[index + 1] > number + 1, max(filled[index + 1 :])
        if filled[index] >= max(widest, 2) or (widest == 1 and not is_set_off):
            break
        if is_set_off or (filled[index] == 1 and titles == index):
            titles = index + 1
    return titles


def _check_headings(name: str, number: int, headings: list[str]) -> None:
    for heading in map(str.strip, headings):
        if _IS_VALUE.fullmatch(heading) and not _IS_YEAR.fullmatch(heading):
            cause = f"this should be the row of headings, but {heading} is a value"
            raise TableError(f"{name}, row {number}: {cause}")
