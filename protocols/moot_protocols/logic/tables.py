"""Rows as facts. The first column is the key, and each other column `c` gives `c(key, value)`."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from copy import copy
from fractions import Fraction
from operator import itemgetter
from typing import Self

from moot_protocols.logic.cells import BadCell, cell_for, cell_of, read_columns
from moot_protocols.logic.formulas import Literal
from moot_protocols.logic.indexes import Index
from moot_protocols.logic.trees import split
from moot_protocols.logic.values import LETTERS, BadValue, Number, is_name, value_of

MAX_ROWS = 1_000_000
MAX_COLUMNS = 1_000

FEW = 4
"""Up to this many rows, a scan is quicker than an index."""

UNNAMED = "the table"

_TITLE = re.compile(r"([^./\\]*)(?:\.(?:csv|tsv|txt))?$", re.IGNORECASE)
_TOTAL = re.compile(r'|"?(?:grand )?(?:totals?|sum):?"?', re.IGNORECASE)


class TableError(ValueError):
    """Rows that cannot be read as facts."""


class Table:
    """Facts that are kept by column, and made into literals only when they are asked for."""

    def __init__(
        self,
        name: str,
        headings: Sequence[str],
        rows: Sequence[Sequence[str]],
        numbers: Sequence[int],
        decimal_mark: str | None = ".",
    ) -> None:
        """Each row has a cell for each heading, and its number in the file. `decimal_mark` is
        what 1.200 is taken to have if its column does not show it."""
        self.name, self._numbers = name, numbers
        self.title = "" if name == UNNAMED else title_for(name)
        """The name by which `count` knows the whole table."""
        self.file: str | None = None
        """The absolute path, if the table was read from a file."""
        if len(rows) > MAX_ROWS or len(headings) > MAX_COLUMNS:
            raise TableError(f"{name}: the limit is {MAX_ROWS:,} rows of {MAX_COLUMNS:,} columns")
        self.key_heading, *predicates = self._predicates(headings)
        cells = [list(map(itemgetter(column), rows)) for column in range(len(headings))]
        try:
            self.keys, *columns = read_columns(cells, decimal_mark)
        except BadCell as error:
            place = f'row {numbers[error.row]}, column "{headings[error.column].strip()}"'
            raise TableError(f"{name}, {place}: {error}") from None
        if _ends_in_total(self.keys, columns):
            for column in (self.keys, *columns):
                column.pop()
        if "" in self.keys:
            cause = f'the first column, "{headings[0].strip()}", is the key and cannot be empty'
            raise TableError(f"{name}, row {numbers[self.keys.index('')]}: {cause}")
        if self.keys != cells[0] and len(set(cells[0])) > len(set(self.keys)):
            self._refuse_merged_keys(cells[0])
        self.columns = dict(zip(predicates, columns, strict=True))
        """For each predicate, a term for each row; empty where the cell is."""
        self._indexes: dict[str, Index] = {}

    @classmethod
    def from_rows(cls, rows: Iterable[Mapping[str, object]], name: str = UNNAMED) -> Self:
        """From mappings of headings to numbers, dates, or text as a CSV file would hold it."""
        headings: dict[str, None] = {}
        records = []
        for number, row in enumerate(rows, 1):
            if not isinstance(row, Mapping):
                cause = f"a row maps headings to values, and cannot be a {type(row).__name__}"
                raise TableError(f"{name}, row {number}: {cause}")
            try:
                record = {str(heading): cell_of(value) for heading, value in row.items()}
            except BadValue as error:
                raise TableError(f"{name}, row {number}: {error}") from None
            headings |= dict.fromkeys(record)
            if any(record.values()):
                records.append((number, record))
            if number > MAX_ROWS:
                raise TableError(f"{name}: the limit is {MAX_ROWS:,} rows")
        cells = [[record.get(heading, "") for heading in headings] for _, record in records]
        return cls(name, list(headings) or ["key"], cells, [number for number, _ in records])

    def _refuse_merged_keys(self, cells: Sequence[str]) -> None:
        """Refuse keys such as 1.10 and 1.1, which are one number but were meant to differ."""
        spellings: dict[str, str] = {}
        for row, key in enumerate(self.keys):
            first = spellings.setdefault(key, cells[row].strip())
            if first != cells[row].strip() and isinstance(value_of(key), Number):
                cause = f"the keys {first} and {cells[row].strip()} are one number; add a letter"
                raise TableError(f"{self.name}, row {self._numbers[row]}: {cause}")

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
        table, keys = copy(self), self.keys
        table.columns = {name: cells for name, cells in self.columns.items() if name not in words}
        for name, cells in table.columns.items() if words else ():
            if not (words.isdisjoint(keys) and words.isdisjoint(cells)):
                facts = zip(keys, cells, strict=True)
                table.columns[name] = [v if words.isdisjoint((k, v)) else "" for k, v in facts]
                table._indexes = {}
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

    def __iter__(self) -> Iterator[Literal]:
        for predicate in self.columns:
            yield from (f"{predicate}({k}, {v})" for k, v in self.matching(predicate, None, None))

    def __contains__(self, literal: Literal) -> bool:
        return self.row_of(literal) is not None

    def row_of(self, literal: Literal) -> int | None:
        """The number of the row that gives a fact."""
        predicate, arguments = split(literal)
        if len(arguments) != 2 or predicate not in self.columns:
            return None
        return next((self._numbers[row] for row in self._rows(predicate, *arguments)), None)

    def matching(
        self, predicate: str, key: str | None, value: str | None
    ) -> Iterator[tuple[str, str]]:
        """The key and value of each of a column's facts that has those given."""
        keys, cells = self.keys, self.columns[predicate]
        return ((keys[row], cells[row]) for row in self._rows(predicate, key, value))

    def _rows(self, predicate: str, key: str | None, value: str | None) -> Iterator[int]:
        keys, cells = self.keys, self.columns[predicate]
        rows = self._index(self.key_heading)[key] if key else range(len(keys))
        if value and len(rows) > FEW:
            rows = min(rows, self._index(predicate)[value], key=len)
        return (
            r for r in rows if cells[r] and key in (None, keys[r]) and value in (None, cells[r])
        )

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


def _ends_in_total(keys: Sequence[str], columns: Iterable[Sequence[str]]) -> bool:
    """Whether the last row is a total. "Total" may be a name, so a column must also add up."""
    if len(keys) < 3 or not _TOTAL.fullmatch(keys[-1]):
        return False
    for *cells, last in columns:
        numbers = (value for value in map(value_of, cells) if isinstance(value, int | Fraction))
        if isinstance(total := value_of(last), Number) and 0 < total == sum(numbers):
            return True
    return False
