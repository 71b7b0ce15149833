"""Rows as facts. The first column is the key, and each other column `c` gives `c(key, value)`."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from copy import copy
from itertools import filterfalse
from typing import Self

from moot_protocols.tables.cells import BadCell, cell_for, cell_of, read_columns
from moot_protocols.tables.indexes import Index, all_folded
from moot_protocols.tables.totals import summaries
from moot_protocols.values import LETTERS, BadValue, Number, folded, is_name, split, value_of

MAX_ROWS = 1_000_000
MAX_COLUMNS = 1_000

FEW = 4
"""Up to this many rows, a scan is quicker than an index."""

UNNAMED = "the table"
SECOND_TABLE = "seems to start a second table; move that to a file of its own, or delete this row"

_TITLE = re.compile(r"([^./\\]*)(?:\.(?:csv|tsv|txt|xlsx))?$", re.IGNORECASE)


class TableError(ValueError):
    """Rows that cannot be read as facts."""


def at(name: str, number: int, text: object) -> str:
    return f"{name}, row {number}: {text}"


class Table:
    """Facts that are kept by column, and made into literals only when they are asked for."""

    def __init__(
        self,
        name: str,
        headings: Sequence[str],
        rows: Sequence[Sequence[str]],
        numbers: Sequence[int],
        decimal_mark: str | None = ".",
        by_column: bool = False,
    ) -> None:
        """Each row has a cell for each heading, and its number in the file. `decimal_mark` is
        what 1.200 is taken to have if its column does not show it. `by_column` swaps the axes."""
        self.name, self._numbers = name, numbers
        self.title = "" if name == UNNAMED else title_for(name)
        """The name by which `count` knows the whole table."""
        self.file: str | None = None
        """The absolute path, if the table was read from a file."""
        self.expected: frozenset[str] = frozenset()
        """The columns in which a key with no value has a gap, and not simply no fact."""
        self._itemised: dict[str, bool] = {}
        self.notices: list[str] = []
        """What was left out, merged, or read in one of two ways."""
        if len(numbers) > MAX_ROWS or len(headings) > MAX_COLUMNS:
            raise TableError(f"{name}: the limit is {MAX_ROWS:,} rows of {MAX_COLUMNS:,} columns")
        self.key_heading, *predicates = self._predicates(headings)
        self.source = " ".join(sorted(predicates))
        """The same for every copy of the table, whatever the order of its rows and columns."""
        cells = rows if by_column else [[row[c] for row in rows] for c in range(len(headings))]

        def about(cell: BadCell) -> str:
            return f'{self.place(cell.row)}, column "{headings[cell.column].strip()}": {cell}'

        try:
            (self.keys, *columns), doubts = read_columns(cells, decimal_mark)
            self.notices += map(about, doubts)
            self.columns = dict(zip(predicates, columns, strict=True))
            """For each predicate, a term for each row; empty where the cell is."""
            self._indexes: dict[str, Index] = {}
            self._check_keys(cells[0], headings[0])
        except BadCell as error:
            raise TableError(about(error)) from None

    def _check_keys(self, cells: Sequence[str], heading: str) -> None:
        """Leave out totals, and spell alike the keys that differ only in case or spacing."""
        keys, index = self.keys, self._index(self.key_heading)
        for row in index[" ".join(heading.split())][:1] if heading.strip() else ():
            raise BadCell(f"{keys[row]} {SECOND_TABLE}", 0, row)
        totals, doubts = summaries(keys, index, list(self.columns.values()))
        self.notices += (f"{self.place(r)}: {keys[r]} is read as data, not a total" for r in doubts)
        self.notices += (
            f"{self.place(r)}: this adds up, and is left out as a total" for r in totals
        )
        for row in sorted(set(index[""]).difference(totals))[:1]:
            raise BadCell("the first column is the key and cannot be empty", 0, row)
        if (keys != cells or not index.is_verbatim) and len(set(cells)) > len(index):
            firsts, merged = dict[str, int](), set(totals)
            for row, key in enumerate(all_folded(keys)):
                first = firsts.setdefault(key, row)
                pair = f"the keys {cells[first].strip()} and {cells[row].strip()}"
                if (
                    isinstance(value_of(keys[row]), Number)
                    and cells[first].strip() != cells[row].strip()
                ):
                    raise BadCell(f"{pair} are one number; add a letter", 0, row)
                if keys[first] != keys[row] and first not in merged:
                    self.notices.append(f"{self.place(row)}: {pair} are read as one")
                    merged.add(first)
                keys[row] = keys[first]
        if totals:
            kept = list(filterfalse(set(totals).__contains__, range(len(keys))))
            self._numbers, self._indexes = [self._numbers[row] for row in kept], {}
            for column in (keys, *self.columns.values()):
                column[:] = [column[row] for row in kept]

    @classmethod
    def from_rows(cls, rows: Iterable[Mapping[str, object]], name: str = UNNAMED) -> Self:
        """From mappings of headings to numbers, dates, or text as a CSV file would hold it."""
        headings: dict[str, None] = {}
        records = []
        for number, row in enumerate(rows, 1):
            if not isinstance(row, Mapping):
                cause = f"a row maps headings to values, and cannot be a {type(row).__name__}"
                raise TableError(at(name, number, cause))
            try:
                record = {str(heading): cell_of(value) for heading, value in row.items()}
            except BadValue as error:
                raise TableError(at(name, number, error)) from None
            headings |= dict.fromkeys(record)
            if any(record.values()):
                records.append((number, record))
            if number > MAX_ROWS:
                raise TableError(f"{name}: the limit is {MAX_ROWS:,} rows")
        cells = [[record.get(heading, "") for heading in headings] for _, record in records]
        return cls(name, list(headings) or ["key"], cells, [number for number, _ in records])

    def _predicates(self, headings: Sequence[str]) -> list[str]:
        predicates: dict[str, str] = {}
        for heading in headings:
            predicate = predicate_for(heading)
            if predicate in predicates:
                cause = f'"{predicates[predicate]}" and "{heading}" are both the column {predicate}'
                raise TableError(f"{self.name}: {cause}")
            if predicates and predicate in ("", "do"):
                raise TableError(f'{self.name}: "{heading}" cannot name a column; rename it')
            predicates[predicate] = heading
        return list(predicates)

    def without(self, words: Set[str]) -> Self:
        """The table less the columns of these names, and less the facts that have these terms."""
        table, hidden = copy(self), set(map(folded, words))
        table.columns = {name: cells for name, cells in self.columns.items() if name not in words}
        for name, cells in table.columns.items() if words else ():
            keys, values = all_folded(self.keys), all_folded(cells)
            if not (hidden.isdisjoint(keys) and hidden.isdisjoint(values)):
                facts = zip(keys, values, cells, strict=True)
                table.columns[name] = [c if hidden.isdisjoint((k, v)) else "" for k, v, c in facts]
                table._indexes = {}
        return table

    def expecting(self, optional: Set[str]) -> Self:
        """The table with a gap wherever a value is missing, but for these columns."""
        table = copy(self)
        table.expected = frozenset(self.columns.keys() - optional)
        return table

    @property
    def headings(self) -> frozenset[str]:
        """The names of the columns, with that of the keys."""
        return frozenset((self.key_heading, *self.columns))

    @property
    def names(self) -> frozenset[str]:
        """Every name that an expression may use for the table or a part of it."""
        return self.headings.union([self.title]) - {""}

    def cells(self, heading: str) -> list[str]:
        return self.keys if heading == self.key_heading else self.columns[heading]

    def select(self, keys: Sequence[str]) -> tuple[Sequence[int], list[int]]:
        """The rows of each of these keys in turn, and how many each key has."""
        return self._index(self.key_heading).select(keys)

    def place(self, row: int) -> str:
        return f"{self.name}, row {self._numbers[row]}"

    def rows(self) -> Iterator[dict[str, str]]:
        """The rows as `from_rows` takes them."""
        headings = self.key_heading, *self.columns
        for terms in zip(self.keys, *self.columns.values(), strict=True):
            yield dict(zip(headings, map(cell_for, terms), strict=True))

    def __len__(self) -> int:
        """How many cells there are, beside the keys."""
        return len(self.keys) * len(self.columns)

    def __iter__(self) -> Iterator[str]:
        for predicate in self.columns:
            yield from (f"{predicate}({k}, {v})" for k, v in self.matching(predicate, None, None))

    def __contains__(self, literal: str) -> bool:
        return self.row_of(literal) is not None

    def row_of(self, literal: str) -> int | None:
        """The number of the row that gives a fact."""
        predicate, arguments = split(literal)
        if len(arguments) != 2 or predicate not in self.columns:
            return None
        return next((self._numbers[row] for row in self._rows(predicate, *arguments)), None)

    def matching(
        self, predicate: str, key: str | None, value: str | None
    ) -> Iterator[tuple[str, str]]:
        """The key and value of each of a column's facts that has those given, whatever their case
        and spacing."""
        keys, cells = self.keys, self.columns[predicate]
        return ((keys[row], cells[row]) for row in self._rows(predicate, key, value))

    def lines(
        self, predicate: str, key: str | None, value: str | None
    ) -> Iterator[tuple[str, str, int]]:
        """As `matching`, with the number of each row among its key's, or 0 if there is no need to
        tell those apart."""
        index, cells = self._index(self.key_heading), self.columns[predicate]
        for row in self._rows(predicate, key, value):
            rows = index[self.keys[row]] if len(index) < len(cells) else ()
            is_line = len(rows) > 1 and self._is_itemised(predicate)
            yield self.keys[row], cells[row], rows.index(row) + 1 if is_line else 0

    def empty_lines(self, predicate: str, key: str) -> list[int]:
        """The numbers of those of a key's rows that lack an amount, where others have one."""
        cells = [self.columns[predicate][row] for row in self._index(self.key_heading)[key]]
        if predicate in self.expected and any(c and isinstance(value_of(c), Number) for c in cells):
            return [number for number, cell in enumerate(cells, 1) if not cell]
        return []

    def counts_once(self, predicate: str) -> bool:
        """Whether a rule reads one number for each key, although several rows repeat it."""
        cells = self.columns[predicate]
        is_repeated = len(self._index(self.key_heading)) < len(cells)
        is_amount = isinstance(value_of(next(filter(None, cells), "")), Number)
        return is_repeated and is_amount and not self._is_itemised(predicate)

    def _is_itemised(self, predicate: str) -> bool:
        """A column that only repeats its key's value, beside amounts that differ from row to row,
        describes the key and not the row."""
        if not self._itemised:
            keys = len(self._index(self.key_heading))
            differ = {
                name: len(set(zip(self.keys, cells, strict=True))) > keys
                for name, cells in self.columns.items()
            }
            firsts = (next(filter(None, self.columns[n]), "") for n in differ if differ[n])
            has_amounts = any(isinstance(value_of(cell), Number) for cell in firsts)
            self._itemised |= {name: differ[name] or not has_amounts for name in differ}
        return self._itemised[predicate]

    def _rows(self, predicate: str, key: str | None, value: str | None) -> Iterator[int]:
        cells, wanted = self.columns[predicate], value and folded(value)
        rows = self._index(self.key_heading)[key] if key else range(len(cells))
        if value and len(rows) > FEW and len(others := self._index(predicate)[value]) < len(rows):
            rows = [r for r in others if not key or folded(key) == folded(self.keys[r])]
        return (r for r in rows if cells[r] and (not value or wanted == folded(cells[r])))

    def _index(self, heading: str) -> Index:
        if heading not in self._indexes:
            self._indexes[heading] = Index(self.cells(heading))
        return self._indexes[heading]


def predicate_for(heading: str) -> str:
    words = re.findall(LETTERS, unicodedata.normalize("NFC", heading).lower())
    return "_".join(filter(None, ("".join(filter(is_name, word)) for word in words)))


def title_for(file: str) -> str:
    """The last part of a file's name, so that a copy keeps the title under any prefix."""
    found = _TITLE.search(file)
    return predicate_for(found[1] if found else file)
