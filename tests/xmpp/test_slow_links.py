"""Telling a throttled link from a dead one, a distant server and a busy loop."""

import asyncio
import re
import time

import pytest

from moot_agents.xmpp import gauge
from moot_agents.xmpp.channel import Channel
from tests.xmpp.support import BEN, Relay, Watcher, delivery, own, route, soon, stock

KILOBYTE = "x" * 730
"""With its markup, a stanza of this body is 1,000 bytes."""


def send(channel, kilobytes):
    for _ in range(kilobytes):
        channel.send(BEN, "inform", "dinner", KILOBYTE)


@pytest.mark.parametrize(
    ("name", "make", "kilobytes", "limit"),
    [
        pytest.param("ejabberd", own, 62, 3, marks=pytest.mark.needs("ejabberdctl")),
        pytest.param("prosody", stock, 100, 10, marks=pytest.mark.needs("prosody")),
    ],
)
async def test_a_throttled_link_is_reported_and_kept(request, name, make, kilobytes, limit):
    server = request.getfixturevalue(name)
    async with make(server, "ann") as ann:
        channel, watcher, started = Channel.of(ann), Watcher(ann), time.monotonic()
        assert await channel.confirm()
        assert not channel.is_throttled
        send(channel, kilobytes)
        await soon(delivery(channel), 30)
        assert time.monotonic() - started > gauge.DEAD_AFTER
        assert channel.is_throttled
        assert watcher.logins.empty()
        notice = watcher.notices.get_nowait()
        assert "docs/deploy.md" in notice
        # The first measurement includes the burst that the server allows.
        assert limit * 0.7 <= int(re.search(r"(\d+) kB/s", notice)[1]) <= limit * 3
        assert watcher.notices.empty()


@pytest.mark.needs("prosody")
async def test_stopping_waits_for_a_throttled_server_to_read_the_last_message(prosody):
    async with own(prosody, "ben") as ben:
        route(ben)
        last = route(ben, "last")
        async with own(prosody, "ann") as ann:
            send(Channel.of(ann), 45)
            Channel.of(ann).send(BEN, "inform", "last", "verdict")
        assert (await soon(last.get(), 1)).body == "verdict"


async def test_a_silent_link_is_renewed_in_about_seven_seconds(broker):
    async with (
        Relay(broker) as relay,
        own(broker, "ann", relay.address[1]) as ann,
        stock(broker, "cleo", relay.address[1]) as cleo,
    ):
        watchers, started = [Watcher(ann), Watcher(cleo)], time.monotonic()
        relay.silence()
        send(Channel.of(ann), 1)
        await soon(asyncio.gather(*(watcher.logins.get() for watcher in watchers)), 15)
        assert time.monotonic() - started > gauge.DEAD_AFTER - 1
        assert "lost its link" in watchers[0].notices.get_nowait()


class Clock:
    """Stands in for the `time` module, and drives a gauge."""

    def __init__(self, monkeypatch):
        self.now = self.cpu = 0
        monkeypatch.setattr(gauge, "time", self)
        self.gauge = gauge.Gauge()

    def monotonic(self):
        return self.now

    def thread_time(self):
        return self.cpu

    def ping(self, size, wait=0, blocked=0, busy=0):
        self.gauge.wrote(size)
        self.gauge.pinged()
        self.now += blocked
        self.cpu += busy
        for _ in range(int((wait + busy) / gauge.TICK_SECONDS)):
            self.now += gauge.TICK_SECONDS
            self.gauge.tick()
            assert not self.gauge.is_dead
        self.gauge.heard()
        self.gauge.answered()
        self.gauge.tick()


@pytest.mark.parametrize(
    ("distance", "ping", "is_throttled"),
    [
        (0, {"size": 300_000, "wait": 100}, True),
        (0, {"size": 1500, "wait": 0.5}, True),
        (1, {"size": 9000, "wait": 4}, True),
        (1, {"size": 9000, "wait": 1}, False),
        (0, {"size": 9000, "blocked": 30}, False),
        (0, {"size": 9000, "busy": 3}, False),
        (0, {"size": 300, "wait": 3}, False),
        (0, {"size": 2_000_000, "wait": 1}, False),
    ],
    ids=["queue", "trickle", "far-and-slow", "far", "blocked", "busy", "stalled", "fast"],
)
def test_what_counts_as_throttling(monkeypatch, distance, ping, is_throttled):
    clock = Clock(monkeypatch)
    clock.ping(0, distance)
    for _ in range(5):
        clock.ping(**ping)
    assert clock.gauge.is_throttled == is_throttled
    for _ in range(4 * gauge.STICKY_SECONDS + 1):
        clock.ping(0, 0.25)
    assert not clock.gauge.is_throttled
