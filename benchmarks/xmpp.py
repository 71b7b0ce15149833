"""Recorded dialogues are replayed through one Prosody, with the shipped configuration and TLS,
and a process for each party. Moot's referee checks, verifies and journals every move. The peer is
a stock SPADE agent that only relays each move to the others, who never wait for it to confirm one.
The clock runs at the referee from the first move to the last, and the best of three waves counts.
Memory is the process's private pages.

"From convening to a verified verdict" is not a replay: default agents that stay logged in are
invited, with key files and a journal, and the clock stops when the last has verified the record.
The peer is an earlier release on the same server. The two take turns, and the median counts.
"""

import gc
import json
import multiprocessing
import random
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import moot
from benchmarks import replaying
from benchmarks.harness import Row, duration
from moot.studies.exchange import pilotti
from tests.servers import prosody

DINNER = Path(__file__).parent.parent / "examples" / "dinner.yaml"
MOOT = replaying.moot_referee, replaying.moot_agent
STOCK = replaying.stock_referee, replaying.stock_agent


@dataclass
class Job:
    label: str
    terms: object
    moves: list
    at_once: int
    waves: int
    folder: Path


def replay(server, roles, verdict, at_once=1, waves=3):
    """The seconds that each wave of dialogues took, the referee's memory after each, and how
    many dialogues of the last wave it held at once and saw finish."""
    context, terms = multiprocessing.get_context("fork"), verdict.dialogue.terms
    ready, results = context.Barrier(len(terms.agents) + 1), context.Queue()
    with tempfile.TemporaryDirectory() as folder:
        label = f"d{random.getrandbits(32)}"
        job = Job(label, terms, list(verdict.moves), at_once, waves, Path(folder))
        parties = [(roles[0], "referee"), *((roles[1], name) for name in terms.agents)]
        processes = [
            context.Process(target=role, args=(job, server.account(user), ready, results))
            for role, user in parties
        ]
        gc.freeze()  # as `moot referee` and `moot agent` do; here for the peer too
        try:
            for process in processes:
                process.start()
            return results.get(timeout=900)
        finally:
            for process in processes:
                process.kill()
                process.join()


def beside_the_relay(server, size, verdict, at_once, target):
    moves = len(verdict.moves) * at_once
    ours, theirs = (moves / min(replay(server, r, verdict, at_once)[0]) for r in (MOOT, STOCK))
    return Row(
        "Refereed, signed, journalled moves",
        "XMPP",
        f"{size}, {moves:,} moves",
        f"{ours:,.0f}/s",
        f"stock SPADE relay {theirs:,.0f}/s",
        f"{target}×",
        ours >= target * theirs,
        ours / theirs,
    )


@contextmanager
def long_lived(server, python, prefix, scenario):
    """Starts a party for each account, and yields a function that has them hold one dialogue."""
    jids = {name: f"{prefix}{name}@localhost" for name in moot.load(scenario).briefs}
    script = Path(__file__).with_name("long_lived.py")
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        parties = []
        for name in ("referee", *jids):
            account = server.account(prefix + name)
            login = {key: getattr(account, key) for key in ("jid", "password", "server", "ca_file")}
            orders = {"name": name, "scenario": str(scenario), "folder": folder, "jids": jids}
            command = python, "-P", script, json.dumps(orders | {"login": login})
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
            parties.append(stack.enter_context(subprocess.Popen(command, **pipes)))
            stack.callback(parties[-1].kill)
        assert all(party.stdout.readline() == "ready\n" for party in parties)

        def hold():
            print(file=parties[0].stdin, flush=True)
            reports = [json.loads(party.stdout.readline()) for party in parties]
            seconds = max(report["ended"] for report in reports) - reports[0]["began"]
            return seconds, sum((Counter(r["work"]) for r in reports), Counter()), reports[0]

        yield hold


def beside_the_release(size, scenario, released, runs):
    def figure(dialogues):
        first, (_, work, last) = dialogues[0][1], dialogues[-1]
        each = {key: (work[key] - first[key]) / runs for key in work}
        counts = (f"{each[key]:.0f} {key}" for key in ("messages", "signatures", "checks", "syncs"))
        seconds = median(seconds for seconds, *_ in dialogues[1:])
        return seconds, (
            f"{duration(seconds)} ({last['moves']} moves in {last['turns']} turns, "
            f"{', '.join(counts)}, {duration(each['cpu'])} of CPU)"
        )

    names = "referee", *moot.load(scenario).briefs
    users = [prefix + name for prefix in ("new-", "old-") for name in names]
    with (
        prosody(users, referees=users) as server,
        long_lived(server, sys.executable, "new-", scenario) as new,
        long_lived(server, released, "old-", scenario) as old,
    ):
        pairs = [(new(), old()) for _ in range(1 + runs)]  # the first pair only warms up
    (ours, our_text), (theirs, their_text) = map(figure, zip(*pairs, strict=True))
    feature, peer = "From convening to a verified verdict", f"the earlier release {their_text}"
    return Row(feature, "XMPP", size, our_text, peer, "1.5×", 1.5 * ours <= theirs, theirs / ours)


class Scales(moot.Observer):
    """Weighs each agent's process at every move, for as long as it lives."""

    most = 0

    def begin(self, dialogue, processes):
        self.pids = [processes[name] for name in dialogue.terms.agents]

    def move(self, dialogue):
        for pid in self.pids if len(dialogue.moves) % 20 == 1 else ():
            try:
                self.most = max(self.most, replaying.unshared_megabytes(pid))
            except OSError:
                continue


def measure(options):
    chance = random.Random(options.seed)
    dinner = moot.run(DINNER)
    pair = moot.run(pilotti(chance, plans=12), strategies="nj", seed=options.seed)
    files = sorted(options.testbed.glob("*.yaml")) if options.testbed else []
    large = chance.choice(files) if files else None
    testbed = large and moot.run(large)
    if options.released:
        yield beside_the_release("a dinner, 3 long-lived agents", DINNER, options.released, 100)
        if large:
            yield beside_the_release("a testbed dialogue, 7 agents", large, options.released, 10)
    users = {"referee", *(n for v in (dinner, pair, testbed) if v for n in v.dialogue.terms.agents)}
    with prosody(users, referees=users) as server:
        if testbed:
            yield beside_the_relay(server, "a testbed dialogue, 7 agents", testbed, 1, 3)
            yield beside_the_relay(server, "10 testbed dialogues at once", testbed, 10, 3)
        yield beside_the_relay(server, "50 dinners at once, 3 agents", dinner, 50, 2)
        if testbed:
            scenario = moot.load(large).written()
            two = moot.run(scenario | {"agents": dict(list(scenario["agents"].items())[:2])})
            yield beside_the_relay(server, "one deliberation, 2 testbed agents", two, 1, 1)
        yield beside_the_relay(server, "one exchange, 2 agents, one move a turn", pair, 1, 1)

        (seconds,), (memory,), finished = replay(server, MOOT, dinner, at_once=1000, waves=1)
        rate = 1000 * len(dinner.moves) / seconds
        figure = f"{finished:,} finished; {rate:,.0f} moves/s, {memory:.0f} MB"
        yield Row(
            "Dialogues open on one referee",
            "XMPP",
            "1,000 dinners",
            figure,
            "",
            "1,000",
            finished == 1000,
        )

        waves = -(-100_000 // (100 * len(dinner.moves)))
        _, memory, _ = replay(server, MOOT, dinner, at_once=100, waves=waves)
        early, late = memory[waves // 5], memory[-1]
        size = f"{waves * 100 * len(dinner.moves):,} moves"
        figure = f"{early:.0f} MB after a fifth, {late:.0f} MB at the end"
        yield Row("Referee's memory", "XMPP", size, figure, "", "flat (5 MB)", late - early < 5)

    moot.run(large or DINNER, xmpp=True, observer=(scales := Scales()))
    size = "a testbed dialogue" if large else "dinner"
    met = 0 < scales.most < 60
    yield Row(
        "A launched agent's own memory", "XMPP", size, f"{scales.most:.0f} MB", "", "60 MB", met
    )
