"""How a seat's moves are read and checked, whoever writes them."""

import io
import json
import re

import pytest

import moot
from moot import registry
from moot.cli import main
from moot.seats.briefing import UNUSABLE, Briefing
from moot.seats.trial import SpareCopy, tried
from moot.seats.turn import Refused, SeatTurn
from moot.seats.typed import fields_of
from moot.testing.undoing import state_difference
from moot_agents import Brief, Strategy
from tests.seats.support import EXAMPLES, HIRING, example

DELIBERATION = registry.protocol("deliberation")
SECRETIVE = """
protocol: deliberation
goal: fun
agents:
  ann: {secret: [sponsor_leaving, "budget(1200)"], beliefs: [sponsor_leaving, "budget(1200)"]}
  ben: {options: park, beliefs: [park => fun]}
"""


def played(lines, file, seat, monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(lines)))
    main(["play", str(file), "--as", seat])
    return " ".join(capsys.readouterr().out.split())


@pytest.mark.parametrize(
    ("line", "fields"),
    [
        ('propose "Hire Sam"', {"about": "Hire Sam"}),
        ("reply No; try [1], or {x} to: 3", {"to": "3", "text": "No; try [1], or {x}"}),
        ('tell "A; b" => "C d"; ~"E f"', {"because": ['"A; b" => "C d"', '~"E f"']}),
        ("""propose '"Hire Sam"' say: "Do it" """, {"about": '"Hire Sam"', "say": "Do it"}),
        ("propose a" + " " * 100_000 + "b", {"about": "a" + " " * 100_000 + "b"}),
    ],
    ids=["sentence", "free text", "list", "quoted twice", "a long run of spaces"],
)
def test_a_typed_line(line, fields):
    read = fields_of(line, DELIBERATION)
    assert read == {"act": line.split()[0], **fields}


def test_a_person_proposes_a_sentence(monkeypatch, capsys):
    shown = played(['propose "Hire Kim"'], HIRING, "manager", monkeypatch, capsys)
    assert "1 manager proposes Hire Kim" in shown


def test_a_person_s_sentence_may_not_hold_a_secret(tmp_path, monkeypatch, capsys):
    (file := tmp_path / "party.yaml").write_text(SECRETIVE)
    lines = ['propose "Stay in, with the sponsor leaving"', 'propose "Stay in"']
    shown = played(lines, file, "ann", monkeypatch, capsys)
    assert "secret" in shown and "1 ann proposes Stay in." in shown


@pytest.mark.parametrize(
    "text", ["我们下个月就要破产了。", "At most 1.200 euros", "1 200", "1'200", "1,200.00"]
)
def test_a_secret_is_found_however_its_words_are_spaced(text):
    brief = Brief(secret=["破产", "1200"])
    assert not brief.may_write(text)
    assert brief.may_write("我们下个月搬家。 12 000 euros")


def test_a_refusal_does_not_show_whether_a_guess_was_right(endpoint, tmp_path):
    (file := tmp_path / "party.yaml").write_text(SECRETIVE)
    refusals = []
    for guess in (1200, 1300):
        endpoint.requests.clear()
        endpoint.script = [{"act": "tell", "because": [f"x(?a) & ?a > {guess} => y"]}]
        moot.run(file, strategies={"ann": moot.llm(endpoint.url, "mock")})
        refusals.append(endpoint.prompt(1).replace(str(guess), "N"))
    assert refusals[0] == refusals[1] and "relevan" in refusals[0]


def test_a_turn_that_is_not_played_does_not_show_whether_a_guess_was_right():
    scenario = moot.load(example("dinner") | {"agents": {"ann": {"secret": "merger"}, "ben": {}}})
    turn = SeatTurn(
        Strategy("ann", scenario.terms, scenario.briefs["ann"]), DELIBERATION.open(scenario.terms)
    )

    def refusal(guess, *moves):
        with pytest.raises(Refused) as raised:
            Briefing(turn).moves(json.loads(json.dumps(moves).replace("GUESS", guess)))
        return str(raised.value).replace(guess, "GUESS")

    asked, padding = {"act": "ask", "about": "GUESS"}, [f"{'x' * 90}{n}" for n in range(400)]
    for moves in (
        [{"act": "ask", "about": ["GUESS", *padding]}],
        [asked, {"act": "reject", "to": 9}],
        [asked, asked],
        [{"act": "object", "about": "GUESS"}],
        [{"act": "GUESS"}],
        [asked, {"act": "skip", "say": "merger"}],
    ):
        assert refusal("merger", *moves) == refusal("buyout", *moves)
    for guess in ("merger", "after_the_merger", "The merger is off"):
        assert refusal(guess, asked) == UNUSABLE
    assert "only Moot marks" in refusal("buyout", asked | {"stand_in": True})
    assert not turn.dialogue.moves


def test_a_person_asks_for_a_sentence_in_an_exchange(tmp_path, monkeypatch, capsys):
    agents = {"ann": {"has": "screw", "goals": "picture"}, "ben": {"has": '"long nail"'}}
    (file := tmp_path / "home.json").write_text(
        json.dumps({"protocol": "exchange", "agents": agents})
    )
    lines = ['propose give: screw get: "long nail"', *["0"] * 3]
    assert re.search("1 ann [^.]*long nail", played(lines, file, "ann", monkeypatch, capsys))


def test_a_newcomer_is_shown_only_the_moves_of_a_plain_question(tmp_path, monkeypatch, capsys):
    (file := tmp_path / "q.yaml").write_text("question: Where?\nagents: a and b\noptions: inn, pub")
    lines = ["help", "I like pubs", "vote for pub", "pass"]
    shown = played(lines, file, "a", monkeypatch, capsys)
    assert "support OPTION: your reason" in shown and "why-propose" not in shown
    assert shown.count("Rank the options") == 1 and "Outcome: pub" in shown


def test_the_spare_copy_follows_a_dialogue_without_replaying_it():
    moves, spare = (dinner := moot.judge(EXAMPLES / "dinner.dialogue.yaml")).moves, SpareCopy()
    dialogue = DELIBERATION.open(dinner.dialogue.terms)
    copy = spare.of(dialogue)
    for move in moves:
        assert tried(move, spare.of(dialogue), lambda after: after.moves[-1]) is move
        dialogue.play(move)
    assert spare.of(dialogue) is copy and state_difference(copy, dialogue) is None
    dialogue.restore(dialogue.moves, 1)
    dialogue.play(dialogue.decline())
    assert state_difference(spare.of(dialogue), dialogue) is None


def test_a_model_is_told_how_many_offers_are_left_in_a_long_negotiation():
    terms = {"protocol": "bargaining", "agents": ["a", "b"], "settings": {"rounds": 100}}
    offers = [{"by": "ba"[n % 2], "act": "offer", "proposal": {"fee": n}} for n in range(120)]
    moves = [{"by": "a", "act": "open"}, *offers]
    dialogue = moot.judge(
        terms | {"issues": {"fee": {"from": 0, "to": 200}}, "moves": moves}
    ).dialogue
    turn = SeatTurn(Strategy("b", dialogue.terms, Brief()), dialogue, formal=True)
    assert "Offers left to b: 40" in Briefing(turn).state()
