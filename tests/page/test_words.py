"""Plain words in the terminal and in explanations, and free text on moves."""

import json
import re

import pytest

import moot
from moot.cli import main
from moot_protocols.deliberation import Move
from tests.deliberation.playing import EXAMPLES

SIGNS = re.compile(r"~|\w & \w+\b(?<!Sons)|=>|->|do\(|_|\?\w")
NAMES = ["dinner", "depot", "vendors/vendors", "supplier", "home", "purchase", "spanner"]


@pytest.mark.parametrize("name", NAMES)
def test_no_sign_of_logic_is_shown_unless_asked_for(name, capsys):
    command = ["run", str(EXAMPLES / f"{name}.yaml"), "--in-process"]
    assert main(command) == 0
    assert SIGNS.findall(capsys.readouterr().out) == []
    assert main([*command, "--formal"]) == 0
    assert SIGNS.search(capsys.readouterr().out)


def test_the_dinner_reads_as_people_talk():
    verdict = moot.run(EXAMPLES / "dinner.yaml")
    view = verdict.view()
    sentences = [view.sentence(id) for id in range(1, len(verdict.moves) + 1)]
    denial = "ann answers move 12: steak is not on the menu, so they do not have the best steaks."
    assert denial in sentences
    text = verdict.explain(detail=True)
    for term in ("justifiable", "defensible"):
        first = next(line for line in text.splitlines() if term in line)
        assert f"({term}: " in first and text.count(f"({term}: ") == 1


def test_words_change_no_json_and_give_away_no_secret():
    ann = {"options": "a", "goals": {"g": 1}, "beliefs": ["a => g", "debt(9)"], "secret": "debt"}
    data = {"protocol": "deliberation", "goal": "g", "agents": {"ann": ann, "ben": {}}}
    bare = moot.run(data).to_dict()
    words = {"g": "all is well", "debt(?x)": "we owe ?x", "b": "a new Debt"}
    worded = moot.run(data | {"words": words}).to_dict()
    assert "words" not in bare["terms"] and worded["terms"].pop("words") == {"g": "all is well"}
    assert worded == bare
    numbered = moot.load(data | {"words": {"a": "repay 9", "g": "all 19 are well"}})
    hints = [hint for _, hint in numbered.hints()]
    assert hints == ["the words for a are public, and have a number that ann keeps secret"]
    with pytest.raises(moot.BadFile, match=r"use \?y, which it lacks"):
        moot.load(data | {"words": {"p(?x)": "?y is big"}})


@pytest.mark.parametrize("name", ["dinner", "supplier", "home", "purchase", "spanner"])
def test_free_text_is_shown_and_never_interpreted(name, tmp_path, capsys):
    transcript = moot.run(EXAMPLES / f"{name}.yaml").to_dict()
    say = "a_b => ~c \x1b[2J [bold]"
    for move in transcript["moves"]:
        move["say"] = say
    (file := tmp_path / "t.json").write_text(json.dumps(transcript))
    assert moot.judge(file).to_dict() == transcript
    assert main(["judge", str(file)]) == 0
    quotation = '> "a_b => ~c \\x1b[2J [bold]"'
    assert capsys.readouterr().out.count(quotation) == len(transcript["moves"])


@pytest.mark.parametrize(
    ("say", "is_sent"),
    [("Our Cash-Limit is tight", False), ("under 1,200.00!", False), ("limits, 120", True)],
)
def test_free_text_keeps_the_secrets(say, is_sent):
    class Chatty(moot.Strategy):
        def choose(self, dialogue):
            return Move(by=self.name, act="skip", say=say)

    agents = {"ann": {"beliefs": "cash_limit(1200)", "secret": "cash_limit"}, "ben": {}}
    data = {"protocol": "deliberation", "goal": "g", "agents": agents}
    assert bool(moot.run(data, strategies={"ann": Chatty}).moves[0].say) is is_sent


@pytest.mark.needs("chromium")
def test_the_page_is_in_words_and_a_click_from_formulas(show):
    transcript = moot.run(EXAMPLES / "dinner.yaml").to_dict()
    transcript["moves"][1]["say"] = "<b>my_turn</b> is over"
    tab = show(moot.judge(transcript))
    assert tab.locator("q.say").inner_text() == "<b>my_turn</b> is over"
    assert SIGNS.findall(tab.inner_text("body").replace("my_turn", "")) == []
    assert "defensible: a challenge to it is still unanswered" in tab.inner_text("#panels")
    moves = transcript["moves"]
    denial = next(move["id"] for move in moves if move.get("about") == "~best_steaks")
    tab.click(f".move[data-id='{denial}']")
    tab.click("#formal")
    for part in ("#move-list", "#panels", "#now"):
        assert "~steak_on_menu => ~best_steaks" in tab.inner_text(part)
    assert "bistro & great_seafood => enjoy_food" in tab.text_content("#verdict")
    tab.click("#formal")
    assert "steak is not on the menu" in tab.inner_text("#now")
