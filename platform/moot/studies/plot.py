"""A study as a figure, with a panel for each measure.

What is varied decides the form: points for conditions, lines for one swept number, and a map for
two. A measure that gives text is a strip or a map of colours, or else stacked shares.
"""

import warnings
from collections.abc import Callable, Sequence
from io import BytesIO
from math import ceil, nan
from os import PathLike
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from moot.display.output import printable
from moot.errors import UsageError
from moot.studies.estimates import Estimate
from moot.studies.summary import Condition, Summary

FORMATS = (".svg", ".png", ".pdf")
COLOURS = (  # Okabe and Ito's, which stay distinct for the colour-blind, then Tol's
    "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00",
    "#332288", "#999933", "#882255", "#44AA99", "#DDCC77", "#999999",
)  # fmt: skip
STYLE: Any = {
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
    "text.parse_math": False,  # or a `$` in a name would start a formula
    "svg.fonttype": "none",
    "svg.hashsalt": "moot",
}
PUBLISHED: Any = {"marker": "x", "color": "black", "linestyle": "none"}
MIN_SWEEP = 3
OTHER = "(others)"


def check_format(path: str | PathLike[str]) -> None:
    if Path(path).suffix.lower() not in FORMATS:
        raise UsageError(f"{path}: the name of a plot ends in one of {', '.join(FORMATS)}")


def draw(results: Summary, path: str | PathLike[str] | None) -> Figure:
    with matplotlib.rc_context(STYLE), warnings.catch_warnings():
        figure = _Drawing(results).figure
        if path is not None:
            check_format(path)
            if is_svg := Path(path).suffix.lower() == ".svg":
                warnings.filterwarnings("ignore", "Glyph")  # the viewer's fonts will draw it
            figure.savefig(path, dpi=150, metadata={"Date": None} if is_svg else None)
    return figure


class _Figure(Figure):
    def _repr_png_(self) -> bytes:
        """A notebook shows a plain figure only once pyplot is in use."""
        image = BytesIO()
        with matplotlib.rc_context(STYLE):
            self.savefig(image, format="png")
        return image.getvalue()


class _Drawing:
    def __init__(self, results: Summary) -> None:
        self.results, self.strategies = results, results.strategies
        self.varied = {key: xs for key, xs in results.design.vary.items() if len(xs) > 1}
        self.swept = [key for key, values in self.varied.items() if _is_sweep(values)]
        self.by_strategy = {
            label: results.conditions[index :: len(self.strategies)]
            for index, label in enumerate(self.strategies)
        }
        self.key: dict[str, Any] = {}
        is_map = len(self.swept) == len(self.varied) == 2
        panels = [(m, s) for m in results.measures for s in (self.strategies if is_map else [""])]
        columns = ceil(len(panels) / ceil(len(panels) / (3 if len(panels) != 4 else 2)))
        rows = ceil(len(panels) / columns)
        height = 3.4 if self.swept else min(12, 1.1 + 0.15 * max(4, len(results.conditions)))
        if len(self.swept) == 1 and set(results.measures.values()) == {"category"}:
            height = min(12, 1.2 + 0.3 * len(self._series()))
        self.figure = _Figure(
            (2 + 3.3 * max(columns, 1.4), 0.9 + height * rows), layout="constrained"
        )
        self.figure.suptitle(f"{_text(results.title, 100)}\n{_text(results.caption, 100)}")
        for place, (measure, strategy) in enumerate(panels):
            axes = self.figure.add_subplot(rows, columns, place + 1)
            named = is_map and len(self.strategies) > 1
            axes.set_title(_text(f"{measure}: {strategy}" if named else measure), weight="bold")
            if is_map:
                self._map(axes, measure, self.by_strategy[strategy])
            else:
                self._panel(axes, measure, labelled=place % columns == 0)
        if self.key:
            self.figure.legend(
                self.key.values(), list(self.key), loc="outside lower center", ncols=2 + columns
            )

    def _panel(self, axes: Axes, measure: str, labelled: bool) -> None:
        is_category = self.results.measures[measure] == "category"
        if len(self.swept) == 1:
            (self._strips if is_category else self._lines)(axes, measure)
        else:
            (self._shares if is_category else self._points)(axes, measure)
            axes.tick_params(labelleft=labelled or is_category, left=False)
            axes.locator_params(axis="x", nbins=5)

    def _points(self, axes: Axes, measure: str) -> None:
        """A row for each variant with the strategies side by side, or a row for each strategy."""
        count = len(self.strategies)
        for index, (label, conditions) in enumerate(self.by_strategy.items()):
            colour = COLOURS[index % len(COLOURS)]
            for row, condition in enumerate(conditions):
                y = (
                    row + (index - (count - 1) / 2) * min(0.2, 0.7 / count)
                    if self.varied
                    else index
                )
                mean, low, high = _span(condition.estimates.get(measure))
                axes.plot([low, high], [y, y], color=colour)
                axes.plot(mean, y, "o", color=colour, markersize=4.5)
                if measure in condition.published:
                    [self.key["published"]] = axes.plot(
                        condition.published[measure], y, **PUBLISHED
                    )
            if self.varied and count > 1:
                self.key[_text(label)] = Line2D([], [], color=colour, marker="o")
        names = [self._name(c, strategy=False) for c in self.by_strategy[self.strategies[0]]]
        _label_rows(axes, names if self.varied else self.strategies)
        axes.grid(axis="x")
        if self.results.measures[measure] == "share":
            axes.xaxis.set_major_formatter(_percent)

    def _lines(self, axes: Axes, measure: str) -> None:
        series = self._series()
        for index, (name, conditions) in enumerate(series.items()):
            xs = [condition.values[self.swept[0]] for condition in conditions]
            means, lows, highs = zip(
                *(_span(c.estimates.get(measure)) for c in conditions), strict=True
            )
            colour = COLOURS[index % len(COLOURS)]
            [line] = axes.plot(xs, means, color=colour, marker="o" if len(xs) < 15 else "", ms=4)
            axes.fill_between(xs, lows, highs, color=colour, alpha=0.18, linewidth=0)
            if len(series) > 1:
                self.key[_text(name)] = line
            if any(measure in condition.published for condition in conditions):
                figures = [condition.published.get(measure, nan) for condition in conditions]
                [self.key["published"]] = axes.plot(xs, figures, **PUBLISHED)
        axes.set_xlabel(_text(self.swept[0], 50))
        axes.grid(axis="y")
        if self.results.measures[measure] == "share":
            axes.yaxis.set_major_formatter(_percent)

    def _strips(self, axes: Axes, measure: str) -> None:
        series, (shade, colours) = self._series(), self._palette(axes, measure)
        for row, conditions in enumerate(series.values()):
            xs = [condition.values[self.swept[0]] for condition in conditions]
            cells = [[shade(condition) for condition in conditions]] * 2
            axes.pcolormesh(xs, [row - 0.2, row + 0.2], cells, shading="nearest", **colours)
        _label_rows(axes, list(series) if len(series) > 1 else [""])
        axes.tick_params(left=False)
        axes.spines["left"].set_visible(False)
        axes.set_xlabel(_text(self.swept[0], 50))

    def _map(self, axes: Axes, measure: str, conditions: Sequence[Condition]) -> None:
        across, up = self.swept
        xs, ys = sorted(self.varied[across]), sorted(self.varied[up])
        at = {(c.values[across], c.values[up]): c for c in conditions}
        if self.results.measures[measure] == "category":
            shade, colours = self._palette(axes, measure)
            cells = [[shade(at[x, y]) for x in xs] for y in ys]
            axes.pcolormesh(xs, ys, cells, shading="nearest", **colours)
        else:
            means = [
                c.estimates[measure].mean for c in self.results.conditions if measure in c.estimates
            ]
            cells = [[_span(at[x, y].estimates.get(measure))[0] for x in xs] for y in ys]
            scale: Any = {"vmin": min(means, default=0), "vmax": max(means, default=1)}
            self.figure.colorbar(axes.pcolormesh(xs, ys, cells, rasterized=True, **scale))
        axes.set(xlabel=_text(across, 50), ylabel=_text(up, 50))

    def _shares(self, axes: Axes, measure: str) -> None:
        answers, conditions = self._answers(axes, measure), self.results.conditions
        for row, condition in enumerate(conditions):
            left = 0.0
            shares = condition.categories.get(measure, {})
            for index, answer in sorted((answers[answer], answer) for answer in shares):
                axes.barh(row, shares[answer], left=left, color=COLOURS[index])
                left += shares[answer]
        _label_rows(axes, [self._name(condition) for condition in conditions])
        axes.xaxis.set_major_formatter(_percent)

    def _answers(self, axes: Axes, measure: str) -> dict[str, int]:
        """The colour of each answer, with a legend. Past the last colour, the rest share it."""
        found = dict.fromkeys(
            a for c in self.results.conditions for a in c.categories.get(measure, ())
        )
        last = len(COLOURS) - 1
        names = [*list(found)[:last], *[OTHER] * (len(found) > last)]
        patches = [Patch(color=colour) for colour in COLOURS[: len(names)]]
        axes.legend(patches, list(map(_text, names)), loc="upper left", bbox_to_anchor=(1, 1))
        return {answer: min(index, last) for index, answer in enumerate(found)}

    def _palette(self, axes: Axes, measure: str) -> tuple[Callable[[Condition], float], Any]:
        """The shade of a condition's commonest answer, and the options that colour a mesh so."""
        answers = self._answers(axes, measure)

        def shade(condition: Condition) -> float:
            return next((answers[a] for a in condition.categories.get(measure, ())), nan)

        scale = {"vmin": -0.5, "vmax": len(COLOURS) - 0.5}
        return shade, {"cmap": ListedColormap(COLOURS), "rasterized": True, **scale}

    def _series(self) -> dict[str, list[Condition]]:
        """The conditions that differ only in the swept number, in its order."""
        series: dict[str, list[Condition]] = {}
        for condition in sorted(self.results.conditions, key=lambda c: c.values[self.swept[0]]):
            series.setdefault(self._name(condition, without=self.swept[0]), []).append(condition)
        return series

    def _name(self, condition: Condition, strategy: bool = True, without: str = "") -> str:
        parts = (
            [condition.strategy]
            if strategy and (len(self.strategies) > 1 or not self.varied)
            else []
        )
        for key in self.varied:
            if key != without:
                value = condition.values[key]
                parts.append(value if isinstance(value, str) else f"{key}={value}")
        return ", ".join(parts)


def _is_sweep(values: Sequence[Any]) -> bool:
    numbers = all(isinstance(v, int | float) and not isinstance(v, bool) for v in values)
    return numbers and len(values) >= MIN_SWEEP


def _span(estimate: Estimate | None) -> tuple[float, float, float]:
    if estimate is None:
        return nan, nan, nan
    if estimate.low is None or estimate.high is None:
        return estimate.mean, nan, nan
    return estimate.mean, estimate.low, estimate.high


def _label_rows(axes: Axes, names: Sequence[str]) -> None:
    axes.set_yticks(range(len(names)), list(map(_text, names)))
    axes.set_ylim(len(names) - 0.5, -0.5)


def _percent(share: float, position: float) -> str:
    return f"{share * 100:.4g}%"


def _text(text: str, limit: int = 40) -> str:
    text = printable(text)
    return text if len(text) <= limit else text[: limit - 1] + "…"
