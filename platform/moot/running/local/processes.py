"""The processes of a local run: started, listened to, restarted, and all ended together."""

import json
import selectors
import socket
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from moot.running.local.forkserver import Forkserver


@dataclass(eq=False)
class Process:
    """One party of a local run, with the orders that start it."""

    label: str
    orders: dict[str, Any]
    """All that the process is told."""
    inherited: tuple[socket.socket, ...] = ()
    pid: int | None = None
    starts: int = 0
    done: bool = False
    unread: bytearray = field(default_factory=bytearray)
    unsent: bytes = b""


class Processes:
    """All the parties of a local run."""

    def __init__(self, folder: Path, protocol_name: str = "") -> None:
        self._new_forkserver = partial(Forkserver, folder, protocol_name)
        self._forkservers = [self._new_forkserver()]
        self._selector = selectors.DefaultSelector()

    def start(self, process: Process) -> None:
        if not self._forkservers[-1].is_running:
            self._forkservers.append(self._new_forkserver())
        channel = self._forkservers[-1].fork(*process.inherited)
        channel.setblocking(False)
        process.starts += 1
        process.unread.clear()
        process.unsent = json.dumps(process.orders).encode() + b"\n"
        self._selector.register(channel, selectors.EVENT_READ | selectors.EVENT_WRITE, process)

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
