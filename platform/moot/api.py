"""`moot.run` and `moot.judge`."""

import gc
from collections.abc import Sequence
from os import PathLike

from moot import registry
from moot.document import Document, Source
from moot.in_process import InProcessRun
from moot.judging import judge_document
from moot.scenario import Scenario, Strategies
from moot.scenario import load as load_scenario
from moot.verdict import Seating, Verdict
from moot_agents.observer import Observer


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
) -> Verdict:
    """Let the agents of a scenario talk, and return the verdict.

    `strategies` is one strategy for every agent, or a mapping from agent to strategy. With
    `xmpp=True` each agent and the referee is a process, which talks through the embedded broker
    or through `server` (`HOST:PORT`). `load` names Python files or modules for each to import.
    """
    for home in load:
        registry.load_module(home)
    scenario = load_scenario(scenario)
    seating = Seating.of(scenario, strategies, seed)
    observer = observer or Observer()
    if not xmpp and server is None:
        verdict = InProcessRun(scenario, seating.cast, seed, observer).play()
    else:
        from moot.local.launcher import launch

        cast = scenario.cast(strategies)
        verdict = launch(scenario, cast, seed, observer, server=server, ca_file=ca_file, load=load)
    verdict.seating = seating
    return verdict


def judge(
    dialogue: Source | Document, *, keys: Source | None = None, observer: Observer | None = None
) -> Verdict:
    """Replay a written dialogue or a transcript. An illegal move is the verdict's `refused`.

    With `keys`, a file of public keys, the transcript must be signed by just those.
    """
    signers = None
    if keys is not None:
        from moot.audit import read_keys

        signers = read_keys(keys)
    # A replay frees next to nothing, and collecting a growing heap takes more than linear time.
    collecting = gc.isenabled()
    gc.disable()
    try:
        document = dialogue if isinstance(dialogue, Document) else Document(dialogue)
        return judge_document(document, signers, observer or Observer())
    finally:
        if collecting:
            gc.enable()
