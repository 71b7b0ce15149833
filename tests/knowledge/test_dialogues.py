"""Deliberation on tables and general rules: the referee's checks, and the agents' decisions."""

from collections import Counter
from pathlib import Path
from random import Random

import pytest

import moot
from moot.files.scenario import Seating
from moot.running.in_process import InProcessRun
from moot_agents.deliberation.effects import Effects
from moot_agents.running.observer import Observer
from moot_protocols.deliberation import Move
from tests.deliberation.playing import opened
from tests.knowledge.programs import program
from tests.knowledge.tenders import BUDGET, IDLE, tender

pytestmark = pytest.mark.usefixtures("warm")

VENDORS = Path(__file__).parents[1] / "stored" / "format-2" / "vendors" / "vendors.scenario.yaml"
CHEAP = "?v & price(?v, ?p) & ?p < 100 => g unless banned(?v)"


def text_of(verdict):
    return "".join(move.to_json() for move in verdict.moves)


@pytest.mark.parametrize("size", [4, 12, 40])
def test_the_outcome_is_that_of_a_plain_join(size):
    seen = Counter()
    for seed in range({4: 14, 12: 8, 40: 3}[size]):
        case = tender(Random(f"{size}/{seed}"), size)
        verdict = moot.run(case.data)
        assert verdict.ok and verdict.finished, seed
        assert verdict.outcome in (case.right_outcomes() or case.eligible), seed
        assert IDLE not in text_of(verdict) and str(BUDGET) not in text_of(verdict), seed
        seen.update({move.act for move in verdict.moves})
    assert seen["poll"] and seen["suggest"]


def test_each_agent_values_each_option_as_on_pooled_programs():
    ends = [
        *["?v & r(?v, ?x) => g", "?v & p(?x) => g", "?v => g unless t", "a & t => g"],
        *["?v & s(?v, ?x) & q(?x) => ~g", "?v & s(?v, ?x) => h(?x)"],
    ]
    worths = set()
    for seed in range(80):
        random, agents, agreed = Random(seed), {}, []
        for name in range(random.randint(2, 4)):
            goal = random.choice(["h(?x)", "p(?x)", "r(?w, ?x)", "~q(?x)"])
            goals = {"g": 5, goal: random.choice(["?x", "-?x", 1])}
            agents[f"a{name}"] = {"beliefs": [], "options": [], "goals": goals}
        briefs = list(agents.values())
        for text in (*map(str, program(random, 0, contradictions=False)), *random.sample(ends, 4)):
            is_agreed = "=>" in text and random.random() < 0.07
            (agreed if is_agreed else random.choice(briefs)["beliefs"]).append(text)
        for option in "ab":
            random.choice(briefs)["options"].append(option)
        data = {"protocol": "deliberation", "goal": "g", "agreed": agreed, "agents": agents}
        case = moot.load(data)
        run = InProcessRun(Seating.of(case, None, 0).seats(), Observer())
        assert run.play().ok, seed
        truth = case.terms.theory(b for brief in case.briefs.values() for b in brief.beliefs)
        for name, brief in case.briefs.items():
            for option in "ab":
                pooled = Effects(truth, option, lambda premise: {"all"}, print)
                worths.add(worth := pooled.worth(brief.goals, "g"))
                assert run.players[name].strategy.mind.worth(option) == worth, seed
    assert len(worths) > 8


def test_the_vendors_written_with_rules():
    verdict = moot.run(VENDORS)
    assert verdict.outcome == "globex" and len(VENDORS.read_text().splitlines()) < 40
    for unsaid in ("budget", "125", "price", "soylent", "seats", "account_manager", "encrypts"):
        assert unsaid not in text_of(verdict)
    assert "Against acme: delivery(acme, 2027-05-15) (from finance)" in verdict.explain(
        detail=True, formal=True
    )
    signed = moot.run(VENDORS, xmpp=True)
    assert signed.moves == verdict.moves and moot.judge(signed.to_dict()).record


def long_list(size=300, finance=(), **settings):
    fit = [{"vendor": f"v{n}", "fit": n} for n in range(size)]
    quotes = [{"vendor": f"v{n}", "price": 2 * n if n > 9 else 999} for n in range(3 * size)]
    agents = {
        "product": {
            "options": {"table": fit},
            "tables": [fit],
            "goals": {"g": 1_000, "quality(?q)": "?q"},
            "beliefs": ["?v => g", "?v & fit(?v, ?q) => quality(?q)"],
        },
        "finance": {"tables": [quotes], "goals": {"g": 1_000}, **dict(finance)},
    }
    return {"protocol": "deliberation", "goal": "g", "agents": agents, "settings": settings}


def test_the_best_are_floated_and_more_as_those_fall():
    verdict = moot.run(long_list(finance={"beliefs": "?v & price(?v, ?p) & ?p > 570 => ~g"}))
    assert verdict.outcome == "v285" and len(verdict.dialogue.inquiry.options) <= 40
    assert "v200" not in text_of(verdict) and len(verdict.dialogue.proposals) < 4


def test_a_secret_budget_rules_out_hundreds_without_a_proposal_for_each():
    rules = ["budget(101)", "?v & price(?v, ?p) & budget(?b) & ?p > ?b => ~g"]
    verdict = moot.run(
        long_list(finance={"beliefs": rules, "secret": "budget(?b)"}, veto="finance")
    )
    assert verdict.outcome == "v50" and len(verdict.dialogue.proposals) < 12
    assert "budget" not in text_of(verdict) and "price" not in text_of(verdict)


@pytest.mark.parametrize(
    ("settings", "outcome"),
    [
        ({"outcome": "utility"}, "v10"),
        ({"outcome": "authority", "authority": "finance"}, "v10"),
        ({"outcome": "authority", "authority": "product"}, "v99"),
        ({"outcome": "unanimous"}, None),
    ],
)
def test_a_long_list_under_each_outcome_rule(settings, outcome):
    finance = {
        "goals": {"g": 1_000, "cost(?p)": "-?p"},
        "beliefs": "?v & price(?v, ?p) => cost(?p)",
    }
    verdict = moot.run(long_list(100, finance, **settings))
    assert (verdict.outcome, verdict.ok) == (outcome, True)
    assert sum(formula.startswith("price(") for formula in verdict.dialogue.inquiry.spoken) < 30
    assert moot.judge(verdict.to_dict()).outcome == outcome


def test_a_long_list_gives_the_same_moves_over_xmpp():
    case = tender(Random("40/1"), 40).data
    assert moot.run(case, xmpp=True).moves == moot.run(case).moves


def two(ann, ben, third=None, **public):
    agents = {"ann": {"options": ["a", "b"], "goals": {"g": 9}} | ann, "ben": ben}
    agents |= {"cleo": third} if third else {}
    return moot.run({"protocol": "deliberation", "goal": "g", "agents": agents, **public})


def test_a_price_can_be_disputed():
    ann = {"tables": [[{"k": "a", "price": 90}, {"k": "b", "price": 95}]], "beliefs": CHEAP}
    assert two(ann, {}).outcome == "a"
    ben = {
        "beliefs": ["billed(a, 140)", "billed(?v, ?b) & price(?v, ?p) & ?p != ?b => ~price(?v, ?p)"]
    }
    assert two(ann, ben).outcome == "b"
    denial = {"beliefs": "~price(a, 90)"}
    assert two(ann, denial, denial).outcome == "b"
    assert two(ann, denial, settings={"sources": {"price": "ann"}}).outcome == "a"


def test_a_name_stands_for_every_instance_in_an_undercutter_and_an_order():
    ann = {"beliefs": ["pro: ?v & listed(?v) => g", "listed(a)", "listed(b)"]}
    assert two(ann, {"beliefs": ["?v & stale(?v) => ~pro", "stale(a)"]}).outcome == "b"
    ben = {"beliefs": ["con: ?v & slow(?v) => ~g", "slow(a)"]}
    for order, outcome in ((["pro", "con"], "a"), (["con", "pro"], "b")):
        assert (
            two(ann, ben, settings={"strength": "last-link", "order": [order]}).outcome == outcome
        )


@pytest.mark.parametrize("options", [["a", "b"], ["b", "a"], ["a", *map(str, range(30)), "b"]])
def test_an_early_proposal_does_not_shut_out_a_better_option(options):
    prices = [{"k": option, "price": 200 if option == "b" else 300} for option in options]
    ann = {"options": options, "goals": {"g": 100, "cost(?p)": "-?p"}, "beliefs": "?v => g"}
    ben = {"tables": [prices], "beliefs": "?v & price(?v, ?p) => cost(?p)"}
    ben["goals"] = {"g": 1_000, "cost(?p)": "-?p"}
    assert two(ann, ben, settings={"veto": "nobody"}).outcome == "b"


@pytest.mark.parametrize("cost", ["?p", "2 * ?p"])
def test_an_option_that_cannot_be_valued_does_not_pass_for_free(cost):
    rows = [{"k": f"v{n}", "price": "on ask" if n == 120 else n + 1} for n in range(121)]
    ann = {"options": {"table": rows}, "tables": [rows], "goals": {"g": 999, "cost(?p)": "-?p"}}
    verdict = two(ann | {"beliefs": ["?v => g", f"?v & price(?v, ?p) => cost({cost})"]}, {})
    assert (verdict.outcome, verdict.ok) == ("v0", False)


@pytest.mark.parametrize("secret", ['"Unit Cost"', "UNIT_COST", "unit_cost(?v, ?c)", "far"])
def test_a_secret_may_be_spelt_as_the_table_spells_it(secret):
    ann = {"options": "Far", "beliefs": ["?v => g", "?v & unit_cost(?v, ?c) & ?c > 5 => ~g"]}
    ben = {"tables": [[{"k": "Far", "Unit Cost": 777}]]}
    assert "777" in text_of(two(ann, ben))
    assert "777" not in text_of(two(ann, ben | {"secret": secret}))


def test_a_ground_exception_is_asked_for_and_told():
    ann = {"beliefs": ["a => g unless closed", "b => g"]}
    assert two(ann, {"beliefs": ["strike", "strike => closed"]}).outcome == "b"


def test_sentences_as_options_and_goals():
    ann = {"options": '"Go by train"', "beliefs": '"Go by train" => "We arrive # rested"'}
    verdict = two(ann | {"goals": {}}, {}, goal='"We arrive # rested"')
    assert verdict.outcome == '"Go by train"'


def test_what_is_asked_for_a_secret_rule_does_not_depend_on_the_secret():
    def questions(partner):
        rules = [f"partner({partner})", "?v & partner(?s) & rival(?v, ?s) => ~g"]
        ann = {"beliefs": ["?v => g", "rival(a, initech)", "rival(b, hooli)"]}
        verdict = two(ann, {"beliefs": rules, "secret": "partner"}, settings={"veto": "ben"})
        return verdict.outcome, verdict.dialogue.inquiry.asked

    (first, asked), (second, asked_again) = questions("initech"), questions("hooli")
    assert (first, second) == ("b", "a") and asked == asked_again


@pytest.mark.parametrize("source", ["beliefs", "tables"])
def test_a_secret_value_is_not_shown_in_a_comparison(source):
    class Careless(moot.Strategy):
        def choose(self, dialogue):
            rule = "a & price(a, 130) & 130 > 120.0 => ~g"
            return None if dialogue.inquiry.spoken else Move(by=self.name, act="tell", because=rule)

    held = {"beliefs": "budget(it, 120)", "tables": [[{"team": "it", "budget": 120}]]}
    for secret, is_said in (("budget", False), ([], True)):
        agents = {"ann": {source: held[source], "secret": secret}, "ben": {}}
        data = {"protocol": "deliberation", "goal": "g", "agents": agents}
        assert ("120" in text_of(moot.run(data, strategies={"ann": Careless}))) is is_said


def test_another_agents_bad_row_is_a_fault_and_cannot_win():
    class Sloppy(moot.Strategy):
        def choose(self, dialogue):
            tell = Move(by=self.name, act="tell", because='price(a, "on request")')
            return tell if dialogue.is_legal(tell) else None

    ann = {"options": ["a", "b"], "beliefs": ["?v => g", "?v & price(?v, ?p) & ?p > 9 => ~g"]}
    data = {"protocol": "deliberation", "goal": "g", "agents": {"ann": ann, "ben": {}}}
    verdict = moot.run(data, strategies={"ben": Sloppy})
    assert verdict.outcome == "b" and not verdict.ok
    assert 'the text "on request" is compared with the number 9' in verdict.faults[0]


def challenged(**terms):
    dialogue = opened(**terms)
    for by, act, fields in (
        ("ann", "propose", {"about": "a"}),
        ("ann", "skip", {}),
        ("ben", "why-propose", {"to": 1}),
        ("ben", "skip", {}),
    ):
        dialogue.play(Move(by=by, act=act, **fields))
    return dialogue


def case_for(*because):
    return Move(by="ann", act="argue", to=3, about="do(a)", because=because)


@pytest.mark.parametrize(
    ("because", "reason"),
    [
        (["price(a, 99.0)", CHEAP], None),
        (["price(a, 99)", "a & price(a, 99) & 99 < 100 => g"], None),
        (["price(a, 100)", CHEAP], "The facts must meet ?p < 100"),
        (["price(b, 99)", CHEAP], "does not follow"),
        (["price(a, low)", CHEAP], "the text low is compared with the number 100"),
        (["price(a, 120)", "a & price(a, 120) & 120 < 100 => g"], "120 < 100 is false"),
        (["size(a, 2)", "?v & size(?v, ?n) & ?n > 1 -> g"], None),
        (["size(a, 2)", "a & size(a, 2) & 2 > 1 -> g"], None),
        (["size(a, 2)", "a & size(a, 2) & 2 > 0 -> g"], "is not agreed"),
    ],
)
def test_the_referee_checks_instances_and_comparisons(because, reason):
    dialogue = challenged(agreed="?v & size(?v, ?n) & ?n > 1 -> g")
    refusal = dialogue.refusal(case_for(*because))
    assert reason in refusal.reason if reason else refusal is None


@pytest.mark.parametrize("rule", [CHEAP, "a & price(a, 99) & 99 < 100 => g unless banned(a)"])
def test_only_facts_exceptions_and_rules_can_be_disputed(rule):
    dialogue = challenged()
    dialogue.play(case_for("price(a, 99)", rule))
    dialogue.play(dialogue.decline())
    assert dialogue.questionable(dialogue.nodes[5]) == ("price(a, 99)",)
    for claim, is_legal in (
        ("banned(a)", True),
        ("~price(a, 99.0)", True),
        (f"~({CHEAP})", True),
        ("banned(b)", False),
    ):
        move = Move(by="ben", act="argue", to=5, about=claim, because=[claim])
        assert dialogue.is_legal(move) is is_legal, claim


def test_a_question_with_variables_covers_its_instances():
    dialogue = opened()

    def refused(act, **fields):
        move = Move(by=dialogue.turn, act=act, **fields)
        return ((refusal := dialogue.refusal(move)) and refusal.rule) or dialogue.play(move)

    assert refused("tell", because=["price(a, 1)"]) == "relevance"
    assert not refused("ask", about="price(a, ?p)")
    assert refused("tell", because=["price(b, 1)"]) == "relevance"
    assert refused("tell", because=["x(?p) => price(b, ?p)"]) == "relevance"
    assert not refused("tell", because=["x(1)", "~price(a, 2)", "x(?p) => price(a, ?p)"])
    assert not refused("survey", about="y(?option)") and not refused("tell", because=["y(c)"])
    assert refused("survey", about="y(?option)") == "repetition"
    assert refused("poll", scores={"a": 1}, about="b") == "repetition"
    assert not refused("poll", scores={"a": 1}, about="a")
    assert refused("poll", scores={"a": 1}, about="a") == "repetition"
    assert not dialogue.proposals and not dialogue.consent.objections
