"""Sees a local run through to its verdict, restarting whichever process dies."""

import shutil
import tempfile
from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from threading import Event
from time import monotonic
from typing import Any

from moot.errors import RunFailed
from moot.files.scenario import Scenario
from moot.running.local.processes import CannotStart, Process, Processes
from moot.verdict import Verdict
from moot_agents import Note
from moot_agents.core.narration import Narration
from moot_agents.core.referee_state import RefereeState
from moot_agents.running.observer import Observer
from moot_agents.storage.journal import Journal, JournalError
from moot_protocols.record import Batch, DialogueLog
from moot_protocols.sentences import of_pieces

MAX_STARTS = 10
PARTING_SECONDS = 5
"""How long the agents get, after the verdict, to hear the last moves."""
WAIT_SECONDS = 1.0
"""How long a move is held back for the notes of an agent that has yet to hear it."""


class Supervisor:
    """Starts the processes of one dialogue, and shows their moves and notes in order.

    If `all_or_nothing`, the run fails as soon as an agent is lost, and no journal is kept.
    """

    def __init__(
        self,
        scenario: Scenario,
        processes: Processes,
        everyone: Sequence[Process],
        journal: Path,
        observer: Observer,
        all_or_nothing: bool = False,
    ) -> None:
        self._all_or_nothing = all_or_nothing
        turn_seconds = scenario.terms.settings.turn_seconds
        self._parting_seconds = PARTING_SECONDS + (turn_seconds if all_or_nothing else 0)
        self._processes, self._everyone = processes, everyone
        self._journal, self._observer = journal, observer
        self._protocol = scenario.protocol
        self._narration = Narration(scenario.protocol, scenario.terms, observer)
        self._arrivals: deque[tuple[float, int]] = deque()
        """For each batch not shown yet: when it came, and the length of the log after it."""
        self._heard = dict.fromkeys(scenario.briefs, 0)
        self._repeats_until = dict.fromkeys(scenario.briefs, -1)
        """A restarted agent hears the log again. Its notes up to this move are repeats."""
        self._agents = [process for process in everyone if process.orders["role"] == "agent"]
        self._leave_by = float("inf")
        self._begun = False
        self._held_back: list[Process] = []

    def run(self, stop: Event) -> Verdict:
        try:
            # On a server that is already up, the agents wait until the referee is ready. Several
            # failed logins could get this address banned, and an early request waits for a retry.
            unstarted = [process for process in self._everyone if not process.pid]
            self._held_back = unstarted[1:] if unstarted[0].orders["role"] == "referee" else []
            for process in unstarted:
                if process not in self._held_back:
                    self._processes.start(process)
            while not self._is_over():
                if stop.is_set():
                    raise InterruptedError("the run was stopped")
                for process, event, value in self._processes.events(timeout=0.25):
                    self._handle(process, event, value)
                if self._begin():
                    self._show()
            if self._all_or_nothing and (stuck := [a.label for a in self._agents if not a.done]):
                raise RunFailed(f"{stuck[0]} did not finish hearing the dialogue")
            log = self._log()
        except RunFailed as error:
            if self._all_or_nothing:
                raise
            raise RunFailed(f"{error}{self._keep_journal()}") from None
        self._add(log.batches)
        self._narration.show()
        return Verdict.of(RefereeState(log, lambda name: self._protocol), self._narration.notes)

    def _add(self, batches: Iterable[Batch]) -> None:
        for batch in batches:
            if batch.position == self._narration.length:
                self._narration.add_moves(batch.read(self._protocol), batch.forfeited())
                self._arrivals.append((monotonic(), batch.end))

    def _show(self) -> None:
        heard, arrivals = min(self._heard.values()), self._arrivals
        while arrivals and (arrivals[0][1] <= heard or monotonic() - arrivals[0][0] > WAIT_SECONDS):
            self._narration.show(arrivals.popleft()[1])

    def _is_over(self) -> bool:
        if self._leave_by == float("inf"):
            return False
        return monotonic() > self._leave_by or all(agent.done for agent in self._agents)

    def _begin(self) -> bool:
        if not self._begun and all(process.pid for process in self._everyone):
            self._begun = True
            pids = {process.label: process.pid or 0 for process in self._everyone}
            self._narration.begin(pids)
        return self._begun

    def _handle(self, process: Process, event: str, value: Any) -> None:
        match event:
            case "started":
                process.pid = value
                if process.starts > 1:
                    self._observer.notice(f"{process.label} died, and is restarted (pid {value})")
            case "ready":
                while self._held_back:
                    self._processes.start(self._held_back.pop(0))
            case "batch":
                batch = Batch.model_validate(value)
                if batch.position > self._narration.length:  # stored just before a crash
                    self._add(self._log().batches)
                self._add([batch])
            case "heard":
                name, (count, written) = process.orders["name"], value
                notes = (
                    Note(name, after, kind, of_pieces(text), tuple(map(of_pieces, beliefs)))
                    for after, kind, text, *beliefs in written
                )
                self._heard[name] = max(self._heard[name], count)
                self._narration.add_notes(n for n in notes if n.after > self._repeats_until[name])
            case "notice":
                self._observer.notice(value)
            case "closed":
                self._leave_by = monotonic() + self._parting_seconds
            case "done":
                process.done = True
            case "cannot start":
                raise CannotStart(f"{process.label}: {value}")
            case "failed":
                raise RunFailed(f"{process.label}: {value}")
            case "ended" if not process.done:
                self._restart(process)

    def _restart(self, process: Process) -> None:
        is_agent = process in self._agents
        if process.starts < MAX_STARTS:
            if is_agent:
                self._repeats_until[process.orders["name"]] = self._heard[process.orders["name"]]
            self._processes.start(process)
        elif is_agent and not self._all_or_nothing and process.orders["name"] in self._accepted():
            process.done = True
            self._observer.notice(f"{process.label} died {MAX_STARTS} times, and stays away")
        else:
            raise RunFailed(f"{process.label} died {MAX_STARTS} times")

    def _accepted(self) -> Sequence[str]:
        with suppress(JournalError):
            return list(self._log().acceptances)
        return ()

    def _log(self) -> DialogueLog:
        with closing(Journal(self._journal, create=False)) as journal:
            return journal.log(self._journal.stem)

    def _keep_journal(self) -> str:
        """Move the journal out of the run's folder, if the dialogue had begun."""
        if not (self._narration.length or self._accepted()):
            return ""
        kept = shutil.move(self._journal, tempfile.gettempdir())
        return f"; the journal is kept: see `moot journal {kept}`"
