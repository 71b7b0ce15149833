"""Kills and spoiled messages never change the moves. MOOT_CRASH_CASES sets how many are tried."""

import json
import os
import random
import threading
from pathlib import Path

import pytest

import moot
from tests.runtime.support import DINNER, moves_of
from tests.servers import prosody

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
    undisturbed = moves_of(moot.run(DINNER))
    assert len(list(folder.glob("killed-*"))) == len(kills)
    assert moves_of(verdict) == witness.shown == undisturbed
    assert verdict.ok
    assert moot.judge(verdict.to_dict()).refused is None


@pytest.mark.parametrize("seed", range(CASES))
def test_on_the_embedded_broker(seed, tmp_path, monkeypatch):
    disturbed_run(seed, tmp_path, monkeypatch, kills_for(seed))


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
        disturbed_run(seed, tmp_path, monkeypatch, kills, server=address, ca_file=server.ca_file)
