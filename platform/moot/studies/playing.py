"""Plays a batch of jobs and measures each dialogue. This is all that a worker does."""

import math
import pickle
import sys
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from time import monotonic
from typing import NamedTuple

from moot import api, registry
from moot.errors import MootError, UsageError
from moot.files.scenario import Scenario, Seating
from moot.running.in_process import InProcessRun
from moot.studies.catalogue import Given
from moot.studies.kit import Run, Value
from moot.studies.plan import Job, Plan
from moot.studies.variation import opened_by
from moot_agents.observer import Observer
from moot_agents.runners import having_heard

SECONDS_A_BATCH = 0.2
"""A worker then hands back what it has, which bounds the work that an interruption loses."""


class Played(NamedTuple):
    role: str
    failure: str | None
    values: Sequence[Value] = ()


class Batch(NamedTuple):
    played: dict[int, list[Played]]
    code: list[str]
    """The files of the code that the worker has loaded."""


def work(spec: bytes, numbers: Sequence[int], given: Mapping[int, Given]) -> Batch:
    """`play_batch`, with arguments that any executor can carry."""
    return Batch(dict(play_batch(_plan_of(spec), numbers, given)), loaded_code())


@lru_cache(maxsize=4)
def _plan_of(spec: bytes) -> Plan:
    return Plan(pickle.loads(spec)[0])  # from the process that started the study, never the wire


def play_batch(
    plan: Plan, numbers: Sequence[int], given: Mapping[int, Given]
) -> Iterator[tuple[int, list[Played]]]:
    due = monotonic() + SECONDS_A_BATCH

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
            yield number, [_measured(plan, job, *staging) for staging in roles.items()]
        if monotonic() > due:
            break


def stage(plan: Plan, index: int, variant: int, given: Given | None) -> dict[str, Scenario]:
    """The scenario as it is played for each role."""
    scenario = plan.scenario(index, plan.variants[variant], given)
    if plan.design.against:
        return dict.fromkeys(plan.roles(scenario), scenario)
    return {role: opened_by(scenario, role) for role in plan.roles(scenario)}


def play(plan: Plan, job: Job, role: str, scenario: Scenario) -> Run:
    spec, against, seed = plan.spec, plan.design.against, plan.seed(job)
    focus = (role,) if against else scenario.terms.agents
    studied = plan.strategies[plan.labels[job.strategy]]
    chosen = {name: studied if name in focus else against for name in scenario.briefs}
    choices = scenario.cast({name: choice for name, choice in chosen.items() if choice})
    cast = {
        name: plan.classes.get(choice) or registry.strategy(spec.protocol, choice)
        for name, choice in choices.items()
    }
    seats = Seating(scenario, cast, seed).seats()
    if not spec.xmpp:
        table = InProcessRun(seats, Observer())
        return Run(scenario, table.play(), focus, lambda: table.players)
    verdict = api.run(
        scenario,
        strategies=choices,
        seed=seed,
        xmpp=True,
        server=spec.server,
        ca_file=spec.ca_file,
        load=spec.load,
    )
    return Run(
        scenario, verdict, focus, lambda: {s.name: having_heard(s, verdict.moves) for s in seats}
    )


def _measured(plan: Plan, job: Job, role: str, scenario: Scenario) -> Played:
    doing = "the dialogue"
    try:
        run = play(plan, job, role, scenario)
        if faults := run.verdict.faults:
            return Played(role, faults[0])
        values = []
        for name, measure in plan.measures.items():
            doing = f'the measure "{name}"'
            values.append(_plain(measure(run)))
        return Played(role, None, values)
    except UsageError:  # such as a strategy that cannot go over XMPP: every run would fail
        raise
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


def loaded_code() -> list[str]:
    return _files_of_modules(len(sys.modules))


@lru_cache(maxsize=1)
def _files_of_modules(how_many: int) -> list[str]:
    """The caller's `__main__` is left out: what a study uses of it is part of the fingerprint."""
    ignored = sys.stdlib_module_names | {"__main__", "__mp_main__"}
    modules = [m for name, m in sys.modules.copy().items() if name.split(".")[0] not in ignored]
    return [file for m in modules if (file := getattr(m, "__dict__", {}).get("__file__"))]
