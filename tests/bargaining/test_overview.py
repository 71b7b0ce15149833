"""What the verdict of a negotiation says at a glance is true of its moves."""

from collections import Counter
from random import Random

import moot
from moot.layout import lines_of
from moot_protocols import Chart, Table
from moot_protocols.bargaining.moves import OFFERS
from tests.bargaining.haggling import CHEAP, EXAMPLES, NAMES, move, offer, played, random_move


def random_play(seed):
    random = Random(seed)
    parties = random.choice([2, 2, 3, 4])
    dialogue = played(parties=parties, rounds=4)
    for _ in range(60):
        tried = random_move(random, dialogue.speaker, NAMES[:parties])
        if random.random() < 0.1:
            tried = move(dialogue, "accept")
        if dialogue.is_legal(tried) and (tried.act != "withdraw" or random.random() < 0.2):
            dialogue.play(tried)
    return dialogue


def rows_by_issue(table):
    grid = [table.columns, *table.rows]
    head, *rows = zip(*grid, strict=True) if "price" in table.columns else grid
    return {row[0]: dict(zip(head[1:], row[1:], strict=True)) for row in rows}


def test_the_table_and_the_charts_are_true_of_the_moves():
    seen = Counter()
    for seed in range(150):
        dialogue = random_play(seed)
        blocks, outcome = list(dialogue.view.overview()), dialogue.outcome()
        offered = {}
        for each in dialogue.moves:
            if each.act in OFFERS:
                offered.setdefault(each.by, []).append(each.proposal)
        for table in (block for block in blocks if isinstance(block, Table)):
            for issue, cells in rows_by_issue(table).items():
                named = {by: [p[issue] for p in each] for by, each in offered.items()}
                if outcome:
                    agreed = outcome["proposal"][issue]
                    assert cells["Agreed"] == agreed
                    for by, (first, *_) in named.items():
                        assert cells[f"{by} first asked"] == first.replace("?", "left open")
                        is_named = by in cells["Gave way"] or cells["Gave way"] in ("both", "all")
                        assert is_named == (first not in ("?", agreed))
                    seen["deal"] += 1
                    continue
                sets = [values for each in named.values() if (values := {*each} - {"?"})]
                is_apart = len(sets) > 1 and not set.intersection(*sets)
                assert (cells["Gap"] == "no value in common") == is_apart
                assert (issue in blocks[0].partition(" met on ")[2]) == is_apart
                seen["apart" if is_apart else "met"] += 1
        for chart in (block for block in blocks if isinstance(block, Chart)):
            for by, points in chart.lines.items():
                for id, height in points:
                    said = dialogue.moves[id - 1]
                    assert said.by == by
                    if chart.labels:
                        assert said.proposal["price"] == chart.labels[height]
                    else:
                        last = dialogue.offers[-1].proposal
                        assert height == sum(said.proposal[i] == last[i] for i in last)
            assert bool(chart.chosen) == bool(outcome)
            if outcome and chart.labels:
                assert chart.labels[chart.chosen[1]] == outcome["proposal"]["price"]
            seen["chart"] += 1
    assert len(seen) == 4 and min(seen.values()) >= 10, seen


def test_the_supplier_is_told_in_few_words_with_the_argument_that_decided():
    text = " ".join(lines_of(moot.run(EXAMPLES / "supplier.yaml").overview()))
    assert 'its reason "the pumps are unreliable". It took that back after supplier' in text
    assert 'answered "the seal has been redesigned"' in text and len(text.split()) < 120


def test_a_gap_in_a_range_is_between_the_furthest_that_each_side_came():
    issues = {"fee": {"from": 0, "to": 99}, "day": {"from": "2030-01-01", "to": "2030-02-01"}}
    steps = [(90, 20), (10, 1), (70.5, 25), (40, 8), (80, 20), (30, 2)]
    offers = [offer({"fee": fee, "day": f"2030-01-{day:02}"}) for fee, day in steps]
    dialogue = played(*offers, ("withdraw", {"say": "Too\nlittle."}), issues=issues, rounds=3)
    lead, said, table, *_ = dialogue.view.overview()
    assert lead.startswith("bob left without a deal, having used its 3 offers.")
    assert said == 'bob said: "Too little."'
    assert table.rows[0] == ["fee", "10, then as far as 40", "90, then as far as 70.5", "30.5"]
    assert table.rows[1][-1] == "12 days"


def test_a_deal_that_a_stand_in_accepted_says_so():
    dialogue = played(offer(CHEAP), ("accept", {"stand_in": True}))
    assert "A stand-in made 1 move for ann." in dialogue.view.overview()


def test_issues_that_the_table_has_no_room_for_are_in_the_detail():
    issues = {f"i{n}": ["a", "b"] for n in range(30)}
    first = dict.fromkeys(issues, "a")
    view = played(offer(first), offer(first | {"i29": "b"}), "accept", issues=issues).view
    table = next(block for block in view.overview() if isinstance(block, Table))
    assert len(table.rows) == 8 and table.rows[0] == ["i29", "b", "a", "b", "bob"]
    assert sum("Agreed: a" in line for line in view.explanation()) == 22
