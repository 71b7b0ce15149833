"""Logins that fail: one clear line, and no harm done to the server or the account."""

import asyncio
import socket
import subprocess
from contextlib import AsyncExitStack
from dataclasses import replace

import pytest

from moot_agents.xmpp.account import Account, LinkError
from moot_agents.xmpp.agent import Agent
from moot_agents.xmpp.channel import Channel
from tests import servers
from tests.xmpp.support import Watcher, own, soon

needs_prosody, needs_ejabberd = pytest.mark.needs("prosody"), pytest.mark.needs("ejabberdctl")
FAILURES_BEFORE_A_BAN = 20


async def check_login(account):
    async with Agent.for_account(account):
        pass


async def refusal(account, **changes):
    with pytest.raises(LinkError) as raised:
        await soon(check_login(replace(account, **changes)))
    assert "\n" not in str(raised.value)
    return str(raised.value)


async def test_a_wrong_password_is_named_and_no_account_is_made(server):
    with pytest.raises(LinkError, match="refused the password of eve@localhost"):
        await own(server, "ann", jid="eve@localhost").start(auto_register=True)


async def test_a_refused_registration_says_what_to_do(server):
    said = await refusal(server.account("ann"), jid="eve@localhost", temporary=True)
    assert "did not let eve@localhost register" in said
    assert "MOOT_PASSWORD" in said


@needs_ejabberd
async def test_each_attempt_costs_at_most_one_failed_login_and_a_ban_is_quoted():
    with servers.ejabberd(["ann"], stock=True) as server:
        account = server.account("ann")
        for _ in range(FAILURES_BEFORE_A_BAN + 1):
            await refusal(account, jid="eve@localhost", temporary=True)
        for _ in range(FAILURES_BEFORE_A_BAN - 1):
            assert "refused the password" in await refusal(account, password="wrong")
        await refusal(account, password="wrong")
        said = await refusal(account)
        assert "Too many (20) failed authentications" in said
        assert "will be unblocked at" in said


@needs_ejabberd
async def test_a_session_too_many_backs_off(ejabberd):
    async with AsyncExitStack() as stack:
        watchers, notices = [], asyncio.Queue()
        for _ in range(11):
            watchers.append(Watcher(await stack.enter_async_context(own(ejabberd, "cleo"))))
            watchers[-1].notices = notices
        assert "more sessions than the server allows" in await soon(notices.get())
        with pytest.raises(TimeoutError):
            await soon(notices.get(), 2)
        assert all(watcher.logins.empty() for watcher in watchers)
        await soon(watchers[0].logins.get())


@pytest.mark.parametrize(
    "start",
    [
        pytest.param(servers.prosody, marks=needs_prosody),
        pytest.param(servers.ejabberd, marks=needs_ejabberd),
    ],
)
async def test_a_temporary_account_is_made_shared_and_removed(start):
    with start(["ann"], registration=True) as server:
        account = replace(server.account("ann"), jid="eve@localhost", password="<a&b>")
        await check_login(replace(account, temporary=True))
        eve = {"jid": account.jid, "password": account.password, "temporary": True}
        async with own(server, "ann", **eve), own(server, "ann", **eve):
            await check_login(account)
        assert "refused the password" in await refusal(account)


@needs_prosody
async def test_a_restart_is_survived_and_a_lost_account_is_fatal():
    with servers.prosody(["ann"]) as server:
        async with own(server, "ann") as ann:
            watcher = Watcher(ann)
            server.kill()
            await asyncio.to_thread(server.start)
            await soon(watcher.logins.get())
            assert (
                watcher.notices.get_nowait() == "ann@localhost lost its link, and is reconnecting"
            )
            server.kill()
            (server.folder / "localhost" / "accounts" / "ann.dat").unlink()
            await asyncio.to_thread(server.start)
            failure = await soon(watcher.failures.get())
            assert "refused the password" in str(failure)
            assert Channel.of(ann).failure is failure


async def test_an_unknown_authority_gets_the_advice_of_a_ca_file(server):
    assert "give --ca-file" in await refusal(server.account("ann"), ca_file=None)


@needs_ejabberd
async def test_a_wrong_host_name_does_not():
    with servers.ejabberd(["ann"]) as server:
        server.kill()
        folder = server.certificates
        issue = [servers.DEPLOY / "make-certificate", "other.test", folder]
        subprocess.run(issue, check=True, stdout=subprocess.DEVNULL)
        for end in ("crt", "key"):
            (folder / f"other.test.{end}").replace(folder / f"localhost.{end}")
        server.start()
        said = await refusal(server.account("ann"))
    assert "is not for localhost" in said
    assert "--ca-file" not in said


async def test_no_password_goes_to_a_server_without_tls():
    heard = asyncio.Queue()

    async def serve(reader, writer):
        writer.write(
            b"<stream:stream xmlns='jabber:client' version='1.0' "
            b"xmlns:stream='http://etherx.jabber.org/streams'><stream:features>"
            b"<mechanisms xmlns='urn:ietf:params:xml:ns:xmpp-sasl'><mechanism>PLAIN</mechanism>"
            b"</mechanisms><register xmlns='http://jabber.org/features/iq-register'/>"
            b"</stream:features>"
        )
        heard.put_nowait(await reader.read())
        writer.close()

    async with await asyncio.start_server(serve, servers.LOOPBACK, 0) as listener:
        account = Account("ann@localhost", "secret", listener.sockets[0].getsockname())
        assert "offers no TLS" in await refusal(account, temporary=True)
        assert (await soon(heard.get())).count(b"<") == 1  # the stream's header


async def test_bad_settings_are_named(broker, tmp_path):
    account = broker.account("ann")
    assert "no certificate to trust" in await refusal(account, ca_file=str(tmp_path / "none"))
    assert "XMPP forbids" in await refusal(account, password="\x07")
    with socket.socket() as closed:
        closed.bind((servers.LOOPBACK, 0))
        said = await refusal(account, server=closed.getsockname(), connect_seconds=0.3)
    assert "the connection was refused" in said
