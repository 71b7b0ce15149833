"""Which values reach the record when a party asks for them, and which never do."""

import pytest

import moot
from tests.requirements.record import bounds_told, moves_in, named, said, values_told
from tests.requirements.support import buyer, scenario, scripted, table

PRICES = table("price", acme=4101, birch=3202, cedar=2303, unlisted=1404)
SEEK = {"act": "seek", "about": "price"}


def shows_a_price(verdict):
    return any(str(row["price"]) in said(verdict) for row in PRICES)


def answers_to(verdict, act):
    """For each move of this act, the answers that it got."""
    answers = moves_in(verdict, "answer")
    return [[a for a in answers if a["to"] == move["id"]] for move in moves_in(verdict, act)]


def why_about(option, of):
    def move(dialogue):
        for id, answer in enumerate(dialogue.moves, 1):
            if (answer.by, answer.act) == (of, "answer") and option in answer.literals:
                return {"act": "why", "to": id, "about": option}
        return None

    return move


@pytest.mark.parametrize(("secret", "answered"), [([], 8), (["price"], 3)])
def test_a_secret_column_answers_three_tests_for_each_party(secret, answered):
    def asker(first):
        limits = range(first, first + 8)
        return scripted(SEEK, *({"act": "test", "text": f"price < {n}"} for n in limits))

    agents = {"buyer": buyer(), "finance": {"tables": [PRICES], "secret": secret}}
    strategies = {"ann": asker(4000), "ben": asker(5000)}
    verdict = moot.run(scenario(**agents, ann={}, ben={}), strategies=strategies)
    results = {"ann": [], "ben": []}
    for test, (answer, *_) in zip(
        moves_in(verdict, "test"), answers_to(verdict, "test"), strict=True
    ):
        results[test["by"]].append(answer.get("cause") or answer["result"])
    refused = ["secret"] * (8 - answered)
    assert results == {"ann": ["no"] * answered + refused, "ben": ["yes"] * answered + refused}
    assert verdict.outcome == "acme" and not shows_a_price(verdict)


@pytest.mark.parametrize("wants", ["result", "value", "top", "order"])
@pytest.mark.parametrize("text", ["price", "price + 0", "max(price)", "sum(price where price > 0)"])
def test_a_secret_column_never_gives_a_value(text, wants):
    agents = {"buyer": buyer(), "finance": {"tables": [PRICES], "secret": "price"}, "nosy": {}}
    nosy = scripted(SEEK, {"act": "test", "text": text, "wants": wants})
    verdict = moot.run(scenario(**agents), strategies={"nosy": nosy})
    assert all(answers_to(verdict, "test")) and moves_in(verdict, "test")
    assert not shows_a_price(verdict) and not values_told(verdict) + bounds_told(verdict)


def test_a_requirement_is_answered_from_a_secret_column():
    finance = {"tables": [PRICES], "secret": "price"}
    verdict = moot.run(scenario(buyer=buyer(requires={"cheap": "price < 4000"}), finance=finance))
    assert verdict.outcome == "birch" and not shows_a_price(verdict)


@pytest.mark.parametrize("wants", ["value", "top"])
def test_nobody_gets_a_column_by_asking_for_it(wants):
    nosy = scripted(SEEK, {"act": "test", "text": "price", "wants": wants})
    agents = {"buyer": buyer(), "finance": {"tables": [PRICES]}, "nosy": {}}
    verdict = moot.run(scenario(**agents), strategies={"nosy": nosy})
    assert verdict.outcome == "acme" and "4101" in said(verdict)
    assert "unlisted" not in said(verdict)
    assert "cedar" not in said(verdict) and "1404" not in said(verdict)


@pytest.mark.parametrize("secret", ["within budget", "price <= 3579", ["price<=3579"]])
def test_a_secret_requirement_shows_no_threshold(secret):
    brief = buyer(requires={"within budget": "price <= 3579"}, secret=secret)
    verdict = moot.run(scenario(buyer=brief, finance={"tables": [PRICES]}))
    assert verdict.outcome == "birch"
    assert "3579" not in verdict.to_json() + verdict.explain()
    assert {option for _, option, _ in values_told(verdict)} <= named(verdict)


def test_a_secret_requirement_on_a_secret_column_is_not_met_and_the_verdict_says_why():
    brief = buyer(requires={"within budget": "price <= 3579"}, secret="within budget")
    verdict = moot.run(scenario(buyer=brief, finance={"tables": [PRICES], "secret": "price"}))
    assert verdict.outcome is None
    assert "3579" not in said(verdict) and not shows_a_price(verdict)
    (line,) = (
        line for line in verdict.explain().splitlines() if line.startswith("Nobody can check")
    )
    assert "within budget" in line and "secret" in line


def test_a_comparison_across_two_parties_tells_the_one_value_for_the_options_in_play():
    lines = [{"vendor": v, "qty": 2, "unit_price": p} for v, p in (r.values() for r in PRICES)]
    agents = {
        "buyer": buyer(requires={"good value": "sum(qty * unit_price) / fit <= 850"}),
        "finance": {"tables": [lines]},
        "security": {
            "tables": [table("flaws", acme=1, birch=0, cedar=0)],
            "requires": {"safe": "flaws = 0"},
        },
    }
    verdict = moot.run(scenario(**agents))
    assert verdict.outcome == "birch"
    assert values_told(verdict) == [("sum(qty * unit_price)", "birch", "6404")]
    assert "850" not in said(verdict) and not shows_a_price(verdict)


@pytest.mark.parametrize("whose", ["buyer", "finance"])
@pytest.mark.parametrize("secret", [[], ["price"]])
def test_why_gets_the_value_unless_it_is_secret(whose, secret):
    agents = {"buyer": buyer(), "finance": {"tables": [PRICES], "secret": secret}, "audit": {}}
    agents[whose]["requires"] = {"cheap": "price < 3579"}
    audit = scripted(why_about("acme", of="finance"))
    verdict = moot.run(scenario(**agents), strategies={"audit": audit})
    ((answer,),) = answers_to(verdict, "why")
    assert verdict.outcome == "birch" and "3202" not in said(verdict)
    if secret:
        assert (answer["result"], answer["cause"]) == ("unknown", "secret")
        assert not shows_a_price(verdict)
    else:
        assert answer["values"] == {"price": "4101"}
    assert ("3579" in said(verdict)) == (whose == "buyer")


def with_invented_prices(budget, finance):
    """The seller lists twenty options, each with a price of its own making."""
    offers = [{"vendor": f"offer{n}", "price": 200 - 10 * n, "margin": -n} for n in range(20)]
    seller = {"options": {"table": offers}, "tables": [offers]}
    finance = finance(budget) | {"tables": [table("price", acme=95)]}
    if "requires" in finance:
        written = scenario(seller=seller | {"worth": "margin"}, finance=finance)
    else:
        seller["beliefs"] = ["?v & price(?v, ?p) => ok", "?v & price(?v, ?p) => earns(?p)"]
        seller["goals"] = {"ok": 1, "earns(?p)": "?p"}
        written = scenario(seller=seller, finance=finance) | {"goal": "ok"}
    return moot.run(written)


def budget_in_a_requirement(budget):
    return {"requires": {"within budget": f"price <= {budget}"}, "secret": "within budget"}


def budget_in_a_rule(budget):
    rule = "?v & price(?v, ?p) & budget(?b) & ?p > ?b => ~ok"
    return {"beliefs": [f"budget({budget})", rule], "secret": "budget", "goals": {"ok": 1}}


@pytest.mark.parametrize("finance", [budget_in_a_requirement, budget_in_a_rule])
def test_invented_prices_do_not_find_a_secret_budget(finance):
    low, high = (with_invented_prices(budget, finance) for budget in (105, 165))
    assert moves_in(low) == moves_in(high)
    assert low.outcome is None
