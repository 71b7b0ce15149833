"""Trees as one SVG picture: each root on top, and replies in rows below their targets."""

import re
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, tostring

from rich.cells import cell_len, chop_cells

from moot.display.output import printable
from moot_protocols import Tree
from moot_protocols.view import RULED_OUT

_COLUMNS = 30
_CHARACTER, _LINE, _PADDING = 7.25, 15, 9
_WIDTH = round(_COLUMNS * _CHARACTER) + 2 * _PADDING
_GAP_X, _GAP_Y, _MARGIN, _HEADING = 16, 30, 24, 30
_PAGE_WIDTH = 1400
_INK = "#1f2430"
_BOXES = {
    "in": {"fill": "#e3f3e8", "stroke": "#1c7443", "stroke-width": "2"},
    "out": {"fill": "#ffffff", "stroke": "#b03a2e", "stroke-dasharray": "6 4"},
    RULED_OUT: {"fill": "#fbeae6", "stroke": "#b03a2e", "stroke-dasharray": "6 4"},
    None: {"fill": "#f1f2f4", "stroke": "#8a909c", "stroke-dasharray": "1 3"},
}


def drawing(trees: Sequence[Tree]) -> str:
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", fill=_INK)
    svg.attrib |= {"font-family": "ui-monospace, Menlo, Consolas, monospace", "font-size": "12"}
    SubElement(svg, "title").text = _text(", ".join(tree.title for tree in trees))
    SubElement(svg, "rect", width="100%", height="100%", fill="#ffffff")
    x = y = right = bottom = _MARGIN
    for tree in trees:
        group = SubElement(svg, "g")
        width, height = _draw(tree, group)
        if x > _MARGIN and x + width > _PAGE_WIDTH:
            x, y = _MARGIN, bottom
        group.set("transform", f"translate({x} {y})")
        x += width + 2 * _MARGIN
        right, bottom = max(right, x - _MARGIN), max(bottom, y + height + _MARGIN)
    svg.attrib |= {"width": str(right), "height": str(bottom), "viewBox": f"0 0 {right} {bottom}"}
    return tostring(svg, encoding="unicode") + "\n"


def _draw(tree: Tree, group: Element) -> tuple[int, int]:
    """Draw a tree with its corner at the origin, and return its width and height."""
    order = list(tree.walk())
    lines = {branch.move: _wrapped(branch.label) for branch, _ in order}
    heights = {move: (len(text) + 1) * _LINE + 2 * _PADDING for move, text in lines.items()}
    lefts: dict[int, int] = {}
    tops = {tree.root.move: _HEADING}
    width = 0
    for branch, parent in order:
        if parent:
            tops[branch.move] = tops[parent.move] + heights[parent.move] + _GAP_Y
        if not branch.children:
            lefts[branch.move], width = width, width + _WIDTH + _GAP_X
    for branch, _ in reversed(order):
        if children := branch.children:
            lefts[branch.move] = (lefts[children[0].move] + lefts[children[-1].move]) // 2
    heading = _text(f"{tree.title}: {tree.status}")
    indent = lefts[tree.root.move]
    font = {"font-size": "15", "font-weight": "bold"}
    SubElement(group, "text", font, x=str(indent), y="16").text = heading
    for branch, parent in order:
        left, top = lefts[branch.move], tops[branch.move]
        if parent:
            start = f"M{lefts[parent.move] + _WIDTH // 2} {top - _GAP_Y}"
            path = f"{start}v{_GAP_Y // 2}H{left + _WIDTH // 2}V{top}"
            SubElement(group, "path", d=path, fill="none", stroke="#6b7280")
        box = SubElement(group, "g", transform=f"translate({left} {top})")
        _draw_box(
            branch.move, tree.status_of(branch), lines[branch.move], heights[branch.move], box
        )
    heading_width = indent + round(cell_len(heading) * _CHARACTER * 15 / 12)
    return max(width - _GAP_X, heading_width), max(tops[move] + heights[move] for move in tops)


def _draw_box(
    move: int, status: str | None, lines: Sequence[str], height: int, box: Element
) -> None:
    style = _BOXES.get(status, _BOXES[None])
    SubElement(box, "rect", style, width=str(_WIDTH), height=str(height), rx="6")
    for row, line in enumerate([_text(f"{move}  {status or ''}"), *lines]):
        text = SubElement(box, "text", x=str(_PADDING), y=str(_PADDING + 11 + row * _LINE))
        text.text = line
        if not row:
            text.set("font-weight", "bold")


def _wrapped(label: str) -> list[str]:
    """Lines of at most `_COLUMNS` cells, of which a wide character takes two."""
    lines: list[str] = []
    for word in _text(label).split():
        if lines and cell_len(f"{lines[-1]} {word}") <= _COLUMNS:
            lines[-1] += f" {word}"
        else:
            lines += chop_cells(word, _COLUMNS)
    return lines


def _text(text: str) -> str:
    """Without the characters that XML cannot hold."""
    return re.sub("[\ufffe\uffff]", "\ufffd", printable(text))
