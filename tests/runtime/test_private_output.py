"""Who may read a transcript, and where an agent's faults are printed."""

import errno
import json
import os
from pathlib import Path

import pytest

import moot
from moot.cli import main
from tests.runtime.support import DINNER, STRATEGIES, command, finish, log_in, start

pytestmark = pytest.mark.usefixtures("warm")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mask = os.umask(0o022)
    yield
    os.umask(mask)


def mode(path):
    return Path(path).stat().st_mode & 0o777


def hold(broker, referee=(), ann=()):
    """Play the dinner with each party in its own process; gives each one's result."""
    main(["split", str(DINNER), "--conversation", "dinner"])
    commands = {name: ["agent", f"{name}.yaml"] for name in ("ann", "ben", "cleo")}
    commands["ann"] += ann
    commands["referee"] = ["referee", "terms.yaml", *referee]
    processes = {}
    try:
        for user, arguments in commands.items():
            login, environment = log_in(broker, user)
            processes[user] = start(*arguments, *login, "--json", env=environment)
        return {user: finish(process) for user, process in processes.items()}
    finally:
        for process in processes.values():
            process.kill()


@pytest.mark.parametrize(("out", "file"), [("t.json", "t.json"), ("all", "all/dinner.json")])
def test_the_transcripts_of_referee_and_agent_are_private(broker, out, file):
    Path("t.json").write_text("old")
    hold(broker, referee=["--out", out], ann=["--out", "ann.json"])
    assert moot.judge(file).outcome == "bistro"
    assert mode(file) == mode("ann.json") == mode("referee.journal") == 0o600


def test_an_agent_prints_its_fault_beside_the_json(broker):
    results = hold(broker, ["--out", "/dev/stdout"], ["--strategy", f"{STRATEGIES}:Raises"])
    assert "ann failed: its strategy raised RuntimeError: private detail" in results["ann"].stderr
    assert json.loads(results["ann"].stdout)["forfeits"]
    assert "believes" not in results["ben"].stderr and "private" not in results["ben"].stderr
    assert results["referee"].stdout == results["ann"].stdout * 2


def test_whoever_had_the_old_file_open_cannot_read_the_new():
    Path("old.json").write_text("old")
    Path("link.json").symlink_to("old.json")
    with Path("old.json").open() as reader:
        moot.run(DINNER).save("link.json")
        assert reader.read() == "old"
    assert Path("link.json").is_symlink() and mode("old.json") == 0o600
    assert moot.judge("old.json").ok


def test_a_file_that_cannot_be_replaced_is_made_private_and_overwritten(monkeypatch):
    def mounted(self, target):
        raise OSError(errno.EBUSY, "Device or resource busy")

    Path("t.json").write_text("old")
    monkeypatch.setattr(Path, "replace", mounted)
    moot.run(DINNER).save("t.json")
    assert mode("t.json") == 0o600 and moot.judge("t.json").ok
    assert list(Path().iterdir()) == [Path("t.json")]


def test_standard_output_that_is_a_file_stays_as_it_is():
    Path("log").write_text("earlier\n")
    with Path("log").open("a") as log:
        command("run", DINNER, "--in-process", "--json", "--out", "/dev/stdout", stdout=log)
    earlier, saved, shown = Path("log").read_text().splitlines()
    assert (earlier, saved, mode("log")) == ("earlier", shown, 0o644)


@pytest.mark.parametrize(
    ("options", "visibility", "expected"),
    [
        ([], {}, 0o644),
        (["--private"], {"private": True}, 0o600),
        (["--as", "ann"], {"seen_by": "ann"}, 0o600),
    ],
)
def test_a_report_is_private_if_it_shows_more_than_was_public(options, visibility, expected):
    verdict = moot.run(DINNER)
    verdict.save("t.json")
    verdict.report("api.html", **visibility)
    main(["report", "t.json", *options])
    assert mode("api.html") == mode("t.html") == expected
