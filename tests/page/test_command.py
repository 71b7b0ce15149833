import json

import pytest

from moot.cli import main
from tests.page.dialogues import DINNER, EXAMPLES

RUN = ["run", str(EXAMPLES / "dinner.yaml"), "--in-process"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("options", "file", "start"),
    [
        ([], "dinner.dialogue.html", "<!doctype html>"),
        (["--out", "a.SVG"], "a.SVG", "<svg"),
        (["--out", "a.json"], "a.json", '{"AIF"'),
        (["--out", "a.txt", "--format", "fipa"], "a.txt", "(propose"),
    ],
)
def test_the_name_or_the_option_gives_the_format(tmp_path, options, file, start):
    assert main(["report", str(DINNER), *options]) == 0
    assert (tmp_path / file).read_text(encoding="utf-8").startswith(start)


def test_a_format_alone_prints(capsys):
    assert main(["report", str(DINNER), "--format", "aif"]) == 0
    assert json.loads(capsys.readouterr().out)["dialog"]


def test_a_transcript_gives_the_page_that_its_run_gave(tmp_path, capsys):
    assert main([*RUN, "--json", "--out", "t.json", "--report", "run.html"]) == 0
    assert json.loads(capsys.readouterr().out)["outcome"] == "bistro"
    assert main(["report", "t.json", "--private", "--out", "private.html"]) == 0
    assert main(["report", "t.json"]) == 0
    assert (tmp_path / "t.html").read_bytes() == (tmp_path / "run.html").read_bytes()
    assert b"now believes" not in (tmp_path / "private.html").read_bytes()


def test_what_a_strategy_prints_stays_out_of_the_json(tmp_path, capsys):
    (tmp_path / "noisy.py").write_text(
        "import moot\nprint('loaded')\n"
        "class Noisy(moot.Strategy):\n    def setup(self): print('seated')\n"
    )
    assert main([*RUN, "--json", "--strategy=noisy.py:Noisy", "--report=a.html", "--private"]) == 0
    printed = capsys.readouterr()
    assert json.loads(printed.out)["finished"]
    assert "seated" in printed.err


def test_a_refused_dialogue_gets_a_report_and_fails(tmp_path, capsys):
    (tmp_path / "strong.yaml").write_text(DINNER.read_text().replace("weak", "strong"))
    assert main(["report", "strong.yaml"]) == 1
    assert 'move 13 breaks the rule "relevance"' in capsys.readouterr().err
    assert (tmp_path / "strong.html").exists()


def test_moves_left_out_are_mentioned(capsys):
    scenario = str(EXAMPLES / "purchase.yaml")
    assert main(["run", scenario, "--in-process", "--json", "--report", "a.acl"]) == 0
    assert "with a limited audience: see --private" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (["report", str(DINNER), "--out", "a.pdf"], 'unknown ending ".pdf"'),
        (["report", str(DINNER), "--out", "nowhere/a.html"], "no such folder"),
        (["report", "t.json", "--out", "t.json"], "would overwrite the input"),
        (["report", RUN[1]], "this is a scenario"),
        ([*RUN, "--ca-file", "ca.pem"], "--ca-file goes with"),
        ([*RUN, "--private", "--json"], "--private does not go with"),
        ([*RUN, "--as", "bob"], 'unknown agent "bob"'),
        ([*RUN, "--as", "ben", "--json"], "--as does not go with"),
        ([*RUN, "--report", "a.pdf"], "unknown ending"),
        ([*RUN, "--report", "a.json", "--out", "a.json"], "the same file"),
        (["run", RUN[1], RUN[1], "--watch"], "take one scenario"),
    ],
)
def test_bad_usage(tmp_path, capsys, command, message):
    assert main(command) == 2
    printed = capsys.readouterr()
    assert message in printed.err
    assert (printed.out, list(tmp_path.iterdir())) == ("", [])
