import pytest

from moot_protocols.purchase import PROTOCOL, Option, Terms
from tests.purchase.market import BIG, SMALL, TERMS, VAGUE, heard_by, move, opened, say, turn_of


@pytest.fixture
def offered():
    """Sam has privately offered Bea two kettles."""
    dialogue = opened()
    say(dialogue, "bea", "seek-info", audience=["sam", "ada"], constraint={"litres": {"min": 2}})
    say(dialogue, "sam", "willing-to-sell", audience="bea", options=[BIG, VAGUE])
    return dialogue


def buying(option, seller="sam"):
    return {"seller": seller, "options": option}


REFUSALS = [
    ("bea", "open", {}, "open", "open already"),
    ("sue", "enter", {}, "enter", "present already"),
    ("sue", "agree-to-buy", buying(BIG), "role", "this is for buyers"),
    ("ada", "agree-to-sell", {"buyer": "bea", "options": BIG}, "role", "one of the advisers"),
    ("bea", "willing-to-sell", buying(BIG), "role", "for sellers and advisers"),
    ("ada", "prefer", {"options": BIG, "over": VAGUE}, "role", "this is for buyers"),
    ("bea", "seek-info", {"audience": "samm"}, "audience", 'did you mean "sam"'),
    ("bea", "withdraw", {"audience": "sam"}, "form", 'takes no "audience"'),
    ("ada", "willing-to-sell", {"options": BIG}, "party", "names the seller"),
    ("bea", "desire-to-buy", buying(BIG, "ada"), "party", 'unknown seller "ada"'),
    ("bea", "agree-to-buy", buying(BIG) | {"audience": "sue"}, "party", "not in the audience"),
    ("sam", "willing-to-sell", buying(BIG, "sue"), "hearsay", "may not speak for sue"),
    ("sam", "visit", {"host": "sue"}, "role", "this is for buyers"),
    ("bea", "visit", {"host": "samm"}, "host", 'did you mean "sam"'),
    ("ada", "sold-out", {"items": "big"}, "role", "this is for sellers"),
    ("sam", "sold-out", {"items": []}, "content", "at least one item"),
    ("bea", "agree-to-buy", buying([]), "content", "at least one option"),
    ("bea", "prefer", {"options": BIG}, "content", '"options" and "over"'),
    ("bea", "prefer", {"options": BIG, "over": BIG}, "content", "better than itself"),
    ("bea", "seek-info", {"constraint": {"liters": 2}}, "domain", 'did you mean "litres"'),
    ("bea", "seek-info", {"constraint": {"body": "tin"}}, "domain", 'unknown value of body "tin"'),
    ("bea", "seek-info", {"constraint": {"body": {"min": 1}}}, "domain", "no min or max"),
    ("bea", "seek-info", {"constraint": {"price": "low"}}, "domain", "price is a number"),
    ("bea", "prefer", {"criteria": {"body": 3}}, "domain", "a figure per value"),
    ("bea", "agree-to-buy", buying(VAGUE), "complete", "leaves body open"),
    ("sue", "willing-to-sell", {"options": BIG}, "asked", "nobody has asked sue"),
    ("ada", "willing-to-sell", buying(SMALL), "asked", "asked for litres at least 2"),
    ("bea", "agree-to-buy", buying(BIG | {"price": 29}), "offered", "big at 29"),
    ("bea", "refuse-to-buy", buying(BIG, "sue"), "offered", "that sue sells"),
    ("bea", "prefer", {"options": BIG, "over": SMALL}, "informed", "small at 20"),
    ("ada", "prefer", {"criteria": {"litres": 3}}, "informed", "nobody has asked ada"),
]


@pytest.mark.parametrize(("by", "act", "fields", "rule", "words"), REFUSALS)
def test_a_refusal_names_its_rule(offered, by, act, fields, rule, words):
    refusal = turn_of(offered, by).refusal(move(by, act, **fields))
    assert refusal.rule == rule
    assert words in refusal.reason


def test_an_agent_speaks_only_once_it_has_entered_which_it_may_do_late():
    dialogue = PROTOCOL.open(Terms.model_validate(TERMS))
    assert dialogue.refusal(move("bea", "enter")).rule == "enter"
    say(dialogue, "bea", "open")
    assert dialogue.refusal(move("sam", "seek-info")).rule == "presence"
    say(dialogue, "sue", "enter")
    say(dialogue, "bea", "seek-info")
    say(dialogue, "sam", "enter")
    assert dialogue.present == {"bea", "sam", "sue"}


def test_willing_to_sell_fills_the_speakers_store_and_commits_nobody(offered):
    say(offered, "ada", "willing-to-sell", seller="sue", options=BIG)
    assert offered.information["ada"] == [((), "sue", Option(**BIG))]
    assert offered.information["sam"][0] == (("bea",), "sam", Option(**BIG))
    assert offered.information["sue"] == []
    assert not any(offered.commitments.values())


def test_two_agreements_make_a_sale(offered):
    assert say(offered, "bea", "agree-to-buy", **buying(BIG)) == [
        "bea is committed to buy big at 30 from sam"
    ]
    assert offered.outcome() is None
    remarks = say(offered, "sam", "agree-to-sell", buyer="bea", options=BIG)
    assert remarks[-1] == "sold: bea buys big at 30 from sam"
    assert say(offered, "bea", "withdraw") == []
    assert offered.outcome() == [{"buyer": "bea", "seller": "sam", **BIG}]


def test_nobody_goes_back_on_its_word(offered):
    say(offered, "bea", "agree-to-buy", **buying(BIG))
    say(offered, "sam", "seek-info")
    refusal = turn_of(offered, "bea").refusal(move("bea", "refuse-to-buy", **buying(BIG)))
    assert (refusal.rule, refusal.reason) == ("consistency", "bea agreed to big at 30 in move 9.")


@pytest.mark.parametrize(
    ("act", "fields"),
    [
        ("refuse-to-sell", {"buyer": "bea", "options": BIG}),
        ("sold-out", {"items": "big"}),
        ("withdraw", {}),
    ],
)
def test_a_commitment_is_lifted_when_the_other_party_will_not_meet_it(offered, act, fields):
    say(offered, "bea", "agree-to-buy", **buying(BIG))
    assert say(offered, "sam", act, **fields) == [
        "bea is no longer committed to buy big at 30 from sam"
    ]
    assert [entry["status"] for entry in offered.summary()["commitments"]] == ["lifted"]


def test_a_retracted_agreement_makes_no_sale_until_it_is_given_again(offered):
    say(offered, "bea", "agree-to-buy", **buying(BIG))
    assert say(offered, "bea", "retract") == [
        "bea is no longer committed to buy big at 30 from sam"
    ]
    say(offered, "sam", "agree-to-sell", buyer="bea", options=BIG)
    assert offered.outcome() is None
    assert "as sam had not met it" in " ".join(offered.view.explanation())
    say(offered, "bea", "agree-to-buy", **buying(BIG))
    say(offered, "bea", "retract")
    assert offered.outcome() == [{"buyer": "bea", "seller": "sam", **BIG}]


def test_a_visitor_that_never_stops_loses_the_floor_when_its_share_is_gone():
    dialogue = opened(settings={"max_moves": 40})
    say(dialogue, "bea", "visit", host="sue")
    while dialogue.visitor:
        dialogue.play(move(dialogue.turn, "seek-info"))
    assert [each.by for each in dialogue.moves[4:]] == ["bea", *["bea", "sue"] * 3, "bea"]
    assert dialogue.turn == "sam"
    refusal = turn_of(dialogue, "bea").refusal(move("bea", "visit", host="sam"))
    assert refusal.reason == "bea has too little left of its share of 10 moves."


@pytest.mark.parametrize("leaving", [["bea"], ["ada", "sam", "sue"]])
def test_it_ends_when_a_side_is_gone(leaving):
    dialogue = opened()
    for name in leaving:
        assert not dialogue.finished
        say(dialogue, name, "withdraw")
    assert (dialogue.finished, dialogue.stage) == (True, "closing")


def test_it_ends_after_a_round_of_passes_by_those_who_are_left():
    dialogue = opened()
    say(dialogue, "sue", "withdraw")
    passers = []
    while dialogue.turn:
        passers.append(dialogue.turn)
        dialogue.play(dialogue.decline())
    assert passers == ["ada", "bea", "sam"]


def test_an_outsider_accepts_a_public_answer_to_a_question_that_it_missed(offered):
    say(offered, "ada", "willing-to-sell", seller="sam", options=BIG)
    say(offered, "bea", "agree-to-buy", audience="sam", **buying(BIG))
    say(offered, "sam", "agree-to-sell", buyer="bea", options=BIG)
    copy = heard_by("sue", offered)
    assert copy.requests == []
    assert (copy.turn, copy.outcome()) == (offered.turn, None)


def test_a_copy_that_must_be_the_speakers_own_takes_nothing_on_trust(offered):
    copy = heard_by("sue", offered)
    assert copy.refusal(move("sue", "willing-to-sell", audience="bea", options=BIG)).rule == "asked"
