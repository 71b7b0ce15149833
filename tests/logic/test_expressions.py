"""How expressions are read and written, and the mistakes that a party's own tables show."""

from contextlib import suppress
from random import Random

import pytest

from moot_protocols.logic import read_csv
from moot_protocols.logic.evaluation import check, evaluate
from moot_protocols.logic.expressions import (
    ExpressionError,
    constants_in,
    is_condition,
    read_expression,
    with_optional,
)

TABLES = [
    read_csv(
        "vendor,fit,cost,region,day,start,zoned,ok\n"
        "a,5,10,EU,2027-01-31,2027-03-01 14:00,14:00 CST,yes\n"
        "b,0,on ask,Far East,,2027-03-02 00:00,,no\n",
        "q.csv",
    ),
    read_csv("vendor,qty,unit_price\na,2,1.10\n", "lines.csv"),
    read_csv("from,to\n2027-03-01 14:30,2027-03-01 16:00\n", "calendar.csv"),
]


@pytest.mark.parametrize(
    ("text", "canonical"),
    [
        ("Unit_Price-discount*2.50", "unit_price - discount * 2.5"),
        ("a-(b-c)/(-5)+-(d)", "a - (b - c) / -5 + -d"),
        ("NOT(a≥1 AND b)or(c and 価格≠“x y”)", 'not (a >= 1 and b) or c and 価格 != "x y"'),
        ('SUM(price WHERE kind="eu")>count', 'sum(price where kind = "eu") > count'),
        ("t<2027-03-01T14:00:00Z+120 Minutes", "t < 2027-03-01 14:00 UTC + 2 hours"),
        ('t = 2:00 pm+0100 or d = "14 days"', "t = 14:00+01:00 or d = 2 weeks"),
        ('code = "007" or optional(2fa) = TRUE', 'code = "007" or optional(2fa) = true'),
    ],
)
def test_canonical_form(text, canonical):
    assert str(e := read_expression(text)) == canonical and read_expression(canonical) == e


def test_what_an_expression_holds():
    e = with_optional(read_expression('sum(a + b where c = "x") < 5'), {"b"})
    assert str(e) == 'sum(a + optional(b) where c = "x") < 5'
    assert (e.names, list(constants_in(e))) == ({"a", "b", "c"}, ["x", "5"])
    assert is_condition(e) and not is_condition(e.parts[0])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("summ(x)", 'did you mean "sum"'),
        ("avg(x)", 'did you mean "mean"'),
        ("data_agreement(globex)", "a claim is written as its name alone"),
        ("x == 1", 'compare with "="'),
        ("x = 'eu'", "double quotes"),
        ('x = "eu', "no closing quote"),
        ("a && b", 'write "and"'),
        ("1 < x < 3", "two sides"),
        ("sum(x - mean(x))", r'mean\(x\) is already over rows, and cannot be inside "sum"'),
        ("count(x > 1)", 'a condition follows "where"'),
        ("count(1)", "names no column"),
        ("max(a, b)", "one expression, over rows"),
        ("x < 125,000", "no thousands separator"),
        ("x < 125k", "125k is no number"),
        ("x < €5", "without its currency"),
        ("x < 5 kg", "a number has no unit"),
        ("x < 14:00 CST", "zone is ambiguous, so write an offset"),
        ("x < 25:00", "no such time"),
        ("x < 2027-02-30", "write a date that exists"),
        ("x < 31/03/2027", "YYYY-MM-DD"),
        ("region = far east", 'text needs quotes, as in "far east"'),
        ("", "expected a name or a value but it ends"),
        ("(" * 40 + "x" + ")" * 40, "at most 32 deep"),
        ("not " * 40 + "x", "at most 32 deep"),
        ("x" + " + x" * 101, "at most 100 operators"),
        ("x" * 10_001, "at most 10,000 characters"),
    ],
    ids=lambda value: value[:30],
)
def test_an_error_names_its_cause(text, cause):
    with pytest.raises(ExpressionError, match=cause):
        read_expression(text)


@pytest.mark.parametrize(
    ("text", "as_condition", "cause"),
    [
        ("cost < 5", True, r"not the text \"on ask\" \(cost in q.csv, row 3\)"),
        ("cost != 5", True, r"is compared with the number 5 \(cost in q.csv, row 3\)"),
        ("day < 5", True, "the date 2027-01-31 is compared with the number 5"),
        ("fit < 2 hours", True, "the number 5 is compared with the duration 2 hours"),
        ("day < 14:00", True, "a date is compared with a time of day"),
        ('1 = "one"', True, "the number 1 is compared with the text one"),
        ("day * 2", False, "cannot be applied to the date"),
        ("fit / 0", False, "divided by zero"),
        ("start < 2027-03-01 14:00Z", True, "zone is ambiguous"),
        ("zoned < 14:00", True, "row 2.*zone is ambiguous"),
        ("sum(qty * fit)", False, "fit is in q.csv and qty is in lines.csv"),
        ("sum(qty * rate)", False, "no table here has rate"),
        ("sum(day)", False, "cannot add up a date"),
        ("count(calendar where from < fit)", False, "the time .* is compared with the number"),
        ("region = eu", True, 'write "EU"'),
        ("far_east != region", True, 'write "Far East"'),
        ("fit", True, "fit is a number, where a condition is wanted"),
        ("ok and theirs + 1", True, "where a condition is wanted"),
        ("sum(qty where unit_price)", False, "where a condition is wanted"),
        ("region", False, "a worth needs .* not the text EU"),
        ("theirs > 1", False, "a worth needs .* not a condition"),
    ],
)
def test_a_mistake_that_the_tables_show(text, as_condition, cause):
    with pytest.raises(ExpressionError, match=cause):
        check(read_expression(text), TABLES, as_condition)


@pytest.mark.parametrize(
    "text",
    [
        "ok and ok = true and not claim",
        "region = theirs and theirs + 1 > day and sum(x * y) > 1",
        "10 / fit > 1 and start >= 09:00 and start - day < 6 weeks",
        "count(calendar where from < end and to > start) = count(their_diary where at = start)",
    ],
)
def test_what_the_tables_cannot_show_to_be_wrong_is_let_through(text):
    check(read_expression(text), TABLES, True)


def test_any_text_is_refused_or_reads_back_and_has_results():
    random, read = Random(0), 0
    values = "fit cost region day start ok qty x optional(day) optional(x) calendar from -5 0 2.5"
    operands = [*values.split(), '"eu"', "true", "23:00", "09:00Z", "1 month", "9999-12-31"]
    signs = [*"+-*/<=", "!=", " and ", " or ", " where ", "", ")", ")-"]
    starts = ["", "", "", "", "-", "(", "not ", "sum(", "min(", "mean(", "count("]
    for _ in range(15_000):
        pieces = [random.choice(p) for _ in range(3) for p in (starts, operands, signs)]
        text = " ".join(pieces[: random.choice([2, 5, 8])])
        try:
            e = read_expression(text + ")" * (text.count("(") - text.count(")")))
        except ExpressionError:
            continue
        assert read_expression(str(e)) == e and len(evaluate(e, ["a", "b", "c"], TABLES)) == 3
        with suppress(ExpressionError):
            check(e, TABLES, random.choice([True, False, None]))
        read += 1
    assert read > 3_000
