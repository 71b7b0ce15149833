"""The check for secrets covers a strategy that pays no attention to them."""

from contextlib import nullcontext

import pytest

import moot
from moot.seats.briefing import UNUSABLE, Briefing
from moot.seats.seat_view import SeatView
from moot.seats.turn import Refused, SeatTurn
from moot_protocols.deliberation import Move

SCENARIO = {
    "protocol": "deliberation",
    "goal": "ok",
    "agents": {"finance": {"beliefs": ["budget(125)"]}, "product": {}},
}


class Careless(moot.Strategy):
    def choose(self, dialogue):
        return None if dialogue.moves else Move(by=self.name, **self.fields)


@pytest.mark.parametrize(
    "fields",
    [
        {"act": "ask", "about": ["budget(?b)"]},
        {"act": "tell", "because": ["?v & price(?v, ?p) & ?p > 125 => ~ok"]},
        {"act": "propose", "about": "acme", "say": "It is within the Budget."},
        {"act": "propose", "about": "acme", "say": "We have 125.00 to spend."},
    ],
    ids=["atom", "comparison", "name in text", "value in text"],
)
def test_a_move_is_held_back_just_if_it_would_show_a_secret(fields):
    def first_act(secret):
        finance = SCENARIO["agents"]["finance"] | {"secret": secret}
        scenario = SCENARIO | {"agents": SCENARIO["agents"] | {"finance": finance}}
        verdict = moot.run(scenario, strategies={"finance": Careless.given(fields=fields)})
        assert verdict.ok
        return verdict.moves[0].act

    assert (first_act([]), first_act(["budget"])) == (fields["act"], "skip")


def test_a_strategy_cannot_waive_the_check():
    class Reckless(Careless):
        def may_say(self, move, dialogue):
            return True

    finance = SCENARIO["agents"]["finance"] | {"secret": "budget"}
    scenario = SCENARIO | {"agents": SCENARIO["agents"] | {"finance": finance}}
    strategy = Reckless.given(fields={"act": "ask", "about": ["budget(?b)"]})
    assert moot.run(scenario, strategies={"finance": strategy}).moves[0].act == "skip"


@pytest.mark.parametrize(("seat", "refusals"), [("finance", 3), ("product", 0)])
def test_a_seat_is_told_only_of_its_own_refused_moves(seat, refusals):
    class ProposesTwice(moot.Strategy):
        def choose(self, dialogue):
            dialogue.proposed_this_turn = False  # only its own copy then allows the second
            count = len(dialogue.moves)
            return Move(by=self.name, act="propose", about="ab"[count]) if count < 2 else None

    shown, notices, scenario = moot.Observer(), [], moot.load(SCENARIO)
    shown.notice = notices.append
    view = SeatView(seat, scenario.protocol.open(scenario.terms), shown)
    moot.run(scenario, strategies={"finance": ProposesTwice}, observer=view)
    assert sum("breaks the rule" in notice for notice in notices) == refusals
    assert "finance forfeited" in notices[-1]


def test_a_late_rule_may_be_told_though_its_threshold_is_in_a_large_secret_column():
    ann = {"options": "v1", "goals": {"ok": 1}, "beliefs": ["size(v1, 500)"], "secret": "cost"}
    ann["tables"] = [[{"vendor": f"v{n}", "cost": 100 + n} for n in range(15)]]
    (feed := moot.Feed()).add("?v & size(?v, ?s) & ?s > 110 => ok")
    scenario = SCENARIO | {"agents": {"ann": ann, "ben": {}}}
    assert moot.run(scenario, feeds={"ann": feed}).outcome == "v1"


def finance(**brief):
    brief = {"beliefs": ["budget(125)"], "secret": "budget"} | brief
    return SCENARIO | {"agents": {"finance": brief, "product": {}}}


@pytest.mark.parametrize(
    ("fields", "secret"),
    [
        ({"act": "ask", "about": '"our budget is 125"'}, "budget"),
        ({"act": "ask", "about": '"we have 125 to spend"'}, "125"),
        ({"act": "ask", "about": "over_budget(acme)"}, "budget"),
        ({"act": "tell", "because": ["?v & price(?v, ?p) & ?p > 125 => ~ok"]}, "125"),
        ({"act": "require", "text": "no more than 125"}, "125"),
        ({"act": "skip", "say": "BUDGET!"}, "budget"),
        ({"act": "ask", "about": "cap(125)"}, None),
        ({"act": "propose", "about": '"Budget Cars"'}, None),
        ({"act": "require", "text": "within budget"}, None),
    ],
)
def test_a_strategy_a_person_and_a_model_meet_the_same_check(fields, secret):
    data = finance(options=['"Budget Cars"'], requires={"within budget": "1 < 2"})
    scenario, strategy = moot.load(data), Careless.given(fields=fields)
    verdict = moot.run(scenario, strategies={"finance": strategy})
    notes = [(note.agent, note.text.partition("mention ")[2]) for note in verdict.notes]
    assert (("finance", f'the secret "{secret}"') in notes) == bool(secret)
    assert (verdict.moves[0] == Move(by="finance", **fields)) != bool(secret)
    assert "the secret" not in verdict.to_json() + verdict.export("html", seen_by="product")

    adviser = strategy("finance", scenario.terms, scenario.briefs["finance"])
    turn = SeatTurn(adviser, scenario.protocol.open(scenario.terms))

    def as_a_model(fields):
        return Briefing(turn).moves([fields])

    for make, refusal in ((turn.move, f'the secret "{secret}"'), (as_a_model, UNUSABLE)):
        with pytest.raises(Refused, match=refusal) if secret else nullcontext():
            make(fields)


def test_an_option_that_another_named_may_be_objected_to_whatever_its_words():
    options = ['"Budget Cars"', '"Route 125"', "cob"]
    product = {"options": options, "goals": {"ok": 1}, "beliefs": ["?v => ok"]}
    data = finance(goals={"risk": -5}, beliefs=["budget(125)", "?v & ?v != cob => risk"])
    data["agents"]["product"] = product
    assert moot.run(data).outcome == "cob"


def test_a_sentence_of_the_brief_is_held_back_if_it_names_a_secret():
    rule = 'acme & "The budget is spent" => ~ok'
    data = finance(beliefs=["budget(125)", rule])
    data["agents"]["product"] = {"options": "acme", "goals": {"ok": 1}, "beliefs": "acme => ok"}
    assert "spent" not in moot.run(data).to_json()
    assert any("finance never mentions it" in hint for _, hint in moot.load(data).hints())


def test_a_late_fact_is_told_though_it_has_the_value_of_a_secret():
    (feed := moot.Feed()).add('"Ticket 125 is open"')
    data = finance()
    beliefs = ["acme => ok", 'acme & "Ticket 125 is open" => ~ok']
    data["agents"]["product"] = {"options": "acme", "goals": {"ok": 1}, "beliefs": beliefs}
    assert moot.run(data, feeds={"finance": feed}).outcome is None


def test_a_threshold_that_equals_an_unrelated_secret_is_told():
    beliefs = "acme => ok", "birch => ok", "acme => near", "faults(acme, 2)", "faults(birch, 0)"
    buyer = {"options": ["acme", "birch"], "goals": {"ok": 10, "near": 1}, "beliefs": beliefs}
    safety = {"secret": "bonus", "beliefs": ["bonus(0)", "?v & faults(?v, ?n) & ?n > 0 => ~ok"]}
    verdict = moot.run(SCENARIO | {"agents": {"buyer": buyer, "safety": safety}})
    assert verdict.outcome == "birch" and "bonus" not in verdict.to_json()
