"""The oracle itself: on cases worked by hand, and against the logic that PyArg checks."""

from random import Random

import pytest

from moot.studies.deliberation.oracle import UNVALUED, Judgement
from moot.studies.deliberation.oracle.pool import Pool
from moot.studies.deliberation.oracle.steps import Program, Steps
from moot.studies.deliberation.oracle.worlds import by_arguments, by_steps, world_under
from moot_protocols.logic import Status, negate
from tests.deliberation.playing import scenario
from tests.deliberation.test_completeness import GOALS, OPTIONS, generated

CLAIMS = [*GOALS, *map(negate, GOALS)]
COST, PRICED = {"cost(?p)": "-1 * ?p"}, "?v & price(?v, ?p) => cost(?p)"


def rows(text):
    headings, *lines = (line.split(",") for line in text.split())
    return [dict(zip(headings, line, strict=True)) for line in lines]


def worth_of_x(goals, beliefs, *tables, **brief):
    holders = {f"holder{n}": {"tables": [rows(table)]} for n, table in enumerate(tables)}
    ann = {"options": "x", "goals": goals, "beliefs": beliefs, **brief}
    return Judgement(scenario({"ann": ann, **holders, "ben": {}})).worths["x"]["ann"]


@pytest.mark.parametrize(
    ("utility", "beliefs", "worth"),
    [
        (3, ["x => h"], 3),
        (3, ["h"], 0),
        (3, ["h", "x => h"], 3),
        (3, ["h", "h & x => k", "k => h"], 0),
        (3, ["p", "p => h unless x"], -3),
        (3, ["x => ~h"], -3),
        (3, ["~h", "x => ~h"], 0),
        (3, ["x => ~h", "x => h"], 0),
        (3, ["p", "x => ~h", "x & p => h"], 3),
        (3, ["p", "x => ~h unless q", "x & p => h"], 0),
        (-3, ["x => h"], -3),
        (-3, ["p", "~p", "x & p => h"], -3),
        (-3, ["p", "x => ~p", "p & ~p => h"], 0),
        (-3, ["h"], 0),
        (-3, ["p", "p => h unless x"], 3),
        (-3, ["h", "x => ~h"], 0),
    ],
)
def test_an_option_is_valued_against_doing_nothing(utility, beliefs, worth):
    assert worth_of_x({"h": utility}, beliefs) == worth


@pytest.mark.parametrize(
    ("tables", "worth"),
    [
        (["v,item,price x,a,5 x,b,5"], -10),
        (["v,price,shipping x,5,5"], -10),
        (["v,price X,5", "v,price x,5"], -5),
        (["v,price x,5", "v,price x,6"], UNVALUED),
        (["v,price x,5", "v,price y,6"], -5),
        (["v,price y,6"], UNVALUED),
        (["v,item,price x,a,5 x,b,"], UNVALUED),
        ([], 0),
    ],
)
def test_lines_add_up_and_rival_or_missing_values_are_unknown(tables, worth):
    assert worth_of_x(COST, [PRICED, "?v & shipping(?v, ?s) => cost(?s)"], *tables) == worth


def test_an_optional_column_has_no_gaps_and_an_unknown_gain_is_none():
    assert worth_of_x(COST, [PRICED], "v,price y,6", optional=["price"]) == 0
    assert worth_of_x({"cost(?p)": "2 * ?p"}, [PRICED], "v,price y,6") == 0


@pytest.mark.parametrize(
    ("worths", "settings", "acceptable"),
    [
        ({"x": (2, 2, 1), "y": (1, 1, 9)}, {}, ["x"]),
        ({"x": (2, 2, 1), "y": (1, 1, 9)}, {"outcome": "utility"}, ["y"]),
        ({"x": (2, 2, 1), "y": (1, 1, 9)}, {"outcome": "authority", "authority": "a2"}, ["y"]),
        ({"x": (2, 2, 1), "y": (1, 1, 9)}, {"outcome": "unanimous"}, [None]),
        ({"x": (2, 2, -1), "y": (1, 1, 1)}, {}, ["y"]),
        ({"x": (2, 2, -1), "y": (1, 1, 1)}, {"veto": "nobody"}, ["x"]),
        ({"x": (2, 2, -1), "y": (1, 1, 1)}, {"veto": "a2"}, ["y"]),
        ({"x": (9, -1, -1)}, {"veto": "nobody"}, [None]),
        ({"x": (9, -1, -1)}, {"outcome": "utility"}, ["x"]),
        ({"x": (1, -1, -1)}, {"outcome": "utility"}, [None]),
        ({"x": (10, 1), "y": (9, 5)}, {}, ["y"]),
        ({"x": (10, -1), "y": (1, 0)}, {"veto": "nobody"}, ["y"]),
        ({"y": (2, 1), "x": (1, 2)}, {}, ["x"]),
        ({"w": (0, 0, 0), "x": (3, 1, 2), "y": (2, 3, 1), "z": (1, 2, 3)}, {}, ["x", "y", "z"]),
    ],
)
def test_the_vote(worths, settings, acceptable):
    columns = enumerate(zip(*worths.values(), strict=True))
    agents = {
        f"a{n}": {"goals": {f"had_{o}": w for o, w in zip(worths, column, strict=True)}}
        for n, column in columns
    }
    agents["a0"]["options"] = list(worths)
    agreed = ["?v => g", *(f"{option} => had_{option}" for option in worths)]
    assert Judgement(scenario(agents, agreed=agreed, settings=settings)).acceptable == acceptable


def test_judging_steps_and_judging_arguments_agree():
    for seed in range(150):
        program = Program(pool := Pool(generated(Random(seed))))
        for option in OPTIONS:
            steps = Steps(program, option)
            for quick, slow in zip(by_steps(steps)[1:], by_arguments(steps, pool)[1:], strict=True):
                for claim in CLAIMS:
                    assert (claim in quick) == (claim in slow), seed
                    assert quick.uses_option(claim) == slow.uses_option(claim), seed
                    assert len(quick.arguments(claim)) == len(slow.arguments(claim)), seed


@pytest.mark.parametrize("ordered", [False, True], ids=["unordered", "ordered"])
def test_statuses_are_those_of_the_logic(ordered):
    for seed in range(200):
        case = generated(Random(seed), ordered)
        theory = case.terms.theory(b for brief in case.briefs.values() for b in brief.beliefs)
        program = Program(Pool(case))
        for option in OPTIONS:
            world = world_under(program, option)
            for claim in CLAIMS:
                status = Status((claim in world.justified) + (claim in world.tenable))
                assert theory.status(claim, option) is status, (seed, option, claim)
