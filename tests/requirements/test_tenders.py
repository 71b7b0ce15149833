"""On generated tenders the group chooses as a plain join would, and tells no more than it must."""

import re
from functools import cache
from itertools import permutations
from random import Random

import pytest

import moot
from tests.requirements.plain_join import PlainJoin
from tests.requirements.record import bounds_told, moves_in, named, plain, said, values_told
from tests.requirements.tenders import COLUMNS, RANKINGS, TABLE_OF, tender

SEEDS = range(10)


@cache
def played(ranking, seed):
    """A tender, its join, and its verdicts in one speaking order and in the reverse."""
    random = Random(f"{ranking} {seed}")
    made = tender(random, random.choice([3, 8, 20, 30]), ranking)
    verdicts = [moot.run(made.scenario(order)) for order in (made.parties, made.parties[::-1])]
    return made, PlainJoin(made), verdicts


def each_verdict(ranking):
    for seed in SEEDS:
        made, join, verdicts = played(ranking, seed)
        yield from ((seed, made, join, verdict) for verdict in verdicts)


@pytest.mark.parametrize("ranking", RANKINGS)
def test_the_winner_is_that_of_the_plain_join(ranking):
    for seed, _, join, verdict in each_verdict(ranking):
        assert verdict.ok and verdict.finished, seed
        assert plain(verdict.outcome) in join.winners(), seed
        assert verdict.outcome == played(ranking, seed)[2][0].outcome, seed
        if not join.acceptable:
            assert verdict.to_dict()["no_decision"] == {"cause": "all-ruled-out"}, seed
    assert sum(len(played(ranking, seed)[1].acceptable) > 1 for seed in SEEDS) >= 3


@pytest.mark.parametrize("ranking", RANKINGS)
def test_every_speaking_order_gives_the_same_winner(ranking):
    drawn = (tender(Random(f"orders {ranking} {seed}"), 10, ranking) for seed in range(100))
    made = next(t for t in drawn if len(t.parties) == 3 and len(PlainJoin(t).acceptable) > 2)
    (outcome,) = {moot.run(made.scenario(order)).outcome for order in permutations(made.parties)}
    assert plain(outcome) in PlainJoin(made).winners()


@pytest.mark.parametrize("ranking", RANKINGS)
def test_csv_files_give_the_same_moves_as_rows(ranking, tmp_path):
    made, _, (verdict, _) = played(ranking, 0)
    assert moves_in(moot.run(made.scenario(folder=tmp_path))) == moves_in(verdict)


@pytest.mark.parametrize("ranking", RANKINGS)
def test_each_ruling_is_true_of_the_pooled_data(ranking):
    results = set()
    for seed, made, join, verdict in each_verdict(ranking):
        for option, rulings in verdict.to_dict()["ruled_out"].items():
            for ruling in rulings:
                number = "abcdefgh".index(ruling["requirement"][-1])
                truth = {1: "yes", 0: "no", None: "unknown"}[join.met[number][plain(option)]]
                assert ruling["result"] == truth, (seed, option)
                assert ruling["of"] == made.requirements[number][0], (seed, option)
                results.add(truth)
    assert results == {"no", "unknown"}


def may_be_told(made):
    """The columns that a party needs from another, to compare them with a third table or to work
    out a worth. To rank by what one holder has, the order is enough."""
    needs = [(by, f) for by, f in made.requirements if f.compares and len(made.holders_of(f)) > 1]
    needs += [(by, f) for by, f in made.worths.items() if len(made.holders_of(f)) > 1]
    return {
        column
        for party, form in needs
        for column in form.columns.split()
        if made.holders[TABLE_OF[column]] != party
    }


def words_in(text):
    return set(re.findall(r"\d[\d:.-]*\d|[a-z_]+", re.sub(r"(?<=\d)\.0\b", "", text)))


@pytest.mark.parametrize("ranking", [ranking for ranking in RANKINGS if ranking != "utility"])
def test_no_cell_is_in_any_move_unless_a_comparison_or_a_worth_needs_it(ranking):
    for seed, made, _, verdict in each_verdict(ranking):
        values = [*values_told(verdict), *bounds_told(verdict)]
        for test, *_ in values:
            assert words_in(test) & TABLE_OF.keys() <= may_be_told(made), (seed, test)
        told = " ".join(str(value) for *_, value in values)
        written = " ".join(form.text for _, form in (*made.requirements, *made.worths.items()))
        cells = {
            str(cell).removesuffix(".0")
            for table, rows in made.tables.items()
            for _, *row in rows
            for column, cell in zip(COLUMNS[table], row, strict=True)
            if column not in ("qty", "certified")  # which read like a place, and like an answer
        }
        assert cells & words_in(said(verdict)) <= words_in(f"{told} {written}"), seed


@pytest.mark.parametrize("ranking", RANKINGS)
def test_a_requirement_on_a_partys_own_data_shows_only_its_name(ranking):
    for seed, made, _, verdict in each_verdict(ranking):
        for move in moves_in(verdict, "test"):
            held = {c for c in TABLE_OF if made.holders[TABLE_OF[c]] == move["by"]}
            assert not words_in(move["text"]) & held, (seed, move)


@pytest.mark.parametrize("ranking", ["own column", "another's column"])
def test_with_one_ranker_at_most_twice_the_needed_options_are_named(ranking):
    for seed, _, join, verdict in each_verdict(ranking):
        assert len(named(verdict)) <= 2 * len(join.needed()), seed


@pytest.mark.parametrize("ranking", RANKINGS)
def test_a_row_for_something_that_is_on_no_list_is_never_named(ranking):
    for seed, _, _, verdict in each_verdict(ranking):
        assert "not invited" not in said(verdict), seed
