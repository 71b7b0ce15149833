from random import Random

import pytest

import moot
from moot.studies.bargaining import contract
from moot_agents.bargaining import STRATEGIES, Brief, Case, Haggler, Ramping, Trusting
from moot_agents.bargaining.mind import CLASSES
from moot_agents.bargaining.utility import Utility
from moot_protocols.bargaining import PROTOCOL
from tests.bargaining.haggling import (
    CHEAP,
    DEAR,
    ISSUES,
    about,
    move,
    offer,
    random_move,
    terms,
)

BUYER = {"price": {10: 20, 20: 10, 30: 0}, "quality": {"low": 0, "high": 5}}
SELLER = {"price": {10: 0, 20: 10, 30: 20}, "quality": {"low": 3, "high": 0}}
ARMED = {
    "beliefs": "a\na => b\nb => usual\nc\nc => rival\nyou_said\nd\nd => pays",
    "appeals": {
        "pays": "self-interest",
        "usual": "prevailing-practice",
        "you_said": "past-promise",
        "rival": "counterexample",
    },
    "threats": "sue",
    "rewards": "gift",
}


def run(ann, bob, strategies=None, rounds=8):
    agents = {"ann": {"utility": BUYER} | ann, "bob": {"utility": SELLER} | bob}
    scenario = {"protocol": "bargaining", "issues": ISSUES, "agents": agents}
    verdict = moot.run(scenario | {"settings": {"rounds": rounds}}, strategies=strategies)
    assert verdict.ok and verdict.finished, verdict.faults
    return verdict


def having_heard(*steps, strategy=Ramping, rounds=1, **brief):
    """Ann, after these steps, and the dialogue."""
    ann = strategy("ann", terms(rounds=rounds), Brief(utility=BUYER, **brief))
    dialogue = PROTOCOL.open(ann.terms)
    for step in ("open", *steps):
        dialogue.play(move(dialogue, step))
        ann.hear(dialogue.moves[-1], dialogue)
    return ann, dialogue


def reply(*steps, **brief):
    ann, dialogue = having_heard(*steps, **brief)
    return ann.choose(dialogue) or dialogue.decline()


def arguments_made(strategy, **brief):
    verdict = run({"reservation": 24}, ARMED | {"reservation": 22} | brief, {"bob": strategy})
    made = (m.about or m.will for m in verdict.moves if m.act in ("appeal", "reward", "threaten"))
    return list(dict.fromkeys(made))


def test_each_strategy_orders_its_arguments_its_own_way():
    weakest_first = ["usual", "rival", "you_said", "pays", "gift", "sue"]
    assert arguments_made("ramping") == weakest_first
    assert arguments_made("strongest-first") == weakest_first[::-1]
    assert arguments_made("least-attackable") == [
        "you_said",
        "gift",
        "sue",
        "rival",
        "pays",
        "usual",
    ]
    assert arguments_made("offers-only") == []


def test_less_trust_or_more_at_stake_calls_for_a_stronger_argument():
    assert arguments_made("trust", trust=0)[0] == "sue"
    assert arguments_made("trust", trust=1)[0] == "you_said"
    cases = [Case(kind, "x") for kind in CLASSES]

    def strengths(proposal):
        ann, dialogue = having_heard(offer(proposal), strategy=Trusting, trust=1)
        return [case.strength for case in ann.select(cases, dialogue)]

    assert strengths(DEAR) == [3, 4, 2, 5, 1]
    assert strengths(CHEAP | {"quality": "low"}) == [1, 2, 3]


@pytest.mark.parametrize(("act", "worth"), [("reward", 10), ("threaten", -10)])
def test_a_reward_or_threat_counts_by_trust(act, worth):
    step, brief = offer(DEAR, act, will="deed"), {"reservation": 5, "deeds": {"deed": worth}}
    steps = offer({}, "request"), offer(CHEAP), step  # so that ann has no offer left
    assert reply(*steps, trust=0.9, **brief).act == "accept"
    assert reply(*steps, trust=0.4, **brief).act != "accept"


def test_a_stronger_argument_costs_more_trust_and_costs_it_once():
    def trust(*steps):
        return having_heard(*steps, trust=1)[0].mind.trust["bob"]

    appeal = offer(DEAR, "appeal", kind="counterexample", about="p")
    reward, threat = offer(DEAR, "reward", will="x"), offer(DEAR, "threaten", will="x")
    assert 1 == trust(offer(DEAR)) > trust(appeal) > trust(reward) > trust(threat)
    assert trust(threat, about("assert", "q"), threat) == trust(threat)


def test_an_assertion_revises_utilities_until_it_is_retracted():
    brief = {"when": {"scarce": {"utility": {"price": {30: 7}}, "reservation": -1}}}
    steps = [about("assert", "scarce", "strike", "strike => scarce")]
    mind = having_heard(*steps, **brief)[0].mind
    assert (mind.utility(DEAR), mind.reservation) == (7, -1)
    for claim in ("strike", "(strike => scarce)"):
        mind = having_heard(*steps, offer(CHEAP), about("retract", claim), **brief)[0].mind
        assert (mind.utility(DEAR), mind.reservation) == (0, 0)


def test_an_own_premise_yields_neither_to_an_argument_nor_to_a_bare_denial():
    argued, _ = having_heard(about("assert", "p", "q", "q => p"), beliefs="~p")
    assert list(argued.beliefs()) == ["~p", "q"]
    assert list(having_heard(about("assert", "p"), beliefs="~p")[0].beliefs()) == ["~p"]
    assert str(reply(about("assert", "p"), beliefs="~p")) == "ann: challenge p"
    assert reply(about("assert", "p"), beliefs="r\nr -> ~p").because == ("r", "r => ~p")


def test_answers_to_questions_requests_and_promises():
    assert reply(about("question", "p"), beliefs="q\nq => ~p").about == "~p"
    assert reply(about("question", "p"), beliefs="q\nq => ~p", secret="q").act == "refuse"
    request = offer({"price": 20}, "request")
    assert reply(request).proposal["price"] == "20"
    assert reply(request, reservation=16).act == "refuse"
    promise, deeds = ("promise", {"will": "x", "wants": "y"}), {"x": 4, "y": -3}
    assert reply(promise, deeds=deeds, trust=0.9).act == "accept"
    assert reply(promise, deeds=deeds, trust=0.5).act == "refuse"
    assert reply(promise, deeds={"x": 4}).act == "refuse"


def test_a_promise_can_make_a_deal_possible():
    ann = {"reservation": 17, "deeds": {"refer": -1, "train": 6}}
    bob = {"reservation": 12, "deeds": {"refer": 6, "train": -1}}
    assert run(ann, bob).outcome is None
    assert len(run(ann | {"promises": {"refer": "train"}}, bob).outcome["promises"]) == 2


def test_an_answer_to_a_question_can_make_a_deal_possible():
    ann = {"reservation": 24, "when": {"scarce": {"reservation": -20}}}
    bob = {"reservation": 10, "beliefs": "scarce"}
    assert run(ann, bob).outcome is None
    assert run(ann | {"questions": "scarce"}, bob).outcome


def test_a_rejection_asks_for_no_more_than_the_agent_last_offered():
    wide = {"protocol": "bargaining", "issues": {"price": {"from": 0, "to": 100}}}
    wide["agents"] = {"ann": {"worth": "40 - price"}, "bob": {"worth": "price - 60"}}
    offered, asked = {}, []
    for made in moot.run(wide).moves:
        if made.act == "offer":
            offered[made.by] = made.proposal
        elif made.change:
            asked.append(made.change == offered[made.by])
    assert asked and all(asked)


def test_an_agent_whose_rejection_goes_unchallenged_goes_on_to_offer():
    ann = {"beliefs": "frail", "when": {"frail": {"utility": {"quality": {"low": -9}}}}}
    verdict = run(ann, {}, {"bob": "offers-only"})
    acts = [m.act for m in verdict.moves if m.by == "ann"]
    assert acts[:8] == ["open", "reject", *["offer"] * 6]
    assert verdict.outcome["proposal"]["quality"] == "high"


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_no_secret_is_offered_or_accepted(strategy):
    verdict = run({"secret": "high"}, ARMED | {"secret": ["c", "gift"]}, strategy)
    assert verdict.outcome["proposal"]["quality"] == "low"
    assert not {"gift", "rival"} & {m.will or m.about for m in verdict.moves}


def test_who_concedes_later_gets_more():
    def price(ann, bob):
        return int(run({"concession": ann}, {"concession": bob}).outcome["proposal"]["price"])

    assert price(0.2, 3) < price(3, 0.2)


class Erratic(moot.Strategy):
    def choose(self, dialogue):
        moves = (random_move(self.random, self.name) for _ in range(200))
        return next((m for m in moves if m.act != "withdraw" and dialogue.is_legal(m)), None)


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_no_legal_play_trips_an_agent_or_gets_a_deal_below_its_reservation(strategy):
    ann = ARMED | {"reservation": 14, "beliefs": "p\np => q\n~r", "threats": [], "questions": "r"}
    ann["when"] = {"q": {"utility": {"quality": {"high": 1}}}}
    scenario = {"protocol": "bargaining", "issues": ISSUES}
    scenario["agents"] = {"ann": ann | {"utility": BUYER}, "bob": {"utility": {}}}
    for seed in range(25):
        verdict = moot.run(scenario, strategies={"ann": strategy, "bob": Erratic}, seed=seed)
        assert verdict.ok and verdict.finished, verdict.faults
        if verdict.outcome:
            assert verdict.outcome["proposal"] in (
                CHEAP,
                CHEAP | {"price": "20"},
                CHEAP | {"quality": "low"},
            )


def test_a_domain_too_large_to_list_is_settled():
    scenario = contract(Random(0), issues=100, values=10, reserve=0.5) | {"settings": {"rounds": 5}}
    verdict = moot.run(scenario, strategies=Haggler)
    for brief in scenario["agents"].values():
        utility = Utility(scenario["issues"], brief["utility"])
        assert utility(verdict.outcome["proposal"]) >= brief["reservation"]


def test_a_reward_that_was_held_out_is_not_left_on_the_table():
    held_out = offer(DEAR | {"price": "20"}, "reward", will="gift")
    brief = {"deeds": {"gift": 2}}
    asked = reply(held_out, rounds=2, **brief)
    assert (asked.act, asked.proposal) == ("request", held_out[1]["proposal"])
    assert reply(held_out, rounds=1, **brief).act == "accept"


def test_a_harmful_reward_counts_in_full_however_low_the_trust():
    step = offer(CHEAP, "reward", will="noise")
    ann, dialogue = having_heard(step, trust=0.1, deeds={"noise": -6})
    assert ann.worth(dialogue.table) == 25 - 6


def test_an_unused_reward_does_not_lose_the_deal_in_hand():
    ann = {"utility": {"p": {3: 4, 4: -4, 1: -5}, "q": {0: 10, 10: 7}}, "reservation": 2}
    bob = {"utility": {"p": {3: -2, 4: 9, 1: 4}, "q": {0: 4, 10: 6}}, "reservation": 9}
    ann |= {"rewards": "gift", "deeds": {"gift": -3}}
    scenario = {"protocol": "bargaining", "issues": {"p": [1, 3, 4], "q": {"from": 0, "to": 10}}}
    deal = moot.run(scenario | {"agents": {"ann": ann, "bob": bob}}).outcome
    assert (deal["proposal"]["p"], deal["rewards"]) == ("4", [])
