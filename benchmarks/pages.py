"""Keeps the latest results in `results.json`, and writes the pages and the chart from them."""

import json
import re
from dataclasses import asdict
from html import escape
from math import ceil, floor, log2
from pathlib import Path

from benchmarks.harness import Row

HERE = Path(__file__).parent
RESULTS = HERE / "results.json"
DETAILS = HERE / "README.md"
PAGE = HERE.parent / "docs" / "speed.md"
CHART = PAGE.parent / "images" / "speed.svg"
HEADER = "| Feature | Through | Size | Moot | Peer | Target | Met |\n|---|---|---|---|---|---|---|"
INTRODUCTION = """# Benchmarks

Each benchmark's method, and its figures other than those in [speed](../docs/speed.md).
`make bench` rewrites this page.
"""


def line(row: Row) -> str:
    met = {True: "yes", False: "**no**", None: ""}[row.met]
    peer = f"{row.peer} ({row.lead:.1f}×)" if row.lead else row.peer
    cells = (row.feature, row.interface, row.size, row.moot, peer, row.target, met)
    return f"| {' | '.join(cells)} |"


def record(name: str, rows: list[Row], method: str) -> None:
    """Replace one benchmark's results, and keep the others'."""
    results = json.loads(RESULTS.read_text())
    results[name] = {"method": method, "rows": list(map(asdict, rows))}
    results = dict(sorted(results.items()))
    RESULTS.write_text(json.dumps(results, indent=1, ensure_ascii=False) + "\n")
    headlines, sections = [], [INTRODUCTION]
    for each, result in results.items():
        kept = [Row(**row) for row in result["rows"]]
        headlines += (row for row in kept if row.lead)
        others = [row for row in kept if not row.lead]
        sections.append(f"## {each}\n\n{result['method']}\n\n{_table(others)}")
    headlines.sort(key=lambda row: -row.lead)
    DETAILS.write_text("\n".join(sections))
    old_table = rf"{re.escape(HEADER)}\n(\|.*\n)*"
    PAGE.write_text(re.sub(old_table, lambda _: _table(headlines), PAGE.read_text(), count=1))
    CHART.write_text(_chart(headlines))


def _table(rows: list[Row]) -> str:
    return "\n".join((HEADER, *map(line, rows), ""))


def _chart(rows: list[Row]) -> str:
    """Bars from 1×, on a scale of doublings, so that half as fast is as long as twice as fast."""
    left, width, step, top = 430, 380, 38, 50
    leads = [log2(row.lead) for row in rows]
    low, high = floor(min(-1, *leads)), ceil(max(1, *leads))
    bottom = top + step * len(rows)

    def x(doublings: float) -> int:
        return left + round(width * (doublings - low) / (high - low))

    def text(at: int, y: int, words: str, style: str = "") -> str:
        return f'<text x="{at}" y="{y}" {style}>{escape(words)}</text>'

    parts = [text(left, 20, "Times as fast as the peer", 'font-weight="bold"')]
    for tick in range(low, high + 1):
        colour = "#ddd" if tick else "#222"
        parts.append(f'<path d="M{x(tick)} {top - 4}V{bottom}" stroke="{colour}"/>')
        parts.append(text(x(tick), top - 10, f"{2**tick:g}×", 'text-anchor="middle"'))
    for y, row, lead in zip(range(top, bottom, step), rows, leads, strict=True):
        start, end = sorted((x(0), x(lead)))
        colour = "#2a6f97" if lead >= 0 else "#b5532a"
        peer = re.split(r" \d", row.peer)[0]
        parts += (
            text(12, y + 14, f"{row.feature}, beside {peer}"),
            text(12, y + 29, row.size, 'fill="#555" font-size="11"'),
            f'<rect x="{start}" y="{y + 6}" width="{end - start}" height="20" fill="{colour}"/>',
            text(end + 6, y + 21, f"{row.lead:.1f}×"),
        )
    size = f'width="{left + width + 60}" height="{bottom + 10}"'
    font = 'font-family="sans-serif" font-size="13" fill="#222"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} {font}>'
    return "\n".join((opening, f'<rect {size} fill="#fff"/>', *parts, "</svg>\n"))
