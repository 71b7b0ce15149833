"""What expressions come to: examples, and random ones against SQLite."""

import sqlite3
from datetime import date
from fractions import Fraction
from random import Random

import pytest

from moot_protocols.logic import Table, read_csv
from moot_protocols.logic.evaluation import Unknown, as_truth, evaluate, ordinal
from moot_protocols.logic.expressions import Name, read_expression
from moot_protocols.values import term_of

TABLES = [
    read_csv(
        "vendor,fit,cost,region,ok,day,start\n"
        "a,5,0.1,EU,Yes,2027-01-31,2027-03-01 14:00\n"
        "b,,on ask,Far East,no,,2027-03-01 09:00\n",
        "quotes.csv",
    ),
    read_csv(
        "vendor,qty,price,kind,region\na,2,1.10,x,eu\nb,1,,y,us\na,2,1.10,x,\nb,3,2,x,us\n",
        "lines.csv",
    ),
    read_csv("from,to\n" + "2027-03-01 14:30,2027-03-01 16:00\n" * 2, "ann/ann.calendar.csv"),
    read_csv("since,until\n", "leave.csv"),
]


def shown(result):
    return f"{result.cause} {result.column}" if isinstance(result, Unknown) else term_of(result)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("fit", "5, missing fit, missing fit"),
        ("theirs + fit", "unheld theirs, unheld theirs, unheld theirs"),
        ("1 + cost * 3", "1.3, unfit cost, missing cost"),
        ("cost / 3 * 3 = cost", "true, unfit cost, missing cost"),
        ("10 / (fit - 5)", "unfit fit, missing fit, missing fit"),
        ("qty", "2, conflict qty, missing qty"),
        ("region", "EU, conflict region, missing region"),
        ('vendor = " A"', "true, false, missing vendor"),
        ("not ok", "false, true, missing ok"),
        ("ok = true", "true, false, missing ok"),
        ("not cost", "unfit cost, unfit cost, missing cost"),
        ("theirs or ok", "true, unheld theirs, unheld theirs"),
        ("theirs and ok", "unheld theirs, false, unheld theirs"),
        ('start != "soon"', "unfit start, unfit start, missing start"),
        ("sum(qty * price)", "4.4, missing price, missing qty"),
        ('mean(price where kind = "X")', "1.1, 2, missing price"),
        ("max(qty where price > 5)", "missing qty, missing price, missing qty"),
        ("count(qty where qty > 2)", "0, 1, missing qty"),
        ("count(price)", "2, missing price, missing price"),
        ("sum(qty * fit)", "unfit qty, unfit qty, unfit qty"),
        ("min(cost)", "0.1, unfit cost, missing cost"),
        ("min(day)", "2027-01-31, missing day, missing day"),
        ("optional(fit) + optional(theirs)", "5, 0, 0"),
        ("optional(day) != 2027-01-31", "false, true, true"),
        ("not optional(ok)", "false, true, true"),
        ("count(optional(price))", "2, 1, 0"),
        ("sum(qty * optional(price))", "4.4, 6, missing qty"),
        ("sum(optional(qty) * optional(price))", "4.4, 6, 0"),
        ("start <= 2027-03-01 and start = 2027-02-28 + 1 day", "true, true, missing start"),
        ("start > 2027-03-01 or 2027-03-01 != start", "false, false, missing start"),
        ("start > 2027-03-01 00:00 and start > 2027-03-01T00:00:00", "true, true, missing start"),
        ("day > 2027-01-31 09:00", "unfit day, missing day, missing day"),
        ("day <= 2027-01-31 09:00 and day < 2027-02-01 09:00", "true, missing day, missing day"),
        ("count(calendar where from < start + 1 hour and to > start)", "2, 0, missing start"),
        ("count(leave where since < start)", "0, 0, 0"),
        ("count(diary where fit > 9)", "unheld diary, unheld diary, unheld diary"),
    ],
)
def test_results(text, expected):
    assert ", ".join(map(shown, evaluate(read_expression(text), "abc", TABLES))) == expected


def test_a_name_alone_can_be_read_as_a_condition():
    results = evaluate(Name("ok"), "ab", TABLES)
    assert [as_truth(result, "ok") for result in results] == [True, False]


def test_given_results_stand_for_any_part():
    secret = Unknown("end", "secret")
    given = {
        read_expression("theirs < 5"): lambda options: [option == "a" for option in options],
        Name("end"): lambda options: [date(2027, 3, 2), secret],
    }
    assert evaluate(read_expression("not theirs < 5"), "ab", TABLES, given) == [False, True]
    e = read_expression("count(calendar where from < end)")
    assert evaluate(e, "ab", TABLES, given) == [2, secret]


@pytest.mark.parametrize(
    "cells",
    [
        ["-1", "0.5", "2"],
        ["2027-03-01", "2027-03-01 00:01", "2027-03-02"],
        ["2027-03-01 14:00+02:00", "2027-03-01 13:00Z"],
        ["09:00", "2:00 PM"],
        ["90 minutes", "4 weeks", "1 month", "1 year"],
    ],
)
def test_a_minus_sign_reverses_any_order(cells):
    table = Table.from_rows({"k": f"k{n}", "x": cell} for n, cell in enumerate(cells))
    for text, reverse in (("x", False), ("-x", True)):
        ranks = list(map(ordinal, evaluate(read_expression(text), table.keys, [table])))
        assert ranks == sorted(set(ranks), reverse=reverse)


def amount(random, depth, names):
    """An expression, with the same in SQL, whose NULL has the logic of an unknown."""
    if depth and random.random() < 0.6:
        (a, x), (b, y) = (amount(random, depth - 1, names) for _ in range(2))
        sign = random.choice("+-*/")
        if sign == "/":  # by a power of two, so that floats are exact
            b, y = random.choice([("4", "4.0"), ("0", "0.0")])
        return f"({a} {sign} {b})", f"({x} {sign} {y})"
    name = random.choice(names)
    leaves = [(name, name), (f"optional({name})", f"coalesce({name}, 0)"), ("2", "2")]
    if names == "pq" and random.random() < 0.5:
        return aggregate(random)
    return random.choice(leaves)


def condition(random, depth, names):
    if depth and random.random() < 0.6:
        (a, x), (b, y) = (condition(random, depth - 1, names) for _ in range(2))
        sign = random.choice(["and", "or", "and not"])
    else:
        (a, x), (b, y) = (amount(random, 1, names) for _ in range(2))
        sign = random.choice(["<", "<=", "=", "!="])
    return f"({a} {sign} {b})", f"({x} {sign} {y})"


def aggregate(random):
    function = random.choice(["sum", "min", "max", "count", "whole"])
    if function == "whole":
        where, test = condition(random, 1, "xyp")
        sql = f"SELECT iif(count(t) = count(*), total(t), NULL) FROM (SELECT {test} t FROM lines)"
        return f"count(lines where {where})", f"({sql})"
    (a, x), (where, test) = amount(random, 1, "xy"), condition(random, 1, "xy")
    first, its_sql = random.choice([("x", "x"), ("optional(x)", "coalesce(x, 0)")])
    a, x = f"{first} + {a}", f"{its_sql} + {x}"
    of_none = "0" if a.count("optional") == a.count("x") + a.count("y") else "NULL"
    result = f"coalesce({function}({x}) FILTER (WHERE {test}), {of_none})"
    sql = (
        f"SELECT CASE WHEN count(*) = 0 THEN {of_none} "
        f"WHEN max({test} IS NULL OR {test} AND {x} IS NULL) THEN NULL ELSE {result} END "
        "FROM lines WHERE lines.k = options.k"
    )
    return f"{function}({a} where {where})", f"({sql})"


@pytest.mark.parametrize("seed", range(10))
def test_random_expressions_agree_with_sqlite(seed):
    random, options = Random(seed), list("abcdef")
    cells = [0, 1, 2, 3, -2, 0.25, 1.5, 2.0] * 2 + [None] * (seed % 3)
    quotes = [(k, *random.choices(cells, k=2)) for k in random.sample(options, 6 - seed % 2)]
    lines = [(random.choice(options), *random.choices(cells, k=2)) for _ in range(12)]
    database, tables = sqlite3.connect(":memory:"), []
    for name, headings, rows in (("quotes", "kpq", quotes), ("lines", "kxy", lines)):
        database.execute(f"CREATE TABLE {name} ({', '.join(headings)})")
        database.executemany(f"INSERT INTO {name} VALUES (?, ?, ?)", rows)
        tables.append(Table.from_rows((dict(zip(headings, r, strict=True)) for r in rows), name))
    database.execute("CREATE TABLE options (k)")
    database.executemany("INSERT INTO options VALUES (?)", options)
    for _ in range(60):
        text, sql = random.choice([amount, condition])(random, 2, "pq")
        if sum(map(text.count, "+-*/<=")) < 60:
            query = f"SELECT {sql} FROM options LEFT JOIN quotes USING (k) ORDER BY options.k"
            results = evaluate(e := read_expression(text), options, tables)
            found = [None if isinstance(r, Unknown) else Fraction(r) for r in results]
            assert found == [row[0] for row in database.execute(query)], text
            assert evaluate(e, options[2:3], tables) == results[2:3]
    database.close()
