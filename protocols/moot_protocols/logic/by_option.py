"""A grounding for each option, kept until a change in the knowledge touches it."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from functools import partial

from moot_protocols.logic.formulas import Formula, Literal, Rule, conclusion_of, is_rule_atom
from moot_protocols.logic.grounding import Grounding, GroundingError
from moot_protocols.logic.knowledge import KnowledgeBase, Query, compared_in

MAX_KEPT = 64
"""Past this many options the oldest groundings are dropped, and made again if need be.

A pass over a long list reuses none, and each that is kept slows garbage collection.
"""


class GroundingByOption:
    """The groundings of one knowledge base. Change the base through this, or they go stale."""

    def __init__(
        self,
        base: KnowledgeBase,
        on_error: Callable[[GroundingError], None],
        on_query: Callable[[Query], None] | None = None,
    ) -> None:
        self.base = base
        self._on_error, self._on_query = on_error, on_query
        self._kept: dict[Literal | None, Grounding] = {}
        self._readers: dict[Hashable, dict[Literal | None, None]] = defaultdict(dict)
        """For a predicate, or one with an argument, the options whose groundings asked for it."""
        self._changes = self._all_changed = 0
        self._changed: dict[Literal | None, int] = {}

    def __getitem__(self, option: Literal | None) -> Grounding:
        if option not in self._kept:
            if len(self._kept) >= MAX_KEPT:
                del self._kept[next(iter(self._kept))]
            watch = partial(self._watch, option)
            self._kept[option] = Grounding(
                self.base, option, on_query=watch, on_error=partial(self._fail, option)
            )
        return self._kept[option]

    def fresh(self, option: Literal | None) -> Grounding:
        """A grounding to which no query has been put."""
        self._kept.pop(option, None)
        return self[option]

    def version(self, option: Literal | None) -> int:
        """Goes up when an answer that was given under this option may have changed."""
        return max(self._all_changed, self._changed.get(option, 0))

    def add(self, formula: Formula) -> None:
        self.base.add(formula)
        self._touch(formula)
        if self.base.tables and any(compared_in(formula)):  # cells may now be spelt otherwise
            self._touch_all()

    def remove(self, formula: Formula) -> None:
        self.base.remove(formula)
        self._touch(formula)

    def expect(self, column: str) -> None:
        """From now on a key that has no value in this column has a gap."""
        if column not in self.base.expected:
            self.base.expected.add(column)
            self._touch_all()

    def _touch_all(self) -> None:
        self._all_changed = self._changes = self._changes + 1
        self._kept.clear()

    def _fail(self, option: Literal | None, error: GroundingError) -> None:
        try:
            self._on_error(error)
        except GroundingError:
            self._kept.pop(option, None)  # it is half done
            raise

    def _watch(self, option: Literal | None, query: Query) -> None:
        predicate, arguments = query
        first = None
        for position, term in enumerate(arguments):
            if term:
                first = position, term
                break
        self._readers[predicate][option] = self._readers[predicate, first][option] = None
        if self._on_query:
            self._on_query(query)

    def _touch(self, formula: Formula) -> None:
        self._changes += 1
        predicate, arguments = Query.of(conclusion_of(formula))
        if is_rule_atom(predicate):
            self._touch_all()
            return
        keys: list[Hashable] = [(predicate, first) for first in (None, *enumerate(arguments))]
        for key in [predicate] if isinstance(formula, Rule) and formula.is_general else keys:
            for option in self._readers.pop(key, ()):
                self._changed[option] = self._changes
                self._kept.pop(option, None)
