"""Plays a batch of jobs and measures each dialogue. This is all that a worker does."""

import math
import pickle
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from functools import lru_cache
from threading import Event
from time import monotonic
from typing import NamedTuple

from moot import registry
from moot.errors import MootError, RunFailed, UsageError
from moot.files.scenario import Scenario, Seating
from moot.running.in_process import InProcessRun
from moot.running.local.launcher import Launcher
from moot.running.local.processes import CannotStart
from moot.studies.catalogue import Given
from moot.studies.kit import Run, Value
from moot.studies.plan import Job, Plan
from moot.studies.variation import opened_by
from moot_agents.running.observer import Observer
from moot_agents.running.runners import having_heard

SECONDS_A_BATCH = 0.2
"""A worker hands back its results this often, which bounds what an interruption loses."""

SECONDS_A_LAUNCH = 30
"""The same for a worker over XMPP, which starts a broker, a referee and agents for each batch."""


class Played(NamedTuple):
    """One dialogue's measures, or why it has none."""

    role: str
    failure: str | None
    values: Sequence[Value] = ()


class Batch(NamedTuple):
    """What a worker hands back: the dialogues of each job that it played, by the job's number."""

    played: dict[int, list[Played]]
    code: tuple[str, ...]
    """The files of the code that the worker has loaded."""


def work(spec: bytes, numbers: Sequence[int], given: Mapping[int, Given]) -> Batch:
    """`play_batch`, with arguments that any executor can carry."""
    plan = _plan_of(spec)
    seconds = SECONDS_A_LAUNCH if plan.spec.xmpp else SECONDS_A_BATCH
    with launcher_for(plan) as launcher:
        return Batch(dict(play_batch(plan, numbers, given, launcher, seconds)), loaded_code())


def launcher_for(plan: Plan) -> closing[Launcher]:
    """A launcher, which starts no process until a dialogue is played over XMPP."""
    spec = plan.spec
    return closing(Launcher(spec.server, spec.ca_file, spec.load, for_study=spec.xmpp))


@lru_cache(maxsize=4)
def _plan_of(spec: bytes) -> Plan:
    return Plan(pickle.loads(spec)[0])  # from the process that started the study, never the wire


def play_batch(
    plan: Plan,
    numbers: Sequence[int],
    given: Mapping[int, Given],
    launcher: Launcher,
    seconds: float = SECONDS_A_BATCH,
) -> Iterator[tuple[int, list[Played]]]:
    due = monotonic() + seconds

    @lru_cache(maxsize=1)
    def staged(index: int, variant: int) -> dict[str, Scenario]:
        return stage(plan, index, variant, given.get(index))

    for number in numbers:
        job = plan.job(number)
        try:
            roles = staged(job.scenario, job.variant)
        except (MootError, ValueError) as error:
            yield number, [Played("", str(error))]
        else:
            yield number, [_measured(plan, job, *staging, launcher) for staging in roles.items()]
        if monotonic() > due:
            break


def stage(plan: Plan, index: int, variant: int, given: Given | None) -> dict[str, Scenario]:
    """The scenario as it is played for each role."""
    scenario = plan.scenario(index, plan.variants[variant], given)
    if plan.design.against:
        return dict.fromkeys(plan.roles(scenario), scenario)
    return {role: opened_by(scenario, role) for role in plan.roles(scenario)}


def play(plan: Plan, job: Job, role: str, scenario: Scenario, launcher: Launcher) -> Run:
    spec, against, seed = plan.spec, plan.design.against, plan.seed(job)
    focus = (role,) if against else scenario.terms.agents
    studied = plan.strategies[plan.labels[job.strategy]]
    chosen = {name: studied if name in focus else against for name in scenario.briefs}
    choices = scenario.cast({name: choice for name, choice in chosen.items() if choice})
    cast = {
        name: plan.classes.get(choice) or registry.strategy(spec.protocol, choice)
        for name, choice in choices.items()
    }
    seating = Seating(scenario, cast, seed)
    seats = seating.seats()
    if not spec.xmpp:
        table = InProcessRun(seats, Observer())
        return Run(scenario, table.play(), focus, lambda: table.players)
    verdict = launcher.play(scenario, choices, seed, Observer(), Event())
    verdict.seating = seating
    return Run(
        scenario, verdict, focus, lambda: {s.name: having_heard(s, verdict.moves) for s in seats}
    )


def _measured(plan: Plan, job: Job, role: str, scenario: Scenario, launcher: Launcher) -> Played:
    doing = "the dialogue"
    try:
        run = play(plan, job, role, scenario, launcher)
        if faults := run.verdict.faults:
            return Played(role, faults[0])
        values = []
        for name, measure in plan.measures.items():
            doing = f'the measure "{name}"'
            values.append(_plain(measure(run)))
        return Played(role, None, values)
    except (UsageError, CannotStart):  # such as a wrong server: every run would fail
        raise
    except RunFailed as error:
        return Played(role, str(error))
    except Exception as error:
        return Played(role, f"{doing} failed: {type(error).__name__}: {error}")


def _plain(value: object) -> Value:
    if hasattr(value, "item"):  # one of numpy's scalars
        value = value.item()
    if isinstance(value, float) and not math.isfinite(value):
        return None
    if value is None or isinstance(value, int | float):
        return value
    if isinstance(value, str):
        return str(value)
    raise TypeError(f"it gave a {type(value).__name__}, not a number, a truth value or text")


def loaded_code() -> tuple[str, ...]:
    return _files_of_modules(len(sys.modules))


@lru_cache(maxsize=1)
def _files_of_modules(how_many: int) -> tuple[str, ...]:
    """The file of each loaded module. `how_many` is only the key of the cache.

    The caller's `__main__` is left out: what a study uses of it is part of the fingerprint.
    """
    ignored = sys.stdlib_module_names | {"__main__", "__mp_main__"}
    modules = [m for name, m in sys.modules.copy().items() if name.split(".")[0] not in ignored]
    return tuple(file for m in modules if (file := getattr(m, "__dict__", {}).get("__file__")))
