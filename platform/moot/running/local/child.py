"""One launched process: the broker, the referee or an agent.

It reads a line of JSON for each dialogue, stays logged in between them, and reports in such lines.
"""

import asyncio
import json
import os
import socket
import sys
from contextlib import AsyncExitStack, ExitStack, closing, suppress
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Any

import uvloop

from moot import registry
from moot.collector import collect_seldom
from moot.errors import MootError
from moot.files.private import signer_from
from moot.running.broker.server import serve
from moot_agents import Note
from moot_agents.core.player import Seat
from moot_agents.hearsay.brief import memory_of
from moot_agents.running.observer import Observer
from moot_agents.storage.journal import Journal
from moot_agents.xmpp.account import Account
from moot_agents.xmpp.agent import Agent
from moot_agents.xmpp.archive import Archive
from moot_agents.xmpp.participant import Engagement, ParticipantBehaviour
from moot_agents.xmpp.quiet import quiet_libraries
from moot_agents.xmpp.referee import RefereeBehaviour
from moot_protocols.acl import Envelope
from moot_protocols.admission import Admission
from moot_protocols.record import Batch, Charter, Record, Sealed
from moot_protocols.sentences import pieces

Orders = dict[str, Any]


def warm_up(protocol_name: str) -> None:
    """Do once, before forking, what every child would otherwise do for itself."""
    quiet_libraries()
    models: list[Any] = [Envelope, Admission, Charter, Batch, Sealed, Record]
    with suppress(MootError):
        protocol = registry.protocol(protocol_name)
        registry.strategies(protocol_name)
        models += protocol.terms, protocol.move, registry.brief_type(protocol_name)
    for model in models:
        model.model_rebuild()


class Reporter(Observer):
    """Writes what happens in this process to the launcher."""

    def __init__(self, channel: socket.socket) -> None:
        self._channel, self._lock = channel, Lock()

    def report(self, event: str, value: object = None) -> None:
        with self._lock, suppress(OSError):
            self._channel.sendall(json.dumps([event, value]).encode() + b"\n")


class RefereeReporter(Reporter):
    """Reports when the agents can join, and each refusal and forfeit."""

    def begin(self, dialogue: object, processes: object) -> None:
        self.report("ready")

    def notice(self, text: str) -> None:
        self.report("notice", text)


class AgentReporter(Reporter):
    """Reports an agent's private notes and, if the run is being watched, how far it has heard."""

    def __init__(self, channel: socket.socket, is_watched: bool) -> None:
        super().__init__(channel)
        self._is_watched = is_watched
        self._notes: list[Note] = []

    def note(self, note: Note) -> None:
        self._notes.append(note)

    def heard(self, count: int) -> None:
        notes, self._notes = self._notes, []
        if notes or self._is_watched:
            written = [[n.after, n.kind, *map(pieces, (n.text, *n.beliefs))] for n in notes]
            self.report("heard", [count, written])


def main(channel: socket.socket, *inherited: socket.socket) -> None:
    collect_seldom()
    try:
        with suppress(asyncio.CancelledError):
            uvloop.run(_work(channel, *inherited))
    except MootError as error:
        Reporter(channel).report("failed", str(error))


async def _work(channel: socket.socket, *inherited: socket.socket) -> None:
    inbox = _inbox(channel)
    orders = await inbox.get()
    reporter = Reporter(channel)
    reporter.report("started", os.getpid())
    if orders["role"] == "broker":
        return await serve(inherited[0], orders["passwords"], Path(orders["folder"]))
    sys.path[:] = orders["path"]
    account = Account(**orders["account"] | {"server": tuple(orders["account"]["server"])})
    async with AsyncExitStack() as session:
        try:
            for home in orders["load"]:
                registry.load_module(home)
            agent = await session.enter_async_context(Agent.for_account(account))
        except MootError as error:
            return reporter.report("cannot start", str(error))
        while True:
            with ExitStack() as cleanup:
                await _take_part(agent, orders, channel, cleanup)
                orders = await inbox.get()
            reporter.report("started", os.getpid())


def _inbox(channel: socket.socket) -> asyncio.Queue[Orders]:
    """The launcher's orders. `null` cancels the calling task, so that its agent logs out."""
    inbox, unread, task = asyncio.Queue[Orders](), bytearray(), asyncio.current_task()
    assert task

    def read() -> None:
        data = b""
        with suppress(ConnectionError):
            data = channel.recv(1 << 20)
        if not data:  # the launcher is gone
            os._exit(0)
        *lines, unread[:] = (unread + data).split(b"\n")
        for orders in map(json.loads, lines):
            inbox.put_nowait(orders) if orders else task.cancel()

    asyncio.get_running_loop().add_reader(channel.fileno(), read)
    channel.setblocking(True)
    return inbox


async def _take_part(
    agent: Agent, orders: Orders, channel: socket.socket, cleanup: ExitStack
) -> None:
    """Referee or play one dialogue to its verdict. A referee goes on answering until `cleanup`."""
    protocol = registry.protocol(orders["terms"]["protocol"])
    terms = protocol.terms.model_validate(orders["terms"])
    admission = Admission.model_validate(orders["admission"])
    signer = signer_from(orders["key"].encode())
    if orders["role"] == "referee":
        reporter: Reporter = RefereeReporter(channel)
        # No local run is resumed after a loss of power, and syncing would double a short one.
        journal = cleanup.enter_context(closing(Journal(orders["journal"], durable=False)))
        archive = Archive(journal, signer, registry.protocol, reporter)
        referee = RefereeBehaviour(archive, partial(archive.open, terms, admission), reporter)
        referee.invites, referee.linger = False, 1e7  # the launcher starts and ends everyone
        referee.journal_is_current = True
        if not orders["study"]:
            referee.on_batch = lambda batch: reporter.report("batch", batch.written())
        agent.add_behaviour(referee)
        cleanup.callback(referee.kill)
        await referee.result()
        reporter.report("closed")
        return
    brief = registry.brief_type(protocol.name).model_validate(orders["brief"])
    strategy = registry.strategy(protocol.name, orders["strategy"])
    memory = None if orders["study"] else memory_of(orders["name"], brief)
    seat = Seat(orders["name"], protocol, terms, brief, strategy, orders["seed"], memory)
    reporter = AgentReporter(channel, not orders["study"])
    engagement = Engagement(seat, admission, reporter)
    player = ParticipantBehaviour(engagement, signer, Path(orders["folder"]), float("inf"))
    agent.add_behaviour(player)
    await player.result()
    reporter.report("done")
