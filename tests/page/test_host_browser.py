"""People play through `moot host`, one at a laptop and one on a phone."""

import json
import re
import signal
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect

import moot
from tests.page.dialogues import EXAMPLES
from tests.page.hosted import follow, hosted

pytestmark = pytest.mark.needs("chromium")

LAPTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
TOO_SMALL = """() => [...document.querySelectorAll("#seat :is(button, select, textarea, .tick)")]
    .filter((each) => each.offsetHeight && each.offsetHeight < 44).map((each) => each.outerHTML)"""
LUNCH = """\
question: Where shall we have lunch?
agents: [ann, ben, cleo]
options: [Thai Garden, Pizza place, The canteen]
"""
PLAIN_ACTS = [
    "Propose an option",
    "Give a reason for",
    "Give a reason against",
    "Ask a question",
    "Rank the options",
    "Rule an option out",
]


@pytest.fixture(scope="module")
def screens(browser):
    """Shared, since opening a tab is slow."""
    sizes = {"laptop": LAPTOP, "phone": PHONE, "other phone": PHONE}
    return {name: browser.new_page(**size) for name, size in sizes.items()}


@contextmanager
def opened(tab, link):
    problems = []
    tab.on("pageerror", lambda error: problems.append(error))
    tab.set_default_timeout(15_000)
    tab.goto(link)
    yield tab
    assert problems == []


def pick(tab, *labels):
    for label in labels:
        tab.locator("#composer").get_by_label(label).check()


def make(tab, button="#make"):
    """Make the move, and wait until its form has gone or been replaced."""
    expect(tab.locator(button)).to_be_visible()
    made = tab.locator("#slider").get_attribute("max")
    with tab.expect_response(
        lambda response: "is_final" in (response.request.post_data or "")
    ) as sent:
        tab.click(button)
    assert sent.value.json()["isMade"], sent.value.json()
    tab.wait_for_function(f"() => document.getElementById('slider').max > {made}")


def pass_to_the_end(host, **tabs):
    while status := follow(host.own, lambda status: status["awaited"])[1]:
        make(tabs[status["awaited"]], "#pass")


def rank(tab, *options):
    pick(tab, "Rank the options")
    for place, option in enumerate(options, 1):
        tab.get_by_label(f"Place of {option}").select_option(str(place))


def give_reason(tab, side, option, reason):
    pick(tab, f"Give a reason {side}")
    tab.locator("#composer select").select_option(label=option)
    tab.get_by_label("Your reason").fill(reason)


def test_three_people_go_from_a_plain_question_to_what_they_all_want(screens, tmp_path):
    (file := tmp_path / "lunch.yaml").write_text(LUNCH)
    with (
        hosted(file) as host,
        opened(screens["laptop"], host.links["ann"]) as ann,
        opened(screens["phone"], host.links["ben"]) as ben,
        opened(screens["other phone"], host.links["cleo"]) as cleo,
    ):
        expect(ann.locator(".chips .tick")).to_have_text(PLAIN_ACTS)
        expect(ann.locator("#result")).to_contain_text("You have not voted")
        pick(ann, "Ask a question")
        ann.get_by_label("Your question").fill("Does it have vegetarian dishes?")
        ann.locator("#composer select").select_option(label="Thai Garden")
        make(ann)
        give_reason(ann, "against", "The canteen", "We went there twice this week")
        make(ann, "#pass")  # which plays the reason first

        expect(ben.locator("#composer")).to_contain_text("Does it have vegetarian dishes?")
        ben.get_by_label("Your answer").fill("yes")
        assert ben.evaluate(TOO_SMALL) == []
        assert ben.evaluate("document.documentElement.scrollWidth") == 360
        make(ben)
        rank(ben, "Thai Garden", "Pizza place")
        give_reason(ben, "for", "Thai Garden", "It's <b>five</b> minutes away")
        make(ben)
        expect(ben.get_by_label("Place of Thai Garden")).to_have_value("1")
        pick(ben, "Ask a question")
        ben.click("#pass")
        expect(ben.locator("#result .alert")).to_contain_text("You have not made this move yet")
        expect(ben.locator(".ending")).to_contain_text("the outcome is: Thai Garden")
        make(ben, "#pass")

        expect(cleo.locator("#seat .results tr", has_text="Thai Garden").first).to_contain_text(
            "leading"
        )
        ben.get_by_text("Ask me at my next turn").click()
        expect(ben.get_by_text("You stay passed")).to_be_hidden()
        rank(cleo, "Thai Garden")
        make(cleo, "#pass")
        rank(ann, "Thai Garden", "Pizza place", "The canteen")
        expect(ann.locator("#result")).to_contain_text(
            "Ending your turn ends the dialogue. Outcome: Thai Garden."
        )
        ann.click("#pass")
        for tab in (ann, ben, cleo):
            verdict = tab.locator("#overview")
            expect(verdict.locator("tr", has_text="chosen")).to_contain_text("Thai Garden")
            for said in ("<b>five</b> minutes", "twice this week", "vegetarian dishes?", "yes"):
                expect(verdict).to_contain_text(said)
            assert not re.search(r"=>|~|\w\(|\w_\w", verdict.inner_text())


def test_two_people_and_an_agent_deliberate(screens, tmp_path):
    out = tmp_path / "dinner.json"
    with (
        hosted(EXAMPLES / "dinner.yaml", "--as", "ann", "ben", "--out", out) as host,
        opened(screens["laptop"], host.links["ann"]) as ann,
        opened(screens["phone"], host.links["ben"]) as ben,
    ):
        expect(ben.locator("#whose")).to_have_text("Waiting for ann.")
        expect(ben.locator("#seat .mind")).to_contain_text("they have the best steaks")
        expect(ann.locator("#whose")).to_be_focused()
        for key in ("Tab", "Enter", "Enter"):  # the first suggestion, and then to make it
            ann.keyboard.press(key)
        expect(ann.locator(".recent")).to_contain_text("ann proposes pizzeria")
        make(ann, "#pass")

        pick(ben, "Ask why")
        ben.get_by_label("Say something").fill("<b>Again?</b>")
        assert ben.evaluate(TOO_SMALL) == []
        assert ben.evaluate("document.documentElement.scrollWidth") == 360
        make(ben)
        expect(ann.locator(".recent q")).to_have_text("<b>Again?</b>")
        pick(ben, "Propose an option")
        ben.get_by_label("in your own words").fill("Pizzeria")
        expect(ben.locator("#result")).to_contain_text("pizzeria is an option already")
        ben.get_by_label("in your own words").fill("Noodle bar")
        ben.reload()
        expect(ben.locator(".preview")).to_have_text("ben proposes Noodle bar.")
        make(ben)
        make(ben, "#pass")

        pick(ann, "Argue", "in reply to 3. ben asks why", "the pizza is tasty (supports this)")
        make(ann)
        rank(ann, "pizzeria", "Noodle bar")
        make(ann, "#pass")
        pass_to_the_end(host, ann=ann, ben=ben)
        for tab in (ann, ben):
            expect(tab.locator(".headline:visible")).to_contain_text("Outcome: pizzeria")

        host.read_until("Ctrl-C")
        host.process.send_signal(signal.SIGINT)
        assert "Outcome: pizzeria" in host.process.communicate(timeout=30)[0]
        assert host.process.returncode == 0
    moves = moot.judge(out).moves
    assert moves[2].say == "<b>Again?</b>"
    assert [move.because for move in moves if move.act == "argue"] == [
        ("tasty_pizza", "pizzeria & tasty_pizza => enjoy_food")
    ]


def test_two_people_and_an_agent_bargain(screens):
    with (
        hosted(Path(__file__).with_name("pumps.yaml"), "--as", "plant", "supplier") as host,
        opened(screens["phone"], host.links["plant"]) as plant,
        opened(screens["laptop"], host.links["supplier"]) as supplier,
    ):
        pick(plant, "Open the negotiation")
        make(plant)
        pick(supplier, "Make an offer")
        supplier.get_by_role("spinbutton", name="price").fill("")
        expect(supplier.locator("#result")).to_contain_text("This gives no value for price")
        supplier.get_by_role("spinbutton", name="price").fill("1005")
        expect(supplier.locator("#result .alert")).to_contain_text("not on a step of 10")
        supplier.get_by_role("spinbutton", name="price").fill("1000")
        supplier.locator("[type=date]").fill("2030-03-31")
        supplier.get_by_role("combobox", name="freight").select_option(label="rail (worth 1)")
        expect(supplier.locator("#result")).to_contain_text("worth 6 to you. No deal is worth 3.25")
        make(supplier)

        pick(plant, "Accept")
        plant.get_by_label("Say something").fill("That beats the rival quote")
        plant.click("#make")
        expect(plant.locator("#result .alert")).to_contain_text('the secret "rival_quote"')
        plant.get_by_label("Say something").fill("Done")
        make(plant)
        pick(supplier, "Close the deal")
        make(supplier)
        for tab in (plant, supplier):
            expect(tab.locator("#outcome")).to_contain_text("price = 1000")


def test_a_dropped_connection_keeps_the_draft_and_the_host_hands_a_seat_over(screens):
    with (
        hosted(EXAMPLES / "dinner.yaml", "--as", "ann", "ben") as host,
        opened(screens["laptop"], host.own) as own,
        opened(screens["phone"], host.links["ann"]) as ann,
    ):
        pick(ann, "Ask a question")
        ann.get_by_label("Your question").fill("Half a thou")
        ann.evaluate("window.stop()")  # which cuts the stream of events
        expect(ann.get_by_role("alert")).to_contain_text("connection is lost")
        own.get_by_text("Let the strategy play ann").click()
        expect(own.locator("#whose")).to_have_text("Waiting for ben.")
        expect(ann.locator("#seat .caveat")).to_contain_text("handed your seat")
        expect(ann.get_by_role("alert")).to_be_hidden()
        expect(ann.locator("#move-list .sentence")).to_have_text(
            ["ann's stand-in proposes pizzeria."]
        )

        own.get_by_text("Give the seat back to ann").click()
        expect(ann.locator("#seat .caveat")).to_have_count(0)
        host.order("away ben", "ben is played by its strategy")
        expect(ann.locator("#whose")).to_have_text("Your move, ann.")
        expect(ann.get_by_label("Your question")).to_have_value("Half a thou")

        host.process.send_signal(signal.SIGINT)
        expect(ann.locator("#verdict .alert")).to_have_text("The run was interrupted.")
        assert host.process.wait(30) == 130


def test_a_person_with_no_table_answers_a_test(screens, tmp_path):
    buyer = {"options": ["acme"], "requires": {"on time": "delivery <= 2027-03-31"}}
    scenario = {
        "protocol": "deliberation",
        "question": "Who?",
        "agents": {"buyer": buyer, "al": {}},
        "settings": {"turn_seconds": 600},
    }
    (file := tmp_path / "tender.json").write_text(json.dumps(scenario))
    with hosted(file, "--as", "al") as host, opened(screens["laptop"], host.links["al"]) as al:
        owed = al.locator("#composer .caveat")
        expect(owed).to_contain_text("Nobody holds delivery yet")
        expect(al.get_by_role("timer")).to_have_text(re.compile(r"9:\d\d left in this turn"))
        size = al.viewport_size
        al.set_viewport_size({"width": 360, "height": 520})
        assert al.locator("#seat").evaluate("seat => (seat.scrollTop = 1e6, seat.scrollTop)") > 100
        expect(al.get_by_role("timer")).to_be_in_viewport(ratio=0.99)
        al.set_viewport_size(size)
        pick(al, "Say that you hold a column")
        make(al)
        make(al, "#pass")
        expect(owed).to_contain_text("on whether delivery <= 2027-03-31, for acme")
        pick(al, "Answer for the options")
        al.get_by_label("Your answer").select_option("no")
        expect(al.locator(".preview")).to_contain_text("false of acme")
        make(al)
        pass_to_the_end(host, al=al)
        expect(al.locator("#overview .results")).to_contain_text("al, asked by buyer")
