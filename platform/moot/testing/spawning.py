"""Real processes for integration tests: a broker, or a whole dialogue with seats left vacant."""

import re
import socket
from collections.abc import Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path
from threading import Event

from moot import registry
from moot.errors import RunFailed, UsageError
from moot.files.document import Source
from moot.files.private import signer_from
from moot.files.scenario import Scenario, Seating, Strategies, load
from moot.running.addresses import user_names
from moot.running.broker import HOST
from moot.running.local import orders
from moot.running.local.processes import Processes
from moot.running.local.supervisor import Supervisor
from moot.verdict import Verdict
from moot_agents.running.observer import Observer
from moot_agents.xmpp.account import Account
from moot_agents.xmpp.participant import Engagement, Participant
from moot_protocols.admission import Admission
from moot_protocols.model import unknown
from moot_protocols.record import Record, Signer


class Broker:
    """The embedded XMPP server in a process of its own, on a free port of the loopback address."""

    def __init__(self, users: Sequence[str], folder: Path, protocol_name: str = "") -> None:
        for user in users:
            if not re.fullmatch("[a-z0-9_-]+", user):
                raise UsageError(f'"{user}" is no user name; use a-z, 0-9, "-" and "_"')
        with ExitStack() as cleanup:
            listener = cleanup.enter_context(socket.create_server((HOST, 0)))
            self.processes = cleanup.enter_context(closing(Processes(folder, protocol_name)))
            self.venue = orders.embedded_venue(users, listener, folder)
            self.accounts: Mapping[str, Account] = self.venue.accounts
            """Each user's JID and password, with the server's address and authority."""
            self.pid = self._start()
            self._cleanup = cleanup.pop_all()

    def _start(self) -> int:
        assert self.venue.broker
        self.processes.start(self.venue.broker)
        while True:
            for _, event, value in self.processes.events(timeout=1):
                if event != "started":
                    raise RunFailed(f"the broker did not start: {value or 'it died'}")
                return int(value)

    def close(self) -> None:
        self._cleanup.close()


class Spawned:
    """A dialogue that runs over XMPP while the test goes on. A process that dies is restarted.

    No process is started for an agent in `vacant`: the test takes that seat itself.
    """

    def __init__(
        self,
        scenario: Source | Scenario,
        folder: Path,
        *,
        vacant: str | Collection[str] = (),
        strategies: Strategies = None,
        seed: int = 0,
        observer: Observer | None = None,
    ) -> None:
        self.scenario, self._seed = load(scenario), seed
        self._cast, self._stop = self.scenario.cast(strategies), Event()
        vacant = [vacant] if isinstance(vacant, str) else vacant
        for name in vacant:
            if name not in self._cast:
                raise UsageError(unknown("agent", name, self._cast))
        protocol_name = self.scenario.terms.protocol
        for choice in self._cast.values():
            registry.strategy(protocol_name, choice)
        # A vacant seat may have a class that no other process could import.
        cast = self._cast | dict.fromkeys(vacant, "default")
        self.broker = Broker(orders.users_of(self.scenario), folder, protocol_name)
        with ExitStack() as cleanup:
            cleanup.callback(self.broker.close)
            journal = folder / "test.journal"
            referee, *agents = orders.parties(
                self.scenario, cast, seed, self.broker.venue, journal, ()
            )
            self._agents = dict(zip(self.scenario.briefs, agents, strict=True))
            self.admission = Admission.model_validate(referee.orders["admission"])
            """The conversation's id, and everyone's JID and public key."""
            running = [referee, *(self._agents[name] for name in cast if name not in vacant)]
            supervisor = Supervisor(
                self.scenario, self.broker.processes, running, journal, observer or Observer()
            )
            self._verdict = cleanup.enter_context(ThreadPoolExecutor(1)).submit(
                supervisor.run, self._stop
            )
            self._cleanup = cleanup.pop_all()

    def verdict(self, timeout: float = 60) -> Verdict:
        """Wait for the dialogue to end. In an `async` test, first await your own agents."""
        return self._verdict.result(timeout)

    async def play(self, agent: str) -> Record:
        """Play a vacant seat in this process, and return the record as that agent heard it."""
        async with Participant(self.account(agent), self.signer(agent)) as participant:
            return (await participant.play(self.engagement(agent))).record()

    def account(self, agent: str) -> Account:
        return self.broker.accounts[user_names(self.scenario.briefs)[agent]]

    def signer(self, agent: str) -> Signer:
        return signer_from(self._agents[agent].orders["key"].encode())

    def engagement(self, agent: str) -> Engagement:
        """What a `Participant` needs to play as this agent."""
        seat = Seating.of(self.scenario, self._cast, self._seed).seat(agent)
        return Engagement(seat, self.admission, Observer())

    def close(self) -> None:
        self._stop.set()
        self._cleanup.close()
