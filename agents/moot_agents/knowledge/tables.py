"""Tables as fields of a brief: CSV files and workbooks beside the scenario, or rows from Python."""

from collections.abc import Hashable, Iterable, Mapping
from copy import copy
from decimal import Decimal
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import Annotated, Any

from pydantic import PlainSerializer, PlainValidator, ValidationInfo

from moot_protocols.logic import Table, TableError, read_csv
from moot_protocols.logic.fields import Reading
from moot_protocols.model import Misplaced
from moot_protocols.prose import listing
from moot_protocols.tables.cells import cell_of
from moot_protocols.tables.spreadsheet import read_sheet
from moot_protocols.tables.table import UNNAMED, predicate_for, title_for
from moot_protocols.values import BadValue

MAX_FILE_BYTES = 200_000_000

Written = str | list[dict[str, str | float | bool | None]]
"""A table as a file gives it: a path, or its rows."""


def read_table(source: object, info: ValidationInfo) -> Table:
    reading = info.context if isinstance(info.context, Reading) else Reading()
    is_path = isinstance(source, str | PathLike)
    key: Hashable = Path(reading.folder, source) if is_path else id(source)  # type: ignore[arg-type]
    if key not in reading.tables:
        if isinstance(key, Path):
            reading.tables[key] = _read_file(key)
        elif isinstance(source, Table):
            reading.tables[key] = source
        elif isinstance(source, Iterable) and not isinstance(source, Mapping):
            reading.tables[key] = Table.from_rows(source)
        else:
            raise TableError("a table is the name of a CSV or .xlsx file, or a list of rows")
    return reading.tables[key]


def _read_file(path: Path) -> Table:
    try:
        if path.stat().st_size > MAX_FILE_BYTES or not path.is_file():
            raise TableError(f"{path}: a table is a file of at most {MAX_FILE_BYTES // 10**6} MB")
        is_workbook = path.suffix.lower() == ".xlsx"
        table = _read_xlsx(path) if is_workbook else read_csv(path.read_bytes().decode(), str(path))
    except OSError as error:
        raise TableError(f"{path}: {(error.strerror or 'cannot be read').lower()}") from None
    except UnicodeDecodeError:
        raise TableError(f'{path}: this is not UTF-8 text; save it as "CSV UTF-8"') from None
    table.file = str(path.absolute())
    return table


def _read_xlsx(path: Path) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with CalamineWorkbook.from_path(path) as book:
            every = (book.get_sheet_by_name(n, load_merged_cells=False) for n in book.sheet_names)
            sheets = [sheet for sheet in every if sheet.height]
        if sheets[1:]:
            names = listing(f'"{sheet.name}"' for sheet in sheets)
            raise TableError(
                f"{path}: the sheets {names} have cells; save one as a file of its own"
            )
        rows = sheets[0].to_python(skip_empty_area=False) if sheets else []
        columns = [list(map(_shown, cells)) for cells in zip(*rows, strict=True)]
    except (CalamineError, BadValue) as error:
        raise TableError(f"{path}: this cannot be read as a workbook: {error}") from None
    return read_sheet(columns, str(path))


@lru_cache(maxsize=1 << 12, typed=True)
def _shown(value: object) -> str:
    """A spreadsheet shows 15 digits, so that 0.1 + 0.2 is 0.3."""
    return cell_of(Decimal(f"{value:.15g}") if isinstance(value, float) else value)


def written(table: Table) -> Any:
    return table.file or list(table.rows())


def _read_tables(value: object, info: ValidationInfo) -> tuple[Table, ...]:
    tables = []
    for place, source in _sources(value):
        try:
            table = read_table(source, info)
            if isinstance(value, Mapping):
                table = copy(table)  # another brief may know the same file by another title
                table.title = predicate_for(str(place))
                if table.name == UNNAMED and table.title:
                    table.name = table.title
            elif table.keys and not table.columns:
                cause = "it has one column, and so gives no fact; add one such as `listed` = yes"
                advice = "or to count its rows, write `tables: {TITLE: FILE}`"
                raise TableError(f"{table.name}: {cause}, {advice}")
            tables.append(table)
        except TableError as error:
            raise Misplaced(str(error), place) from None
    return tuple(dict.fromkeys(tables))


def _sources(value: object) -> list[tuple[str | int, object]]:
    """Each table as it is given, with its title or else its place in the list."""
    if isinstance(value, Mapping):
        return [(str(title), s) for title, each in value.items() for s in _listed(each) or [each]]
    return list(enumerate(_listed(value)))


def _listed(value: object) -> list[object]:
    """A list of rows is one table, and any other list is several."""
    if isinstance(value, list | tuple) and not any(isinstance(v, Mapping) for v in value[:1]):
        return list(value)
    return [] if value is None else [value]


def _write_tables(tables: tuple[Table, ...]) -> Any:
    """A list, if that is read back with the same titles."""
    if all(t.title == title_for(t.file or "") and (t.columns or not t.keys) for t in tables):
        return list(map(written, tables))
    titled: dict[str, list[Any]] = {}
    for table in tables:
        titled.setdefault(table.title, []).append(written(table))
    return {title: each if each[1:] else each[0] for title, each in titled.items()}


_Several = Written | list[Written]

Tables = Annotated[
    tuple[Table, ...],
    PlainValidator(_read_tables, json_schema_input_type=_Several | dict[str, _Several] | None),
    PlainSerializer(_write_tables),
]
