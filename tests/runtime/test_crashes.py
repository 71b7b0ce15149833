"""Kills and spoiled messages never change the moves. MOOT_CRASH_CASES sets how many are tried."""

import json
import os
import random
import threading
from collections import defaultdict
from pathlib import Path

import pytest

import moot
from moot_agents.storage.inputs import InputLog
from tests.runtime.support import DINNER, STRATEGIES, moves_of
from tests.servers import prosody

pytestmark = pytest.mark.usefixtures("warm")

MEDDLER = str(Path(__file__).with_name("meddler.py"))
CASES = int(os.environ.get("MOOT_CRASH_CASES", "4"))
AGENTS = ["ann", "ben", "cleo"]


class Witness(moot.Observer):
    def __init__(self, folder):
        self.folder, self.shown = folder, []

    def begin(self, dialogue, processes):
        if "broker" in processes:
            (self.folder / "server.pid").write_text(str(processes["broker"]))

    def move(self, dialogue):
        self.shown.append(dialogue.moves[-1].written())


def kills_for(seed):
    """The seed picks each kind of victim in turn, and sometimes a second."""
    chance = random.Random(seed)
    agent = chance.choice(AGENTS)
    kinds = [
        ["referee", chance.randint(1, 70), "referee"],
        [agent, chance.randint(1, 12), agent],
        ["referee", chance.randint(15, 70), "server"],
    ]
    return [kinds.pop(seed % 3), *chance.sample(kinds, seed % 2)]


def disturbed_run(seed, folder, monkeypatch, kills, **options):
    plan = {"folder": str(folder), "launcher": os.getpid(), "seed": seed, "spoil": 0.06}
    monkeypatch.setenv("MOOT_MEDDLING", json.dumps(plan | {"kills": kills}))
    witness = Witness(folder)
    verdict = moot.run(DINNER, xmpp=True, load=[MEDDLER], observer=witness, **options)
    assert len(list(folder.glob("killed-*"))) == len(kills)
    assert moves_of(verdict) == witness.shown
    assert verdict.ok
    assert moot.judge(verdict.to_dict()).refused is None
    return verdict


@pytest.mark.parametrize("seed", range(CASES))
def test_on_the_embedded_broker(seed, tmp_path, monkeypatch):
    verdict = disturbed_run(seed, tmp_path, monkeypatch, kills_for(seed))
    assert moves_of(verdict) == moves_of(moot.run(DINNER))


def answers_in(calls, kind):
    """The answer that counts at each position. Only a process's dying call may be made again."""
    last_words = {pid: index for index, (pid, *_) in enumerate(calls)}
    answers, may_be_lost = {}, {}
    for index, (pid, what, position, value) in enumerate(calls):
        if what == kind:
            assert may_be_lost.get(position, True), f"the {kind} at {position} was asked for again"
            answers[position], may_be_lost[position] = value, index == last_words[pid]
    return answers


@pytest.mark.parametrize("seed", range(CASES))
def test_a_strategy_that_is_not_deterministic(seed, tmp_path, monkeypatch):
    kills, chance = kills_for(seed), random.Random(f"inputs/{seed}")
    victim = chance.choice([name for name in AGENTS if all(name != kill[2] for kill in kills)])
    kills.append([f"{victim}/inputs", chance.randint(10, 120), victim])
    monkeypatch.setenv("MOOT_GAMBLING", str(tmp_path))
    verdict = disturbed_run(seed, tmp_path, monkeypatch, kills, strategies=f"{STRATEGIES}:Gambler")
    moves = moves_of(verdict)
    assert verdict.finished and moot.judge(verdict.to_dict()).record == verdict.record

    for name in AGENTS:
        calls = list(map(json.loads, (tmp_path / f"{name}.calls").read_text().splitlines()))
        assert answers_in(calls, "choice") == {i: m for i, m in enumerate(moves) if m["by"] == name}
        omens = answers_in(calls, "omen")
        assert list(omens) == list(range(1, len(moves) + 1))
        lives = defaultdict(list)
        for pid, kind, _, state in calls:
            if kind == "state":
                lives[pid].append(state)
        *dead, rebuilt = lives.values()
        assert rebuilt == [list(omens.values())[:position] for position in omens]
        assert all(states == rebuilt[: len(states)] for states in dead)
        assert dead or name != victim


@pytest.mark.needs("prosody")
@pytest.mark.parametrize("seed", [1002, 1003, 1004])
def test_on_prosody(seed, tmp_path, monkeypatch):
    kills = kills_for(seed)
    with prosody([], registration=True) as server:
        (tmp_path / "server.pid").write_text(str(server.pid))

        def revive():
            os.waitid(os.P_PID, server.pid, os.WEXITED | os.WNOWAIT)
            server.kill()
            server.start()

        reviver = threading.Thread(target=revive, daemon=True)
        if any(victim == "server" for *_, victim in kills):
            reviver.start()
        address = "{}:{}".format(*server.address)
        options = {"server": address, "ca_file": server.ca_file}
        verdict = disturbed_run(seed, tmp_path, monkeypatch, kills, **options)
    assert moves_of(verdict) == moves_of(moot.run(DINNER))


def test_a_late_answer_to_a_replaced_strategy_does_not_count_after_a_restart(tmp_path):
    inputs = InputLog(tmp_path / "ann.inputs")
    first = inputs.keep_answer(key := inputs.key(3, "omen"), "in time")
    assert inputs.keep_answer(key, "late") == first
    assert InputLog(inputs.path).answer(key) == first
