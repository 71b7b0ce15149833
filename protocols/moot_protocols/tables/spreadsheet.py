"""Finds the table in a CSV file or a sheet, among titles, notes and row numbers."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from io import StringIO
from itertools import compress, count, islice, pairwise, takewhile, zip_longest

from moot_protocols.tables.table import MAX_COLUMNS, SECOND_TABLE, UNNAMED, Table, TableError, at
from moot_protocols.values import folded

_ROWS_SAMPLED = 50
_DECLARED = re.compile(r'"?sep=(.)"?(?=[\r\n])')
_NAMES_WITH_COMMAS = re.compile(r"\w+\n([^,\n]+, [A-Z][^,\n]*)\n")
_IS_VALUE = re.compile(r"(?!(19|20)\d\d$)[-+$€£]?\d[\d.,/: -]*[$€£]?")  # a year may be a heading
_MAY_BE_VALUE = re.compile(r"(?i)\d|^(n[/.]?a\.?|tb[acd]|none|unknown|\W+)$")
_IS_HEADING = re.compile(r"(?i)(vendor|supplier|option|candidate|product|item|)s? ?(name|id|key)?")


def read_csv(text: str, name: str = UNNAMED) -> Table:
    """The table in a file's text; raises `TableError`."""
    text = text.removeprefix("\ufeff").rstrip("\r\n") + "\n"
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n") if "\r" in text else text
    if found := _NAMES_WITH_COMMAS.match(text):
        cause = f"{found[1]!r:.60} may be headings or one cell; quote a cell that has a comma"
        raise TableError(at(name, 2, f"{cause}, or leave a row empty under a title"))
    if declared := _DECLARED.match(text):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = max("\t;,|", key=lambda s: _fit(text, s) or (s == ",") / 2)
    return read_sheet(_columns(text, separator, name), name, "." if separator == "," else None)


def _fit(text: str, separator: str) -> int:
    """How many of the first rows this separator cuts into the usual number of cells, if several."""
    widths: Counter[int] = Counter()
    with suppress(csv.Error):
        rows = csv.reader(StringIO(text[:100_000], newline=""), delimiter=separator)
        widths.update(map(len, islice(filter(None, rows), _ROWS_SAMPLED)))
    return 0 if widths.pop(1, 0) > widths.total() + 2 else max(widths.values(), default=0)


def _columns(text: str, separator: str, name: str, strict: bool = False) -> Iterable[Sequence[str]]:
    others = bytes(set(range(256)).difference(f'{separator}"\r\n'.encode()))
    signs = text.encode(errors="replace").translate(None, others)
    width = signs.find(b"\n") + 1
    if signs == f"{separator * (width - 1)}\n".encode() * signs.count(b"\n"):
        # With rows of one width and no quotes, this gives the same cells in half the time.
        text = text.replace(f"{separator} ", separator) if " " in text else text
        cells = text.replace("\n", separator).split(separator)
        return (cells[column:-1:width] for column in range(width))
    stream, rows = StringIO(text, newline=""), list[list[str]]()
    reader = csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=strict)
    try:
        rows.extend(reader)
    except csv.Error as error:
        cause = "a quote is opened and never closed" if strict else error
        raise TableError(at(name, len(rows) + 1, cause)) from None
    if strict or reader.line_num == len(rows):
        return zip_longest(*rows, fillvalue="")
    return _columns(text, separator, name, True)  # an unclosed quote may have swallowed rows


def read_sheet(sheet: Iterable[Sequence[str]], name: str, decimal_mark: str | None = None) -> Table:
    """The table among columns of cells; raises `TableError`."""
    return _Sheet(sheet, name).table(decimal_mark)


class _Sheet:
    def __init__(self, sheet: Iterable[Sequence[str]], name: str) -> None:
        used = (column for column in enumerate(sheet, 1) if any(map(str.strip, column[1])))
        self._columns, self._name = dict(islice(used, MAX_COLUMNS + 1)), name
        if not self._columns:
            raise TableError(f"{name}: the file is empty")
        leftmost, self._notices = self._columns[min(self._columns)], list[str]()
        self._numbers: Sequence[int] = range(1, len(leftmost) + 1)
        """The rows that are neither empty nor left out."""
        if not all(map(str.strip, leftmost)):
            rows = map("".join, zip(*self._columns.values(), strict=True))
            self._numbers = list(compress(count(1), map(str.strip, rows)))

    def _row(self, number: int) -> dict[int, str]:
        return {c: cell for c, all_ in self._columns.items() if (cell := all_[number - 1].strip())}

    def _leave_out(self, numbers: Sequence[int], kind: str) -> None:
        for number in numbers:
            text = " ".join(self._row(number).values())
            self._notices.append(at(self._name, number, f"{text!r:.60} is left out as {kind}"))

    def _bad(self, number: int, cause: str) -> TableError:
        return TableError(at(self._name, number, cause))

    def table(self, decimal_mark: str | None) -> Table:
        self._leave_out(self._numbers[: (titles := self._titles())], "a title")
        first, numbers = self._numbers[titles], self._numbers[titles + 1 :]
        headings = self._row(first)
        for value in filter(_IS_VALUE.fullmatch, headings.values()):
            raise self._bad(first, f"this should be the row of headings, but {value} is a value")
        if isinstance(numbers, range):
            body = {c: cells[first:] for c, cells in self._columns.items()}
        else:
            numbers = self._above_notes(numbers, min(headings)) if len(headings) > 1 else numbers
            body = {c: [cells[n - 1] for n in numbers] for c, cells in self._columns.items()}
        body = {c: cells for c, cells in body.items() if c in headings or "".join(cells).strip()}
        if headings.get(key := min(body), "Unnamed: 0") == "Unnamed: 0":  # as R and pandas write
            headings[key] = "(key)"
            if len(body) > 1 and self._are_row_numbers(first, *body.values()):
                self._notices.append(f"{self._name}: column {key} is left out as row numbers")
                del body[key]
        for c in sorted(body.keys() - headings.keys()):
            cause = f"column {c} has a value, but no heading in row {first}; add one, quote a cell"
            number = next(compress(numbers, map(str.strip, body[c])))
            raise self._bad(number, f"{cause} that has the separator, or set a title off by a row")
        names, cells = [headings[c] for c in body], list(body.values())
        table = Table(self._name, names, cells, numbers, decimal_mark, by_column=True)
        table.notices[:0] = self._notices
        return table

    def _titles(self) -> int:
        """How many rows are titles. A title has one cell where the table has more, or is narrower
        than the table and set off by an empty row."""
        numbers, titles = self._numbers[:_ROWS_SAMPLED], 0
        rows = list(map(self._row, numbers))
        for index, (number, below) in enumerate(pairwise(numbers)):
            is_set_off, widest = below > number + 1, max(map(len, rows[index + 1 :]))
            if len(rows[index]) >= max(widest, 2) or (widest == 1 and not is_set_off):
                break
            text, following = (" ".join(row.values()) for row in rows[index : index + 2])
            if widest == 1 and not _IS_HEADING.fullmatch(following):
                if " " in text and not _IS_HEADING.fullmatch(text):
                    cause = (
                        f"{text!r:.60} may be a title or the heading; delete it if it is a title"
                    )
                    raise self._bad(number, f"{cause}, and otherwise the empty row below it")
                self._notices.append(at(self._name, number, f"{text!r:.60} is read as the heading"))
                break
            is_alone = len(rows[index]) == 1 and min(rows[index]) <= min(rows[index + 1])
            if is_set_off or (is_alone and titles == index):
                titles = index + 1
        return titles

    def _above_notes(self, numbers: Sequence[int], key: int) -> Sequence[int]:
        """Notes are the last rows, under an empty one, that have nothing beside the keys' column.
        Whatever looks like headings under an empty row is refused."""
        ends = sum(1 for _ in takewhile(lambda n: max(self._row(n)) <= key, reversed(numbers)))
        gaps = [row for row in range(1, len(numbers)) if numbers[row] > numbers[row - 1] + 1]
        end = next((row for row in gaps if row >= len(numbers) - ends), len(numbers))
        self._leave_out(numbers[end:], "a note")
        keys = [folded(self._columns[key][number - 1]) for number in numbers[:end]]
        firsts = dict(zip(reversed(keys), range(end - 1, -1, -1), strict=True))
        for row in takewhile(end.__gt__, gaps):
            above, cells = self._row(numbers[row - 1]), self._row(numbers[row])
            is_unlike = any(c != key and _IS_VALUE.match(above.get(c, "")) for c in cells)
            is_unlike |= firsts[keys[min(row + 1, end - 1)]] < row == firsts[keys[row]]
            if is_unlike and not any(map(_MAY_BE_VALUE.search, cells.values())):
                raise self._bad(numbers[row], f"{min(cells.items())[1]!r:.60} {SECOND_TABLE}")
        return numbers[:end]

    def _are_row_numbers(self, first: int, cells: Sequence[str], *others: Sequence[str]) -> bool:
        if not (cells and all(cell.strip().isdecimal() for cell in cells)):
            return False
        numbers, has_names = list(map(int, cells)), not _IS_VALUE.fullmatch(others[0][0].strip())
        from_0, from_1 = (list(range(start, start + len(cells))) for start in (0, 1))
        if (has_names and sorted(numbers) in (from_0, from_1)) or (
            others[1:] and numbers == from_0
        ):
            return True
        cause = f"the first column has no heading, so {cells[0]} may be a key or a row number"
        raise self._bad(first, f"{cause}; give the column a heading if it has keys, or delete it")
