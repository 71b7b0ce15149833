"""Applies the general rules and tables that an agent may speak of to the options in play.

Every agent joins a spoken rule in the same order, so the queries that this leads to need not be
asked: each tells the cells that answer them, and that pass the rule's comparisons so far.
"""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from moot_agents.deliberation.discretion import Discretion
from moot_protocols.deliberation import Terms
from moot_protocols.deliberation.inquiry import Inquiry
from moot_protocols.deliberation.patterns import OPTION, question_for
from moot_protocols.logic import Formula, Instance, Literal, Rule, Status, atom_of, mentions, negate
from moot_protocols.logic.by_option import GroundingByOption
from moot_protocols.logic.formulas import as_stated, is_general
from moot_protocols.logic.grounding import Grounding, Probe, Subgoal, ignore
from moot_protocols.logic.joins import join_of
from moot_protocols.logic.knowledge import Inputs, KnowledgeBase, Query, Signature, signature_of
from moot_protocols.logic.quantities import is_gap, line_of


@dataclass
class Bearing:
    """What bears on the open questions under one option."""

    rules: dict[Rule, None] = field(default_factory=dict)
    """As they were stated, whether or not their conditions are met."""
    instances: list[Rule] = field(default_factory=list)
    premises: list[Literal] = field(default_factory=list)
    gaps: list[Literal] = field(default_factory=list)
    applied: list[Instance] = field(default_factory=list)
    """The instances of rules that rest on the agent's secret facts."""
    lacking: list[Literal] = field(default_factory=list)
    """Questions that the others cannot tell that the agent has."""


class Instances:
    """Grounds the questions that a general rule, a table or a lookup may answer."""

    def __init__(
        self,
        discretion: Discretion,
        terms: Terms,
        heard: Iterable[Formula],
        withheld: Iterable[Literal],
        on_query: Callable[[Query], None] | None,
        inputs: Inputs,
    ) -> None:
        """`withheld` are single rows that are secret, or that the agent no longer believes."""
        self._discretion, self._terms, self._inputs = discretion, terms, inputs
        known = list({**dict.fromkeys(terms.agreed), **discretion.sayable, **dict.fromkeys(heard)})
        self._known, self._withheld, self._on_query = set(known), list(withheld), on_query
        self._probes = list(discretion.probes())
        self._unindexed = known
        self._groundings: list[GroundingByOption] = []
        self._general = {signature_of(f) for f in (*known, *self._probes) if _has_instances(f)}
        self._general |= {(column, 2) for table in discretion.tables for column in table.columns}
        self._found: dict[Literal | None, tuple[Hashable, Bearing]] = {}

    def add(self, formula: Formula) -> None:
        if formula not in self._known:
            self._known.add(formula)
            if is_general(formula):
                self._general.add(signature_of(formula))
            for groundings in self._groundings:
                groundings.add(formula)
            if not self._groundings:
                self._unindexed.append(formula)

    def answerable(self, questions: Iterable[Literal]) -> list[Literal]:
        """Those that have variables, or that a general rule, a table or a lookup may answer."""
        has_sources = self._general or self._inputs
        return [
            question
            for question in questions
            if ("?" in question and is_general(question))
            or (has_sources and self._has_source(signature_of(question)))
        ]

    def _has_source(self, signature: Signature) -> bool:
        return signature in self._general or signature[0] in dict(self._inputs)

    @property
    def base(self) -> KnowledgeBase:
        """All that the agent has heard or may say."""
        return self._indexed()[0].base

    def _indexed(self) -> list[GroundingByOption]:
        """Groundings of that, and of the same with its secret facts and with probes for its untold
        rules. They are made on first use, since a dialogue without variables never needs them."""
        if not self._groundings:
            known, discretion = self._unindexed, self._discretion
            told = KnowledgeBase(known, discretion.tables, self._inputs)
            for row in filter(told.has_row, self._withheld):
                told.remove(row)
            known = [*known, *self._probes, *discretion.secret_premises()]
            untold = KnowledgeBase(known, discretion.whole_tables, self._inputs)
            self._groundings = [
                GroundingByOption(base, ignore, self._on_query) for base in (told, untold)
            ]
        return self._groundings

    def bearing(
        self,
        option: Literal | None,
        questions: Sequence[Literal],
        private: Sequence[Literal],
        inquiry: Inquiry,
    ) -> Bearing:
        """`private` questions are the agent's own, and only what they lack is of interest."""
        told, untold = self._indexed()
        said = inquiry.theory
        public = said.version_under(option) if option and self._terms.goal else 0
        key = told.version(option), untold.version(option), said, public, questions, private
        if option not in self._found or self._found[option][0] != key:
            if option and (weak_points := self._weak_points(option, inquiry)) is not None:
                questions, private = weak_points, ()
            grounding = _answered(told.fresh(option), questions)
            bearing = self._read(grounding, questions, inquiry)
            if self._probes or private or self._withheld:
                probed = _answered(untold.fresh(option), (*questions, *private))
                bearing.lacking += self._lacking(probed, grounding)
                found = (f for f in probed.formulas if f not in grounding.formulas)
                bearing.applied = [rule for rule in found if isinstance(rule, Instance)]
            self._found[option] = key, bearing
        return self._found[option][1]

    def _weak_points(self, option: Literal, inquiry: Inquiry) -> list[Literal] | None:
        """If a spoken argument rules the option out, the claims that could overturn it. Nothing
        else about the option then matters. None if anything may."""
        goal, settings = self._terms.goal, self._terms.settings
        if not goal or settings.strength or settings.outcome == "vote":
            return None
        against = inquiry.theory.arguments(negate(goal), option, at_least=Status.DEFENSIBLE)
        if (argument := next(against, None)) is None:
            return None
        last = as_stated(argument.steps[argument.claim])
        needs = _predicates(last.conditions if isinstance(last, Rule) else (), option)
        for rule in self.base.rules.get(signature_of(goal), ()):
            may_override = rule.strict or needs <= _predicates(rule.conditions, option)
            if rule.conclusion == goal and may_override:
                return None
        return [claim for claim in argument.weak_points if claim != goal]

    def _read(
        self, grounding: Grounding, questions: Iterable[Literal], inquiry: Inquiry
    ) -> Bearing:
        bearing, base, met = Bearing(), self.base, grounding.met
        bearing.instances = [f for f in grounding.formulas if isinstance(f, Rule)]
        asked = {_query(question, grounding.option) for question in questions}
        sought = {
            a for q in asked & grounding.subgoals.keys() for a in grounding.subgoals[q].answers
        }
        bearing.gaps = [f for f in grounding.formulas if is_gap(f) and (f in met or f in sought)]
        asked.update(Query.of(claim) for rule in bearing.instances for claim in rule.exceptions)
        for query, subgoal in grounding.subgoals.items():
            general = base.general_rules(query.signature)
            bearing.rules |= {r: None for r in general if Query.of(r.conclusion).overlaps(query)}
            is_matched = query in asked or any(rule.is_general for rule in subgoal.needed_by)
            for source, _ in base.ground_sources(query) if is_matched else ():
                if isinstance(source, Rule):
                    bearing.rules[source] = None
                    continue
                counts = query in asked or met.get(source, True) or met.get(negate(source))
                if is_gap(source) or self._repeats_rows(source, subgoal):
                    continue
                if counts and (not base.has_row(source) or _is_led_to(subgoal, inquiry)):
                    bearing.premises.append(source)
            if any(map(self._is_reordered, subgoal.needed_by)):
                bearing.lacking.append(_question(query, grounding.option))
        return bearing

    def _repeats_rows(self, premise: Literal, subgoal: Subgoal) -> bool:
        """Whether only general rules need a fact, and they read it with the marks of its rows."""
        needs = [rule.is_general for rule in subgoal.needed_by]
        return (
            bool(needs) and all(needs) and not line_of(premise) and self.base.is_itemised(premise)
        )

    def _is_reordered(self, rule: Rule) -> bool:
        """Whether a lookup makes this agent join a rule in another order than the others do."""
        join = join_of(rule)
        return bool(self._inputs) and join.steps((), self._inputs) != join.steps(())

    def _lacking(self, probed: Grounding, told: Grounding) -> Iterator[Literal]:
        """An agent does not ask for a column of its own. Others could then supply figures, and
        find its secret from which of those it objects to."""
        for query, subgoal in probed.subgoals.items():
            is_own = query.predicate in self._discretion.columns
            is_hidden = query.signature in self._discretion.hidden
            if any(map(self._discretion.reads_secret, subgoal.needed_by)):
                given = set(query.arguments) - {probed.option}
                is_hidden |= not self._discretion.secret_values.isdisjoint(given)
            is_probed = any(isinstance(rule, Probe) for rule in subgoal.needed_by)
            is_new = subgoal.needed_by and query not in told.subgoals
            is_answered = not all(map(is_gap, subgoal.answers))
            if (is_probed or is_new) and not (is_answered or is_own or is_hidden):
                yield _question(query, probed.option)

    def joined_with_others(self, claims: Iterable[Literal]) -> set[Signature]:
        """What these claims rest on by a rule that others' beliefs may bear on too. They cannot
        tell those beliefs unless they can follow the rule that far."""
        columns = self._discretion.columns
        shared: list[Literal] = []
        for rule in rules_reached(self.base, claims):
            parts = [part for part in (*rule.conditions, *rule.exceptions) if part[0] != "?"]
            if parts[1:] and not columns.issuperset(signature_of(part)[0] for part in parts):
                shared += parts
        return reached(self.base, shared)


def reached(
    base: KnowledgeBase, claims: Iterable[Literal], without: Literal = ""
) -> set[Signature]:
    """All that these claims may rest on, other than by rules which conclude `without`."""
    queue = list(map(signature_of, claims))
    found = set(queue)
    for signature in queue:
        for rule in base.rules.get(signature, ()):
            if rule.conclusion != without:
                parts = map(signature_of, (*rule.conditions, *rule.exceptions, rule.atom))
                queue += (fresh := set(parts) - found)
                found |= fresh
    return found


def rules_reached(base: KnowledgeBase, claims: Iterable[Literal]) -> Iterator[Rule]:
    """The rules that these claims may rest on, in no fixed order."""
    return (rule for signature in reached(base, claims) for rule in base.rules.get(signature, ()))


def _has_instances(formula: Formula) -> bool:
    return isinstance(formula, Probe) or is_general(formula)


def _is_led_to(subgoal: Subgoal, inquiry: Inquiry) -> bool:
    """Whether a rule or an option leads to a query's rows. Nobody gets a column by asking."""
    key, *rest = subgoal.query.arguments
    if subgoal.needed_by or all((key, *rest)):
        return any((key, *rest))
    return key in inquiry.options or any(key in mentions(said) for said in inquiry.spoken)


def _predicates(conditions: Collection[Literal], option: Literal) -> set[Signature]:
    return {signature_of(c) for c in conditions if c != option and c[0] != "?"}


def _query(question: Literal, option: Literal | None) -> Query:
    return Query.of(question, {OPTION: option} if option else {})


def _answered(grounding: Grounding, questions: Iterable[Literal]) -> Grounding:
    for question in questions:
        if grounding.option or OPTION not in atom_of(question):
            grounding.answers(_query(question, grounding.option))
    return grounding


def _question(query: Query, option: Literal | None) -> Literal:
    """A query as a question. It says `?option`, to cover all options and single out none."""
    arguments = tuple(OPTION if term and term == option else term for term in query.arguments)
    return question_for(Query(query.predicate, arguments))
