"""The verdict's table of options, in a terminal and in exports."""

import io
import json

import pytest
from rich.console import Console

import moot
from moot.display.terminal import Terminal
from tests.page.dialogues import EXAMPLES

VENDORS = EXAMPLES / "vendors" / "vendors.yaml"


@pytest.fixture(scope="module")
def verdict():
    return moot.run(VENDORS)


def test_a_line_that_counts_further_options_is_no_row():
    rows = [{"name": f"a rather long name {n}", "size": n} for n in range(40)]
    ann = {"options": {"table": rows}, "tables": [rows]}
    ben = {"tables": [rows], "requires": {"tiny": "size < 0"}}
    agents = {"ann": ann, "ben": ben}
    verdict = moot.run({"protocol": "deliberation", "question": "Which?", "agents": agents})
    *_, table, last = verdict.overview()
    assert (len(table.rows), last) == (30, "And 10 more ruled out.")


def test_it_keeps_its_columns_in_a_narrow_terminal(verdict):
    console = Console(file=io.StringIO(), width=80, force_terminal=True, color_system=None)
    Terminal(console).verdict(verdict)
    lines = console.file.getvalue().partition("Outcome: ")[2].splitlines()
    says = next(line for line in lines if "Says" in line).index("Says")
    acme = next(line for line in lines if "acme" in line)
    assert acme.index("finance") == says and max(map(len, lines)) <= 80


def test_a_party_s_figures_are_only_in_its_own_view(verdict):
    assert "110000 for acme" in verdict.export("html", private=True, seen_by="finance")
    assert "110000" not in verdict.export("html", private=True, seen_by="product")
    assert "110000" not in verdict.export("html")


def test_each_export_has_the_decision(verdict):
    assert "within budget" in str(json.loads(verdict.export("aif")))
    assert len(verdict.export("fipa").splitlines()) == len(verdict.moves)
    assert "globex" in verdict.export("svg")
