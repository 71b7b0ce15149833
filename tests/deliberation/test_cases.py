"""Scenarios in which a wrong winner or a leak is easy. Each file's head gives the right result."""

import re
from itertools import permutations
from pathlib import Path
from random import Random

import pytest

import moot
from moot import registry
from moot.cli import main
from moot.files.parties import read_agent_file
from moot.running.in_process import InProcessRun
from moot.studies.deliberation.oracle import Judgement
from moot_agents.core.player import Seat
from tests.deliberation.variants import (
    IDLE_RULE,
    believing,
    outcome_after_crash,
    reordered,
    words_said,
)

pytestmark = pytest.mark.usefixtures("warm")

HERE = Path(__file__).parent
CASES = {
    file.parent.name if file.stem == "scenario" else file.stem: file
    for file in sorted((HERE / "cases").rglob("*.yaml"))
}
REFUSED = [name for name, file in CASES.items() if "# Right: refused" in file.read_text()]
DECIDED = [name for name in CASES if name not in REFUSED]


def listed(name, label):
    lines = re.findall(f"^# {label}: (.*)", CASES[name].read_text(), re.MULTILINE)
    return [item for line in lines for item in line.split(", ")]


def right(name):
    result = re.match(r"# Right: (no decision|\w+)", CASES[name].read_text())[1]
    return None if result == "no decision" else result


def check(name, verdict):
    assert (verdict.outcome, verdict.finished, verdict.faults) == (right(name), True, [])
    assert words_said(verdict.moves).isdisjoint(listed(name, "Unsaid"))
    if named := listed(name, "One sentence of the verdict names"):
        # The explanation of a transcript has nothing but the record to go on.
        reasons = " ".join(moot.judge(verdict.to_dict()).explain().split())
        sentences = re.split(r"(?<=\.)\s", reasons)
        assert any(all(word in sentence for word in named) for sentence in sentences), reasons


def in_every_order(data):
    """Of six agents' 720 orders, a sample."""
    orders = list(permutations(data["agents"]))
    return (reordered(data, order) for order in Random(0).sample(orders, min(len(orders), 60)))


def test_no_case_is_missing():
    assert (len(DECIDED), len(REFUSED)) == (26, 2)


@pytest.mark.parametrize("name", DECIDED)
def test_the_oracle_gives_the_result(name):
    assert Judgement(moot.load(CASES[name])).acceptable == [right(name)]


@pytest.mark.parametrize("idle", ["nobody", "first", "last", "everyone"])
@pytest.mark.parametrize("name", DECIDED)
def test_the_result_holds_in_every_speaking_order_whoever_has_an_idle_rule(name, idle):
    for data in in_every_order(moot.load(CASES[name]).written()):
        agents = list(data["agents"])
        holders = {"nobody": [], "first": agents[:1], "last": agents[-1:], "everyone": agents}
        check(name, moot.run(believing(data, IDLE_RULE, holders[idle])))


@pytest.mark.parametrize("name", DECIDED)
def test_the_result_holds_when_each_party_reads_only_its_own_file(name, tmp_path):
    assert main(["split", str(CASES[name]), "--into", str(tmp_path)]) == 0
    protocol, seats = registry.protocol("deliberation"), []
    for agent in moot.load(CASES[name]).briefs:
        own = read_agent_file(tmp_path / f"{agent}.yaml")
        # With a class of its own, an agent shares no dialogue with the others.
        strategy = type("Remote", (registry.strategy("deliberation", "default"),), {})
        seats.append(Seat(agent, protocol, own.terms, own.brief, strategy, 0))
    check(name, InProcessRun(seats, moot.Observer()).play())


@pytest.mark.parametrize(
    "name", ["key-spelt-differently", "empty-price", "secret-column-disables-a-policy"]
)
def test_the_result_holds_over_xmpp(name):
    verdict = moot.run(CASES[name], xmpp=True)
    check(name, verdict)
    assert moot.judge(verdict.to_dict()).record


@pytest.mark.parametrize("command", ["run", "split"])
@pytest.mark.parametrize("name", REFUSED)
def test_a_doubtful_table_is_refused_with_its_row(name, command, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main([command, str(CASES[name])]) != 0
    message = capsys.readouterr().err
    assert all(words in message for words in ("quotes.csv", *listed(name, "The message says")))


@pytest.mark.parametrize("crashing", ["vendor", "librarian", "technician"])
def test_a_crash_at_any_move_lets_no_rival_win(crashing):
    data = moot.load(HERE / "decisions/library-sources-shut-out-a-vendor.yaml").written()
    for case in in_every_order(believing(data, IDLE_RULE, data["agents"])):
        length = len(moot.run(case).moves)
        outcomes = {outcome_after_crash(case, crashing, moves) for moves in range(length + 1)}
        assert outcomes == {None, "open_catalogue"}
