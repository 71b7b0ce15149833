"""What a page opens on: the verdict at a glance, or how things stand in a run."""

import signal
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

import moot
import moot_protocols
from moot.display.page import recorder
from moot.display.page.visibility import Visibility
from moot_agents import Note
from moot_protocols import Table
from moot_protocols.deliberation import Move
from moot_protocols.view import Chart
from tests.page.dialogues import EXAMPLES, deliberation, long_deliberation
from tests.page.hosted import act, follow, hosted

MARKUP = '</svg><img src=x onerror="console.log(1)">$overview'
needs_browser = pytest.mark.needs("chromium")


@pytest.fixture(scope="module")
def vendors():
    return moot.run(EXAMPLES / "vendors" / "vendors.yaml")


def with_overview(*blocks):
    class View(moot_protocols.View):
        def overview(self):
            return blocks

    verdict = deliberation()
    verdict.dialogue.protocol = replace(verdict.dialogue.protocol, view=View)
    return verdict


@needs_browser
def test_the_table_is_on_the_first_screen_with_scripts_off(browser, vendors, tmp_path):
    vendors.report(file := tmp_path / "report.html")
    (table,) = (block for block in vendors.overview() if isinstance(block, Table))
    with browser.new_page(java_script_enabled=False) as tab:
        tab.goto(file.as_uri())
        assert "Which vendor" in tab.title() and tab.inner_text("body").count("Which vendor") == 1
        assert tab.locator("td").all_inner_texts() == [cell for row in table.rows for cell in row]
        for width, height in (1280, 800), (360, 640), (844, 390):
            tab.set_viewport_size({"width": width, "height": height})
            box = tab.locator("table").bounding_box()
            assert box["x"] + box["width"] <= width and box["y"] + box["height"] <= height
        assert tab.locator("button:visible, input:visible").count() == 0


@needs_browser
def test_a_chart_is_drawn_and_described_and_all_text_stays_text(show):
    lines = {MARKUP: [(2, 900.0), (6, 700.0)], "ben": [(3, 500.0), (5, 700.0)], "cleo": []}
    chart = Chart(MARKUP, lines, {900: MARKUP}, chosen=(6, 700))
    blocks = MARKUP, Table(MARKUP, [MARKUP], [[MARKUP]]), chart, Chart("Empty", {})
    tab = show(with_overview(*blocks, Chart("Flat", {"ann": [(1, 0)]})), part=None)
    assert tab.inner_text("#overview").count(MARKUP) == 6
    expect(tab.locator("img")).to_have_count(0)
    drawn, flat = tab.get_by_role("img").filter(has=tab.locator(".plot")).all()
    assert drawn.get_attribute("aria-label").endswith(
        "ben: from 500 in move 3 to 700 in move 5. The outcome: 700 in move 6."
    )
    assert flat.get_attribute("aria-label") == "ann: 0 in move 1."
    grid, ring = (drawn.locator(part).bounding_box() for part in (".grid", "circle"))
    centre = ring["x"] + ring["width"] / 2, ring["y"] + ring["height"] / 2
    right_middle = grid["x"] + grid["width"], grid["y"] + grid["height"] / 2
    assert centre == pytest.approx(right_middle, abs=8)


@needs_browser
def test_a_bargain_opens_on_its_offers_and_leads_to_the_accepted_one(show):
    tab = show(moot.judge(EXAMPLES / "supplier.dialogue.yaml"), part=None)
    expect(tab.locator(".chart").first).to_be_in_viewport(ratio=0.99)
    tab.locator("#overview .link").first.click()
    expect(tab.locator(".move.focus")).to_contain_text("supplier offers")


@needs_browser
def test_a_vetoed_option_reads_as_ruled_out(show):
    moves = ("ann", "propose", None, "zoo"), ("ben", "object", None, "zoo")
    verdict = deliberation(*moves, settings={"inquiry": True, "veto": ["ben"]})
    assert verdict.refused is None
    tab = show(verdict)
    expect(tab.locator(".tree .status.out, .branch.out .mark")).to_have_text(
        ["ruled out", "✕ ruled out"]
    )
    tab.fill("#slider", "1")
    expect(tab.locator(".branch.in .mark")).to_have_text("✓ in")
    words = list(ElementTree.fromstring(verdict.export("svg")).itertext())
    assert words[1:3] == ["zoo: ruled out", "1  ruled out"]


def test_an_option_that_fails_a_requirement_is_drawn_as_ruled_out():
    class Stubborn(moot.Strategy):
        def choose(self, dialogue):
            return None if dialogue.moves else Move(by="ann", act="propose", about="zoo")

    ben = {"tables": [[{"place": "zoo", "price": 30}]], "requires": {"cheap": "price < 10"}}
    scenario = {"protocol": "deliberation", "question": "Where?", "agents": {"ann": {}, "ben": ben}}
    assert "zoo: ruled out" in moot.run(scenario, strategies={"ann": Stubborn}).export("svg")


@pytest.mark.parametrize(
    ("private", "seen_by", "is_shown"),
    [(True, None, True), (True, "ann", True), (True, "ben", False), (False, None, False)],
)
def test_an_agents_own_view_is_as_private_as_its_mind(private, seen_by, is_shown):
    verdict = replace(deliberation(), notes=[Note("ann", 0, "account", "My limit was 1234.")])
    assert ("1234" in verdict.export("html", private=private, seen_by=seen_by)) == is_shown


def test_overviews_take_a_bounded_share_of_a_run(monkeypatch):
    ticks = iter(range(10**6))  # each overview costs a tick, and the run itself takes no time
    monkeypatch.setattr(recorder, "thread_time", lambda: next(ticks) * recorder.FIRST_SECONDS / 9.5)
    monkeypatch.setattr(recorder, "monotonic", lambda: 0)
    verdict = long_deliberation(seed=1, length=60)

    def shown_after(person, play):
        events = []
        play(recorder.Recorder(events.append, Visibility(), None, lambda by: by == person))
        return [step for step, event in enumerate(events) if "standing" in event]

    def live(observer):
        observer.begin(verdict.dialogue, {})
        observer.move(verdict.dialogue)

    monkeypatch.setattr(recorder.Wording, "standing", lambda wording: {"standing": "<p>"})
    own = [step for step, move in enumerate(verdict.moves) if move.by == "agent6"]
    assert shown_after(None, live) == list(range(10))
    assert own and set(own) <= set(shown_after("agent6", live))
    assert shown_after("agent6", lambda observer: observer.replay(verdict)) == []


@needs_browser
def test_three_lines_seat_everyone_and_the_page_follows_the_leader(tab, tmp_path):
    file = tmp_path / "lunch.yaml"
    file.write_text("question: Where to eat?\nagents: [Al, Al B]\noptions: [Thai, Luigi's]\n")
    with hosted(file) as host:
        assert list(host.links) == ["Al", "Al B", "(onlookers)", "(you, the host)"]
        tab.goto(host.onlookers)
        menu = follow(host.links["Al"], lambda status: "menu" in status)[1]["menu"]
        move = {"choice": None, "answers": {"line": ["support about: Thai text: Next door"]}}
        reply = act(host.links["Al"], ticket=menu["ticket"], is_final=True, ends_turn=True, **move)
        assert reply["isMade"]
        leader = tab.locator(".overview:visible tr", has=tab.locator(".status.in"))
        expect(leader).to_contain_text("Thai")
        host.order("away Al B", "strategy")
        tab.select_option("#kind", "all")
        tab.select_option("#speaker", "Al B")
        expect(tab.locator(".move .sentence")).to_have_text(["Al B's stand-in ends the turn."])
        expect(tab.locator(".move .agent.a1")).to_have_text("Al B")
        host.order("away Al", "Ctrl-C")
        expect(leader).to_contain_text("chosen")
        host.process.send_signal(signal.SIGINT)
        assert "Next door" in host.process.communicate(timeout=30)[0].partition("Outcome: Thai")[2]
