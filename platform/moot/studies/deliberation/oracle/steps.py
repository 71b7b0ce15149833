"""Every instance of a rule whose conditions have some derivation, found by trying all facts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, combinations, product

from moot.studies.deliberation.oracle.pool import UNKNOWN, Pool, Row
from moot_protocols.logic import Literal, Rule, negate
from moot_protocols.logic.aggregates import aggregate_in
from moot_protocols.logic.evaluation import Unknown, evaluate
from moot_protocols.logic.formulas import variables_in
from moot_protocols.logic.parser import parse_comparison, parse_expression
from moot_protocols.logic.trees import (
    Bindings,
    Tree,
    comparison_written,
    ground,
    holds,
    variables_of,
)
from moot_protocols.values import BadValue, split, term_of

MAX_ROUNDS = 1_000


@dataclass(frozen=True, eq=False, slots=True)
class Inference:
    """One use of a rule."""

    rule: Rule
    conditions: Sequence[Literal]
    conclusion: Literal
    undercutters: Sequence[Literal]
    comparisons: Sequence[str] = ()
    bindings: Bindings = field(default_factory=dict)
    is_doubtful: bool = False
    """Whether it reads an unknown value, or a comparison or an exception cannot be checked."""
    rows: frozenset[Row] = frozenset()


class Facts:
    """Literals, by their predicate and by their first argument."""

    def __init__(self, literals: Iterable[Literal] = ()) -> None:
        self._lists: dict[tuple[str, str | None], list[Literal]] = defaultdict(list)
        for literal in literals:
            self.add(literal)

    def add(self, literal: Literal) -> None:
        predicate, arguments = split(literal)
        for key in (None, *arguments[:1]):
            self._lists[predicate, key].append(literal)

    def of(self, predicate: str, key: str | None = None) -> Sequence[Literal]:
        return self._lists.get((predicate, key), ())


class Program:
    """What is the same under every option."""

    def __init__(self, pool: Pool) -> None:
        self.pool = pool
        self.facts = Facts(sorted(pool.premises | pool.axioms))
        self.general = [rule for rule in pool.rules if rule.is_general]
        self.ground = [
            Inference(rule, rule.conditions, rule.conclusion, rule.undercutters, rows=rows)
            for rule in pool.rules
            if not rule.is_general
            for rows in _choices_of_rows(pool, rule.conditions)
        ]


class Steps:
    """The steps that can be taken under one option, or under none."""

    def __init__(self, program: Program, option: Literal | None) -> None:
        self._pool, self._program, self.option = program.pool, program, option
        self.concluding: dict[Literal, list[Inference]] = {}
        self.axioms = program.pool.axioms | ({option} if option else set())
        self.premises = program.pool.premises - self.axioms
        """A sum or a gap is added to these when a rule reads it."""
        self._derived = Facts()
        self._derive()
        self._add_overrides()

    def literals(self, predicate: str, key: str | None = None) -> list[Literal]:
        return [*self._program.facts.of(predicate, key), *self._derived.of(predicate, key)]

    def _derive(self) -> None:
        known = self.axioms | self.premises
        waiting, taken = self._program.ground, set()
        for _ in range(MAX_ROUNDS):
            fresh = [step for step in waiting if known.issuperset(step.conditions)]
            waiting = [step for step in waiting if not known.issuperset(step.conditions)]
            for step in chain.from_iterable(map(self._instances, self._program.general)):
                if (key := (step.rule, *step.conditions, step.conclusion, step.rows)) not in taken:
                    taken.add(key)
                    fresh.append(step)
            if not fresh:
                return
            for step in fresh:
                self.concluding.setdefault(step.conclusion, []).append(step)
                if step.conclusion not in known:
                    known.add(step.conclusion)
                    self._derived.add(step.conclusion)
        raise ValueError(f"the rules still give new conclusions after {MAX_ROUNDS:,} rounds")

    def _add_overrides(self) -> None:
        """Where a more specific rule applies, it undercuts the opposite one. That it applies is a
        conclusion of its own, which the opposite rule does not rebut."""
        overrides: list[Inference] = []
        for claim, steps in self.concluding.items():
            for rival in self.concluding.get(negate(claim), ()):
                for place, step in enumerate(steps):
                    if self._overrides(rival, step):
                        applies = f"<override {len(overrides)}>"
                        overrides.append(replace(rival, conclusion=applies))
                        steps[place] = replace(step, undercutters=(*step.undercutters, applies))
        self.concluding.update((step.conclusion, [step]) for step in overrides)

    def _overrides(self, rival: Inference, step: Inference) -> bool:
        if step.rule.exceptions or (step.rule.atom, rival.rule.atom) in self._pool.above:
            return False
        return {*rival.conditions, *rival.comparisons} > {*step.conditions, *step.comparisons}

    def _instances(self, rule: Rule) -> Iterator[Inference]:
        variables = [condition for condition in rule.conditions if condition[0] == "?"]
        if variables and not self.option:
            return
        start = dict.fromkeys(variables, self.option or "")
        others = [condition for condition in rule.conditions if condition not in start]
        for bindings, conditions in self._matches(rule, others, start):
            if step := self._step(rule, bindings, [*set(start.values()), *conditions]):
                for rows in _choices_of_rows(self._pool, conditions):
                    yield replace(step, rows=rows)

    def _matches(
        self, rule: Rule, conditions: Sequence[Literal], bindings: Bindings
    ) -> Iterator[tuple[Bindings, list[Literal]]]:
        if not conditions:
            yield bindings, []
            return
        # A table can be said to lack a value only once it is known which key is meant.
        first = next((c for c in conditions if _key_of(c, bindings)), conditions[0])
        rest = [condition for condition in conditions if condition != first]
        for literal in self._candidates(rule, first, bindings):
            if (wider := bound(first, literal, bindings)) is not None:
                for found, literals in self._matches(rule, rest, wider):
                    yield found, [literal, *literals]

    def _candidates(self, rule: Rule, condition: Literal, bindings: Bindings) -> list[Literal]:
        (predicate, arguments), key = split(condition), _key_of(condition, bindings)
        found = self.literals(predicate, None if key == UNKNOWN else key)
        if self.option and split(self.option)[0] == predicate:
            found.append(self.option)
        if not key and arguments and arguments[0] in variables_in(rule.conclusion):
            key = self.option  # the rule is about anything, and so about the option
        if key and (aggregate := aggregate_in(predicate, arguments)):
            [total] = evaluate(aggregate, [key], self._pool.tables)
            value = UNKNOWN if isinstance(total, Unknown) else term_of(total)
            read = f"{predicate}({key}, {arguments[1]}, {value})"
        elif key and len(arguments) == 2 and self._has_gap(rule, predicate, key):
            read = f"{predicate}({key}, {UNKNOWN})"
        else:
            return found
        self.premises.add(read)
        return [read] if key == UNKNOWN else [*found, read]

    def _has_gap(self, rule: Rule, column: str, key: str) -> bool:
        has_empty_line = f"{column}({key}, {UNKNOWN})" in self._pool.rows
        is_lacking = has_empty_line or not self._program.facts.of(column, key)
        return is_lacking and self._pool.needs_value(rule, column)

    def _step(self, rule: Rule, bindings: Bindings, conditions: list[Literal]) -> Inference | None:
        comparisons = list(map(parse_comparison, rule.comparisons))
        is_doubtful = any(UNKNOWN in condition for condition in conditions)
        for comparison in comparisons:
            if any(bindings[v] == UNKNOWN for v in variables_of(comparison)):
                continue
            try:
                if not holds(comparison, bindings):
                    return None
            except BadValue:
                is_doubtful = True
        conclusion = _filled(rule.conclusion, bindings)
        exceptions = [_filled(exception, bindings) for exception in rule.exceptions]
        for predicate, arguments in map(split, exceptions):
            is_doubtful |= len(arguments) == 2 and self._has_gap(rule, predicate, arguments[0])
        tests = [comparison_written(comparison, bindings) for comparison in comparisons]
        instance = Rule(conditions, conclusion, rule.strict, tests, exceptions)
        undercutters = "~" + rule.atom, *instance.undercutters
        return Inference(rule, conditions, conclusion, undercutters, tests, bindings, is_doubtful)


def _choices_of_rows(pool: Pool, conditions: Sequence[Literal]) -> Iterator[frozenset[Row]]:
    """The ways to read conditions from tables. Different columns of one table, for one key, meet
    in one row, unless a column is read twice."""
    if not (cells := [condition for condition in conditions if condition in pool.rows]):
        yield frozenset()
        return
    places = [(column, values[0]) for column, values in map(split, cells)]
    reads = Counter(places)
    for rows in product(*(pool.rows[cell] for cell in cells)):
        once = [
            (place[1], row) for place, row in zip(places, rows, strict=True) if reads[place] == 1
        ]
        pairs = combinations(once, 2)
        if all(a == b for (key, a), (other, b) in pairs if (key, a.table) == (other, b.table)):
            yield frozenset(rows)


def bound(pattern: Literal, literal: Literal, bindings: Bindings) -> Bindings | None:
    """The bindings under which a pattern is a literal. An unknown value may be anything."""
    if pattern == literal:
        return bindings
    wider = dict(bindings)
    return wider if _unifies(pattern, literal, wider) else None


def _unifies(pattern: str, term: str, bindings: Bindings) -> bool:
    if pattern[0] == "?":
        pattern = bindings.setdefault(pattern, term)
    if pattern == term or UNKNOWN in (pattern, term):
        for variable in variables_in(pattern):
            bindings.setdefault(variable, UNKNOWN)
        return True
    (name, parts), (other_name, others) = split(pattern), split(term)
    if not parts or (name, len(parts)) != (other_name, len(others)):
        return False
    return all(_unifies(a, b, bindings) for a, b in zip(parts, others, strict=True))


def _key_of(condition: Literal, bindings: Bindings) -> str | None:
    """A condition's first argument, if that is known."""
    _, arguments = split(condition)
    if not arguments:
        return None
    return bindings.get(arguments[0]) if variables_in(arguments[0]) else arguments[0]


def _filled(literal: Literal, bindings: Bindings) -> Literal:
    if not variables_in(literal):
        return literal
    atom = literal.removeprefix("~")
    tree = parse_expression(atom)
    if isinstance(tree, str):
        return literal.replace(atom, bindings[tree])
    arguments = ", ".join(_term(argument, bindings) for argument in tree[1:])
    return f"{split(literal)[0]}({arguments})"


def _term(tree: Tree, bindings: Bindings) -> str:
    try:
        return ground(tree, bindings)
    except BadValue:
        return UNKNOWN
