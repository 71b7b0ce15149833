"""Whose word an agent takes, and what it says of that afterwards."""

from random import Random

import pytest

import moot
from moot_agents.bargaining import Brief, Ramping
from moot_protocols.bargaining import PROTOCOL
from tests.bargaining.haggling import random_move, terms
from tests.hearsay.support import EXAMPLES, FIGURE, RULE, account, claims, haggle, retracts, run

DENIAL = f"~{FIGURE}"
TRUST_ME = {"beliefs": ["trust_me", f"trust_me => {DENIAL}"], "appeals": {DENIAL: "counterexample"}}
HOLDERS = {
    "belief": ({}, None),
    "table": ({"beliefs": RULE, "tables": [[{"maker": "Acme", "defect_rate": 9}]]}, None),
    "feed": ({"beliefs": RULE}, {"buyer": moot.Feed(defect_rate=lambda maker: 9)}),
}


@pytest.mark.parametrize("holder", HOLDERS)
def test_only_a_named_source_talks_a_buyer_out_of_its_own_figure(holder):
    buyer, feeds = HOLDERS[holder]
    buyer = buyer | {"concession": None}
    verdict = run(haggle(buyer, TRUST_ME), feeds=feeds)
    assert verdict.outcome is None
    assert f"buyer kept to {FIGURE}, against the word of seller" in account(verdict).replace(
        '"', ""
    )
    source = {"defect_rate": "seller"}
    verdict = run(haggle(buyer, TRUST_ME, source), feeds=feeds)
    assert verdict.outcome and "buyer gave up its own" in account(verdict)
    assert "less than no deal to buyer" in account(verdict)
    assert run(haggle(buyer | {"trust": 0}, TRUST_ME, source), feeds=feeds).outcome is None


@pytest.mark.parametrize("holder", HOLDERS)
@pytest.mark.parametrize(
    "moves",
    [
        [claims("~defect_rate(ACME, 9)", "new", "new => ~defect_rate(ACME, 9)")],
        [claims("defect_rate(acme, 1)")],
        [claims("defect_rate(acme, 1)", "new", "new => defect_rate(acme, 1)")],
        [
            claims("~defect_rate(b, 9)", "ok(b)", "ok(?m) => ~defect_rate(?m, 9)"),
            claims("ok(acme)"),
        ],
        [claims("recalibrated")],
    ],
)
def test_no_way_round_reaches_the_figure(holder, moves):
    buyer, feeds = HOLDERS[holder]
    rules = [RULE, f"recalibrated => {DENIAL}", "defect_rate(acme, ?d) & ?d < 2 => flawless"]
    buyer = buyer | {"beliefs": rules if buyer else [FIGURE, *rules]}
    scenario = haggle(buyer)
    scenario["agents"]["buyer"]["when"]["flawless"] = {"reservation": -50}
    assert run(scenario, *moves, feeds=feeds).outcome is None


@pytest.mark.parametrize("holder", HOLDERS)
@pytest.mark.parametrize(
    "moves",
    [
        [claims("~poor_quality", "trust_me", "trust_me => ~poor_quality")],
        [claims("~poor_quality", FIGURE, "trust_me", f"{FIGURE} & trust_me => ~poor_quality")],
        [claims(f"~({RULE})")],
        [claims(f"({RULE})"), claims("~poor_quality", "x", "x => ~poor_quality")],
        [claims(f"~({RULE})", "trust_me", f"trust_me => ~({RULE})")],
    ],
)
def test_only_a_named_source_talks_a_buyer_out_of_what_its_figure_shows(holder, moves):
    buyer, feeds = HOLDERS[holder]
    verdict = run(haggle(buyer), *moves, feeds=feeds)
    assert verdict.outcome is None
    assert "buyer kept to poor_quality, against the word of seller" in account(verdict).replace(
        '"', ""
    )
    assert run(haggle(buyer, sources={"*": "seller"}), *moves, feeds=feeds).outcome


def test_every_step_from_a_figure_is_kept_whichever_way_it_points():
    worn = "defect_rate(?m, ?d) & ?d > 5 => worn(?m)"
    scenario = haggle({"beliefs": [FIGURE, worn, "worn(acme) => poor_quality"]})
    assert run(scenario, claims("~(worn(acme) => poor_quality)")).outcome is None
    primed = claims("~worn(b)", "ok(b)", "ok(?m) => ~worn(?m)"), claims("ok(acme)")
    assert run(scenario, *primed).outcome is None
    circular = claims("ok(acme)", "worn(acme)", "worn(acme) => ok(acme)")
    assert run(scenario, primed[0], circular).outcome is None

    buyer = {"when": {"good": {"reservation": -20}}, "reservation": 20}
    buyer["beliefs"] = [FIGURE, f"{FIGURE} => ~sound", "sound => good"]
    narrower = claims("sound", FIGURE, "trust_me", f"{FIGURE} & trust_me => sound")
    assert run(haggle(buyer), narrower).outcome is None


def test_a_party_may_show_that_an_exception_of_the_agents_own_applies():
    scenario = haggle({"beliefs": [FIGURE, f"{RULE} unless redesigned"]})
    assert run(scenario, claims("trust_me")).outcome is None
    assert run(scenario, claims("redesigned")).outcome


def test_a_rule_that_reads_no_data_can_be_undercut_but_not_contradicted():
    scenario = haggle({"beliefs": ["rumour", "rumour => poor_quality"]})
    assert run(scenario, claims("~poor_quality", "x", "x => ~poor_quality")).outcome is None
    assert run(scenario, undercut := claims("~(rumour => poor_quality)")).outcome
    assert run(haggle({"beliefs": ["rumour", "rumour -> poor_quality"]}), undercut).outcome is None


def test_a_partys_new_figure_replaces_its_last():
    assert run(haggle({"beliefs": RULE}), claims(FIGURE)).outcome is None
    assert run(haggle({"beliefs": RULE}), claims(FIGURE), claims("defect_rate(acme, 1)")).outcome


def test_a_premise_comes_back_when_its_source_retracts():
    scenario = haggle(sources={"defect_rate": "seller"})
    assert run(scenario, claims(DENIAL)).outcome
    assert run(scenario, claims(DENIAL), retracts(DENIAL)).outcome is None


def test_a_party_is_believed_against_its_own_interest():
    buyer = {"beliefs": ["defect_rate(acme, 1)", RULE]}
    offer = {"act": "offer", "proposal": {"price": 130}}
    assert run(haggle(buyer), offer).outcome
    assert run(haggle(buyer), offer, claims(FIGURE)).outcome is None
    rule = "defect_rate(acme, 1) => good"
    buyer = {"beliefs": ["defect_rate(acme, 1)", rule], "reservation": 20}
    buyer["when"] = {"good": {"reservation": -20}}
    assert run(haggle(buyer), offer).outcome
    assert run(haggle(buyer), offer, claims(f"~({rule})")).outcome is None


def test_a_source_shuts_out_the_other_parties():
    buyer = {"when": {"scarce": {"reservation": -20}}, "reservation": 20}
    assert run(haggle(buyer), claims("scarce")).outcome
    assert run(haggle(buyer, sources={"scarce": "buyer"}), claims("scarce")).outcome is None


@pytest.mark.parametrize("trust", [0, {"supplier": 0}, {"*": 0}])
def test_the_supplier_needs_its_argument_and_some_trust(trust):
    data = moot.load(EXAMPLES / "supplier.yaml").written()
    verdict = run(data)
    assert verdict.outcome and "On the word of supplier, plant holds: seal_redesigned" in account(
        verdict, "plant"
    )
    data["agents"]["plant"]["trust"] = trust
    verdict = run(data)
    assert verdict.outcome is None
    assert not [note for note in verdict.notes if (note.agent, note.kind) == ("plant", "gained")]
    assert "plant takes nothing on the word of supplier" in account(verdict, "plant")


def test_trust_falls_with_each_retraction_or_refutation_until_nothing_is_believed():
    buyer = {"when": {"scarce": {"reservation": -20}}, "reservation": 20}
    failures = [claims(DENIAL), retracts(DENIAL), claims("a"), retracts("a")]
    verdict = run(haggle(buyer), claims("scarce"), *failures)
    assert verdict.outcome and "fell to 0.16, with 2 statements" in account(verdict)
    verdict = run(haggle(buyer), claims("scarce"), *failures, claims("b"), retracts("b"))
    assert verdict.outcome is None and "takes nothing on the word of seller" in account(verdict)


def test_a_retracted_conclusion_is_not_drawn_again():
    buyer = {"when": {"scarce": {"reservation": -20}}, "reservation": 20}
    argued = claims("scarce", "strike", "strike => scarce")
    assert run(haggle(buyer), argued, retracts("scarce")).outcome is None
    assert run(haggle(buyer), argued, retracts("(strike => scarce)")).outcome is None


def test_terms_match_in_any_case_and_are_answered_as_they_were_asked():
    buyer = {"when": {"sold_out(acme)": {"reservation": -20}}, "reservation": 20}
    assert run(haggle(buyer), claims("sold_out(ACME)")).outcome
    verdict = run(haggle(), {"act": "question", "about": "defect_rate(Acme, 9)"})
    assert verdict.moves[2].because == ("defect_rate(Acme, 9)",)


def test_no_talk_shakes_an_own_premise_and_none_is_believed_at_trust_0():
    random, heard = Random(0), 0
    for trust in [0.8, 0] * 40:
        own = [random.choice(["", "~"]) + atom for atom in random.sample("pqr", 2)]
        brief = Brief(utility={}, beliefs=own, trust={"bob": trust})
        ann, dialogue = Ramping("ann", terms(3), brief), PROTOCOL.open(terms(3))
        for _ in range(120):
            move = random_move(random, dialogue.speaker, terms(3).agents)
            if move.act not in ("withdraw", "accept") and dialogue.is_legal(move):
                dialogue.play(move)
                ann.hear(move, dialogue)
                assert all(map(ann.mind.theory.justifies, own))
                witnesses = {word.by for word in ann.mind.words()}
                assert trust or "bob" not in witnesses
                heard += "bob" in witnesses
    assert heard


def choice(ann, **settings):
    ann = {"options": ["bistro"], "goals": {"fed": 1}, "beliefs": ["bistro & open => fed"]} | ann
    agents = {"ann": ann, "ben": {"beliefs": ["open"]}, "cy": {}}
    return {"protocol": "deliberation", "goal": "fed", "agents": agents, "settings": settings}


def test_a_deliberating_agent_takes_nothing_at_trust_0():
    verdict = run(choice({}))
    assert verdict.outcome == "bistro"
    assert "On the word of ben, ann holds: open.\nann relies on that word" in account(
        verdict, "ann"
    )
    assert run(choice({"trust": {"cy": 0}})).outcome == "bistro"
    assert run(choice({"trust": {"ben": 0}})).outcome is None


def test_a_distrusted_party_neither_outvotes_a_premise_nor_passes_a_test():
    scenario = choice({"beliefs": ["open", "bistro & open => fed"]}, veto=["ann"])
    scenario["agents"] |= {name: {"beliefs": ["~open"]} for name in ("ben", "cy")}
    lost = [note for note in run(scenario).notes if (note.agent, note.kind) == ("ann", "lost")]
    assert lost[0].beliefs == ("open",)
    scenario["agents"]["ann"]["trust"] = 0
    assert not [n for n in run(scenario).notes if n.agent == "ann" and n.kind in ("gained", "lost")]

    ann = {"options": ["bistro"], "requires": {"cheap": "price < 9"}}
    agents = {"ann": ann, "ben": {"tables": [[{"place": "bistro", "price": 5}]]}}
    scenario = {"protocol": "deliberation", "question": "Where?", "agents": agents}
    assert run(scenario).outcome == "bistro"
    ann["trust"] = 0
    assert run(scenario).outcome is None


@pytest.mark.parametrize("strategy", ["default", "fc"])
def test_a_trader_relies_on_the_others_plan_only_with_some_trust(strategy):
    def trade(**ann):
        ben = {"goals": ["trip"], "has": ["pebble", "pebble -> cured", "car -> trip"]}
        agents = {"ann": {"goals": ["cured"], "has": ["car"]} | ann, "ben": ben}
        return run({"protocol": "exchange", "agents": agents}, strategies={"ann": strategy})

    assert account(trade(), "ann") == (
        "On the word of ben, ann holds: pebble -> cured.\n"
        "Without that word, the deal would not let ann achieve cured."
    )
    assert trade(trust={"ben": 0}).outcome is None
    verdict = trade(trust=0, has=["car", "pebble -> cured"])
    assert verdict.outcome == {"ann": ["car"], "ben": ["pebble"]}
    assert account(verdict, "ann") == "ann takes nothing on the word of ben."


def test_a_buyer_takes_no_advice_at_trust_0():
    data = moot.load(EXAMPLES / "purchase.yaml").written()
    assert "On the word of ada, bea holds" in account(advised := run(data), "bea")
    data["agents"]["bea"]["trust"] = {"ada": 0}
    verdict = run(data)
    assert verdict.outcome != advised.outcome and "On the word" not in account(verdict, "bea")


@pytest.mark.parametrize(
    ("scenario", "cause"),
    [
        (haggle({"trust": {"seler": 0}}), 'unknown agent "seler".*did you mean "seller"'),
        (haggle({"trust": 2}), '"trust" should be less than or equal to 1, not 2'),
        (haggle({"trust": {"seller": "low"}}), '"seller" should be a number'),
        (haggle(sources={"defect_rate": "lab"}), 'unknown agent "lab"'),
        (haggle(sources={FIGURE: "seller"}), "a source is named for a whole predicate"),
    ],
)
def test_bad_input_names_its_cause(scenario, cause):
    with pytest.raises(moot.BadFile, match=cause):
        moot.load(scenario)
