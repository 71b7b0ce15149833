"""What the verdict of a plan says at a glance is true of the play, and of other plays."""

import re
from collections import Counter

import moot
from moot_protocols import Table
from moot_protocols.planning import Move
from tests.planning.domains import example, random_domain
from tests.planning.play import first_moves_in_play


def continuations(dialogue):
    """Every way to finish a dialogue by acts of the plan."""
    if dialogue.finished:
        yield dialogue
    for move in dialogue.legal_moves():
        if move.act in ("do", "stop", "disclose") or (
            move.act == "defer" and len(dialogue.moves) < 7
        ):
            (twin := dialogue.copy()).play(move)
            yield from continuations(twin)


def gains(dialogue):
    table = next(block for block in dialogue.view.overview() if isinstance(block, Table))
    ids = (id for id, (_, step) in enumerate(dialogue.history, 1) if step.act != "defer")
    return dict(zip(ids, table.rows, strict=True))


def test_the_gains_add_up_and_another_act_would_have_brought_what_is_said():
    seen = Counter()
    domains = [random_domain(seed, revision="pruning") for seed in range(40)]
    for data in (*domains, example("fruit"), example("planning/request")):
        verdict = moot.run(data)
        rows = gains(verdict.dialogue)
        assert sum(float(row[1]) for row in rows.values()) == verdict.to_dict()["utility"]
        truth = verdict.dialogue.position.told
        for id, (_, _, stakes) in rows.items():
            pattern = r"(\w+)(?: or \w+)? would bring ([-+\d]+)(?: to ([-+\d]+))?([^;]*)"
            for act, least, most, rest in re.findall(pattern, stakes.replace("cost ", "bring -")):
                other = verdict.dialogue.copy()
                other.restore(other.moves, id - 1)
                if "without the request" in stakes:
                    assert other.moves[-1].act == "request"
                    continue
                other.play(Move(by=other.speaker, act="do", about=act))
                for end in continuations(other):
                    if lost := re.search(r"rule out (\w+)", rest):
                        assert lost[1] not in (move.about for move in end.moves[id:])
                        seen["ruled out"] += 1
                    is_possible = not any(~claim in truth for claim in end.position.told)
                    if is_possible and not end.summary()["undisclosed"]:
                        assert float(least) <= float(gains(end)[id][1]) <= float(most or least)
                        seen["range" if most else "exact"] += 1
    assert len(seen) == 3, seen


def test_the_spanner_reads_as_what_was_said_and_only_the_lender_has_its_figures():
    verdict = moot.run(example("spanner"))
    lead, table = verdict.overview()
    assert lead.endswith("It earned 100 and cost 19, which leaves 81.")
    assert table.rows[0][0] == 'asker asks for "the spanner", without saying which'
    assert "+70 to +90, depending on whether the asker wants the car spanner" in table.rows[1][2]
    assert table.rows[2][2].startswith('"naming the bike spanner" was not possible, as the asker')
    assert "86" not in verdict.explain()
    (account,) = verdict.accounts(seen_by="lender").values()
    assert (
        'lender expected 86 from "asking which", against 80 from "lending the car spanner"'
        in account[1]
    )


def test_an_act_that_was_not_open_is_named_with_what_barred_it():
    verdict = moot.run(example("planning/request"))
    assert "possible only if there is cheese" in verdict.overview()[1].rows[2][2]
    accounts = verdict.accounts(private=True)
    assert accounts["cook"][-1].endswith('"omelette", as it had to answer its partner.')
    assert '"cheese board", as there is no cheese and' in accounts["partner"][-1]
    assert "no cheese" not in verdict.explain()


def test_what_asking_was_expected_to_gain_is_the_mean_of_what_happens():
    data = example("fruit")
    in_play = first_moves_in_play(data)
    asking, acting = in_play["ask-forced fruit"], in_play["do omelette"]
    expected = f'{asking:g} from asking whether there is fruit, against {acting:g} from "omelette"'
    assert expected in moot.run(data).accounts(private=True)["cook"][1]
