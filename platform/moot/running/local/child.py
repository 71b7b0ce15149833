"""One launched process: the broker, the referee or an agent. It reports in lines of JSON."""

import asyncio
import gc
import json
import os
import socket
import sys
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Any

import uvloop

from moot import registry
from moot.errors import MootError
from moot.files.private import signer_from
from moot.running.broker.server import serve
from moot_agents import Note
from moot_agents.core.player import Seat
from moot_agents.journal import Journal
from moot_agents.observer import Observer
from moot_agents.xmpp.account import Account
from moot_agents.xmpp.agent import Agent
from moot_agents.xmpp.archive import Archive
from moot_agents.xmpp.participant import Engagement, Participant
from moot_agents.xmpp.quiet import quiet_libraries
from moot_agents.xmpp.referee import RefereeBehaviour
from moot_protocols.acl import Envelope
from moot_protocols.admission import Admission
from moot_protocols.record import Batch, Charter, Record, Sealed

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
    """Tells the launcher what happens in this process."""

    def __init__(self, channel: socket.socket) -> None:
        self._channel, self._lock = channel, Lock()
        self._notes: list[Note] = []

    def report(self, event: str, value: object = None) -> None:
        with self._lock, suppress(OSError):
            self._channel.sendall(json.dumps([event, value]).encode() + b"\n")

    def notice(self, text: str) -> None:
        self.report("notice", text)


class AgentReporter(Reporter):
    """Also passes on an agent's private notes."""

    def note(self, note: Note) -> None:
        self._notes.append(note)

    def notice(self, text: str) -> None:
        """The launcher has refusals and forfeits from the referee."""

    def heard(self, count: int) -> None:
        notes, self._notes = self._notes, []
        self.report("heard", [count, [asdict(note) for note in notes]])


def main(channel: socket.socket, *inherited: socket.socket) -> None:
    gc.enable()
    with channel.makefile("rb") as lines:
        if not (line := lines.readline()):
            return
    orders = json.loads(line)
    reporter = (AgentReporter if orders["role"] == "agent" else Reporter)(channel)
    reporter.report("started", os.getpid())
    try:
        uvloop.run(_work(orders, reporter, channel, *inherited))
    except MootError as error:
        reporter.report("failed", str(error))


async def _work(
    orders: Orders, reporter: Reporter, channel: socket.socket, *inherited: socket.socket
) -> None:
    # The launcher writes nothing more, so this fires only when it is gone.
    asyncio.get_running_loop().add_reader(channel.fileno(), os._exit, 0)
    channel.setblocking(True)
    if orders["role"] == "broker":
        return await serve(inherited[0], orders["passwords"], Path(orders["folder"]))
    sys.path[:] = orders["path"]
    for home in orders["load"]:
        registry.load_module(home)
    protocol = registry.protocol(orders["terms"]["protocol"])
    terms = protocol.terms.model_validate(orders["terms"])
    admission = Admission.model_validate(orders["admission"])
    account = Account(**orders["account"] | {"server": tuple(orders["account"]["server"])})
    signer = signer_from(orders["key"].encode())
    if orders["role"] == "referee":
        archive = Archive(Journal(orders["journal"]), signer, registry.protocol, reporter)
        behaviour = RefereeBehaviour(archive, partial(archive.open, terms, admission), reporter)
        behaviour.invites, behaviour.linger = False, 1e7  # the launcher starts and ends everyone
        behaviour.journal_is_current = True
        behaviour.on_batch = lambda batch: reporter.report("batch", batch.written())
        async with Agent.for_account(account) as referee:
            reporter.report("logged in")
            referee.add_behaviour(behaviour)
            await behaviour.result()
            reporter.report("closed")
            await behaviour.ended.wait()
    else:
        brief = registry.brief_type(protocol.name).model_validate(orders["brief"])
        strategy = registry.strategy(protocol.name, orders["strategy"])
        seat = Seat(orders["name"], protocol, terms, brief, strategy, orders["seed"])
        async with Participant(account, signer) as participant:
            options = {"folder": Path(orders["folder"]), "patience": float("inf")}
            await participant.play(Engagement(seat, admission, reporter), **options)
    reporter.report("done")
    return None
