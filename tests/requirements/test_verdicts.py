"""What the examples decide, and what a verdict says of each option and of a failure."""

import json
from itertools import permutations

import pytest

import moot
from moot_agents.deliberation import STRATEGIES
from tests.requirements.record import moves_in, plain, said, values_told
from tests.requirements.support import MEETING, VENDORS, buyer, scenario, table

VERDICT = """\
Which vendor should we sign with?  globex

Option     Result      Why                                        Says
globex     chosen      meets all four requirements, and product
                       ranks it first of those that do
umbrella   ruled out   not "within budget"                        finance
acme       ruled out   not "delivers on time"                     finance, asked by product
tyrell     ruled out   not "keeps data in the EU"                 security

Only finance vouches that globex has a data agreement. Without that, globex would be ruled out."""
PRICES = table("price", acme=4101, birch=3202, cedar=2303)


def test_the_verdict_on_the_vendors():
    verdict = moot.run(VENDORS)
    assert VERDICT in verdict.explain()
    transcript = json.loads(verdict.to_json())
    assert (transcript["outcome"], transcript["no_decision"]) == ("globex", None)
    assert transcript["ruled_out"] == {
        option: [{"requirement": requirement, "of": of, "result": "no", "says": [says]}]
        for option, requirement, of, says in [
            ("umbrella", "within budget", "finance", "finance"),
            ("acme", "delivers on time", "product", "finance"),
            ("tyrell", "keeps data in the EU", "security", "security"),
        ]
    }
    assert moot.judge(transcript).explain() == verdict.explain()


def test_the_vendors_are_chosen_alike_in_every_order_and_no_value_is_told():
    written = moot.load(VENDORS).written()
    for order in permutations(written["agents"]):
        verdict = moot.run(written | {"agents": {name: written["agents"][name] for name in order}})
        assert (verdict.outcome, values_told(verdict)) == ("globex", [])
        for private in ("125000", "unit_price", "region", "hooli", "wonka", "soylent"):
            assert private not in said(verdict)


def test_the_meeting_takes_the_earliest_slot_that_suits_all_and_shows_no_calendar():
    verdict = moot.run(MEETING)
    assert plain(verdict.outcome) == "Wed 09:00"
    ruled_out = {plain(slot): r[0]["of"] for slot, r in verdict.to_dict()["ruled_out"].items()}
    assert ruled_out.items() >= {
        ("Mon 09:00", "design"),
        ("Mon 14:00", "finance"),
        ("Tue 09:00", "sales"),
        ("Tue 14:00", "engineering"),
    }
    assert {move["by"] for move in moves_in(verdict) if "values" in move} == {"organiser"}
    for private in ("dentist", "merger", "interview", "08:30", "14:30", "calendar", "Fri"):
        assert private not in said(verdict)


def test_when_all_is_refused_the_verdict_says_that_nobody_failed():
    verdict = moot.run(
        scenario(buyer=buyer(requires={"cheap": "price < 1000"}), finance={"tables": [PRICES]})
    )
    transcript = verdict.to_dict()
    assert verdict.ok and verdict.outcome is None
    assert transcript["no_decision"] == {"cause": "all-ruled-out"}
    assert list(transcript["ruled_out"]) == ["acme", "birch", "cedar"]
    assert "Everyone had their say" in verdict.explain()


@pytest.mark.parametrize("answers", [0, 1, 2])
def test_when_a_holder_crashes_the_verdict_names_it(answers):
    class Crashing(STRATEGIES["default"]):
        def choose(self, dialogue):
            if sum((m.by, m.act) == (self.name, "answer") for m in dialogue.moves) >= answers:
                raise RuntimeError("the database is down")
            return super().choose(dialogue)

    agents = {"buyer": buyer(requires={"cheap": "price < 3000"}), "finance": {"tables": [PRICES]}}
    verdict = moot.run(scenario(**agents), strategies={"finance": Crashing})
    assert not verdict.ok and verdict.outcome is None
    assert verdict.to_dict()["no_decision"] == {"cause": "failure", "agents": ["finance"]}
    assert "finance failed" in verdict.explain()
    assert "Everyone had their say" not in verdict.explain()


@pytest.mark.parametrize("wish", [{"requires": {"green": "carbon < 5"}}, {"worth": "-carbon"}])
def test_a_name_that_nobody_holds_ends_in_no_decision_that_names_it(wish):
    verdict = moot.run(scenario(buyer=buyer(), planet={"tables": [PRICES], **wish}))
    assert verdict.outcome is None
    assert verdict.to_dict()["no_decision"] == {"cause": "unheld", "names": ["carbon"]}
    assert 'Nobody holds "carbon"' in verdict.explain()


@pytest.mark.parametrize("condition", ["penalty = 0", "sum(penalty) = 0", "not penalty"])
def test_optional_excuses_an_empty_cell_but_not_a_name_that_nobody_holds(condition):
    legal = {"requires": {"unfined": condition}, "optional": ["penalty"]}
    verdict = moot.run(data := scenario(buyer=buyer(), legal=legal))
    assert verdict.to_dict()["no_decision"] == {"cause": "unheld", "names": ["penalty"]}
    assert any('unknown name "penalty"' in hint for _, hint in moot.load(data).hints())


@pytest.mark.parametrize("prices", [table("price", acme=None, birch=1), table("price", birch=1)])
def test_for_an_unknown_the_verdict_names_the_option_the_column_and_the_party(prices):
    agents = {"buyer": buyer(requires={"cheap": "not price > 5"}), "finance": {"tables": [prices]}}
    verdict = moot.run(scenario(**agents))
    assert verdict.outcome == "birch"
    (ruling,) = verdict.to_dict()["ruled_out"]["acme"]
    assert ruling == {
        "requirement": "cheap",
        "of": "buyer",
        "result": "unknown",
        "says": ["finance"],
        "column": "price",
        "cause": "missing",
    }
    assert "price" in verdict.explain().partition("\nacme")[2]


def test_where_two_holders_disagree_the_requirement_is_not_met():
    agents = {
        "buyer": buyer(requires={"cheap": "price < 5000"}),
        "finance": {"tables": [PRICES]},
        "audit": {"tables": [table("price", acme=6000, birch=3202)]},
    }
    for order in permutations(agents):
        verdict = moot.run(scenario(**{name: agents[name] for name in order}))
        assert verdict.outcome == "birch"
        (ruling,) = verdict.to_dict()["ruled_out"]["acme"]
        assert (ruling["result"], ruling["cause"]) == ("unknown", "conflict")
        assert sorted(ruling["says"]) == ["audit", "finance"]


def test_a_partys_own_column_comes_before_anothers():
    finance = {"tables": [PRICES], "requires": {"cheap": "price < 4000"}}
    seller = {"tables": [table("price", acme=1, birch=9000)]}
    assert moot.run(scenario(buyer=buyer(), finance=finance, seller=seller)).outcome == "birch"


def test_no_vote_and_no_invented_exception_sets_a_requirement_aside():
    security = {"tables": [table("flaws", acme=7, birch=0)], "requires": {"safe": "flaws = 0"}}
    keen = buyer(beliefs=["urgent", "urgent => ~flaws(acme, 7)", "flaws(acme, 0)", "safe(acme)"])
    verdict = moot.run(scenario(buyer=keen, ally=buyer(), security=security))
    assert verdict.outcome == "birch"


def test_a_worth_below_zero_is_no_objection():
    for outcome in ("status", "utility"):
        agents = {"buyer": buyer(worth="fit - 100"), "finance": {"tables": [PRICES]}}
        assert moot.run(scenario({"outcome": outcome}, **agents)).outcome == "acme"


def test_a_tie_is_reported_and_settled_by_name():
    fits = table("fit", cedar=9, birch=9, acme=1)
    brief = {"options": {"table": fits}, "tables": [fits], "worth": "fit"}
    verdict = moot.run(scenario(buyer=brief, other={}))
    assert (verdict.outcome, verdict.to_dict()["tied"]) == ("birch", ["birch", "cedar"])


def test_a_tied_vote_goes_to_the_better_grades():
    finance = {"tables": [table("saving", acme=1, birch=10, cedar=0)], "worth": "saving"}
    verdict = moot.run(scenario(buyer=buyer(), finance=finance))
    assert (verdict.outcome, verdict.to_dict()["tied"]) == ("birch", [])
    assert {move["by"] for move in moves_in(verdict, "grade")} == {"buyer", "finance"}
