"""Serves the page on loopback while a dialogue runs. It can be read, and nothing else."""

import asyncio
import json
import secrets
from contextlib import suppress
from threading import Thread
from typing import Self

from aiohttp import web
from aiohttp.typedefs import Handler

from moot.display.page import document
from moot.display.page.recorder import Event

_BATCH_SECONDS = 0.05
_HEADERS = {"Cache-Control": "no-store", "Referrer-Policy": "no-referrer"}


class LivePage:
    """A context in which `url` shows every event given to `publish`, to viewers early or late."""

    def __init__(self) -> None:
        self._token = secrets.token_urlsafe(24)
        self._events: list[str] = []
        self._ended = False
        self._loop = asyncio.new_event_loop()
        self._thread = Thread(target=self._loop.run_forever, name="moot-page", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        port = asyncio.run_coroutine_threadsafe(self._listen(), self._loop).result()
        self.url = f"http://127.0.0.1:{port}/?token={self._token}"
        return self

    async def _listen(self) -> int:
        app = web.Application(middlewares=[self._guard])
        app.add_routes([web.get("/", self._page), web.get("/events", self._stream)])
        self._runner = web.AppRunner(
            app, access_log=None, handler_cancellation=True, shutdown_timeout=1
        )
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        return int(self._runner.addresses[0][1])

    def __exit__(self, *exception: object) -> None:
        self._ended = True
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def publish(self, event: Event) -> None:
        self._events.append(json.dumps(event))
        self._ended |= event["type"] == "end"

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if not secrets.compare_digest(ascii(request.query.get("token")), ascii(self._token)):
            raise web.HTTPForbidden(text="Open the whole address that `moot run --watch` printed.")
        return await handler(request)

    async def _page(self, request: web.Request) -> web.Response:
        return web.Response(text=document(None), content_type="text/html", headers=_HEADERS)

    async def _stream(self, request: web.Request) -> web.StreamResponse:
        """Server-sent events, in batches so that a quick run is not held up by its viewers."""
        response = web.StreamResponse(headers=_HEADERS | {"Content-Type": "text/event-stream"})
        sent, ended = 0, False
        with suppress(ConnectionError):
            await response.prepare(request)
            while not ended:
                ended, batch = self._ended, self._events[sent:]
                sent += len(batch)
                if batch:
                    await response.write(f"data: [{','.join(batch)}]\n\n".encode())
                await asyncio.sleep(_BATCH_SECONDS)
        return response
