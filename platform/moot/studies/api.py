"""`moot.study`."""

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import fields, replace
from os import PathLike
from typing import Any

from moot import registry
from moot.display.output import complain
from moot.errors import UsageError
from moot.studies import catalogue
from moot.studies.catalogue import Given
from moot.studies.kit import Design, Scenarios
from moot.studies.plan import Plan, Spec
from moot.studies.playing import Batch, Played
from moot.studies.progress import progress_bar
from moot.studies.results import Results
from moot_protocols.model import unknown
from moot_protocols.prose import counted

DEFAULT_COUNT = 100


def study(
    subject: Scenarios,
    *,
    workers: int | None = None,
    executor: Executor | None = None,
    xmpp: bool = False,
    server: str | None = None,
    ca_file: str | PathLike[str] | None = None,
    load: Sequence[str] = (),
    resume: bool = True,
    progress: bool | None = None,
    **design: Any,
) -> Results:
    """Play many dialogues and compare them. Print the result, or call its `plot` or `to_csv`.

    `subject` is a shipped study, a protocol (for scenarios from its generator), or files, folders
    or scenario data. The other keywords are the fields of `moot.studies.Design`, chiefly
    `strategies`, `against`, `count`, `vary`, `fix`, `measures`, `repeats` and `seed`.

    The work goes to a process on each core, to `executor`, or with `workers=1` to this process.
    An interrupted study resumes when it is called again. `xmpp`, `server`, `ca_file` and `load`
    are as for `moot.run`; over XMPP the default is one worker, whose referee holds every dialogue.
    """
    load = [load] if isinstance(load, str) else list(load)
    for home in load:
        registry.load_module(home)
    protocol, base = catalogue.find(subject)
    chosen = _changed(base, design)
    for name in ("count", "repeats", "workers"):
        number = getattr(chosen, name, workers)
        if number is not None and (not isinstance(number, int) or number < 1):
            raise UsageError(f"{name} is a whole number from 1, not {number!r}")
    given: list[Given] = []
    if chosen.scenarios is not None:
        if chosen.generator or chosen.count:
            raise UsageError(
                "count and generator are for generated scenarios; to play files again, use repeats"
            )
        protocol, given = catalogue.read(chosen.scenarios, protocol)
    if protocol is None:
        raise UsageError("there are no scenarios to study")
    count = len(given) or chosen.count or DEFAULT_COUNT
    transport = (xmpp or server is not None, server, ca_file, load)
    plan = Plan(Spec(protocol, replace(chosen, scenarios=None), count, not given, *transport))
    plan.check(given[0] if given else None)
    return Results(plan, given, _play(plan, given, workers, executor, resume, progress))


def _changed(base: Design, changes: Mapping[str, Any]) -> Design:
    """A design with the user's changes. Keys to vary or fix add to those that it has."""
    known = [field.name for field in fields(Design)]
    for name in changes:
        if name not in known:
            raise UsageError(unknown("option", name, known))
    changes = {name: value for name, value in changes.items() if value is not None}
    if changes.keys() & {"scenarios", "generator", "against", "vary", "fix"}:
        base = replace(base, published={}, note="")  # they describe the unchanged study
    if "scenarios" in changes:
        base = replace(base, generator=None, count=None)
    vary, fix = changes.get("vary", {}), changes.get("fix", {})
    for key in sorted(vary.keys() & fix.keys()):
        raise UsageError(f'"{key}" is both varied and fixed')
    changes["vary"] = {k: _values(k, v) for k, v in {**base.vary, **vary}.items() if k not in fix}
    changes["fix"] = {key: value for key, value in {**base.fix, **fix}.items() if key not in vary}
    changes["edits"] = {**base.edits, **changes.get("edits", {})}
    return replace(base, **changes)


def _values(key: str, values: Any) -> list[Any]:
    values = values.tolist() if hasattr(values, "tolist") else values  # from numpy
    several = isinstance(values, Iterable) and not isinstance(values, str | Mapping)
    if not (distinct := {repr(value): value for value in (values if several else [values])}):
        raise UsageError(f'"{key}" has no values to try')
    return list(distinct.values())


def _play(
    plan: Plan,
    given: Sequence[Given],
    workers: int | None,
    executor: Executor | None,
    resume: bool,
    progress: bool | None,
) -> dict[int, list[Played]]:
    # Imported here, since workers and kits import this package and need neither.
    from moot.studies.checkpoint import Checkpoint
    from moot.studies.scheduler import Scheduler

    checkpoint = Checkpoint(plan, given)
    if not resume:
        checkpoint.discard()
    played = checkpoint.restore()
    if dialogues := sum(map(len, played.values())):
        complain(f"Resuming after {counted(dialogues, 'dialogue')}.")

    def keep(batch: Batch) -> None:
        nonlocal dialogues
        checkpoint.add(batch)
        played.update(batch.played)
        dialogues += sum(map(len, batch.played.values()))
        show(len(played), dialogues)

    waiting = [number for number in range(plan.size) if number not in played]
    with progress_bar(plan.size, progress) as show:
        show(len(played), dialogues)
        Scheduler(plan, given, waiting, keep).run(workers, executor)
    checkpoint.discard()
    return played
