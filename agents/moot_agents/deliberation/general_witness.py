"""A witness for knowledge that has variables or tables.

It grounds the open questions on what has been said and what it may say. Every agent joins a spoken
rule in the same order, so the queries that this leads to need not be asked: each tells the rows
that answer them. Only the queries of a rule that is still untold are put as questions.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import islice

from moot_agents.deliberation.brief import Brief
from moot_agents.deliberation.repertoire import spoken_form
from moot_agents.deliberation.witness import Contribution, Witness
from moot_protocols.deliberation import Dialogue, Move, Terms, do
from moot_protocols.deliberation.inquiry import Inquiry
from moot_protocols.deliberation.patterns import OPTION, question_for
from moot_protocols.logic import Formula, Literal, Rule
from moot_protocols.logic.formulas import as_stated
from moot_protocols.logic.grounding import Grounding, Probe, ignore
from moot_protocols.logic.groundings import Groundings
from moot_protocols.logic.joins import join_of
from moot_protocols.logic.knowledge import Inputs, KnowledgeBase, Query, Signature, signature_of


class GeneralWitness(Witness):
    """Says the general rules that have an instance which matters, and the rows that matter."""

    def __init__(
        self,
        name: str,
        brief: Brief,
        terms: Terms,
        can_say: Callable[[Formula], bool],
        on_query: Callable[[Query], None] | None,
        inputs: Inputs,
    ) -> None:
        super().__init__(name, brief, terms, can_say)
        self._secrets, self.on_query, self.inputs = brief.named_secrets, on_query, inputs
        self._tables = [
            table.without({*self._secrets, *(c for c in table.columns if not self.may_tell(c))})
            for table in brief.tables
        ]
        self._heard: dict[Formula, None] = {}
        self._start_over()

    def _start_over(self) -> None:
        known = {**dict.fromkeys(self.terms.agreed), **self.sayable, **self._heard}
        self.aloud = self._groundings(known)
        """Groundings of all that the agent has heard or may say."""
        probes = list(self._probes())
        has_secret_goal = not all(map(self.can_say, self.goals))
        self._silently = self._groundings((*known, *probes)) if probes or has_secret_goal else None
        """The same with its secret rules and goals, to find the questions that those need."""
        self._questions: dict[Signature, list[Literal]] = defaultdict(list)
        self._questions_read = 0
        for goal in filter(self.can_say, self.goals):
            self._questions[signature_of(goal)].append(goal)
        self._searched: dict[Literal | None, Hashable] = {}
        self._owed: dict[Formula, None] = {}
        self._lacking: dict[Rule | None, dict[Literal, None]] = defaultdict(dict)
        """The questions that each untold rule leads to; under None, those that are always asked."""
        self._is_stale = True

    def _groundings(self, formulas: Iterable[Formula]) -> Groundings:
        base = KnowledgeBase(formulas, self._tables, self.inputs)
        for row in filter(base.has_row, self._secrets):
            base.remove(row)
        return Groundings(base, ignore, self.on_query)

    def _probes(self) -> Iterator[Probe]:
        """Each rule that needs a secret, without its secret conditions and its comparisons, so
        that the questions asked for that rule do not depend on the secret."""
        rules = [belief for belief in self.beliefs if isinstance(belief, Rule)]
        hidden = {signature_of(rule) for rule in rules if not self.can_say(rule)}

        def is_hidden(condition: Literal) -> bool:
            is_sayable = condition[0] == "?" or self.can_say(condition)
            return not is_sayable or signature_of(condition) in hidden

        while (
            more := {signature_of(r) for r in rules if any(map(is_hidden, r.conditions))} - hidden
        ):
            hidden |= more
        for rule in rules:
            secret = list(filter(is_hidden, rule.conditions))
            if secret or not (rule in self.sayable or rule in self.terms.agreed_formulas):
                kept = [condition for condition in rule.conditions if condition not in secret]
                yield Probe(
                    kept or [OPTION], rule.conclusion, exceptions=(*rule.exceptions, *secret)
                )

    def holds(self, formula: Formula) -> bool:
        return formula in self.sayable or self.aloud.base.has_row(formula)

    def learn(self, formulas: Iterable[Formula], dropped: Iterable[Literal]) -> None:
        """Take in more beliefs of the agent's own, in place of those dropped."""
        for premise in dropped:
            self.beliefs.pop(premise, None)
            self._secrets |= {premise}
        fresh = dict.fromkeys(spoken_form(formula, self.terms) for formula in formulas)
        self.beliefs |= fresh
        self.sayable = dict.fromkeys(filter(self.may_tell, self.beliefs))
        self._start_over()

    def hear(self, move: Move, dialogue: Dialogue) -> None:
        super().hear(move, dialogue)
        # The agent's own tell adds nothing to what it has searched.
        self._is_stale |= move.by != self.name or move.act != "tell"
        for formula in move.because:
            if formula not in self._heard and formula not in self.sayable:
                self._heard[formula] = None
                for groundings in filter(None, (self.aloud, self._silently)):
                    groundings.add(formula)

    def contribution(self, inquiry: Inquiry) -> Contribution:
        if self._is_stale:
            self._search(inquiry)
            self._is_stale = False
        spoken = inquiry.spoken
        owed = (formula for formula in self._owed if formula not in spoken)
        self._owed = dict.fromkeys(sorted(owed, key=lambda formula: not isinstance(formula, Rule)))
        questions = dict.fromkeys([do(OPTION), *filter(self.can_say, self.goals)])
        for rule, lacking in self._lacking.items():
            if rule not in spoken and rule not in self._owed:
                questions |= lacking
        unasked = {q: None for q in questions if q not in inquiry.questions}
        return Contribution(unasked, self._owed | dict.fromkeys(self.confirmations(inquiry)))

    def _search(self, inquiry: Inquiry) -> None:
        for question in islice(inquiry.opened, self._questions_read, None):
            self._questions[signature_of(question)].append(question)
        self._questions_read = len(inquiry.opened)
        dependent = _dependent((self._silently or self.aloud).base, inquiry.options)
        common: list[Literal] = []
        for_each: list[Literal] = []
        for signature, questions in self._questions.items():
            for question in questions:
                varies = signature in dependent or OPTION in question
                (for_each if varies else common).append(question)
        secret_goals = [goal for goal in self.goals if not self.can_say(goal)]
        for option in (None, *inquiry.options):
            questions = for_each if option else common
            state = len(questions), len(dependent), *self._versions(option)
            if self._searched.get(option) != state:
                self._searched[option] = state
                aloud = _answered(self.aloud[option], questions)
                self._read_aloud(aloud, inquiry)
                if self._silently:
                    silently = _answered(self._silently[option], (*questions, *secret_goals))
                    self._read_silently(silently, aloud)

    def _versions(self, option: Literal | None) -> Iterator[int]:
        return (
            groundings.version(option) for groundings in (self.aloud, self._silently) if groundings
        )

    def _read_aloud(self, grounding: Grounding, inquiry: Inquiry) -> None:
        # Rules come before their conditions, so that any first part of these can be told.
        for formula in map(as_stated, reversed(grounding.formulas)):
            if formula not in inquiry.spoken and self.holds(formula):
                self._owed[formula] = None
        for query, subgoal in grounding.subgoals.items():
            for rule in subgoal.needed_by:
                option = grounding.option if rule.is_general else None
                if self._is_reordered(rule):
                    self._lacks(None, query, option)
                elif rule in self.sayable and rule not in self._owed and rule not in inquiry.spoken:
                    self._lacks(rule, query, option)

    def _is_reordered(self, rule: Rule) -> bool:
        """Whether a lookup makes this agent join a rule in another order than the others do."""
        return bool(self.inputs) and join_of(rule).steps((), self.inputs) != join_of(rule).steps(())

    def _read_silently(self, grounding: Grounding, aloud: Grounding) -> None:
        for query, subgoal in grounding.subgoals.items():
            if subgoal.needed_by and not subgoal.answers and query not in aloud.subgoals:
                self._lacks(None, query, grounding.option)

    def _lacks(self, rule: Rule | None, query: Query, option: Literal | None) -> None:
        """Note a question to ask. It says `?option`, to cover all options and single out none."""
        arguments = tuple(OPTION if term and term == option else term for term in query.arguments)
        question = question_for(Query(query.predicate, arguments))
        if question not in self._lacking[rule] and self.can_say(question):
            self._lacking[rule][question] = None


def _answered(grounding: Grounding, questions: Iterable[Literal]) -> Grounding:
    bindings = {OPTION: grounding.option} if grounding.option else {}
    for question in questions:
        grounding.answers(Query.of(question, bindings))
    return grounding


def _dependent(base: KnowledgeBase, options: Iterable[Literal]) -> set[Signature]:
    """The signatures of the claims that may hold under one option and not under another."""
    leads_to: dict[Signature, set[Signature]] = defaultdict(set)
    for signature, rules in base.rules.items():
        for rule in rules:
            for claim in (*rule.conditions, *rule.exceptions):
                leads_to[(OPTION, 0) if claim[0] == "?" else signature_of(claim)].add(signature)
    for signature, rules in base.named.items():
        for rule in rules:
            leads_to[rule.atom, 0].add(signature)
    dependent: set[Signature] = set()
    queue = [(OPTION, 0), *map(signature_of, options)]
    for signature in queue:
        queue += leads_to.get(signature, set()) - dependent
        dependent.update(leads_to.get(signature, ()))
    return dependent
