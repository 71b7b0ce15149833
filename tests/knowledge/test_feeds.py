"""Lookups and late facts from Python."""

import asyncio
from datetime import date, time

import pytest

import moot
from moot_agents.knowledge.feed import Lookup
from moot_protocols.logic import FormulaError
from moot_protocols.logic.knowledge import Query

pytestmark = pytest.mark.usefixtures("warm")

PRICES = {"acme": 140, "globex": 95.5, "Ig & Co": 80}
SCENARIO = {
    "protocol": "deliberation",
    "goal": "ok",
    "agents": {
        "product": {
            "options": ["acme", "globex", '"Ig & Co"'],
            "goals": {"ok": 5},
            "beliefs": ["?v & price(?v, ?p) & ?p < 100 => ok unless recalled(?v)"],
        },
        "finance": {"goals": {"ok": 5}},
    },
}


def counting(calls, is_async=False):
    def price(vendor):
        calls.append(vendor)
        return PRICES.get(vendor)

    async def async_price(vendor):
        await asyncio.sleep(0)
        return price(vendor)

    return async_price if is_async else price


@pytest.mark.parametrize("holder", ["product", "finance"])
@pytest.mark.parametrize("is_async", [False, True])
@pytest.mark.parametrize("run", [moot.run, lambda *a, **k: asyncio.run(moot.arun(*a, **k))])
def test_a_lookup_is_called_once_for_each_thing_needed(run, is_async, holder):
    calls = []
    feed = moot.Feed(price=counting(calls, is_async), salary=calls.append)
    verdict = run(SCENARIO, feeds={holder: feed})
    assert (verdict.outcome, verdict.ok) == ("globex", True)
    assert sorted(calls) == sorted(PRICES)


@pytest.mark.parametrize("site", ["town(?v, ?c)", "depot(?c)"])
def test_a_lookup_waits_for_its_arguments(site):
    rules = ["?v => ok", f"?v & {site} & distance(?v, ?c, ?d) & ?d > 100 => ~ok"]
    product = {"options": ["far", "near"], "beliefs": rules}
    finance = {"beliefs": ["depot(york)", "town(far, york)", "town(near, york)"]}
    feed = moot.Feed(distance=lambda vendor, city: {"far": 500, "near": 5}[vendor])
    data = SCENARIO | {"agents": {"product": product, "finance": finance}}
    verdict = moot.run(data, feeds={"product": feed})
    assert (verdict.outcome, verdict.ok) == ("near", True)


def test_a_late_secret_is_not_shown():
    rule = "?v & price(?v, ?p) & budget(?b) & ?p > ?b => ~ok"
    finance = {"secret": "budget", "beliefs": rule}
    data = SCENARIO | {"agents": SCENARIO["agents"] | {"finance": finance}}
    feed = moot.Feed(price=PRICES.get)
    before = moot.run(data, feeds={"finance": feed})
    feed.add("budget(90.5)")
    after = moot.run(data, feeds={"finance": feed})
    assert after.outcome != before.outcome and "90.5" not in after.to_json()


def test_a_lookup_ranks_a_long_list():
    product = {
        "options": [f"v{n}" for n in range(60)],
        "goals": {"ok": 999, "cost(?p)": "-?p"},
        "beliefs": ["?v => ok", "?v & price(?v, ?p) => cost(?p)"],
    }
    data = SCENARIO | {"agents": {"product": product, "finance": {}}}
    feed = moot.Feed(price=lambda vendor: abs(int(vendor[1:]) - 41) + 1)
    assert moot.run(data, feeds={"finance": feed}).outcome == "v41"


@pytest.mark.parametrize(
    ("function", "arguments", "facts"),
    [
        (lambda: 120.0, (None,), ["p(120)"]),
        (lambda: True, (), ["p"]),
        (lambda key: key == 7, ("7",), ["p(7)"]),
        (lambda key=None: [(None,), float("nan"), (3,)], ("a", None), ["?", "?", "p(a, 3)"]),
        (lambda key: False, ("a",), ["?false"]),
        (lambda key: {"eu", "far east"}, ("a", None), ['p(a, "far east")', "p(a, eu)"]),
        (lambda day: [(day.year, "?x")], ("2027-03-04", None, None), ['p(2027-03-04, 2027, "?x")']),
        ({"a": date(2027, 1, 2)}.get, ("a", None), ["p(a, 2027-01-02)"]),
    ],
)
def test_what_a_lookup_may_return(function, arguments, facts):
    lookup = Lookup("p", function)
    question = lookup.question(Query("p", arguments))
    assert lookup.facts(question, lookup.call(question)) == facts


def test_a_lookup_that_fails_is_a_fault_and_no_consent():
    def price(vendor):
        raise OSError("down")

    verdict = moot.run(SCENARIO, feeds={"finance": moot.Feed(price=price)})
    assert verdict.outcome is None and "OSError: down" in verdict.faults[0]


@pytest.mark.parametrize("strategy", ["default", "advocate"])
def test_a_late_fact_changes_the_outcome(strategy):
    class Recall(moot.Observer):
        def move(self, dialogue):
            if dialogue.moves[-1].about == "globex":
                feed.add("recalled(globex)")

    feed = moot.Feed(price=PRICES.get)
    verdict = moot.run(SCENARIO, feeds={"product": feed}, observer=Recall(), strategies=strategy)
    assert "recalled(globex)" in [belief for note in verdict.notes for belief in note.beliefs]
    assert "globex" in verdict.dialogue.proposals
    if strategy == "default":
        assert verdict.outcome == '"Ig & Co"'


def test_misuse():
    with pytest.raises(moot.UsageError, match="such as Feed"):
        moot.run(SCENARIO, feeds={"finance": {"price": PRICES.get}})
    verdict = moot.run(SCENARIO, feeds={"finance": moot.Feed(price=lambda vendor: PRICES)})
    assert "the lookup price(acme) gave {" in verdict.faults[0]
    with pytest.raises(FormulaError, match="variable"):
        moot.Feed().add("price(?v, 1)")
    with pytest.raises(moot.UsageError, match="give it to"):
        moot.run(SCENARIO, feeds={"finance": moot.Feed()}, xmpp=True)
    with pytest.raises(moot.UsageError, match='did you mean "finance"'):
        moot.run(SCENARIO, feeds={"finnance": moot.Feed()})
    with pytest.raises(moot.UsageError, match="can take no feed"):
        moot.run(SCENARIO, strategies=moot.Strategy, feeds={"finance": moot.Feed()})


def holding(*beliefs, rule="?v & recalled(?v) => ~ok", tables=()):
    """Product would take acme before birch, unless its rule bans that on finance's word."""
    fits = [{"vendor": "acme", "fit": 9}, {"vendor": "birch", "fit": 8}]
    product = {
        "options": {"table": fits},
        "tables": [fits],
        "goals": {"quality(?q)": "?q"},
        "beliefs": ["?v => ok", "?v & fit(?v, ?q) => quality(?q)", rule],
    }
    finance = {"beliefs": beliefs, "tables": tables}
    return SCENARIO | {"agents": {"product": product, "finance": finance}}


DEAR = "?v & price(?v, ?p) & ?p > 100 => ~ok"


def outcome_of(data, feed):
    verdict = moot.run(data, feeds={"finance": feed})
    assert verdict.ok
    return verdict.outcome


def test_a_late_fact_replaces_its_negation():
    feed = moot.Feed()
    for fact, outcome in [("recalled(acme)", "birch"), ("~recalled(acme)", "acme")] * 2:
        feed.add(fact)
        assert outcome_of(holding(), feed) == outcome


@pytest.mark.parametrize("source", ["feed", "belief", "table", "lookup"])
@pytest.mark.parametrize(
    ("limit", "high", "low"),
    [
        ("100", 140, 90),
        ("2027-03-31", date(2027, 5, 1), date(2027, 3, 1)),
        ("12:00", time(14), time(9)),
    ],
)
def test_a_late_value_replaces_another(source, limit, high, low):
    cells = {"acme": high, "birch": low}
    facts = [f"price({vendor}, {value})" for vendor, value in cells.items()]
    rows = [{"vendor": vendor, "price": value} for vendor, value in cells.items()]
    data = holding(
        *(facts if source == "belief" else ()),
        rule=DEAR.replace("100", limit),
        tables=[rows] if source == "table" else [],
    )
    feed = moot.Feed(price=cells.get) if source == "lookup" else moot.Feed()
    if source == "feed":
        feed.add(*facts)
    assert outcome_of(data, feed) == "birch"
    feed.add(f"price(acme, {low})")
    assert outcome_of(data, feed) == "acme"


def test_late_text_replaces_no_other_text():
    feed = moot.Feed()
    feed.add("part(acme, asbestos)", "part(acme, steel)", "part(birch, steel)")
    assert outcome_of(holding(rule="?v & part(?v, asbestos) => ~ok"), feed) == "birch"


@pytest.mark.parametrize("source", ["feed", "brief"])
@pytest.mark.parametrize("formula", ["recalled(acme)", "faulty(?v) => recalled(?v)"])
def test_what_is_withdrawn_is_gone_from_the_next_dialogue(source, formula):
    feed, data = moot.Feed(), holding("faulty(acme)", *([formula] if source == "brief" else []))
    if source == "feed":
        feed.add(formula)
    assert outcome_of(data, feed) == "birch"
    feed.withdraw(formula)
    assert outcome_of(data, feed) == "acme"
    feed.add(formula)
    assert outcome_of(data, feed) == "birch"


@pytest.mark.parametrize("source", ["feed", "brief"])
@pytest.mark.parametrize(
    ("told", "rule", "change", "argument"),
    [
        ("recalled(acme)", "?v & recalled(?v) => ~ok", "withdraw", "recalled(acme)"),
        ("recalled(acme)", "?v & recalled(?v) => ~ok", "add", "~recalled(acme)"),
        ("price(acme, 140)", DEAR, "add", "price(acme, 90)"),
    ],
)
def test_an_agent_recants_what_it_told_once_that_changes(source, told, rule, change, argument):
    class Change(moot.Observer):
        def move(self, dialogue):
            if told in dialogue.moves[-1].because:
                getattr(feed, change)(argument)

    feed = moot.Feed()
    data = holding("price(birch, 95)", *([told] if source == "brief" else []), rule=rule)
    if source == "feed":
        feed.add(told)
    verdict = moot.run(data, feeds={"finance": feed}, observer=Change())
    recanted = [(m.by, *m.because) for m in verdict.dialogue.moves if m.act == "recant"]
    assert recanted == [("finance", told)]
    assert (verdict.outcome, verdict.ok) == ("acme", True)
    assert outcome_of(data, feed) == "acme"


@pytest.mark.parametrize(
    ("keyword", "advice"),
    [("prise", 'did you mean "price"'), ("cost", 'and nothing supplies "price"')],
)
def test_a_misspelt_keyword_is_an_error(keyword, advice):
    with pytest.raises(moot.UsageError, match=f'looks up "{keyword}".*{advice}'):
        outcome_of(holding(rule=DEAR), moot.Feed(**{keyword: PRICES.get}))


@pytest.mark.parametrize("whose", ["product", "finance"])
def test_none_from_a_lookup_escapes_a_ban_only_if_optional(whose):
    data, feed = holding(rule=DEAR), moot.Feed(price={"birch": 95}.get)
    assert outcome_of(data, feed) == "birch"
    data["agents"][whose]["optional"] = "price"
    assert outcome_of(data, feed) == "acme"


def test_equal_items_of_a_list_add_up():
    data = holding(rule="?v & price(?v, ?p) => cost(?p)")
    data["agents"]["product"]["goals"] = {"ok": 999, "cost(?p)": "-?p"}
    assert outcome_of(data, moot.Feed(price={"acme": [50, 50], "birch": [95]}.get)) == "birch"
