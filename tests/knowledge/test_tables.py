"""CSV files as spreadsheets save them, rows from Python, and the errors of both."""

from datetime import date, datetime, time
from decimal import Decimal
from itertools import permutations
from random import Random

import pytest
from openpyxl import Workbook

import moot
from moot.cli import main
from moot.files.parties import read_agent_file
from moot_protocols.logic import Table, TableError, Theory, parse, read_csv
from moot_protocols.logic.evaluation import evaluate
from moot_protocols.logic.expressions import read_expression

FACTS = [
    "price(acme, 1200.5)",
    'price("Ek, Berg & Co", 90)',
    "due_date(acme, 2027-04-13)",
    'due_date("Ek, Berg & Co", 2027-02-03)',
]


@pytest.mark.parametrize(
    "text",
    [
        'vendor,price,due_date\nacme,1200.5,2027-04-13\n"Ek, Berg & Co",90,2027-02-03\n',
        "\ufeffVendor , PRICE,Due Date\r\n"
        ' acme ,"1,200.50",04/13/2027\r\n"Ek, Berg & Co",90.00,2/3/2027',
        "sep=;\nvendor;price;due date\nacme;1.200,50;13.04.2027\nEk, Berg & Co;90;03.02.2027\n",
        "Quotes, March;;\n;;\nvendor;price;due date\n\nacme;1 200,5 €;13/04/2027\n;;\n"
        "Ek, Berg & Co;90,00 €;03/02/2027\n;;\n",
        "Quotes\nvendor\tprice\tdue date\t\racme\t$1,200.50\t13 Apr 2027\t\r"
        "Ek, Berg & Co\t9E+01\tFebruary 3, 2027\t\r",
        ",Exported,today,\n\n,vendor,price,due date\n,acme,1’200.5,2027/04/13\n"
        ',"Ek, Berg\n& Co", +90,2027-02-03 00:00:00\n',
    ],
    ids=["clean", "american", "german", "french", "tabs", "offset"],
)
def test_a_saved_file_gives_the_facts_of_a_clean_one(text):
    assert list(read_csv(text)) == FACTS


@pytest.mark.parametrize(
    ("cells", "terms"),
    [
        (["1,200", "2,5"], ["1.2", "2.5"]),
        (["1,200", "1,000,000"], ["1200", "1000000"]),
        (["1.200", "0.25"], ["1.2", "0.25"]),
        (["(5)", "−7", "-$8", ".5", "12,34,567"], ["-5", "-7", "-8", "0.5", "1234567"]),
        (["１１０", "acme\0"], ["110", "acme"]),
        (["$-", "$(5.00)", "5,00-", "12e4"], ["0", "-5", "-5", "12e4"]),
        (["1 200,50 kr"], ["1200.5"]),
        (["007", "1.2.3", "12 kg", "TRUE"], ["007", "1.2.3", '"12 kg"', "true"]),
    ],
)
def test_cells(cells, terms):
    table = read_csv("k;v\n" + "".join(f"a;{cell}\n" for cell in cells))
    assert list(table) == [f"v(a, {term})" for term in terms]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("k;v\na;5\n\nb;1,200", 'row 4, column "v": 1,200 may be 1200 or 1.2'),
        ("k;v\na;1.200", "1.200 may be 1.2 or 1200"),
        ("k,v\na,1,200\nb,5", "row 2: column 3 has a value, but no heading in row 1"),
        ("k,v\na,03/04/2027", "may be 2027-04-03 or 2027-03-04"),
        ("k,v\na,3/4/27", "which part is the year"),
        ("k,v\na,2027-02-30", "no such date"),
        ("k,v\na,15%", "remove the %"),
        ("k,v\na,$5\nb,€5", "row 3.*another currency"),
        ("k,Price,price \na,1,2", "both the column price"),
        ("k,v\n,1", "row 2.*is the key"),
        ("k,,v\na,x,1\nb,y,2", "column 2 has a value, but no heading"),
        ("k,v\n1.10,a\n1.1,b", "the keys 1.10 and 1.1 are one number"),
        ("k;v;version\na;1.200;2.1", "1.200 may be 1.2 or 1200"),
        ("name\nSmith, John\nDoe, Jane\n", "row 2: 'Smith, John' may be headings or one cell"),
        ('k,n,v\na,"x,1\nb,"y,2\n', "row 2: a quote is opened and never closed"),
        ("a,1\nb,2", "should be the row of headings"),
        ('k,v\na,"open\nb,2\nc,3', "row 2: a quote is opened and never closed"),
        ("k,do\na,1", "cannot name a column"),
        ("\n,\n", "empty"),
        ("k,v\na,1.200 €\nb,2.500 €", "row 2.*1.200 € may be 1.2 or 1200"),
        ("k,v\na,950\nb,1.200", "row 3.*1.200 may be 1.2 or 1200"),
        ("k,v\na,1\nb,2\nK,w\na,3", "row 4.*second table"),
        ("k,v\na,1\nb,2\n\nsupplier,discount\nc,3", "row 5.*second table"),
        ("k,v\na,eu\nb,us\n\nsupplier,encrypts\na,no", "row 5.*second table"),
        ("k,v\na,1\nb,2\n\nDiscounts\na,3\nb,4", "row 5.*second table"),
        (",k,v\n7,a,1\n2,b,2", "7 may be a key or a row number"),
        (",v\n1,140\n2,95", "1 may be a key or a row number"),
        ("Our shortlist\n\nacme\nbirch", "row 1.*may be a title or the heading"),
        ("k,v\na,1\nb,2.5\nTotal,2", "row 4.*Total may be a total"),
        ("k,v\na,9.4\nb,7.3\nSumme,17", "row 4.*Summe may be a total"),
        ("k,v\na,9\nb,7\nc,6\nMoyenne,7.33", "row 5.*or an average"),
        ("k,v\na,9\nb,7\nAverage fit,8\nc,1", "row 4.*or an average"),
        ("k,v\na,9\nb,7\nTotal EU,16\nc,1", "row 4.*may be a total"),
        ("k,v\na,9.2\nb,7\nc,8\nIomlán,24", "row 5.*may be a total"),
        ("k,v\n" + "a,2\n" * 500 + "Iomlán,1000", "row 502.*may be a total"),
        ("k,v\nIomlán,24\na,9\nb,7\nc,8", "row 2.*may be a total"),
    ],
)
def test_a_doubtful_file_is_refused_with_its_cause(text, cause):
    with pytest.raises(TableError, match=f"^t.csv.*{cause}"):
        read_csv(text, "t.csv")


@pytest.mark.parametrize("text", [",v\na,1\n", ",k,v\n0,a,1\n", "k,v\na,1\n,\nSource: ERP,\n"])
def test_an_index_and_a_footer_are_no_data(text):
    table = read_csv(text)
    assert (table.keys, list(table)) == (["a"], ["v(a, 1)"])


@pytest.mark.parametrize(
    ("text", "keys", "notices"),
    [
        ("k,v\na,9\nb,7\nc,8", "abc", []),
        ("k,v\na,1\nb,2\nc,3", "abc", []),
        ("k,v\na,1\n\nb,n/a\nc,3", "abc", ['row 4, column "v": "n/a" is read as empty']),
        ("k,v\na,1\nb,9\nMean Well,7", ["a", "b", '"Mean Well"'], []),
        ("k,v\na,1\nb,2.5\nGrand total:,3.5", "ab", ["row 4: this adds up"]),
        ("k,v\na,1\nb,2.5\n,3.5", "ab", ["row 4: this adds up"]),
        ("k,v\n合計,3\na,1\nb,2", "ab", ["row 2: this adds up"]),
        ("k,v\na,1\nb,2\nSub-total,3\nc,4\nd,5\nSubtotal,9\nTotal,12", "abcd", ["4", "7", "8"]),
        ("k,v\na,1\nTotal,5\nb,2", ["a", "Total", "b"], ["row 3: Total is read as data"]),
        ("k,v\na,10\nb,20\nc,30", "abc", ["row 4: c is read as data"]),
        ("Quotes\nk,v\na,1\n\nDraft", "a", ["1: 'Quotes' is left out", "5: 'Draft' is left out"]),
        ("bistro\n\na\nb", "ab", ["row 1: 'bistro' is read as the heading"]),
        ("Our shortlist\n\nvendor\na\nb", "ab", ["left out as a title"]),
        ('"","k","v"\n"1","a",5\n"2","b",6', "ab", ["column 1 is left out as row numbers"]),
        ("Unnamed: 0,k,v\n1,a,5\n0,b,6", "ab", ["column 1 is left out as row numbers"]),
        ("k,v\na,1.125\nb,2", "ab", ["It is read as 1.125"]),
        ("k,v\nA b,1\nab,2", ['"A b"'] * 2, ["row 3: the keys A b and ab are read as one"]),
    ],
)
def test_what_is_left_out_merged_or_doubtful_has_a_notice(text, keys, notices):
    table = read_csv(text)
    assert table.keys == list(keys)
    assert all(part in notice for part, notice in zip(notices, table.notices, strict=True))


def test_a_file_reads_the_same_with_and_without_quotes():
    def read(rows, form):
        try:
            table = read_csv("".join(",".join(map(form, row)) + "\n" for row in rows))
        except TableError as error:
            return str(error)
        return table.keys, table.columns, table.notices

    random, cells = Random(0), ["a", "B c", "", " ", " 7", "1.50", "é"]
    for _ in range(1_000):
        rows = [["k", "v", "w"], *(random.choices(cells, k=3) for _ in range(3))]
        assert read(rows, str) == read(rows, '"{}"'.format), rows


def test_keys_match_whatever_their_case_and_spacing():
    table = read_csv("k,v\nBig Co,1\nacme,5\nBIG  CO,2\nＣ,4\n")
    options = ["bigco", "ACME", "birch", "c"]
    assert table.select(options) == ([0, 2, 1, 3], [2, 1, 0, 1])
    assert evaluate(read_expression("sum(v)"), options[:2], [table]) == [3, 5]
    assert table.without({"Acme"}).columns["v"] == ["1", "", "2", "4"]
    theory = Theory([], tables=[table])
    assert theory.instances("v(Acme, ?x)") == ["v(Acme, 5)"]
    theory.remove("v(Acme, 5)")
    assert "v(acme, 5)" not in theory


@pytest.mark.parametrize("owner", ["buyer", "security", "legal"])
@pytest.mark.parametrize(
    "condition",
    [
        "region(?v, us)",
        "region(?v, ?r) & ?r != eu",
        "region(?v, ?r) & ?r = us",
        "sued(?v, TRUE)",
        "sued(?v, ?s) & ?s != FALSE",
    ],
)
def test_a_cell_matches_any_agents_rule_in_another_case(owner, condition):
    table = read_csv("vendor,region,sued\nACME,US,TRUE\nBirch,EU,FALSE")
    agents = {
        "buyer": {"options": ["acme", "birch"], "goals": {"ok": 10, "near": 1}},
        "security": {"tables": [table], "beliefs": []},
        "legal": {"beliefs": []},
    }
    agents["buyer"]["beliefs"] = ["?v => ok", "acme => near"]
    agents[owner]["beliefs"].append(f"?v & {condition} => ~ok")
    for order in permutations(agents.items()):
        scenario = {"protocol": "deliberation", "goal": "ok", "agents": dict(order)}
        assert moot.run(scenario).outcome == "birch"


def test_a_cell_never_becomes_logic():
    cells = ["a => ok", "?x", '") & ok & ("', "~ok", "(a => b)", "\\", "a\x1b[2J", "p(1, 2)", "#"]
    table = Table.from_rows({"key": cell, "note": cell} for cell in cells)
    theory = Theory([parse("?v & note(?v, ?n) => seen(?n)")], tables=[table])
    assert [parse(fact) for fact in table] == list(table) and len(list(table)) == len(cells)
    for key in table.keys:
        assert theory.conclusions(key) == {*table, key, f"seen({key})"}
    assert list(Table.from_rows(table.rows())) == list(table)


def test_a_cell_reads_the_same_with_spaces_round_it():
    """A padded cell is read on its own, and any other may be read with its whole column."""
    random = Random(0)
    pieces = [
        *"0015-.. ,_é(/",
        "00",
        "USD-",
        "kr.",
        "USD ",
        "Mar",
        "2027",
        "v",
        "True",
        "e",
        "days",
        "\n",
    ]

    def read(*cells):
        try:
            return Table.from_rows({"k": "a", "v": cell} for cell in cells).columns
        except TableError as error:
            return str(error)

    for _ in range(8_000):
        cell = "".join(random.choices(pieces, k=random.randint(1, 5)))
        assert read(cell, "1,200") == read(f" {cell} ", "1,200"), cell
        assert read(cell) == read(f" {cell} "), cell


def test_rows_from_python():
    rows = [
        {"id": 1, "x": 1.234, "day": date(2027, 3, 4), "ok": True},
        {"id": 2.0, "x": Decimal("2.50"), "day": datetime(2027, 3, 5), "ok": None},
        {"id": "c", "x": "3,5", "day": float("nan")},
    ]
    assert list(table := Table.from_rows(rows)) == [
        *["x(1, 1.234)", "x(2, 2.5)", "x(c, 3.5)"],
        *["day(1, 2027-03-04)", "day(2, 2027-03-05)", "ok(1, true)"],
    ]
    assert list(Table.from_rows(table.rows())) == list(table)


SCENARIO = """\
protocol: deliberation
goal: ok
agents:
  ann:
    options: {table: t.csv}
    goals: {ok: 1, each(?p): ?p}
    beliefs: [?v => ok]
  ben:
    tables: [t.csv]
    beliefs: |
      limit(5)  # per "seat"
      r: price(?v, ?p)&?v & seats(?v, ?s) & ?p/?s > 5 => ~ok
      ?v & price(?v, ?p) => each(?p)
"""
TABLE = "vendor,price,seats\nacme,10,5\nglobex,90,3\n"


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("tables: [t.csv]", "tables: [u.csv]", 9, "u.csv: no such file"),
        ("{table: t.csv}", "{table: .}", 5, "a table is a file"),
        ("{table: t.csv}", "{tabel: t.csv}", 5, "{table: FILE.csv}"),
        ("vendor,price,seats", "vendor,price,Price", 5, "both the column price"),
        ("acme", "\udcffcme", 5, "not UTF-8"),
        ("acme", "ok", 5, 'the option "ok" has the name of a goal'),
        ("90,3", "90,0", 12, "90 is divided by zero, given price(globex, 90) (TABLE, row 3)"),
        ("90,3", "ask,3", 12, "cannot be applied to the text ask and the number 3"),
        ("limit(5)", "limit(?x)", 11, "?x is unbound"),
        ("=> each(?p)", "=> each(?q)", 13, "?q is unbound"),
        ("each(?p): ?p", "each(?p): 2 * ?q", 6, "?q is unbound"),
        ("=> each(?p)", "=> each(?v)", 6, "the text acme is not a number"),
        ("?v & price(?v, ?p) => each(?p)", "each(1)\n      each(?p) => each(?p + 1)", 14, "end"),
    ],
)
def test_an_error_names_the_file_the_line_and_the_cause(tmp_path, old, new, line, cause):
    (tmp_path / "t.csv").write_bytes(TABLE.replace(old, new).encode(errors="surrogateescape"))
    (file := tmp_path / "s.yaml").write_text(SCENARIO.replace(old, new) if old.isascii() else "")
    if old in TABLE:
        file.write_text(SCENARIO)
    with pytest.raises(moot.BadFile) as error:
        moot.load(file)
    assert str(error.value).startswith(f"{file}:{line}: ")
    assert cause.replace("TABLE", str(tmp_path / "t.csv")) in str(error.value)


@pytest.mark.parametrize(
    ("old", "new", "line", "hint"),
    [
        ("limit(5)", "limit(5)", 0, ""),
        ("limit(5)", "X & over_budget(X) => ~ok", 11, "write a variable ?x"),
        ("?v & price(", "?v & prize(", 13, 'gives "prize"; did you mean "price"?'),
        ("limit(5)", "?v & seats(?v) => ~ok", 11, "elsewhere seats has 2 arguments, not 1"),
        ("tables: [t.csv]", "tables: [t.csv, u.csv]", 9, "price(globex, 80); if both"),
        ("tables: [t.csv]", "tables: [t.csv, v.csv]", 9, 'move "vendor" to the front'),
        ("{table: t.csv}", "t.csv", 5, "write {table: t.csv}"),
        ("tables: [t.csv]", "tables: [t.csv, staff.csv]", 0, ""),
        ("tables: [t.csv]", "tables: [t.csv, codes.csv]", 9, "has 00417 and"),
        ("tables: [t.csv]", "tables: [t.csv, codes.csv]", 9, "row 1: 'Codes' is left out"),
        ("{table: t.csv}", "{table: list.csv}", 5, "globex is read as a heading"),
        ("limit(5)", "q: seats(?x, 1) => tiny(?x)\n      price(?x, 1) => ~q", 12, "for every ?x"),
    ],
)
def test_hints(tmp_path, capsys, old, new, line, hint):
    (tmp_path / "t.csv").write_text(TABLE)
    (tmp_path / "u.csv").write_text("vendor,price\nACME,10\nglobex,80\n")
    (tmp_path / "codes.csv").write_text("Codes\ncode,size\n00417,1\n417,2\n")
    (tmp_path / "list.csv").write_text("globex\nacme\n")
    (tmp_path / "staff.csv").write_text("name,past_employer\nbo,acme\n")
    (tmp_path / "v.csv").write_text("id,vendor,seats\n1,acme,4\n2,globex,5\n")
    (file := tmp_path / "s.yaml").write_text(SCENARIO.replace(old, new))
    assert main(["run", str(file), "--in-process"]) == 0
    out, err = capsys.readouterr()
    if hint:
        assert any(f"{file}:{line}: hint" in text and hint in text for text in err.splitlines())
    else:
        assert err == "" and "Outcome: acme" in out


def test_split_keeps_each_table_with_its_agent(tmp_path, capsys):
    (tmp_path / "t.csv").write_text(TABLE)
    (tmp_path / "s.yaml").write_text(SCENARIO)
    into = tmp_path / "out"
    assert main(["split", str(tmp_path / "s.yaml"), "--into", str(into)]) == 0
    (tmp_path / "t.csv").unlink()
    moved = into.rename(tmp_path / "elsewhere")
    assert read_agent_file(moved / "ann.yaml").brief.options == ("acme", "globex")
    assert "price(globex, 90)" in read_agent_file(moved / "ben.yaml").brief.tables[0]
    assert (moved / "ben.t.csv").stat().st_mode & 0o777 == 0o600
    assert "globex" not in (moved / "terms.yaml").read_text()


def test_a_workbook_is_read_as_a_csv_file_is(tmp_path):
    book, rows = Workbook(), [["Quotes"], [], ["vendor", "price", "seats", "due", "at", "sure"]]
    rows.append(["acme", 1.234, 0.1 + 0.2, datetime(2027, 3, 4), time(9, 30), True])
    for row in [*rows, ["007", 5, 2, datetime(2027, 3, 4, 14), None, "#N/A"]]:
        book.active.append(row)
    book.create_sheet("Empty")
    book.save(tmp_path / "t.xlsx")
    (file := tmp_path / "s.yaml").write_text(SCENARIO.replace(".csv", ".xlsx"))
    assert main(["split", str(file), "--into", str(tmp_path / "out")]) == 0
    (table,) = read_agent_file(tmp_path / "out" / "ben.yaml").brief.tables
    assert (table.title, table.row_of("price(007, 5)"), len(table.notices)) == ("t", 5, 1)
    assert list(table) == [
        *["price(acme, 1.234)", "price(007, 5)", "seats(acme, 0.3)", "seats(007, 2)"],
        *["due(acme, 2027-03-04)", 'due(007, "2027-03-04 14:00")'],
        *['at(acme, "09:30")', "sure(acme, true)"],
    ]
    book["Empty"].append(["old quotes"])
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(moot.BadFile, match='the sheets "Sheet" and "Empty" have cells'):
        moot.load(file)
    (tmp_path / "t.xlsx").write_text(TABLE)
    with pytest.raises(moot.BadFile, match="cannot be read as a workbook"):
        moot.load(file)


TITLED = """\
protocol: deliberation
goal: ok
agents:
  ann:
    options: [acme]
    beliefs: [?v => ok]
    tables: [ann/calendar.csv, ben/calendar.csv]
  ben:
    tables:
      Diary: ben/calendar.csv
      leave: []
      rooms: [{room: a}]
      both: [ann/calendar.csv, [{from: 2027-03-01 14:00, to: 2027-03-01 15:00}]]
"""


def test_split_keeps_each_table_under_its_title(tmp_path):
    for name, hour in (("ann", 10), ("ben", 11)):
        (tmp_path / name).mkdir()
        (tmp_path / name / "calendar.csv").write_text(f"from,to\n{hour}:00,12:00\n")
    (tmp_path / "s.yaml").write_text(TITLED)
    assert main(["split", str(tmp_path / "s.yaml"), "--into", str(tmp_path / "out")]) == 0
    (tmp_path / "ben" / "calendar.csv").unlink()
    ann, ben = (read_agent_file(tmp_path / "out" / f"{n}.yaml").brief for n in ("ann", "ben"))
    assert [(table.title, *table.keys) for table in (*ann.tables, *ben.tables)] == [
        *[("calendar", '"10:00"'), ("calendar", '"11:00"')],
        *[("diary", '"11:00"'), ("leave",), ("rooms", "a")],
        *[("both", '"10:00"'), ("both", '"2027-03-01 14:00"')],
    ]
    assert ann.tables[0].names == {"calendar", "from", "to"}
