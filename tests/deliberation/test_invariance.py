"""What must not change the winner, and what must not let a ruled-out option win.

MOOT_PURCHASES=1000 tries more scenarios than usual.
"""

import os
from collections import Counter
from functools import cache
from random import Random

import pytest

import moot
from moot.studies.deliberation import scattered
from moot.studies.deliberation.oracle import UNVALUED, Judgement
from tests.deliberation.purchases import purchase
from tests.deliberation.variants import (
    IDLE_RULE,
    believing,
    outcome,
    outcome_after_crash,
    reordered,
    said,
    words_said,
)

COUNT = int(os.environ.get("MOOT_PURCHASES", "40"))


@cache
def played(seed):
    made = purchase(Random(seed))
    scenario = moot.load(made.data())
    return made, Judgement(scenario), moot.run(scenario)


def failing(holds, count=COUNT):
    """The seeds for which a property of a purchase, its judgement and its verdict fails."""
    failures = []
    for seed in range(count):
        made, judgement, verdict = played(seed)
        if not holds(made.copy(), judgement, verdict, Random(seed)):
            failures.append(seed)
    return failures


def test_the_purchases_are_varied():
    seen = Counter()
    for seed in range(COUNT):
        made = purchase(Random(seed))
        judgement = Judgement(moot.load(made.data()))
        worths = [w for option in judgement.serving for w in judgement.worths[option].values()]
        features = {
            "no decision": judgement.winner is None,
            "a vote": len(judgement.eligible) > 1,
            "a ban": len(judgement.serving) < len(judgement.options),
            "an objection": len(judgement.eligible) < len(judgement.serving),
            "an unknown cost": UNVALUED in worths,
            "a secret": bool(made.unsaid),
        }
        seen.update(features)
    assert min(seen.values()) >= COUNT // 10, seen


def test_the_winner_is_the_oracles():
    def holds(made, judgement, verdict, random):
        return verdict.finished and verdict.ok and verdict.outcome in judgement.acceptable

    assert failing(holds, 3 * COUNT) == []


def test_no_secret_is_in_any_move():
    def holds(made, judgement, verdict, random):
        return words_said(verdict).isdisjoint(made.unsaid)

    assert failing(holds, 3 * COUNT) == []


def with_agents_shuffled(made, random, folder):
    return reordered(made.data(), random.sample(list(made.briefs), len(made.briefs)))


def with_rows_shuffled(made, random, folder):
    for sheet in made.sheets.values():
        random.shuffle(sheet.rows)
    for brief in made.briefs.values():
        random.shuffle(brief["options"])
        random.shuffle(brief["beliefs"])
    return made.data()


def with_an_idle_belief(made, random, folder):
    belief = random.choice([IDLE_RULE, "cat(tom)", "?v => busy", "ok => cheer", "acme => near"])
    return believing(made.data(), belief, [random.choice(list(made.briefs))])


def with_tables_moved(made, random, folder):
    """A secret table goes only to a party that can act on it, by a veto."""
    for sheet in made.sheets.values():
        parties = list(made.briefs)
        sheet.holder = random.choice(
            made.settings.get("veto", parties) if sheet.secret else parties
        )
    return made.data()


def with_files_respelled(made, random, folder):
    return made.respelled(random, folder)


@pytest.mark.parametrize(
    "changed",
    [
        with_agents_shuffled,
        with_rows_shuffled,
        with_an_idle_belief,
        with_tables_moved,
        with_files_respelled,
    ],
)
def test_the_winner_stays(changed, tmp_path):
    def holds(made, judgement, verdict, random):
        scenario = moot.load(changed(made, random, tmp_path))
        return (outcome(scenario), Judgement(scenario).winner) == (
            verdict.outcome,
            judgement.winner,
        )

    assert failing(holds) == []


def sole_columns(made):
    """Each sheet with each column that no other has. To hide one of two rival values may rightly
    end a conflict."""
    counts = Counter(heading for sheet in made.sheets.values() for heading in sheet.headings[1:])
    return [(s, h) for s in made.sheets.values() for h in s.headings[1:] if counts[h] == 1]


def test_an_emptied_cell_lets_no_ruled_out_option_win():
    def holds(made, judgement, verdict, random):
        cells = [
            (row, sheet.headings.index(column))
            for sheet, column in sole_columns(made)
            for row in sheet.rows
            if column not in sheet.optional and row[0] not in judgement.eligible
        ]
        outcomes = set()
        for row, place in random.sample(cells, min(len(cells), 2)):
            value, row[place] = row[place], ""
            outcomes.add(outcome(made.data()))
            row[place] = value
        return outcomes <= {None, *judgement.eligible}

    assert failing(holds) == []


def test_a_secret_column_lets_no_ruled_out_option_win_and_stays_unsaid():
    def holds(made, judgement, verdict, random):
        if not (columns := sole_columns(made)):
            return True
        sheet, column = random.choice(columns)
        sheet.secret.append(column)
        verdict, place = moot.run(made.data()), sheet.headings.index(column)
        facts = [f"{column}({row[0]}, {row[place]})" for row in sheet.rows]
        text = said(verdict).replace('\\"', "")
        is_kept = not any(fact in text for fact in facts)
        return is_kept and verdict.finished and verdict.outcome in (None, *judgement.eligible)

    assert failing(holds, 2 * COUNT) == []


def test_a_crash_at_any_move_lets_no_ruled_out_option_win():
    def holds(made, judgement, verdict, random):
        scenario, moves = moot.load(made.data()), random.sample(list(enumerate(verdict.moves)), 4)
        outcomes = {outcome_after_crash(scenario, move.by, place) for place, move in moves}
        return outcomes <= {None, *judgement.eligible}

    assert failing(holds, COUNT // 2) == []


def test_the_winner_of_scattered_is_the_oracles_whoever_opens():
    for seed in range(COUNT):
        data = scattered(Random(seed))
        names = list(data["agents"])
        outcomes = {outcome(reordered(data, names[n:] + names[:n])) for n in range(len(names))}
        assert len(outcomes) == 1 and outcomes <= {*Judgement(moot.load(data)).acceptable}, seed
