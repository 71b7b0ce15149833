"""Runs a scenario over XMPP, with one process for the broker, the referee and each agent."""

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
from moot.running.broker import HOST
from moot.running.local.processes import Processes
from moot.verdict import Verdict
from moot_agents.observer import Observer


def launch(
    scenario: Scenario,
    cast: Mapping[str, StrategyChoice],
    seed: int,
    observer: Observer,
    stop: Event,
    server: str | None,
    ca_file: str | os.PathLike[str] | None,
    load: Sequence[str],
) -> Verdict:
    if not hasattr(os, "fork"):
        raise UsageError("this system cannot fork agent processes; use --in-process, or WSL")
    with ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="moot-")))
        processes = cleanup.enter_context(closing(Processes(folder, scenario.terms.protocol)))
        from moot.running.local import orders  # while the forkserver imports SPADE
        from moot.running.local.supervisor import Supervisor

        users = orders.users_of(scenario)
        if server is None:
            # Bound here, so that the port is the same after a restart and nobody waits for it.
            listener = cleanup.enter_context(socket.create_server((HOST, 0), backlog=512))
            venue = orders.embedded_venue(users, listener, folder)
        else:
            venue = orders.outside_venue(users, server, os.fspath(ca_file) if ca_file else None)
        journal = folder / f"moot-{secrets.token_hex(6)}.journal"
        parties = orders.parties(scenario, cast, seed, venue, journal, load)
        everyone = [venue.broker, *parties] if venue.broker else parties
        return Supervisor(scenario, processes, everyone, journal, observer).run(stop)
