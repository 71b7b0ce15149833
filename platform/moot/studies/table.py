"""A study's summary as text."""

from collections.abc import Iterator, Sequence
from math import floor, log10

from rich.box import Box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from moot.display.output import printable
from moot.studies.estimates import Estimate
from moot.studies.summary import Condition, Summary

MAX_ROWS = 150
CATEGORIES_SHOWN = 3
_DASHES_UNDER_HEADER = Box("    \n" * 2 + " -  \n" + "    \n" * 5, ascii=True)

Rows = list[list[str]]


def render(results: Summary, width: int | None) -> str:
    conditions = results.conditions[:MAX_ROWS]
    keys = [*results.design.vary, "strategy"]
    any_failed = any(condition.failed for condition in results.conditions)
    decimals = {name: _decimals(name, conditions) for name in results.measures}

    def cell(name: str, estimate: Estimate | None, signed: bool = False) -> str:
        if estimate is None:
            return "-"
        if results.measures[name] == "share":
            return _points(estimate) if signed else _share(estimate)
        return _number(estimate, decimals[name], signed)

    rows = [[*keys, *results.measures, *["failed"] * any_failed]]
    compared = [name for name, kind in results.measures.items() if kind != "category"]
    gaps: dict[str, Rows] = {}
    for c in conditions:
        label = [*map(str, c.values.values()), c.strategy]
        cells = [
            _categories(c.categories[name]) if name in c.categories else cell(name, estimate)
            for name in results.measures
            for estimate in [c.estimates.get(name)]
        ]
        rows.append([*label, *cells, *[f"{c.failed} of {c.runs}"] * any_failed])
        if c.published:
            figures = [_published(c, name, kind) for name, kind in results.measures.items()]
            rows.append([*[""] * len(c.values), "  published", *figures, *[""] * any_failed])
        for key, found in [(None, c.differences), *c.effects.items()]:
            if found:
                differences = [cell(name, found.get(name), True) for name in compared]
                table = gaps.setdefault(results.baseline(key), [[*keys, *compared]])
                table.append(label + differences)

    lines = [results.title, results.caption, *_laid_out(rows, len(keys), width)]
    if hidden := len(results.conditions) - len(conditions):
        lines.append(f"... and {hidden:,} more conditions; see the CSV or the plot")
    for baseline, table in gaps.items():
        lines += ["", f"Difference from {baseline}"]
        lines += _laid_out(table, len(keys), width)
    has_intervals = any(e.low is not None for c in conditions for e in c.estimates.values())
    notes = ["± and [ ] give 95% confidence intervals."] * has_intervals
    notes += results.design.note.splitlines()
    return "\n".join(map(printable, [*lines, *[""] * bool(notes), *notes]))


def _decimals(name: str, conditions: Sequence[Condition]) -> int:
    """Enough to give the largest mean of a column three digits."""
    largest = max(
        (abs(c.estimates[name].mean) for c in conditions if name in c.estimates), default=0
    )
    return max(0, 2 - floor(log10(largest))) if largest else 0


def _number(estimate: Estimate, decimals: int, signed: bool) -> str:
    mean = f"{estimate.mean:{'+' * signed}z.{decimals}f}"
    if estimate.high is None:
        return mean
    return f"{mean} ± {estimate.high - estimate.mean:.{decimals}f}"


def _share(estimate: Estimate) -> str:
    if estimate.low is None or estimate.high is None:
        return f"{estimate.mean:.0%}"
    return f"{estimate.mean:.1%} [{estimate.low * 100:.0f}, {estimate.high * 100:.0f}]"


def _points(estimate: Estimate) -> str:
    if estimate.low is None or estimate.high is None:
        return f"{estimate.mean:+z.1%}"
    return f"{estimate.mean:+z.1%} [{estimate.low * 100:+z.1f}, {estimate.high * 100:+z.1f}]"


def _published(condition: Condition, name: str, kind: str) -> str:
    if (figure := condition.published.get(name)) is None:
        return ""
    return f"{figure * 100:g}%" if kind == "share" else f"{figure:g}"


def _categories(shares: dict[str, float]) -> str:
    if len(shares) == 1:
        return next(iter(shares))
    shown = [f"{answer} {share:.0%}" for answer, share in shares.items()][:CATEGORIES_SHOWN]
    return ", ".join([*shown, *["..."] * (len(shares) > CATEGORIES_SHOWN)])


def _laid_out(rows: Rows, keys: int, width: int | None) -> Iterator[str]:
    """Columns that do not fit in `width` go in a further table, which repeats the keys."""
    # Wide enough that rich never wraps a cell, which would part a mean from its interval.
    console = Console(width=1_000_000, force_jupyter=False, legacy_windows=False)
    columns = [[Text(printable(cell)) for cell in column] for column in zip(*rows, strict=True)]
    parts = [columns[:keys]]
    for column in columns[keys:]:
        is_full = width and console.measure(_table([*parts[-1], column])).maximum > width
        if is_full and len(parts[-1]) > keys:
            parts.append(columns[:keys])
        parts[-1].append(column)
    for part in parts:
        yield ""
        for line in console.render_lines(_table(part), pad=False):
            yield "".join(segment.text for segment in line).rstrip()


def _table(columns: Sequence[Sequence[Text]]) -> Table:
    header, *rows = zip(*columns, strict=True)
    table = Table(box=_DASHES_UNDER_HEADER, show_edge=False, padding=(0, 1, 0, 0))
    for title in header:
        table.add_column(title)
    for row in rows:
        table.add_row(*row)
    return table
