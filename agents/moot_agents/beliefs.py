"""A belief base, and the revision that every protocol which argues has in common."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import ClassVar

from moot_protocols.logic import Formula, Literal, Rule, Theory, negate


@dataclass
class Revision:
    """What one move changed in an agent's beliefs."""

    gained: list[Formula] = field(default_factory=list)
    lost: list[Formula] = field(default_factory=list)
    disputed: list[Literal] = field(default_factory=list)
    """Premises that are kept, but are no longer justified."""


def claim_of(formula: Formula) -> Literal:
    """What a speaker commits to by giving a formula: a premise itself, or a rule's atom."""
    return formula.atom if isinstance(formula, Rule) else formula


class BeliefBase:
    """A theory that remembers which of its formulas it holds only on others' word."""

    RULES_ARE_RETRACTABLE: ClassVar[bool] = False

    def __init__(self, theory: Theory) -> None:
        self.theory = theory
        self._hearsay: dict[Literal, tuple[Formula, set[str]]] = {}
        """By its claim, each formula held only on others' word, and who gave it."""

    def denies(self, formula: Formula, assuming: Literal | None = None) -> bool:
        """Whether a premise's negation is justified, or a rule's undercutter."""
        return self.theory.justifies(negate(claim_of(formula)), assuming)

    def take_in(
        self, fresh: list[Formula], given: Iterable[Formula], by: str, revision: Revision
    ) -> None:
        """Add the fresh formulas as hearsay, and count a speaker as witness to those given."""
        for formula in fresh:
            self.theory.add(formula)
            if self.RULES_ARE_RETRACTABLE or not isinstance(formula, Rule):
                self._hearsay[claim_of(formula)] = formula, set()
        revision.gained += fresh
        for formula in given:
            if (heard := self._hearsay.get(claim_of(formula))) and heard[0] == formula:
                heard[1].add(by)

    def replace_own(self, formulas: Iterable[Formula], withdrawn: Iterable[Formula]) -> Revision:
        """Take in what the agent has learnt for itself, in place of what no longer holds."""
        revision = Revision()
        for formula in withdrawn:
            if formula in self.theory and formula not in self.theory.axioms:
                self.give_up(formula, revision)
        for formula in formulas:
            self._hearsay.pop(claim_of(formula), None)
            if self.theory.hold(formula, True):
                revision.gained.append(formula)
        return revision

    def give_up(self, formula: Formula, revision: Revision) -> None:
        self.theory.remove(formula)
        self._hearsay.pop(claim_of(formula), None)
        revision.lost.append(formula)

    def hear_retraction(self, claims: Iterable[Literal], by: str) -> Revision:
        """Give up hearsay once the last who gave it has taken it back."""
        revision = Revision()
        for claim in claims:
            formula, witnesses = self._hearsay.get(claim, (claim, set()))
            if by in witnesses:
                witnesses.remove(by)
                if not witnesses:
                    self.give_up(formula, revision)
        return revision
