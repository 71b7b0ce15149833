"""A rule's name never carries a secret out of the brief that defines the rule."""

from pathlib import Path

import pytest

import moot
from moot.cli import main
from moot.files.parties import read_agent_file
from tests.runtime.support import ROOT

BEN = """\
  ben:
    options: [metro]
    goals: {arrive: 5}
    secret: overdrawn
    beliefs: |
      metro => arrive
      overdrawn
      broke: taxi & overdrawn => ~arrive
"""
BY_NAME = f"""\
protocol: deliberation
goal: arrive
agents:
  ann:
    options: [taxi]
    goals: {{arrive: 5}}
    beliefs: |
      taxi => arrive
      free_ride
      free_ride => ~broke
{BEN}"""
IN_ORDER = f"""\
protocol: deliberation
goal: arrive
settings: {{strength: last-link, order: [[broke, quick]]}}
agents:
  ann:
    options: [taxi]
    goals: {{arrive: 5}}
    beliefs: |
      quick: taxi => arrive
{BEN}"""
UNUSED = BY_NAME.replace("      free_ride => ~broke\n", "")
RULE = "broke: taxi & overdrawn => ~arrive"
BARGAINING = """\
protocol: bargaining
issues: {price: [1, 2]}
agents:
  ann:
    utility: {price: {1: 1, 2: 0}}
    USE
  ben:
    utility: {price: {1: 0, 2: 1}}
    secret: overdrawn
    beliefs: ["broke: overdrawn => hurried"]
"""
EXCHANGE = """\
protocol: exchange
agents:
  ann:
    thinks_other_has: [saw, broke]
  ben:
    secret: overdrawn
    has: ["broke: overdrawn & saw -> shelf"]
"""
LEAKS = {
    "a belief": (BY_NAME, 10, "ann's brief"),
    "the order": (IN_ORDER, 3, "the public terms"),
    "agreed": (UNUSED + "agreed:\n  - sunny\n  - ~broke\n", 20, "the public terms"),
    "a goal": (UNUSED.replace("{arrive: 5}", "{~broke: 5}", 1), 6, "ann's brief"),
    "a secret": (UNUSED.replace("options: [taxi]", "secret: broke"), 5, "ann's brief"),
    "a named rule": (BY_NAME.replace("free_ride =>", "mine: free_ride =>"), 10, "ann's brief"),
    "an argument": (BY_NAME.replace("& overdrawn", "& is(overdrawn)"), 10, "ann's brief"),
    "through a name": (
        BY_NAME.replace(RULE, "broke: rich => ~inner\n      inner: overdrawn => poor"),
        10,
        "ann's brief",
    ),
    "a secret name": (
        UNUSED.replace("secret: overdrawn", "secret: broke") + "agreed: ~broke\n",
        18,
        "the public terms",
    ),
    "exchange": (EXCHANGE, 4, "ann's brief"),
    **{
        f"bargaining {use}": (BARGAINING.replace("USE", use), 6, "ann's brief")
        for use in ("secret: [2 years, broke]", "questions: broke", "when: {~broke: {}}")
    },
}
SOUND = {
    "used by its owner": UNUSED + "      rich => ~broke\n",
    "no secret in the rule": BY_NAME.replace("taxi & overdrawn", "taxi & late"),
    "defined by both": BY_NAME.replace("      free_ride\n", f"      {RULE}\n"),
    "defined in the terms too": BY_NAME + f'agreed: ["{RULE}"]\n',
    "only the user's secret": BY_NAME.replace("    secret: overdrawn\n", "").replace(
        "options: [taxi]", "secret: overdrawn"
    ),
    "an argument of that spelling": BY_NAME.replace("~broke", "~is(broke)"),
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("case", LEAKS)
def test_a_leak_is_refused_at_the_use(case):
    text, line, reach = LEAKS[case]
    Path("s.yaml").write_text(text)
    with pytest.raises(moot.BadFile, match='"broke" stands for a rule in ben\'s brief') as caught:
        moot.load("s.yaml")
    assert caught.value.line == line
    assert f"into {reach}; remove the name here" in caught.value.cause


@pytest.mark.parametrize("case", SOUND)
def test_a_name_that_leaks_nothing_is_written_out(case):
    Path("s.yaml").write_text(SOUND[case])
    briefs = moot.load("s.yaml").briefs.values()
    assert not any("~broke" in belief for brief in briefs for belief in brief.beliefs)


@pytest.mark.parametrize("text", [BY_NAME, IN_ORDER], ids=["by name", "in order"])
@pytest.mark.parametrize("command", ["run", "split", "play", "study"])
def test_every_command_refuses_and_writes_nothing(command, text, capsys):
    Path("s.yaml").write_text(text)
    assert main([command, "s.yaml"]) == 2
    assert 'would copy the secret "overdrawn"' in capsys.readouterr().err
    assert [file.name for file in Path().iterdir()] == ["s.yaml"]


def test_the_terms_in_an_agents_file_may_not_use_the_name_of_its_secret_rule():
    main(["split", str(ROOT / "examples" / "dinner.yaml")])
    public = Path("terms.yaml").read_text()
    own = f'agent: ben\nbrief:\n  secret: overdrawn\n  beliefs: ["{RULE}", ~broke]\n'
    Path("ben.yaml").write_text(public + own)
    assert read_agent_file("ben.yaml").brief.secret == ("overdrawn",)
    Path("ben.yaml").write_text(text := public + own + "agreed: ~broke\n")
    with pytest.raises(moot.BadFile, match='"overdrawn" into the public terms') as caught:
        read_agent_file("ben.yaml")
    assert caught.value.line == text.count("\n")
