"""Serves the live page. Each link has a token of its own, which opens one broadcast only."""

import asyncio
import json
import logging
import secrets
import socket
from collections.abc import Awaitable, Callable, Collection, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from hashlib import sha256
from ipaddress import ip_address
from threading import Thread
from time import monotonic
from typing import Any, Self

from aiohttp import web
from aiohttp.typedefs import Handler
from yarl import URL

from moot.display.page import document
from moot.display.page.recorder import Event

LOOPBACK = "127.0.0.1"
MAX_REQUEST_BYTES = 100_000

_BATCH_SECONDS = 0.05
_HEARTBEAT_SECONDS = 10
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Accel-Buffering": "no",  # or nginx holds the events back
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}
_UNLOGGED = logging.Logger("moot.page", logging.CRITICAL)
"""Silences aiohttp, which would log a malformed request with its token."""

Action = Callable[[bytes], Awaitable[dict[str, Any]]]
"""Answers the body of a request; raises `ValueError` if that is malformed."""


class Broadcast:
    """What one link shows: every event given to `publish`, to viewers early or late."""

    is_hosted = False
    action: Action | None = None
    """Handles a POST from this link's page; None if the page can only read."""

    def __init__(self) -> None:
        self.token = secrets.token_urlsafe(24)
        self.events: list[str] = []
        self.has_ended = False

    def publish(self, event: Event) -> None:
        self.events.append(json.dumps(event))
        self.has_ended |= event["type"] == "end"

    def status(self) -> str:
        """The current state of the seats, as JSON. Unlike events, earlier ones are never sent."""
        return ""

    def viewing(self) -> AbstractContextManager[None]:
        """A context that lasts while one viewer is connected."""
        return nullcontext()


class PageServer:
    """A context in which the broadcasts are served, from a thread of its own."""

    def __init__(
        self,
        broadcasts: Collection[Broadcast],
        listener: socket.socket | None = None,
        roots: Sequence[URL] = (),
    ) -> None:
        """`roots` are the server's addresses, and the links start with the first."""
        self._listener = listener or socket.create_server((LOOPBACK, 0))
        roots = roots or [URL(f"http://{LOOPBACK}:{self._listener.getsockname()[1]}")]
        self._root = roots[0]
        self._names = {"localhost", *(root.raw_host for root in roots)}
        # By digest, so that the time which a lookup takes says nothing about a token.
        self._broadcasts = {_digest(broadcast.token): broadcast for broadcast in broadcasts}
        self._is_closing = False
        self._loop = asyncio.new_event_loop()
        self._thread = Thread(target=self._loop.run_forever, name="moot-page", daemon=True)

    def link(self, broadcast: Broadcast) -> str:
        return f"{str(self._root).rstrip('/')}/?token={broadcast.token}"

    def __enter__(self) -> Self:
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._listen(), self._loop).result()
        return self

    async def _listen(self) -> None:
        app = web.Application(middlewares=[self._guard], client_max_size=MAX_REQUEST_BYTES)
        under = "/{prefix:(?:.*/)?}"  # a proxy may keep the path of the links, or strip it
        app.add_routes([web.get(under, self._page), web.get(f"{under}events", self._stream)])
        app.add_routes([web.post(f"{under}act", self._act)])
        app.on_response_prepare.append(_add_headers)
        self._runner = web.AppRunner(
            app, access_log=None, logger=_UNLOGGED, handler_cancellation=True, shutdown_timeout=1
        )
        await self._runner.setup()
        await web.SockSite(self._runner, self._listener).start()

    def __exit__(self, *exception: object) -> None:
        self._is_closing = True
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if not self._is_ours(request):
            raise web.HTTPForbidden(
                text="This page is not served under that name, or to that site."
            )
        self._broadcast(request)
        return await handler(request)

    def _is_ours(self, request: web.Request) -> bool:
        """Checks Host and Origin, since another site can post here or point its name here."""
        origin = request.headers.get("Origin")
        try:
            asked = URL(f"http://{request.headers.get('Host', '')}")
            if asked.raw_host not in self._names:
                ip_address(asked.raw_host or "")  # no other site can point a number here
            return origin is None or _site(URL(origin)) in (_site(asked), _site(self._root))
        except ValueError:
            return False

    def _broadcast(self, request: web.Request) -> Broadcast:
        if broadcast := self._broadcasts.get(_digest(request.query.get("token", ""))):
            return broadcast
        raise web.HTTPForbidden(text="Open the whole link that Moot printed for this run.")

    async def _page(self, request: web.Request) -> web.Response:
        page = document(None, self._broadcast(request).is_hosted)
        return web.Response(text=page, content_type="text/html")

    async def _act(self, request: web.Request) -> web.Response:
        if not (action := self._broadcast(request).action):
            raise web.HTTPForbidden(text="This link can only watch.")
        if request.content_type != "application/json":
            raise web.HTTPUnsupportedMediaType(text="Send JSON.")
        try:
            return web.json_response(await action(await request.read()))
        except ValueError as error:
            raise web.HTTPBadRequest(text=str(error)) from None

    async def _stream(self, request: web.Request) -> web.StreamResponse:
        """Server-sent events, in batches so that a quick run is not held up by its viewers."""
        broadcast, after = self._broadcast(request), request.query.get("after", "0")
        if not (after.isdecimal() and len(after) < 10):
            raise web.HTTPBadRequest(text="`after` is a count of events.")
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        sent, told, beat, ended = int(after), "", monotonic(), False
        with suppress(ConnectionError), broadcast.viewing():
            await response.prepare(request)
            while not ended:
                # The status is read first, so that it is never ahead of the events.
                ended, status = broadcast.has_ended or self._is_closing, broadcast.status()
                batch = broadcast.events[sent:]
                text = f"data: [{','.join(batch)}]\n\n" if batch else ""
                if status != told:
                    text += f"event: status\ndata: {status}\n\n"
                if text or monotonic() > beat + _HEARTBEAT_SECONDS:
                    await response.write((text or "data: []\n\n").encode())
                    sent, told, beat = sent + len(batch), status, monotonic()
                await asyncio.sleep(_BATCH_SECONDS)
        return response


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)


def _site(url: URL) -> tuple[str, str | None, int | None]:
    return url.scheme, url.raw_host, url.port


def _digest(token: str) -> bytes:
    return sha256(ascii(token).encode()).digest()
