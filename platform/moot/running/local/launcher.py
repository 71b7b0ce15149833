"""Runs scenarios over XMPP, with one process for the broker, the referee and each agent."""

import os
import secrets
import socket
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from threading import Event

from moot.errors import UsageError
from moot.files.scenario import Scenario, StrategyChoice
from moot.running.addresses import PASSWORD_VARIABLE, REFEREE, user_names
from moot.running.broker import HOST
from moot.running.local.processes import Processes
from moot.verdict import Verdict
from moot_agents.running.observer import Observer
from moot_protocols.limits import MAX_AGENTS

LOGOUT_SECONDS = 5


class Launcher:
    """Plays dialogues one after another on the same processes. Close it to end them."""

    def __init__(
        self,
        server: str | None,
        ca_file: str | os.PathLike[str] | None,
        load: Sequence[str],
        for_study: bool = False,
    ) -> None:
        """In a study the accounts are `agent-1` and so on, so that the same processes serve agents
        of any name, unless each agent has its own. A dialogue that loses an agent fails at once."""
        self._server, self._load, self._for_study = server, load, for_study
        self._ca_file = os.fspath(ca_file) if ca_file else None
        has_own_accounts = server is not None and os.environ.get(PASSWORD_VARIABLE)
        is_numbered = for_study and not has_own_accounts
        self._numbered = [f"agent-{n + 1}" for n in range(MAX_AGENTS)] if is_numbered else []
        self._cleanup: ExitStack | None = None

    def play(
        self,
        scenario: Scenario,
        cast: Mapping[str, StrategyChoice],
        seed: int,
        observer: Observer,
        stop: Event,
    ) -> Verdict:
        users = dict(zip(scenario.briefs, self._numbered, strict=False))
        users = users or user_names(scenario.briefs)
        is_reusable = False
        try:
            self._prepare(scenario.terms.protocol, [REFEREE, *(self._numbered or users.values())])
            from moot.running.local.orders import parties
            from moot.running.local.supervisor import Supervisor

            journal = self._folder / f"moot-{secrets.token_hex(6)}.journal"
            referee, *agents = parties(
                scenario, cast, seed, self._venue, journal, self._load, users, self._for_study
            )
            everyone = [*filter(None, [self._venue.broker]), referee, *agents]
            verdict = Supervisor(
                scenario, self._processes, everyone, journal, observer, self._for_study
            ).run(stop)
            journal.unlink()
            # After a fault a strategy's thread may still be running, and would slow the rest.
            is_reusable = verdict.ok and all(agent.done for agent in agents)
            return verdict
        finally:
            if not is_reusable:
                self.close()

    def close(self) -> None:
        cleanup, self._cleanup = self._cleanup, None
        if cleanup:
            cleanup.close()

    def _prepare(self, protocol_name: str, users: Sequence[str]) -> None:
        """Set up a folder, a forkserver and these accounts, unless the last dialogue's will do."""
        if self._cleanup and self._venue.accounts.keys() >= set(users):
            return
        if not hasattr(os, "fork"):
            raise UsageError("this system cannot fork agent processes; use --in-process, or WSL")
        self.close()
        cleanup = self._cleanup = ExitStack()
        self._folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="moot-")))
        self._processes = cleanup.enter_context(closing(Processes(self._folder, protocol_name)))
        cleanup.callback(self._processes.remove_temporary_accounts, LOGOUT_SECONDS)
        from moot.running.local import orders  # while the forkserver imports SPADE

        if self._server is None:
            # Bound here, so that the port is the same after a restart and nobody waits for it.
            listener = cleanup.enter_context(socket.create_server((HOST, 0), backlog=512))
            self._venue: orders.Venue = orders.embedded_venue(users, listener, self._folder)
        else:
            self._venue = orders.outside_venue(users, self._server, self._ca_file)
