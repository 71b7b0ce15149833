"""How often the group is right, and how much it tells. The tenders are those that the tests draw,
here with 20 vendors: three to six parties, seven tables with line items and gaps, and two to six
requirements. Right is the winner of a plain join in SQLite, or no decision if the join is empty;
where several parties vote and no option beats all others, it is any in the Schwartz set. Figures
are means. A value is a cell, a sum, a score or a bound on one; a yes, a no and a place in an order
are not values. Pooling names every option and tells every cell. The least that would do is to name
the winner and all that rank as high, and to tell one value for each of the winner's comparisons
that spans two parties. The last rows are for a tender written with rules, over three tables; there
the least is the three cells that the rules read for the winner.
"""

from random import Random
from statistics import mean

import moot
from benchmarks.harness import Row
from tests.requirements import record, with_rules
from tests.requirements.plain_join import PlainJoin
from tests.requirements.tenders import tender

TENDERS, VENDORS = 100, 20
GROUPS = {
    "one party ranks": ("own column", "another's column"),
    "one ranks by several columns": ("several columns",),
    "several vote": ("status",),
    "several add up worths": ("utility",),
}


def measure(options):
    random = Random(options.seed)
    for group, rankings in GROUPS.items():
        drawn = (tender(random, VENDORS, random.choice(rankings)) for _ in range(TENDERS))
        yield from _rows(group, map(_with_requirements, drawn), group == "one party ranks")
    drawn = (with_rules.vendors(random, VENDORS) for _ in range(TENDERS))
    yield from _rows("rules", map(_with_rules, drawn), has_least=True)


def _rows(group, results, has_least):
    right, named, needed, told, least, cells = zip(*results, strict=True)
    size = f"{TENDERS} tenders"
    yield Row(f"Right, {group}", "Python", size, str(sum(right)), "", "all", all(right))
    for feature, own, pooled, fewest in (
        ("Options named", named, VENDORS, needed),
        ("Values told", told, mean(cells), least),
    ):
        peer = f"pooling {pooled:.0f}" + (f", least {mean(fewest):.1f}" if has_least else "")
        yield Row(f"{feature}, {group}", "Python", size, f"{mean(own):.1f}", peer)


def _with_requirements(made):
    join, verdict = PlainJoin(made), moot.run(made.scenario())
    told = len(record.values_told(verdict) + record.bounds_told(verdict))
    if made.outcome == "utility":
        ballots = record.moves_in(verdict, "poll", "score")
        told += len({(m["by"], option) for m in ballots for option in m.get("scores", ())})
        told += sum("rest" in move for move in ballots)
    spanning = sum(f.compares and len(made.holders_of(f)) > 1 for _, f in made.requirements)
    rows = (row for table in made.tables.values() for row in table)
    return (
        record.plain(verdict.outcome) in join.winners(),
        len(record.named(verdict)),
        len(join.needed()),
        told,
        spanning if join.acceptable else 0,
        sum(cell is not None for row in rows for cell in row[1:]),
    )


def _with_rules(rows):
    verdict, winners = moot.run(with_rules.scenario(rows)), with_rules.winners(rows)
    fit = next((row["fit"] for row in rows if row["vendor"] in winners), 0)
    return (
        verdict.outcome in winners,
        len(record.named(verdict)),
        sum(row["fit"] >= fit for row in rows),
        len(record.cells_told(verdict, with_rules.COLUMNS)),
        3 if fit else 0,
        len(rows) * len(with_rules.COLUMNS),
    )
