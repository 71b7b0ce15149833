"""A belief base, and the revision that every protocol which argues has in common."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain

from moot_agents.hearsay.ledger import SLIP, Hearsay, Word, claim_of
from moot_protocols.logic import Formula, Literal, Rule, Table, Theory, negate
from moot_protocols.logic.formulas import conclusion_of
from moot_protocols.logic.knowledge import KnowledgeBase, Query
from moot_protocols.logic.quantities import is_gap, quantity_of, without_line
from moot_protocols.values import split

Cell = tuple[str, ...]
"""A predicate with all but the last of its arguments."""


def cell_of(formula: Formula) -> Cell | None:
    """What a fact gives a value to: a figure, or for some key a text."""
    if isinstance(formula, Rule) or formula[0] in "~(":
        return None
    predicate, arguments = split(formula)
    return (predicate, *arguments[:-1]) if arguments[1:] else quantity_of(formula)


@dataclass
class Revision:
    """What one move changed in an agent's beliefs."""

    gained: list[Formula] = field(default_factory=list)
    lost: list[Formula] = field(default_factory=list)
    disputed: list[Literal] = field(default_factory=list)
    """Premises that are kept, but are no longer justified."""


class BeliefBase:
    """A theory that remembers which of its formulas it holds only on others' word."""

    def __init__(self, theory: Theory, hearsay: Hearsay, tables: Collection[Table]) -> None:
        self.theory, self.hearsay, self._tables = theory, hearsay, tables
        self._witnesses: dict[Formula, set[str]] = {}
        """Each formula held only on others' word, and who gave it."""
        self._values: dict[Cell, dict[Formula, None]] = defaultdict(dict)
        """The values that it has taken on others' word. It may have given some up since."""
        self.unsaid = hearsay.unsaid
        self._own_premises: KnowledgeBase | None = None
        self.spelt: Callable[[Formula], Formula] = lambda formula: formula
        """A formula from elsewhere, in the spelling that the theory has for it."""

    def denies(self, formula: Formula, assuming: Literal | None = None) -> bool:
        """Whether a premise's negation is justified, or a rule's undercutter."""
        return self.theory.justifies(negate(claim_of(formula)), assuming)

    def is_hearsay(self, formula: Formula) -> bool:
        return formula in self._witnesses

    def witnesses(self, formula: Formula) -> set[str]:
        """Those on whose word it holds a formula."""
        return self._witnesses.get(formula, set())

    def rivals(self, claim: Literal) -> list[Literal]:
        """The hearsay that denies a claim, or gives another figure for it."""
        figures = filter(quantity_of, self._values.get(quantity_of(claim) or (), ()))
        return [f for f in (negate(claim), *figures) if f != claim and f in self._witnesses]

    def words(self) -> Iterator[Word]:
        """What it holds on others' word, less what it has reason to deny."""
        for formula, witnesses in self._witnesses.items():
            if formula in self.theory and not self.denies(formula):
                yield from (Word(by, formula) for by in sorted(witnesses))

    def contradicted_by(self, formula: Formula) -> Iterator[Literal]:
        """The agent's own premises that a premise, or a rule's conclusion, would deny or give
        another value for. A quantity has one value, and so has a cell of the agent's tables."""
        if self._own_premises is None:
            held = (f for f in self.theory if not (isinstance(f, Rule) or self.is_hearsay(f)))
            self._own_premises = KnowledgeBase(chain(self.theory.axioms, held), self._tables)
        base, claim = self._own_premises, conclusion_of(formula)
        predicate, arguments = query = Query.of(claim)
        found = [own for own, _ in base.ground_sources(query)]
        rivals = [own for own in found if (own[0] == "~") != (claim[0] == "~")]
        if arguments and claim[0] != "~" and claim not in found:
            values = base.ground_sources(Query(predicate, (*arguments[:-1], None)))
            is_figure = arguments[-1] is None or bool(quantity_of(claim))
            rivals += (
                own
                for own, _ in values
                if own[0] != "~" and ((is_figure and quantity_of(own)) or base.has_row(own))
            )
        return (own for own in map(without_line, rivals) if own in self.theory and not is_gap(own))

    def recall(self, may_vouch: Callable[[str, Formula], bool]) -> None:
        """Take in what it remembers, where its own premises do not say otherwise."""
        theory = self.theory
        words = [(by, self.spelt(formula)) for by, formula, _ in self.hearsay.recalled()]
        new = [(by, f) for by, f in words if f not in theory and may_vouch(by, f)]
        kept = [(by, formula) for by, formula in new if not any(self.contradicted_by(formula))]
        theory.expect_changes(len(kept))
        for by, formula in kept:
            self._add_hearsay(formula).add(by)
            self.unsaid.add(formula)

    def _add_hearsay(self, formula: Formula) -> set[str]:
        self.theory.add(formula)
        if cell := cell_of(formula):
            self._values[cell][formula] = None
        return self._witnesses.setdefault(formula, set())

    def hear_word(self, claim: Formula, by: str, occasion: int, revision: Revision) -> None:
        """A party stands by a claim, and so no longer by what it once said against that."""
        for old in self.hearsay.supersede(Word(by, claim)):
            if "~" in (claim_of(old.formula)[0], claim_of(claim)[0]):  # a figure may change
                self.hearsay.lapse(by, occasion)
            if (formula := self.spelt(old.formula)) in self.unsaid:
                self.drop_witness(formula, by, revision)
        if self.unsaid and not isinstance(claim, Rule):
            for rule in self.theory.last_steps(negate(claim)):
                if rule in self.unsaid and by in self.witnesses(rule):
                    self.hearsay.lapse(by, occasion, SLIP)
                    self.hearsay.withdraw(Word(by, rule))
                    self.drop_witness(rule, by, revision)

    def take_in(
        self, fresh: list[Formula], given: Iterable[Formula], by: str, revision: Revision
    ) -> None:
        """Add the fresh formulas as hearsay, and count a speaker as witness to those given."""
        for formula in fresh:
            self._add_hearsay(formula)
        revision.gained += fresh
        for formula in given:
            if formula in self._witnesses:
                self._witnesses[formula].add(by)
                self.unsaid.discard(formula)

    def replace_own(self, formulas: Iterable[Formula], withdrawn: Iterable[Formula]) -> Revision:
        """Take in what the agent has learnt for itself, in place of what no longer holds."""
        revision = Revision()
        for formula in withdrawn:
            if formula in self.theory and formula not in self.theory.axioms:
                self.give_up(formula, revision)
        for formula in formulas:
            self._unmark(formula)
            if self.theory.hold(formula, True):
                revision.gained.append(formula)
        self.drop_contradicted(self.unsaid, revision)
        return revision

    def _unmark(self, formula: Formula) -> None:
        """Count a formula as hearsay no longer."""
        self._witnesses.pop(formula, None)
        self.unsaid.discard(formula)

    def drop_contradicted(self, hearsay: Iterable[Formula], revision: Revision) -> None:
        """Call this when the agent's own premises have changed."""
        self._own_premises = None
        for formula in sorted(f for f in hearsay if any(self.contradicted_by(f))):
            self.give_up(formula, revision)

    def give_up(self, formula: Formula, revision: Revision) -> None:
        self._unmark(formula)
        if self.theory.hold(formula, False):
            revision.lost.append(formula)

    def drop_witness(self, formula: Formula, by: str, revision: Revision) -> None:
        """Give up hearsay once the last who gave it has taken it back."""
        if by in (witnesses := self.witnesses(formula)):
            witnesses.remove(by)
            if not witnesses:
                self.give_up(formula, revision)
