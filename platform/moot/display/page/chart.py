"""A chart as inline SVG. Its lines stretch to any width, and its lettering keeps its size."""

from collections.abc import Sequence

from moot.display.page.markup import text
from moot_protocols.view import Chart

_HEIGHT = 110
_LINE = 16  # the least distance between two labels
_CHARACTER = 7.5
_LONGEST_LABEL = 18
_STYLES = 6


def figure(chart: Chart) -> str:
    lines = {name: points for name, points in chart.lines.items() if points}
    if not lines:
        return ""
    chosen = [chart.chosen] if chart.chosen else []
    moves, heights = zip(*(p for points in (*lines.values(), chosen) for p in points), strict=True)
    first, last, low, high = min(moves), max(moves), min(heights), max(heights)

    def x(move: int) -> float:
        return round(100 * _share(move, first, last), 2)

    def y(height: float) -> float:
        return round(_HEIGHT * (1 - _share(height, low, high)), 1)

    marked: dict[float, str] = {}
    for height in (*(height for _, height in chosen), high, low, *chart.labels):
        if low <= height <= high and all(abs(y(height) - other) >= _LINE for other in marked):
            marked[y(height)] = _shortened(_label(chart, height))
    width = round(_CHARACTER * max(map(len, marked.values())))
    axis = "".join(f'<text x="{width}" y="{top}">{text(marked[top])}</text>' for top in marked)
    paths = f'<path class="grid" d="{"".join(f"M0 {top}H100" for top in marked)}"/>'
    legend = ""
    for index, (name, points) in enumerate(lines.items()):
        style, places = f"line{index % _STYLES}", [f"{x(m)} {y(h)}" for m, h in points]
        paths += f'<path class="{style}" d="M{"L".join(places)}"/>'
        paths += f'<path class="{style} dots" d="M{"h0M".join(places)}h0"/>'
        legend += _key(f'<path class="{style}" d="M0 6H24"/>', name)
    ends = f'<text y="{_HEIGHT + 22}">move {first}</text>'
    if last > first:
        ends += f'<text class="last" x="100%" y="{_HEIGHT + 22}">move {last}</text>'
    for move, height in chosen:
        ends += f'<circle cx="{x(move)}%" cy="{y(height)}" r="8"/>'
        legend += _key('<circle cx="17" cy="6" r="5"/>', "the outcome")
    story = " ".join(_course(chart, name, points) for name, points in lines.items())
    story += "".join(f" The outcome: {_point(chart, point)}." for point in chosen)
    return (
        f"<figure><figcaption><b>{text(chart.title)}</b>{legend}</figcaption>"
        f'<div class="chart" role="img" aria-label="{text(story)}">'
        f'<svg class="axis" width="{width}" height="{_HEIGHT}">{axis}</svg>'
        f'<svg class="plot" height="{_HEIGHT}">'
        f'<svg viewBox="0 0 100 {_HEIGHT}" preserveAspectRatio="none">{paths}</svg>{ends}</svg>'
        "</div></figure>"
    )


def _share(value: float, low: float, high: float) -> float:
    return (value - low) / (high - low) if high > low else 0.5


def _label(chart: Chart, height: float) -> str:
    return chart.labels.get(height) or f"{height:,.10g}"


def _shortened(label: str) -> str:
    return label if len(label) <= _LONGEST_LABEL else f"{label[: _LONGEST_LABEL - 1]}…"


def _key(shape: str, name: str) -> str:
    return f' <span><svg width="24" height="12">{shape}</svg> {text(name)}</span>'


def _point(chart: Chart, point: tuple[int, float]) -> str:
    return f"{_label(chart, point[1])} in move {point[0]}"


def _course(chart: Chart, name: str, points: Sequence[tuple[int, float]]) -> str:
    if len(points) == 1:
        return f"{name}: {_point(chart, points[0])}."
    return f"{name}: from {_point(chart, points[0])} to {_point(chart, points[-1])}."
