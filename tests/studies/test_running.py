"""Workers, executors, interruption and XMPP, with real processes."""

import json
import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from queue import Queue

import pytest

import moot
from moot_agents.deliberation import Voter
from tests.runtime.support import is_running
from tests.servers import prosody
from tests.studies.helpers import DINNER, EXAMPLES, column, study

SMALL = {"count": 6, "fix": {"agents": 2}}


def python(*arguments, folder, **environment):
    return subprocess.run(
        [sys.executable, *arguments],
        cwd=folder,
        env=os.environ | environment,
        capture_output=True,
        text=True,
        timeout=120,
    )


def test_results_do_not_depend_on_where_they_are_played():
    options = {"strategies": ["default", f"{EXAMPLES}/my_strategy.py:Reticent"], **SMALL}
    alone = study(**options).runs
    assert moot.study("deliberation", workers=2, **options).runs == alone
    with ThreadPoolExecutor(3) as threads:
        assert moot.study("deliberation", executor=threads, **options).runs == alone


def test_an_unguarded_script_runs_once_and_its_own_code_reaches_the_workers(tmp_path):
    (tmp_path / "script.py").write_text("""
from __future__ import annotations
import os, sys
from random import Random
import moot

print("started")

class Mute(moot.Strategy):
    pass

def room(random: Random, size: int = 2):
    return {"protocol": "deliberation", "goal": "g", "agents": dict.fromkeys("abcd"[:size])}

measures = {"pid": lambda run: os.getpid(), "moves": "moves"}
results = moot.study(
    "deliberation", generator=room, fix={"size": 3}, strategies=Mute, measures=measures, workers=2
)
print(os.getpid() in {row["pid"] for row in results.runs}, {row["moves"] for row in results.runs})
print("matplotlib" in sys.modules)
""")
    result = python("script.py", folder=tmp_path)
    assert (result.stdout, result.stderr) == ("started\nFalse {4}\nFalse\n", "")


def test_a_strategy_that_kills_its_process_fails_only_its_own_runs():
    class Fatal(Voter):
        def setup(self):
            if self.seed == 2:
                os._exit(9)
            super().setup()

    results = moot.study("deliberation", strategies=Fatal, workers=2, **SMALL)
    assert [(row["scenario"], row["failure"]) for row in results.failures] == [
        (3, "the process that played it died")
    ] * 2
    assert len(results.runs) == 12


INTERRUPTED = """
from pathlib import Path
import moot
import helper

LETTERS = {"a", "b", "c", "d"}

class Mute(moot.Strategy):
    def choose(self, dialogue):
        return None if helper.NAME in LETTERS else 1

def seen(run):
    seed = run.minds["ann"].seed
    if seed == 5 and Path("interrupt").exists():
        raise KeyboardInterrupt
    print(seed, end=" ")
    return seed

results = moot.study(
    "dinner.yaml", strategies=Mute, measures=seen, repeats=8, rotate=False, workers=1
)
assert [row["seen"] for row in results.runs] == list(range(8))
"""


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("script.py", "else 1", "else 2"),
        ("helper.py", "'a'", "'b'  # edited"),
        ("dinner.yaml", "short_walk: 2", "short_walk: 3"),
        ("script.py", "import helper", "import helper  # only a comment"),
    ],
    ids=["class", "imported module", "scenario", "nothing"],
)
def test_a_study_resumes_unless_something_changed(tmp_path, checkpoints, file, old, new):
    files = {"script.py": INTERRUPTED, "helper.py": "NAME = 'a'", "dinner.yaml": DINNER.read_text()}
    for name, text in (files | {"interrupt": ""}).items():
        (tmp_path / name).write_text(text)
    assert python("script.py", folder=tmp_path, PYTHONHASHSEED="1").stdout == "0 1 2 3 4 "
    [checkpoint] = checkpoints.iterdir()
    checkpoint.write_text(checkpoint.read_text() + '\n[{}, {"7": [["an')  # a write cut short
    (tmp_path / "interrupt").unlink()
    (tmp_path / file).write_text(files[file].replace(old, new))
    again = python("script.py", folder=tmp_path, PYTHONHASHSEED="2")
    assert again.returncode == 0, again.stderr
    if "comment" in new:
        assert again.stdout == "5 6 7 "
        assert again.stderr == "Resuming after 5 dialogues.\n"
        assert not checkpoint.exists()
    else:
        assert again.stdout == "0 1 2 3 4 5 6 7 "


@pytest.mark.parametrize("ctrl_c", [True, False], ids=["Ctrl-C", "killed"])
def test_a_stopped_command_leaves_no_worker_and_resumes(tmp_path, ctrl_c):
    (tmp_path / "slow.py").write_text("""
import os, signal
from moot_agents.deliberation import Voter

class Slow(Voter):
    def setup(self):
        super().setup()
        if self.seed == 39 and "STALL" in os.environ:
            print("stalled", flush=True)
            signal.pause()
""")
    command = ["-m", "moot", "study", "deliberation", "-n", "40", "--workers", "2", "--json"]
    command += ["--no-rotate", "--strategy", "slow.py:Slow"]
    with subprocess.Popen(
        [sys.executable, *command],
        cwd=tmp_path,
        env=os.environ | {"STALL": "1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        assert process.stdout.readline() == "stalled\n"
        os.killpg(process.pid, signal.SIGINT) if ctrl_c else process.kill()
        _, complaint = process.communicate(timeout=60)  # waits for the workers too: they share it
    if ctrl_c:
        assert complaint == "The same command will resume this study.\nInterrupted.\n"
        assert process.returncode == 130
    again = python(*command, folder=tmp_path)
    assert again.stderr.startswith("Resuming after")
    unbroken = study(count=40, rotate=False, strategies={"Slow": Voter})
    assert json.loads(again.stdout) == unbroken.to_dict()


def test_a_study_runs_where_it_cannot_keep_a_checkpoint(tmp_path, capsys):
    (tmp_path / "cache").write_text("not a folder")
    assert len(study(DINNER).runs) == 3
    assert "cannot be resumed" in capsys.readouterr().err


def test_over_xmpp_the_measures_see_the_same_minds():
    measures = {
        "beliefs": lambda run: repr({n: sorted(m.beliefs()) for n, m in run.minds.items()}),
        "signed": lambda run: run.verdict.record is not None,
        "moves": "moves",
    }
    here, there = (study(DINNER, measures=measures, rotate=False, xmpp=x) for x in (False, True))
    assert column(there, "signed") == [True]
    assert there.runs == [here.runs[0] | {"signed": True}]
    briefs = moot.load(DINNER).briefs
    assert column(there, "beliefs") != [repr({n: sorted(b.beliefs) for n, b in briefs.items()})]


TELLS_ITS_PID = """
import os, signal
from moot_agents.exchange import Trader

class Tells(Trader):
    def setup(self):
        super().setup()
        self.think(str(os.getpid()))
        if self.seed == 2 and self.name == "ann" and "STALL" in os.environ:
            print("stalled", os.getpid(), os.getppid(), flush=True)
            signal.pause()
"""


@pytest.mark.needs("prosody")
def test_over_xmpp_the_same_processes_play_every_dialogue_as_one_process_would(tmp_path):
    (tmp_path / "own.py").write_text(TELLS_ITS_PID)
    home = moot.load(EXAMPLES / "home.yaml").written()
    renamed = home | {"agents": dict(zip(["Zoë", "李"], home["agents"].values(), strict=True))}
    measures = {
        "moves": lambda run: repr([move.written() for move in run.verdict.moves]),
        "pids": lambda run: " ".join(sorted(n.text for n in run.verdict.notes if not n.after)),
    }
    options = {"strategies": f"{tmp_path}/own.py:Tells", "measures": measures, "repeats": 2}
    with prosody(registration=True) as server:
        where = {"server": "{}:{}".format(*server.address), "ca_file": server.ca_file}
        there = moot.study([home, renamed], **where, **options)
        assert not list(server.folder.glob("*/accounts/*"))
    assert not there.failures
    assert column(there, "moves") == column(study([home, renamed], **options), "moves")
    [pids] = set(column(there, "pids"))
    assert len({*pids.split()} - {str(os.getpid())}) == 2


def test_ctrl_c_over_xmpp_leaves_no_process_and_no_folder(tmp_path):
    (tmp_path / "own.py").write_text(TELLS_ITS_PID)
    (scratch := tmp_path / "scratch").mkdir()
    command = ["-m", "moot", "study", "exchange", "--xmpp", "--strategy", "own.py:Tells"]
    with subprocess.Popen(
        [sys.executable, *command],
        cwd=tmp_path,
        env=os.environ | {"STALL": "1", "TMPDIR": str(scratch)},
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        stalled = next(line for line in process.stderr if line.startswith("stalled"))
        process.send_signal(signal.SIGINT)
        complaint = process.stderr.read()  # ends only when every child has: they share it
    assert complaint == "The same command will resume this study.\nInterrupted.\n"
    assert not any(is_running(int(pid)) for pid in stalled.split()[1:])
    assert not list(scratch.iterdir())


def test_over_xmpp_a_process_that_keeps_dying_fails_its_dialogue_at_once(tmp_path, monkeypatch):
    (tmp_path / "own.py").write_text("""
import os
from moot_agents.exchange import Trader

class Dies(Trader):
    def hear(self, move, dialogue):
        if move.act == "accept" and self.name == "ann":
            os._exit(9)
        super().hear(move, dialogue)
""")
    monkeypatch.setattr("moot.running.local.supervisor.MAX_STARTS", 2)
    strategy = f"{tmp_path}/own.py:Dies"
    results = study(EXAMPLES / "home.yaml", strategies=strategy, rotate=False, xmpp=True)
    assert column(results, "failure") == ["ann died 2 times"]


def test_a_server_that_cannot_be_used_stops_the_study(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = "{}:{}".format(*listener.getsockname())
        with pytest.raises(moot.RunFailed, match=r"missing\.pem"):
            study(DINNER, server=server, ca_file=tmp_path / "missing.pem")


def test_piped_progress_goes_on_while_a_dialogue_is_slow(monkeypatch):
    lines = Queue()
    monkeypatch.setattr("moot.studies.progress.SECONDS_BETWEEN_LINES", 0.01)
    monkeypatch.setattr("moot.studies.progress.complain", lines.put)

    def waits_for_a_line(run):
        done = ["0% done, after 0 dialogues.", "50% done, after 1 dialogue."][run.minds["ann"].seed]
        return done in iter(lambda: lines.get(timeout=5), None)

    results = study(DINNER, measures=waits_for_a_line, repeats=2, rotate=False)
    assert column(results, "waits_for_a_line") == [True, True]
