"""The referee's durable log of every dialogue, in SQLite."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

from moot_protocols.record import Acceptance, Batch, Closing, Record

FORMAT = 1
APPLICATION_ID = 0x4D6F6F74  # "Moot"

_SCHEMA = f"""
BEGIN;
CREATE TABLE dialogues (
    conversation TEXT PRIMARY KEY, charter TEXT NOT NULL, closing TEXT
);
CREATE TABLE acceptances (
    conversation TEXT, agent TEXT, acceptance TEXT NOT NULL, PRIMARY KEY (conversation, agent)
) WITHOUT ROWID;
CREATE TABLE batches (
    conversation TEXT, position INTEGER, batch TEXT NOT NULL, PRIMARY KEY (conversation, position)
) WITHOUT ROWID;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT};
COMMIT;
"""


class JournalError(Exception):
    """The journal cannot be read or written."""


@dataclass
class Minutes:
    """All that has been settled in one dialogue so far."""

    charter: str
    acceptances: dict[str, Acceptance] = field(default_factory=dict)
    batches: list[Batch] = field(default_factory=list)
    closing: Closing | None = None

    def record(self) -> Record:
        assert self.closing
        return Record(
            charter=self.charter,
            acceptances=self.acceptances,
            batches=tuple(self.batches),
            closing=self.closing,
        )


class Journal:
    """Additions wait for `commit`, so that many dialogues can share one trip to the disk."""

    def __init__(self, path: str | PathLike[str], create: bool = True) -> None:
        self.path = Path(path)
        self._pending: list[tuple[str, tuple[object, ...]]] = []
        with self._reporting("cannot be opened"):
            if create:
                self.path.touch(0o600)  # it holds moves that not every participant may see
            self._db = sqlite3.connect(f"{self.path.resolve().as_uri()}?mode=rw", uri=True)
            self._check_format(create)
            self._db.execute("PRAGMA synchronous = FULL")
            # A short log is soon reused, and a file that does not grow is quicker to sync.
            self._db.execute("PRAGMA wal_autocheckpoint = 128")

    def _check_format(self, create: bool) -> None:
        if create and not self._db.execute("SELECT 1 FROM sqlite_master").fetchone():
            self._db.execute("PRAGMA journal_mode = WAL")
            self._db.executescript(_SCHEMA)
        (application,) = self._db.execute("PRAGMA application_id").fetchone()
        (version,) = self._db.execute("PRAGMA user_version").fetchone()
        if application != APPLICATION_ID:
            raise JournalError(f"{self.path} is not a Moot journal")
        if version != FORMAT:
            raise JournalError(f"{self.path} has format {version}; this Moot reads format {FORMAT}")

    def add_charter(self, conversation: str, charter: str) -> None:
        self._pending.append(("INSERT INTO dialogues VALUES (?, ?, NULL)", (conversation, charter)))

    def add_acceptance(self, conversation: str, agent: str, acceptance: Acceptance) -> None:
        row = conversation, agent, acceptance.model_dump_json()
        self._pending.append(("INSERT INTO acceptances VALUES (?, ?, ?)", row))

    def add_batch(self, conversation: str, batch: Batch) -> None:
        row = conversation, batch.position, batch.model_dump_json(exclude_none=True)
        self._pending.append(("INSERT INTO batches VALUES (?, ?, ?)", row))

    def add_closing(self, conversation: str, closing: Closing) -> None:
        row = closing.model_dump_json(), conversation
        self._pending.append(("UPDATE dialogues SET closing = ? WHERE conversation = ?", row))

    def commit(self) -> None:
        """Make every addition durable, or raise `JournalError` and keep them all waiting."""
        with self._reporting("cannot be written"), self._db:
            for statement, row in self._pending:
                self._db.execute(statement, row)
        self._pending.clear()

    def conversations(self, only_open: bool = False) -> list[str]:
        condition = "WHERE closing IS NULL" if only_open else ""
        return [id for (id,) in self._rows(f"SELECT conversation FROM dialogues {condition}")]

    def is_closed(self, conversation: str) -> bool:
        query = "SELECT 1 FROM dialogues WHERE conversation = ? AND closing IS NOT NULL"
        return bool(self._rows(query, conversation))

    def charter(self, conversation: str) -> str | None:
        rows = self._rows("SELECT charter FROM dialogues WHERE conversation = ?", conversation)
        return rows[0][0] if rows else None

    def minutes(self, conversation: str) -> Minutes:
        def select(columns: str, table: str, order: str = "1") -> list[tuple[str, ...]]:
            query = f"SELECT {columns} FROM {table} WHERE conversation = ? ORDER BY {order}"
            return self._rows(query, conversation)

        ((charter, closing),) = select("charter, closing", "dialogues")
        accepted = select("agent, acceptance", "acceptances")
        with self._reporting("is damaged"):
            return Minutes(
                charter,
                {agent: Acceptance.model_validate_json(text) for agent, text in accepted},
                [Batch.model_validate_json(b) for (b,) in select("batch", "batches", "position")],
                Closing.model_validate_json(closing) if closing else None,
            )

    def close(self) -> None:
        self._db.close()

    def _rows(self, query: str, *values: str) -> list[tuple[str, ...]]:
        with self._reporting("cannot be read"):
            return self._db.execute(query, values).fetchall()

    @contextmanager
    def _reporting(self, trouble: str) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or str(error).splitlines()[0]
            raise JournalError(f"the journal {self.path} {trouble}: {cause}") from None
