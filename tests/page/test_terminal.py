import io

import pytest
from rich.console import Console

import moot
from moot.display.terminal import Terminal
from tests.page.dialogues import deliberation, long_deliberation


def shown(verdict, encoding="utf-8", tty=False):
    file = io.TextIOWrapper(io.BytesIO(), encoding=encoding)
    Terminal(Console(file=file, force_terminal=tty, width=120), detail=True).verdict(verdict)
    file.seek(0)
    return file.read()


@pytest.mark.parametrize("tty", [False, True])
@pytest.mark.parametrize(("encoding", "letter"), [("utf-8", "é"), ("ascii", "\\xe9")])
def test_names_stay_text_in_trees_tables_and_explanation(tty, encoding, letter):
    name = "[red]é\u202e"
    verdict = deliberation(
        ("ann", "propose", None, "zoo"),
        (name, "reject", 1),
        (name, "propose", None, "park"),
        (name, "prefer", None, ["park", "zoo"]),
        agents=("ann", name),
    )
    assert shown(verdict, encoding, tty).count(f"[red]{letter}\\u202e") == 8


def test_the_outcome_does_not_scroll_away():
    verdict = long_deliberation(seed=1, length=300)
    assert shown(verdict).splitlines()[-1] == verdict.headline()


def test_a_list_that_several_hearers_gain_is_printed_once():
    ann = {"options": "a", "goals": {"g": 1}, "beliefs": ["a & sunny => g", "sunny"]}
    scenario = {
        "protocol": "deliberation",
        "goal": "g",
        "agents": {"ann": ann, "ben": {}, "cy": {}},
    }
    console = Console(file=io.StringIO())
    moot.run(scenario, observer=Terminal(console, formal=True, detail=True))
    gains = [line.strip() for line in console.file.getvalue().splitlines() if " now bel" in line]
    assert gains == ["+ ben now believes sunny; a & sunny => g", "+ cy now believes the same"]
