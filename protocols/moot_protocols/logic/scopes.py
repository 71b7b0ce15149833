"""Finds the ground formulas that bear on a question."""

from collections.abc import Callable, Collection, Container, Iterable
from dataclasses import dataclass
from itertools import islice
from weakref import WeakKeyDictionary

from moot_protocols.logic.by_option import GroundingByOption
from moot_protocols.logic.formulas import Formula, Literal, variables_in
from moot_protocols.logic.framework import Framework, Status
from moot_protocols.logic.grounding import Grounding
from moot_protocols.logic.knowledge import KnowledgeBase, Query, pattern_of


class Scope:
    """With nothing to ground, the formulas as they were stated answer every question."""

    base: KnowledgeBase | None = None

    def __init__(self, stated: Framework) -> None:
        self._stated = stated

    def add(self, formula: Formula) -> None:
        self._stated.extend([formula])

    def remove(self, formula: Formula) -> None:
        self._stated.remove(formula)

    def has_row(self, formula: Formula) -> bool:
        return False

    def version(self, assuming: Literal) -> int:
        return self._stated.version

    def about(self, claims: Iterable[Literal], assuming: Literal | None) -> Framework:
        """A framework in which these claims have the status that they have in the whole."""
        return self._stated

    def whole(self, assuming: Literal | None) -> Framework:
        return self._stated

    def instances(
        self, claims: Collection[Literal], assuming: Literal | None
    ) -> Collection[Literal]:
        """The instances of these claims that can be derived. A ground claim is its own."""
        return claims

    def status(self, claim: Literal, assuming: Literal | None) -> Status:
        return self._stated.status(claim, assuming)

    def claims(self, at_least: Status, assuming: Literal | None) -> Container[Literal]:
        return self._stated.claims(at_least, assuming)


class GeneralScope(Scope):
    """For each assumption, a framework of instances and rows that grows as questions are put."""

    base: KnowledgeBase

    def __init__(
        self,
        stated: Framework,
        groundings: GroundingByOption,
        new_framework: Callable[[Iterable[Formula], frozenset[Literal]], Framework],
    ) -> None:
        super().__init__(stated)
        self.groundings, self.base, self._new_framework = groundings, groundings.base, new_framework
        self._frameworks: WeakKeyDictionary[Grounding, tuple[Framework, int]] = WeakKeyDictionary()
        """For each grounding, its framework and how many of its formulas that has been given."""
        stated.drop_labels()

    def add(self, formula: Formula) -> None:
        self.groundings.add(formula)
        super().add(formula)

    def remove(self, formula: Formula) -> None:
        self.groundings.remove(formula)
        super().remove(formula)

    def has_row(self, formula: Formula) -> bool:
        return self.base.has_row(formula)

    def version(self, assuming: Literal) -> int:
        return -1 - self.groundings.version(assuming)

    def about(self, claims: Iterable[Literal], assuming: Literal | None) -> Framework:
        return self._answering(map(Query.of, claims), assuming)

    def whole(self, assuming: Literal | None) -> Framework:
        signatures = self.base.signatures()
        return self._answering((Query(name, (None,) * n) for name, n in signatures), assuming)

    def instances(self, claims: Collection[Literal], assuming: Literal | None) -> list[Literal]:
        found: list[Literal] = []
        for claim in claims:
            if variables_in(claim):
                answers = self.groundings[assuming].answers(Query.of(claim))
                found += (a for a in answers if pattern_of(claim).match(a) is not None)
            else:
                found.append(claim)
        return found

    def status(self, claim: Literal, assuming: Literal | None) -> Status:
        claims = self.instances([claim], assuming)
        framework = self.about(claims, assuming)
        return max((framework.status(c, assuming) for c in claims), default=Status.OVERRULED)

    def claims(self, at_least: Status, assuming: Literal | None) -> Container[Literal]:
        return _Claims(self, at_least, assuming)

    def _answering(self, queries: Iterable[Query], assuming: Literal | None) -> Framework:
        grounding = self.groundings[assuming]
        for query in queries:
            grounding.answers(query)
        formulas = grounding.formulas
        framework, count = self._frameworks.get(grounding) or (None, 0)
        if framework is None or count < len(formulas):
            fresh = list(islice(reversed(formulas), len(formulas) - count))[::-1]
            if framework is None or not self._stated.axioms.isdisjoint(fresh):
                framework = self._new_framework(
                    formulas, self._stated.axioms.intersection(formulas)
                )
            else:
                framework.extend(fresh)
            self._frameworks[grounding] = framework, len(formulas)
        return framework


@dataclass
class _Claims:
    scope: Scope
    at_least: Status
    assuming: Literal | None

    def __contains__(self, claim: object) -> bool:
        return self.scope.status(str(claim), self.assuming) >= self.at_least
