"""People and models state requirements and answer tests, with a table or with none."""

import io
import json
import re
from dataclasses import dataclass

import pytest

import moot
from moot import registry
from moot.cli import main
from moot.seats.advised import Advised
from moot.seats.brief_in_words import brief_in_words
from moot.seats.loose import fields_meant
from moot.seats.menu import Draft, Menu
from moot.seats.turn import SeatTurn
from moot_agents.deliberation import Inquirer
from tests.seats.support import EXAMPLES, choice, follow_the_advice, number_of
from tests.seats.test_mcp import follow_the_advice as follow_over_mcp
from tests.seats.test_mcp import in_process

VENDORS = EXAMPLES / "vendors" / "vendors.yaml"
FIT = [{"vendor": "acme", "fit": 9}, {"vendor": "Bo & Co", "fit": 7}, {"vendor": "cob", "fit": 5}]
PRICES = {"acme": "1,300", "Bo & Co": "650.50", "cob": "400"}


def tender(product=(), legal=()):
    """Unless `legal` is given a table, its answers are in nobody's brief."""
    brief = {"options": ["acme", '"Bo & Co"', "cob"], "tables": [FIT], "worth": "fit"}
    brief |= {"requires": {"cheap": "price < 1000"}} | dict(product)
    agents = {"product": brief, "legal": dict(legal)}
    return {"protocol": "deliberation", "question": "Who?", "agents": agents}


@dataclass
class Page:
    """One menu, as a person in a browser has it."""

    menu: Menu

    def __post_init__(self):
        self.listed = self.menu.listed()
        self.owed = " ".join(self.listed["owed"])

    def make(self, act, words="", **answers):
        found = (i for i, c in enumerate(self.listed["choices"]) if c["act"] == act)
        index = next(i for i in found if words in self.listed["choices"][i]["text"])
        answers = {key.replace("_", " "): value for key, value in answers.items()}
        move, reply = self.menu.consider(Draft(ticket=0, choice=index, answers=answers))
        assert move, reply
        return move


def in_a_browser(scenario, seat, play):
    class Guest(Advised):
        def choose(self, dialogue):
            return play(Page(Menu(SeatTurn(self, dialogue))), dialogue) or self.advisers_choice(
                dialogue
            )

    verdict = moot.run(scenario, strategies={seat: Guest.advised_by(Inquirer)})
    assert verdict.ok, verdict.faults
    return verdict


def first_owed(page):
    name = re.search(r", for (.*?)(?:\.|,| and )", page.owed)[1]
    return name, name if name.isalpha() else f'"{name}"'


def test_a_person_with_no_table_answers_a_test_and_then_why():
    def play(page, dialogue):
        if "Nobody holds price" in page.owed:
            return page.make("hold")
        if "on whether price < 1000" in page.owed:
            name, option = first_owed(page)
            return page.make("answer", result=["no" if name == "acme" else "yes"], about=[option])
        if "on why" in page.owed:
            return page.make("answer", "with the price", values_price=[PRICES["acme"]])
        return None

    class Curious(Inquirer):
        def choose(self, dialogue):
            return next(dialogue.legal_moves(act="why"), None) or super().choose(dialogue)

    class Guest(Advised):
        def choose(self, dialogue):
            return play(Page(Menu(SeatTurn(self, dialogue))), dialogue)

    cast = {"product": Curious, "legal": Guest.advised_by(Inquirer)}
    verdict = moot.run(tender(), strategies=cast)
    assert (verdict.outcome, verdict.faults) == ('"Bo & Co"', [])
    assert (("price", "1300"),) in [move.values for move in verdict.moves]


@pytest.mark.parametrize(
    ("product", "winner"),
    [
        ({"requires": {"fair": "price < 100 * fit"}}, '"Bo & Co"'),
        ({"requires": {}, "worth": "-price"}, "cob"),
    ],
    ids=["compared", "ordered"],
)
def test_a_person_with_no_table_gives_values(product, winner):
    def play(page, dialogue):
        if "Nobody holds price" in page.owed:
            return page.make("hold")
        if "on the value of" not in page.owed:
            return None
        name, option = first_owed(page)
        value = ("-" if "-price" in page.owed else "") + PRICES[name]
        return page.make("answer", **{f"values {option}": [value]})

    assert in_a_browser(tender(product), "legal", play).outcome == winner


def test_a_person_states_a_requirement_and_answers_it():
    def play(page, dialogue):
        if not dialogue.requirements.declared:
            return page.make("require", text=["no lawsuit"])
        if 'your requirement "no lawsuit"' in page.owed:
            name, option = first_owed(page)
            result = {"acme": "no", "Bo & Co": "unknown", "cob": "yes"}[name]
            return page.make("answer", result=[result], about=[option])
        return None

    verdict = in_a_browser(tender({"requires": {}}), "legal", play)
    assert verdict.outcome == "cob"
    assert re.search('acme +ruled out +not "no lawsuit" +legal', verdict.explain())


def test_a_person_grades_a_tie():
    moves = [{"by": "a", "act": "propose", "about": "inn"}, {"by": "a", "act": "skip"}]
    moves += [{"by": "b", "act": "propose", "about": "pub"}]
    moves += [{"by": "b", "act": "rank", "order": [["inn", "pub"]]}]
    terms = {"protocol": "deliberation", "question": "Where?"}
    dialogue = moot.judge(terms | {"agents": ["a", "b"], "moves": moves}).dialogue
    scenario = moot.load(terms | {"agents": {"a": {}, "b": {}}})
    page = Page(Menu(SeatTurn(moot.Strategy("b", scenario.terms, scenario.briefs["b"]), dialogue)))
    assert dialogue.outcome() == "inn"
    dialogue.play(page.make("grade", scores_pub=["10"], scores_inn=["0"]))
    assert dialogue.outcome() == "pub"


def test_a_person_answers_at_the_terminal(tmp_path, monkeypatch, capsys):
    class Typist(io.StringIO):
        """Types what the latest screen calls for."""

        shown = ""

        def readline(self):
            self.shown += (screen := " ".join(capsys.readouterr().out.split()))
            if "Nobody holds price" in screen:
                return "hold price\n"
            if found := re.search(r"You owe an answer .*?, for (acme|Bo & Co|cob)", screen):
                self.option = found[1]
                return re.search(r"\[(\d+)\] Answer for the options", screen)[1] + "\n"
            if "Your answer:" in screen:
                return "no\n" if self.option == "acme" else "yes\n"
            return f"{self.option}\n" if re.search(r"For( \[.*\])?:$", screen) else "0\n"

    (file := tmp_path / "tender.json").write_text(json.dumps(tender()))
    monkeypatch.setattr("sys.stdin", Typist())
    assert main(["play", str(file), "--as", "legal"]) == 0
    assert "Outcome: Bo & Co" in capsys.readouterr().out


@pytest.mark.parametrize("seat", ["product", "finance", "security"])
def test_a_model_that_takes_the_suggestions_plays_as_the_default_does(seat, endpoint):
    verdict = moot.run(VENDORS, strategies={seat: moot.llm(endpoint.url, "mock")})
    assert verdict.ok and verdict.moves == moot.run(VENDORS).moves
    assert "do(option)" not in endpoint.prompt(0)


def test_a_model_with_no_table_answers_by_the_schema(endpoint):
    def player(request):
        prompt = request["messages"][-1]["content"]
        if "Nobody holds price" in prompt:
            return choice(number_of("can speak for price", request))
        if "You owe an answer" not in prompt:
            return follow_the_advice(request)
        forms = request["response_format"]["json_schema"]["schema"]["properties"]["moves"]
        forms = forms["items"]["anyOf"]
        (form,) = (form["properties"] for form in forms if "result" in form["properties"])
        assert form["result"]["enum"] == ["yes", "no", "unknown"]
        option = form["about"]["items"]["enum"][0]
        result = "no" if option == "acme" else "yes"
        return choice(form["choice"]["enum"][0], result=result, about=[option])

    endpoint.player = player
    verdict = moot.run(tender(), strategies={"legal": moot.llm(endpoint.url, "mock")})
    assert (verdict.outcome, verdict.faults) == ('"Bo & Co"', [])


def secretive(secret):
    rows = [{"vendor": vendor, "price": price} for vendor, price in PRICES.items()]
    legal = {"tables": [rows], "requires": {"under the ceiling": "price * 2 <= 987"}}
    return tender(legal=legal | {"secret": secret})


@pytest.mark.parametrize(
    ("secret", "hidden"),
    [("under the ceiling", ["ceiling", "987"]), ("price", ["price", "987", "650"])],
)
def test_a_secret_requirement_holds_but_does_not_reach_the_model(secret, hidden, endpoint):
    verdict = moot.run(secretive(secret), strategies={"legal": moot.llm(endpoint.url, "mock")})
    assert (verdict.outcome, verdict.faults) == ("cob", [])
    sent = json.dumps(endpoint.requests).replace("price(acme, 120)", "")  # an example of a fact
    assert endpoint.requests and [word for word in hidden if word in sent] == []


async def test_a_secret_requirement_holds_in_a_seat_played_over_mcp(tmp_path):
    (file := tmp_path / "tender.json").write_text(json.dumps(secretive("under the ceiling")))
    async with in_process(file, "--as", "legal") as client:
        text = await follow_over_mcp(client)
    assert "Outcome: cob" in text and "ceiling" not in text


def test_a_value_of_several_words_needs_no_quotes():
    fields = {"act": "answer", "to": 1, "values": {"Bo & Co": "north america"}}
    meant = fields_meant(fields, registry.protocol("deliberation"))
    assert meant["values"] == {"Bo & Co": '"north america"'}


def test_a_brief_shows_its_expressions_as_written():
    wishes = {"worth": "fit - late_fee", "optional": "late_fee"}
    scenario = moot.load(tender(wishes | {"requires": {"in_budget": "sum(unit_price) < 5"}}))
    brief = dict(brief_in_words(scenario.briefs["product"], scenario.terms))
    assert list(brief.values())[:3] == [
        ["in_budget: sum(unit_price) < 5"],
        ["fit - late_fee"],
        ["late_fee"],
    ]
