"""What people write without a second thought gives the right winner, a hint or a refusal."""

import pytest

import moot
from moot_protocols.logic import read_csv
from tests.requirements.support import buyer, scenario, table

REFERENCES = {"references": [{"vendor": "birch", "client": client} for client in "xy"]}


def asking(condition, optional=(), **holder):
    return scenario(buyer=buyer(requires={"ok": condition}, optional=optional), holder=holder)


def hints(data):
    return "\n".join(hint for _, hint in moot.load(data).hints())


def test_a_vendor_with_no_quote_is_not_free_because_its_discount_is_optional():
    lines = [{"vendor": "birch", "qty": 1, "price": 80, "discount": None}]
    data = asking("sum(qty * price - discount) <= 90", ["discount"], tables=[lines])
    assert moot.run(data).outcome == "birch"


@pytest.mark.parametrize(
    "cell", ["n/a", "#N/A", "-", "–", "?", "TBD", " tbc", "Unknown", "NULL", "NaN", "#DIV/0!"]
)
@pytest.mark.parametrize(("condition", "good"), [('x != "us"', "eu"), ("x < 90", 80)])
def test_a_placeholder_is_an_empty_cell(cell, condition, good):
    data = asking(condition, tables=[table("x", acme=cell, birch=good)])
    assert moot.run(data).outcome == "birch"
    assert f'"{cell.strip()}" is read as empty' in hints(data)
    feed = moot.Feed(x={"acme": cell, "birch": good}.get)
    assert moot.run(asking(condition), feeds={"holder": feed}).outcome == "birch"


def test_a_key_is_no_placeholder_nor_is_what_may_be_data():
    read = read_csv("k,v\nTBD,NA\nnull,none\nc,Nan\nd,unknowns\n")
    assert list(read) == ["v(TBD, NA)", "v(null, none)", "v(c, Nan)", "v(d, unknowns)"]
    assert not read.notices


def test_a_count_of_all_the_options_rows_is_refused_with_the_count_that_was_meant():
    rule = "?v & count(references) < 2 => ~ok"
    for data in (
        asking("count(references) >= 2", tables=REFERENCES),
        asking("fit > 0", tables=REFERENCES, beliefs=[rule]),
    ):
        with pytest.raises(moot.BadFile, match=r"rows of every vendor .* write count\(client\)"):
            moot.load(data)
    assert moot.run(asking("count(client) >= 2", tables=REFERENCES)).outcome == "birch"


@pytest.mark.parametrize(
    ("where", "key", "is_hinted"),
    [
        ("size > 1", "oak", True),
        ("size > fit", "acme", True),
        ("size > fit", "oak", False),
        ('vendor = "acme"', "acme", False),
    ],
)
def test_a_whole_count_that_may_be_meant_gets_a_hint_at_most(where, key, is_hinted):
    data = asking(f"count(jobs where {where}) = 0", tables={"jobs": table("size", **{key: 5})})
    assert ("rows of every vendor" in hints(data)) == is_hinted


@pytest.mark.parametrize(
    ("beliefs", "hint"),
    [
        (["banned(acmee)"], 'in banned(acmee), acmee is no option; did you mean "acme"?'),
        (["banned(acme, un, 2020)"], 'has no effect: "banned" is read as banned(OPTION)'),
        (["banned(acme, un, 2020)", "banned(?v, ?by, ?in) => banned(?v)"], ""),
        (["banned(acme)"], ""),
    ],
)
def test_a_claim_that_misses_its_option_gets_a_hint(beliefs, hint):
    given = hints(asking("not banned", beliefs=beliefs))
    assert hint in given and bool(given) == bool(hint)


def test_a_table_in_which_no_option_has_a_row_gets_a_hint():
    data = asking("count(flaw) = 0", ["flaw"], tables=[table("flaw", **{"Acme Ltd": "leak"})])
    assert "no option has a row in" in hints(data)
    assert not hints(asking("count(flaw) = 0", ["flaw"], tables=[table("flaw", Cedar="leak")]))


@pytest.mark.parametrize(
    ("start", "end", "outcome"),
    [
        ("2027-03-01", "2027-03-01", "tue"),
        ("2027-02-27", "2027-03-01", "tue"),
        ("2027-02-28 20:00", "2027-03-01 00:00", "mon"),
    ],
)
def test_a_day_in_a_calendar_blocks_that_day_and_a_midnight_does_not(start, end, outcome):
    slots = table("start", mon="2027-03-01 09:00", tue="2027-03-02 09:00")
    organiser = {"options": {"table": slots}, "tables": [slots], "worth": "-start"}
    ann = {
        "tables": {"calendar": [{"event": "trip", "from": start, "to": end}]},
        "requires": {"free": "count(calendar where from < start + 1 hour and to > start) = 0"},
    }
    assert moot.run(scenario(organiser=organiser, ann=ann)).outcome == outcome


@pytest.mark.parametrize(
    ("limit", "is_hinted"), [("2027-03-31", True), ("2027-03-31 23:59", False)]
)
def test_a_rule_that_compares_a_day_with_a_time_gets_a_hint(limit, is_hinted):
    rule = f"?v & due(?v, ?d) & ?d > {limit} => late"
    data = asking("fit > 0", tables=[table("due", acme="2027-03-31 10:00")], beliefs=[rule])
    assert ("takes 2027-03-31 as 00:00" in hints(data)) == is_hinted


@pytest.mark.parametrize(("second_price", "is_hinted"), [(50, True), (60, False)])
def test_a_rule_that_counts_a_repeated_amount_once_gets_a_hint(second_price, is_hinted):
    lines = [{"vendor": "acme", "qty": n, "price": p} for n, p in ((1, 50), (2, second_price))]
    data = asking("fit > 0", tables=[lines], beliefs=["?v & price(?v, ?p) => cost(?p)"])
    assert ("counts it once; to count each row, write sum(price)" in hints(data)) == is_hinted
