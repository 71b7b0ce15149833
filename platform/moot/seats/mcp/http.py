"""Several seats of one dialogue, each at an address of its own on loopback."""

import asyncio
import secrets
import socket
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, AsyncExitStack, nullcontext, suppress
from typing import Any

import uvicorn
from starlette.applications import Starlette

from moot.seats.mcp.server import WAIT, server_for
from moot.seats.mcp.session import Session
from moot.verdict import Verdict

LOOPBACK = "127.0.0.1"
FAREWELL = 4 * WAIT
"""The seconds for which a client can still fetch the verdict."""


class _Server(uvicorn.Server):
    def capture_signals(self) -> AbstractContextManager[None]:  # type: ignore[override]
        return nullcontext()  # a signal cancels the whole command


async def serve(
    sessions: Sequence[Session], announce: Callable[[dict[str, str]], None], starts_now: bool
) -> Verdict | None:
    """Serve until every client has the verdict. `announce` is given each seat's address, which
    is its only password. Unless it `starts_now`, the dialogue waits for every client."""
    routes: list[Any] = []
    urls = {}
    async with AsyncExitStack() as stack:
        listener = stack.enter_context(socket.create_server((LOOPBACK, 0)))
        for session in sessions:
            server, path = server_for(session), f"/{secrets.token_urlsafe()}/mcp"
            # Given this host, the SDK refuses any other Host or Origin, such as a web page's.
            routes += server.streamable_http_app(
                streamable_http_path=path, json_response=True, stateless_http=True, host=LOOPBACK
            ).routes
            await stack.enter_async_context(server.session_manager.run())
            urls[session.name] = f"http://{LOOPBACK}:{listener.getsockname()[1]}{path}"
            if starts_now:
                session.start()
        config = uvicorn.Config(
            Starlette(routes=routes), lifespan="off", log_config=None, timeout_graceful_shutdown=1
        )
        http = _Server(config)
        serving = asyncio.create_task(http.serve([listener]))
        try:
            announce(urls)
            await sessions[0].is_over.wait()
            with suppress(TimeoutError):
                async with asyncio.timeout(FAREWELL):
                    for session in sessions:
                        await session.has_heard_the_end.wait()
        finally:
            http.should_exit = True
            await serving
    return await sessions[0].close()
