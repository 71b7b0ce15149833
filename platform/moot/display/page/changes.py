"""How the panels change from move to move, as the edits that `timeline.js` applies."""

from collections.abc import Iterator, Sequence
from itertools import chain, compress, count
from operator import ne
from typing import Any

from moot_protocols import Branch, Panel, Table, Tree, View

Edit = tuple[Any, ...]
Row = tuple[str, ...]

# Redrawing a table that grows with the dialogue after every move would cost the square of the
# dialogue's length. So redrawing has an allowance, in characters. While that is used up the panels
# are not redrawn, and the page says at which move they last were.
FIRST_ALLOWANCE = 10_000_000
ALLOWANCE_PER_MOVE = 2_000
_CELL = 20  # what a cell costs besides its text


class Changes:
    """Follows one view, and gives the edits that keep its panels up to date."""

    def __init__(self, view: View[Any]) -> None:
        self._view = view
        self._allowance = FIRST_ALLOWANCE
        self._tables: dict[str, tuple[Row, list[Row]]] = {}
        self._branches: dict[int, Edit] = {}
        self._headings: dict[str, str] = {}
        self._knows_statuses = False
        self.is_current = True
        """Whether the panels were drawn after the latest move."""

    def after_move(self) -> Iterator[Edit]:
        if graft := self._view.graft():
            target = self._view.target(graft.branch.move)
            yield _branch(graft.branch, target, graft.title)
            if graft.flips:
                yield "flip", target, graft.flips
            yield from self._heading(graft.title, graft.status)
        else:
            self._knows_statuses = False
        self._allowance += ALLOWANCE_PER_MOVE
        self.is_current = False
        if self._allowance > 0:
            yield from self.redraw()

    def redraw(self) -> Iterator[Edit]:
        panels: list[Panel] = list(self._view.redrawn())
        titles = [panel.title for panel in panels if isinstance(panel, Table)]
        if titles != list(self._tables):
            self._tables = {title: self._tables.get(title, ((), [])) for title in titles}
            yield "tables", titles
        for panel in panels:
            yield from self._table(panel) if isinstance(panel, Table) else self._tree(panel)
        if not self._knows_statuses:
            for title, status in self._view.statuses().items():
                self._allowance -= len(title) + 8 * _CELL  # a status is slow to work out
                yield from self._heading(title, status)
        self.is_current = self._knows_statuses = True

    def _table(self, table: Table) -> Iterator[Edit]:
        columns, rows = tuple(table.columns), list(map(tuple, table.rows))
        cells = list(chain.from_iterable(rows))
        self._allowance -= len("".join(cells)) + _CELL * len(cells)
        old_columns, old = self._tables[table.title]
        if (columns, rows) != (old_columns, old):
            self._tables[table.title] = columns, rows
            start = _shared(old, rows)
            kept = _shared(old[start:][::-1], rows[start:][::-1])
            added = rows[start : len(rows) - kept]
            yield "rows", table.title, columns, start, len(old) - kept - start, added

    def _tree(self, tree: Tree) -> Iterator[Edit]:
        for branch, parent in tree.walk():
            self._allowance -= len(branch.label) + 4 * _CELL
            edit = _branch(branch, parent.move if parent else None, tree.title)
            if self._branches.get(branch.move) != edit:
                self._branches[branch.move] = edit
                yield edit
        yield from self._heading(tree.title, tree.status)

    def _heading(self, title: str, status: str) -> Iterator[Edit]:
        if self._headings.get(title) != status:
            self._headings[title] = status
            yield "heading", title, status


def _branch(branch: Branch, parent: int | None, title: str) -> Edit:
    return "branch", branch.move, parent, title, branch.label, branch.status, list(branch.detail)


def _shared(old: Sequence[Row], new: Sequence[Row]) -> int:
    """How many rows at the start are the same."""
    differing = compress(count(), map(ne, old, new))
    return next(differing, min(len(old), len(new)))
