"""One account's connection to its XMPP server: verified, watched, and renewed when it fails.

This module holds every use of slixmpp's private names.
"""

import asyncio
import hashlib
import logging
import ssl
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from xml.etree.ElementTree import Element

from slixmpp import ClientXMPP
from slixmpp.exceptions import XMPPError
from slixmpp.util.sasl.client import saslprep
from slixmpp.util.sasl.mechanisms import SCRAM
from slixmpp.util.stringprep_profiles import StringPrepError

from moot_agents.runtime.account import Account, LinkError, Stanza
from moot_agents.runtime.stanzas import PullParser, read_stanza, write_stanza

LOGIN_SECONDS = 10
PING_AFTER, DEAD_AFTER = 2, 7
"""Seconds of silence from the server."""
MAX_UNSENT_BYTES = 64_000_000

_CLIENT = "{jabber:client}"
_STREAM_ERROR = "{http://etherx.jabber.org/streams}error"
_PING = "<iq type='get' id='alive' to='{}'><ping xmlns='urn:xmpp:ping'/></iq>"
# Left on, these would let a server that hides STARTTLS have a login in the clear.
_NEVER_IN_THE_CLEAR = {f"unencrypted_{m}": False for m in ("plain", "digest", "cram", "scram")}
# Python has no channel binding under TLS 1.3, so each SCRAM-*-PLUS would count as a failed login.
_MECHANISMS = ("SCRAM-SHA-512", "SCRAM-SHA-256", "SCRAM-SHA-1", "PLAIN")

logging.getLogger("slixmpp").setLevel(logging.CRITICAL)  # each failure is reported once, below


def _salted_password(scram: Any, password: bytes, salt: bytes, rounds: int) -> bytes:
    return hashlib.pbkdf2_hmac(scram.hash().name, password, salt, rounds)


SCRAM.Hi = _salted_password  # slixmpp's own loop holds up every dialogue at each login


class _Unreachable(Exception):
    """A failure that trying again may cure."""


class _Client(ClientXMPP):  # type: ignore[misc]
    """One attempt at a session. Each gets a new client, so that no state outlives a failure."""

    def __init__(self, account: Account, tls: ssl.SSLContext, deliver: Callable[[Stanza], None]):
        plugins = {"feature_mechanisms": _NEVER_IN_THE_CLEAR | {"use_mechs": _MECHANISMS}}
        super().__init__(account.jid, account.password, plugin_config=plugins, ssl_context=tls)
        self.enable_direct_tls = False
        self.silent_seconds = 0
        self.pings: list[asyncio.Future[bool]] = []
        self.ended = asyncio.Event()
        self.logged_in: asyncio.Future[None] = self.loop.create_future()
        self._account, self._deliver = account, deliver
        self._trouble = "the server closed the connection"
        handlers: dict[str, Callable[[Any], object]] = {
            "session_start": lambda _: self._settle(None),
            "connection_failed": self._note_trouble,
            "reconnect_delay": lambda _: self._settle(_Unreachable(self._trouble)),
            "ssl_invalid_chain": self._distrust,
            "failed_auth": self._note_failed_login,
            "failed_all_auth": self._turned_away,
            "disconnected": self._end,
        }
        if account.temporary:
            self.register_plugin("xep_0077", {"force_registration": True})
            handlers["register"] = self._register
        for event, handler in handlers.items():
            self.add_event_handler(event, handler)

    def data_received(self, data: bytes) -> None:
        self.silent_seconds = 0
        super().data_received(data)

    def init_parser(self) -> None:
        super().init_parser()
        self.parser = PullParser()

    def _spawn_event(self, xml: Element) -> None:
        if xml.tag == f"{_CLIENT}message":
            if xml.get("type") != "error":  # a bounce looks like a message from the recipient
                self._deliver(read_stanza(xml))
        elif xml.tag == _STREAM_ERROR:  # slixmpp would log a warning, or follow a redirect
            self._note_stream_error(xml[0].tag.rpartition("}")[2] if len(xml) else "nothing")
        elif xml.get("id") == "alive":
            self._answer_pings(True)
        elif xml.tag != f"{_CLIENT}presence":  # slixmpp would grant any subscription
            super()._spawn_event(xml)

    def ping(self) -> None:
        self.send_raw(_PING.format(self.boundjid.domain))

    def drop(self) -> None:
        self.cancel_connection_attempt()
        self.abort()
        self._end(None)

    def _settle(self, failure: Exception | None) -> None:
        if failure is None and "starttls" not in self.features:
            failure = LinkError(f"{self._account.where} offers no TLS")
        if self.logged_in.done():
            return
        if failure:
            self.logged_in.set_exception(failure)
        else:
            self.logged_in.set_result(None)

    def _note_trouble(self, error: object) -> None:
        refused = isinstance(error, ConnectionRefusedError)
        self._trouble = "the connection was refused" if refused else str(error)

    def _note_stream_error(self, condition: str) -> None:
        self._trouble = f"the server says {condition}"
        if condition == "host-unknown":
            self._trouble = f"it does not serve the domain {self.boundjid.domain}"
        self.drop()

    def _note_failed_login(self, failure: Any) -> None:
        if failure["condition"] == "temporary-auth-failure":
            self._settle(_Unreachable("it cannot check passwords just now"))

    def _distrust(self, error: ssl.SSLError) -> None:
        if isinstance(error, ssl.SSLCertVerificationError):
            cause = f"the certificate of {self._account.where} is not trusted"
            advice = "for a private authority, give --ca-file"
            self._settle(LinkError(f"{cause} ({error.verify_message}); {advice}"))
        else:  # a server that is going down may break off a handshake
            self._settle(_Unreachable(f"the TLS handshake failed ({error.reason})"))

    def _turned_away(self, event: object) -> None:
        account = self._account
        cause = f"{account.where} refused the password of {account.jid}"
        if account.temporary:
            cause = f"{account.where} did not let {account.jid} register; set MOOT_PASSWORD"
        self._settle(LinkError(cause) if "starttls" in self.features else None)

    async def _register(self, form: object) -> None:
        request = self.Iq(stype="set")
        request["register"]["username"] = self.boundjid.user
        request["register"]["password"] = self.password
        if "starttls" in self.features:
            with suppress(XMPPError):  # it exists already, or the login will say what is wrong
                await request.send()

    def _answer_pings(self, alive: bool) -> None:
        while self.pings:
            if not (ping := self.pings.pop()).done():
                ping.set_result(alive)

    def _end(self, reason: object) -> None:
        if isinstance(reason, ssl.SSLError):  # uvloop reports the close before the handshake fails
            self._distrust(reason)
        self._settle(_Unreachable(self._trouble))
        self._answer_pings(False)
        self.ended.set()
        if self._run_out_filters:
            self._run_out_filters.cancel()


class Link:
    def __init__(self, account: Account, deliver: Callable[[Stanza], None]) -> None:
        self.account = account
        self._deliver = deliver
        self._client: _Client | None = None
        self._outbox: list[str] = []
        try:
            saslprep(account.password)
            self._tls = ssl.create_default_context(cafile=account.ca_file)
        except StringPrepError:
            raise LinkError("the password holds a character that XMPP forbids") from None
        except OSError as error:
            raise LinkError(
                f"{account.ca_file}: no certificate to trust ({error.strerror})"
            ) from None

    async def connect(self, patience: float | None) -> None:
        """Log in, trying again for `patience` seconds while the server cannot be reached."""
        pause, trouble = 0.05, "it does not answer"
        try:
            async with asyncio.timeout(patience):
                while self._client is None:
                    try:
                        self._client = await self._log_in()
                    except _Unreachable as error:
                        trouble = str(error)
                        await asyncio.sleep(pause)
                        pause = min(pause * 2, 1)
        except TimeoutError:
            raise LinkError(f"cannot reach {self.account.where}: {trouble}") from None

    async def _log_in(self) -> _Client:
        client = _Client(self.account, self._tls, self._deliver)
        client.connect(*self.account.server or ())
        try:
            await asyncio.wait_for(client.logged_in, LOGIN_SECONDS)
        except BaseException as error:
            client.drop()
            if isinstance(error, TimeoutError):
                raise _Unreachable("it does not answer") from None
            raise
        client.send_raw("<presence><priority>0</priority></presence>")
        return client

    async def watch(self) -> None:
        """Return when the connection is lost, or has gone silent."""
        client = self._client
        while client and not client.ended.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(client.ended.wait(), 1)
            client.silent_seconds += 1
            if client.silent_seconds >= DEAD_AFTER:
                client.drop()
            elif client.silent_seconds >= PING_AFTER and self.is_up:
                client.ping()
        self._client = None

    @property
    def is_up(self) -> bool:
        return bool(self._client and self._client.transport and not self._client.ended.is_set())

    async def confirm(self) -> bool:
        """Whether the server answers now. All that it had for us has then arrived."""
        if not (self._client and self.is_up):
            return False
        answer: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        self._client.pings.append(answer)
        self._client.ping()
        return await answer

    def send(self, to: str, performative: str, thread: str, body: str) -> None:
        """Send if connected. Nothing waits for a later connection: peers ask for what they miss."""
        if not self._outbox:
            asyncio.get_running_loop().call_soon(self._flush)
        self._outbox.append(write_stanza(to, performative, thread, body))

    def _flush(self) -> None:
        stanzas, self._outbox = self._outbox, []
        if stanzas and self._client and self.is_up:
            transport = self._client.transport
            if transport.is_closing() or transport.get_write_buffer_size() > MAX_UNSENT_BYTES:
                self._client.drop()
            else:
                transport.write("".join(stanzas).encode())

    async def close(self) -> None:
        self._flush()
        if client := self._client:
            with suppress(TimeoutError, XMPPError):
                async with asyncio.timeout(1):
                    await self.confirm()  # so that the last messages are not cut off
                    if self.account.temporary and self.is_up:
                        await client["xep_0077"].cancel_registration()
            client.drop()
            self._client = None
