"""The estimates of a study, by condition."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from moot.studies.estimates import Estimate, difference_of_shares, mean_of, share_of
from moot.studies.plan import Plan
from moot.studies.playing import Played
from moot_protocols.prose import counted

Kind = Literal["share", "number", "category"]
_Means = dict[str, dict[int, float]]
"""For each measure, its mean in each sample."""


@dataclass
class Condition:
    """One strategy with one value for each key that is varied."""

    strategy: str
    values: dict[str, Any]
    runs: int = 0
    failed: int = 0
    estimates: dict[str, Estimate] = field(default_factory=dict)
    differences: dict[str, Estimate] = field(default_factory=dict)
    """From the first strategy under the same values, paired by scenario."""
    effects: dict[str, dict[str, Estimate]] = field(default_factory=dict)
    """For each varied key, the differences from its first value, with all else the same."""
    categories: dict[str, dict[str, float]] = field(default_factory=dict)
    """For each measure that gives text, the share of each answer, commonest first."""
    published: dict[str, float] = field(default_factory=dict)


class Summary:
    """Each condition of a finished study, summed up."""

    def __init__(self, plan: Plan, played: Mapping[int, Sequence[Played]]) -> None:
        self._plan = plan
        self._played = [(plan.job(n), run) for n in sorted(played) for run in played[n]]
        self.design = plan.design
        self.strategies = plan.labels
        self.title = plan.design.title or f"A study of {plan.spec.protocol}"

    @cached_property
    def measures(self) -> dict[str, Kind]:
        """Each measure, and how it is summed up."""
        kinds: dict[str, Kind] = {}
        for index, name in enumerate(self._plan.measures):
            types = {type(r.values[index]) for _, r in self._played if r.values} - {type(None)}
            kinds[name] = "category" if str in types else "share" if types == {bool} else "number"
        return kinds

    @cached_property
    def conditions(self) -> list[Condition]:
        """The summary. Failed dialogues are counted, and left out of every measure."""
        plan, published = self._plan, self.design.published
        grouped: dict[tuple[int, int], list[tuple[int, Played]]] = defaultdict(list)
        for job, run in self._played:
            # With a single scenario, all that varies is the seed.
            sample = job.scenario if plan.spec.count > 1 else job.repeat
            grouped[job.variant, job.strategy].append((sample, run))
        conditions = []
        means: dict[tuple[int, int], _Means] = {}
        numbers = {repr(tuple(values)): variant for variant, values in enumerate(plan.variants)}
        for variant, values in enumerate(plan.variants):
            for strategy, label in enumerate(plan.labels):
                condition = Condition(label, dict(zip(self.design.vary, values, strict=True)))
                own = means[variant, strategy] = self._sum_up(condition, grouped[variant, strategy])
                if strategy:
                    condition.differences = self._paired(own, means[variant, 0])
                for index, (name, tried) in enumerate(self.design.vary.items()):
                    first = numbers[repr((*values[:index], tried[0], *values[index + 1 :]))]
                    if first != variant:
                        condition.effects[name] = self._paired(own, means[first, strategy])
                for key, figures in published.items():
                    if key in (label, (label, *values)):
                        condition.published |= {
                            m: figures[m] for m in plan.measures if m in figures
                        }
                conditions.append(condition)
        return conditions

    def condition(self, strategy: str | None = None, **values: Any) -> Condition:
        """The one condition with this strategy and these values."""
        found = [
            condition
            for condition in self.conditions
            if strategy in (None, condition.strategy) and values.items() <= condition.values.items()
        ]
        if len(found) != 1:
            raise KeyError(f"{len(found)} conditions match {strategy or ''} {values or ''}")
        return found[0]

    @property
    def caption(self) -> str:
        design = self.design
        parts = [counted(self._plan.spec.count, "scenario"), counted(len(self._played), "dialogue")]
        if design.against:
            opponent = getattr(design.against, "__name__", design.against)
            parts.append(f"each seat in turn against {opponent}")
        parts += [f"{key}={value}" for key, value in design.fix.items()]
        return ", ".join([*parts, f"seed {design.seed}"])

    def baseline(self, key: str | None = None) -> str:
        """What the differences for a varied key, or else between strategies, are taken from."""
        if key is None:
            return f"{self.strategies[0]}, on the same scenarios"
        is_generated = self._plan.is_parameter(key)
        pairs = "scenarios from the same seeds" if is_generated else "the same scenarios"
        return f"{key}={self.design.vary[key][0]}, on {pairs}"

    def _paired(self, own: _Means, other: _Means) -> dict[str, Estimate]:
        differences = {}
        for name, samples in own.items():
            baseline = other.get(name, {})
            if paired := [mean - baseline[key] for key, mean in samples.items() if key in baseline]:
                estimate = difference_of_shares if self.measures[name] == "share" else mean_of
                differences[name] = estimate(paired)
        return differences

    def _sum_up(self, condition: Condition, runs: Sequence[tuple[int, Played]]) -> _Means:
        """Fill in a condition, and return each measure's mean in each sample."""
        sound = [(sample, run.values) for sample, run in runs if not run.failure]
        condition.runs, condition.failed = len(runs), len(runs) - len(sound)
        means = {}
        for index, (name, kind) in enumerate(self.measures.items()):
            samples: dict[int, list[Any]] = defaultdict(list)
            for sample, values in sound:
                if values[index] is not None:
                    samples[sample].append(values[index])
            if samples and kind == "category":
                tally = Counter(str(answer) for answers in samples.values() for answer in answers)
                condition.categories[name] = {a: n / tally.total() for a, n in tally.most_common()}
            elif samples:
                own = means[name] = {key: sum(xs) / len(xs) for key, xs in samples.items()}
                estimate = share_of if kind == "share" else mean_of
                condition.estimates[name] = estimate(list(own.values()))
        return means
