import os
import pty
import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from playwright.sync_api import expect

import moot
from moot.display.page.live import LivePage
from moot.display.page.recorder import Recorder
from moot.display.page.visibility import Visibility
from tests.page.dialogues import DINNER, EXAMPLES
from tests.page.hosted import hosted
from tests.page.test_changes import events_of

HESITANT = """
import sys
from moot_agents.deliberation import STRATEGIES

class Hesitant(STRATEGIES["default"]):
    def choose(self, dialogue):
        sys.stdin.read()  # until the test closes it
        return super().choose(dialogue)
"""


@pytest.fixture
def opened_tab(browser):
    """Not shared, since a tab keeps a false clock for good."""
    with browser.new_page() as tab:
        yield tab


@contextmanager
def watched(*options):
    command = [sys.executable, "-m", "moot", "run", EXAMPLES / "dinner.yaml", "--watch", *options]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **pipes) as process:
        try:
            yield process, re.search(r"http://127\.0\.0\.1:\S+", process.stderr.readline())[0]
        finally:
            process.kill()


@pytest.mark.needs("chromium")
def test_following_a_run(tab, tmp_path):
    (tmp_path / "slow.py").write_text(HESITANT)
    with watched("--in-process", f"--strategy=ben={tmp_path}/slow.py:Hesitant") as (process, url):
        requests = []
        tab.clock.install()
        tab.on("request", lambda request: requests.append(request.url))
        tab.goto(url)
        expect(tab.locator(".branch")).to_contain_text("ann proposes pizzeria")
        expect(tab.locator("#badges")).to_have_text("live")
        expect(tab.locator("#outcome")).to_be_hidden()
        process.stdin.close()
        expect(tab.locator("#badges")).to_have_text("replay", timeout=30_000)
        tab.clock.run_for(120_000)
        expect(tab.locator(".card.chosen")).to_contain_text("bistro")
        expect(tab.locator("#verdict")).to_contain_text("bistro wins")
        expect(tab.locator(".mind, .note, .live")).to_have_count(0)
        assert requests == [url, url.replace("/?", "/events?")]
        assert "Ctrl-C" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 0


@pytest.mark.needs("chromium")
def test_a_late_viewer_of_a_private_run_over_xmpp(tab):
    with watched("--private") as (process, url):
        assert "Ctrl-C" in process.stderr.readline()
        tab.goto(url)
        tab.click("#skip")
        expect(tab.locator(".headline")).to_contain_text("bistro")
        tab.click("text=Moves and State")
        expect(tab.locator(".mind")).to_have_count(3)
        expect(tab.locator(".mind .gained").first).to_be_visible()


@pytest.mark.needs("chromium")
def test_an_interrupted_run_says_where_it_stopped(tab, tmp_path):
    (tmp_path / "slow.py").write_text(HESITANT)
    with watched("--in-process", f"--strategy=ben={tmp_path}/slow.py:Hesitant") as (process, url):
        tab.goto(url)
        expect(tab.locator("#slider")).to_have_attribute("max", "2")
        process.send_signal(signal.SIGINT)
        expect(tab.locator(".headline")).to_have_text("Stopped after move 2; no verdict.")
        expect(tab.locator("#verdict .alert")).to_have_text("The run was interrupted.")
        expect(tab.locator(".live")).to_have_count(0)


@pytest.mark.needs("chromium")
def test_a_hosted_page_says_that_the_terminal_was_closed(tab):
    window, terminal = pty.openpty()
    command = ["setsid", "--ctty", sys.executable, "-m", "moot", "host", EXAMPLES / "dinner.yaml"]
    with subprocess.Popen(command, stdin=terminal, stdout=terminal, stderr=terminal) as process:
        try:
            os.close(terminal)
            with os.fdopen(window) as screen:
                tab.goto(next(line for line in screen if "cleo  " in line).split()[1])
                expect(tab.locator("#badges")).to_contain_text("live")
            expect(tab.locator("#verdict .alert")).to_contain_text("terminal that ran")
            expect(tab.locator(".live")).to_have_count(0)
            process.wait(30)
        finally:
            process.kill()


@pytest.mark.needs("chromium")
def test_a_hosted_page_is_not_live_once_its_host_is_killed(opened_tab):
    with hosted(EXAMPLES / "dinner.yaml") as host:
        opened_tab.goto(host.onlookers)
        expect(opened_tab.locator("#whose")).to_contain_text("ann")
    expect(opened_tab.locator("#badges")).to_have_text("not connected")


@pytest.fixture
def dinner():
    """The events of a whole dialogue, for a test to publish when it likes."""
    return events_of(moot.judge(DINNER))


@pytest.mark.needs("chromium")
def test_the_verdict_waits_for_moves_played_at_a_readable_pace(tab, dinner):
    tab.set_viewport_size({"width": 360, "height": 700})
    tab.clock.pause_at(3600)  # the clock starts at 0, and runs until it is paused
    with LivePage() as page:
        for event in dinner:
            page.publish(event)
        tab.goto(page.url)
        expect(tab.locator("#badges")).to_contain_text("replay")
        tab.clock.run_for(5_000)
        assert 3 <= int(tab.input_value("#slider")) <= 7
        expect(tab.locator("#outcome:visible, .headline, .chosen")).to_have_count(0)
        tab.clock.run_for(120_000)
        expect(tab.locator(".headline")).to_be_in_viewport()
        tab.reload()
        expect(tab.locator("#outcome")).to_contain_text("bistro")


@pytest.mark.needs("chromium")
def test_a_click_survives_the_moves_that_come_during_it(tab, dinner):
    tab.clock.pause_at(3600)  # the clock starts at 0, and runs until it is paused
    with LivePage() as page:
        for event in dinner[:9]:
            page.publish(event)
        tab.goto(page.url)
        tab.hover('[data-key="move 7"]')
        tab.mouse.down()
        tab.clock.run_for(3_000)
        tab.mouse.up()
        expect(tab.locator("#position")).to_have_text("7 / 8")
        tab.clock.run_for(3_000)
        expect(tab.locator("#position")).to_have_text("7 / 8")


@pytest.mark.needs("chromium")
def test_a_lost_connection_gives_no_verdict_and_a_paused_page_keeps_its_move(tab, dinner):
    with LivePage() as page:
        for event in dinner[:10]:
            page.publish(event)
        tab.goto(f"{page.url}#move=4")
        expect(tab.locator("#position")).to_have_text("4 / 9")
    expect(tab.locator(".headline")).to_have_text("Stopped after move 9; no verdict.")
    expect(tab.locator("#verdict .alert")).to_contain_text("connection")
    expect(tab.locator("#position")).to_have_text("4 / 9")


@pytest.mark.needs("chromium")
def test_notices_stand_among_the_moves(tab):
    verdict = moot.run(EXAMPLES / "supplier.yaml")
    with LivePage() as page:
        recorder = Recorder(page.publish, Visibility(), None)
        recorder.notice("<b>plant</b> died")
        recorder.begin(verdict.dialogue, {})
        recorder.move(verdict.dialogue)
        recorder.notice("supplier died")
        recorder.end(verdict)
        tab.goto(page.url)
        expect(tab.locator(".notice")).to_have_text(["<b>plant</b> died", "supplier died"])
        expect(tab.locator(".notice + .move")).to_have_attribute("data-id", "1")


@pytest.mark.parametrize("private", [False, True])
def test_a_notice_gives_no_private_move_away(private):
    events, scenario = [], moot.load(EXAMPLES / "purchase.yaml")
    recorder = Recorder(events.append, Visibility(private), None)
    recorder.begin(scenario.protocol.open(scenario.terms), {})
    recorder.notice("bea's move 7 (desire-to-buy Tourer at 1,805) breaks a rule")
    assert ("Tourer" in events[-1]["text"]) == private


def status(url, method="GET"):
    try:
        with build_opener(ProxyHandler({})).open(Request(url, method=method)) as response:
            return response.status
    except HTTPError as error:
        return error.code


def test_the_server_wants_the_token_and_takes_nothing():
    with LivePage() as page:
        root = page.url.partition("?")[0]
        assert status(page.url) == 200
        for url in (root, f"{root}events", f"{root}events?token=%C3%A9", page.url[:-1]):
            assert status(url) == 403
        assert status(page.url, "POST") == 405
