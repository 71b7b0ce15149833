"""The processes of a local run: started, listened to, restarted, and all ended together."""

import json
import selectors
import socket
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from time import monotonic
from typing import Any

from moot.errors import RunFailed
from moot.running.local.forkserver import Forkserver

_READ_AND_WRITE = selectors.EVENT_READ | selectors.EVENT_WRITE


class CannotStart(RunFailed):
    """A process cannot load its code or log in, so no other dialogue could be played either."""


@dataclass(eq=False)
class Process:
    """The broker, or one party's process for the length of one dialogue."""

    label: str
    orders: dict[str, Any]
    """All that the process is told."""
    inherited: tuple[socket.socket, ...] = ()
    pid: int | None = None
    starts: int = 0
    done: bool = False
    unread: bytearray = field(default_factory=bytearray)
    unsent: bytes = b""

    @property
    def account(self) -> dict[str, Any]:
        """The XMPP account that it logs in to; empty for the broker."""
        return dict(self.orders.get("account", {}))


class Processes:
    """Forks processes, sends them their orders, and reads their reports."""

    def __init__(self, folder: Path, protocol_name: str = "") -> None:
        self._new_forkserver = partial(Forkserver, folder, protocol_name)
        self._forkservers = [self._new_forkserver()]
        self._selector = selectors.DefaultSelector()

    def start(self, process: Process) -> None:
        """Send the orders to the process that is logged in to their account, or to a new one."""
        for key in self._selector.get_map().values():
            if process.account and key.data.account == process.account:
                channel, process.unread = key.fileobj, key.data.unread
                self._selector.unregister(channel)
                break
        else:
            channel, process.unread = self._fork(process), bytearray()
        process.starts += 1
        process.unsent = json.dumps(process.orders).encode() + b"\n"
        self._selector.register(channel, _READ_AND_WRITE, process)

    def _fork(self, process: Process) -> socket.socket:
        if not self._forkservers[-1].is_running:
            self._forkservers.append(self._new_forkserver())
        channel = self._forkservers[-1].fork(*process.inherited)
        channel.setblocking(False)
        return channel

    def remove_temporary_accounts(self, seconds: float) -> None:
        """Tell each process with a temporary account to log out, which removes it, and wait."""
        leaving, due = set(), monotonic() + seconds
        for key in list(self._selector.get_map().values()):
            if key.data.account.get("temporary"):
                leaving.add(key.data)
                key.data.unsent += b"null\n"
                self._selector.modify(key.fileobj, _READ_AND_WRITE, key.data)
        while leaving and (left := due - monotonic()) > 0:
            leaving -= {process for process, event, _ in self.events(left) if event == "ended"}

    def events(self, timeout: float) -> Iterator[tuple[Process, str, Any]]:
        """What the processes have reported, and "ended" for each that is gone."""
        for key, ready in self._selector.select(timeout):
            channel, process = key.fileobj, key.data
            assert isinstance(channel, socket.socket)
            data = b""
            with suppress(ConnectionError):
                if not ready & selectors.EVENT_READ:
                    process.unsent = process.unsent[channel.send(process.unsent) :]
                    if not process.unsent:
                        self._selector.modify(channel, selectors.EVENT_READ, process)
                    continue
                data = channel.recv(1 << 20)
            *lines, process.unread = (process.unread + data).split(b"\n")
            for line in lines:
                yield process, *json.loads(line)
            if not data:
                self._selector.unregister(channel)
                channel.close()
                yield process, "ended", None

    def close(self) -> None:
        for key in list(self._selector.get_map().values()):
            key.fileobj.close()  # type: ignore[union-attr]
        self._selector.close()
        for forkserver in self._forkservers:
            forkserver.close()
