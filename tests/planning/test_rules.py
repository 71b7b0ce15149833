"""The referee's part."""

from random import Random

import pytest

import moot
from moot.testing import check_protocol
from moot_protocols.planning import NEGOTIATION, PROTOCOL, Move
from tests.planning.domains import case, example, random_domain

pytestmark = pytest.mark.usefixtures("warm")


def judged(name, lines, **settings):
    data = example(name, **settings)
    moves = []
    for line in lines.split("; "):
        by, act, *rest = line.split()
        content = (
            {"facts": rest} if act in ("disclose", "tell") else {"about": rest[0]} if rest else {}
        )
        moves.append({"by": by, "act": act, **content})
    return moot.judge(data | {"agents": list(data["agents"]), "moves": moves})


FISH = "partner pass; cook do fish; partner stop"


@pytest.mark.parametrize(
    ("lines", "rule", "reason"),
    [
        ("cook do fish", "turn", "partner's turn"),
        ("partner request fish; cook do omelette", "duty", "must do fish or refuse"),
        ("partner ask-forced fresh; cook pass", "duty", "tell-true fresh, tell-false fresh or"),
        ("partner refuse", "duty", "no request"),
        ("partner tell-true fresh", "subject", "sugar or fruit, not fresh"),
        ("partner propose pavlova", "subject", "omelette or fish"),
        ("partner pass; cook request fish", "subject", "nothing"),
        ("partner pass; cook ask-forced fruit", "talk", "no room for an answer"),
        ("partner pass; cook pass; cook pass", "talk", "no room for another"),
        ("partner pass; cook do fish; partner tell-true fruit", "talk", "has started"),
        ("partner do pavlova", "plan", "lets partner do nothing"),
        ("partner stop", "stop", "pass instead"),
        ("partner defer", "deferral", "pass instead"),
        ("partner pass; cook do fish; partner defer", "deferral", "no act for cook"),
        ("partner tell sugar", "subject", "two or more facts"),
        ("partner tell sugar ~sugar", "subject", "one value each"),
        ("partner tell sugar fresh", "subject", "partner holds sugar and fruit"),
        ("partner pass; cook do fish; partner tell sugar fruit", "talk", "has started"),
        ("partner disclose", "closing", "not over"),
        (f"{FISH}; cook pass", "closing", "only disclose"),
        (f"{FISH}; cook disclose sugar", "disclosure", "disclose fresh, not sugar"),
        (f"{FISH}; cook disclose fresh ~fresh", "disclosure", "both true and false"),
    ],
)
def test_illegal_moves(lines, rule, reason):
    refused = judged("planning/propose", lines).refused
    assert (refused.move, refused.rule) == (lines.count(";") + 1, rule)
    assert reason in refused.reason


def test_the_record_binds():
    twice = "partner tell-true fruit; cook pass; partner tell-false fruit"
    assert judged("planning/propose", twice, lookahead=3).refused.rule == "news"
    again = "partner tell-true fruit; cook pass; partner tell sugar ~fruit"
    assert "whether fruit holds" in judged("planning/propose", again, lookahead=3).refused.reason
    denied = "partner pass; cook tell-false lettuce; partner request salad"
    assert "record denies" in judged("planning/dry-land", denied, lookahead=3).refused.reason
    assert "offer pass and ask-forced" in judged("fruit", "cook propose fish").refused.reason
    over = judged("fruit", "cook ask-forced fruit; partner tell-false fruit; cook do fish")
    assert over.finished and over.outcome == ["fish"]


@pytest.mark.parametrize(
    ("facts", "reward", "undisclosed"),
    [("fresh", 50, []), ("~fresh", -50, []), ("", -50, ["fresh"])],
)
def test_the_closing_move_settles_the_reward(facts, reward, undisclosed):
    result = judged("planning/propose", f"{FISH}; cook disclose {facts}").to_dict()
    assert result["finished"] and result["complete"]
    assert (result["reward"], result["utility"]) == (reward, reward - 4)
    assert result["undisclosed"] == undisclosed


def test_costs_can_be_set_and_a_refusal_is_paid_for():
    lines = "partner ask-forced fresh; cook refuse; partner tell-false sugar; cook do omelette"
    costs = {"request": 1, "tell": 0.1, "refuse": 0.2}
    assert judged("planning/propose", lines, lookahead=3, costs=costs).to_dict()["utility"] == 98.7


def test_a_tell_of_several_beliefs_costs_as_much_as_each():
    lines = "partner tell sugar ~fruit; cook do omelette"
    verdict = judged("planning/propose", lines, costs={"tell-false": 3})
    assert verdict.to_dict()["talk_cost"] == 13
    sentence = verdict.dialogue.view.sentence(1)
    assert "sugar is true" in sentence and "fruit is false" in sentence


def test_the_turn_is_not_handed_to_and_fro_for_ever():
    moves = [{"by": "ann", "act": "do", "about": "remove_wheel"}]
    moves += [{"by": by, "act": "defer"} for by in ("ben", "ann", "ben", "ann")]
    refused = moot.judge(case("handover") | {"agents": ["ann", "ben"], "moves": moves}).refused
    assert (refused.move, refused.rule) == (5, "deferral")


def test_an_abandoned_plan_says_so():
    verdict = judged("spanner", "asker do ask_ambiguously; lender stop")
    assert (verdict.to_dict()["complete"], verdict.to_dict()["utility"]) == (False, -5)
    assert '"the loan of a spanner" was left incomplete' in verdict.explain()


def test_parameters_and_inherited_conditions():
    rules = {
        "job": {"decomposition": [["paint(door, red)"], ["paint(door, blue)"]]},
        "paint": {
            "parameter": ["Thing", "Colour"],
            "by": "ben",
            "precondition": "has(Colour)",
            "decomposition": [["open(Colour)", "brush(Thing)"]],
            "reward": {"always": 50, "likes(Colour)": 30},
        },
        "open": {"parameter": "Tin", "cost": 1},
        "brush": {"parameter": "Thing", "cost": 2},
    }
    facts = {"has(red)": "ann", "has(blue)": True, "likes(red)": True, "likes(blue)": False}
    agents = {"ann": {"beliefs": {1: {"has(red)": True}}}, "ben": {}}
    data = {"protocol": "planning", "plan": "job", "facts": facts, "rules": rules, "agents": agents}
    verdict = moot.run(data)
    # ben holds no belief on the red paint, so it needs ann's word.
    assert str(verdict.moves[0]) == "ann: tell-true has(red)"
    assert (verdict.outcome, verdict.to_dict()["utility"]) == (["open(red)", "brush(door)"], 67)


def test_all_nine_acts_are_plan_rules():
    spoken = NEGOTIATION.keys() & PROTOCOL.act_named.keys()
    assert len(NEGOTIATION) == 9 and NEGOTIATION.keys() - spoken == {"request-pair"}


def test_the_rules_allow_just_the_steps_that_the_planner_walks():
    for seed in range(60):
        random, terms = Random(seed), moot.load(random_domain(seed, 3, lookahead=3)).terms
        dialogue = PROTOCOL.open(terms)
        while dialogue.position.speaker is not None:
            tried = [
                Move(by=dialogue.speaker, act=act.name, **content)
                for act in PROTOCOL.acts
                if act.name != "tell"
                for content in (
                    [{"about": x} for x in (*terms.facts, *terms.rules)] if act.fields else [{}]
                )
            ]
            legal = [move for move in tried if dialogue.is_legal(move)]
            game, position = dialogue.game, dialogue.position
            assert set(map(dialogue.step, legal)) == {*game.steps(position), game.decline(position)}
            dialogue.play(random.choice(legal))


def test_conformance():
    acts = set()
    for data in (
        example("spanner"),
        case("handover"),
        example("planning/propose", lookahead=3),
        example("planning/dry-land", acts=["tell"]),
        *(random_domain(seed) for seed in range(5)),
    ):
        acts |= check_protocol(data, games=8, xmpp=False).acts
    assert acts == set(PROTOCOL.act_named)


@pytest.mark.parametrize(
    ("words", "told", "done"),
    [
        ({}, '"ben has basket" is false', "eat (lunch and park)"),
        ({"park": "the park"}, '"ben has basket" is false', "eat (lunch and the park)"),
        (
            {"eat(?meal, ?place)": "?meal at the ?place", "has(ben, basket)": "it is packed"},
            "it is not packed",
            "lunch at the park",
        ),
    ],
)
def test_in_plain_words_an_act_is_a_name_and_a_fact_is_a_clause(words, told, done):
    data = {
        "protocol": "planning",
        "plan": "eat(lunch, park)",
        "facts": {"has(ben, basket)": "ben"},
        "rules": {"eat": {"parameter": ["Meal", "Place"], "cost": 1, "reward": 5}},
        "words": words,
        "agents": ["ben", "ann"],
        "moves": [
            {"by": "ben", "act": "tell-false", "about": "has(ben, basket)"},
            {"by": "ann", "act": "do", "about": "eat(lunch, park)"},
        ],
    }
    dialogue = moot.judge(data).dialogue
    view, act = dialogue.view.plain(), dialogue.moves[1].about
    assert [view.sentence(1), view.sentence(2)] == [
        f"ben tells ann that {told}.",
        f"ann does {done}.",
    ]
    assert view.headline() == view.words.clause(act) == done
    assert dialogue.view.sentence(2) == f"ann does {act}."


def test_an_act_does_not_bring_about_its_own_precondition():
    data = {
        "protocol": "planning",
        "plan": "shelter",
        "facts": {"rain": ["ann", "ben"], "wet": True},
        "rules": {"shelter": {"precondition": "rain", "effects": "~wet"}},
        "agents": ["ann", "ben"],
        "moves": [{"by": "ann", "act": "do", "about": "shelter"}],
    }
    remarks = moot.judge(data).dialogue.view.remarks()
    assert list(remarks) == ["this shows rain", "this brings about ~wet"]
