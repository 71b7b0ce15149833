"""What must not change the winner, and what must not let a ruled-out option win.

MOOT_PURCHASES=1000 tries more scenarios than usual.
"""

import os
import re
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

COUNT = int(os.environ.get("MOOT_PURCHASES", "12"))
SEEDS = sorted({*range(COUNT), 33, 36, 42, 44, 47, 51, 52, 53, 61, 64, 95, 103})
"""The later ones have shown a fault that few purchases show."""


@cache
def played(seed):
    made = purchase(Random(seed))
    scenario = moot.load(made.data())
    return made, Judgement(scenario), moot.run(scenario)


def failing(holds):
    """The seeds for which a property of a purchase, its judgement and its verdict fails."""
    failures, refused = [], 0
    for seed in SEEDS:
        try:
            made, judgement, verdict = played(seed)
            if not holds(made.copy(), judgement, verdict, Random(seed)):
                failures.append(seed)
        except moot.BadFile as error:
            # A row that is by chance the sum of the others is refused, which picks no winner.
            assert "may be a total" in str(error), seed
            refused += 1
    assert refused <= len(SEEDS) / 20
    return failures


def test_the_purchases_are_varied():
    seen = Counter()
    for seed in SEEDS[:100]:
        made, judgement, _ = played(seed)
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
    assert min(seen.values()) >= 3, seen


def test_the_winner_is_the_oracles():
    def holds(made, judgement, verdict, random):
        return verdict.finished and verdict.ok and verdict.outcome in judgement.acceptable

    assert failing(holds) == []


def test_no_secret_is_in_any_move():
    def holds(made, judgement, verdict, random):
        return words_said(verdict.moves).isdisjoint(made.unsaid)

    assert failing(holds) == []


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


def is_given_away(made, sheet, column, verdict):
    """Whether a cell is in a move as a fact, or its holder is the first to say a word that it has
    only from that column."""
    place, text = sheet.headings.index(column), said(verdict.moves).replace('\\"', "")
    if any(f"{column}({row[0]}, {row[place]})" in text for row in sheet.rows):
        return True
    others = [s.rows for s in made.sheets.values() if s.holder == sheet.holder and s is not sheet]
    known = str([made.briefs[sheet.holder], others])
    for word in {row[place] for row in sheet.rows if str(row[place]).isalpha()}:
        speakers = [move.by for move in verdict.moves if word in words_said([move])]
        if word not in known and speakers[:1] == [sheet.holder]:
            return True
    return False


def test_a_secret_column_lets_no_ruled_out_option_win_and_stays_unsaid():
    def holds(made, judgement, verdict, random):
        if not (columns := sole_columns(made)):
            return True
        sheet, column = random.choice(columns)
        sheet.secret.append(column)
        verdict = moot.run(made.data())
        is_kept = not is_given_away(made, sheet, column, verdict)
        # With no veto, an objection on secret grounds is one vote. And a rule that names its own
        # holder's secret is not told, so it adds nothing to another agent's costs.
        rules = str(made.briefs[sheet.holder].get("beliefs", ""))
        is_exempt = not moot.load(made.data()).terms.has_veto(sheet.holder) or bool(
            re.search(rf"{column}\([^']* => (?!~?ok)", rules)
        )
        is_safe = is_exempt or verdict.outcome in (None, *judgement.eligible)
        return is_kept and verdict.finished and is_safe

    assert failing(holds) == []


def test_a_crash_at_any_move_lets_no_ruled_out_option_win():
    def holds(made, judgement, verdict, random):
        scenario, moves = moot.load(made.data()), random.sample(list(enumerate(verdict.moves)), 2)
        outcomes = {outcome_after_crash(scenario, move.by, place) for place, move in moves}
        return outcomes <= {None, *judgement.eligible}

    assert failing(holds) == []


def test_the_winner_of_scattered_is_the_oracles_whoever_opens():
    for seed in range(COUNT):
        data = scattered(Random(seed))
        names = list(data["agents"])
        outcomes = {outcome(reordered(data, names[n:] + names[:n])) for n in range(len(names))}
        assert len(outcomes) == 1 and outcomes <= {*Judgement(moot.load(data)).acceptable}, seed
