"""`moot.run`, `moot.arun` and `moot.judge`."""

from collections.abc import Sequence
from contextlib import closing
from functools import partial
from os import PathLike
from threading import Event

from moot import registry
from moot.errors import UsageError
from moot.files.document import Document, Source
from moot.files.scenario import Feeds, Scenario, Seating, Strategies
from moot.files.scenario import load as load_scenario
from moot.judging.replay import judge_document
from moot.running.in_process import InProcessRun
from moot.verdict import Verdict
from moot_agents.running.observer import Observer


def run(
    scenario: Source | Scenario,
    *,
    strategies: Strategies = None,
    seed: int = 0,
    xmpp: bool = False,
    server: str | None = None,
    ca_file: str | PathLike[str] | None = None,
    load: Sequence[str] = (),
    observer: Observer | None = None,
    feeds: Feeds = None,
) -> Verdict:
    """Let the agents of a scenario talk, and return the verdict.

    `strategies` is one strategy for every agent, or a mapping from agent to strategy. With
    `xmpp=True` each agent and the referee is a process, which talks through the embedded broker
    or through `server` (`HOST:PORT`). `load` names Python files or modules for each to import.
    `feeds` gives some agents a `Feed` each.
    """
    seating, observer = _seating(scenario, strategies, seed, load, feeds), observer or Observer()
    if not xmpp and server is None:
        verdict = InProcessRun(seating.seats(), observer).play()
    else:
        verdict = _launch(seating, strategies, server, ca_file, load, observer, Event())
    verdict.seating = seating
    return verdict


async def arun(
    scenario: Source | Scenario,
    *,
    strategies: Strategies = None,
    seed: int = 0,
    xmpp: bool = False,
    server: str | None = None,
    ca_file: str | PathLike[str] | None = None,
    load: Sequence[str] = (),
    observer: Observer | None = None,
    feeds: Feeds = None,
) -> Verdict:
    """As `run`, without blocking the caller's loop, on which the observer and any `async` strategy
    in this process run. To cancel it is to end the run."""
    import asyncio

    from moot.running.local.threaded import in_thread

    seating = await asyncio.to_thread(_seating, scenario, strategies, seed, load, feeds)
    if not xmpp and server is None:
        verdict = await InProcessRun(seating.seats(), observer or Observer()).aplay()
    else:
        launch = partial(_launch, seating, strategies, server, ca_file, load)
        verdict = await in_thread(launch, observer or Observer())
    verdict.seating = seating
    return verdict


def _seating(
    scenario: Source | Scenario,
    strategies: Strategies,
    seed: int,
    load: Sequence[str],
    feeds: Feeds,
) -> Seating:
    for home in load:
        registry.load_module(home)
    return Seating.of(load_scenario(scenario), strategies, seed, feeds).unattended()


def _launch(
    seating: Seating,
    strategies: Strategies,
    server: str | None,
    ca_file: str | PathLike[str] | None,
    load: Sequence[str],
    observer: Observer,
    stop: Event,
) -> Verdict:
    from moot.running.local.launcher import Launcher

    if seating.is_fed:
        raise UsageError("a feed cannot go to another process; over XMPP, give it to `moot.join`")
    scenario, cast = seating.scenario, seating.scenario.cast(strategies)
    with closing(Launcher(server, ca_file, load)) as launcher:
        return launcher.play(scenario, cast, seating.seed, observer, stop)


def judge(
    dialogue: Source | Document, *, keys: Source | None = None, observer: Observer | None = None
) -> Verdict:
    """Replay a written dialogue or a transcript. An illegal move is the verdict's `refused`.

    With `keys`, a file of public keys, the transcript must be signed by just those.
    """
    signers = None
    if keys is not None:
        from moot.judging.audit import read_keys

        signers = read_keys(keys)
    document = dialogue if isinstance(dialogue, Document) else Document(dialogue)
    return judge_document(document, signers, observer or Observer())
