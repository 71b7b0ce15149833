"""What the links of `moot host` give, and what they refuse."""

import signal
import socket
from urllib.parse import urlsplit

import pytest

import moot
from moot.cli import main
from moot.display.page.listening import listen
from moot.display.page.server import Channel, PageServer
from tests.page.dialogues import EXAMPLES
from tests.page.hosted import act, fetch, follow, hosted

DINNER = EXAMPLES / "dinner.yaml"


def menu_of(link, after=0):
    return follow(link, lambda status: status.get("menu", {}).get("ticket", 0) > after)[1]["menu"]


def test_a_link_gives_one_seat_and_plays_a_move_once():
    with hosted(DINNER, "--as", "ann", "ben") as host:
        ann, ben = host.links["ann"], host.links["ben"]
        assert "on this machine only" in host.banner
        ticket = menu_of(ann)["ticket"]
        for link, own in ((ann, "tasty"), (ben, "toppings"), (host.own, ""), (host.onlookers, "")):
            sent, status = follow(link, lambda status: status["awaited"] == "ann")
            assert [w for w in ("tasty", "toppings", "seafood") if w in sent] == [own] * bool(own)
            assert ("menu" in status) == (link == ann)
            assert not any(other.partition("=")[2] in sent for other in host.links.values())

        move = {"ticket": ticket, "choice": None, "answers": {"line": ["propose pub"]}}
        move["is_final"] = True
        door = ann.replace("/?", "/act?")
        for url in (door[:-1], door.partition("?")[0], host.onlookers.replace("/?", "/act?")):
            assert fetch(url, move)[0] == 403
        assert fetch(door, move, Origin="http://elsewhere.test")[0] == 403
        assert fetch(door, move, Host="elsewhere.test")[0] == 403
        assert fetch(door, move, **{"Content-Type": "text/plain"})[0] == 415
        assert fetch(door, move | {"say": "x" * 200_000})[0] == 413
        for body in (b"{", move | {"choice": -1}, {"name": "ben", "is_absent": True}):
            assert fetch(door, body)[0] == 400
        assert act(ben, **move)["isStale"]
        as_ben = {"line": ["propose pub by: ben"]}
        assert act(ann, **move | {"answers": as_ben, "is_final": False})["text"].startswith("ann ")
        for _ in range(4):  # more than would cost an agent its turn
            assert "no move 7" in act(ann, **move | {"answers": {"line": ["reject 7"]}})["refusal"]

        assert act(ann, **move)["isMade"]
        assert act(ann, **move)["isStale"]
        menu_of(ann, after=ticket)
        assert "ann: " in host.order("who", "ben: ")
        assert 'unknown person "cleo"' in host.order("away cleo", "cleo")
        address = urlsplit(ann)
        with socket.create_connection((address.hostname, address.port)) as connection:
            connection.sendall(f"GET /?{address.query} broken\r\n\r\n".encode())
            assert b" 400 " in connection.recv(100)
        host.process.send_signal(signal.SIGINT)
        shown, complaints = host.process.communicate(timeout=30)
        assert shown.count("proposes") == 1
        assert complaints.strip() == "Interrupted."


def test_absentees_play_as_in_a_run_and_private_moves_stay_private(tmp_path):
    file, out = EXAMPLES / "purchase.yaml", tmp_path / "out.json"
    options = "--as", "volt", "--absent", "volt", "bea", "--strategy", "bea=offers-only"
    with hosted(file, *options, "--out", out) as host:
        host.read_until("Ctrl-C")
        heard = {name: follow(link, lambda status: False)[0] for name, link in host.links.items()}
    assert [name for name, sent in heard.items() if "Tourer" in sent] == ["bea"]
    run = moot.run(file, strategies={"bea": "offers-only"})
    for made, own in zip(moot.judge(out).moves, run.moves, strict=True):
        assert made.written() == own.written() | (
            {"stand_in": True} if own.by in ("bea", "volt") else {}
        )


def test_a_deadline_runs_from_when_everyone_is_here(tmp_path):
    file = tmp_path / "hurried.yaml"
    file.write_text(DINNER.read_text() + "settings: {turn_seconds: 0.2}\n")
    with hosted(file, "--as", "ann") as host:
        host.read_until("play starts when everyone is here")
        assert "to move" not in host.order("who", "ann: not connected")
        sent, _ = follow(host.links["ann"], lambda status: "menu" in status)
        assert '"type": "move"' not in sent
        assert "forfeit" in follow(host.links["ann"], lambda status: False)[0]
        assert act(host.links["ann"], ticket=1, choice=0, is_final=True)["isStale"]


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["--as", "anne"], 'unknown agent "anne"'),
        (["--as", "ann", "--absent", "dan"], 'unknown agent "dan"'),
        (["--as", "ann", "--strategy", "ben=nothing"], "unknown deliberation strategy"),
        (["--as", "ann", "--listen", "127.0.0.1:port"], "--listen takes HOST or HOST:PORT"),
        (["--as", "ann", "--listen", "0.0.0.0"], "no link can name 0.0.0.0"),
        (["--as", "ann", "--url", "moot.test/class"], "--url is like"),
        (["--url", "https://moot.test/?class"], "--url is like"),
        (["--url", "https://moot.test:70000"], "--url is like"),
    ],
)
def test_bad_options(options, complaint, capsys):
    assert main(["host", str(DINNER), *options]) == 2
    assert complaint in capsys.readouterr().err


def test_an_address_that_others_can_reach_comes_with_a_warning():
    listener, _, exposure = listen("127.0.0.1", "http://Moot.test:8000/")
    with listener:
        assert "not encrypted" in exposure
        with pytest.raises(moot.errors.UsageError, match="cannot listen"):
            listen(f"127.0.0.1:{listener.getsockname()[1]}", None)


@pytest.mark.parametrize(
    ("url", "origin", "path"),
    [
        ("https://moot.test:443", "https://moot.test", "/"),
        ("HTTP://Moot.Test:80/", "http://moot.test", "/"),
        ("https://moot.test:80", "https://moot.test:80", "/"),
        ("https://moot.test:08443/a b/é/", "https://moot.test:8443", "/a%20b/%C3%A9/"),
        ("https://[2001:DB8:0:0::1]:443/events", "https://[2001:db8::1]", "/events/"),
        ("https://Faß.test", "https://xn--fa-hia.test", "/"),
    ],
)
def test_any_spelling_of_a_url_admits_the_origin_that_browsers_send(url, origin, path):
    async def accept(body):
        return {}

    channel = Channel()
    channel.action = accept
    listener, roots, _ = listen("127.0.0.1", url)
    with PageServer([channel], listener, roots) as server:
        assert server.link(channel) == f"{origin}{path}?token={channel.token}"
        for kept in (path, "/"):  # a proxy may pass on the path and the name, or its own
            door = f"{roots[-1]}{kept}act?token={channel.token}"
            for host in (origin.partition("//")[2], "192.0.2.1:8000"):
                assert fetch(door, {}, Origin=origin, Host=host)[0] == 200
                for other in ("https://moot.test:444", "https://elsewhere.test", "null"):
                    assert fetch(door, {}, Origin=other, Host=host)[0] == 403
