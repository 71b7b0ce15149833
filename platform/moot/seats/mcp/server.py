"""A session's tools, served over standard input and output by the official SDK."""

import asyncio
import sys
from collections import defaultdict
from collections.abc import Mapping
from contextlib import redirect_stdout, suppress
from importlib.metadata import version
from threading import Thread
from typing import Any

from anyio import AsyncFile
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from moot.seats.mcp.session import Session
from moot.seats.schemas import any_of, array, outline
from moot.seats.turn import Refused
from moot.verdict import Verdict
from moot_protocols import Protocol
from moot_protocols.model import unknown

WAIT = 45
"""Seconds. Many clients give up on a call after 60."""

INSTRUCTIONS = """\
You hold one seat in a refereed dialogue. Call get_state once. Then, until a result ends in \
FINISHED: on YOUR TURN call take_turn, and on NOT YOUR TURN call wait_for_turn."""


def tools_for(protocol: Protocol) -> list[types.Tool]:
    """The schemas keep to what every client takes: no `$ref`, tuple or `anyOf` at the top."""
    text, shapes = outline(None), defaultdict(list)
    for act in protocol.acts:
        for name in (*act.fields, *act.kinds) if act.kinds else (*act.fields, *act.optional):
            shapes[name].append(outline(act.kinds.get(name)))
    fields = {"act": text} | {name: any_of(each) for name, each in shapes.items()}
    fields["say"] = text | {"description": "A remark for all who hear the move."}
    move = {"type": "object", "properties": fields, "required": ["act"]}
    keep = {"type": "boolean", "description": "Do not end the turn yet."}
    return [
        _tool("get_state", "Start here. Gives the rules, your brief and all moves so far.", {}),
        _tool(
            "take_turn",
            "Plays all your moves in order, ends your turn, and waits for your next. Each move is "
            "an act and its fields; no moves is a pass. If one is illegal, none is played.",
            {"moves": array(move), "keep_turn": keep},
            {"required": ["moves"]},
        ),
        _tool(
            "wait_for_turn",
            f"Waits up to {WAIT} s for your turn or the end, and gives the new moves.",
            {"seconds": {"type": "number"}},
        ),
        _tool("list_moves", "Spells out the open moves, or those of one act.", {"act": text}),
        _tool("make_move", "Plays one move and keeps the turn. Prefer take_turn.", fields, move),
    ]


def _tool(
    name: str, description: str, properties: Mapping[str, Any], more: Mapping[str, Any] = {}
) -> types.Tool:
    schema = {"type": "object", "properties": properties, **more}
    hints = types.ToolAnnotations(read_only_hint=name not in ("take_turn", "make_move"))
    return types.Tool(name=name, description=description, input_schema=schema, annotations=hints)


async def _call(session: Session, name: str, arguments: Mapping[str, Any]) -> str:
    match name:
        case "get_state":
            return await session.get_state(WAIT)
        case "list_moves":
            return await session.list_moves(arguments.get("act") or None, WAIT)
        case "make_move":
            return await session.take_turn([arguments], True, WAIT)
        case "take_turn":
            moves, keeps_turn = arguments.get("moves"), arguments.get("keep_turn") or False
            if not (isinstance(moves, list) and all(isinstance(move, dict) for move in moves)):
                raise Refused('"moves" should be a list of objects, each with an "act"')
            if extra := arguments.keys() - {"moves", "keep_turn"}:
                raise Refused(unknown("key", min(extra), ["moves", "keep_turn"]))
            if not isinstance(keeps_turn, bool):
                raise Refused('"keep_turn" should be true or false')
            return await session.take_turn(moves, keeps_turn, WAIT)
        case "wait_for_turn":
            seconds = WAIT if arguments.get("seconds") is None else arguments["seconds"]
            if not (isinstance(seconds, int | float) and seconds >= 0):
                raise Refused(f'"seconds" should be a number from 0 to {WAIT}')
            return await session.wait_for_turn(min(seconds, WAIT))
    raise Refused(unknown("tool", name, [t.name for t in tools_for(session.dialogue.protocol)]))


def server_for(session: Session) -> Server[Any]:
    """The tools, for any transport."""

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
