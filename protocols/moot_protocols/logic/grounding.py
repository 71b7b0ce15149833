"""Finds the instances of general rules that bear on a question, working back from it.

Each query is answered once, and a rule that needs its answers waits for them. So recursion ends,
and a row that no query reaches is never read.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from typing import NamedTuple, cast

from moot_protocols.logic.formulas import Formula, Instance, Literal, Rule, as_stated, atom_of
from moot_protocols.logic.joins import Join, Lookup, is_option, join_of
from moot_protocols.logic.knowledge import Arguments, KnowledgeBase, Query, pattern_of, signature_of
from moot_protocols.logic.parser import MAX_LENGTH, MAX_NESTING
from moot_protocols.logic.quantities import GAP, is_gap, line_of
from moot_protocols.logic.trees import Bindings, holds, match, variables_of
from moot_protocols.sentences import Sentence, SentenceError
from moot_protocols.values import BadValue, split

MAX_MATCHES = 200_000
MATCHES_PER_FACT = 10
"""One rule is matched against at most so many facts, and ten more for each that is known."""

MAX_BUILT = 10_000
"""How many new values a recursive rule may build."""

MAX_MATCHES_IN_ARGUMENT = 2_000
"""As `MAX_MATCHES`, for the rules that one move gives."""


class GroundingError(SentenceError):
    """A rule that cannot be applied to the facts at hand."""

    def __init__(self, rule: Rule, cause: str) -> None:
        shown = rule if len(rule) <= 200 else f"{rule:.200}..."
        super().__init__(Sentence('in "{:clause}", {}', shown, cause))
        self.rule = rule


def refuse(error: GroundingError) -> None:
    raise error


def ignore(error: GroundingError) -> None:
    """Go on after an error. What the rule would conclude is then in doubt, or not concluded."""


class Probe(Rule):
    """A rule that concludes nothing, and only shows which queries its conditions lead to."""

    __slots__ = ()


class Subgoal:
    """One query, and what has been found for it."""

    __slots__ = ("answers", "needed_by", "query", "waiting")

    def __init__(self, query: Query) -> None:
        self.query = query
        self.answers: dict[Literal, Arguments] = {}
        """The literals that can be derived, whatever stands against them."""
        self.needed_by: dict[Rule, None] = {}
        self.waiting: list[_Attempt] = []


class _Attempt(NamedTuple):
    """A rule whose first conditions are met."""

    join: Join
    steps: list[Lookup]
    subgoal: Subgoal
    bindings: Bindings
    met: tuple[Literal, ...] = ()
    doubt: str = ""
    """Why one of its comparisons has no answer."""


class Grounding:
    """What bears on the queries put so far, with one option assumed or none."""

    def __init__(
        self,
        base: KnowledgeBase,
        option: Literal | None = None,
        *,
        on_query: Callable[[Query], None] = lambda query: None,
        on_error: Callable[[GroundingError], None] = refuse,
        max_matches: int = MAX_MATCHES,
    ) -> None:
        self.option = option
        self.subgoals: dict[Query, Subgoal] = {}
        self.formulas: dict[Formula, None] = {}
        """The premises found, and the ground rules and instances whose conditions were."""
        self.met: dict[Literal, bool] = {}
        """For each literal that was tried as a condition, whether it ever met the comparisons."""
        self._base, self._on_query, self._on_error = base, on_query, on_error
        self._assumed = split(option) if option else None
        self._most = max_matches + MATCHES_PER_FACT * base.size
        self._matches: dict[Join, int] = defaultdict(int)
        self._built: dict[Join, int] = defaultdict(int)
        self._unopened: deque[Subgoal] = deque()
        self._gaps: list[tuple[Subgoal, Literal]] = []
        self._agenda: list[tuple[_Attempt, Literal, Arguments]] = []

    def answers(self, query: Query) -> Iterable[Literal]:
        """Ground all that bears on a query, and return its derivable answers, of either sign."""
        if query in self.subgoals:
            return self.subgoals[query].answers
        subgoal, agenda = self._subgoal(query), self._agenda
        while agenda or self._unopened or self._gaps:
            if agenda:
                self._resume(*agenda.pop())
            elif self._unopened:
                self._open(self._unopened.popleft())
            else:
                self._close_gap(*self._gaps.pop())
        return subgoal.answers

    def _close_gap(self, subgoal: Subgoal, gap: Literal) -> None:
        """A gap answers a query only once it is plain that nothing else gives the value."""
        arguments = split(gap)[1]
        any_value = Query(subgoal.query.predicate, (*arguments[:-1], None))
        if any_value not in self.subgoals:
            self._gaps.append((subgoal, gap))
            self._subgoal(any_value)
        elif all(found[0] == "~" or found == gap for found in self.subgoals[any_value].answers):
            self.formulas[gap] = None
            self._answer(subgoal, gap, arguments)

    def _subgoal(self, query: Query, rule: Rule | None = None) -> Subgoal:
        if (subgoal := self.subgoals.get(query)) is None:
            subgoal = self.subgoals[query] = Subgoal(query)
            self._unopened.append(subgoal)
            self._on_query(query)
        if rule:
            subgoal.needed_by[rule] = None
        return subgoal

    def _open(self, subgoal: Subgoal) -> None:
        query, assumed = subgoal.query, self._assumed
        is_assumed = assumed and (assumed[0], len(assumed[1])) == query.signature
        if assumed and is_assumed and query.covers(assumed[1]):
            self._answer(subgoal, self.option or "", assumed[1])
        for source, arguments in self._base.ground_sources(query):
            if isinstance(source, Rule):
                self._start(source, subgoal)
            elif not is_gap(source) or line_of(source):
                self.formulas[source] = None
                self._answer(subgoal, source, arguments)
        if gap := self._base.gap_for(query):
            self._gaps.append((subgoal, gap))
        for rule in self._base.general_rules(query.signature):
            self._start(rule, subgoal)

    def _answer(self, subgoal: Subgoal, literal: Literal, arguments: Arguments) -> None:
        if literal not in subgoal.answers:
            subgoal.answers[literal] = arguments
            self._agenda += [(attempt, literal, arguments) for attempt in subgoal.waiting]

    def _start(self, rule: Rule, subgoal: Subgoal) -> None:
        join = join_of(rule)
        bindings: Bindings = {}
        if rule not in self._base.abandoned and join.conclusion.bind(
            subgoal.query.arguments, bindings
        ):
            self._continue(
                _Attempt(join, join.steps(bindings, self._base.inputs), subgoal, bindings)
            )

    def _continue(self, attempt: _Attempt) -> None:
        if len(attempt.met) == len(attempt.steps):
            return self._conclude(attempt)
        pattern = attempt.steps[len(attempt.met)].pattern
        if not is_option(pattern):
            subgoal = self._subgoal(pattern.query(attempt.bindings), attempt.join.rule)
            subgoal.waiting.append(attempt)
            self._agenda += [(attempt, *answer) for answer in reversed(subgoal.answers.items())]
        elif (option := self.option) and match(pattern.predicate, option, attempt.bindings):
            self._subgoal(Query.of(option))  # whether anything speaks against it
            self._agenda.append((attempt, option, ()))
        return None

    def _resume(self, attempt: _Attempt, literal: Literal, arguments: Arguments) -> None:
        join, steps, subgoal, bindings, met, doubt = attempt
        pattern, comparisons = steps[len(met)]
        if join.rule in self._base.abandoned or pattern.is_negative != (literal[0] == "~"):
            return
        if arguments and not self._may_meet(attempt, literal):
            return
        given: tuple[str | None, ...] = arguments
        if is_gap(literal):  # it meets a condition whatever value that asks for
            value = pattern.arguments[-1]
            is_free = isinstance(value, str) and value[0] == "?" and value not in bindings
            given, doubt = (*arguments[:-1], GAP if is_free else None), GAP
        self._matches[join] = count = self._matches[join] + 1
        if count > self._most:
            self._abandon(join, f"the conditions meet in over {self._most:,} ways")
        elif pattern.bind(given, bindings := dict(bindings)):
            for comparison in comparisons:
                if doubt and GAP in map(bindings.get, variables_of(comparison)):
                    continue
                try:
                    if not holds(comparison, bindings, self._base.folds):
                        self.met.setdefault(literal, False)
                        return
                except BadValue as error:
                    doubt = str(error)  # no fault yet, since a later condition may rule it out
            self.met[literal] = True
            self._continue(_Attempt(join, steps, subgoal, bindings, (*met, literal), doubt))

    def _may_meet(self, attempt: _Attempt, literal: Literal) -> bool:
        """A rule reads the cells of one row together, unless it reads one column twice."""
        line, rule = line_of(literal), attempt.join.rule
        if not rule.is_general:
            return not (line or is_gap(literal))
        predicate, (key, *_) = split(literal)
        if not line:
            return not self._base.is_itemised(literal)
        others = {met: line_of(met) for met in attempt.met if split(met)[1][:1] == (key,)}
        rows = [other for other in others.values() if other and other[1] == line[1]]
        return not rows or line in rows or any(split(met)[0] == predicate for met in others)

    def _conclude(self, attempt: _Attempt) -> None:
        join, _, subgoal, bindings, met, doubt = attempt
        source = rule = join.rule
        if isinstance(rule, Probe):
            for pattern in join.exceptions:
                self._subgoal(pattern.query(bindings), rule)
            return
        if rule.is_general:
            errors = [doubt] if doubt else []
            source = join.instance(met, bindings, not doubt, errors)
            if errors and not any(GAP[1:-1] in fact for fact in met):
                self._report(rule, errors[0], met)
        arguments = split(atom_of(source.conclusion))[1]
        if join.builds_values and not self._may_build(join, source.conclusion, subgoal):
            return
        if subgoal.query.covers(arguments):
            for claim in source.exceptions:
                self._subgoal(Query.of(claim), rule)
            for named in self._base.named.get(subgoal.query.signature, ()):
                if named.atom in (rule.atom, source.atom) or is_instance(source, named):
                    source = _undercut_with(source, named)
                    self._subgoal(Query(named.atom, ()), rule)
            self.formulas[source] = None
            self._answer(subgoal, source.conclusion, arguments)

    def _may_build(self, join: Join, conclusion: Literal, subgoal: Subgoal) -> bool:
        self._built[join] += conclusion not in subgoal.answers
        is_large = len(conclusion) > MAX_LENGTH or conclusion.count("(") > MAX_NESTING
        if is_large or (self._built[join] == MAX_BUILT and self._is_recursive(join.rule)):
            self._abandon(join, "new values are made without end; bound them by a comparison")
        return join.rule not in self._base.abandoned

    def _is_recursive(self, rule: Rule) -> bool:
        below = list(map(signature_of, rule.conditions))
        for signature in below:
            rules = self._base.rules.get(signature, ())
            below += {signature_of(c) for rule in rules for c in rule.conditions}.difference(below)
        return signature_of(rule) in below

    def _abandon(self, join: Join, cause: str) -> None:
        self._on_error(GroundingError(join.rule, cause))
        self._base.abandoned.add(join.rule)

    def _report(self, rule: Rule, cause: str, met: Iterable[Literal]) -> None:
        facts = "; ".join(self._base.located(fact) for fact in met if fact != self.option)
        self._on_error(GroundingError(rule, f"{cause}, given {facts:.600}" if facts else cause))


def is_instance(rule: Rule, general: Rule) -> bool:
    """Whether a ground rule is what a general one becomes for some values of its variables."""
    if not general.is_general or len(rule.conditions) > len(general.conditions):
        return False
    if pattern_of(general.conclusion).match(rule.conclusion) is None:
        return False
    base = KnowledgeBase((general, *rule.conditions))
    has_option = any(is_option(pattern_of(condition)) for condition in general.conditions)
    for option in rule.conditions if has_option else (None,):
        grounding = Grounding(base, option, on_error=ignore, max_matches=MAX_MATCHES_IN_ARGUMENT)
        grounding.answers(Query.of(rule.conclusion))
        if any(atom_of(formula) == rule.atom for formula in grounding.formulas):
            return True
    return False


def _undercut_with(rule: Rule, named: Rule) -> Rule:
    """The rule, undercut by whatever undercuts `named`, so that rewording is no escape."""
    if "~" + named.atom in rule.undercutters:
        return rule
    parts = rule.conditions, rule.conclusion, rule.strict, rule.comparisons, rule.exceptions
    return Instance(*parts).of(cast(Rule, as_stated(rule)), (*rule.undercutters, "~" + named.atom))
