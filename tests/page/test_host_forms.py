"""The moves that a person can put together by picking."""

import pytest

import moot
from moot import registry
from moot.files.scenario import Seating, load
from moot.seats.brief_in_words import brief_in_words
from moot.seats.menu import Draft, Menu
from moot.seats.turn import SeatTurn
from moot_agents import Brief
from moot_agents.running.runners import having_heard
from tests.page.dialogues import EXAMPLES

ASKED_WHY = [
    {"by": "ann", "act": "propose", "about": "pizzeria"},
    {"by": "ann", "act": "skip"},
    {"by": "ben", "act": "why-propose", "to": 1},
    {"by": "ben", "act": "skip"},
    {"by": "cleo", "act": "skip"},
]
ARGUED = [
    *ASKED_WHY,
    {"by": "ann", "act": "argue", "to": 3, "about": "do(pizzeria)"}
    | {"because": ["tasty_pizza", "pizzeria & tasty_pizza => enjoy_food"]},
    {"by": "ann", "act": "skip"},
]


def filled(file, name, moves, act, answers, text=""):
    """The move and the reply, for the form of an act."""
    scenario = load(EXAMPLES / file)
    moves = [scenario.protocol.move.model_validate(move) for move in moves]
    player = having_heard(Seating.of(scenario, None, 0).seat(name), moves)
    menu = Menu(SeatTurn(player.strategy, player.dialogue))
    choices = enumerate(menu.listed()["choices"])
    index = next(i for i, c in choices if c["act"] == act and c["hasForm"] and text in c["text"])
    return menu.consider(Draft(ticket=0, choice=index, answers=answers))


def test_a_reason_in_ones_own_words_gets_the_step_that_it_needs():
    move, reply = filled("dinner.yaml", "ann", ASKED_WHY, "argue", {"because typed": ["It's near"]})
    assert reply["text"] == "ann argues for pizzeria (to 3): It's near, so we will enjoy the food."
    assert move.because == ('"It\'s near"', '"It\'s near" & pizzeria => enjoy_food')
    assert reply["remarks"][0].startswith("This adds a step of your own: if we choose pizzeria")


@pytest.mark.parametrize(
    ("claim", "answers", "words"),
    [
        ("we will not enjoy", {"because": ["menu_never_changed"]}, "so the toppings are dull"),
        ("pizza is not tasty", {"because": ["~tasty_pizza"]}, "ben vouches for"),
        ("pizza is not tasty", {"because typed": ["The toppings are dull."]}, "dull, so the pizza"),
        ("tasty then", {"because typed": ["The oven is broken"]}, "broken, so the rule"),
    ],
)
def test_each_kind_of_attack(claim, answers, words):
    move, reply = filled("dinner.yaml", "ben", ARGUED, "argue", answers, claim)
    assert move
    assert words in reply["text"]


def test_a_rule_without_its_fact_asks_for_it():
    answers = {"because": ["~steak_on_menu => ~best_steaks"]}
    move, reply = filled("dinner.yaml", "ann", ASKED_WHY, "argue", answers)
    assert move is None
    assert 'also needs "steak is not on the menu"' in reply["unfinished"]


def test_a_secret_is_neither_offered_nor_let_through():
    opened = [{"by": "plant", "act": "open"}, {"by": "supplier", "act": "request", "proposal": {}}]
    answers = {"kind": ["self-interest"], "about typed": ["We have a rival quote"]}
    move, reply = filled("supplier.yaml", "plant", opened, "appeal", answers)
    assert (move, reply["refusal"]) == (None, 'That would mention the secret "rival_quote".')
    assert "rival" not in str(reply["questions"])
    answers = {"kind": ["self-interest"], "about": ["unreliable"]}
    answers["because"] = ["seals_failed_in_trial"]
    move, _ = filled("supplier.yaml", "plant", opened, "appeal", answers)
    assert move.because == ("seals_failed_in_trial", "seals_failed_in_trial => unreliable")
    assert move.proposal == {"price": "900", "warranty": "5 years", "delivery": "4 weeks"}


def test_an_exchange():
    answers = {"give": ["screw"], "get": ["nail"], "goals": ["hang_picture"]}
    answers["using"] = ["hammer", "hammer & nail -> hang_picture"]
    move, reply = filled("home.yaml", "ann", [], "propose", answers)
    assert move, reply
    assert (move.give, move.get) == (("screw",), ("nail",))


def test_a_bid():
    moves = moot.run(EXAMPLES / "purchase.yaml").moves
    at = next(index for index, move in enumerate(moves) if move.act == "desire-to-buy")
    before, (option,) = [move.written() for move in moves[:at]], moves[at].options[:1]
    answers = {f"price {option.item}": ["1234"]}
    move, _ = filled("purchase.yaml", "bea", before, "desire-to-buy", answers, moves[at].seller)
    assert move.options == (option.at(1234),)
    answers = {f"price {option.item}": ["cheap"]}
    _, reply = filled("purchase.yaml", "bea", before, "desire-to-buy", answers, moves[at].seller)
    assert '"cheap" is not a number' in reply["refusal"]


def test_a_brief_in_words():
    scenario = load(EXAMPLES / "vendors" / "vendors.yaml")
    brief = dict(brief_in_words(next(iter(scenario.briefs.values())), scenario.terms))
    assert "Stark & Sons" in brief["Options that you know of"]
    assert "the fit of umbrella is 10" in brief["What your tables say"]


def test_a_sentence_typed_into_the_forms_for_formulas_is_a_question_or_its_answer():
    asked = "Does it have vegetarian dishes?"
    move, _ = filled("dinner.yaml", "ann", [], "ask", {"about typed": [asked]})
    assert (move.act, move.text) == ("question", asked)
    moves = [move.written(), {"by": "ann", "act": "skip"}]
    move, _ = filled("dinner.yaml", "ben", moves, "tell", {"because typed": ["yes"]})
    assert (move.act, move.to, move.text) == ("reply", 1, "yes")


def test_a_party_with_no_beliefs_types_its_claim_and_its_reason():
    opened = [{"by": load(EXAMPLES / "van.yaml").terms.agents[0], "act": "open"}]
    answers = {"about typed": ["It is cheap"], "because typed": ["Others ask more"]}
    move, _ = filled("van.yaml", "dealer", opened, "assert", answers, "claim")
    assert move.because == ('"Others ask more"', '"Others ask more" => "It is cheap"')


def test_an_outside_protocol_gets_its_form_from_what_it_declares():
    protocol = registry.attribute(f"{EXAMPLES / 'auction' / 'moot_auction.py'}:PROTOCOL")
    terms = protocol.terms(protocol="auction", agents=("ann", "ben"), lot="clock")
    menu = Menu(SeatTurn(moot.Strategy("ann", terms, Brief()), protocol.open(terms)))
    listed = menu.listed()
    assert [act["label"] for act in listed["acts"]] == ["Make a bid", "Drop out"]
    index = next(at for at, choice in enumerate(listed["choices"]) if choice["hasForm"])
    move, reply = menu.consider(Draft(ticket=0, choice=index, answers={"amount": ["70"]}))
    assert [(each["label"], each["kind"]) for each in reply["questions"]] == [
        ("Your bid", "number")
    ]
    assert (move.amount, reply["text"]) == (70, "ann bids 70.")


@pytest.mark.parametrize(
    ("lines", "wakes"),
    [
        (["rank inn", "skip"], False),
        (["rank pub", "skip", "rank pub", "skip"], True),
        (["question Why?", "skip"], True),
        (["rank inn say: It shuts at one", "skip"], True),
    ],
    ids=["a vote that changes nothing", "a new leader", "a question", "a vote with a sentence"],
)
def test_a_seat_that_has_voted_is_asked_again_only_for_news(lines, wakes):
    scenario = moot.load(
        {"question": "Where?", "agents": ["a", "b", "c"], "options": ["inn", "pub"]}
    )
    dialogue = scenario.protocol.open(scenario.terms)

    def menu():
        name = dialogue.speaker
        return Menu(SeatTurn(moot.Strategy(name, scenario.terms, scenario.briefs[name]), dialogue))

    first = menu()
    vote = first.move(first.typed("rank INN, pub"))
    assert first.ending(dialogue.decline())[0].startswith("You have not voted")
    assert first.ending(vote) == [
        "This may be your last turn. As things stand, the outcome is: inn."
    ]
    news = first.passed_on(vote, is_wanted=False)
    dialogue.play(vote)
    for line, is_at_odds in [("support inn: near", False), ("oppose inn: it is shut", True)]:
        warnings = menu().ending(menu().move(menu().typed(line)))
        assert warnings[0].startswith("Your vote still puts inn first") == is_at_odds
    for line in ["skip", *lines]:
        dialogue.play(menu().move(menu().typed(line)))
    assert (first.forms.news(first.turn.view) != news) == wakes
