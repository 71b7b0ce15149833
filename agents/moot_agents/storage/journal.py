"""The referee's durable log of every dialogue: one file that is only ever added to.

After the line `moot journal 2`, each line is an entry, with these fields between tabs:

    checksum      CRC-32 of the rest of the line, in hex
    commit        The offset at which this entry's commit starts
    more          1 if the commit has further entries, and 0 on its last
    previous      The offset of the same dialogue's previous entry, or 0
    conversation  As JSON
    kind          charter, acceptance, batch or closing
    key           An acceptance's agent as JSON, or a batch's position
    content       As JSON

A commit counts once all its lines are there. `previous` lets one dialogue be read without
reading the others, and without an index of moves in memory.
"""

import json
import os
import re
import stat
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from io import FileIO
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import BinaryIO, NamedTuple
from zlib import crc32

from moot_agents.errors import RunFailed
from moot_agents.storage import disk, journal_format_1
from moot_protocols.record import Acceptance, Batch, Closing, DialogueLog

FORMAT = 2
_HEADER = b"moot journal %d\n" % FORMAT
_TAIL_BYTES = 1024
_CHANGED = "another program has cut it short, replaced it or written to it"

_Addition = tuple[str, str, str, str]
"""An entry's conversation, kind, key and content."""


class JournalError(RunFailed):
    """The journal cannot be read or written."""


class _Entry(NamedTuple):
    """One line of the journal."""

    commit: int
    more: bool
    previous: int
    conversation: str
    kind: str
    key: str
    content: str

    def line(self) -> bytes:
        id = json.dumps(self.conversation)
        text = "\t".join((f"{self.commit}\t{self.more:d}\t{self.previous}", id, *self[4:]))
        rest = f"\t{text}\n".encode()
        return b"%08x%b" % (crc32(rest), rest)

    @staticmethod
    def parse(line: bytes) -> "_Entry | None":
        """The entry on a line, or None if its checksum is wrong."""
        if line[:8] != b"%08x" % crc32(line[8:]):
            return None
        _, commit, more, previous, id, kind, key, content = line.decode().split("\t")
        return _Entry(int(commit), more == "1", int(previous), json.loads(id), kind, key, content)


class _Place(NamedTuple):
    """Where a dialogue's first and last entries are, and how far it has got."""

    first: int
    last: int
    position: int = -1
    closed: bool = False


def _advanced(place: _Place | None, entry: _Entry, offset: int) -> _Place:
    """A dialogue's place after one more entry; raises `ValueError` if that cannot come next."""
    if place is None:
        if entry.kind == "charter":
            return _Place(offset, offset)
    elif entry.kind == "batch":
        if int(entry.key) > place.position:
            return _Place(place.first, offset, int(entry.key), place.closed)
    elif entry.kind != "charter":
        return _Place(place.first, offset, place.position, place.closed or entry.kind == "closing")
    raise ValueError(f'a {entry.kind} of "{entry.conversation}" is repeated or out of order')


class Journal:
    """A journal file. Additions wait for `commit`, so that many dialogues share one disk sync.

    With `create=False` it only reads, and follows what a referee goes on to commit. With
    `durable=False` a commit outlasts a crash of the process, but not a loss of power.
    """

    def __init__(
        self, path: str | PathLike[str], create: bool = True, durable: bool = True
    ) -> None:
        self.path = Path(path)
        self.is_new = False
        """Whether this call made the journal."""
        self._writable, self._durable = create, durable
        self._pending: list[_Addition] = []
        self._places: dict[str, _Place] = {}
        self._end = len(_HEADER)  # of the last whole commit
        self._torn = False  # whether part of a commit may lie beyond `_end`
        with self._reporting("cannot be opened"):
            self._resolved = self.path.resolve()
            self._open(self._resolved)
            self._tail = self._read_tail()

    def add_charter(self, conversation: str, charter: str) -> None:
        self._pending.append((conversation, "charter", "", json.dumps(charter)))

    def add_acceptance(self, conversation: str, agent: str, acceptance: Acceptance) -> None:
        content = acceptance.model_dump_json()
        self._pending.append((conversation, "acceptance", json.dumps(agent), content))

    def add_batch(self, conversation: str, batch: Batch) -> None:
        content = batch.model_dump_json(exclude_none=True)
        self._pending.append((conversation, "batch", str(batch.position), content))

    def add_closing(self, conversation: str, closing: Closing) -> None:
        self._pending.append((conversation, "closing", "", closing.model_dump_json()))

    def commit(self) -> None:
        """Make every addition durable, or raise `JournalError` and drop them all: a dialogue
        that is resumed goes on from what the file holds."""
        additions, self._pending = self._pending, []
        if not additions:
            return
        with self._reporting("cannot be written"):
            if not self._writable:
                raise ValueError("it was opened only to be read")
            self._check_unchanged()
            self._append(additions)

    def conversations(self, only_open: bool = False) -> list[str]:
        places = self._current().items()
        return sorted(id for id, place in places if not (only_open and place.closed))

    def __contains__(self, conversation: str) -> bool:
        return conversation in self._current()

    def is_closed(self, conversation: str) -> bool:
        place = self._current().get(conversation)
        return place is not None and place.closed

    def charter(self, conversation: str) -> str | None:
        if not (place := self._current().get(conversation)):
            return None
        with self._reporting("cannot be read"), self._reader() as reader:
            return str(json.loads(_entry_at(reader, place.first).content))

    def log(self, conversation: str) -> DialogueLog:
        if not (place := self._current().get(conversation)):
            raise JournalError(f'the journal {self.path} has no dialogue "{conversation}"')
        with self._reporting("cannot be read"), self._reader() as reader:
            entries = [_entry_at(reader, place.last)]
            while entries[-1].previous:
                entries.append(_entry_at(reader, entries[-1].previous))
            log = DialogueLog(json.loads(entries.pop().content))
            for *_, kind, key, content in reversed(entries):
                if kind == "batch":
                    log.batches.append(Batch.model_validate_json(content))
                elif kind == "acceptance":
                    log.acceptances[json.loads(key)] = Acceptance.model_validate_json(content)
                else:
                    log.closing = Closing.model_validate_json(content)
        # Agents join in any order, which should not make transcripts differ.
        log.acceptances = dict(sorted(log.acceptances.items()))
        return log

    def close(self) -> None:
        self._file.close()

    def _open(self, path: Path) -> None:
        with ExitStack() as on_failure:
            self._file = on_failure.enter_context(_private_file(path, self._writable))
            if not stat.S_ISREG(os.fstat(self._file.fileno()).st_mode):
                raise ValueError("it is not a file")
            if self._start().startswith(journal_format_1.MAGIC):
                if self._writable:
                    self._migrate(path)
                    self._file.close()
                    self._open(path)
                    return
                self._file.close()
                with tempfile.TemporaryFile() as unnamed:
                    self._file = on_failure.enter_context(FileIO(os.dup(unnamed.fileno()), "r+"))
                with journal_format_1.snapshot(path) as database:
                    _convert(journal_format_1.entries(database), self._file)
            elif self._writable:
                self._claim(path)
            _check_header(self._start())
            self._scan()
            if self._writable:
                self._file.truncate(self._end)
            if self._writable and self._durable:
                # A referee that was killed may have written a commit and not synced it.
                disk.sync(self._file.fileno())
                disk.sync_folder(path.parent)
            on_failure.pop_all()

    def _claim(self, path: Path) -> None:
        """Lock the file for this referee, and write the header if it is empty."""
        if not disk.lock(self._file.fileno()):
            raise BlockingIOError
        if not self._start():
            path.chmod(0o600)
            try:
                _write(self._file, _HEADER)
            except OSError:
                self._file.truncate(0)
                raise
            self.is_new = True

    def _migrate(self, path: Path) -> None:
        """Replace a journal of format 1 in one step, so that a crash leaves one or the other."""
        draft = path.with_name(f"{path.name}-migrating")
        with journal_format_1.exclusively(path) as database:
            if not os.path.samestat(path.stat(), os.fstat(self._file.fileno())):
                raise BlockingIOError  # another referee has just migrated it
            draft.unlink(missing_ok=True)
            try:
                with _private_file(draft, writable=True) as file:
                    _convert(journal_format_1.entries(database), file)
                    disk.sync(file.fileno())
                for leftover in "shm", "journal":
                    Path(f"{path}-{leftover}").unlink(missing_ok=True)
                draft.replace(path)
            finally:
                draft.unlink(missing_ok=True)

    def _check_unchanged(self) -> None:
        """Raise `ValueError` unless the file ends as it was left. It may have been renamed."""
        status = os.fstat(self._file.fileno())
        if not status.st_nlink:
            raise ValueError("it has been deleted, replaced or moved to another disk")
        with suppress(FileNotFoundError):
            if not os.path.samestat(status, self._resolved.stat()):
                raise ValueError(_CHANGED)
        if self._read_tail() != self._tail or (status.st_size > self._end and not self._torn):
            raise ValueError(_CHANGED)

    def _read_tail(self) -> bytes:
        start = self._file.seek(max(0, self._end - _TAIL_BYTES))
        return self._file.read(self._end - start)

    def _append(self, additions: list[_Addition]) -> None:
        data, places = _encoded(additions, self._end, self._places)
        try:
            if self._torn:
                self._file.truncate(self._end)
            self._torn = True
            _write(self._file, data)
            if (start := self._file.tell() - len(data)) != self._end:  # changed since the check
                self._file.truncate(start)
                raise ValueError(_CHANGED)
            if self._durable:
                disk.sync(self._file.fileno())
        except OSError:
            with suppress(OSError):
                self._file.truncate(self._end)
            raise
        self._torn = False
        self._end += len(data)
        self._tail = (self._tail + data)[-_TAIL_BYTES:]
        self._places.update(places)

    def _current(self) -> dict[str, _Place]:
        """Each dialogue's place, after a reader has caught up with the referee's commits."""
        if not self._writable:
            with self._reporting("cannot be read"):
                self._scan()
        return self._places

    def _scan(self) -> None:
        """Read the commits beyond `_end`."""
        try:
            self._read_commits()
        except ValueError:
            # A referee may have cut off a failed commit and written over it during the reading.
            self._places, self._end = {}, len(_HEADER)
            self._read_commits()

    def _read_commits(self) -> None:
        if os.fstat(self._file.fileno()).st_size < self._end:
            raise ValueError("it has been cut short")
        places: dict[str, _Place] = {}
        with self._reader() as reader:
            offset = reader.seek(self._end)
            for line in reader:
                entry = _Entry.parse(line)
                if entry is None and _is_torn(line, reader, self._end):
                    return
                if entry is None or entry.commit != self._end:
                    raise _damage(offset)
                place = places.get(entry.conversation) or self._places.get(entry.conversation)
                if entry.previous != (place.last if place else 0):
                    raise _damage(offset)
                places[entry.conversation] = _advanced(place, entry, offset)
                offset += len(line)
                if not entry.more:
                    self._places.update(places)
                    self._end, places = offset, {}

    def _start(self) -> bytes:
        self._file.seek(0)
        return self._file.read(32)

    def _reader(self) -> BinaryIO:
        """A new buffer each time, since an old one may hold a commit that was cut off."""
        return open(self._file.fileno(), "rb", closefd=False)

    @contextmanager
    def _reporting(self, trouble: str) -> Iterator[None]:
        try:
            yield
        except BlockingIOError:
            raise JournalError(f"the journal {self.path} is in use by another referee") from None
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or str(error).splitlines()[0]
            raise JournalError(f"the journal {self.path} {trouble}: {cause}") from None


def _private_file(path: Path, writable: bool) -> FileIO:
    def opener(name: str, flags: int) -> int:
        # Without O_NONBLOCK, opening a pipe would hang. The mode is 0600 because a journal holds
        # moves that not every participant may see.
        flags |= getattr(os, "O_NONBLOCK", 0) | (os.O_CREAT | os.O_APPEND if writable else 0)
        return os.open(name, flags, 0o600)

    return FileIO(path, "r+" if writable else "r", opener=opener)


def _check_header(start: bytes) -> None:
    if re.match(rb"moot journal [0-9]+[\r ]", start):
        raise ValueError("its line ends have been changed; copy it byte for byte")
    if not (found := re.match(rb"moot journal ([0-9]+)\n", start)):
        raise ValueError("it is not a Moot journal" if start else "it is empty")
    if found[0] != _HEADER:
        raise ValueError(f"it has format {int(found[1])}; this Moot reads formats 1 to {FORMAT}")


def _encoded(
    additions: list[_Addition], start: int, before: dict[str, _Place]
) -> tuple[bytearray, dict[str, _Place]]:
    """The lines of one commit at the offset `start`, and the places that it changes."""
    data = bytearray()
    places: dict[str, _Place] = {}
    for count, addition in enumerate(additions, 1):
        place = places.get(id := addition[0]) or before.get(id)
        entry = _Entry(start, count < len(additions), place.last if place else 0, *addition)
        places[id] = _advanced(place, entry, start + len(data))
        data += entry.line()
    return data, places


def _convert(additions: Iterator[_Addition], file: FileIO) -> None:
    """Write a new journal that holds these additions."""
    places: dict[str, _Place] = {}
    _write(file, _HEADER)
    while group := list(islice(additions, 64)):
        data, changed = _encoded(group, file.tell(), places)
        _write(file, data)
        places.update(changed)


def _write(file: FileIO, data: bytes | bytearray) -> None:
    while data:
        data = data[file.write(data) :]


def _entry_at(reader: BinaryIO, offset: int) -> _Entry:
    reader.seek(offset)
    if not (entry := _Entry.parse(reader.readline())):
        raise _damage(offset)
    return entry


def _is_torn(line: bytes, later: Iterable[bytes], commit: int) -> bool:
    """Whether a bad line is what a crash leaves of the last commit, and not damage.

    A crash cuts a commit short or, when the power fails, leaves blocks of zeros in it.
    """
    if not line.endswith(b"\n"):
        return True
    return b"\0" in line and all(e.commit == commit for e in map(_Entry.parse, later) if e)


def _damage(offset: int) -> ValueError:
    return ValueError(f"it is damaged in the line at byte {offset}")
