"""Beliefs that take in all that is said, and leave its conflicts to grounded semantics."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass
from itertools import filterfalse, takewhile
from typing import Any

from moot_agents.deliberation.beliefs import Beliefs
from moot_agents.deliberation.brief import Brief
from moot_agents.hearsay.ledger import Hearsay, Word
from moot_agents.knowledge.beliefs import Cell, Revision, cell_of
from moot_protocols.deliberation import Dialogue, Move, Terms
from moot_protocols.deliberation.inquiry import Inquiry
from moot_protocols.deliberation.moves import UNVALUED
from moot_protocols.deliberation.patterns import question_for
from moot_protocols.deliberation.syllogism import doubts_goal, serves_goal
from moot_protocols.logic import Formula, Literal, Rule, mentions, negate
from moot_protocols.logic.formulas import conclusion_of
from moot_protocols.logic.knowledge import Query
from moot_protocols.logic.parser import predicate_of


@dataclass(slots=True)
class _Appraisal:
    """What has been worked out about one option."""

    version: int
    worth: float | None = None
    merit: float | None = None
    serves: bool | None = None
    doubts: bool | None = None


class PooledBeliefs(Beliefs):
    """Beliefs that do not depend on the order in which the agent heard things."""

    def __init__(
        self, name: str, brief: Brief, terms: Terms, hearsay: Hearsay, **options: Any
    ) -> None:
        super().__init__(brief, terms, hearsay, **options)
        self._name = name
        self.distrusted = {by for by in terms.agents if by != name and not hearsay.trusts(by)}
        """Fixed at the start, or the beliefs would depend on the order of the moves."""
        self._own = dict.fromkeys(brief.beliefs, True)
        """Whether a formula is the agent's own. For one that is not listed, its tables decide."""
        self._is_row = brief.is_row
        self.merits = {goal: u for goal, u in self.goals.items() if u and goal != terms.goal}
        """The agent's goals other than the mutual one."""
        self.stake = float(self.goals.get(terms.goal, 0))
        self._takes_hearsay = self.attitude != "sceptical" or terms.settings.vouching
        premises = (belief for belief in brief.beliefs if not isinstance(belief, Rule))
        self._unvouched = [premise for premise in premises if not terms.may_vouch(name, premise)]
        """The agent's premises for which `sources` names others."""
        secret_rules = (b for b in brief.beliefs if isinstance(b, Rule) and not brief.is_public(b))
        columns = {column for table in brief.tables for column in table.columns}
        self._guarded = columns & {predicate_of(c) for r in secret_rules for c in r.conditions}
        """Its own columns that it holds against a secret. It takes nobody's word for those, or
        invented figures would show where the secret lies."""
        barred = {column for column in columns if not terms.may_vouch(name, column)}
        self._admitted_tables = [table.without(barred) for table in brief.premise_tables]
        self._spoken_forms = {b.defeasible() for b in brief.beliefs if isinstance(b, Rule)}
        self._tellers: dict[Literal, set[str]] = defaultdict(set)
        self._disputed: set[Literal] = set()
        self._challenged: dict[Literal, None] = {}
        self._known: dict[Literal, _Appraisal] = {}

    def begin(self) -> None:
        super().begin()
        for claim, parties in self._witnesses.items():
            if not isinstance(claim, Rule) and len(parties) < len(self.witnesses(negate(claim))):
                self.theory.hold(claim, False)

    def _admits(self, party: str, formula: Formula) -> bool:
        return super()._admits(party, formula) and not self._is_guarded(formula)

    def _appraisal(self, option: Literal) -> _Appraisal:
        """The cached results for an option. A ground theory has no version for each option, so
        there the version is always 0 and `hear` drops what is stale."""
        version = min(self.theory.version_under(option), 0)
        if (known := self._known.get(option)) is None or known.version != version:
            known = self._known[option] = _Appraisal(version)
        return known

    def worth(self, option: Literal) -> float:
        if (known := self._appraisal(option)).worth is None:
            mutual = {goal: u for goal, u in self.goals.items() if goal == self._terms.goal}
            merit = self.merit(option)
            known.worth = merit if merit == UNVALUED else merit + self.value(option, mutual)
        return known.worth

    def merit(self, option: Literal) -> float:
        """What an option is worth apart from the mutual goal."""
        if not self.merits:
            return 0
        if (known := self._appraisal(option)).merit is None:
            known.merit = self.value(option, self.merits)
        return known.merit

    def serves_goal(self, option: Literal) -> bool:
        """Whether there is a justified argument that the option achieves the mutual goal."""
        if (known := self._appraisal(option)).serves is None:
            known.serves = serves_goal(self.theory, option, self._terms.goal)
        return known.serves

    def doubts_goal(self, option: Literal) -> bool:
        """Whether the option fails the mutual goal for a reason, and not for want of a case."""
        if (known := self._appraisal(option)).doubts is None:
            goal = self._terms.goal
            known.doubts = not self.serves_goal(option) and doubts_goal(self.theory, option, goal)
        return known.doubts

    def opposes(self, option: Literal, inquiry: Inquiry) -> bool:
        """Whether the agent's doubt is a ground for objecting. Unless it has a veto by name, what
        it believes of things for which `sources` names others is none."""
        terms, name = self._terms, self._name
        if not (doubts := self.doubts_goal(option)) or not terms.settings.sources:
            return doubts
        held = (f for f in self.theory if f in inquiry.spoken or terms.may_vouch(name, f))
        admitted = terms.theory(held, tables=self._admitted_tables)
        return name in terms.vetoers or doubts_goal(admitted, option, terms.goal)

    def is_hearsay(self, premise: Literal) -> bool:
        is_own = self._own.get(premise)
        return not (self._is_row(premise) if is_own is None else is_own)

    def tellers(self, premise: Literal) -> Set[str]:
        return self._tellers[premise] | (set() if self.is_hearsay(premise) else {self._name})

    def learn(
        self, formulas: Iterable[Formula], withdrawn: Iterable[Formula], dialogue: Dialogue
    ) -> Revision:
        revision = Revision()
        changes = dict.fromkeys(withdrawn, False) | dict.fromkeys(formulas, True)
        self._own |= changes
        for formula in changes:
            self._unmark(formula)
        for formula in changes:
            self._weigh(formula, dialogue.inquiry, revision)
        self.drop_contradicted(self.unsaid, revision)
        self._forget(None)
        return revision

    def hear_party(self, move: Move, dialogue: Dialogue) -> Revision:
        revision, dropped = Revision(), super().hear_party(move, dialogue)
        if self.unsaid and move.act == "tell" and move.by not in self.distrusted:
            self._drop_stale(move, dialogue.inquiry, dropped)
        for formula in dropped.lost:
            self.theory.add(formula)  # it may have other witnesses in this dialogue
            self._weigh(formula, dialogue.inquiry, revision)
            self._forget(None)
        return revision

    def rechecks(self, inquiry: Inquiry) -> Iterator[Literal]:
        """Questions on the remembered values that bear on the dialogue. A holder tells only the
        values that meet a rule, so it would pass over one that has ceased to. They name nothing
        that has not been said."""
        if not self.unsaid:
            return
        named = set(inquiry.options).union(*map(mentions, (*inquiry.spoken, *inquiry.opened)))
        for cell, values in self._values.items():
            old = [v for v in values if v in self.unsaid] if named.issuperset(cell[1:]) else ()
            if old and len(inquiry.irrelevant(old)) < len(old):
                yield _question(cell)

    def _drop_stale(self, move: Move, inquiry: Inquiry, revision: Revision) -> None:
        """Today's figure replaces any that it remembers, and a party's answer its earlier one."""
        for told, cell in zip(move.because, map(cell_of, move.because), strict=True):
            for old in sorted(self.unsaid.intersection(self._values.get(cell or (), ()))):
                if cell and _question(cell) in inquiry.questions:
                    self.hearsay.withdraw(Word(move.by, old))
                    self.drop_witness(old, move.by, revision)
                if old in self.rivals(told):
                    self.give_up(old, revision)

    def concerned(self, move: Move, inquiry: Inquiry) -> list[Literal] | None:
        """The options that a move's rules have as conditions; None if it may bear on any."""
        needed = (self._option_needed_by(formula, inquiry) or "" for formula in move.because)
        options = list(takewhile(bool, needed))
        return options if options and len(options) == len(move.because) else None

    def _option_needed_by(self, formula: Formula, inquiry: Inquiry) -> Literal | None:
        for condition in formula.conditions if isinstance(formula, Rule) else ():
            is_derivable = condition in self.theory or self.theory.sources(condition)
            if condition in inquiry.options and not is_derivable:
                return condition
        return None

    def hear(self, move: Move, dialogue: Dialogue, is_own: bool) -> Revision:
        revision, theory, inquiry = Revision(), self.theory, dialogue.inquiry
        is_long = not is_own and theory.expect_changes(len(move.because))
        if move.act == "retract":
            self._weigh(dialogue.target(move).move.literal, inquiry, revision)
        contraries = (negate(conclusion_of(formula)) for formula in move.because)
        denied = [belief for belief in contraries if belief in theory]
        outvoted = (p for p in self._unvouched if inquiry.theory.status(negate(p)))
        for belief in (*denied, *outvoted):
            if not self.is_hearsay(belief) and not self._terms.may_vouch(self._name, belief):
                self._own[belief] = False  # the named source has denied it
                self._weigh(belief, inquiry, revision)
        for formula in move.because:
            if not isinstance(formula, Rule):
                self._tellers[formula].update(inquiry.witnesses.get(formula, ()))
                self._weigh(formula, inquiry, revision)
            elif move.act == "recant":
                self._weigh(formula, inquiry, revision)
            elif self._adopts(formula, move.by) and theory.hold(formula, True):
                revision.gained.append(formula)
        self._challenged |= dict.fromkeys(filterfalse(self._disputed.__contains__, denied))
        if not is_long:  # several long moves may come in a row, and a note can wait for the last
            for belief in self._challenged:
                if belief in theory and not theory.justifies(belief):
                    self._disputed.add(belief)
                    revision.disputed.append(belief)
            self._challenged = {}
        if revision.gained or revision.lost:
            self._forget(None if revision.lost else self.concerned(move, inquiry))
        return revision

    def _adopts(self, rule: Rule, by: str) -> bool:
        """A rule of its own that it lacks is its finding on a secret, or the spoken form of a
        strict rule."""
        if by == self._name:
            return rule not in self._spoken_forms
        return by not in self.distrusted and not self._is_guarded(rule)

    def _is_guarded(self, formula: Formula) -> bool:
        return bool(self._guarded) and predicate_of(formula) in self._guarded

    def _forget(self, options: list[Literal] | None) -> None:
        for option in list(self._known) if options is None else options:
            if option in self._known and not self._known[option].version:
                del self._known[option]

    def _weigh(self, premise: Literal, inquiry: Inquiry, revision: Revision) -> None:
        for literal in (premise,) if isinstance(premise, Rule) else (premise, negate(premise)):
            held = self._holds(literal, inquiry)
            if self.theory.hold(literal, held):
                (revision.gained if held else revision.lost).append(literal)

    def _holds(self, premise: Formula, inquiry: Inquiry) -> bool:
        """Whether to believe a premise. The agent counts as a witness to its own beliefs, unless
        `sources` names others for them."""
        contrary, name = negate(premise), self._name
        if self._is_guarded(premise):
            return not self.is_hearsay(premise)
        given, denied = self._behind(premise, inquiry), self._behind(contrary, inquiry)
        if isinstance(premise, Rule):
            return not self.is_hearsay(premise) or bool(given)
        if not self.is_hearsay(premise):
            if not denied:
                return True
        elif not (self._takes_hearsay and given):
            return False
        for side, witnesses in ((premise, given), (contrary, denied)):
            if not self.is_hearsay(side) and self._terms.may_vouch(name, side):
                witnesses.add(name)
        return inquiry.prevails(premise, len(given), len(denied))

    def _behind(self, formula: Formula, inquiry: Inquiry) -> set[str]:
        """The witnesses that the agent trusts, of this dialogue and of earlier ones."""
        return (set(inquiry.witnesses.get(formula, ())) - self.distrusted) | self.witnesses(formula)


def _question(cell: Cell) -> Literal:
    return question_for(Query(cell[0], (*cell[1:], None)))
