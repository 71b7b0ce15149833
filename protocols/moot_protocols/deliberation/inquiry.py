"""The questions that are open, what has been said, and who stands witness to it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from itertools import chain, filterfalse

from moot_protocols.deliberation.moves import option_in
from moot_protocols.deliberation.patterns import Patterns
from moot_protocols.deliberation.terms import Terms
from moot_protocols.logic import Formula, Literal, Rule, Theory, atom_of, negate
from moot_protocols.logic.formulas import as_stated, conclusion_of, is_rule_atom, variables_in
from moot_protocols.logic.knowledge import Query
from moot_protocols.logic.parser import rule_in
from moot_protocols.trail import Trail


class Inquiry:
    """The public knowledge of one dialogue. A question is an atom, and covers both its signs."""

    CACHES = frozenset({"_theory", "_settled", "_expected"})

    def __init__(self, terms: Terms, trail: Trail) -> None:
        self._terms, self._trail = terms, trail
        self._ordering = terms.settings.ordering()
        self.questions: dict[Literal, int] = {}
        """Each open question with the move that opened it, or 0 if the terms did."""
        self.opened: list[Literal] = []
        """The same questions as a list, so that an agent can read on from where it was."""
        self.asked: list[Literal] = []
        """The questions that were put with `ask`."""
        self.options: dict[Literal, None] = {}
        """What has been proposed, or asked about as `do(option)`."""
        self.spoken: dict[Formula, int] = {}
        """Each premise and rule that is not agreed, with the move that first gave it."""
        self.witnesses: dict[Formula, dict[str, int]] = {}
        """For each formula, who told it or first argued from it. Citing it later does not count."""
        self.conditions: set[Literal] = set()
        """The conditions of the rules that bear on a question."""
        self.latest = 0
        """The id of the latest move that asked or testified to anything."""
        self.patterns = Patterns(trail)
        """The open questions that have variables. Each agent works out which rows answer them."""
        self._agreed_for: dict[Literal, list[Rule]] = defaultdict(list)
        for formula in terms.agreed:
            if isinstance(formula, Rule):
                self._agreed_for[question_of(formula)].append(formula)
        if any(rule.is_general for rule in terms.agreed_rules):
            self._open_patterns(())
        self._theory: Theory | None = None
        self._changes: list[Formula] = []
        """Each formula as it gained or lost a witness. The theory has the first `_settled`."""
        self._settled = self._expected = 0
        self._open([atom_of(terms.goal)] if terms.goal else [], 0)

    def checkpoint(self) -> None:
        self._trail.keep_length(self.questions, self.opened, self.asked, self.options)
        self._trail.keep_length(self.spoken, self.witnesses, self._changes)
        self._trail.on_undo(setattr, self, "latest", self.latest)
        self.patterns.checkpoint()

    def stands(self, formula: Formula) -> bool:
        """Whether a formula has a witness and, if it is a premise, no fewer than its negation."""
        count = len(self.witnesses.get(formula, ()))
        if isinstance(formula, Rule) or not count:
            return count > 0
        return self.prevails(formula, count, len(self.witnesses.get(negate(formula), ())))

    def prevails(self, premise: Literal, witnesses: int, against: int) -> bool:
        """Whether a premise stands on these counts. Where the order ranks both, it decides."""
        ordering = self._ordering
        ranked = ordering and ordering.ranks(premise) and ordering.ranks(negate(premise))
        return witnesses > 0 and (bool(ranked) or witnesses >= against)

    @property
    def theory(self) -> Theory:
        """All that was agreed, and all that was said and stands."""
        if self._theory is None:
            self._theory = self._terms.theory()
        theory = self._theory
        if self._expected != len(self.options):
            self._expected = len(self.options)
            for option in self.options:
                theory.expect(option)
        if unsettled := self._changes[self._settled :]:
            # No rule reads the theory, so a referee never pays for building it again.
            self._trail.on_undo(self._forget_theory)
            theory.expect_changes(len(unsettled))
            for formula in reversed(unsettled):
                theory.hold(formula, self.stands(formula))
                if not isinstance(formula, Rule) and negate(formula) in self.spoken:
                    theory.hold(negate(formula), self.stands(negate(formula)))
            self._settled = len(self._changes)
        return theory

    def _forget_theory(self) -> None:
        self._theory, self._settled, self._expected = None, 0, 0

    def irrelevant(self, formulas: Iterable[Formula]) -> list[Formula]:
        """The formulas that bear on no open question, nor on one that the others would open."""
        waiting: dict[Literal, list[Formula]] = defaultdict(list)
        for formula in formulas:
            waiting[question_of(formula)].append(formula)
        queue = [atom for atom in waiting if atom in self.questions]
        seen, raised = set(queue), Patterns(Trail())
        known = -1
        while waiting and known < len(seen):
            known = len(seen)
            for atom in queue:
                for formula in (*waiting.pop(atom, ()), *self._agreed_for.get(atom, ())):
                    fresh = [atom for atom in raised_by(formula) if atom not in seen]
                    seen.update(fresh)
                    queue += fresh
                    raised.add(filter(variables_in, fresh))
            queue = [atom for atom in waiting if self._is_covered(atom, seen, raised)]
            seen.update(queue)
        return [formula for rest in waiting.values() for formula in rest]

    def _is_covered(self, atom: Literal, also: Collection[Literal], raised: Patterns) -> bool:
        """Whether an atom matches an open question, where either of them has variables."""
        if not (self.patterns.queries or raised.queries or variables_in(atom)):
            return False
        if is_rule_atom(atom):  # it may be an instance of a rule that was spoken
            question = question_of(rule_in(atom))
            return question in self.questions or self._is_covered(question, also, raised)
        query = Query.of(atom)
        if self.patterns.cover(query) or raised.cover(query):
            return True
        if all(query.arguments):
            return False
        alike = (q for q in chain(self.questions, also) if q.startswith(query.predicate))
        return any(map(query.overlaps, chain(self.patterns.queries, map(Query.of, alike))))

    # Updates

    def add_option(self, option: Literal, id: int) -> None:
        self.options[option] = None
        self._open([option], id)

    def ask(self, literals: Iterable[Literal], id: int) -> list[Literal]:
        """Returns the options that the questions name."""
        atoms = [atom_of(literal) for literal in literals]
        self.asked += atoms
        self.latest = id
        self._open(atoms, id)
        if patterns := list(filter(variables_in, atoms)):
            self._open_patterns(patterns)
        for option in (options := list(filter(None, map(option_in, atoms)))):
            self.add_option(option, id)
        return options

    def survey(self, literals: Collection[Literal], id: int) -> None:
        self.latest = id
        if literals:
            self._open_patterns(literals)

    def tell(self, by: str, formulas: Iterable[Formula], id: int) -> None:
        for formula in formulas:
            self._testify(by, formula, id)

    def argue(
        self, by: str, steps: Iterable[Formula], because: Collection[Formula], id: int
    ) -> None:
        """Record an argument. Unlisted steps, such as the syllogism, only open questions."""
        for step in map(as_stated, steps):
            if not self.witnesses.get(step):
                if step in because and step not in self._terms.agreed_formulas:
                    self._testify(by, step, id)
                else:
                    self._raise(step, id)

    def retract(self, by: str, premise: Literal) -> None:
        if by in self.witnesses.get(premise, ()):
            self._trail.delete(self.witnesses[premise], [by])
            self._changes.append(premise)

    def _testify(self, by: str, formula: Formula, id: int) -> None:
        self.latest = id
        self._changes.append(formula)
        if formula in self.spoken:
            self._trail.put(self.witnesses[formula], by, id)
        else:
            self.spoken[formula], self.witnesses[formula] = id, {by: id}
            self._raise(formula, id)

    def _raise(self, formula: Formula, id: int) -> None:
        atoms, patterns, conditions = _bearing(formula)
        if patterns:
            self._open_patterns(patterns)
        if conditions:
            self._trail.add_all(self.conditions, conditions)
        self._open(atoms, id)

    def _open_patterns(self, atoms: Iterable[Literal]) -> None:
        """Once there are variables, every agreed rule counts as spoken."""
        if not self.patterns.queries:
            for rules in self._agreed_for.values():
                self.patterns.add(atom for rule in rules for atom in raised_by(rule))
        self.patterns.add(atoms)

    def _open(self, atoms: Iterable[Literal], id: int) -> None:
        """An agreed rule is never told, so it counts as spoken once it bears on a question."""
        queue = list(atoms)
        for atom in queue:
            if atom not in self.questions:
                self.questions[atom] = id
                self.opened.append(atom)
                for rule in self._agreed_for.get(atom, ()):
                    self._trail.add_all(self.conditions, rule.conditions + rule.exceptions)
                    queue += filterfalse(variables_in, raised_by(rule))


@lru_cache(maxsize=1 << 12, typed=True)  # each agent's copy of a dialogue asks the same
def _bearing(formula: Formula) -> tuple[tuple[Literal, ...], ...]:
    """The questions that speaking a formula opens, without variables and with, and what it adds
    to `Inquiry.conditions`."""
    atoms = question_of(formula), *raised_by(formula)
    if not isinstance(formula, Rule):
        return atoms, (), ()
    conditions = () if option_in(atoms[0]) else (*formula.conditions, *formula.exceptions)
    patterns = tuple(filter(variables_in, atoms[1:]))
    return tuple(filterfalse(variables_in, atoms)), patterns, conditions


def question_of(formula: Formula) -> Literal:
    """The question that a premise or rule answers."""
    return atom_of(conclusion_of(formula))


def raised_by(formula: Formula) -> Iterator[Literal]:
    """The questions that speaking a rule opens: its conditions, its exceptions, and whether it
    applies."""
    if isinstance(formula, Rule):
        yield from map(atom_of, formula.conditions + formula.exceptions)
        yield formula.atom
