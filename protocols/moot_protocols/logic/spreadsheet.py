"""Reads a CSV file as a spreadsheet saves it."""

import csv
import re
from collections import Counter
from contextlib import suppress
from io import StringIO
from itertools import compress, count, islice, takewhile

from moot_protocols.logic.bulk import collector_paused
from moot_protocols.logic.tables import MAX_ROWS, UNNAMED, Table, TableError

_SEPARATORS = "\t;,|"
_ROWS_SAMPLED = 50
_DECLARED = re.compile(r'"?sep=(.)"?[\r\n]')
_NAMES_WITH_COMMAS = re.compile(r"\w+\r?\n[^,\n]+, [A-Z][^,\n]*\n")
"""A file of one column that could pass for a title and headings: `name`, then `Smith, John`."""
_IS_VALUE = re.compile(r"[-+]?[0-9][0-9.,/-]*")
_IS_YEAR = re.compile(r"(19|20)[0-9]{2}")


def read_csv(text: str, name: str = UNNAMED) -> Table:
    """The table in a file's text; raises `TableError`."""
    with collector_paused():
        return _read(text.removeprefix("\ufeff"), name)


def _read(text: str, name: str) -> Table:
    declared = _DECLARED.match(text)
    separator = declared[1] if declared else max(_SEPARATORS, key=lambda s: _fit(text, s))
    if not declared and not _fit(text, separator):
        separator = ","
    rows = _rows(text, separator, name)
    numbers = list(compress(count(1), map(str.strip, map("".join, rows))))[bool(declared) :]
    if not numbers:
        raise TableError(f"{name}: the file is empty")
    first, *numbers = numbers[_title_rows(rows, numbers, text) :]
    headings, body = rows[first - 1], [rows[number - 1] for number in numbers]
    while not headings[-1].strip():
        headings.pop()
    _check_headings(name, first, headings)
    if len(headings) > 1:
        del body[len(body) - _footer_rows(body, numbers) :], numbers[len(body) :]
    if set(map(len, body)) != {width := len(headings)}:
        for number, row in zip(numbers, body, strict=True):
            if "".join(row[width:]).strip():
                cause = f"it has more cells than the {width} headings in row {first}"
                advice = f'quote a cell that has "{separator}", and leave a row empty under a title'
                raise TableError(f"{name}, row {number}: {cause}; {advice}")
            row[width:] = [""] * (width - len(row))
    if not headings[0].strip():  # pandas writes its index so: either keys, or 0, 1, 2
        if all(row[0] == str(index) for index, row in enumerate(body)) and len(headings) > 2:
            headings, body = headings[1:], [row[1:] for row in body]
        elif any(row[0].strip() for row in body):
            headings[0] = "(key)"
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


def _rows(text: str, separator: str, name: str, strict: bool = False) -> list[list[str]]:
    """An unclosed quote swallows later rows, so a file with a cell of several lines is read again
    with strict quoting."""
    stream, rows = StringIO(text, newline=""), list[list[str]]()
    reader = csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=strict)
    try:
        rows.extend(islice(reader, MAX_ROWS + _ROWS_SAMPLED))
    except csv.Error as error:
        cause = "a quote is opened and never closed" if strict else error
        raise TableError(f"{name}, row {len(rows) + 1}: {cause}") from None
    return rows if strict or reader.line_num == len(rows) else _rows(text, separator, name, True)


def _title_rows(rows: list[list[str]], numbers: list[int], text: str) -> int:
    """How many rows are titles. A title has one cell where the table has more, or is narrower
    than the table and set off by an empty row."""
    sample = numbers[:_ROWS_SAMPLED]
    filled = [[c for c, cell in enumerate(rows[n - 1]) if cell.strip()] for n in sample]
    titles = 0
    for index, number in enumerate(sample[:-1]):
        is_set_off, widest = sample[index + 1] > number + 1, max(map(len, filled[index + 1 :]))
        if len(filled[index]) >= max(widest, 2) or (widest == 1 and not is_set_off):
            break
        is_alone = filled[index] == filled[index + 1][:1] or filled[index] == [0]
        if is_set_off or (is_alone and titles == index and not _NAMES_WITH_COMMAS.match(text)):
            titles = index + 1
    return titles


def _footer_rows(body: list[list[str]], numbers: list[int]) -> int:
    """How many of the last rows are notes: one cell each, with an empty row above them."""
    notes = sum(1 for _ in takewhile(lambda row: not "".join(row[1:]).strip(), reversed(body)))
    gaps = (n for n in range(notes, 0, -1) if n < len(body) and numbers[-n] > numbers[-n - 1] + 1)
    return next(gaps, 0)


def _check_headings(name: str, number: int, headings: list[str]) -> None:
    for heading in map(str.strip, headings):
        if _IS_VALUE.fullmatch(heading) and not _IS_YEAR.fullmatch(heading):
            cause = f"this should be the row of headings, but {heading} is a value"
            raise TableError(f"{name}, row {number}: {cause}")
