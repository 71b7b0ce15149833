"""How little is told by scenarios that are written with rules, and by long lists."""

from random import Random
from statistics import mean

import pytest

import moot
from tests.requirements import with_rules
from tests.requirements.record import cells_told, named, said

CELLS_TOLD_BY_POOLING = 60
"""In each of these tenders, by an agent that tells the whole of every column that is asked for."""


def test_rules_keep_their_winner_and_tell_a_fifth_of_what_pooling_told():
    counts = []
    for seed in range(30):
        rows = with_rules.vendors(Random(seed), 20)
        verdict = moot.run(with_rules.scenario(rows))
        assert verdict.ok and verdict.outcome in with_rules.winners(rows), seed
        assert "budget" not in said(verdict)
        counts.append(len(cells_told(verdict, with_rules.COLUMNS)))
    assert 0 < mean(counts) <= CELLS_TOLD_BY_POOLING / 5


def by_worth(fits, prices):
    product = {"options": {"table": fits}, "tables": [fits], "worth": "fit"}
    finance = {"tables": [prices], "worth": "-price / 8"}
    return {"question": "Which?", "agents": {"product": product, "finance": finance}}


def by_rules(fits, prices):
    product = {
        "options": {"table": fits},
        "tables": [fits],
        "goals": {"ok": 100, "quality(?q)": "?q"},
        "beliefs": ["?v & fit(?v, ?q) & ?q >= 0 => ok", "?v & fit(?v, ?q) => quality(?q)"],
    }
    finance = {
        "tables": [prices],
        "goals": {"ok": 100, "cost(?p)": "-?p / 8"},
        "beliefs": ["?v & price(?v, ?p) => cost(?p)"],
    }
    return {"goal": "ok", "agents": {"product": product, "finance": finance}}


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("written", [by_worth, by_rules])
def test_two_parties_that_rank_10_000_options_name_at_most_500(written, seed):
    random = Random(seed)
    rows = {f"v{n}": (random.randint(0, 100), random.randint(40, 840)) for n in range(10_000)}
    fits = [{"vendor": vendor, "fit": fit} for vendor, (fit, _) in rows.items()]
    prices = [{"vendor": vendor, "price": price} for vendor, (_, price) in rows.items()]
    public = {"protocol": "deliberation", "settings": {"outcome": "utility"}}
    verdict = moot.run(public | written(fits, prices))
    totals = {vendor: fit - price / 8 for vendor, (fit, price) in rows.items()}
    assert verdict.outcome == max(sorted(totals), key=totals.get)
    assert len(named(verdict)) <= 500


def test_nobody_gets_a_whole_column_by_asking_for_it():
    buyer = {
        "options": ["acme", "birch"],
        "goals": {"ok": 10, "near": 1},
        "beliefs": ["acme => ok", "birch => ok", "acme => near"],
    }
    nosy = {"goals": {"paid(?s)": "1 * ?s"}, "beliefs": ["salary(?who, ?s) => paid(?s)"]}
    hr = {"tables": [[{"name": "ann", "salary": 61000}, {"name": "ben", "salary": 87000}]]}
    agents = {"buyer": buyer, "nosy": nosy, "hr": hr}
    verdict = moot.run({"protocol": "deliberation", "goal": "ok", "agents": agents})
    assert verdict.outcome == "acme"
    assert "61000" not in said(verdict) and "87000" not in said(verdict)
