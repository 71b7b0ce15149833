"""Neither a secret nor a missing value may help an option to win. Without them, birch would."""

from itertools import permutations
from random import Random

import pytest

import moot

FIT = [{"vendor": "acme", "fit": 9}, {"vendor": "birch", "fit": 8}]
PRICES = [{"vendor": "acme", "price": 141}, {"vendor": "birch", "price": 77}]
BAN = "?v & price(?v, ?p) & ?p > 100 => ~ok"
LISTER = {"options": {"table": FIT}, "tables": [FIT]}


def requirer(condition, **more):
    return LISTER | {"worth": "fit", "requires": {"fine": condition}} | more


def believer(*beliefs, **goals):
    rules = ["?v => ok", "?v & fit(?v, ?f) => use(?f)", *beliefs]
    return LISTER | {"beliefs": rules, "goals": {"ok": 999, "use(?f)": "?f"} | goals}


def verdicts(*briefs, feeds=None, **settings):
    """One for each speaking order."""
    aim = {"question": "Which?"} if "worth" in briefs[0] else {"goal": "ok"}
    for agents in permutations(zip(("ann", "ben", "cy"), briefs, strict=False)):
        data = {"protocol": "deliberation", "agents": dict(agents), "settings": settings} | aim
        yield moot.run(data, feeds=feeds)


def said(verdict):
    return "".join(move.to_json() for move in verdict.moves)


@pytest.mark.parametrize("secret", ["recalled", "recalled(acme)"])
def test_a_secret_belief_meets_no_requirement_that_it_is_absent(secret):
    keeper = {"beliefs": "recalled(acme)", "secret": secret}
    for verdict in verdicts(requirer("not recalled"), keeper, {"beliefs": "recalled(elm)"}):
        assert (verdict.outcome, verdict.ok) == ("birch", True)
        assert "recalled(acme)" not in said(verdict)


def test_an_agent_that_can_neither_object_nor_tell_says_so():
    keeper = {"beliefs": "recalled(acme)", "secret": "recalled(acme)"}
    for verdict in verdicts(requirer("not recalled"), keeper, veto=["ann"]):
        assert verdict.outcome is None and "requirement needs that" in verdict.faults[0]


@pytest.mark.parametrize("lister", [requirer("price <= 100"), believer(BAN)])
def test_an_option_whose_name_is_secret_is_not_let_through(lister):
    for verdict in verdicts(lister, {"tables": [PRICES], "secret": "acme"}):
        assert verdict.outcome is None and "ben cannot keep acme secret" in verdict.faults[0]


@pytest.mark.parametrize(
    ("rule", "keeper"),
    [
        ("acme & broke => ~ok", {"beliefs": "broke", "secret": "broke"}),
        ("acme & price(acme, 141) => ~ok", {"tables": [PRICES], "secret": "price"}),
    ],
)
def test_a_rule_without_variables_reaches_the_secret_that_it_needs(rule, keeper):
    assert {verdict.outcome for verdict in verdicts(believer(rule), keeper)} == {"birch"}


def test_a_rule_that_needs_a_secret_key_passes_nothing_and_shows_none():
    makers = [{"vendor": "acme", "maker": "kiln"}, {"vendor": "birch", "maker": "mill"}]
    rater = {
        "beliefs": "?v & maker(?v, ?m) & rating(?m, ?r) & ?r < 3 => ~ok",
        "tables": [[{"firm": "kiln", "rating": 1}]],
    }
    for verdict in verdicts(believer(), {"tables": [makers], "secret": "maker"}, rater):
        assert verdict.outcome is None and "kiln" not in said(verdict)


def test_scores_do_not_show_a_secret_column():
    finance = {
        "tables": [PRICES],
        "secret": "price",
        "beliefs": "?v & price(?v, ?p) => cost(?p)",
        "goals": {"cost(?p)": "-?p"},
    }
    for verdict in verdicts(believer(), finance, outcome="utility"):
        assert verdict.outcome is None and "141" not in said(verdict)
        assert "its scores would show the values" in verdict.faults[0]


@pytest.mark.parametrize("source", ["beliefs", "lookup"])
def test_an_order_shows_no_value(source):
    holder, feeds = {"beliefs": ["price(acme, 141)", "price(birch, 77)"]}, None
    if source == "lookup":
        holder, feeds = {}, {"ben": moot.Feed(price={"acme": 141, "birch": 77}.get)}
    for verdict in verdicts(LISTER | {"worth": "-price"}, holder, feeds=feeds):
        assert verdict.outcome == "birch" and "141" not in said(verdict)


def test_a_move_that_is_held_back_is_no_consent():
    class Blurter(moot.Strategy):
        def choose(self, dialogue):
            objection = next(dialogue.legal_moves(act="object"), None)
            return objection and objection.model_copy(update={"say": "over budget"})

    agents = {"ann": believer(), "ben": {"beliefs": "budget(9)", "secret": "budget"}}
    data = {"protocol": "deliberation", "goal": "ok", "agents": agents}
    verdict = moot.run(data, strategies={"ben": Blurter})
    assert verdict.outcome is None and "budget" not in said(verdict)


def test_an_empty_cell_in_one_of_several_rows_is_a_gap():
    lines = [{"vendor": "acme", "price": 3}, {"vendor": "acme", "price": None}, PRICES[1]]
    buyer = believer("?v & price(?v, ?p) => cost(?p)", **{"cost(?p)": "-?p"})
    for verdict in verdicts(buyer, {"tables": [lines]}):
        assert verdict.outcome == "birch"
        assert "no price is given for acme in its row 2" in str(verdict.overview())


def test_a_gap_is_told_for_a_rule_that_is_not():
    rule = "?v & price(?v, ?p) & budget(?b) & ?p > ?b => ~ok"
    finance = {"beliefs": [rule, "budget(100)"], "secret": "budget"}
    outcomes = {v.outcome for v in verdicts(believer(), finance, {"tables": [PRICES[1:]]})}
    assert outcomes == {"birch"}


def test_a_lookup_with_no_rows_is_a_gap():
    feeds = {"ben": moot.Feed(price={"acme": [], "birch": [77]}.get)}
    assert {verdict.outcome for verdict in verdicts(believer(BAN), {}, feeds=feeds)} == {"birch"}


def test_the_holder_of_a_column_can_make_it_optional():
    buyer = believer("?v & price(?v, ?p) => cost(?p)", **{"cost(?p)": "-?p"})
    holder = {"tables": [PRICES[1:]], "optional": "price"}
    assert {verdict.outcome for verdict in verdicts(buyer, holder)} == {"acme"}


def test_a_cost_is_found_through_the_rules_of_several_agents():
    buyer = believer(**{"tax(?t)": "-?t"}) | {"tables": [FIT, PRICES]}
    rules = ["?v & price(?v, ?p) & rate(?v, ?r) => tax(?p * ?r)", "price(?x, ?p) => rate(?x, 0.5)"]
    assert {verdict.outcome for verdict in verdicts(buyer, {"beliefs": rules})} == {"birch"}


def test_a_belief_that_contradicts_a_cell_makes_it_unknown():
    holder = {"tables": [PRICES], "beliefs": "price(acme, 300)"}
    for verdict in verdicts(requirer("price < 200"), holder):
        assert verdict.outcome == "birch" and 'different values for "price"' in str(
            verdict.overview()
        )


def test_nobody_says_yes_before_an_optional_column_is_answered():
    for verdict in verdicts(requirer("price < 10 * fit", optional="price"), {"tables": [PRICES]}):
        passed = [move.literals for move in verdict.moves if move.result == "yes"]
        assert verdict.outcome == "birch" and passed == [("birch",)]


def test_a_requirement_that_nobody_can_check_is_the_cause():
    for verdict in verdicts(requirer("price < fit"), {"tables": [PRICES], "secret": "price"}):
        cause = {"cause": "uncheckable", "requirements": ["fine"]}
        assert verdict.to_dict()["no_decision"] == cause


def test_the_verdict_says_that_its_winner_could_not_be_valued():
    prices = [{"vendor": "acme", "price": None}, PRICES[1]]
    for verdict in verdicts(requirer("fit > 8", worth="-price"), {"tables": [prices]}):
        assert 'acme cannot be valued by ann: there is no value for "price".' in verdict.explain()


def test_a_belief_is_not_taken_for_a_threshold():
    with pytest.raises(moot.BadFile, match="write the value in its place"):
        next(verdicts(requirer("price <= budget", beliefs="budget(100)"), {"tables": [PRICES]}))


@pytest.mark.parametrize(
    ("worth", "most"),
    [("fit / price", 50), ("price / fit", 50), ("fit * price", 100), ("(fit - 30) / price", 200)],
)
def test_a_worth_with_a_factor_from_each_of_two_agents_names_part_of_the_list(worth, most):
    for seed in range(4):
        random = Random(seed)
        rows = {f"v{n}": (random.randint(1, 99), random.randint(1, 99)) for n in range(200)}
        fit, prices = (
            [{"v": v, c: rows[v][i]} for v in rows] for i, c in enumerate(("fit", "price"))
        )
        ranker = {"options": {"table": fit}, "tables": [fit], "worth": worth}
        worths = {v: eval(worth, {"fit": a, "price": b}) for v, (a, b) in rows.items()}
        for verdict in verdicts(ranker, {"tables": [prices]}):
            assert worths[verdict.outcome] == max(worths.values())
            assert len(verdict.dialogue.inquiry.options) <= most
