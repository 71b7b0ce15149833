"""A design worked out into numbered jobs, the same in every process that is given it."""

import inspect
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod
from os import PathLike
from random import Random
from typing import Any, NamedTuple, get_type_hints

from pydantic import ConfigDict, TypeAdapter, ValidationError

from moot import registry
from moot.errors import BadFile, MootError, UsageError
from moot.files.scenario import Scenario, StrategyChoice
from moot.studies import variation
from moot.studies.catalogue import Given, kit_of
from moot.studies.kit import GENERIC, Design, Generator, Measure, outcome
from moot_protocols.model import cause_of, unknown

AS_WRITTEN = "as written"
"""The label of a condition in which each agent plays what its own brief says."""

COLUMNS = ("scenario", "strategy", "role", "seed", "failure")
MAX_JOBS = 5_000_000


@dataclass(frozen=True)
class Spec:
    """All that a worker needs, except the user's scenarios, which travel with their jobs."""

    protocol: str
    design: Design
    count: int
    generated: bool
    xmpp: bool = False
    server: str | None = None
    ca_file: str | PathLike[str] | None = None
    load: Sequence[str] = ()


class Job(NamedTuple):
    """One scenario in one condition, to be played once for each role."""

    scenario: int
    variant: int
    strategy: int
    repeat: int


class Plan:
    """A study's strategies, measures and scenarios, and the job that each number stands for."""

    def __init__(self, spec: Spec) -> None:
        for home in spec.load:
            registry.load_module(home)
        self.spec, self.design, self.kit = spec, spec.design, kit_of(spec.protocol)
        design = spec.design
        self.strategies = self._strategies()
        choices = (*self.strategies.values(), design.against)
        self.classes = {c: registry.strategy(spec.protocol, c) for c in choices if c is not None}
        self.measures = self._measures()
        by_default = self.kit.rotate or design.against is not None
        self._rotate = by_default if design.rotate is None else design.rotate
        self.generator = self._generator() if spec.generated else None
        self._parameters = _parameters(self.generator) if self.generator else {}
        keys = sorted((*design.fix, *design.vary), key=lambda key: key in self.kit.edits)
        self._edits = {
            key: variation.edit_for(key, spec.protocol, design, list(self._parameters))
            for key in keys
            if key in design.edits or key not in self._parameters
        }
        for name, uses in Counter([*COLUMNS, *design.vary, *self.measures]).items():
            if uses > 1:
                raise UsageError(f'"{name}" would be the name of two columns')
        sizes = map(len, design.vary.values())
        self.size = spec.count * prod(sizes) * len(self.strategies) * design.repeats
        if self.size > MAX_JOBS:
            raise UsageError(
                f"scenarios × conditions × repeats is {self.size:,}; the limit is {MAX_JOBS:,}"
            )
        self.variants = list(product(*design.vary.values()))
        self.labels = list(self.strategies)

    def is_parameter(self, key: str) -> bool:
        """Whether a key goes to the generator, so that each value gives other scenarios."""
        return key not in self._edits

    def job(self, number: int) -> Job:
        """Jobs on one scenario are neighbours, so that a batch builds it once."""
        number, repeat = divmod(number, self.design.repeats)
        number, strategy = divmod(number, len(self.labels))
        return Job(*divmod(number, len(self.variants)), strategy, repeat)

    def seed(self, job: Job) -> int:
        """The agents' seed. It is the same in every condition, so that differences are paired."""
        return self.design.seed * MAX_JOBS + job.scenario * self.design.repeats + job.repeat

    def scenario(self, index: int, variant: Sequence[Any], given: Given | None) -> Scenario:
        values = {**self.design.fix, **dict(zip(self.design.vary, variant, strict=True))}
        edits = [(edit, values.pop(key)) for key, edit in self._edits.items()]
        try:
            source = given.data if given else self._generate(index, values)
            scenario = variation.edited(source, edits)
        except Exception as error:
            cause = error.cause if isinstance(error, BadFile) else str(error)
            if not isinstance(error, MootError | ValueError):
                cause = f"{type(error).__name__}: {cause}"
            name = given.name if given else f"scenario {index + 1}"
            varied = "".join(f", {k}={v}" for k, v in zip(self.design.vary, variant, strict=True))
            raise UsageError(f"{name}{varied}: {cause}") from error
        if scenario.terms.protocol != self.spec.protocol:
            raise UsageError(f"the scenario is not one of {self.spec.protocol}")
        return scenario

    def roles(self, scenario: Scenario) -> Sequence[str]:
        """Who plays the strategy against the opponent, or else who opens."""
        agents = scenario.terms.agents
        return agents if self._rotate else agents[:1]

    def check(self, given: Given | None) -> None:
        """Try each value on the first scenario, so that a typo stops the study at once."""
        first = self.variants[0]
        self.scenario(0, first, given)
        for axis, values in enumerate(self.design.vary.values()):
            for value in values[1:]:
                self.scenario(0, (*first[:axis], value, *first[axis + 1 :]), given)

    def _generate(self, index: int, values: Mapping[str, Any]) -> Scenario | Mapping[str, Any]:
        assert self.generator
        arguments = {}
        for key, value in values.items():
            try:
                arguments[key] = self._parameters[key].validate_python(value)
            except ValidationError as failure:
                error = failure.errors()[0]
                error["loc"] = (key,)
                raise ValueError(cause_of(error)) from None
        return self.generator(Random(f"{self.design.seed}/{index}"), **arguments)

    def _generator(self) -> Generator:
        known = self.kit.generators
        if self.design.generator is None and not known:
            raise UsageError(f"{self.spec.protocol} has no generator; name a file or a folder")
        generator: Generator = _function(
            "generator", self.design.generator or next(iter(known)), known
        )
        return generator

    def _strategies(self) -> Mapping[str, StrategyChoice | None]:
        if self.design.strategies:
            return _labelled(self.design.strategies)
        if self.spec.generated or self.design.against:
            return {name: name for name in registry.strategies(self.spec.protocol)}
        return {AS_WRITTEN: None}

    def _measures(self) -> dict[str, Measure]:
        known = {**GENERIC, "outcome": outcome, **self.kit.measures}
        chosen = _labelled(self.design.measures or self.kit.measures)
        return {name: _function("measure", choice, known) for name, choice in chosen.items()}


def _labelled(choices: Any) -> dict[str, Any]:
    """One, several or a mapping of names, references or objects, each by a short label."""
    if isinstance(choices, Mapping):
        return {str(label): choice for label, choice in choices.items()}
    several = isinstance(choices, Iterable) and not isinstance(choices, str)
    distinct = list(dict.fromkeys(choices if several else [choices]))
    names = [_short(getattr(choice, "__name__", str(choice))) for choice in distinct]
    labelled = {}
    for place, (name, choice) in enumerate(zip(names, distinct, strict=True), 1):
        longer = choice if isinstance(choice, str) else f"{name} {place}"
        labelled[name if names.count(name) == 1 else longer] = choice
    return labelled


def _short(name: str) -> str:
    """A reference without its file, or a model without its URL."""
    is_model = name.startswith(f"{registry.LLM}:")
    return name.rpartition("@")[0] if is_model else name.rpartition(":")[2]


def _function(kind: str, choice: Any, known: Mapping[str, Any]) -> Any:
    found = choice
    if isinstance(choice, str):
        if choice not in known and ":" not in choice:
            own = "Name one of your own as file.py:name."
            raise UsageError(f"{unknown(kind, choice, known)}\n{own}")
        found = known.get(choice) or registry.attribute(choice)
    if not callable(found):
        raise UsageError(f"the {kind} {choice} is not a function")
    return found


def _parameters(generator: Generator) -> dict[str, TypeAdapter[Any]]:
    parameters = list(inspect.signature(generator).parameters.values())[1:]
    try:
        types = get_type_hints(generator, include_extras=True)
    except (NameError, TypeError):  # a script's postponed annotations do not reach a worker
        types = {}
    lenient = ConfigDict(arbitrary_types_allowed=True, defer_build=True)
    return {p.name: TypeAdapter(types.get(p.name, Any), config=lenient) for p in parameters}
