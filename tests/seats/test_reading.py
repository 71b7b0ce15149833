"""How a seat's moves are read and checked, whoever writes them."""

import io

import pytest

import moot
from moot import registry
from moot.cli import main
from moot.seats.loose import tidied
from moot.seats.typed import fields_of
from moot_agents import Brief
from tests.seats.support import HIRING

DELIBERATION = registry.protocol("deliberation")
SECRETIVE = """
protocol: deliberation
goal: fun
agents:
  ann: {secret: [sponsor_leaving, "budget(1200)"], beliefs: [sponsor_leaving, "budget(1200)"]}
  ben: {options: park, beliefs: [park => fun]}
"""


def played(lines, file, seat, monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(lines)))
    main(["play", str(file), "--as", seat])
    return " ".join(capsys.readouterr().out.split())


@pytest.mark.parametrize(
    ("line", "fields"),
    [
        ('propose "Hire Sam"', {"about": '"Hire Sam"'}),
        ('tell "A; b" => "C d"; ~"E f"', {"because": ['"A; b" => "C d"', '~"E f"']}),
        ("""propose '"Hire Sam"' say: "Do it" """, {"about": '"Hire Sam"', "say": "Do it"}),
        ("propose a" + " " * 100_000 + "b", {"about": "a" + " " * 100_000 + "b"}),
    ],
    ids=["sentence", "list", "quoted twice", "a long run of spaces"],
)
def test_a_typed_line(line, fields):
    read = fields_of(line, DELIBERATION, ["about", "because"])
    assert read == {"act": line.split()[0], **fields}


def test_a_person_proposes_a_sentence(monkeypatch, capsys):
    shown = played(['propose "Hire Kim"'], HIRING, "manager", monkeypatch, capsys)
    assert "1 manager proposes Hire Kim" in shown


def test_a_person_s_sentence_may_not_hold_a_secret(tmp_path, monkeypatch, capsys):
    (file := tmp_path / "party.yaml").write_text(SECRETIVE)
    lines = ['propose "Stay in, with the sponsor leaving"', 'propose "Stay in"']
    shown = played(lines, file, "ann", monkeypatch, capsys)
    assert "secret" in shown and "1 ann proposes Stay in." in shown


def test_a_key_with_a_semicolon_stays_one_key():
    assert list(tidied({"scores": {"Hire; train": 1}}, ["scores"])["scores"].values()) == [1]


@pytest.mark.parametrize(
    "text", ["我们下个月就要破产了。", "At most 1.200 euros", "1 200", "1'200", "1,200.00"]
)
def test_a_secret_is_found_however_its_words_are_spaced(text):
    brief = Brief(secret=["破产", "1200"])
    assert not brief.may_write(text)
    assert brief.may_write("我们下个月搬家。 12 000 euros")


def test_a_refusal_does_not_show_whether_a_guess_was_right(endpoint, tmp_path):
    (file := tmp_path / "party.yaml").write_text(SECRETIVE)
    refusals = []
    for guess in (1200, 1300):
        endpoint.requests.clear()
        endpoint.script = [{"act": "tell", "because": [f"x(?a) & ?a > {guess} => y"]}]
        moot.run(file, strategies={"ann": moot.llm(endpoint.url, "mock")})
        refusals.append(endpoint.prompt(1).replace(str(guess), "N"))
    assert refusals[0] == refusals[1] and "relevan" in refusals[0]
