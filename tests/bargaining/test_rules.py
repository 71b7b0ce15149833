import pytest

from moot_protocols.bargaining import PROTOCOL
from tests.bargaining.haggling import CHEAP, DEAR, about, move, offer, played, prefer

CLAIM = about("assert", "p")
ASK = about("question", "r")
WHY = [offer(DEAR), "reject", "challenge"]
PROMISE = "promise", {"will": "x", "wants": "y"}
ARGUED = about("assert", "p", "q", "q => p")
RANKED = [prefer(10, 20), CLAIM, prefer(20, 30), ARGUED]
UNDERCUTS_ITSELF = about("assert", "c", "a", "a => b", "~(a => b)", "b & ~(a => b) => c")
IN_A_CIRCLE = about("assert", "q", "p", "p => q")
LONG = about("assert", "a1000", "a0", *(f"a{n} => a{n + 1}" for n in range(1000)))

REFUSED = [
    ("opening", "already open", ["open"]),
    ("domain", 'did you mean "price"?', [offer({"prize": 10})]),
    ("domain", 'unknown value of price "15"', [offer({"price": 15})]),
    ("domain", 'unknown value of price "15"', [prefer(10, 15)]),
    ("complete", "leaves quality open", [offer({"price": 10, "quality": "?"}), "accept"]),
    ("complete", "leaves quality open", [offer({"price": 10, "quality": None}), "accept"]),
    ("complete", "leaves price open", [offer({"quality": "low"}, "request"), "accept"]),
    ("complete", "leaves quality open", [offer(DEAR), offer({"price": 30}, "accept")]),
    ("challenge", "challenged the rejection", [*WHY, offer(CHEAP)]),
    ("challenge", "did not have price = 20", [*WHY, prefer(10, 20)]),
    ("challenge", "challenged p", [CLAIM, about("challenge", "p"), CLAIM]),
    ("challenge", "challenged p", [CLAIM, about("challenge", "p"), "refuse"]),
    ("contradiction", "committed to q, since move 2", [ARGUED, CLAIM, about("assert", "~q")]),
    ("contradiction", "(q => p)", [ARGUED, CLAIM, about("assert", "~(q => p)")]),
    ("contradiction", "committed to p", [CLAIM, about("assert", "~p"), about("accept", "~p")]),
    ("contradiction", "itself", [UNDERCUTS_ITSELF]),
    ("contradiction", "preferring price = 10 over price = 30", [*RANKED, prefer(30, 10)]),
    ("response", "asked whether r", [ASK, CLAIM]),
    ("response", "an offer with price = 10", [offer({"price": 10}, "request"), offer(DEAR)]),
    ("response", "accept, refuse or withdraw", [PROMISE, offer(DEAR)]),
    ("response", "no request, promise or question", ["refuse"]),
    ("table", "no offer on the table", [offer(DEAR), CLAIM, "accept"]),
    ("table", "the offer on the table is price = 30", [offer(DEAR), offer(CHEAP, "accept")]),
    ("bound", "its offer in move 2", [offer(DEAR), CLAIM, offer(CHEAP)]),
    ("rounds", "its 2 rounds", [*[offer(DEAR), offer(CHEAP)] * 2, offer(DEAR)]),
    ("deal", "all that is left", [offer(DEAR), "accept", "withdraw"]),
    ("deal", "no deal to close", ["close"]),
    ("content", "needs a claim", ["assert"]),
    ("content", "two different", [prefer(10, 10)]),
    ("argument", "does not follow", [about("assert", "p", "q")]),
    ("argument", "write q => p", [about("assert", "p", "q", "q -> p")]),
    ("argument", "circular", [ARGUED, about("challenge", "q"), IN_A_CIRCLE]),
    ("held", "bob is not committed to q", [CLAIM, about("challenge", "q")]),
    ("grounds", "challenge one of the premises", [ARGUED, about("challenge", "p")]),
    ("grounds", "assert ~(q => p)", [ARGUED, about("challenge", "(q => p)")]),
    ("grounds", "no offer has just been rejected", ["challenge"]),
    ("retraction", "not threatening x", [PROMISE, "accept", ("retract", {"will": "x"})]),
    ("repetition", "said this before", [ASK, "refuse", ASK]),
    ("limit", "2,000", [LONG]),
]


@pytest.mark.parametrize(("rule", "reason", "steps"), REFUSED, ids=[row[0] for row in REFUSED])
def test_a_refusal_names_its_rule(rule, reason, steps):
    dialogue = played(*steps[:-1], rounds=2)
    refusal = dialogue.refusal(move(dialogue, steps[-1]))
    assert refusal.rule == rule and reason in refusal.reason


def test_there_are_rules_of_all_six_kinds():
    rules = [*PROTOCOL.rules, *(rule for act in PROTOCOL.acts for rule in act.preconditions)]
    assert len({rule.kind for rule in rules}) == 6


@pytest.mark.parametrize("answer", [ARGUED, about("assert", "p", "p"), "retract", "withdraw"])
def test_a_challenge_is_met_by_support_retraction_or_withdrawal(answer):
    dialogue = played(CLAIM, about("challenge", "p"), answer)
    assert ("p" in dialogue.commitments.of("bob", "claim")) == (answer != "retract")


def test_a_retraction_frees_an_agent_to_say_the_opposite():
    steps = [prefer(10, 20, about="p"), about("challenge", "p"), "retract", ASK, "refuse", CLAIM]
    dialogue = played(*steps, prefer(20, 10, about="~p"))
    assert list(dialogue.commitments.of("bob", "preference")) == ["price = 20 over price = 10"]


def test_the_stages_follow_from_the_moves():
    dialogue = played(*WHY, prefer(10, 30), offer(CHEAP), "accept", "close")
    assert dialogue.stages == [
        *["opening", "opening", "conflict-recognition", "diagnosis", "diagnosis"],
        *["management", "agreement", "closing"],
    ]


def test_a_reward_lapses_with_its_offer_and_a_promise_does_not():
    steps = [PROMISE, "accept", offer(DEAR, "reward", will="gift")]
    promises = [{"by": "ann", "will": "y"}, {"by": "bob", "will": "x"}]
    assert played(*steps, "accept").outcome() == {
        "proposal": DEAR,
        "rewards": [{"by": "bob", "will": "gift"}],
        "promises": promises,
    }
    countered = played(*steps, offer(CHEAP), "accept").outcome()
    assert countered == {"proposal": CHEAP, "rewards": [], "promises": promises}


def test_a_threat_falls_due_only_without_a_deal():
    threat = offer(DEAR, "threaten", will="sue")
    assert played(threat, "withdraw").threats_due() == [{"by": "bob", "will": "sue"}]
    assert played(threat, "accept", "close").threats_due() == []
    assert played(threat, "reject", ("retract", {"will": "sue"}), "withdraw").threats_due() == []


def test_remarks_show_each_commitment_as_it_is_made_and_lifted():
    steps = [offer(DEAR, "reward", will="gift"), offer(CHEAP, "threaten", will="sue"), "accept"]
    assert [list(played(*steps[:n]).view.remarks()) for n in (2, 3)] == [
        [
            "bob is released from the offer of move 2; the reward of gift",
            "ann is committed to the offer of move 3; the threat of sue",
        ],
        [
            "ann is released from the offer of move 3; the threat of sue",
            "both are committed to the deal",
        ],
    ]
    offers, commitments = played(*steps).view.panels()
    assert offers.rows[0] == ["2", "bob", "30", "low", "countered, with gift"]
    assert ["ann", "the threat of sue", "3", "4"] in commitments.rows


def test_each_answer_knows_the_move_that_it_answers():
    view = played(*WHY, CLAIM, ASK, "refuse", about("challenge", "p"), "retract").view
    assert [view.target(id) for id in range(1, 10)] == [None, None, 2, 3, 4, None, 6, 5, 8]
    view = played(offer(DEAR), offer(CHEAP), CLAIM, offer(CHEAP), "accept", "close").view
    assert [view.target(id) for id in range(3, 8)] == [2, None, None, 3, 6]


def test_accepting_discloses_all_that_is_in_the_deal():
    dialogue = played(offer(DEAR, "reward", will="share(plans)"))
    assert {"plans", "low", "price"} <= set(dialogue.discloses(move(dialogue, "accept")))
    dialogue = played(PROMISE)
    assert set(dialogue.discloses(move(dialogue, "accept"))) == {"x", "y"}
    assert not set(dialogue.discloses(dialogue.decline()))
