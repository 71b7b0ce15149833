"""Files as people save and type them give the result of a clean one."""

import json
import unicodedata

import jsonschema
import pytest
from ruamel.yaml import YAML
from ruamel.yaml.constructor import SafeConstructor

import moot
from moot import registry
from moot.cli import main
from moot.files.schema import file_schema
from tests.runtime.support import DINNER, ROOT, moves_of

EXAMPLES = sorted(
    file for file in (ROOT / "examples").rglob("*.yaml") if "auction" not in file.parts
)
SAMPLES = ["dinner", "dinner.dialogue", "home", "supplier", "purchase", "spanner"]
SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "no final newline": lambda text: text.rstrip().encode(),
    "trailing spaces": lambda text: text.replace("\n", "  \n").encode(),
    "document markers": lambda text: f"---\n{text}...\n".encode(),
    "as json": lambda text: json.dumps(YAML(typ="safe").load(text), indent="\t").encode(
        "utf-8-sig"
    ),
}


def result_of(file):
    return (moot.judge if "dialogue" in file.name else moot.run)(file).to_dict()


@pytest.mark.parametrize("sample", SAMPLES)
def test_however_a_file_is_saved(sample, tmp_path):
    clean = ROOT / "examples" / f"{sample}.yaml"
    expected = result_of(clean)
    for way, save in SAVED.items():
        file = tmp_path / f"{sample}.{'json' if way == 'as json' else 'yaml'}"
        file.write_bytes(save(clean.read_text()))
        assert result_of(file) == expected, way


@pytest.mark.parametrize(
    "changes",
    [
        {"[pizzeria]": "pizzeria"},
        {" => ": "⇒", " & ": " ∧ ", "~": "¬"},
        {"pizzeria & tasty_pizza": "tasty_pizza&pizzeria"},
        {" => ": "\u00a0=>\t"},
        {"      tasty_pizza\n": "      tasty_pizza  # she has tried it\n"},
        {"enjoy_food: 5": 'enjoy_food: "5.0"'},
    ],
)
def test_however_a_scenario_is_typed(changes, tmp_path):
    text = DINNER.read_text()
    for old, new in changes.items():
        assert old in text
        text = text.replace(old, new)
    (file := tmp_path / "s.yaml").write_text(text)
    assert moves_of(moot.run(file)) == moves_of(moot.run(DINNER))


@pytest.mark.parametrize("name", ["no", "1", "007", "1.10", "true", "Zoë", "李雷", "BEN"])
def test_an_agent_keeps_its_name_in_every_kind_of_file(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for source in ("dinner.yaml", "dinner.dialogue.yaml"):
        text = (ROOT / "examples" / source).read_text().replace("cleo", name)
        (tmp_path / source).write_text(unicodedata.normalize("NFD", text))
    verdict = moot.run("dinner.yaml")
    verdict.save("transcript.yaml")
    for judged in (verdict, moot.judge("dinner.dialogue.yaml"), moot.judge("transcript.yaml")):
        assert (judged.dialogue.terms.agents[2], judged.outcome) == (name, "bistro")


def test_terminal_escapes_and_markup_stay_text(tmp_path, capsys):
    scenario = {
        "protocol": "deliberation",
        "goal": "g",
        "agents": {"[red]a": None, "b\u202e": None},
    }
    (file := tmp_path / "\x1b[2J.json").write_text(json.dumps(scenario))
    assert main(["run", str(file), str(file), "--in-process", "--detail"]) == 0
    shown = "".join(capsys.readouterr())
    assert "[red]a ends" in shown
    assert "\x1b" not in shown and "\u202e" not in shown


@pytest.mark.parametrize("protocol", registry.protocol_names())
def test_a_starter_file_runs_to_an_outcome(protocol, tmp_path, capsys):
    file = str(tmp_path / "new.yaml")
    assert main(["new", protocol, "--out", file]) == 0
    assert main(["new", protocol, "--out", file]) == 2
    capsys.readouterr()
    assert main(["run", file, "--in-process", "--json"]) == 0
    out, err = capsys.readouterr()
    assert (json.loads(out)["outcome"] is not None, err) == (True, "")


def test_the_shipped_schema_is_current():
    shipped = json.loads((ROOT / "docs/schemas/scenario.json").read_text())
    assert shipped == file_schema(), "run: moot schema > docs/schemas/scenario.json"


class DatesAsText(SafeConstructor):
    """As editors read YAML 1.2, which has no dates."""


DatesAsText.add_constructor("tag:yaml.org,2002:timestamp", DatesAsText.construct_yaml_str)


def test_the_schema_takes_every_example_and_not_a_typo():
    reader = YAML(typ="safe", pure=True)
    reader.Constructor = DatesAsText
    validator = jsonschema.Draft202012Validator(file_schema())
    for file in EXAMPLES:
        data = json.loads(json.dumps(reader.load(file)))
        assert [error.message for error in validator.iter_errors(data)] == [], file
        assert not validator.is_valid(data | {"setings": {}})
    typo = YAML(typ="safe").load(DINNER.read_text().replace("options", "option"))
    assert not validator.is_valid(typo)
