"""The page on a phone, to weak eyes, on paper and on a slide."""

from itertools import product

import pytest
from matplotlib.image import imread
from playwright.sync_api import expect

import moot
from tests.page.dialogues import DINNER, SCENARIOS, long_deliberation

pytestmark = pytest.mark.needs("chromium")

SMALL_TARGETS = """targets => targets
  .filter(target => target.checkVisibility())
  .filter(target => Math.min(target.offsetWidth, target.offsetHeight) < 44)
  .map(target => target.outerHTML)"""

# The WCAG 2 contrast of each element's own text against the nearest background.
CONTRASTS = """elements => {
  const luminance = (rgb) => rgb.map(v => v / 255)
    .map(v => v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4)
    .reduce((sum, v, i) => sum + v * [0.2126, 0.7152, 0.0722][i], 0);
  const channels = (colour) => colour.match(/[\\d.]+/g).map(Number);
  const hasText = (e) => [...e.childNodes].some(node => node.nodeType === 3 && node.data.trim());
  return elements.filter(e => e.checkVisibility() && hasText(e)).map(element => {
    let ground, opacity = 1;
    for (let e = element; e; e = e.parentElement) {
      const style = getComputedStyle(e), colour = channels(style.backgroundColor);
      opacity *= style.opacity;
      if (colour.length === 3) ground ??= colour;
    }
    const ink = channels(getComputedStyle(element).color)
      .map((v, i) => v * opacity + ground[i] * (1 - opacity));
    const [dark, light] = [luminance(ink), luminance(ground)].sort((a, b) => a - b);
    return [(light + 0.05) / (dark + 0.05), element.outerHTML];
  });
}"""


def test_a_phone_opens_on_the_verdict_and_suits_a_finger(show, tab):
    tab.set_viewport_size({"width": 360, "height": 700})
    show(moot.judge(DINNER), part=None)
    expect(tab.locator(".headline")).to_be_in_viewport()
    tab.click("#detail > summary")
    for name in ("why", "moves", "state"):
        tab.click(f'#tabs [data-tab="{name}"]')
        assert tab.eval_on_selector_all("button, input, select, summary", SMALL_TARGETS) == []
    expect(tab.locator(".card.chosen .branch").first).to_be_in_viewport(ratio=0.99)
    tab.fill("#slider", "21")
    expect(tab.locator("#now .tag")).to_be_in_viewport(ratio=0.99)


def test_a_phone_held_sideways_shows_moves(show, tab):
    tab.set_viewport_size({"width": 640, "height": 300})
    show(moot.judge(DINNER), part="moves")
    assert tab.locator("#move-list").bounding_box()["height"] >= 150
    tab.fill("#slider", "4")
    for part in (".move.current", "#next", "#search", "#position"):
        expect(tab.locator(part)).to_be_in_viewport(ratio=0.99)


def test_all_text_has_aa_contrast(show, tab):
    for verdict in (moot.run(SCENARIOS[0]), long_deliberation(seed=1, length=40, options=4)):
        show(verdict, private=True)
        tab.fill("#slider", str(len(verdict.moves) // 2))
        expect(tab.locator(".move.ahead").first).to_be_visible()
        for scheme, part in product(("light", "dark"), ("why", "state")):
            tab.dispatch_event(f'#tabs [data-tab="{part}"]', "click")
            tab.emulate_media(color_scheme=scheme)
            ratio, element = min(tab.eval_on_selector_all("body *", CONTRASTS))
            assert ratio >= 4.5, (scheme, element)


def test_paper_holds_everything_and_the_screen_is_left_as_it_was(show):
    verdict = long_deliberation(seed=3, length=140, options=4)
    tab = show(verdict)
    tab.click('[data-key="decisive"]')
    tab.select_option("#speaker", "agent1")
    tab.fill("#slider", "50")
    before = tab.inner_text("main")
    tab.emulate_media(media="print")
    tab.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(tab.locator(".move:visible")).to_have_count(len(verdict.moves))
    expect(tab.locator(".branch:visible")).to_have_count(len(verdict.dialogue.nodes))
    expect(tab.locator("#verdict p:not(:visible)")).to_have_count(0)
    tops = [tab.locator(part).bounding_box()["y"] for part in ("#why", "#state", "#moves")]
    assert tops[0] < tops[1] < tops[2]
    assert tab.eval_on_selector_all(
        ".scroll", "all => all.every(e => e.scrollHeight <= e.clientHeight)"
    )
    tab.evaluate("dispatchEvent(new Event('afterprint'))")
    tab.emulate_media(media="screen")
    assert tab.inner_text("main") == before


def test_a_tree_is_saved_as_it_stands_at_the_current_move(show):
    tab = show(moot.judge(DINNER))

    def picture(step):
        tab.fill("#slider", str(step))
        with tab.expect_download() as saving:
            tab.click('[data-key="save pizzeria"]')
        assert saving.value.suggested_filename == f"pizzeria-move-{step}.png"
        return imread(saving.value.path(), format="png")

    def has_a_move_that_is_out(pixels):
        return (pixels[..., 0] - pixels[..., 1] > 0.3).any()

    alone, questioned = picture(1), picture(3)
    assert len(questioned) > len(alone)
    assert has_a_move_that_is_out(questioned)
    assert not has_a_move_that_is_out(alone)
