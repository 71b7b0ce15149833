"""A referee's list of dialogues: those in its journal, its files and its watched folders."""

import asyncio
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from moot.errors import BadFile, MootError
from moot.hosts.files import read_terms
from moot_agents.runtime.journal import Minutes
from moot_agents.runtime.referee import CannotConvene, Referee
from moot_protocols import Terms
from moot_protocols.admission import Admission

SCAN_SECONDS = 1.0


class Docket:
    def __init__(
        self,
        referee: Referee,
        on_closed: Callable[[str, Minutes], None],
        on_error: Callable[[MootError], None],
    ) -> None:
        self._referee, self._on_closed, self._on_error = referee, on_closed, on_error
        self._open: set[str] = set()
        self._staying: set[tuple[str, str]] = set()
        """The agents, by conversation and JID, that may still lack their verdict."""
        self._watching = False
        self._changed = asyncio.Event()
        referee.on_leave = self._note_leaving

    def resume(self) -> None:
        """Take up every dialogue that the journal has open."""
        for id in self._referee.journal.conversations(only_open=True):
            try:
                self._follow(id, self._referee.reconvene(id))
            except (CannotConvene, MootError, ValueError) as error:
                self._on_error(MootError(f'cannot resume "{id}": {error}'))

    def add(self, source: str, terms: Terms, admission: Admission) -> None:
        try:
            self._follow(admission.conversation, self._referee.convene(terms, admission))
        except CannotConvene as error:
            raise BadFile(source, None, str(error)) from None
        if not self._watching:
            self._staying.update((admission.conversation, j) for j in admission.jids.values())

    async def watch(self, folders: Iterable[Path], is_settled: Callable[[str], bool]) -> None:
        """For ever, open a dialogue for each new file of terms in the folders."""
        self._watching = True
        seen: dict[Path, int] = {}
        while True:
            found = await asyncio.to_thread(_scan, folders)
            for path in sorted(path for path in found if seen.get(path) != found[path]):
                try:
                    terms, admission = await asyncio.to_thread(read_terms, path)
                    if not is_settled(admission.conversation):
                        self.add(str(path), terms, admission)
                except MootError as error:
                    self._on_error(error)
                except Exception as error:  # no file may end the other dialogues
                    self._on_error(BadFile(str(path), None, repr(error)))
            seen = found
            await asyncio.sleep(SCAN_SECONDS)

    async def all_closed(self) -> None:
        await self._until(lambda: not self._open)

    async def all_left(self) -> None:
        await self._until(lambda: not self._staying)

    async def _until(self, condition: Callable[[], bool]) -> None:
        while not condition():
            self._changed.clear()
            await self._changed.wait()

    def _follow(self, id: str, closed: "asyncio.Future[Minutes]") -> None:
        if id not in self._open:
            self._open.add(id)
            closed.add_done_callback(partial(self._note_closing, id))

    def _note_closing(self, id: str, closed: "asyncio.Future[Minutes]") -> None:
        self._open.discard(id)
        self._changed.set()
        if closed.cancelled():
            return
        try:
            self._on_closed(id, closed.result())
        except Exception as error:  # one dialogue's failure leaves the others running
            self._on_error(MootError(f'the dialogue "{id}" failed: {error}'))

    def _note_leaving(self, id: str, jid: str) -> None:
        self._staying.discard((id, jid))
        self._changed.set()


def _scan(folders: Iterable[Path]) -> dict[Path, int]:
    found = {}
    for path in (path for folder in folders for path in folder.glob("[!.]*")):
        if path.suffix.lower() in (".yaml", ".yml", ".json"):
            try:
                found[path] = path.stat().st_mtime_ns
            except OSError:
                continue  # removed since the listing
    return found
