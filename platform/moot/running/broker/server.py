"""pyjabber's stream handling, with its accounts and routing replaced.

pyjabber's own `Server` is never started: it binds the LAN address, dials other servers, opens an
admin API with no login, lets anyone register, and delivers a forged `from`. This module holds
every use of pyjabber's private names.
"""

import asyncio
import hmac
import socket
import ssl
from base64 import b64decode
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

from loguru import logger
from pyjabber import AppConfig
from pyjabber.network.ConnectionManager import ConnectionManager
from pyjabber.network.parsers.XMLParser import XMLParser
from pyjabber.stream.JID import JID
from pyjabber.stream.negotiators.StreamNegotiator import StreamNegotiator
from pyjabber.stream.utils.Enums import Stage

from moot.running.broker import DOMAIN, certificates
from moot_agents.xmpp.spade_base import remove_upload_folder
from moot_agents.xmpp.stanzas import qualified, stream_parser

MAX_STANZA_BYTES = 256 * 1024
MAX_UNSENT_BYTES = 64_000_000
LOGIN_SECONDS = 30

_SASL = "urn:ietf:params:xml:ns:xmpp-sasl"


async def serve(listener: socket.socket, passwords: Mapping[str, str], folder: Path) -> None:
    """Serve these accounts, by user name, until cancelled. One process holds one broker."""
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(folder / certificates.CERTIFICATE, folder / certificates.KEY)
    logger.remove()
    remove_upload_folder()
    AppConfig.app_config = SimpleNamespace(host=DOMAIN, plugins=[], ssl_context=tls)
    online: dict[str, set[_Connection]] = defaultdict(set)
    loop = asyncio.get_running_loop()
    server = await loop.create_server(lambda: _Connection(passwords, online), sock=listener)
    try:
        await loop.create_future()
    finally:
        server.close()


class _Connection(asyncio.Protocol):
    """One client. pyjabber negotiates its stream, and this class logs it in and routes for it."""

    def __init__(self, passwords: Mapping[str, str], online: dict[str, set["_Connection"]]) -> None:
        self._passwords, self._online = passwords, online
        self._jid = self._account = ""
        self._received = self._stanza_start = 0

    def connection_made(self, transport: Any) -> None:
        self.transport = transport  # pyjabber swaps this for the encrypted one
        self._peer = transport.get_extra_info("peername")
        ConnectionManager().connection(self._peer, transport)
        self._stream = XMLParser(transport, self, self._negotiator, self._session)
        self._login_timer = asyncio.get_running_loop().call_later(LOGIN_SECONDS, transport.abort)
        self._parser = stream_parser()
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = self._end
        self._parser.CharacterDataHandler = self._stream.characters

    def data_received(self, data: bytes) -> None:
        self._received += len(data)
        try:
            self._parser.Parse(data)
            self._check_size(self._received)
        except Exception:  # pyjabber raises plain exceptions at bad XML
            self.transport.abort()

    def connection_lost(self, error: Exception | None) -> None:
        self._login_timer.cancel()
        self._stream.cancel_queue_bridge()
        self._online[self._account].discard(self)
        ConnectionManager()._peerList.pop(self._peer, None)

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        named = {qualified(key): value for key, value in attributes.items()}
        self._stream.startElementNS(qualified(name), None, named)

    def _end(self, name: str) -> None:
        if len(self._stream._stack) == 2:  # the stream and one stanza
            self._check_size(self._parser.CurrentByteIndex)
            self._stanza_start = self._parser.CurrentByteIndex
        self._stream.endElementNS(qualified(name), None)

    def _check_size(self, position: int) -> None:
        if position - self._stanza_start > MAX_STANZA_BYTES:
            raise ValueError("the stanza is too large")

    def _negotiator(self, *arguments: object) -> Any:
        negotiator = StreamNegotiator(*arguments)
        negotiator._sasl = SimpleNamespace(feed=self._authenticate)
        return negotiator

    async def _authenticate(self, element: Element) -> Any:
        user = password = ""
        if element.tag == f"{{{_SASL}}}auth" and element.get("mechanism") == "PLAIN":
            with suppress(ValueError):
                _, user, password = b64decode(element.text or "").decode().split("\0")
        known = self._passwords.get(user)
        if known is None or not hmac.compare_digest(known.encode(), password.encode()):
            self._write(f"<failure xmlns='{_SASL}'><not-authorized/></failure>".encode())
            return None
        ConnectionManager().set_jid(self._peer, JID(user=user, domain=DOMAIN))
        self._stream.reset_stack()
        self._write(f"<success xmlns='{_SASL}'/>".encode())
        return Stage.AUTH

    def _session(self, transport: object) -> Any:
        self._login_timer.cancel()
        jid = ConnectionManager().get_jid(self._peer)
        self._jid, self._account = str(jid), jid.bare()
        self._online[self._account].add(self)
        return SimpleNamespace(feed=self._route)

    async def _route(self, stanza: Element) -> None:
        """Pass on messages between the broker's accounts, answer pings, and do nothing else."""
        if stanza.tag == "{jabber:client}message":
            stanza.set("from", self._jid)
            account = stanza.get("to", "").partition("/")[0].casefold()
            try:
                text = tostring(stanza)
            except RecursionError:
                self.transport.abort()
                return
            for connection in tuple(self._online.get(account, ())):
                connection._write(text)
        elif stanza.tag == "{jabber:client}iq" and stanza.get("type") in ("get", "set"):
            self._write(tostring(_reply_to(stanza)))

    def _write(self, data: bytes) -> None:
        if self.transport.is_closing():
            return
        self.transport.write(data)
        if self.transport.get_write_buffer_size() > MAX_UNSENT_BYTES:
            self.transport.abort()


def _reply_to(request: Element) -> Element:
    reply = Element("iq", id=request.get("id", ""), type="result")
    if to := request.get("to"):
        reply.set("from", to)
    if request.find("{jabber:iq:roster}query") is not None:
        SubElement(reply, "query", xmlns="jabber:iq:roster")  # stock SPADE asks on logging in
    elif request.find("{urn:xmpp:ping}ping") is None:
        reply.set("type", "error")
        error = SubElement(reply, "error", type="cancel")
        SubElement(error, "service-unavailable", xmlns="urn:ietf:params:xml:ns:xmpp-stanzas")
    return reply
