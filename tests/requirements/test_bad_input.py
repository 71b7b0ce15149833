"""A mistake in `requires` or `worth` gives the file, the line and the cause."""

import shutil

import pytest

import moot
from moot.cli import main
from tests.requirements.support import VENDORS

FIT, DATE, TOTAL = "fit >= 5", "delivery <= 2027-03-31", "sum(qty * unit_price)"


@pytest.fixture
def file(tmp_path):
    return shutil.copytree(VENDORS.parent, tmp_path / "vendors") / VENDORS.name


def line_of(text, file):
    before, found, _ = file.read_text().partition(text)
    assert found
    return before.count("\n") + 1


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        (FIT, "fitt >= 5", 'unknown name "fitt"; did you mean "fit"'),
        (DATE, "delivry <= 2027-03-31", 'unknown name "delivry"; did you mean "delivery"'),
        ('region = "eu"', "region = eu", 'text needs quotes, so write "eu"'),
        (TOTAL, "sum(qty * delivery)", "one table, but delivery is in .*quotes.csv and qty is in"),
        (TOTAL, "sum(qty * seats)", "one table, but qty is in .*lines.csv and seats is in"),
        (FIT, 'fit = "high"', "the number 9 .* the text high"),
        (FIT, "fit >= 2027-01-01", "the number 9 is compared with the date 2027-01-01"),
        (DATE, "delivery <= 31", "the date 2027-05-15 is compared with the number 31"),
        (DATE, "delivery <= 2027-03-31 14:00 CST", "the time zone is ambiguous"),
        (FIT, "fit + 1", "where a condition is wanted"),
        (FIT, "fit >=", "expected a name or a value"),
        ("worth: fit", "worth: region", "a worth needs a number, a date or a time"),
        ("worth: fit", "worth: fit\n    goals: {cheap: 1}", "`worth` or `goals`"),
    ],
)
def test_a_mistake_gives_the_file_the_line_and_the_cause(right, wrong, cause, file, capsys):
    line = line_of(right, file)
    file.write_text(file.read_text().replace(right, wrong))
    with pytest.raises(moot.BadFile, match=cause) as error:
        moot.load(file)
    assert (error.value.source, error.value.line) == (str(file), line)
    assert main(["run", str(file)]) == 2
    assert f"{file}:{line}: " in capsys.readouterr().err


@pytest.mark.parametrize("veto", ["nobody", "security"])
def test_a_party_without_a_veto_cannot_have_requirements(veto, file):
    file.write_text(f"{file.read_text()}settings: {{veto: {veto}}}\n")
    with pytest.raises(moot.BadFile, match="product has no veto") as error:
        moot.load(file)
    assert error.value.line - line_of("requires:", file) in (0, 1)


def test_under_utility_a_worth_that_would_show_a_secret_is_refused(file):
    file.write_text(file.read_text().replace("worth: fit", "worth: fit\n    secret: fit"))
    assert moot.run(file).outcome == "globex"
    file.write_text(f"{file.read_text()}settings: {{outcome: utility}}\n")
    with pytest.raises(moot.BadFile, match='would show "fit", which is secret') as error:
        moot.load(file)
    assert error.value.line == line_of("worth:", file)


def test_an_expression_is_never_run_as_python(file):
    marker = file.with_name("marker")
    file.write_text(file.read_text().replace(FIT, f'open("{marker}", "w")'))
    with pytest.raises(moot.BadFile, match='"open" is no function'):
        moot.load(file)
    assert not marker.exists()
