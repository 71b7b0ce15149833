import pytest
from playwright.sync_api import expect

import moot
from moot.display.page import changes
from moot_protocols import Table
from tests.page.dialogues import DINNER, SCENARIOS, deliberation, long_deliberation
from tests.page.firefox import firefox

pytestmark = pytest.mark.needs("chromium")


def marked(tab, mark):
    """The moves that the trees mark, in words, as in or as out."""
    rows = tab.evaluate(
        "[...document.querySelectorAll('.branch')]"
        ".map(row => [+row.dataset.id, row.querySelector('.mark').textContent])"
    )
    return sorted(id for id, shown in rows if shown == mark)


def texts(tab, selector):
    return tab.evaluate(f"[...document.querySelectorAll('{selector}')].map(e => e.innerText)")


def tables(tab):
    return tab.eval_on_selector_all(
        "#panels tbody",
        "all => all.map(t => [...t.rows].map(r => [...r.cells].map(c => c.textContent)))",
    )


def tables_of(dialogue):
    panels = [panel for panel in dialogue.view.plain().panels() if isinstance(panel, Table)]
    return [[list(row) for row in panel.rows] for panel in panels if panel.rows]


@pytest.fixture(
    params=["chromium", pytest.param("firefox", marks=pytest.mark.needs("firefox-esr"))]
)
def any_tab(request, tmp_path):
    if request.param == "chromium":
        yield request.getfixturevalue("tab")
    else:
        with firefox(tmp_path) as tab:
            yield tab


def test_stepping_changes_statuses(any_tab, tmp_path):
    tab = any_tab
    moot.judge(DINNER).report(tmp_path / "report.html")
    tab.goto((tmp_path / "report.html").as_uri())
    assert "bistro" in texts(tab, ".headline")[0]
    assert marked(tab, "✓ in") == [3, 4, 10, 13, 15, 21, 28]
    assert marked(tab, "✕ out") == [1, 7, 8, 11, 18, 22]
    tab.keyboard.press("Home")
    assert marked(tab, "✓ in") == []
    for step, inside, status in [(1, [1], "justifiable"), (3, [3], "defensible")]:
        tab.click("#next")
        assert texts(tab, "#position") == [f"{step} / 34"]
        assert texts(tab, ".card .status") == [status]
        assert marked(tab, "✓ in") == inside
    tab.click('[data-key="move 18"]')
    assert marked(tab, "✓ in") == [1, 4, 7, 13, 15, 18]
    tab.keyboard.press("ArrowLeft")
    assert marked(tab, "✓ in") == [3, 4, 10, 13, 15]


def test_an_argument_opens_on_a_click(show):
    tab = show(moot.judge(DINNER))
    tab.click('[data-key="branch 15"]')
    expect(tab.locator(".structure li").last).to_have_text(
        'It denies move 11\'s fact "best steaks".'
    )
    tab.click("#formal")
    expect(tab.locator(".structure li")).to_have_text(
        [
            "~steak_on_menu premise",
            "~best_steaks by ~steak_on_menu => ~best_steaks",
            "It undermines move 11 on best_steaks.",
        ]
    )
    tab.click("text=Only what decides")
    assert 15 not in marked(tab, "✓ in")


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda path: path.stem)
def test_every_protocol_back_and_forth_and_on_a_phone(show, scenario):
    verdict = moot.run(scenario)
    tab, dialogue = show(verdict, private=True), verdict.dialogue
    expect(tab.locator("#outcome")).to_contain_text(verdict.view().headline())
    assert tables(tab) == tables_of(dialogue)
    tab.set_viewport_size({"width": 360, "height": 700})
    assert tab.evaluate("document.documentElement.scrollWidth") == 360
    half = len(dialogue.moves) // 2
    tab.fill("#slider", str(half))
    dialogue.restore(dialogue.moves, half)
    assert tables(tab) == tables_of(dialogue)
    expect(tab.locator("#stages .current")).to_have_text(dialogue.stage)


def test_beliefs_change_in_a_private_report(show):
    verdict = moot.run(SCENARIOS[0])
    note = next(note for note in verdict.notes if note.kind == "gained")
    tab = show(verdict, private=True)
    tab.click("#formal")
    mind = tab.locator(".mind", has_text=f"{note.agent} believes")
    tab.fill("#slider", str(note.after - 1))
    expect(mind.locator(".gained")).to_have_count(0)
    tab.fill("#slider", str(note.after))
    expect(mind.locator(".gained code")).to_have_text([f"+ {belief}" for belief in note.beliefs])


def test_tables_kept_at_intervals_say_so(show, monkeypatch):
    monkeypatch.setattr(changes, "FIRST_ALLOWANCE", 0)
    monkeypatch.setattr(changes, "ALLOWANCE_PER_MOVE", 0)
    verdict = moot.run(SCENARIOS[2])
    tab = show(verdict)
    assert tables(tab) == tables_of(verdict.dialogue)
    expect(tab.locator(".caveat")).to_have_count(0)
    tab.click("#previous")
    expect(tab.locator(".caveat")).to_contain_text("These are from move 0.")


def test_finding_the_way_in_a_long_dialogue(show):
    verdict = long_deliberation(seed=3, length=800)
    tab, nodes = show(verdict), verdict.dialogue.nodes
    assert tab.locator(".move, .branch").count() < 500
    node = nodes[min(id for id in nodes if id > 400)]
    tab.fill("#search", f"because {node.move.because[0]};")
    tab.click(".move")
    expect(tab.locator(".branch.focus")).to_have_attribute("data-id", str(node.id))
    expect(tab.locator(".branch.focus")).to_be_in_viewport()
    tab.click("#last")
    tab.click('.chip:text-is("option15")')
    expect(tab.locator(".branch.focus")).to_contain_text("proposes option15")
    inside = {id for id, node in nodes.items() if node.is_in}
    assert set() < set(marked(tab, "✓ in")) <= inside
    assert inside.isdisjoint(marked(tab, "✕ out"))


def test_a_refused_or_unfinished_dialogue_shows_where_it_stopped(show):
    tab = show(deliberation(("ann", "propose", None, "zoo"), ("ann", "reject", 1)))
    refusal = 'Move 2 (ann: reject) breaks the rule "own-move": move 1 is ann\'s own.'
    expect(tab.locator(".alert")).to_have_text([refusal, refusal])
    expect(tab.locator("#outcome")).to_contain_text("Stopped by a refused move")
    tab = show(deliberation())
    expect(tab.locator(".alert")).to_have_text("The dialogue stops here, not finished.")


def test_markup_stays_text_and_nothing_is_fetched(show, tab, tmp_path):
    names = ["</script><img src=x onerror=console.log(1)>", '<!--<script>"$style\u202e']
    requests = []
    tab.on("request", lambda request: requests.append(request.url))
    moves = (names[0], "propose", None, "zoo"), (names[1], "reject", 1)
    show(deliberation(*moves, agents=names))
    shown = [name.replace("\u202e", "\\u202e") for name in names]
    expect(tab.locator(".branch .agent")).to_have_text(shown)
    expect(tab.locator("#speaker option")).to_have_text(["Everyone", *shown])
    expect(tab.locator("img")).to_have_count(0)
    assert requests == [(tmp_path / "report.html").as_uri()]


def test_a_verdict_draws_itself_in_a_notebook(tab):
    tab.goto("about:blank")  # or the last page's policy would hold
    tab.set_content(moot.judge(DINNER)._repr_html_())
    frame = tab.frame_locator("iframe")
    expect(frame.locator("#outcome")).to_contain_text("bistro")
    frame.locator("#first").click()
    expect(frame.locator("#position")).to_have_text("0 / 34")
