"""Questions that have variables."""

from collections.abc import Iterable
from itertools import count

from moot_protocols.logic import Literal
from moot_protocols.logic.knowledge import Query, Signature
from moot_protocols.trail import Trail

OPTION = "?option"
"""In a question, each option under discussion."""


def question_for(query: Query) -> Literal:
    """A query as an atom, with the same names for its variables whoever asks it."""
    names = (f"?{'xyz'[n]}" if n < 3 else f"?x{n}" for n in count())
    arguments = [argument or next(names) for argument in query.arguments]
    return f"{query.predicate}({', '.join(arguments)})" if arguments else query.predicate


class Patterns:
    """A growing set of queries, indexed to find whether any of them covers an atom."""

    def __init__(self, trail: Trail) -> None:
        self._trail = trail
        self.queries: dict[Query, None] = {}
        self._shapes: dict[Signature, frozenset[tuple[bool, ...]]] = {}
        """Which arguments are given, in the queries of each signature."""

    def checkpoint(self) -> None:
        self._trail.keep_length(self.queries)

    def add(self, atoms: Iterable[Literal]) -> None:
        for query in map(Query.of, atoms):
            self.queries[query] = None
            shapes = self._shapes.get(query.signature, frozenset())
            if (shape := tuple(map(bool, query.arguments))) not in shapes:
                self._trail.put(self._shapes, query.signature, shapes | {shape})

    def cover(self, atom: Query) -> bool:
        for shape in self._shapes.get(atom.signature, ()):
            given = (
                term if keep else None for term, keep in zip(atom.arguments, shape, strict=True)
            )
            if Query(atom.predicate, tuple(given)) in self.queries:
                return True
        return False
