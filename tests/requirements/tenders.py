"""Generated tenders: tables, requirements and worths, dealt out among three to six parties.

Each expression is written twice, for Moot and in SQL. Neither is derived from the other.
"""

import csv
import json
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import NamedTuple

PARTIES = ("product", "finance", "security", "legal", "operations", "support")
RANKINGS = ("own column", "another's column", "several columns", "status", "utility", "nobody")
COLUMNS = {
    "scores": ("fit", "seats"),
    "quotes": ("delivery", "deposit"),
    "lines": ("kind", "qty", "unit_price"),
    "audits": ("region", "audited", "certified"),
    "hours": ("opens", "closes", "response"),
    "fines": ("penalty",),
    "customers": ("reference",),
}
TABLE_OF = {column: table for table, columns in COLUMNS.items() for column in columns}


def over_lines(function, amount, where="1"):
    """SQL skips an empty cell, but here it makes the whole result unknown."""
    return (
        f"(SELECT CASE WHEN count(*) = count({amount}) AND count(*) = count({where}) "
        f"THEN {function}({amount}) END FROM lines "
        f"WHERE lines.vendor = scores.vendor AND ({where}) IS NOT 0)"
    )


TOTAL = over_lines("sum", "qty * unit_price")
LICENCES = over_lines("sum", "qty * unit_price", "kind = 'licence'")


def has_references(least):
    """Too few is a no only if there are rows, and none has an empty cell."""
    return (
        f"(SELECT CASE WHEN count(reference) >= {least} THEN 1 "
        "WHEN count(*) > 0 AND count(*) = count(reference) THEN 0 END "
        "FROM customers WHERE customers.vendor = scores.vendor)"
    )


class Form(NamedTuple):
    text: str
    sql: str
    columns: str
    compares: bool = False
    """Whether one comparison in it reads two tables."""


def conditions(random):
    n, day = random.randint, _day(random, 60, 130)
    fit, seats, budget, price = n(100, 104), n(2000, 2400), n(60, 140) * 1000, n(750, 900)
    fine, months, hour, wait, count = n(5200, 5900), n(2, 4), n(9, 11), n(100, 200), n(1, 2)
    total = "sum(qty * unit_price)"
    return [
        Form(f"fit >= {fit}", f"fit >= {fit}", "fit"),
        Form(f"fit > {fit} or seats > {seats}", f"fit > {fit} OR seats > {seats}", "fit seats"),
        Form(f"delivery <= {day}", f"delivery <= '{day}'", "delivery"),
        Form(f"{total} <= {budget}", f"{TOTAL} <= {budget}", "qty unit_price"),
        Form(
            f'sum(qty * unit_price where kind = "licence") < {budget}',
            f"{LICENCES} < {budget}",
            "kind qty unit_price",
        ),
        Form(
            f"max(unit_price) <= {price}",
            f"{over_lines('max', 'unit_price')} <= {price}",
            "unit_price",
        ),
        Form(
            "mean(qty) > 36 and min(qty) != 40",
            f"{over_lines('avg', 'qty')} > 36 AND {over_lines('min', 'qty')} != 40",
            "qty",
        ),
        Form(f"count(reference) >= {count}", has_references(count), "reference"),
        Form('region != "far east"', "region != 'far east'", "region"),
        Form('region = "eu" or waiver', "region = 'eu' OR waiver", "region"),
        Form("not blacklisted", "NOT blacklisted", ""),
        Form("certified", "certified = 'yes'", "certified"),
        Form(
            f'not (region = "us" and delivery > {day})',
            f"NOT (region = 'us' AND delivery > '{day}')",
            "region delivery",
        ),
        Form(
            f"audited + {months} months >= 2027-03-15",
            f"date(audited, '+{months} months') >= '2027-03-15'",
            "audited",
        ),
        Form(f"opens <= {hour:02}:00", f"opens <= '{hour:02}:00'", "opens"),
        Form(
            "closes - opens >= 7 hours",
            "strftime('%s', closes) - strftime('%s', opens) >= 7 * 3600",
            "opens closes",
        ),
        Form(f"response <= {wait} minutes", f"CAST(response AS INTEGER) <= {wait}", "response"),
        Form(f"penalty < {fine}", f"coalesce(penalty, 0) < {fine}", "penalty"),
        Form(f"{total} / seats <= 45", f"{TOTAL} <= 45 * seats", "qty unit_price seats", True),
        Form(
            "delivery <= audited + 100 days",
            "delivery <= date(audited, '+100 days')",
            "delivery audited",
            True,
        ),
        Form(
            "deposit + penalty < 12500",
            "deposit + coalesce(penalty, 0) < 12500",
            "deposit penalty",
            True,
        ),
    ]


WORTHS = [
    Form("fit", "fit", "fit"),
    Form("100 * fit + seats", "100 * fit + seats", "fit seats"),
    Form("-deposit", "-deposit", "deposit"),
    Form("-sum(qty * unit_price) / 16", f"-{TOTAL} / 16.0", "qty unit_price"),
    Form("-penalty", "-coalesce(penalty, 0)", "penalty"),
]
EARLIEST = Form("-delivery", "-julianday(delivery)", "delivery")
MIXED_WORTHS = [
    Form("200 * fit - deposit", "200 * fit - deposit", "fit deposit"),
    Form(
        "seats - penalty - deposit",
        "seats - coalesce(penalty, 0) - deposit",
        "seats penalty deposit",
    ),
    Form("seats / deposit", "1.0 * seats / deposit", "seats deposit"),
]


@dataclass
class Tender:
    parties: list
    tables: dict
    """Each table's rows, with the vendor first and None for an empty cell."""
    holders: dict
    """Who holds each table. The holder of `scores` lists the options."""
    outcome: str = "status"
    requirements: list = field(default_factory=list)
    """Pairs of a party and a form."""
    worths: dict = field(default_factory=dict)
    claims: list = field(default_factory=list)
    """A party, a claim, a vendor, and whether the party affirms or denies it."""

    def holders_of(self, form):
        return {self.holders[TABLE_OF[column]] for column in form.columns.split()}

    def scenario(self, order=None, folder=None):
        """With a folder, the tables are written there as CSV files."""
        briefs = {party: {} for party in order or self.parties}
        for table, party in self.holders.items():
            header, rows = ("vendor", *COLUMNS[table]), self.tables[table]
            source = [dict(zip(header, row, strict=True)) for row in rows]
            if folder:
                with (folder / f"{table}.csv").open("w", newline="") as file:
                    csv.writer(file).writerows([header, *rows])
                source = file.name
            briefs[party].setdefault("tables", []).append(source)
            if table == "scores":
                briefs[party]["options"] = {"table": source}
        for number, (party, form) in enumerate(self.requirements):
            briefs[party].setdefault("requires", {})[f"condition {'abcdefgh'[number]}"] = form.text
        for party, form in self.worths.items():
            briefs[party]["worth"] = form.text
        for party, form in (*self.requirements, *self.worths.items()):
            if "penalty" in form.columns:
                briefs[party]["optional"] = ["penalty"]
        for party, claim, vendor, is_affirmed in self.claims:
            belief = f"{'' if is_affirmed else '~'}{claim}({json.dumps(vendor)})"
            briefs[party].setdefault("beliefs", []).append(belief)
        return {
            "protocol": "deliberation",
            "question": "Which vendor?",
            "settings": {"outcome": self.outcome},
            "agents": briefs,
        }


def tender(random, size, ranking):
    parties = random.sample(PARTIES, random.randint(3, 6))
    vendors = [random.choice([f"v{n}", f"V {n} & Co", f"the firm {n}"]) for n in range(size)]
    tables = _tables(random, vendors, gaps=random.choice([0, 0.03, 0.1]))
    made = Tender(parties, tables, {table: random.choice(parties) for table in COLUMNS})
    for form in random.sample(conditions(random), random.randint(2, 6)):
        holders = sorted(made.holders_of(form))
        party = random.choice(holders if holders and random.random() < 0.5 else parties)
        made.requirements.append((party, form))
    for claim, share in (("waiver", 2), ("blacklisted", 4)):
        for vendor in random.sample(vendors, max(1, size // share)):
            witness, doubter = random.sample(parties, 2)
            made.claims.append((witness, claim, vendor, True))
            if random.random() < 0.2:
                made.claims.append((doubter, claim, vendor, False))
    _rank(random, made, ranking)
    return made


def _rank(random, made, ranking):
    if ranking in ("own column", "another's column"):
        form = random.choice([*WORTHS, EARLIEST])
        (holder,) = made.holders_of(form)
        others = [party for party in made.parties if party != holder]
        made.worths[holder if ranking == "own column" else random.choice(others)] = form
    elif ranking == "several columns":
        made.worths[random.choice(made.parties)] = random.choice(MIXED_WORTHS)
    elif ranking != "nobody":
        made.outcome = ranking
        for party in random.sample(made.parties, random.randint(2, 3)):
            own = [form for form in WORTHS if made.holders_of(form) == {party}]
            forms = own if own and random.random() < 0.7 else WORTHS + MIXED_WORTHS
            made.worths[party] = random.choice(forms)


def _day(random, first, last):
    return str(date(2027, 1, 1) + timedelta(random.randint(first, last)))


def _tables(random, vendors, gaps):
    n, pick = random.randint, random.choice

    def clock(first, last):
        return f"{n(first, last):02}:{pick(['00', '30'])}"

    def lines():
        # Quarters, which floating point adds exactly.
        rows = [("licence", n(30, 60), n(1200, 3600) / 4)]
        rows += [(pick(["licence", "care"]), n(30, 60), n(1200, 3600) / 4) for _ in range(n(0, 2))]
        return rows[random.random() < 0.1 :] + rows[-1:] * (random.random() < 0.3)

    def audit():
        region = pick(["eu", "eu", "us", "far east"])
        audited = date(pick([2026, 2027]), 1, n(1, 28))
        audited = audited.replace(month=12 if audited.year == 2026 else n(1, 2))
        return [(region, str(audited), pick(["yes", "yes", "yes", "no"]))]

    draws = {
        "scores": lambda: [(n(100, 110), n(2000, 2999))],
        "quotes": lambda: [(_day(random, 0, 130), n(7000, 7999))],
        "lines": lines,
        "audits": audit,
        "hours": lambda: [(clock(7, 10), clock(15, 19), f"{n(2, 14) * 15} minutes")],
        "fines": lambda: [(n(5000, 5999),)] if random.random() < 0.4 else [],
        "customers": lambda: [(f"client {n(1, 9)}",) for _ in range(n(0, 4))],
    }
    tables = {}
    for table, draw in draws.items():
        listed = [v for v in vendors if table == "scores" or random.random() >= gaps]
        rows = [(vendor, *row) for vendor in listed for row in draw()]
        rows = [(v, *(None if random.random() < gaps else x for x in row)) for v, *row in rows]
        if table != "scores":
            rows += [("not invited", *row) for row in next(filter(None, iter(draw, None)))]
        random.shuffle(rows)
        tables[table] = rows
    return tables
