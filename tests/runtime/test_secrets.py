"""The check for secrets covers a strategy that pays no attention to them."""

import pytest

import moot
from moot.seats.seat_view import SeatView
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
