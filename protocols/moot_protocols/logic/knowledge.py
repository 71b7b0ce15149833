"""Premises, rules and tables, indexed by what they can answer."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from moot_protocols.logic.aggregates import SIGNATURES, aggregate_in, answers
from moot_protocols.logic.formulas import (
    Formula,
    Literal,
    Rule,
    atom_of,
    conclusion_of,
    is_rule_atom,
    variables_in,
)
from moot_protocols.logic.parser import parse_comparison, parse_expression, rule_in
from moot_protocols.logic.quantities import GAP, in_line, is_gap, line_of, without_line
from moot_protocols.logic.trees import Bindings, Tree, match, variables_of, written
from moot_protocols.tables.table import FEW, Table
from moot_protocols.values import folded, split, value_of

Arguments = tuple[str, ...]
Signature = tuple[str, int]
"""A predicate, and how many arguments it has."""


Inputs = tuple[tuple[str, int], ...]
"""Predicates that can be looked up only once their first so many arguments are known."""


class Query(NamedTuple):
    """What is known for or against a predicate, with these arguments; None stands for any."""

    predicate: str
    arguments: tuple[str | None, ...]

    @staticmethod
    def of(literal: Literal, bindings: Bindings | None = None) -> "Query":
        if "?" in literal:
            return pattern_of(literal).query(bindings or {})
        return Query(*split(atom_of(literal)))

    @property
    def signature(self) -> Signature:
        return self.predicate, len(self.arguments)

    def covers(self, arguments: Iterable[str | None]) -> bool:
        for wanted, term in zip(self.arguments, arguments, strict=True):
            if wanted is not None and wanted != term:
                return False
        return True

    def overlaps(self, other: "Query") -> bool:
        pairs = zip(self.arguments, other.arguments, strict=True)
        return self.signature == other.signature and all(not a or b in (None, a) for a, b in pairs)


class Pattern(NamedTuple):
    """A literal that may have variables."""

    is_negative: bool
    predicate: str
    arguments: tuple[Tree, ...]

    def query(self, bindings: Bindings) -> Query:
        """A function with variables inside is left open, so that queries cannot grow for ever."""
        known = [
            None if isinstance(a, tuple) else bindings.get(a) if a[0] == "?" else a
            for a in self.arguments
        ]
        return Query(self.predicate, tuple(known))

    def bind(self, arguments: Iterable[str | None], bindings: Bindings) -> bool:
        """Extend the bindings so that the pattern has these arguments, where they are given."""
        for tree, term in zip(self.arguments, arguments, strict=True):
            if term is not None and not match(tree, term, bindings):
                return False
        return True

    def match(self, literal: Literal) -> Bindings | None:
        """The values under which the pattern is this ground literal."""
        predicate, arguments = split(atom_of(literal))
        shape = literal[0] == "~", predicate, len(arguments)
        bindings: Bindings = {}
        is_alike = shape == (self.is_negative, self.predicate, len(self.arguments))
        return bindings if is_alike and self.bind(arguments, bindings) else None

    @property
    def variables(self) -> set[str]:
        return {name for argument in self.arguments for name in variables_of(argument)}


@lru_cache(maxsize=1 << 12)
def pattern_of(literal: Literal) -> Pattern:
    predicate, arguments = split(atom_of(literal))
    trees = (parse_expression(a) if variables_in(f"f({a})") else a for a in arguments)
    return Pattern(literal[0] == "~", predicate, tuple(trees))


def signature_of(formula: Formula) -> Signature:
    """That of a premise, or of a rule's conclusion."""
    predicate, arguments = split(atom_of(conclusion_of(formula)))
    return predicate, len(arguments)


def compared_in(formula: Formula) -> Iterator[str]:
    """The text that a rule compares anything with."""
    for comparison in formula.comparisons if isinstance(formula, Rule) else ():
        sides = parse_comparison(comparison)[1:]
        yield from (side for side in sides if isinstance(side, str) and is_text(side))


def is_text(term: str) -> bool:
    return term[0] != "?" and term[-1] != ")" and isinstance(value_of(term), str)


def _identity(row: Literal) -> tuple[str, ...]:
    predicate, arguments = split(row)
    return predicate, *map(folded, arguments)


class _Relation:
    """The premises and ground rules for one signature. A position is indexed on first use."""

    def __init__(self) -> None:
        self.arguments: dict[Formula, Arguments] = {}
        self._indexes: dict[int, dict[str, dict[Formula, None]]] = {}

    def add(self, formula: Formula, arguments: Arguments) -> None:
        self.arguments[formula] = arguments
        for position, index in self._indexes.items():
            index[arguments[position]][formula] = None

    def remove(self, formula: Formula) -> None:
        arguments = self.arguments.pop(formula)
        for position, index in self._indexes.items():
            del index[arguments[position]][formula]

    def matching(self, query: Query) -> list[tuple[Formula, Arguments]]:
        known = self.arguments
        found: Collection[Formula] = known
        for position, term in enumerate(query.arguments):
            if term and len(found) > FEW:
                found = min(found, self._index(position).get(term, ()), key=len)
        return [(formula, known[formula]) for formula in found if query.covers(known[formula])]

    def _index(self, position: int) -> dict[str, dict[Formula, None]]:
        if position not in self._indexes:
            index = self._indexes[position] = defaultdict(dict)
            for formula, arguments in self.arguments.items():
                index[arguments[position]][formula] = None
        return self._indexes[position]


class KnowledgeBase:
    """Finds the formulas and rows that bear on a query, for either of its signs."""

    def __init__(
        self, formulas: Iterable[Formula] = (), tables: Iterable[Table] = (), inputs: Inputs = ()
    ) -> None:
        self.tables, self.inputs = list(tables), inputs
        self.folds = False
        """Whether comparisons ignore case and spacing. An agent's do, and the referee's do not."""
        self.size = sum(map(len, self.tables))
        self.rules: dict[Signature, dict[Rule, None]] = defaultdict(dict)
        """Ground and general, by their conclusion."""
        self.named: dict[Signature, dict[Rule, None]] = defaultdict(dict)
        """The rules that some formula is about, by their conclusion."""
        self.abandoned: set[Rule] = set()
        """The rules whose grounding has met a limit."""
        self.expected: set[str] = set()
        """The gaps among the premises, and further columns in which a missing value is one."""
        self._general: dict[Signature, dict[Rule, None]] = defaultdict(dict)
        self._ground: dict[Signature, _Relation] = defaultdict(_Relation)
        self._tables_with: dict[Signature, list[Table]] = defaultdict(list)
        self._removed_rows: set[tuple[str, ...]] = set()
        self._itemised: set[Literal] = set()
        self._spellings: dict[str, Counter[tuple[int, str]]] = defaultdict(Counter)
        """How to spell a cell, by its folded text, and with what priority: as a comparison does,
        or else as a fact does. Each is counted, so that it goes with the last formula to use it."""
        self._first_read: dict[str, str] = {}
        """Any other cell is spelt as the first such cell that was read."""
        for table in self.tables:
            for predicate in table.columns:
                self._tables_with[predicate, 2].append(table)
        for formula in formulas:
            self.add(formula)

    def add(self, formula: Formula) -> None:
        predicate, arguments = split(atom_of(conclusion_of(formula)))
        signature = predicate, len(arguments)
        self.size += 1
        if self.tables:
            self._count_spellings(formula, arguments, 1)
        if is_gap(formula):
            self.expected.add(formula)
        elif not isinstance(formula, Rule) and line_of(formula):
            self._itemised.add(without_line(formula))
        if is_rule_atom(predicate):
            self.named[signature_of(named := rule_in(predicate))][named] = None
        if isinstance(formula, Rule):
            self.rules[signature][formula] = None
        if isinstance(formula, Rule) and formula.is_general:
            self._general[signature][formula] = None
        else:
            self._ground[signature].add(formula, arguments)

    def _count_spellings(self, formula: Formula, arguments: Arguments, change: int) -> None:
        terms = [(1, term) for term in arguments] + [(2, term) for term in compared_in(formula)]
        for spelling in (spelling for spelling in terms if is_text(spelling[1])):
            counts = self._spellings[folded(spelling[1])]
            counts[spelling] += change
            if counts[spelling] <= 0:
                del counts[spelling]

    def _spelt(self, cell: str) -> str:
        if not is_text(cell):
            return cell
        counts = self._spellings.get(text := folded(cell))
        return max(counts)[1] if counts else self._first_read.setdefault(text, cell)

    def remove(self, formula: Formula) -> None:
        signature = signature_of(formula)
        self.expected.discard(formula)
        held = self._ground[signature].arguments, self._general.get(signature, {})
        if self.tables and any(formula in formulas for formulas in held):
            self._count_spellings(formula, split(atom_of(conclusion_of(formula)))[1], -1)
        for rules in (self.rules, self._general):
            rules.get(signature, {}).pop(formula, None)  # type: ignore[call-overload]
        if formula in self._ground[signature].arguments:
            self._ground[signature].remove(formula)
        if self.has_row(formula):
            self._removed_rows.add(_identity(formula))

    def has_row(self, formula: Formula) -> bool:
        """Whether the tables give a formula, as a cell or as an aggregate."""
        if not self.tables or isinstance(formula, Rule) or self._is_removed(formula):
            return False
        if is_gap(formula):
            return self._expects(Query(*split(formula)))
        rows = self._rows(Query(*split(formula)))
        return any(row == formula for row, _ in rows)

    def gap_for(self, query: Query) -> Literal | None:
        """The gap that answers a query if nothing gives it a value: one that has been told, or one
        in a column that the tables should have filled."""
        *given, _ = query.arguments or (None,)
        if not (given and all(given) and (self.expected or self.tables)):
            return None
        gap = written((query.predicate, *filter(None, given), GAP))
        return gap if gap in self.expected or self._expects(query) else None

    def _expects(self, query: Query) -> bool:
        names = aggregate.names if (aggregate := aggregate_in(*query)) else {query.predicate}
        if not aggregate and (len(query.arguments) != 2 or query.predicate in self.expected):
            return len(query.arguments) == 2
        return any(names <= table.headings and names & table.expected for table in self.tables)

    def is_itemised(self, literal: Literal) -> bool:
        """Whether a fact is also known with the mark of its row."""
        if not self.tables or not self._tables_with.get((query := Query.of(literal)).signature):
            return literal in self._itemised
        return literal[0] != "~" and any(line_of(row) for row, _ in self._rows(query))

    def has_rows(self, signature: Signature) -> bool:
        """Whether the tables might answer a query of this signature."""
        is_aggregate = bool(self.tables) and signature in SIGNATURES
        return is_aggregate or signature in self._tables_with

    def signatures(self) -> list[Signature]:
        rules = (rule for rules in self._general.values() for rule in rules)
        used = (signature_of(condition) for rule in rules for condition in rule.conditions)
        from_rows = dict.fromkeys(filter(self.has_rows, used)) if self.tables else {}
        return list({**self._ground, **self._general, **self._tables_with, **from_rows})

    def general_rules(self, signature: Signature) -> Iterable[Rule]:
        return self._general.get(signature, ())

    def ground_sources(self, query: Query) -> Iterator[tuple[Formula, Arguments]]:
        """Each premise, row and ground rule that answers a query, with its claim's arguments."""
        signature = query.signature
        if signature in self._ground:
            yield from self._ground[signature].matching(query)
        if self.has_rows(signature):
            yield from (found for found in self._rows(query) if not self._is_removed(found[0]))

    def _is_removed(self, row: Literal) -> bool:
        return bool(self._removed_rows) and _identity(row) in self._removed_rows

    def _rows(self, query: Query) -> Iterator[tuple[Literal, Arguments]]:
        """A row's fact is spelt as the query is, so that the referee can compare exactly."""
        predicate, arguments = query
        for table in self._tables_with.get(query.signature, ()):
            for key, value, line in table.lines(predicate, *arguments):
                key, value = arguments[0] or self._spelt(key), arguments[1] or self._spelt(value)
                row = f"{predicate}({key}, {value})"
                if line:
                    yield in_line(row, line, table.source), (key, value)
                if not line or all(arguments):  # a rule without variables knows of no rows
                    yield row, (key, value)
            if (of := arguments[0]) and not arguments[1]:
                for line in table.empty_lines(predicate, of):
                    yield in_line(f"{predicate}({of}, {GAP})", line, table.source), (of, GAP)
        if aggregate := aggregate_in(predicate, arguments):
            for key, value in answers(aggregate, arguments[0], self.tables):
                if query.covers(found := (key, str(arguments[1]), value)):
                    yield written((predicate, *found)), found

    def located(self, literal: Literal) -> str:
        """A literal, with its file and row if it comes from a table."""
        for table in self.tables:
            if number := table.row_of(literal):
                return f"{literal} ({table.name}, row {number})"
        return literal
