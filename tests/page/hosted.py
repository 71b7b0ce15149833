"""Runs `moot host`, and speaks to it as its page does."""

import json
import re
import subprocess
import sys
from contextlib import contextmanager
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

OPENER = build_opener(ProxyHandler({}))


class Host:
    def __init__(self, process):
        self.process = process
        self.banner = self.read_until("away NAME")
        self.links = dict(re.findall(r"^  (.+?) +(http\S+)$", self.banner, re.MULTILINE))
        self.own, self.onlookers = self.links["(you, the host)"], self.links["(onlookers)"]

    def read_until(self, words):
        text = ""
        while words not in text:
            line = self.process.stderr.readline()
            assert line, f"the host ended before it said {words!r}:\n{text}"
            text += line
        return text

    def order(self, line, answer):
        print(line, file=self.process.stdin, flush=True)
        return self.read_until(answer)


@contextmanager
def hosted(*arguments, stdout=subprocess.PIPE, on=()):
    """`on` has the words that run a command on another host."""
    command = [*on, sys.executable, "-m", "moot", "host", *arguments]
    pipes = {"stdin": subprocess.PIPE, "stdout": stdout, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **pipes) as process:
        try:
            yield Host(process)
        finally:
            process.kill()


def fetch(url, body=None, **headers):
    """The status and the text of the response."""
    data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
    request = Request(url, data, {"Content-Type": "application/json"} | headers)
    try:
        with OPENER.open(request, timeout=30) as response:
            return response.status, response.read().decode()
    except HTTPError as error:
        with error:
            return error.code, error.read().decode()


def act(link, **body):
    status, text = fetch(link.replace("/?", "/act?"), body)
    assert status == 200, text
    return json.loads(text)


def follow(link, until):
    """All that a link is sent up to the first status that passes a test, and that status."""
    sent = ""
    with OPENER.open(link.replace("/?", "/events?"), timeout=30) as stream:
        for line in map(bytes.decode, stream):
            sent += line
            if line.startswith("data: {") and until(status := json.loads(line[6:])):
                return sent, status
    return sent, None
