"""The journal: one file that holds every commit, whatever happens to its writer."""

import errno
import os
import resource
import shutil
import signal
import sqlite3
import stat
import subprocess
import sys
import tracemalloc
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from moot_agents.storage import disk
from moot_agents.storage.journal import Journal, JournalError
from moot_protocols.record import Batch, Charter, Sealed

STORED = Path(__file__).parents[1] / "stored"
OLD = sorted(STORED.glob("format-1/*.sqlite"))
AWKWARD = 'tab\t line\n return\r zero\0 "é" \u2028'

WRITER = """
import itertools, sys
from moot_agents.storage.journal import Journal
from moot_protocols.record import Batch, Sealed
journal = Journal(sys.argv[1])
journal.add_charter("a", "terms")
for n in itertools.count():
    moves = [Sealed(salt="0" * 32, text="x" * 3000)]
    signature = "A" * 86 + "=="
    journal.add_batch(
        "a", Batch(by="ann", position=n, after="0" * 64, moves=moves, signature=signature)
    )
    journal.commit()
    print(n, flush=True)
"""

OLD_WRITER = """
import sqlite3, sys
database = sqlite3.connect(sys.argv[1])
database.execute("PRAGMA journal_mode = WAL")
database.executescript(sys.stdin.read())
database.executescript("PRAGMA application_id = 0x4D6F6F74; PRAGMA user_version = 1")
print("stored", flush=True)
import signal; signal.pause()
"""

MIGRATOR = """
import os, signal, sys
from moot_agents.storage import disk, journal
steps = int(sys.argv[2])
def fatal(function):
    def counted(*arguments):
        global steps
        if (steps := steps - 1) < 0:
            os.kill(os.getpid(), signal.SIGKILL)
        return function(*arguments)
    return counted
journal._write, disk.sync, os.replace = map(fatal, (journal._write, disk.sync, os.replace))
journal.Journal(sys.argv[1])
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "referee.journal"


def batch(position, text=AWKWARD):
    moves = (Sealed(salt="0" * 32, text=text),)
    return Batch(
        by="ann", position=position, after="0" * 64, moves=moves, signature="A" * 86 + "=="
    )


def write(path, *groups):
    """Commit each group of positions to the dialogue "a", and give the file's size after each."""
    sizes = []
    with closing(Journal(path)) as journal:
        if journal.is_new:
            journal.add_charter("a", AWKWARD)
        for group in groups:
            for position in group:
                journal.add_batch("a", batch(position))
            journal.commit()
            sizes.append(path.stat().st_size)
    return sizes


def logs(path, create=False):
    with closing(Journal(path, create)) as journal:
        return {id: journal.log(id) for id in journal.conversations()}


def positions(path):
    return [batch.position for batch in logs(path)["a"].batches]


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@contextmanager
def running(script, path, input=""):
    command, pipe = [sys.executable, "-c", script, path], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as process:
        try:
            process.stdin.write(input)
            process.stdin.close()
            yield process
        finally:
            process.kill()


@contextmanager
def old_referee(path):
    """A process that has the first stored journal open in format 1, with all of it in `-wal`."""
    with closing(sqlite3.connect(f"{OLD[0].as_uri()}?immutable=1", uri=True)) as database:
        script = "\n".join(database.iterdump())
    with running(OLD_WRITER, path, script) as process:
        assert process.stdout.readline() == "stored\n"
        assert path.stat().st_size <= 4096
        yield


@contextmanager
def disk_full_at(size):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_the_file_alone_has_every_commit_while_its_writer_runs_and_once_it_is_killed(path):
    with running(WRITER, path) as writer:
        for _ in range(5):
            for _ in range(10):
                committed = int(writer.stdout.readline())
            assert committed in positions(shutil.copy(path, path.with_name("copy")))
            assert committed in positions(path)
        with pytest.raises(JournalError, match="in use by another referee"):
            Journal(path)
        writer.kill()
        committed = int([committed, *writer.stdout.read().split()][-1])
    moved = path.rename(path.with_name("moved"))
    assert set(contents(path.parent)) == {"copy", "moved"}
    count = len(positions(moved))
    assert count > committed
    write(moved, [count])
    assert positions(moved) == list(range(count + 1))


def test_interleaved_dialogues_come_back_as_they_were_added(path):
    stored = logs(OLD[0]) | logs(OLD[1])
    with closing(Journal(path)) as journal, closing(Journal(path, create=False)) as reader:
        for id, log in stored.items():
            journal.add_charter(id, log.charter)
            for agent, acceptance in reversed(log.acceptances.items()):
                journal.add_acceptance(id, agent, acceptance)
        assert journal.conversations() == reader.conversations() == []
        for turn in range(max(len(log.batches) for log in stored.values())):
            for id, log in stored.items():
                for one in log.batches[turn : turn + 1]:
                    journal.add_batch(id, one)
            journal.commit()
        first, *others = sorted(stored)
        journal.add_closing(first, stored[first].closing)
        journal.commit()
        for each in journal, reader:
            assert each.conversations(only_open=True) == others
            assert [each.is_closed(id) for id in (first, others[0], "none")] == [True, False, False]
            assert (each.charter(first), each.charter("none")) == (stored[first].charter, None)
            assert each.log(first).record().model_dump_json() == (
                stored[first].record().model_dump_json()
            )
            assert all(each.log(id).batches == stored[id].batches for id in others)
            with pytest.raises(JournalError, match='no dialogue "none"'):
                each.log("none")


def test_any_text_is_kept_exactly(path):
    with closing(Journal(path)) as journal:
        journal.add_charter(AWKWARD, AWKWARD)
        journal.add_batch(AWKWARD, batch(0))
        journal.commit()
    log = logs(path)[AWKWARD]
    assert (log.charter, log.batches) == (AWKWARD, [batch(0)])


def test_a_commit_cut_short_at_any_byte_is_dropped_whole(path):
    kept, _ = write(path, [0], [1, 2])
    whole = path.read_bytes()
    for size in reversed(range(kept, len(whole))):
        os.truncate(path, size)
        assert positions(path) == [0]
        assert path.stat().st_size == size
    path.write_bytes(whole[:-1])
    write(path, [5])
    assert positions(path) == [0, 5]


def test_zeros_are_a_loss_of_power_in_the_last_commit_and_damage_in_another(path):
    first, second, _ = write(path, [0], [1, 2], [3, 4])
    whole = path.read_bytes()
    path.write_bytes(whole[:second] + bytes(50) + whole[second + 50 :])
    assert positions(path) == [0, 1, 2]
    path.write_bytes(whole[:first] + bytes(50) + whole[first + 50 :])
    with pytest.raises(JournalError, match=f"damaged in the line at byte {first}"):
        logs(path)


def test_a_changed_byte_or_a_missing_line_is_an_error_and_the_file_is_left_alone(path):
    write(path, [0], [1, 2], [3])
    whole = path.read_bytes()
    lines = whole.splitlines(keepends=True)
    changed = [
        whole[:at] + b"~" + whole[at + 1 :] for at in range(len(lines[0]), len(whole) - 1, 7)
    ]
    shortened = [b"".join(lines[:at] + lines[at + 1 :]) for at in range(1, len(lines) - 1)]
    for damaged in changed + shortened:
        path.write_bytes(damaged)
        with pytest.raises(JournalError, match="damaged"):
            Journal(path)
        assert path.read_bytes() == damaged


def test_a_full_disk_loses_nothing(path):
    (size,) = write(path, [0])
    with closing(Journal(path)) as journal:
        journal.add_batch("a", batch(1))
        journal.add_batch("a", batch(2, "x" * 5000))
        with disk_full_at(size + 1000), pytest.raises(JournalError, match="cannot be written"):
            journal.commit()
        assert path.stat().st_size == size
        assert journal.log("a").batches == [batch(0)]
        journal.add_batch("a", batch(1))
        journal.commit()
    assert positions(path) == [0, 1]


def test_a_commit_whose_sync_fails_is_taken_back_even_from_a_reader(path, monkeypatch):
    write(path, [0])
    with closing(Journal(path)) as journal, closing(Journal(path, create=False)) as reader:

        def fail(descriptor):
            assert len(reader.log("a").batches) == 2
            raise OSError(errno.ENOSPC, "No space left on device")

        journal.add_batch("a", batch(1))
        with monkeypatch.context() as patch, pytest.raises(JournalError, match="No space"):
            patch.setattr(disk, "sync", fail)
            journal.commit()
        assert len(reader.log("a").batches) == 1
        journal.add_batch("a", batch(1))
        journal.commit()
        assert len(reader.log("a").batches) == 2


@pytest.mark.parametrize(
    "add",
    [
        lambda journal: journal.add_charter("a", "again"),
        lambda journal: journal.add_batch("a", batch(0)),
        lambda journal: journal.add_batch("unknown", batch(1)),
    ],
)
def test_an_addition_out_of_order_is_not_stored(path, add):
    write(path, [0])
    with closing(Journal(path)) as journal, pytest.raises(JournalError, match="out of order"):
        add(journal)
        journal.commit()
    assert positions(path) == [0]


def test_a_journal_may_be_renamed_under_its_referee_but_not_deleted(path):
    write(path, [0])
    with closing(Journal(path)) as journal:
        moved = path.rename(path.with_name("moved"))
        journal.add_batch("a", batch(1))
        journal.commit()
        assert positions(moved) == [0, 1]
        moved.unlink()
        journal.add_batch("a", batch(2))
        with pytest.raises(JournalError, match="deleted"):
            journal.commit()


def test_a_journal_that_is_changed_under_its_referee_is_left_as_it_was_found(tmp_path):
    def replace(path, whole):
        path.rename(path.with_suffix(".old"))
        path.write_bytes(whole)

    changes = [
        lambda path, whole: path.write_bytes(whole[:-1]),
        lambda path, whole: path.write_bytes(whole[: whole.rindex(b"\n", 0, -1) + 1]),
        lambda path, whole: path.write_bytes(b""),
        lambda path, whole: path.write_bytes(whole + b"more\n"),
        lambda path, whole: path.write_bytes(whole.replace(b"ann", b"ben")),
        replace,
    ]
    for number, change in enumerate(changes):
        write(path := tmp_path / f"{number}.journal", [0], [1])
        with closing(Journal(path)) as journal:
            change(path, path.read_bytes())
            found = path.read_bytes()
            for _ in range(2):
                journal.add_batch("a", batch(2))
                with pytest.raises(JournalError, match="another program"):
                    journal.commit()
        assert path.read_bytes() == found


def test_a_journal_that_is_cut_just_before_a_write_stays_readable(path, monkeypatch):
    kept, _ = write(path, [0], [1])
    with closing(Journal(path)) as journal:
        monkeypatch.setattr(journal, "_check_unchanged", lambda: os.truncate(path, kept + 9))
        journal.add_batch("a", batch(2))
        with pytest.raises(JournalError, match="another program"):
            journal.commit()
    assert positions(path) == [0]


def test_a_reader_makes_and_writes_nothing(path):
    with pytest.raises(JournalError, match="No such file"):
        Journal(path, create=False)
    assert not path.exists()
    write(path, [0])
    with closing(Journal(path, create=False)) as reader:
        reader.add_batch("a", batch(1))
        with pytest.raises(JournalError, match="only to be read"):
            reader.commit()


@pytest.mark.parametrize("touched", [False, True])
def test_a_new_journal_says_so_and_is_private(path, touched):
    if touched:
        path.touch(0o644)
    for expected in True, False:
        with closing(Journal(path)) as journal:
            assert journal.is_new == expected
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_the_folder_is_synced_on_making_and_the_file_once_for_a_group(path, monkeypatch):
    synced = []
    monkeypatch.setattr(disk, "sync", lambda descriptor: synced.append(os.fstat(descriptor)))
    with closing(Journal(path)) as journal:
        assert [s.st_ino for s in synced] == [path.stat().st_ino, path.parent.stat().st_ino]
        synced.clear()
        for id in "abc":
            journal.add_charter(id, "terms")
        journal.commit()
        journal.commit()
    assert [s.st_size for s in synced] == [path.stat().st_size]


def test_macos_gets_a_full_sync(monkeypatch):
    calls = []
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "darwin")
        patch.setattr(disk.fcntl, "F_FULLFSYNC", 51, raising=False)
        patch.setattr(disk.fcntl, "fcntl", lambda *arguments: calls.append(arguments))
        disk.sync(99)
    assert calls == [(99, 51)]


def test_memory_does_not_grow_with_the_moves(path):
    tracemalloc.start()
    try:
        with closing(Journal(path)) as journal:
            journal.add_charter("a", "terms")
            held = []
            for position in range(6000):
                journal.add_batch("a", batch(position))
                if position % 200 == 199:
                    journal.commit()
                    held.append(tracemalloc.get_traced_memory()[0])
        tracemalloc.reset_peak()
        Journal(path).close()
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert held[-1] - held[4] < 20_000
    assert peak - held[-1] < 200_000 < path.stat().st_size / 10


@pytest.mark.parametrize("create", [False, True])
def test_a_newer_or_foreign_file_is_refused_and_left_alone(tmp_path, create):
    (tmp_path / "later").write_text("moot journal 3\n")
    (tmp_path / "notes").write_text("milk")
    for name, script in ("other", "CREATE TABLE t (x)"), ("shell", ""):
        with closing(sqlite3.connect(tmp_path / name)) as database:
            database.executescript(f"PRAGMA journal_mode = WAL; {script}")
    before = contents(tmp_path)
    for name, cause in [
        ("later", "format 3; this Moot reads formats 1 to 2"),
        ("notes", "not a Moot journal"),
        ("other", "not a Moot journal"),
        ("shell", "put shell-wal beside it"),
        (".", "Is a directory"),
    ]:
        with pytest.raises(JournalError, match=cause):
            Journal(tmp_path / name, create)
    assert contents(tmp_path) == before
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(JournalError, match="not a file"):
        Journal(tmp_path / "pipe", create)


@pytest.mark.parametrize("file", [*OLD, *STORED.glob("format-2/*.journal")], ids=lambda f: f.name)
def test_a_stored_journal_is_read_unchanged_and_can_be_added_to(file, path):
    shutil.copy(file, path)
    stored = logs(path)
    assert contents(path.parent) == {path.name: file.read_bytes()}
    closed = [log for log in stored.values() if log.closing]
    assert closed
    for log in closed:
        agents = tuple(Charter.model_validate_json(log.charter).terms["agents"])
        assert log.record().first_fault(agents) is None
    with closing(Journal(path)) as journal:
        assert not journal.is_new
        journal.add_charter("new", "terms")
        journal.commit()
    after = logs(path)
    assert (after.pop("new").charter, after) == ("terms", stored)
    assert set(contents(path.parent)) == {path.name}


def test_the_stored_journal_of_format_2_holds_the_dialogues_of_format_1():
    both = logs(STORED / "format-1/journal.sqlite") | logs(STORED / "format-1/forfeits.sqlite")
    assert sorted(len(log.batches) for log in both.values()) == [2, 3, 3, 3, 9, 17]
    assert logs(STORED / "format-2/dialogues.journal") == both


def test_format_1_with_everything_in_its_wal_is_read_and_migrated_once_its_referee_is_gone(path):
    with old_referee(path):
        assert logs(path) == logs(OLD[0])
        with pytest.raises(JournalError, match="in use by another referee"):
            Journal(path)
    before = contents(path.parent)
    assert logs(path) == logs(OLD[0])
    assert contents(path.parent) == before
    assert logs(path, create=True) == logs(OLD[0])
    assert set(contents(path.parent)) == {path.name}
    assert path.read_bytes().startswith(b"moot journal 2\n")
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


@pytest.mark.parametrize("steps", range(6))
def test_a_migration_that_is_killed_loses_nothing(path, steps):
    with old_referee(path):
        pass
    result = subprocess.run([sys.executable, "-c", MIGRATOR, path, str(steps)], check=False)
    assert result.returncode == -signal.SIGKILL
    assert logs(path) == logs(path, create=True) == logs(OLD[0])
    assert set(contents(path.parent)) == {path.name}


def test_a_migration_on_a_full_disk_loses_nothing(path, monkeypatch):
    def fail(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    shutil.copy(OLD[0], path)
    monkeypatch.setattr(disk, "sync", fail)
    with pytest.raises(JournalError, match="No space"):
        Journal(path)
    assert set(contents(path.parent)) == {path.name}
    assert logs(path) == logs(OLD[0])


def test_changed_line_ends_are_named(tmp_path):
    (path := tmp_path / "copied.journal").write_bytes(b"moot journal 2\r\n")
    with pytest.raises(JournalError, match="line ends have been changed"):
        Journal(path)
