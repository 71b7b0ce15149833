"""`moot play`, in a real terminal."""

import io
import json
import os
import signal
import sys

import pexpect
import pytest

import moot
from moot import registry
from moot.cli import main
from moot.seats.typed import fields_of, move_of
from moot_protocols.deliberation import Move
from tests.runtime.support import DINNER, PATIENCE, ROOT, finish, log_in, moves_of, start

PROMPT = r"(?m)^(\x1b\[\?\d+h)?> "


def sit_down(*arguments, **options):
    command = ["-m", "moot", "play", *map(str, arguments)]
    # Importing readline exports the width of pytest's own terminal, behind `os.environ`.
    options["env"] = options.get("env", os.environ) | {"COLUMNS": "200"}
    return pexpect.spawn(
        sys.executable, command, encoding="utf-8", timeout=PATIENCE, dimensions=(50, 200), **options
    )


def follow_the_advice(terminal):
    """Take the first suggestion, or else decline, until the dialogue ends."""
    while terminal.expect([PROMPT, pexpect.EOF]) == 0:
        terminal.sendline("1" if "*[1]" in terminal.before else "0")
    terminal.close()
    return terminal.before


def test_a_person_plays_the_dinner_to_its_end(tmp_path):
    terminal = sit_down(DINNER, "--as", "ann", "--out", tmp_path / "t.json")
    for line, answer in [
        ("reject 4", 'breaks the rule "reply"'),
        ("propse pub", 'did you mean "propose"'),
        ("99", "runs from 0 to"),
        ("beliefs", "pizzeria => short_walk"),
        ("propose", "The option: "),
    ]:
        terminal.expect(PROMPT)
        terminal.sendline(line)
        terminal.expect_exact(answer)
    terminal.sendline("pizzeria")
    assert "Outcome: bistro" in follow_the_advice(terminal)
    assert terminal.exitstatus == 0
    own = [str(move) for move in moot.judge(tmp_path / "t.json").moves if move.by == "ann"]
    assert own[0] == "ann: propose pizzeria"
    assert "ann: argue do(pizzeria)" in own


def test_a_person_plays_against_a_remote_referee(broker, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    main(["split", str(DINNER)])
    others = []
    for role, user, file in [
        ("referee", "referee", "terms"),
        *(("agent", n, n) for n in ("ann", "ben")),
    ]:
        options, environment = log_in(broker, user)
        others.append(start(role, f"{file}.yaml", *options, env=environment))
    try:
        options, environment = log_in(broker, "cleo")
        terminal = sit_down("cleo.yaml", *options, env=environment)
        assert "Outcome: bistro" in follow_the_advice(terminal)
        assert [finish(process).returncode for process in others] == [0, 0, 0]
    finally:
        for process in others:
            process.kill()


@pytest.mark.parametrize("example", ["dinner", "home", "supplier", "purchase", "spanner"])
def test_every_move_of_every_protocol_can_be_typed(example, monkeypatch, tmp_path, capsys):
    file = ROOT / "examples" / f"{example}.yaml"
    verdict = moot.run(file)
    name = verdict.dialogue.terms.agents[0]
    lines = []
    for move in verdict.to_dict()["moves"]:
        if move["by"] == name:
            fields = verdict.moves[move["id"] - 1].written()
            typed = (f"{k}: {json.dumps(v)}" for k, v in fields.items() if k not in ("by", "act"))
            lines.append(" ".join([move["act"], *typed]))
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(lines)))
    assert main(["play", str(file), "--as", name, "--out", str(tmp_path / "t.json")]) == 0
    assert moves_of(moot.judge(tmp_path / "t.json")) == moves_of(verdict)
    others, shown = set(verdict.dialogue.terms.agents) - {name}, capsys.readouterr().out
    assert not any(f"+ {other} " in shown for other in others)


def test_an_argument_is_typed_without_quotes():
    protocol = registry.protocol("deliberation")
    line = "argue 3, about: do(pub) because: serves(pub, beer); serves(pub, beer) & pub => g"
    move = move_of("ann", fields_of(line, protocol), protocol)
    assert (move.to, move.about) == (3, "do(pub)")
    assert move.because == ("serves(pub, beer)", "pub & serves(pub, beer) => g")


def test_everyday_words_make_questions_reasons_and_answers(monkeypatch, tmp_path, capsys):
    class Curious(moot.Strategy):
        def choose(self, dialogue):
            asks = Move(by=self.name, act="question", text="Is it far?")
            return asks if self.name == "ben" and dialogue.is_legal(asks) else None

    monkeypatch.setitem(registry.strategies("deliberation"), "curious", Curious)
    lines = ["propose pizzeria", "ask Does it have vegetarian dishes?"]
    lines += ["support Pizzeria: near; and [cheap]", "wait", "reply yes", "wait"]
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(lines)))
    options = "--strategy", "curious", "--out", str(tmp_path / "t.json")
    assert main(["play", str(DINNER), "--as", "ann", *options]) == 0
    moves = moot.judge(tmp_path / "t.json").moves
    assert [(m.act, m.to, m.text) for m in moves if m.by == "ann" and m.text] == [
        ("question", None, "Does it have vegetarian dishes?"),
        ("support", None, "near; and [cheap]"),
        ("reply", 5, "yes"),
    ]
    assert moves[-1].by == "ann"  # who stayed passed, and so needed no line for this
    assert capsys.readouterr().out.count("Your move") == len(lines)


def test_quit_leaves_although_the_parent_ignores_interrupts():
    terminal = sit_down(
        DINNER, "--as", "ann", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_IGN)
    )
    terminal.expect(PROMPT)
    terminal.sendline("quit")
    terminal.expect(pexpect.EOF)
    terminal.close()
    assert terminal.exitstatus == 130
