import pytest

from tests.page.chromium import chromium


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def tab(browser):
    """A browser tab, in which no script may fail and the page's policy may block nothing."""
    tab = browser.new_page(viewport={"width": 1280, "height": 800})
    problems = []
    tab.on("pageerror", problems.append)
    tab.on("console", lambda message: problems.append(message.text))
    yield tab
    tab.close()
    assert problems == []


@pytest.fixture
def show(tab, tmp_path):
    """Opens a verdict's report from a file."""

    def open_report(verdict, **options):
        verdict.report(tmp_path / "report.html", **options)
        tab.goto((tmp_path / "report.html").as_uri())
        return tab

    return open_report
