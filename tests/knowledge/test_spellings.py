"""Beliefs match options, cells and each other whatever their case and spacing."""

from itertools import permutations
from typing import Any

import pytest

import moot
from moot_agents.knowledge.spellings import Spellings
from moot_protocols.logic import parse

FIT = [{"vendor": "acme", "fit": 9}, {"vendor": "birch", "fit": 7}]
REGIONS = [{"vendor": "ACME", "region": "US"}, {"vendor": "Birch", "region": "EU"}]
BUYER = {
    "options": ["acme", "birch"],
    "goals": {"ok": 10, "near": 1},
    "beliefs": ["?v => ok", "acme => near"],
}
BAN = "?v & sanctioned(?v) => ~ok"
JOIN = "?v & region(?v, ?r) & banned(?r) => ~ok"


def requiring(condition: str) -> dict[str, Any]:
    options = ["acme", "birch"]
    return {"options": options, "tables": [FIT], "worth": "fit", "requires": {"fine": condition}}


def verdicts(agents: dict[str, Any], **terms: Any) -> list[Any]:
    """One for each speaking order."""
    if any("ok" in brief.get("goals", ()) for brief in agents.values()):
        terms["goal"] = "ok"
    terms["question"] = "Which?"
    orders = ({name: agents[name] for name in order} for order in permutations(agents))
    return [moot.run({"protocol": "deliberation", "agents": each, **terms}) for each in orders]


def winners(agents: dict[str, Any], **terms: Any) -> set[str | None]:
    found = verdicts(agents, **terms)
    assert all(verdict.ok for verdict in found)
    return {verdict.outcome for verdict in found}


BIRCH_WINS: dict[str, dict[str, Any]] = {
    "a claim": {"ann": requiring("not sanctioned"), "bob": {"beliefs": ["sanctioned(Acme)"]}},
    "spacing": {"ann": requiring("not sanctioned"), "bob": {"beliefs": ['sanctioned("Ac Me")']}},
    "the lister's claim": {
        "ann": requiring("not sanctioned") | {"beliefs": ["sanctioned(Acme)"]},
        "bob": {},
    },
    "a value": {
        "ann": requiring("price < 85"),
        "bob": {"beliefs": ["price(ACME, 90)", "price(BIRCH, 80)"]},
    },
    "a count": {
        "ann": requiring("count(client) < 2"),
        "bob": {"beliefs": ["client(ACME, x)", "client(Acme, y)", "client(birch, Acme)"]},
    },
    "a rule's premise": {
        "ann": BUYER,
        "bob": {"beliefs": [BAN]},
        "cy": {"beliefs": ["sanctioned(Acme)"]},
    },
    "a rule's option": {"ann": BUYER, "bob": {"beliefs": ["ACME => ~ok"]}},
    "a compared option": {"ann": BUYER, "bob": {"beliefs": ["?v & ?v = ACME => ~ok"]}},
    "an excepted option": {
        "ann": BUYER | {"beliefs": ["?v => ok unless ACME", "acme => near"]},
        "bob": {},
    },
    "the lister's rule": {"ann": BUYER | {"beliefs": ["?v => ok", "Birch => near"]}, "bob": {}},
    "a ranker's rule": {
        "ann": {
            "options": ["acme", "alder", "ash", "birch"],
            "goals": {"ok": 1},
            "beliefs": ["?v => ok"],
        },
        "bob": {"goals": {"near": 1}, "beliefs": ["Birch => near"]},
    },
    "a ranker's values": {
        "ann": {"options": ["acme", "alder", "ash", "birch"]},
        "bob": {"worth": "fit", "beliefs": ["fit(Acme, 1)", "fit(Alder, 2)", "fit(Birch, 3)"]},
    },
    "a join with a cell": {
        "ann": BUYER,
        "bob": {"tables": [REGIONS]},
        "cy": {"beliefs": ["banned(us)", JOIN]},
    },
    "a join with a fact": {
        "ann": BUYER,
        "bob": {"beliefs": ["region(Acme, US)", "region(Birch, EU)"]},
        "cy": {"beliefs": ["banned(us)", JOIN]},
    },
    "a join in one brief": {
        "ann": BUYER,
        "bob": {"beliefs": ["region(acme, US)", "banned(us)", JOIN]},
    },
    "a secret join": {
        "ann": BUYER,
        "bob": {"tables": [REGIONS]},
        "cy": {"beliefs": ["banned(us)", JOIN], "secret": ["banned"]},
    },
    "own cells follow a belief that is respelt": {
        "ann": BUYER | {"goals": {"ok": 10, "near": 1, "ships(US)": 1}},
        "bob": {"tables": [REGIONS], "beliefs": ["banned(us)", JOIN], "secret": ["banned"]},
    },
    "a goal": {
        "ann": BUYER | {"goals": {"ok": 10, "near": 1, "ships(EU)": 5}},
        "bob": {"beliefs": ["birch => ships(eu)"]},
    },
    "two options that fold alike": {
        "ann": BUYER,
        "bob": {"options": ["ACME"], "goals": {"near": 1}, "beliefs": ["ACME => near"]},
        "cy": {"beliefs": [BAN, "sanctioned(Acme)"]},
    },
}


@pytest.mark.parametrize("case", BIRCH_WINS)
def test_a_belief_counts_in_another_spelling(case: str) -> None:
    assert winners(BIRCH_WINS[case]) == {"birch"}


def test_an_agreed_fact_counts_in_another_spelling() -> None:
    assert winners({"ann": BUYER, "bob": {}}, agreed=[BAN, "sanctioned(Acme)"]) == {"birch"}


@pytest.mark.parametrize("secret", ["sanctioned(Acme)", "sanctioned(acme)", "sanctioned", "Acme"])
def test_a_secret_ban_holds_and_is_not_told(secret: str) -> None:
    bob = {"beliefs": [BAN, "sanctioned(Acme)"], "secret": [secret]}
    for verdict in verdicts({"ann": BUYER, "bob": bob}):
        assert verdict.outcome == "birch"
        told = [formula.lower() for move in verdict.moves for formula in move.because]
        assert "sanctioned(acme)" not in told


def test_a_secret_value_is_not_given() -> None:
    bob = {"beliefs": ["price(ACME, 9137)", "price(birch, 80)"], "secret": ["price(ACME, 9137)"]}
    ann = {"options": ["acme", "birch"], "tables": [FIT], "worth": "fit - price"}
    for verdict in verdicts({"ann": ann, "bob": bob}):
        assert "9137" not in str(verdict.moves)


@pytest.mark.parametrize(
    ("belief", "late", "winner"),
    [
        ("price(acme, 80)", "price(ACME, 90)", "birch"),
        ("price(ACME, 90)", "price(acme, 80)", "acme"),
    ],
)
def test_a_late_value_replaces_one_in_another_spelling(belief: str, late: str, winner: str) -> None:
    (feed := moot.Feed()).add(late)
    agents = {"bob": {"beliefs": [belief, "price(birch, 80)"]}, "ann": requiring("price < 85")}
    scenario = {"protocol": "deliberation", "question": "Which?", "agents": agents}
    assert moot.run(scenario, feeds={"bob": feed}).outcome == winner


def test_an_option_is_not_taken_for_a_claim() -> None:
    rules = [parse("Pizza => pizza"), parse("pizza => cost(5)")]
    assert Spellings(["Pizza"], ()).learn(rules) == (rules, [])


def test_two_spellings_on_one_list_are_two_options() -> None:
    rules = [parse("a => good"), parse("A => ~good"), parse("big(a)")]
    assert Spellings(["a", "A"], ()).learn(rules) == (rules, [])


def test_a_number_is_not_taken_for_text() -> None:
    spellings = Spellings((), ())
    spellings.learn(["size(a, 12)"])
    assert not any(spellings.hear([], ['size(b, "1 2")']) or ())


def test_a_late_fact_is_respelt_and_withdrawn_in_any_spelling() -> None:
    spellings = Spellings((), ())
    spellings.hear(["acme"], ())
    assert spellings.learn(["sanctioned(Acme)"])[0] == ["sanctioned(acme)"]
    assert "sanctioned(acme)" in spellings.learn([], ["sanctioned(ACME)"])[1]
    assert not any(spellings.hear(["aCME"], ()) or ())
