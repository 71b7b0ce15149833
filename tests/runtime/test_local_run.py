"""`moot run` and `moot.run`, in one process and with a process for each party."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

import moot
from moot.running.local.processes import Processes
from tests.runtime.support import (
    DINNER,
    ROOT,
    STRATEGIES,
    command,
    dinner,
    finish,
    is_running,
    moves_of,
    start,
)

pytestmark = pytest.mark.usefixtures("warm")

both_ways = pytest.mark.parametrize("xmpp", [False, True], ids=["in-process", "xmpp"])


def own(name):
    return f"{STRATEGIES}:{name}"


@pytest.mark.cold
def test_the_demo_chooses_the_bistro_and_leaves_nothing_behind(tmp_path):
    result = command("demo", cwd=tmp_path, env=os.environ | {"TMPDIR": str(tmp_path)})
    assert (result.returncode, result.stderr) == (0, "")
    assert "Outcome: bistro" in result.stdout
    pids = dict(re.findall(r"(\w+) \(pid (\d+)\)", result.stdout))
    assert list(pids) == ["broker", "referee", "ann", "ben", "cleo"]
    assert len(set(pids.values())) == 5
    assert not any(is_running(int(pid)) for pid in pids.values())
    assert list(tmp_path.iterdir()) == []


def test_the_demo_is_the_dinner_example():
    assert (ROOT / "platform/moot/dinner.yaml").read_text() == DINNER.read_text()


def test_xmpp_gives_the_moves_and_notes_of_one_process():
    here, there = moot.run(DINNER), moot.run(DINNER, xmpp=True)
    assert moves_of(there) == moves_of(here)
    assert there.notes == here.notes != []
    said = [there.view().words.say(note.text) for note in there.notes]
    assert said[0].startswith("now believes the pizza is tasty; if we choose pizzeria and the")


def test_an_async_strategy_draws_the_same_chances_everywhere():
    here, there, other_seed = (
        moves_of(moot.run(DINNER, strategies=own("Random"), seed=seed, xmpp=xmpp))
        for seed, xmpp in ((5, False), (5, True), (6, False))
    )
    assert here == there != other_seed


@both_ways
async def test_run_works_inside_a_running_loop_as_in_a_notebook(xmpp):
    assert moot.run(DINNER, strategies={"cleo": own("Random")}, xmpp=xmpp).ok


@both_ways
@pytest.mark.parametrize(
    ("strategy", "cause"),
    [("Raises", "RuntimeError: private detail"), ("Deaf", "KeyError"), ("Illegal", '"reply"')],
)
def test_a_failing_strategy_is_named_and_skipped(strategy, cause, xmpp):
    verdict = moot.run(DINNER, strategies={"cleo": own(strategy)}, xmpp=xmpp)
    assert verdict.finished and not verdict.ok
    assert {(forfeit.agent, forfeit.cause) for forfeit in verdict.forfeits} == {("cleo", "error")}
    assert any(fault.startswith("cleo") and cause in fault for fault in verdict.faults)
    assert "private detail" not in verdict.to_json()


@pytest.mark.parametrize("where", [["--in-process"], []], ids=["in-process", "xmpp"])
def test_a_missed_deadline_costs_one_turn_and_exits_1(where, tmp_path):
    (file := tmp_path / "s.json").write_text(json.dumps(dinner(turn_seconds=2).written()))
    result = command("run", file, *where, "--json", "--strategy", f"cleo={own('HangsOnce')}")
    transcript = json.loads(result.stdout)
    assert result.returncode == 1
    assert [(f["agent"], f["cause"]) for f in transcript["forfeits"]] == [("cleo", "timeout")]
    assert (transcript["finished"], transcript["outcome"]) == (True, "bistro")
    assert "cleo forfeited" in result.stderr
    assert moot.judge(transcript).refused is None


@both_ways
def test_the_move_limit_ends_a_runaway(xmpp):
    verdict = moot.run(dinner(max_moves=25), strategies=own("Runaway"), xmpp=xmpp)
    assert (verdict.finished, len(verdict.moves), verdict.outcome) == (False, 25, "option_0")


def test_a_turn_too_long_for_one_message_goes_in_several():
    scenario, strategies = dinner(one_proposal=False), own("Wordy")
    verdict = moot.run(scenario, strategies=strategies, xmpp=True)
    assert len(verdict.to_json()) > 2 * 256 * 1024
    assert moves_of(verdict) == moves_of(moot.run(scenario, strategies=strategies))


def test_an_agent_that_keeps_dying_times_out_and_is_named():
    agents = {"ann": None, "ben": None}
    scenario = {"protocol": "deliberation", "goal": "g", "agents": agents}
    scenario["settings"] = {"turn_seconds": 3}
    verdict = moot.run(scenario, strategies={"ben": own("Dies")}, xmpp=True)
    assert verdict.finished
    assert verdict.faults == ["ben forfeited move 2: it missed the turn deadline"]


def test_names_need_not_fit_a_jid():
    names = ["Zoë", "zoe", "ZOE", "李", "a b/c@d", "referee", "1"]
    scenario = {"protocol": "deliberation", "goal": "g", "agents": dict.fromkeys(names)}
    verdict = moot.run(scenario, xmpp=True)
    assert [move.by for move in verdict.moves] == [*names, names[0]]


@pytest.mark.parametrize("where", [["--in-process"], []], ids=["in-process", "xmpp"])
def test_no_strategy_gets_a_secret_or_a_print_into_the_json(where, tmp_path):
    scenario = dinner().written()
    scenario["agents"]["cleo"]["secret"] = ["great_seafood"]
    (file := tmp_path / "s.json").write_text(json.dumps(scenario))
    result = command("run", file, *where, "--json", "--strategy", f"cleo={own('Blabs')}")
    assert json.loads(result.stdout)["finished"]
    assert "great_seafood" not in result.stdout


@pytest.mark.cold
def test_no_process_is_told_and_no_message_holds_what_is_private(tmp_path, monkeypatch):
    scenario = dinner().written()
    for name, brief in scenario["agents"].items():
        brief["beliefs"] += [f"unspoken_{name}", f"hush_{name}", f"hush_{name} & pub => enjoy_food"]
        brief["secret"] = [f"hush_{name}"]
    inputs, begin = {}, Processes.start
    monkeypatch.setattr(
        Processes, "start", lambda self, p: (begin(self, p), inputs.update({p.label: p.unsent}))
    )
    plan = {"folder": str(tmp_path), "launcher": os.getpid()}
    monkeypatch.setenv("MOOT_MEDDLING", json.dumps(plan))

    class Inspector(moot.Observer):
        def begin(self, dialogue, processes):
            self.broker = processes["broker"]
            for label in ("broker", "referee") if sys.platform == "linux" else ():
                for part in ("cmdline", "environ"):
                    inputs[label] += Path(f"/proc/{processes[label]}/{part}").read_bytes()

    meddler = str(Path(__file__).with_name("meddler.py"))
    verdict = moot.run(scenario, xmpp=True, load=[meddler], observer=Inspector())

    def private(text):
        return set(re.findall(r"(?:unspoken|hush)_([a-z]+)", str(text)))

    traffic = {file.stem: file.read_text() for file in tmp_path.glob("*.traffic")}
    assert sorted(traffic) == ["ann", "ben", "cleo", "referee"]
    assert "best_steaks" in traffic["referee"]
    assert private(traffic) == private(verdict.to_json()) == set()
    told = {label: private(text) for label, text in inputs.items()}
    assert told == {"broker": set(), "referee": set(), **{n: {n} for n in ("ann", "ben", "cleo")}}


def sockets_of(pid):
    """Each TCP or UDP socket of a process, as (kind, local address, remote address, state)."""
    held = {os.readlink(link) for link in Path(f"/proc/{pid}/fd").iterdir()}  # noqa: PTH115
    for kind in ("tcp", "tcp6", "udp", "udp6"):
        table = Path(f"/proc/{pid}/net/{kind}")
        for row in map(str.split, table.read_text().splitlines()[1:] if table.exists() else ()):
            if f"socket:[{row[9]}]" in held:
                yield kind, row[1], row[2], row[3]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.cold
def test_one_loopback_port_is_open_and_an_interrupt_leaves_nothing(stop, tmp_path):
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    run = start(
        *("demo", "--strategy", f"ben={own('Hangs')}"),
        env=environment,
    )
    shown = ""
    while "ann proposes" not in shown:
        line = run.stdout.readline()
        assert line
        shown += line
    pids = [int(pid) for pid in re.findall(r"pid (\d+)", shown)]
    sockets = [found for pid in pids for found in sockets_of(pid)]
    run.send_signal(stop)
    result = finish(run)

    loopback, listening = "0100007F:", "0A"
    (port,) = [local for _, local, _, state in sockets if state == listening]
    assert port.startswith(loopback)
    assert all(kind == "tcp" and port in (local, remote) for kind, local, remote, _ in sockets)
    assert (result.returncode, result.stderr) == (130, "Interrupted.\n")
    assert not any(map(is_running, pids))
    assert list(tmp_path.iterdir()) == []
    socket.create_server(("127.0.0.1", int(port.partition(":")[2], 16))).close()


def test_a_run_that_cannot_finish_keeps_its_journal(tmp_path):
    (saboteur := tmp_path / "saboteur.py").write_text(
        "import os\n"
        "from moot_agents.storage.journal import Journal\n"
        "add = Journal.add_batch\n"
        "Journal.add_batch = lambda s, c, b: os._exit(1) if b.position > 4 else add(s, c, b)\n"
    )
    result = command("demo", "--load", saboteur, env=os.environ | {"TMPDIR": str(tmp_path)})
    (journal,) = tmp_path.glob("*.journal")
    assert result.returncode == 1
    assert "referee died 10 times" in result.stderr
    assert str(journal) in result.stderr
    kept = moot.judge(json.loads(command("journal", journal, journal.stem).stdout))
    assert not kept.finished
    assert moves_of(kept) == moves_of(moot.run(DINNER))[: len(kept.moves)] != []


@pytest.mark.cold
def test_children_never_import_the_callers_script(tmp_path):
    (script := tmp_path / "script.py").write_text(
        f"import moot\nprint('top')\nprint(moot.run({str(DINNER)!r}, xmpp=True).outcome)\n"
    )
    result = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=60)
    assert result.stdout + result.stderr == "top\nbistro\n"


def test_a_class_that_another_process_cannot_import_is_explained():
    class Local(moot.Strategy):
        pass

    with pytest.raises(moot.UsageError, match=r"file\.py:Local"):
        moot.run(DINNER, strategies=Local, xmpp=True)


@pytest.mark.parametrize(
    ("name", "strategy", "others"),
    [("ann", "Blocks", "Random"), ("cleo", "LooksAheadForEver", None), ("ben", "NeverReady", None)],
)
def test_in_one_process_a_late_strategy_harms_only_itself(name, strategy, others, tmp_path):
    (file := tmp_path / "s.json").write_text(json.dumps(dinner(turn_seconds=0.5).written()))
    cast = (
        "--strategy",
        own(others) if others else "default",
        "--strategy",
        f"{name}={own(strategy)}",
    )
    result = command("run", file, "--in-process", "--detail", *cast)
    numbers = re.findall(r"(?m)^ +(\d+)  ", result.stdout)
    assert numbers == [str(number + 1) for number in range(len(numbers))] != []
    assert result.returncode == 1
    assert {fault.split()[0] for fault in result.stderr.splitlines()} == {name}


def test_a_public_move_is_heard_by_an_outsider_too():
    dialogue = moot.run(DINNER).dialogue
    assert dialogue.is_heard_by("an outsider", dialogue.moves[0])
