"""`moot study`."""

import csv
import json
import sys

import pexpect
import pytest

from moot.cli import main
from tests.studies.helpers import DINNER, WALK


def moot_study(*arguments):
    return main(["study", *map(str, arguments), "--workers", "1"])


def test_one_command_gives_the_table_the_csv_and_the_plot(tmp_path, capsys):
    runs, plot = tmp_path / "runs.csv", tmp_path / "plot.svg"
    design = "-n 2 --set agents=2 --strategy vote-only,default --vary attitude=cautious,sceptical"
    assert moot_study("arguing", *design.split(), "--csv", runs, "--plot", plot) == 0
    out, err = capsys.readouterr()
    assert "2 scenarios, 16 dialogues, agents=2" in out
    assert "Difference from vote-only" in out
    assert err == ""
    rows = list(csv.DictReader(runs.read_text().splitlines()))
    assert len({(row["strategy"], row["attitude"], row["knowledge"]) for row in rows}) == 8
    assert "pooled, sceptical" in plot.read_text()


@pytest.mark.parametrize(
    ("option", "values"),
    [
        (f"{WALK}=0:0.3:0.1", [0, 0.1, 0.2, 0.3]),
        (f"{WALK}=3:-3:-3", [3, 0, -3]),
        ("relevance=weak, none", ["weak", "none"]),
        ("vouching=true,false", [True, False]),
        ('options=["pub"],["pub","bistro"]', [["pub"], ["pub", "bistro"]]),
    ],
)
def test_values_to_vary(option, values, capsys):
    assert moot_study(DINNER, "--vary", option, "--no-rotate", "--json") == 0
    conditions = json.loads(capsys.readouterr().out)["conditions"]
    assert [value for c in conditions for value in c["values"].values()] == values


def test_failures_are_summed_up_and_give_status_1(tmp_path, capsys):
    (tmp_path / "bad.py").write_text(
        "import moot\nclass Bad(moot.Strategy):\n  def choose(self, dialogue): 1 / 0\n"
    )
    strategies = f"default,{tmp_path}/bad.py:Bad"
    assert moot_study(DINNER, "--strategy", strategies, "--plot", tmp_path / "plot.svg") == 1
    out, err = capsys.readouterr()
    assert "0 of 3" in out
    assert "3 of 3" in out
    assert "3 dialogues failed" in err
    assert "bad.py:3" in err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--plot plot.jpg", ".svg, .png"),
        ("--csv nowhere/runs.csv", "no such folder"),
        ("--csv a.csv --summary a.csv", "two outputs"),
        ("--vary attitude", "takes KEY=VALUE"),
        ("--vary shared=0:1:0", "STEP must lead"),
        ("--vary shared=0:1:1e-9", "at most 10,000 steps"),
        ("--set agents=2 --set agents=3", "twice"),
    ],
)
def test_bad_usage(arguments, message, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert moot_study("deliberation", *arguments.split()) == 2
    assert message in capsys.readouterr().err


def test_a_bad_file_in_a_folder_is_named_with_its_line(tmp_path, capsys):
    (tmp_path / "bad.yaml").write_text(DINNER.read_text().replace("goal:", "gaol:"))
    assert moot_study(tmp_path) == 2
    assert "bad.yaml:3: " in capsys.readouterr().err


def test_with_no_subject_it_lists_what_there_is(capsys):
    assert moot_study() == 0
    out = capsys.readouterr().out
    assert all(text in out for text in ("arguing", "scattered(agents=4", "pareto", "vote-only"))
    assert "key        knowledge: Leave each agent its `own` beliefs" in out


def test_a_terminal_shows_progress():
    arguments = ["-m", "moot", "study", str(DINNER), "--workers", "1"]
    screen = pexpect.spawn(sys.executable, arguments, encoding="utf-8", timeout=60)
    screen.expect(r"3 dialogues .*100%")
    screen.expect("as written")
    screen.expect(pexpect.EOF)
