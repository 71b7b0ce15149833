"""Intervals, tables, CSV and plots."""

import csv
from math import comb, sqrt
from random import Random
from xml.etree import ElementTree

import pytest

import moot
from moot.studies.estimates import difference_of_shares, mean_of, share_of
from tests.studies.helpers import DINNER, FOOD, WALK, Silent, study


@pytest.mark.parametrize(("degrees", "t"), [(1, 12.706), (5, 2.571), (10, 2.228), (120, 1.980)])
def test_the_interval_of_a_mean_is_students(degrees, t):
    n = degrees + 1
    estimate = mean_of([n] + [0] * degrees)  # its mean and its standard error are 1
    assert (estimate.low, estimate.high) == pytest.approx((1 - t, 1 + t), abs=1e-3)


def test_the_ends_of_a_shares_interval_are_where_the_score_test_turns():
    for hits in (1, 10, 19):
        estimate = share_of([1] * hits + [0] * (20 - hits))
        for end in (estimate.low, estimate.high):
            assert abs(hits / 20 - end) / sqrt(end * (1 - end) / 20) == pytest.approx(1.96, 1e-3)
    assert share_of([1] * 20).low == pytest.approx(20 / (20 + 1.96**2), 1e-3)


def test_rotations_do_not_count_as_fresh_samples():
    measures = {"chance": lambda run: Random(run.minds["agent1"].seed).random()}
    once, rotated = (
        study(count=5, strategies=Silent, measures=measures, rotate=rotate).condition()
        for rotate in (False, True)
    )
    assert (once.runs, rotated.runs) == (5, 20)
    assert once.estimates == rotated.estimates


def test_on_one_scenario_the_samples_are_the_repeats():
    measures = {"seed_used": lambda run: run.minds["ann"].seed}
    estimate = study(DINNER, strategies=Silent, repeats=3, measures=measures).condition().estimates
    assert estimate["seed_used"] == mean_of([0, 1, 2])


def test_differences_are_paired_by_scenario():
    def score(run):
        mind = run.minds["agent1"]
        return 100 * mind.seed + (0 if isinstance(mind, Silent) else 2)

    results = study(count=4, strategies=[Silent, "vote-only"], measures=score, rotate=False)
    difference = results.condition("vote-only").differences["score"]
    assert (difference.low, difference.high) == (2, 2)
    assert "+2 ± 0" in results.table()


def test_none_leaves_a_run_out_of_one_measure():
    def price(run):
        return run.minds["agent1"].seed or None

    condition = study(count=3, strategies=Silent, measures=[price, "moves"]).condition()
    assert condition.estimates["price"].mean == 1.5
    assert condition.estimates["moves"].samples == 3


def test_a_narrow_table_is_split_and_loses_nothing():
    results = study(count=2, rotate=False)
    narrow = results.table(60)
    assert max(map(len, narrow.splitlines())) <= 60 < max(map(len, results.table().splitlines()))
    assert set(narrow.split()) == set(results.table().split())


def test_text_stays_text_everywhere(tmp_path):
    label = '=HYPERLINK("x") $\\oops$ <b>\x1b[31m'
    measures = {"@name": lambda run: "-2+3", "loss": lambda run: -2}
    results = study(DINNER, strategies={label: Silent}, measures=measures)
    results.to_csv(tmp_path / "runs.csv")
    results.summary_to_csv(tmp_path / "summary.csv")
    row = next(csv.DictReader((tmp_path / "runs.csv").read_text().splitlines()))
    assert (row["strategy"], row["'@name"], row["loss"]) == ("'" + label, "'-2+3", "-2")
    words, loss = csv.DictReader((tmp_path / "summary.csv").read_text().splitlines())
    assert (words["measure"], words["category"], loss["mean"]) == ("'@name", "'-2+3", "-2.0")
    assert "\x1b" not in results.table()
    results.plot(tmp_path / "plot.svg")
    texts = ElementTree.parse(tmp_path / "plot.svg").getroot().itertext()
    assert '=HYPERLINK("x") $\\oops$ <b>\\x1b[31m' in texts


def sweep(vary, measures):
    return study(DINNER, strategies="vote-only", rotate=False, vary=vary, measures=measures)


def drawn(axes):
    """The answer that each cell of a strip or map is coloured as, by the legend."""
    mesh, legend = axes.collections[0], axes.get_legend()
    keys = zip(legend.get_patches(), legend.get_texts(), strict=True)
    names = {patch.get_facecolor(): text.get_text() for patch, text in keys}
    return [[names[tuple(cell)] for cell in row] for row in mesh.to_rgba(mesh.get_array())]


def test_one_swept_number_gives_a_strip_and_a_line():
    results = sweep({FOOD: [2, -1, 0]}, ["outcome", "utility"])
    strip, line = results.plot().axes
    assert drawn(strip)[0] == ["pizzeria", "pizzeria", "bistro"]
    means = [[x, results.condition(**{FOOD: x}).estimates["utility"].mean] for x in (-1, 0, 2)]
    assert line.lines[0].get_xydata().tolist() == means


def test_two_swept_numbers_give_a_map(tmp_path):
    results = sweep({WALK: [-6, 0, 6], FOOD: [-1, 0, 2]}, ["outcome", "utility"])
    axes = results.plot(tmp_path / "map.png").axes[0]
    assert (axes.get_xlabel(), axes.get_ylabel()) == (WALK, FOOD)
    assert drawn(axes) == [*[["pub", "pizzeria", "pizzeria"]] * 2, ["bistro"] * 3]
    assert (tmp_path / "map.png").read_bytes().startswith(b"\x89PNG")
    assert axes.figure._repr_png_().startswith(b"\x89PNG")  # what a notebook shows


@pytest.mark.parametrize("n", [10, 20, 60])
def test_the_interval_for_a_difference_of_shares_covers_the_truth(n):
    """Exactly, over every count of scenarios that are won and lost."""
    counts = [(won, lost) for won in range(n + 1) for lost in range(n + 1 - won)]
    found = {c: difference_of_shares([1] * c[0] + [-1] * c[1] + [0] * (n - sum(c))) for c in counts}
    coverages = []
    for win, lose in [
        (0.05, 0),
        (0.01, 0),
        (0.1, 0.05),
        (0.2, 0),
        (0.3, 0.3),
        (0.5, 0.1),
        (0.95, 0),
    ]:
        coverage = sum(
            comb(n, w) * comb(n - w, x) * win**w * lose**x * (1 - win - lose) ** (n - w - x)
            for (w, x), estimate in found.items()
            if estimate.low <= win - lose <= estimate.high
        )
        coverages.append(coverage)
    assert 0.93 < min(coverages) < 0.99
    assert found[0, 0].mean == 0 and found[0, 0].high > 1 / n


def test_a_varied_key_is_compared_with_its_first_value():
    vary = {"knowledge": ["own", "pooled"], "attitude": ["cautious", "credulous"]}
    design = {"strategies": "vote-only", "count": 4, "rotate": False, "measures": ["right"]}
    results = moot.study("deliberation", generator="hidden", vary=vary, workers=1, **design)
    effects = results.condition(knowledge="pooled", attitude="credulous").effects
    assert (effects["knowledge"]["right"].mean, effects["attitude"]["right"].mean) == (1, 0)
    assert "Difference from knowledge=own, on the same scenarios" in results.table()


def test_a_parameter_of_the_generator_is_not_said_to_keep_the_scenarios():
    table = study(count=2, strategies=Silent, vary={"agents": [2, 3]}).table()
    assert "Difference from agents=2, on scenarios from the same seeds" in table
