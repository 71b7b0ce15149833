"""Finds the rows of a column that have a term, whatever its case and spacing."""

from bisect import bisect_left
from collections.abc import KeysView, Sequence
from functools import cached_property
from itertools import chain, count, islice, repeat
from operator import ne, sub

from moot_protocols.values import folded


def all_folded(terms: Sequence[str]) -> Sequence[str]:
    """The same object, if folding changes no term."""
    lines = "\n".join(terms)
    return terms if (text := folded(lines)) == lines else text.split("\n")


class Index:
    """Keeps no list for each term, since making and collecting those takes most of the time."""

    def __init__(self, cells: Sequence[str]) -> None:
        terms = all_folded(cells)
        self.is_verbatim = terms is cells
        self._order: Sequence[int] = range(len(terms))
        """The rows, with those of each term together."""
        self._ends = dict(zip(terms, count(1), strict=False))
        """Where in that order each term's rows end."""
        if len(self._ends) < len(terms) and len(self._ends) <= sum(map(ne, terms, terms[1:])):
            self._order = sorted(
                self._order, key=list(map(self._ends.__getitem__, terms)).__getitem__
            )
            self._ends = dict(zip(map(terms.__getitem__, self._order), count(1), strict=False))

    def __len__(self) -> int:
        return len(self._ends)

    def terms(self) -> KeysView[str]:
        return self._ends.keys()

    def __getitem__(self, term: str) -> Sequence[int]:
        end = self._ends.get(folded(term), 0)
        return self._order[self._start(end) : end]

    def _start(self, end: int) -> int:
        return self._bounds[bisect_left(self._bounds, end, 1) - 1]

    @cached_property
    def _bounds(self) -> list[int]:
        return [0, *self._ends.values()]

    def select(self, terms: Sequence[str]) -> tuple[Sequence[int], list[int]]:
        """The rows of each of these terms in turn, and how many each has."""
        terms = all_folded(terms)
        if len(terms) == len(self._ends) and list(terms) == list(self._ends):
            return self._order, list(map(sub, islice(self._bounds, 1, None), self._bounds))
        ends = list(map(self._ends.get, terms, repeat(0)))
        if len(self._ends) == len(self._order):
            return [end - 1 for end in ends if end], [1 if end else 0 for end in ends]
        groups = [self._order[self._start(end) : end] for end in ends]
        return list(chain.from_iterable(groups)), list(map(len, groups))
