import re
from dataclasses import replace
from pathlib import Path
from typing import get_args

import pytest

from moot import cli, registry
from moot.display.reference import Reference
from moot_protocols.declaration import Kind

PAGES = Path(__file__).parents[2] / "docs" / "reference"


@pytest.mark.parametrize("name", registry.protocol_names())
def test_the_page_is_current(name, tmp_path):
    assert cli.main(["protocols", name, "--write", str(tmp_path)]) == 0
    fresh, kept = ((folder / f"{name}.md").read_text("utf-8") for folder in (tmp_path, PAGES))
    assert kept == fresh, "run `moot protocols --write docs/reference`"
    assert not re.search(r" or +[|)]", fresh), "a key's type ends in mid-phrase"


@pytest.mark.parametrize("name", registry.protocol_names())
def test_the_command_prints_every_act_and_rule(name, capsys):
    assert cli.main(["protocols", name]) == 0
    shown, protocol = capsys.readouterr().out, registry.protocol(name)
    for act in protocol.acts:
        assert act.meaning in shown
        for rule in (*protocol.rules, *protocol.rules_for(act.name)):
            assert rule.text and rule.text in shown
    assert all(f"{kind.capitalize()} rules" in shown for kind in get_args(Kind))


def test_the_list_names_every_protocol(capsys):
    assert cli.main(["protocols"]) == 0
    assert re.findall(r"^(\w+)  ", capsys.readouterr().out, re.M) == registry.protocol_names()


def test_an_unknown_name_draws_a_hint(capsys):
    assert cli.main(["protocols", "purchse"]) == 2
    assert 'did you mean "purchase"' in capsys.readouterr().err


def test_a_folder_that_cannot_be_written_is_named(tmp_path, capsys):
    (tmp_path / "file").touch()
    assert cli.main(["protocols", "purchase", "--write", str(tmp_path / "file")]) == 2
    assert "File exists" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("stages", "arrows"),
    [
        ({"a": ["b"], "b": ["a", "c"], "c": []}, ["s0 s1", "s1 s0", "s1 s2"]),
        ({"a": ["b", "c"], "b": ["c"], "c": []}, ["s0 s1", "s1 s2"]),
    ],
)
def test_the_diagram_draws_every_step_or_says_which_it_leaves_out(stages, arrows):
    page = Reference(replace(registry.protocol("purchase"), stages=stages)).markdown()
    assert [" ".join(pair) for pair in re.findall(r"(s\d) --> (s\d)", page)] == arrows
    assert ("skip ahead" in page) == (len(arrows) < sum(map(len, stages.values())))
