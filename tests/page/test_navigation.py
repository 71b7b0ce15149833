"""Getting to a move: by the address, a search, a link in the verdict, and the step buttons."""

import re

import pytest
from playwright.sync_api import expect

import moot
from tests.page.dialogues import DINNER, deliberation

pytestmark = pytest.mark.needs("chromium")


@pytest.fixture
def dinner(show):
    return show(moot.judge(DINNER))


def expect_at(tab, step):
    expect(tab.locator("#slider")).to_have_value(str(step))


def follow(tab, id):
    """Follow a move's number from the verdict's full reasons."""
    tab.click('#tabs [data-tab="why"]')
    tab.evaluate("document.getElementById('detail').open = true")
    tab.click(f'#verdict [data-key="link {id}"]')


def found(tab, query):
    tab.fill("#search", query)
    return tab.eval_on_selector_all(".move", "rows => rows.map(row => +row.dataset.id)")


def test_the_address_keeps_the_place(dinner):
    tab, file = dinner, dinner.url.partition("#")[0]
    tab.click('[data-key="move 18"]')
    expect(tab).to_have_url(f"{file}#move=18")
    tab.reload()
    expect_at(tab, 18)
    follow(tab, 8)
    expect(tab).to_have_url(f"{file}#move=34&show=8")
    tab.reload()
    expect(tab.locator(".branch.focus")).to_have_attribute("data-id", "8")
    tab.goto(f"{file}#move=3")
    expect_at(tab, 3)
    tab.goto(f"{file}#move=99&show=x")
    tab.reload()
    expect_at(tab, 34)


def test_back_returns_from_a_link_and_forward_follows_it_again(show, tab):
    tab.set_viewport_size({"width": 360, "height": 500})
    show(moot.judge(DINNER), part=None)
    follow(tab, 28)
    expect(tab).to_have_url(re.compile("show=28$"))
    tab.go_back()
    expect(tab.locator('#verdict [data-key="link 28"]').first).to_be_in_viewport()
    assert tab.url.endswith("report.html")
    tab.go_forward()
    expect(tab.locator('.branch.focus[data-id="28"]')).to_be_in_viewport()


def test_a_late_update_does_not_overwrite_an_address_that_the_reader_gave(dinner):
    address = dinner.evaluate("""async () => {
        document.querySelector('[data-key="move 18"]').click();
        location.hash = "move=99";
        await new Promise((resolve) => setTimeout(resolve, 500));  // after the update
        return location.hash;
    }""")
    assert address == "#move=99"


def test_search_finds_what_a_row_shows(dinner):
    assert found(dinner, "justifiable") == [7, 11, 18]
    assert found(dinner, "best steaks") == found(dinner, "best_steaks") == [11, 15]
    assert found(dinner, "BISTRO ben") == [4, 11, 23]
    assert found(dinner, "seaf") == [13]
    assert found(dinner, "28") == [28]
    assert found(dinner, "(.* [") == []


def test_search_takes_a_number_whole(show):
    moves = ("ann", "propose", None, "o_1"), ("ben", "propose", None, "o_10")
    tab = show(deliberation(*moves, ("ben", "why-propose", 1), ("ann", "propose", None, "oak_1")))
    assert found(tab, "o_1") == found(tab, " O  1 ") == [1, 4]
    assert found(tab, "o_") == [1, 3, 4]


def test_a_link_in_the_verdict_shows_the_move_as_it_ended(dinner):
    dinner.fill("#slider", "9")
    follow(dinner, 4)
    expect_at(dinner, 34)
    expect(dinner.locator(".branch.focus.in")).to_have_attribute("data-id", "4")


def test_no_filter_hides_the_end_of_a_link(show):
    verdict = deliberation(
        ("ann", "propose", None, "zoo"),
        ("ben", "why-propose", 1),
        ("ann", "argue", 2, "do(zoo)", "sunny", "zoo & sunny => fun"),
        ("ben", "why", 3, "sunny"),
        ("ann", "argue", 2, "do(zoo)", "zoo => fun"),
        ("ann", "tell", None, None, "zoo & cheap => fun"),
    )
    tab = show(verdict)
    hidden = next(id for id, move in enumerate(verdict.moves, 1) if move.act == "why")
    tab.click('[data-key="decisive"]')
    expect(tab.locator(f'.branch[data-id="{hidden}"]')).to_have_count(0)
    tab.goto(f"{tab.url.partition('#')[0]}#move={len(verdict.moves)}&show={hidden}")
    expect(tab.locator(".branch.focus")).to_have_attribute("data-id", str(hidden))
    tab.select_option("#speaker", "ben")
    follow(tab, len(verdict.moves))
    expect(tab.locator(".move.focus")).to_contain_text("cheap")


def test_steps_keep_to_the_listed_moves(dinner):
    assert found(dinner, "best steaks") == [11, 15]
    dinner.focus("#slider")
    for key, step in [("Left", 15), ("Left", 11), ("Left", 11), ("Right", 15), ("Right", 15)]:
        dinner.keyboard.press(f"Arrow{key}")
        expect_at(dinner, step)


def test_a_step_to_a_preference_shows_its_row(dinner):
    dinner.set_viewport_size({"width": 360, "height": 600})
    dinner.fill("#slider", "22")
    dinner.click("#next")
    expect(dinner.locator("tr.changed")).to_have_text(re.compile("^ben"))
    expect(dinner.locator("tr.changed")).to_be_in_viewport(ratio=0.99)
    expect(dinner.locator(".branch.focus")).to_have_count(0)


def test_the_keyboard_reaches_the_bar_in_a_few_presses(show):
    dinner = show(moot.judge(DINNER), part=None)
    dinner.keyboard.press("Tab")
    expect(dinner.locator(":focus")).to_be_in_viewport()
    dinner.keyboard.press("Enter")
    expect(dinner.locator("#previous")).to_be_focused()
