"""A session's tools, served over standard input and output by the official SDK."""

import asyncio
import sys
from collections.abc import Mapping
from contextlib import redirect_stdout, suppress
from importlib.metadata import version
from threading import Thread
from typing import Any

from anyio import AsyncFile
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from moot.seats.briefing import DATA_RULE
from moot.seats.mcp.session import Session
from moot.seats.turn import Refused
from moot.verdict import Verdict
from moot_protocols import Protocol
from moot_protocols.model import unknown

WAIT, MAX_WAIT = 20, 45
"""Seconds. Many clients give up on a call after 60."""

INSTRUCTIONS = f"""\
You hold one seat in a refereed dialogue with other agents. Call get_state first, for the rules \
and your private brief. Then, until a result ends in FINISHED: on YOUR TURN call make_move, with \
list_moves for what is open; on NOT YOUR TURN call wait_for_turn. {DATA_RULE}"""


def tools_for(protocol: Protocol) -> list[types.Tool]:
    act = {"type": "string", "enum": list(protocol.act_named)}
    move = protocol.move.model_json_schema()
    fields = {name: schema for name, schema in move["properties"].items() if name != "by"}
    for name, schema in fields.items():
        takers = [each.name for each in protocol.acts if name in (*each.fields, *each.optional)]
        schema["description"] = schema.get("description", "") + (
            f" For: {', '.join(takers)}." if takers else ""
        )
    seconds = {"type": "number", "minimum": 0, "maximum": MAX_WAIT, "default": WAIT}
    return [
        _tool(
            "get_state",
            "Start here. Gives the rules, how to play well, your private brief, every move so far, "
            "how things stand, and whose turn it is. The first call of any tool takes the seat.",
            {},
        ),
        _tool(
            "list_moves",
            "On your turn, lists open moves with the arguments to give make_move for each.",
            {"act": act | {"description": "List only this act's moves, and more of them."}},
        ),
        _tool(
            "make_move",
            "Makes one move: give act, and just the fields that it takes. An illegal move is "
            "refused with the reason, and costs nothing. A legal one cannot be undone. If it ends "
            f"your turn, this waits up to {WAIT} s for the others. Returns the new moves, and "
            "whether it is your turn.",
            fields | {"act": act},
            {"required": ["act"]} | {key: move[key] for key in move.keys() & {"$defs"}},
        ),
        _tool(
            "wait_for_turn",
            "Waits until it is your turn or the dialogue ends, and returns the moves that you have "
            "not seen. If time runs out first it says NOT YOUR TURN: call it again.",
            {"seconds": seconds | {"description": "The longest to wait."}},
        ),
    ]


def _tool(
    name: str, description: str, properties: Mapping[str, Any], more: Mapping[str, Any] = {}
) -> types.Tool:
    schema = {"type": "object", "properties": properties, **more}
    hints = types.ToolAnnotations(read_only_hint=name != "make_move")
    return types.Tool(name=name, description=description, input_schema=schema, annotations=hints)


async def _call(session: Session, name: str, arguments: Mapping[str, Any]) -> str:
    match name:
        case "get_state":
            return await session.get_state(WAIT)
        case "list_moves":
            return await session.list_moves(arguments.get("act") or None, WAIT)
        case "make_move":
            return await session.make_move(arguments, WAIT)
        case "wait_for_turn":
            seconds = WAIT if arguments.get("seconds") is None else arguments["seconds"]
            if not (isinstance(seconds, int | float) and seconds >= 0):
                raise Refused(f'"seconds" should be a number from 0 to {MAX_WAIT}')
            return await session.wait_for_turn(min(seconds, MAX_WAIT))
    raise Refused(unknown("tool", name, [t.name for t in tools_for(session.dialogue.protocol)]))


def server_for(session: Session) -> Server[Any]:
    """The four tools, for any transport."""

    async def list_tools(context: object, params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=tools_for(session.dialogue.protocol))

    async def call_tool(context: object, call: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            text, is_error = await _call(session, call.name, call.arguments or {}), False
        except Refused as refusal:
            text, is_error = str(refusal), True
        return types.CallToolResult(content=[types.TextContent(text=text)], is_error=is_error)

    return Server(
        "moot",
        version=version("moot"),
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


class _Input(AsyncFile[str]):
    """Standard input. The SDK's own reader cannot be cancelled, so a signal would not end it."""

    def __init__(self) -> None:
        # Not `sys.stdin` itself: Python aborts at exit if a thread is still reading that.
        descriptor = sys.stdin.fileno()
        super().__init__(open(descriptor, encoding="utf-8", errors="replace", closefd=False))  # noqa: SIM115
        self._lines: asyncio.Queue[str] = asyncio.Queue()
        Thread(target=self._read, args=(asyncio.get_running_loop(),), daemon=True).start()

    def _read(self, loop: asyncio.AbstractEventLoop) -> None:
        with suppress(RuntimeError):  # the loop has closed in the meantime
            with suppress(OSError):
                for line in self.wrapped:
                    loop.call_soon_threadsafe(self._lines.put_nowait, line)
            loop.call_soon_threadsafe(self._lines.put_nowait, "")

    async def readline(self) -> str:
        return await self._lines.get()


async def serve(session: Session) -> Verdict | None:
    """Serve until the client leaves. Returns the verdict, or None if no tool was called."""
    server = server_for(session)
    async with stdio_server(_Input()) as (reader, writer):
        # The SDK redirects descriptor 1, but buffered prints would be flushed after it is restored.
        with redirect_stdout(sys.stderr):
            await server.run(reader, writer, server.create_initialization_options())
    return await session.close()
