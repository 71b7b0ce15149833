"""A referee's open dialogues: those in its journal, its files and its watched folders."""

import asyncio
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from moot.errors import BadFile, MootError
from moot.files.parties import read_terms
from moot_agents.core.referee_state import RefereeState
from moot_agents.running.observer import Observer
from moot_agents.storage.journal import JournalError
from moot_agents.xmpp.account import LinkError
from moot_agents.xmpp.archive import Archive, CannotConvene
from moot_agents.xmpp.channel import Channel
from moot_agents.xmpp.referee import RefereeBehaviour
from moot_protocols import Terms
from moot_protocols.admission import Admission

SCAN_SECONDS = 1.0


class OpenDialogues:
    """Runs a `RefereeBehaviour` for each dialogue of one referee.

    A dialogue's own failure goes to `on_error`. A failure of the journal or the link ends them all.
    """

    journal_is_current = False

    def __init__(
        self,
        agent: Any,
        archive: Archive,
        observer: Observer,
        linger: float,
        on_closed: Callable[[RefereeState], None],
        on_error: Callable[[MootError], None],
    ) -> None:
        self._agent, self._archive, self._observer, self._linger = agent, archive, observer, linger
        self._on_closed, self._on_error = on_closed, on_error
        self.objection: Callable[[RefereeState], str | None] = lambda state: None
        """Why a dialogue must not be held, if there is a reason."""
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._held: dict[str, RefereeBehaviour] = {}
        self._fatal: Exception | None = None
        self._changed = asyncio.Event()

    def resume(self) -> None:
        """Resume every dialogue that the journal has open."""
        assert self._archive.journal
        for id in self._archive.journal.conversations(only_open=True):
            try:
                if id not in self._held:
                    self._hold(self._archive.reopen(id))
            except (MootError, ValueError) as error:
                self._on_error(MootError(f'cannot resume "{id}": {error}'))

    def add(self, source: str, terms: Terms, admission: Admission) -> None:
        """Open a dialogue unless it is running. `source` names its file in a `BadFile`."""
        try:
            if not (held := self._held.get(admission.conversation)):
                self._hold(self._archive.open(terms, admission, self._agent.jid.bare))
            elif held.state.charter.difference(terms, admission):
                raise CannotConvene(f'the dialogue "{admission.conversation}" is on other terms')
        except CannotConvene as error:
            raise BadFile(source, None, str(error)) from None

    async def watch(self, folders: Iterable[Path], is_settled: Callable[[str], bool]) -> None:
        """For ever, open a dialogue for each new file of terms in the folders."""
        seen: dict[Path, int] = {}
        channel = Channel.of(self._agent)
        while not (failure := self._fatal or channel.failure):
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
        raise failure

    async def all_ended(self) -> None:
        """Wait until no dialogue is running, or raise the failure that ends them all."""
        while self._tasks and not self._fatal:
            self._changed.clear()
            await self._changed.wait()
        if self._fatal:
            raise self._fatal

    def _hold(self, state: RefereeState) -> None:
        if objection := self.objection(state):
            raise CannotConvene(objection)
        id = state.admission.conversation
        behaviour = RefereeBehaviour(self._archive, lambda jid: state, self._observer)
        behaviour.state, behaviour.linger = state, self._linger
        behaviour.journal_is_current = self.journal_is_current
        self._agent.add_behaviour(behaviour)
        self._held[id], self._tasks[id] = behaviour, asyncio.create_task(self._follow(id))

    async def _follow(self, id: str) -> None:
        try:
            self._on_closed(await self._held[id].result())
            await self._held[id].ended.wait()
        except (JournalError, LinkError) as error:
            self._fatal = error
        except Exception as error:
            if self._agent.is_alive():
                self._on_error(MootError(f'the dialogue "{id}" failed: {error}'))
        finally:
            del self._held[id], self._tasks[id]
            self._changed.set()


def _scan(folders: Iterable[Path]) -> dict[Path, int]:
    """The YAML and JSON files in the folders, each with its time of modification."""
    found = {}
    for path in (path for folder in folders for path in folder.glob("[!.]*")):
        if path.suffix.lower() in (".yaml", ".yml", ".json"):
            try:
                found[path] = path.stat().st_mtime_ns
            except OSError:
                continue  # removed since the listing
    return found
