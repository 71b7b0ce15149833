"""Bargaining on tables, general rules and lookups."""

import pytest

import moot

RULE = "failures(?part, ?n) & ?n > 2 => unreliable unless redesigned(?part)"
TRIALS = [{"part": "seal", "failures": 5}, {"part": "shaft", "failures": 1}]


def negotiation(plant, supplier=None, **options):
    plant = {
        "utility": {"warranty": {"short": 5, "long": 5}},
        "reservation": 1,
        "when": {"unreliable": {"utility": {"warranty": {"short": -9}}}},
        **plant,
    }
    supplier = {"utility": {"warranty": {"short": 5, "long": 0}}, "reservation": 1} | (
        supplier or {}
    )
    agents = {"plant": plant, "supplier": supplier}
    data = {"protocol": "bargaining", "issues": {"warranty": ["short", "long"]}, "agents": agents}
    assert list(moot.load(data).hints()) == [] or options
    return moot.run(data, **options)


@pytest.mark.parametrize("source", ["table", "lookup"])
def test_an_exception_to_a_general_rule_makes_the_deal(source):
    plant, options = {"beliefs": RULE, "tables": [TRIALS]}, {}
    if source == "lookup":
        plant = {"beliefs": RULE}
        feed = moot.Feed(failures=lambda: [tuple(row.values()) for row in TRIALS])
        options = {"feeds": {"plant": feed}}
    assert negotiation(plant, **options).outcome is None
    verdict = negotiation(plant, {"beliefs": "redesigned(seal)"}, **options)
    assert verdict.ok and verdict.outcome["proposal"] == {"warranty": "short"}
    said = [formula for move in verdict.moves for formula in move.because]
    assert {RULE, "failures(seal, 5)"} <= set(said) and "shaft" not in verdict.to_json()
    assert "supplier asserts redesigned(seal)" in verdict.explain(formal=True, detail=True)


def test_a_bad_row_is_named_when_the_file_is_read():
    with pytest.raises(moot.BadFile, match=r"the text many is compared .* row 1"):
        negotiation({"beliefs": RULE, "tables": [[{"part": "seal", "failures": "many"}]]})
