"""Answers a question about general rules from a small ground theory of what bears on it."""

from collections.abc import Callable, Collection, Iterable
from itertools import islice
from typing import Generic, Protocol, TypeVar
from weakref import WeakKeyDictionary

from moot_protocols.logic.by_option import GroundingByOption
from moot_protocols.logic.formulas import Formula, Literal, variables_in
from moot_protocols.logic.grounding import Grounding
from moot_protocols.logic.knowledge import Query, pattern_of


class _Growing(Protocol):
    def add(self, formula: Formula) -> None: ...


T = TypeVar("T", bound=_Growing)


class Scopes(Generic[T]):
    """For each assumption, a ground theory that grows as questions are put."""

    def __init__(
        self,
        groundings: GroundingByOption,
        axioms: Collection[Literal],
        new_theory: Callable[[Iterable[Formula], Iterable[Literal]], T],
    ) -> None:
        self.groundings, self._axioms, self._new_theory = groundings, axioms, new_theory
        self._theories: WeakKeyDictionary[Grounding, tuple[T, int]] = WeakKeyDictionary()
        """For each grounding, its theory and how many of its formulas that has been given."""

    def about(self, claims: Iterable[Literal], assuming: Literal | None) -> T:
        """A theory in which these claims have the status that they have in the whole."""
        return self._answering(map(Query.of, claims), assuming)

    def whole(self, assuming: Literal | None) -> T:
        signatures = self.groundings.base.signatures()
        return self._answering((Query(name, (None,) * n) for name, n in signatures), assuming)

    def instances(self, claim: Literal, assuming: Literal | None) -> list[Literal]:
        """The instances of a claim that can be derived. A ground claim is its own instance."""
        if not variables_in(claim):
            return [claim]
        pattern, answers = pattern_of(claim), self.groundings[assuming].answers(Query.of(claim))
        return [answer for answer in answers if pattern.match(answer) is not None]

    def _answering(self, queries: Iterable[Query], assuming: Literal | None) -> T:
        grounding = self.groundings[assuming]
        for query in queries:
            grounding.answers(query)
        formulas, axioms = grounding.formulas, self._axioms
        theory, count = self._theories.get(grounding, (None, 0))
        fresh = list(islice(reversed(formulas), len(formulas) - count))
        if theory is None or any(formula in axioms for formula in fresh):
            theory = self._new_theory(formulas, (f for f in formulas if f in axioms))
        else:
            for formula in reversed(fresh):
                theory.add(formula)
        self._theories[grounding] = theory, len(formulas)
        return theory
