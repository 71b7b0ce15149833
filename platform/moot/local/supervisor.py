"""Sees a local run through to its verdict, restarting whichever process dies."""

import shutil
import tempfile
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path
from time import monotonic
from typing import Any

from moot.errors import RunFailed
from moot.local.narration import Narration
from moot.local.processes import Process, Processes
from moot.scenario import Scenario
from moot.verdict import Verdict
from moot_agents import Note
from moot_agents.observer import Observer
from moot_agents.runtime.journal import Journal, JournalError, Minutes
from moot_protocols.record import Batch

MAX_STARTS = 10
PARTING_SECONDS = 5
"""How long the agents get, after the verdict, to hear the last moves."""


class Supervisor:
    def __init__(
        self,
        scenario: Scenario,
        processes: Processes,
        everyone: Sequence[Process],
        journal: Path,
        observer: Observer,
    ) -> None:
        self._processes, self._everyone = processes, everyone
        self._journal, self._observer = journal, observer
        self._narration = Narration(scenario.protocol.open(scenario.terms), observer)
        self._agents = [process for process in everyone if process.orders["role"] == "agent"]
        self._leave_by = float("inf")
        self._begun = False

    def run(self) -> Verdict:
        try:
            for process in self._everyone:
                self._processes.start(process)
            while not self._is_over():
                for process, event, value in self._processes.events(timeout=0.25):
                    self._handle(process, event, value)
                if self._begin():
                    self._narration.tell()
            minutes = self._minutes()
        except (RunFailed, JournalError) as error:
            raise RunFailed(f"{error}{self._keep_journal()}") from None
        narration, record = self._narration, minutes.record()
        narration.add_batches(record.batches)
        narration.tell(everything=True)
        dialogue, notes = narration.dialogue, narration.notes
        return Verdict(dialogue, None, None, record.forfeits(), record, True, notes)

    def _is_over(self) -> bool:
        if self._leave_by == float("inf"):
            return False
        # An account registered for this run is removed by its own process, on leaving.
        leaving = [p for p in self._everyone if p.orders.get("account", {}).get("temporary")]
        return monotonic() > self._leave_by or all(p.done for p in (*self._agents, *leaving))

    def _begin(self) -> bool:
        if not self._begun and all(process.pid for process in self._everyone):
            self._begun = True
            pids = {process.label: process.pid or 0 for process in self._everyone}
            self._observer.begin(self._narration.dialogue, pids)
        return self._begun

    def _handle(self, process: Process, event: str, value: Any) -> None:
        match event:
            case "started":
                process.pid = value
                if process.starts > 1:
                    self._observer.notice(f"{process.label} died, and is restarted (pid {value})")
            case "batch":
                batch = Batch.model_validate(value)
                if batch.position > self._narration.length:  # stored just before a crash
                    self._narration.add_batches(self._minutes().batches)
                self._narration.add_batches([batch])
            case "heard":
                notes = (Note(**note | {"beliefs": tuple(note["beliefs"])}) for note in value[1])
                self._narration.add_notes(process.orders["name"], value[0], notes)
            case "notice":
                self._observer.notice(value)
            case "closed":
                self._leave_by = monotonic() + PARTING_SECONDS
            case "done":
                process.done = True
            case "failed":
                raise RunFailed(f"{process.label}: {value}")
            case "ended" if not process.done:
                self._restart(process)

    def _restart(self, process: Process) -> None:
        is_agent = process in self._agents
        if process.starts < MAX_STARTS:
            if is_agent:
                self._narration.restarted(process.orders["name"])
            self._processes.start(process)
        elif is_agent and process.orders["name"] in self._accepted():
            process.done = True
            self._observer.notice(f"{process.label} died {MAX_STARTS} times, and stays away")
        else:
            raise RunFailed(f"{process.label} died {MAX_STARTS} times")

    def _accepted(self) -> Sequence[str]:
        with suppress(JournalError, ValueError):
            return list(self._minutes().acceptances)
        return ()

    def _minutes(self) -> Minutes:
        with closing(Journal(self._journal, create=False)) as journal:
            return journal.minutes(self._journal.stem)

    def _keep_journal(self) -> str:
        """Move the journal out of the run's folder, if the dialogue had begun."""
        if not (self._narration.length or self._accepted()):
            return ""
        for file in self._journal.parent.glob(f"{self._journal.name}*"):
            shutil.move(file, tempfile.gettempdir())
        kept = Path(tempfile.gettempdir(), self._journal.name)
        return f"; the journal is kept: see `moot journal {kept}`"
