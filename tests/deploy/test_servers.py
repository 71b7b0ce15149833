"""The configurations in deploy/, on the real servers."""

import asyncio
import json
import os
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
import uvloop

import moot
from moot_agents.xmpp.account import Account, LinkError
from moot_agents.xmpp.agent import Agent
from moot_agents.xmpp.channel import Channel
from moot_protocols.limits import MAX_BODY_BYTES
from tests import servers
from tests.runtime.support import DINNER, PATIENCE, USERS, command, moves_of

needs_prosody = pytest.mark.needs("prosody")


def run_dinner(server, password=None):
    environment = {name: value for name, value in os.environ.items() if name != "MOOT_PASSWORD"}
    environment |= {"MOOT_PASSWORD": password} if password else {}
    where = "--server", "{}:{}".format(*server.address), "--ca-file", server.ca_file
    return command("run", DINNER, *where, "--json", env=environment)


def assert_undisturbed(result):
    assert (result.returncode, result.stderr) == (0, "")
    verdict = moot.judge(json.loads(result.stdout))
    assert verdict.record and verdict.finished
    assert moves_of(verdict) == moves_of(moot.run(DINNER))


def echo(account, body="hello"):
    """Log in, and send a message to oneself."""

    async def session():
        inbox = asyncio.Queue()
        async with Agent.for_account(account) as agent:
            channel = Channel.of(agent)
            channel.routes["thread"] = inbox.put_nowait
            channel.send(account.jid, "inform", "thread", body)
            return (await asyncio.wait_for(inbox.get(), PATIENCE)).body

    return uvloop.run(session())


def sockets_of(server):
    listed = subprocess.check_output(["ss", "-Hlntup"], text=True).splitlines()
    return [line.split()[4] for line in listed if f"pid={server.pid}," in line]


def assert_carries_the_largest_message_and_opens_one_port(server):
    body = '"' * MAX_BODY_BYTES
    assert echo(server.account("ann"), body) == body
    assert sockets_of(server) == ["{}:{}".format(*server.address)]


@pytest.mark.needs("ejabberdctl", "ip")
def test_a_whole_dialogue_on_ejabberd():
    with servers.ejabberd(["ann"], registration=True) as server:
        assert_undisturbed(run_dinner(server))
        assert_carries_the_largest_message_and_opens_one_port(server)
        assert "Failed c2s" not in server.log.read_text()  # fail2ban would count each one
        with pytest.raises(LinkError, match="refused the password"):
            echo(replace(server.account("ann"), password="wrong"))


@pytest.mark.needs("prosody", "ip")
def test_prosody_carries_the_largest_message_and_opens_one_port(prosody):
    assert_carries_the_largest_message_and_opens_one_port(prosody)


@needs_prosody
def test_run_registers_accounts_and_removes_them():
    with servers.prosody(registration=True) as server:
        assert_undisturbed(run_dinner(server))
        assert server.log.read_text().count("User account created") == 4
        assert not list(server.folder.glob("*/accounts/*"))


@needs_prosody
def test_run_uses_accounts_that_exist():
    with servers.prosody(USERS, password="one for all") as server:
        assert_undisturbed(run_dinner(server, "one for all"))


@needs_prosody
def test_registration_is_closed_by_default(prosody):
    result = run_dinner(prosody)
    assert result.returncode == 1
    (line,) = result.stderr.splitlines()
    assert line.endswith("no registration); use existing accounts, and set MOOT_PASSWORD")


@needs_prosody
def test_a_failed_login_says_why(prosody, tmp_path):
    ann = prosody.account("ann")
    make_certificate("localhost", tmp_path)
    with pytest.raises(LinkError, match="is not trusted"):
        echo(replace(ann, ca_file=str(tmp_path / "ca.pem")))
    with pytest.raises(LinkError, match=r"does not serve the domain other\.test"):
        echo(replace(ann, jid="ann@other.test", connect_seconds=2))
    with pytest.raises(LinkError, match="a character that XMPP forbids"):
        echo(replace(ann, password="\a"))


def make_certificate(*arguments):
    script = servers.DEPLOY / "make-certificate"
    return subprocess.run([script, *arguments], capture_output=True, text=True)


@needs_prosody
def test_a_renewed_certificate_is_trusted_and_another_domains_is_not():
    with servers.prosody(["ann"]) as server:
        folder, authority = server.certificates, Path(server.ca_file).read_text()
        old = (folder / "localhost.crt").read_text()
        make_certificate("localhost", folder)
        assert (folder / "localhost.crt").read_text() != old
        assert Path(server.ca_file).read_text() == authority
        assert {key.stat().st_mode & 0o077 for key in folder.glob("*.key")} == {0}
        server.kill()
        server.start()
        assert echo(server.account("ann")) == "hello"

        make_certificate("other.test", folder)
        for end in ("crt", "key"):
            (folder / f"other.test.{end}").replace(folder / f"localhost.{end}")
        server.kill()
        server.start()
        with pytest.raises(LinkError, match="is not for localhost"):
            echo(server.account("ann"))


@pytest.mark.parametrize("domain", ["", "ca", "../up", "a b", "a,DNS:b"])
def test_a_certificate_is_only_for_a_domain(domain, tmp_path):
    result = make_certificate(domain, tmp_path / "new")
    assert (result.returncode, list(tmp_path.iterdir())) == (2, [])
    assert "is not a domain" in result.stderr


@needs_prosody
def test_an_added_account_logs_in_and_is_not_overwritten(prosody):
    script = prosody.folder / "add-account"  # where the server's user can read it
    script.write_bytes((servers.DEPLOY / "add-account").read_bytes())

    def add(jid, file):
        arguments = "sh", script, "prosody", jid, prosody.folder / file
        environment = prosody.environment | {"MOOT_SETTINGS": str(prosody.folder)}
        words = [*prosody.as_its_user(), *arguments]
        return subprocess.run(words, env=environment, cwd="/", capture_output=True, text=True)

    assert add("dora@localhost", "dora.password").returncode == 0
    assert "already exists" in add("dora@localhost", "other.password").stderr
    assert "domain is localhost" in add("dora@other.test", "other.password").stderr
    file = prosody.folder / "dora.password"
    assert file.stat().st_mode & 0o077 == 0
    dora = Account("dora@localhost", file.read_text().strip(), prosody.address, prosody.ca_file)
    assert echo(dora) == "hello"
