"""Real servers and processes for the runtime's tests."""

import asyncio
import json
import os
import subprocess
import sys
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import moot
from moot import registry
from moot.running.addresses import user_names
from moot_agents.core.player import Seat
from moot_agents.xmpp.account import Account
from moot_agents.xmpp.agent import Agent
from moot_agents.xmpp.archive import Archive
from moot_agents.xmpp.channel import Channel
from moot_agents.xmpp.participant import Engagement
from moot_agents.xmpp.referee import RefereeBehaviour
from moot_protocols.acl import Accept, Envelope, Join, Log, Offer, Turn
from moot_protocols.admission import Admission
from moot_protocols.record import Acceptance, Batch, Sealed, Signer, opening_hash

ROOT = Path(__file__).parents[2]
DINNER = ROOT / "examples" / "dinner.yaml"
STRATEGIES = Path(__file__).with_name("strategies.py")
USERS = ("referee", "ann", "ben", "cleo", "eve")
PATIENCE = 60


def start(*arguments, **options):
    command = [sys.executable, "-m", "moot", *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen(command, **pipes | options)


def finish(process):
    try:
        out, err = process.communicate(timeout=PATIENCE)
    finally:
        process.kill()
    return subprocess.CompletedProcess(process.args, process.returncode, out, err)


def command(*arguments, **options):
    return finish(start(*arguments, **options))


def is_running(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


class EmbeddedBroker:
    def __init__(self, users, folder):
        self._users, self._folder, self.address = users, folder, ("127.0.0.1", 0)
        self.ca_file = str(folder / "ca.pem")

    def start(self):
        options = "--port", self.address[1], "--folder", self._folder
        self._process = start("broker", *self._users, *options, stderr=None)
        self.pid = self._process.pid
        self.address = "127.0.0.1", int(self._process.stdout.readline().rpartition(":")[2])

    def kill(self):
        self._process.kill()
        self._process.communicate()

    def password(self, user):
        return (self._folder / f"{user}.password").read_text().strip()

    def account(self, user):
        return Account(f"{user}@localhost", self.password(user), self.address, self.ca_file)


@contextmanager
def embedded(users, folder):
    broker = EmbeddedBroker(users, folder)
    broker.start()
    try:
        yield broker
    finally:
        broker.kill()


def log_in(server, user):
    """The options and the environment with which a command logs in."""
    options = "--server", "{}:{}".format(*server.address), "--ca-file", server.ca_file
    return options, os.environ | {"MOOT_PASSWORD": server.password(user)}


def dinner(**settings):
    return moot.load(moot.load(DINNER).written() | {"settings": settings})


def admission_for(scenario, conversation, **more):
    jids = {name: f"{user}@localhost" for name, user in user_names(scenario.briefs).items()}
    return Admission(conversation=conversation, referee="referee@localhost", jids=jids, **more)


def engagement(scenario, admission, name, strategy="default", seed=0, observer=None):
    chosen = registry.strategy(scenario.terms.protocol, strategy)
    seat = Seat(name, scenario.protocol, scenario.terms, scenario.briefs[name], chosen, seed)
    return Engagement(seat, admission, observer or moot.Observer())


def moves_of(verdict):
    return [move.written() for move in verdict.moves]


class Referee(Agent):
    """An agent with one archive for all the dialogues that a test convenes."""

    def __init__(self, account, journal, signer):
        super().__init__(account.jid, account.password)
        self.account, self.journal, self.signer = account, journal, signer
        self.archive = Archive(journal, signer, registry.protocol)

    async def setup(self):
        self.channel = Channel.of(self)
        self.archive.serve(self.channel)

    def convene(self, terms, admission, observer=None):
        """The dialogue's behaviour, whose `result()` is the closed `RefereeState`."""
        dialogue = partial(self.archive.open, terms, admission)
        behaviour = RefereeBehaviour(self.archive, dialogue, observer or moot.Observer())
        self.add_behaviour(behaviour)
        return behaviour


class Puppet:
    """An account that sends whatever a test tells it to."""

    def __init__(self, account, conversation, protocol="deliberation"):
        self.name, self.conversation = account.jid.partition("@")[0], conversation
        self.protocol, self.signer = protocol, Signer()
        self.inbox = asyncio.Queue()
        self.agent = Agent.for_account(account)
        self.length, self.head = 0, None

    async def __aenter__(self):
        await self.agent.start()
        self.channel = Channel.of(self.agent)
        self.channel.routes[self.conversation] = self.inbox.put_nowait
        return self

    async def __aexit__(self, *exception):
        await self.agent.stop()

    def send_text(self, body, to="referee@localhost"):
        self.channel.send(to, "inform", self.conversation, body)

    def send(self, content, **fields):
        self.send_text(
            Envelope(version=1, protocol=self.protocol, content=content, **fields).body()
        )

    async def expect(self, kind):
        async with asyncio.timeout(PATIENCE):
            while True:
                content = Envelope.read((await self.inbox.get()).body).content
                if isinstance(content, Log):
                    self._follow(content)
                if isinstance(content, kind):
                    return content

    def _follow(self, log):
        if log.acceptances and self.head is None:
            agents = json.loads(self.charter)["terms"]["agents"]
            self.head = opening_hash(self.charter, agents, log.acceptances)
        for batch in log.batches:
            if batch.position == self.length:
                self.length, self.head = batch.end, batch.head()

    async def join(self):
        self.send(Join())
        self.charter = (await self.expect(Offer)).charter
        self.send(Accept(acceptance=Acceptance.of(self.charter, self.name, self.signer)))

    async def wait_for_turn(self, name=None):
        while True:
            log = await self.expect(Log)
            if log.turn == (name or self.name) and log.length == self.length:
                return log

    def turn(self, *moves, signer=None, **fields):
        texts = [m if isinstance(m, str) else json.dumps({"by": self.name} | m) for m in moves]
        sealed = tuple(Sealed(salt=os.urandom(16).hex(), text=text) for text in texts)
        place = {"by": self.name, "position": self.length, "after": self.head} | fields
        return Turn(batch=Batch.signed(signer or self.signer, moves=sealed, **place))
