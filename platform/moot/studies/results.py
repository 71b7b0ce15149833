"""What a study found: each dialogue, and each condition in summary."""

import csv
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from moot.studies.catalogue import Given
from moot.studies.plan import Job, Plan
from moot.studies.playing import Played, launcher_for, play, stage
from moot.studies.summary import Summary
from moot.verdict import Verdict

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Results(Summary):
    """A finished study: a row for each dialogue, and a summary of each condition."""

    def __init__(
        self, plan: Plan, given: Sequence[Given], played: Mapping[int, Sequence[Played]]
    ) -> None:
        super().__init__(plan, played)
        self._given = given

    @cached_property
    def runs(self) -> list[dict[str, Any]]:
        """A row for each dialogue, ready for `pandas.DataFrame`."""
        return [self._row(job, run) for job, run in self._played]

    @property
    def failures(self) -> list[dict[str, Any]]:
        """The rows of the dialogues in which a strategy or a measure failed."""
        return [self._row(job, run) for job, run in self._played if run.failure]

    def replay(self, row: Mapping[str, Any]) -> Verdict:
        """Play the dialogue of one of `runs` or `failures` again, to look into it."""
        job, run = self._played[self.runs.index(dict(row))]
        given = self._given[job.scenario] if self._given else None
        scenario = stage(self._plan, job.scenario, job.variant, given)[run.role]
        with launcher_for(self._plan) as launcher:
            return play(self._plan, job, run.role, scenario, launcher).verdict

    def table(self, width: int | None = None) -> str:
        """The summary as text, in several parts if it would be wider than `width`."""
        from moot.studies.table import render

        return render(self, width)

    def plot(self, path: str | PathLike[str] | None = None) -> "Figure":
        """A matplotlib figure, also saved if a path is given."""
        from moot.studies.plot import draw

        return draw(self, path)

    def to_csv(self, path: str | PathLike[str]) -> None:
        """Write a row for each dialogue."""
        _write_csv(path, self.runs)

    def summary_to_csv(self, path: str | PathLike[str]) -> None:
        """Write a row for each condition and measure."""
        _write_csv(path, list(self._summary_rows()))

    def to_dict(self) -> dict[str, Any]:
        return {
            "protocol": self._plan.spec.protocol,
            "title": self.title,
            "seed": self.design.seed,
            "scenarios": self._plan.spec.count,
            "dialogues": len(self._played),
            "measures": self.measures,
            "conditions": [asdict(condition) for condition in self.conditions],
            "failures": self.failures,
        }

    def __repr__(self) -> str:
        return self.table(shutil.get_terminal_size((120, 0)).columns)

    def _row(self, job: Job, run: Played) -> dict[str, Any]:
        plan = self._plan
        return {
            "scenario": self._given[job.scenario].name if self._given else job.scenario + 1,
            "strategy": plan.labels[job.strategy],
            **dict(zip(self.design.vary, plan.variants[job.variant], strict=True)),
            "role": run.role,
            "seed": plan.seed(job),
            **dict(zip(plan.measures, run.values or [None] * len(plan.measures), strict=True)),
            "failure": run.failure,
        }

    def _summary_rows(self) -> Iterator[dict[str, Any]]:
        for condition in self.conditions:
            for name in self.measures:
                row = {"strategy": condition.strategy, **condition.values, "measure": name}
                counts = {"runs": condition.runs, "failed": condition.failed}
                for category, share in condition.categories.get(name, {"": None}).items():
                    estimate = condition.estimates.get(name)
                    figures = {
                        "category": category,
                        "mean": estimate.mean if estimate else share,
                        "low": estimate and estimate.low,
                        "high": estimate and estimate.high,
                        "published": condition.published.get(name),
                    }
                    yield row | figures | counts


def _write_csv(path: str | PathLike[str], rows: Sequence[Mapping[str, Any]]) -> None:
    with Path(path).open("w", newline="", encoding="utf-8", errors="backslashreplace") as file:
        lines: Iterable[Iterable[object]] = (rows[0], *(row.values() for row in rows))
        csv.writer(file).writerows(map(_cell, line) for line in lines)


def _cell(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets the apostrophe that marks it as text."""
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return "'" + value
    return int(value) if isinstance(value, bool) else value
