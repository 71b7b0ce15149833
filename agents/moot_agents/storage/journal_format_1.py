"""Reading journals of format 1, which were SQLite databases with a `-wal` file beside them."""

import json
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

MAGIC = b"SQLite format 3\0"
_APPLICATION_ID = int.from_bytes(b"Moot")


@contextmanager
def snapshot(path: Path) -> Iterator[sqlite3.Connection]:
    """Open a temporary copy, since SQLite changes a database's files even to read it."""
    files = [path, Path(f"{path}-wal"), Path(f"{path}-journal")]

    def stamps() -> list[tuple[int, int]]:
        return [(s.st_size, s.st_mtime_ns) for s in map(Path.stat, filter(Path.exists, files))]

    for _ in range(20):
        with tempfile.TemporaryDirectory() as folder, _translating():
            before = stamps()
            for file in files:
                with suppress(FileNotFoundError):
                    shutil.copyfile(file, Path(folder, file.name))
            if stamps() == before:
                with closing(sqlite3.connect(Path(folder, path.name))) as database:
                    _check(database, path)
                    yield database
                return
    raise BlockingIOError


@contextmanager
def exclusively(path: Path) -> Iterator[sqlite3.Connection]:
    """Lock the database and merge its `-wal` into it. Raises `BlockingIOError` if it is in use."""
    with snapshot(path):  # refuses another program's database before it is changed
        pass
    with _translating(), closing(sqlite3.connect(path, timeout=0)) as database:
        database.execute("PRAGMA fullfsync = ON")
        database.execute("PRAGMA journal_mode = DELETE")
        database.execute("BEGIN EXCLUSIVE")
        yield database


def entries(database: sqlite3.Connection) -> Iterator[tuple[str, str, str, str]]:
    """The conversation, kind, key and JSON of everything stored, each dialogue in order."""
    acceptances = "SELECT agent, acceptance FROM acceptances WHERE conversation = ?"
    batches = "SELECT position, batch FROM batches WHERE conversation = ? ORDER BY position"
    for id, charter, verdict in database.execute("SELECT * FROM dialogues"):
        yield id, "charter", "", json.dumps(charter)
        for agent, text in database.execute(acceptances, (id,)):
            yield id, "acceptance", json.dumps(agent), text
        for position, text in database.execute(batches, (id,)):
            yield id, "batch", str(position), text
        if verdict:
            yield id, "closing", "", verdict


def _check(database: sqlite3.Connection, path: Path) -> None:
    if not database.execute("SELECT 1 FROM sqlite_master").fetchone():
        raise ValueError(f"it is an empty database; put {path.name}-wal beside it, if you have it")
    if database.execute("PRAGMA application_id").fetchone() != (_APPLICATION_ID,):
        raise ValueError("it is not a Moot journal")
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version != 1:
        raise ValueError(f"it is a database of format {version}, which this Moot cannot read")


@contextmanager
def _translating() -> Iterator[None]:
    """Raise SQLite's errors as those that `Journal` reports."""
    try:
        yield
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY"):
            raise BlockingIOError from None
        raise ValueError(str(error)) from None
