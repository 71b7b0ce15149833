"""Times and durations, in cells, in rules and from Python."""

from datetime import UTC, datetime, time, timedelta, timezone

import pytest

from moot_protocols.logic import GroundingError, Table, Theory, parse, read_csv
from moot_protocols.values import plain, term_of


def holds(test):
    return Theory(["a", parse(f"a & {test} => yes")]).justifies("yes")


@pytest.mark.parametrize(
    "test",
    [
        "2027-01-31 + 1 month = 2027-02-28",
        "2028-02-29 - 1 year = 2027-02-28",
        "2027-03-01 23:00 + 90 minutes = 2027-03-02 00:30",
        "2027-03-01 + 2 hours > 2027-03-01",
        "2027-03-01 14:00 - 2027-03-01 12:30 = 1.5 hours",
        "2027-03-15 - 2027-03-01 = 14 & 2027-03-15 - 2027-03-01 + 1 > 2 weeks",
        "2027-03-01 14:00+01:00 = 2027-03-01T13:00Z",
        "2027-03-01 14:00 > 09:00 & 2027-03-01 14:00+01:00 = 13:00 UTC",
        "14:00 + 2 * 45 minutes = 3:30 PM & 17:00 - 09:00 = 1 day / 3",
        "90 minutes / 1 hour = 1.5 & -2 hours < 0 days",
        "3 months > 6 weeks & 1 year > 364 days",
        '14:00 != "noon" & 2 hours != 02:00',
    ],
)
def test_comparisons(test):
    assert holds(test)


@pytest.mark.parametrize(
    ("value", "test", "cause"),
    [
        ("14:00", "?x < 15:00Z", "zone is ambiguous"),
        ("2027-03-01 14:00", "?x = 2027-03-01 14:00Z", "zone is ambiguous"),
        ("23:00", "?x + 2 hours < 17:00", "gives no time of day"),
        ("30 days", "?x < 1 month", "depends on the length of a month"),
        ("60", "?x < 90 minutes", "the number 60 is compared with the duration"),
    ],
)
def test_what_has_no_answer(value, test, cause):
    with pytest.raises(GroundingError, match=cause):
        Theory([parse(f"p({value})"), parse(f"p(?x) & {test} => yes")]).justifies("yes")


def test_one_moment_under_two_offsets_is_the_same():
    formulas = "p(14:00+01:00, 13:00Z)", "p(?a, ?b) & ?a = ?b => same"
    assert Theory(map(parse, formulas)).justifies("same")


def test_a_record_keeps_its_spelling():
    assert parse('p("14 days")') == parse("p(14 days)") == 'p("2 weeks")'
    rule = parse('p(?x) & ?x = "14 days" => yes', True)
    assert Theory([parse('p("14 days")', True), rule]).justifies("yes")


def test_cells():
    cells = ["13/04/2027 9:05", "01/04/2027 2:00 PM", "1 Mar 2027 12:00 am", "2027-03-01T14:00:00Z"]
    table = read_csv("k,v\n" + "".join(f"a,{cell}\n" for cell in [*cells, "120 Minutes", "3:75"]))
    assert table.columns["v"] == [
        *['"2027-04-13 09:05"', '"2027-04-01 14:00"', "2027-03-01", '"2027-03-01 14:00 UTC"'],
        *['"2 hours"', '"3:75"'],
    ]


@pytest.mark.parametrize(
    "value",
    [
        datetime(2027, 3, 1, 14),
        datetime(2027, 3, 1, tzinfo=UTC),
        datetime(2027, 3, 1, 1, 2, 3, 40, timezone(timedelta(hours=-5.5))),
        time(0),
        timedelta(0),
        timedelta(days=-1, seconds=0.5),
    ],
    ids=str,
)
def test_python_values_come_back(value):
    table = Table.from_rows(Table.from_rows([{"k": "a", "v": value}]).rows())
    assert table.columns["v"] == [term_of(value)] and plain(term_of(value)) == value
