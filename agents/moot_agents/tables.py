"""Tables as fields of a brief: CSV files beside the scenario, or rows from Python."""

from collections.abc import Hashable, Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Annotated, Any

from pydantic import PlainSerializer, PlainValidator, ValidationInfo

from moot_protocols.logic import Table, TableError, read_csv
from moot_protocols.logic.fields import Reading
from moot_protocols.model import Misplaced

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
            raise TableError("a table is the name of a CSV file, or a list of rows")
    return reading.tables[key]


def _read_file(path: Path) -> Table:
    try:
        if path.stat().st_size > MAX_FILE_BYTES or not path.is_file():
            raise TableError(f"{path}: a table is a file of at most {MAX_FILE_BYTES // 10**6} MB")
        table = read_csv(path.read_bytes().decode(), str(path))
    except OSError as error:
        raise TableError(f"{path}: {(error.strerror or 'cannot be read').lower()}") from None
    except UnicodeDecodeError:
        raise TableError(f'{path}: this is not UTF-8 text; save it as "CSV UTF-8"') from None
    table.file = str(path.absolute())
    return table


def written(table: Table) -> Any:
    return table.file or list(table.rows())


def _read_tables(value: object, info: ValidationInfo) -> tuple[Table, ...]:
    is_list = isinstance(value, list | tuple) and not any(isinstance(v, Mapping) for v in value[:1])
    sources: Any = value if is_list else () if value is None else (value,)
    tables = []
    for index, source in enumerate(sources):
        try:
            tables.append(table := read_table(source, info))
            if table.keys and not table.columns:
                cause = "it has one column, and so gives no fact; add one such as `listed` = yes"
                raise TableError(f"{table.name}: {cause}")
        except TableError as error:
            raise Misplaced(str(error), index) from None
    return tuple(dict.fromkeys(tables))


Tables = Annotated[
    tuple[Table, ...],
    PlainValidator(_read_tables, json_schema_input_type=Written | list[Written] | None),
    PlainSerializer(lambda tables: list(map(written, tables))),
]
