"""A file that Moot makes and relies on outlasts a loss of power: it and its name are synced."""

import os
from pathlib import Path

import pytest

from moot.cli import main
from moot.commands.broker import _prepare
from moot.files.private import signer_at
from moot_agents.storage import disk
from moot_agents.storage.inputs import InputLog
from moot_agents.storage.journal import Journal
from tests.runtime.support import DINNER

MAKERS = {
    "input log": lambda folder: InputLog(folder / "a.inputs").keep_answer((0, 0, "weather"), 1),
    "journal": lambda folder: Journal(folder / "journal").close(),
    "key": lambda folder: signer_at(folder / "key"),
    "broker": lambda folder: _prepare(folder / "new" / "broker", ["ann"]),
    "split": lambda folder: main(["split", str(DINNER), "--into", str(folder / "new" / "dinner")]),
}


@pytest.mark.parametrize("maker", MAKERS)
def test_each_file_and_each_name_on_the_way_to_it_is_synced(maker, tmp_path, monkeypatch):
    def sync(descriptor):
        path = Path(f"/proc/self/fd/{descriptor}").readlink()
        if path.is_dir():
            names.update(path.iterdir())
        else:
            sizes[os.fstat(descriptor).st_ino] = os.fstat(descriptor).st_size

    names, sizes = set(), {}
    monkeypatch.setattr(disk, "sync", sync)
    MAKERS[maker](tmp_path)
    made = set(tmp_path.rglob("*"))
    assert made and made <= names
    for status in (path.stat() for path in made if path.is_file()):
        assert sizes.get(status.st_ino) == status.st_size
