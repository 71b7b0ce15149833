"""The XMPP client of Moot's own agent: it logs in over verified TLS, or says why it cannot.

This module holds every use of slixmpp's private names.
"""

import asyncio
import hashlib
import ssl
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from xml.etree.ElementTree import Element
from xml.sax.saxutils import escape

from slixmpp import ClientXMPP
from slixmpp.stanza.rootstanza import RootStanza
from slixmpp.util.sasl.client import saslprep
from slixmpp.util.stringprep_profiles import StringPrepError

from moot_agents.xmpp.account import Account, LinkError
from moot_agents.xmpp.stanzas import PullParser

LOGIN_SECONDS = 10

_STREAM = "{http://etherx.jabber.org/streams}"
_SASL = "{urn:ietf:params:xml:ns:xmpp-sasl}"
_STARTTLS = "{urn:ietf:params:xml:ns:xmpp-tls}starttls"
_CAN_REGISTER = "{http://jabber.org/features/iq-register}register"
_REGISTER = "<iq type='set' id='register'><query xmlns='jabber:iq:register'>{}</query></iq>"
# Python has no channel binding under TLS 1.3, so SCRAM-*-PLUS would fail.
_MECHANISMS = ("SCRAM-SHA-512", "SCRAM-SHA-256", "SCRAM-SHA-1", "PLAIN")
_WRONG_NAME = (62, 64)
"""OpenSSL's codes for a certificate of another host name or address."""


class UnreachableError(Exception):
    """A failure that trying again soon may cure."""


class UnwelcomeError(LinkError):
    """The server refuses logins for now, as in a ban. Trying again soon would not help."""


def tls_context(account: Account) -> ssl.SSLContext:
    """A context that verifies the server against the account's authority, or the system's."""
    try:
        return ssl.create_default_context(cafile=account.ca_file)
    except OSError as error:
        raise LinkError(f"{account.ca_file}: no certificate to trust ({error.strerror})") from None


class Client(ClientXMPP):  # type: ignore[misc]
    """A slixmpp client that is reused after a lost link, so handlers and plug-ins are kept."""

    transport: Any

    def __init__(self, account: Account, tls: ssl.SSLContext) -> None:
        plugins = {"feature_mechanisms": {"use_mechs": _MECHANISMS}}
        super().__init__(account.jid, account.password, plugin_config=plugins, ssl_context=tls)
        try:
            saslprep(account.password)
        except StringPrepError:
            raise LinkError("the password holds a character that XMPP forbids") from None
        self.enable_direct_tls = False
        # Otherwise slixmpp grants every subscription before SPADE's presence manager is asked.
        self.auto_authorize, self.auto_subscribe = None, False
        for plugin in ("xep_0199", "xep_0363"):  # ping and file upload, as SPADE's client has
            self.register_plugin(plugin)
        self.take: Callable[[Element], bool] = lambda xml: False
        """Called first for each stanza of a session. If it returns True, slixmpp never sees it."""
        self.on_data: Callable[[], None] = lambda: None
        self.is_up = False
        self.ended = asyncio.Event()
        self.condition = self.trouble = ""
        """The stream error that ended the last connection, if any, and the cause in words."""
        self._account = account
        self._must_register = account.temporary
        self._held_features: Element | None = None
        self._login: asyncio.Future[Exception | None] = self.loop.create_future()
        handlers: dict[str, Callable[[Any], object]] = {
            "session_start": self._begin,
            "connection_failed": self._note_trouble,
            "reconnect_delay": lambda _: self._fail(UnreachableError(self.trouble)),
            "ssl_invalid_chain": self._note_tls_error,
            "failed_all_auth": self._lack_mechanism,
        }
        for event, handler in handlers.items():
            self.add_event_handler(event, handler)

    async def log_in(self) -> None:
        """Try once. Servers ban repeated failures, so only one mechanism is tried."""
        self.ended.clear()
        self.condition, self.trouble = "", "the server closed the connection"
        self._held_features = None
        self._login = self.loop.create_future()
        self.connect(*self._account.server or ())
        try:
            async with asyncio.timeout(LOGIN_SECONDS):
                if failure := await self._login:
                    raise failure
        except BaseException as error:
            self.drop()
            if isinstance(error, TimeoutError):
                raise UnreachableError("it does not answer") from None
            raise

    def remove_account(self) -> None:
        """Ask the server to delete the account. It then ends the session."""
        self.send_raw(_REGISTER.format("<remove/>"))

    def drop(self) -> None:
        """End the connection at once."""
        self.cancel_connection_attempt()
        if transport := self.transport:
            transport.abort()
            self.connection_lost(None)
        self._end()

    def connection_lost(self, exception: BaseException | None) -> None:
        if self.transport is None:  # it was dropped, and this is the transport's late report
            return
        if isinstance(exception, ssl.SSLError):  # uvloop reports this before the handshake fails
            self._note_tls_error(exception)
        self._end()
        super().connection_lost(exception)

    def data_received(self, data: bytes) -> None:
        if self.transport:
            self.on_data()
            super().data_received(data)

    def init_parser(self) -> None:
        super().init_parser()
        self.parser = PullParser()

    def send(self, data: Any, use_filters: bool = True) -> None:
        """Discard what is sent between sessions, which slixmpp would queue without bound."""
        if self.is_up or (self.transport and _is_part_of_login(data)):
            super().send(data, use_filters)

    def _spawn_event(self, xml: Element) -> None:
        if self.is_up and self.take(xml):
            return
        if xml.tag == f"{_STREAM}error":  # slixmpp would follow a redirect
            self._note_stream_error(xml)
        elif self.is_up:
            super()._spawn_event(xml)
        elif self.transport:
            self._negotiate(xml)

    def _negotiate(self, xml: Element) -> None:
        is_secure = "starttls" in self.features
        if xml.tag == f"{_STREAM}features" and not is_secure and xml.find(_STARTTLS) is None:
            self._fail(LinkError(f"{self._account.where} offers no TLS"))
        elif xml.tag == f"{_STREAM}features" and is_secure and self._must_register:
            self._register(xml)
        elif xml.get("id") == "register" and self._held_features is not None:
            self._note_registration(xml, self._held_features)
        elif xml.tag == f"{_SASL}failure":  # slixmpp would fail again with each other mechanism
            self._note_failed_login(xml)
        elif xml.tag not in ("{jabber:client}message", "{jabber:client}presence"):
            if xml.tag == f"{_SASL}challenge":
                _speed_up_scram(self.plugin["feature_mechanisms"].mech)
            super()._spawn_event(xml)

    def _register(self, features: Element) -> None:
        if features.find(_CAN_REGISTER) is None:
            self._refuse_registration("it offers no registration")
            return
        self._held_features = features  # the login resumes from these once registered
        user, password = escape(self.requested_jid.user), escape(self._account.password)
        fields = f"<username>{user}</username><password>{password}</password>"
        self.send_raw(_REGISTER.format(fields))

    def _note_registration(self, answer: Element, features: Element) -> None:
        error = answer.find("{jabber:client}error")
        condition, text = ("", "") if error is None else _reason(error)
        if error is None or condition == "conflict":  # a restarted process finds its own account
            self._must_register, self._held_features = False, None
            super()._spawn_event(features)
        else:
            self._refuse_registration(text or condition)

    def _refuse_registration(self, reason: str) -> None:
        cause = f"{self._account.where} did not let {self._account.jid} register ({reason})"
        self._fail(LinkError(f"{cause}; use existing accounts, and set MOOT_PASSWORD"))

    def _note_failed_login(self, failure: Element) -> None:
        condition, text = _reason(failure)
        if condition == "temporary-auth-failure":
            self._fail(UnreachableError("it cannot check passwords just now"))
        else:
            cause = f"{self._account.where} refused the password of {self._account.jid}"
            self._fail(LinkError(f"{cause} ({text or condition})"))

    def _lack_mechanism(self, event: object) -> None:
        self._fail(LinkError(f"{self._account.where} offers no login by SCRAM or PLAIN"))

    def _note_stream_error(self, error: Element) -> None:
        self.condition, text = _reason(error)
        self.trouble = f"the server says {self.condition}" + (f": {text}" if text else "")
        if self.condition == "host-unknown":
            self.trouble = f"it does not serve the domain {self.requested_jid.domain}"
        if self.condition == "policy-violation":
            cause = f"{self._account.where} turned {self._account.jid} away"
            self._finish_login(UnwelcomeError(f"{cause}: {text or self.condition}"))
        self.drop()

    def _note_trouble(self, error: object) -> None:
        refused = isinstance(error, ConnectionRefusedError)
        self.trouble = "the connection was refused" if refused else str(error)

    def _note_tls_error(self, error: ssl.SSLError) -> None:
        subject = f"the certificate of {self._account.where}"
        if not isinstance(error, ssl.SSLCertVerificationError):
            # A server that is going down may break off a handshake.
            self._finish_login(UnreachableError(f"the TLS handshake failed ({error.reason})"))
        elif error.verify_code in _WRONG_NAME:
            domain = self.requested_jid.domain
            self._finish_login(LinkError(f"{subject} is not for {domain}, the domain of the JID"))
        else:
            advice = "for a private authority, give --ca-file"
            self._finish_login(
                LinkError(f"{subject} is not trusted ({error.verify_message}); {advice}")
            )

    def _begin(self, event: object) -> None:
        self.is_up = True
        self._finish_login(None)

    def _finish_login(self, failure: Exception | None) -> None:
        if not self._login.done():
            self._login.set_result(failure)

    def _fail(self, failure: Exception) -> None:
        self._finish_login(failure)
        self.drop()

    def _end(self) -> None:
        """Mark the session as over, and stop slixmpp's sending task."""
        self.is_up = False
        self._finish_login(UnreachableError(self.trouble))
        self.ended.set()
        if sender := self._run_out_filters:
            sender.cancel()
        self._run_out_filters: asyncio.Future[None] | None = None


def _is_part_of_login(data: Any) -> bool:
    if isinstance(data, RootStanza):
        return any(data.get_plugin(name, check=True) for name in ("bind", "session"))
    return not isinstance(data, str)


def _speed_up_scram(mechanism: Any) -> None:
    """Salt the password with hashlib. slixmpp's Python loop would block every dialogue."""

    def salted(password: bytes, salt: bytes, rounds: int) -> bytes:
        return hashlib.pbkdf2_hmac(mechanism.hash().name, password, salt, rounds)

    with suppress(AttributeError):  # a challenge may come before any mechanism is chosen
        mechanism.Hi = salted


def _reason(error: Element) -> tuple[str, str]:
    """An error's condition, and the server's own words as one printable line."""
    names = (child.tag.rpartition("}")[2] for child in error)
    condition = next((name for name in names if name != "text"), "nothing")
    words = " ".join((error.findtext("{*}text") or "").split())
    return condition, "".join(filter(str.isprintable, words))[:300]
