import pytest

from tests.page.chromium import chromium


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def opened_tab(browser):
    """Shared, since opening a tab takes longer than most tests do."""
    return browser.new_page()


@pytest.fixture
def tab(opened_tab):
    """A browser tab, in which no script may fail and the page's policy may block nothing."""
    tab, problems = opened_tab, []
    tab.set_viewport_size({"width": 1280, "height": 800})
    tab.emulate_media(media="null", color_scheme="light")
    tab.on("pageerror", lambda error: problems.append(error))
    tab.on("console", lambda message: problems.append(message.text))
    yield tab
    assert problems == []


@pytest.fixture
def show(tab, tmp_path):
    """Opens a verdict's report from a file, and goes to one of its tabs."""

    def open_report(verdict, part="state", **options):
        verdict.report(tmp_path / "report.html", **options)
        tab.goto((tmp_path / "report.html").as_uri())
        if part:
            tab.dispatch_event(f'#tabs [data-tab="{part}"]', "click")
        return tab

    return open_report
