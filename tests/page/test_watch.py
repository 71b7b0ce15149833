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
from tests.page.dialogues import EXAMPLES

HESITANT = """
import sys
from moot_agents.deliberation import STRATEGIES

class Hesitant(STRATEGIES["default"]):
    def choose(self, dialogue):
        sys.stdin.read()  # until the test closes it
        return super().choose(dialogue)
"""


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
        tab.on("request", lambda request: requests.append(request.url))
        tab.goto(url)
        expect(tab.locator(".branch")).to_contain_text("ann proposes pizzeria")
        expect(tab.locator("#badges")).to_have_text("live")
        expect(tab.locator("#outcome")).to_be_hidden()
        process.stdin.close()
        expect(tab.locator(".card.chosen")).to_contain_text("bistro", timeout=30_000)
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
        expect(tab.locator("#outcome")).to_contain_text("bistro")
        tab.click("#last")
        expect(tab.locator(".mind")).to_have_count(3)
        expect(tab.locator(".mind .gained").first).to_be_visible()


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
