"""Finds the rows of a column that have a term."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, chain, compress, repeat


class Index:
    """Keeps no list for each term, since making and collecting those takes most of the time."""

    def __init__(self, cells: Sequence[str]) -> None:
        self._sizes = Counter(cells)
        self._starts = dict(
            zip(self._sizes, accumulate(self._sizes.values(), initial=0), strict=False)
        )
        self._order: Sequence[int] = range(len(cells))
        """The rows, with those of each term together."""
        if len(self._sizes) < len(cells):
            starts = list(map(self._starts.__getitem__, cells))
            self._order = sorted(self._order, key=starts.__getitem__)

    def __getitem__(self, term: str) -> Sequence[int]:
        start = self._starts.get(term, 0)
        return self._order[start : start + self._sizes[term]]

    def select(self, terms: Sequence[str]) -> tuple[Sequence[int], list[int]]:
        """The rows of each of these terms in turn, and how many each has."""
        if len(terms) == len(self._sizes) and list(terms) == list(self._sizes):
            return self._order, list(self._sizes.values())
        sizes = list(map(self._sizes.get, terms, repeat(0)))
        starts = map(self._starts.get, terms, repeat(0))
        if isinstance(self._order, range):
            return list(compress(starts, sizes)), sizes
        groups = (self._order[start : start + n] for start, n in zip(starts, sizes, strict=True))
        return list(chain.from_iterable(groups)), sizes
