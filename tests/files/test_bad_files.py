"""A bad file names its line and cause, and a file past a limit is refused within a cap."""

import json
import resource

import pytest

import moot
from moot.cli import main
from tests.runtime.support import DINNER, command

SCENARIO = """\
protocol: deliberation
goal: g
agents:
  ann:
    options: [o]
    goals: {g: 1}
    beliefs: |
      p

      # a comment
      o & p => g
  ben:
"""
DIALOGUE = """\
protocol: deliberation
goal: g
agents: [ann, ben]
moves:
  - {by: ann, act: propose, about: o}
  - {by: ann, act: skip}
"""


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("deliberation", "deliberaton", 1, 'did you mean "deliberation"?'),
        ("protocol:", "protocl:", 1, 'did you mean "protocol"?'),
        ("goal: g", "gaol: g", 2, 'unknown key "gaol"; did you mean "goal"?'),
        ("options", "option", 5, 'did you mean "options"?'),
        ("{g: 1}", "{g: high}", 6, "should be a number, not 'high'"),
        ("{g: 1}", "{g: .nan}", 6, "number"),
        ("=> g", "= > g", 11, 'the arrows are "=>"'),
        ("=> g", "--> g", 11, 'the arrows are "=>"'),
        ("o & p", "o, p", 11, 'join conditions with "&"'),
        ("      p\n", "      !p\n", 8, 'negate with "~"'),
        ("  ben:", "  ann:", 12, '"ann" is given twice; the first is on line 4'),
        ("  ben:\n", "", 3, "2 to 200 agents"),
        ("    options", "\toptions", 5, "tab"),
        ("[o]", "[o", 6, "not valid YAML"),
        ("  ben:", "  ben: {attitude: skeptical}", 12, 'did you mean "sceptical"?'),
        ("  ben:", "  ben: {strategy: 'evil.py:Name'}", 12, "give your own with --strategy"),
        ("  ben:", '  "b\\e[2Jen":', 3, "control character"),
        ("goal: g", "goal: g\nsettings: {max_moves: 0}", 3, "greater than or equal to 1"),
        ("goal: g", "goal:\u00a0g", 3, "line 2 has a non-breaking space"),
        ("goal: g", "goal: g\n---", 3, "one document"),
        ("{g: 1}", "{g: 1,500}", 6, "if 1,500 is one number, write it with no comma"),
        ("{g: 1}", "\n      g: 0,5", 7, "if 0,5 is one number"),
        ("goal: g", 'goal: "We win"', 2, """one pair of quotes, so write '"We win"'"""),
        ("    options", "    notes: Rule: be brief\n    options", 5, 'has ": " in quotes'),
        ("goal: g", "goal: g\nwords:\n  g: *we* win", 4, 'starts with "*" in quotes'),
        ("goal: g", 'goal: g\nwords:\n  g: "we" win', 4, "put all of it in '...'"),
    ],
)
def test_a_bad_scenario(tmp_path, capsys, old, new, line, cause):
    (file := tmp_path / "s.yaml").write_text(SCENARIO.replace(old, new))
    assert main(["run", str(file), "--in-process"]) == 2
    out, err = capsys.readouterr()
    assert err.startswith(f"{file}:{line}: ")
    assert cause in err
    assert out == ""


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("act: skip", "act: skip, to: 1", 6, 'skip takes no "to"'),
        (", about: o", "", 5, 'propose needs "about"'),
        ("act: skip", "act: skipp", 6, 'did you mean "skip"?'),
        ("{by: ann, act: skip", "{id: 5, by: ann, act: skip", 6, "this is move 2"),
        ("moves:", "move:", 4, 'did you mean "moves"?'),
    ],
)
def test_a_bad_dialogue(tmp_path, old, new, line, cause):
    (file := tmp_path / "d.yaml").write_text(DIALOGUE.replace(old, new))
    with pytest.raises(moot.BadFile) as raised:
        moot.judge(file)
    assert raised.value.line == line
    assert cause in raised.value.cause


def test_json_errors_name_their_line_too(tmp_path):
    text = json.dumps(moot.load(DINNER).written() | {"words": {}}, indent=1)
    line = next(n for n, row in enumerate(text.splitlines(), 1) if '"tasty_pizza"' in row)
    for new in ('"tasty pizza"', '"tasty_pizza" 1'):
        (file := tmp_path / "s.json").write_text(text.replace('"tasty_pizza"', new))
        with pytest.raises(moot.BadFile) as raised:
            moot.load(file)
        assert raised.value.line == line
    file.write_text(text.replace('"goal":', '"goal": "x",\n "goal":'))
    with pytest.raises(moot.BadFile, match="given twice"):
        moot.load(file)


def test_the_wrong_kind_of_file_names_the_right_command(tmp_path):
    (file := tmp_path / "d.yaml").write_text(DIALOGUE)
    with pytest.raises(moot.BadFile, match="moot judge"):
        moot.run(file)
    with pytest.raises(moot.BadFile, match="moot run"):
        moot.judge(DINNER)


def test_an_illegal_move_names_its_line_and_rule(tmp_path, capsys):
    (file := tmp_path / "d.yaml").write_text(DIALOGUE + "  - {by: ann, act: skip}\n")
    assert main(["judge", str(file), "--json"]) == 1
    out, err = capsys.readouterr()
    assert json.loads(out)["refused"] == {"move": 3, "rule": "turn", "reason": "it is ben's turn."}
    assert err == f'{file}:7: move 3 (ann: skip) breaks the rule "turn":\n  it is ben\'s turn.\n'


def test_a_file_that_fails_does_not_stop_the_rest(tmp_path, capsys):
    files = [str(DINNER), str(tmp_path / "missing.yaml"), str(DINNER)]
    assert main(["run", *files, "--in-process", "--json"]) == 2
    results = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [result["outcome"] for result in results] == ["bistro", None, "bistro"]
    assert "no such file" in results[1]["error"]


def test_a_likely_typo_draws_a_hint_and_the_run_goes_on(tmp_path, capsys):
    (file := tmp_path / "s.yaml").write_text(DINNER.read_text().replace("good_beer:", "good_bear:"))
    assert main(["run", str(file), "--in-process"]) == 0
    assert 'goal "good_bear"; did you mean "good_beer"?' in capsys.readouterr().err


ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
NAMES = [f"r{n + 1}: r{n} & ~r{n} => r{n}" for n in range(30)]
HOSTILE = {
    "aliases.yaml": (ALIASES, "aliases expand"),
    "circle.yaml": ("a: &a [*a]", "nest at most"),
    "deep.yaml": ("a: " + "[" * 100_000, "nest at most"),
    "escape.yaml": ('goal: "\\UFFFFFFFF"', "out of range"),
    "version.yaml": ("%YAML 1.3\n---\ngoal: g", "out of range"),
    "deep.json": ("[" * 1_000_000, "too deep"),
    "large.yaml": ("a: 1\n" * 1_000_000, "the limit is 2 MB"),
    "digits.json": ('{"goal": ' + "1" * 100_000 + "}", "too long"),
    "brackets.yaml": (SCENARIO.replace("o & p", "(" * 4000), "brackets nest"),
    "formula.yaml": (SCENARIO.replace("o & p", "p & " * 100_000), "at most 10,000 characters"),
    "names.yaml": (SCENARIO.replace("  ben:", f"  ben: {{beliefs: {NAMES}}}"), "10,000 characters"),
}


def test_files_past_a_limit_are_refused_under_a_cap_on_memory_and_time(tmp_path):
    for name, (text, _) in HOSTILE.items():
        (tmp_path / name).write_text(text)

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (600_000_000,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    result = command("run", "--in-process", "--json", *HOSTILE, cwd=tmp_path, preexec_fn=cap)
    errors = [json.loads(line)["error"] for line in result.stdout.splitlines()]
    assert result.returncode == 2
    for error, (_, cause) in zip(errors, HOSTILE.values(), strict=True):
        assert cause in error
