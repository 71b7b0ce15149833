"""Reads a brief's `requires` and `worth`, and finds the mistakes in them that the tables show."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Annotated, Any, Protocol

from pydantic import AfterValidator

from moot_agents.hints import Hint, Vocabulary
from moot_agents.knowledge.secrets import by_line
from moot_protocols.deliberation import Terms
from moot_protocols.logic import Formula, Rule, Table
from moot_protocols.logic.aggregates import aggregate_in
from moot_protocols.logic.evaluation import check
from moot_protocols.logic.expressions import (
    Aggregate,
    Expression,
    ExpressionError,
    nodes_in,
)
from moot_protocols.logic.formulas import atom_of, conclusion_of, is_rule_atom
from moot_protocols.logic.knowledge import signature_of
from moot_protocols.logic.quantities import GAP
from moot_protocols.logic.sources import counted_whole
from moot_protocols.model import Misplaced
from moot_protocols.tables.indexes import all_folded
from moot_protocols.tables.table import predicate_for
from moot_protocols.values import folded, split, text_term

_MOST_STRAY_CLAIMS = 5
_MOST_GUESSED = 5_000
"""Among so many options, the one that a stray claim was meant for is looked for."""


ColumnName = Annotated[str, AfterValidator(predicate_for)]


class Wishes(Protocol):
    """As much of a brief as these checks read."""

    @property
    def conditions(self) -> Mapping[str, Expression]: ...
    @property
    def amount(self) -> Expression | None: ...
    @property
    def options(self) -> tuple[str, ...]: ...
    @property
    def tables(self) -> tuple[Table, ...]: ...
    @property
    def beliefs(self) -> tuple[Formula, ...]: ...


def secret_requirements(brief: Any) -> Any:
    """Under `secret`, a requirement may be given by its name or its text, without quotes."""
    if not (isinstance(brief, dict) and isinstance(requires := brief.get("requires"), dict)):
        return brief
    names = {
        _bare(text): text_term(str(name)) for name in requires for text in (name, requires[name])
    }
    secret = by_line(brief.get("secret") or [])
    listed = secret if isinstance(secret, list | tuple) else [secret]
    return brief | {"secret": [names.get(_bare(entry), entry) for entry in listed]}


def _bare(text: object) -> str:
    return "".join(str(text).split()).casefold()


def excusing_gaps(belief: Formula, optional: Collection[str]) -> Formula:
    """A general rule, with an exception for a gap in each of these columns that it reads."""
    if not (isinstance(belief, Rule) and belief.is_general):
        return belief
    read = (split(condition) for condition in belief.conditions)
    gaps = [f"{name}({of[0]}, {GAP})" for name, of in read if name in optional and len(of) == 2]
    parts = belief.conditions, belief.conclusion, False, belief.comparisons
    return Rule(*parts, (*belief.exceptions, *gaps)) if gaps else belief


def predicates_in(formulas: Iterable[Formula]) -> tuple[set[str], set[str]]:
    """The names that some beliefs give a value to, and the other names that they speak of."""
    columns, claims = set[str](), set[str]()
    for formula in formulas:
        if not is_rule_atom(literal := conclusion_of(formula)) and "(" in literal:
            name, arity = signature_of(literal)
            (columns if arity == 2 and literal[0] != "~" else claims).add(name)
    return columns, claims - columns


def _placed(name: str, brief: Wishes) -> Iterator[tuple[Expression, tuple[str, ...]]]:
    for requirement, condition in brief.conditions.items():
        yield condition, ("agents", name, "requires", requirement)
    if brief.amount:
        yield brief.amount, ("agents", name, "worth")


def _beliefs(
    terms: Terms, briefs: Mapping[str, Wishes]
) -> dict[tuple[str, ...], Sequence[Formula]]:
    return {("agreed",): terms.agreed} | {
        ("agents", name, "beliefs"): brief.beliefs for name, brief in briefs.items()
    }


def _held(terms: Terms, briefs: Mapping[str, Wishes]) -> set[str]:
    beliefs = (belief for brief in briefs.values() for belief in brief.beliefs)
    tables = (table for brief in briefs.values() for table in brief.tables)
    return set().union(*predicates_in((*terms.agreed, *beliefs)), *(t.names for t in tables))


def check_wishes(terms: Terms, briefs: Mapping[str, Wishes]) -> None:
    """Raises `Misplaced`. A name that no brief holds may still be a lookup's or a person's, so it
    is an error only if it is one slip from a name that is held."""
    placed = [(brief, *found) for name, brief in briefs.items() for found in _placed(name, brief)]
    held = Vocabulary(_held(terms, briefs) if placed else (), partial=True)
    for brief, expression, place in placed:
        own = {name for table in brief.tables for name in table.headings}
        # An agent's own column comes first, so another's table counts only for what it lacks.
        others = (t for other in briefs.values() if other is not brief for t in other.tables)
        tables = [*brief.tables, *(t for t in others if (expression.names - own) & t.names)]
        try:
            check(expression, tables, as_condition=place[2] == "requires")
        except ExpressionError as error:
            raise Misplaced(str(error), *place) from None
        for name, guess in held.strays(sorted(expression.names)):
            if len(briefs) == len(terms.agents):
                raise Misplaced(f'unknown name "{name}"{guess}', *place)
    for hint, is_mistake in _whole_counts(terms, briefs):
        if is_mistake:
            raise Misplaced(hint, *hint.place, item=hint.item)


def _aggregates(
    terms: Terms, briefs: Mapping[str, Wishes]
) -> Iterator[tuple[Aggregate, tuple[str, ...], str]]:
    """Each aggregate in a wish or a rule, with its place, and the rule."""
    for name, brief in briefs.items():
        for expression, place in _placed(name, brief):
            yield from ((e, place, "") for e in nodes_in(expression) if isinstance(e, Aggregate))
    for place, formulas in _beliefs(terms, briefs).items():
        for rule in (f for f in formulas if isinstance(f, Rule) and f.is_general):
            found = (aggregate_in(*split(c)) for c in (*rule.conditions, *rule.exceptions))
            yield from ((e, place, rule) for e in found if e)


def _whole_counts(terms: Terms, briefs: Mapping[str, Wishes]) -> Iterator[tuple[Hint, bool]]:
    """The counts of a whole table that may be meant for the option's rows, and whether each surely
    is. None can be read so, since on its own host a table's holder does not know the options."""
    tables = [table for brief in briefs.values() for table in brief.tables]
    for e, place, rule in _aggregates(terms, briefs):
        for table in counted_whole(e, tables):
            tested = e.where.names if e.where else frozenset()
            is_constant, is_keyed = tested <= table.headings, _is_keyed(table, briefs)
            if (is_keyed or is_constant) and table.key_heading not in tested:
                column = next(iter(table.columns), table.key_heading)
                text = (
                    f"{e} counts the rows of every {table.key_heading} in {table.name}; for the "
                    f"option's own, write {str(e).replace(f'({table.title}', f'({column}', 1)}, "
                    f"and list {column} under `optional` if an option may have no row"
                )
                yield Hint(text, *place, item=rule), is_keyed and is_constant


def _is_keyed(table: Table, briefs: Mapping[str, Wishes]) -> bool:
    """Whether some option has a row. The first few usually show it."""
    lists = (brief.options[:end] for end in (100, None) for brief in briefs.values())
    return any(table.select(options)[0] for options in lists if options)


def misdirected(terms: Terms, briefs: Mapping[str, Wishes]) -> Iterator[Hint]:
    """The counts, tables and claims that miss the options which they seem to be meant for."""
    yield from (hint for hint, _ in _whole_counts(terms, briefs))
    wishes = [e for name, brief in briefs.items() for e, _ in _placed(name, brief)]
    if not (wishes and any(brief.options for brief in briefs.values())):
        return
    for name, brief in briefs.items():
        for table in brief.tables:
            names = (e.names for e in wishes if table.title not in e.names - table.headings)
            read = table.columns.keys() & chain.from_iterable(names)
            if read and table.keys and not _is_keyed(table, briefs):
                text = (
                    f'no option has a row in {table.name}, and so none has "{min(read)}": the keys '
                    f"are its first column, which starts with {table.keys[0]}"
                )
                yield Hint(text, "agents", name, "tables")
    claims = _stray_claims({name for e in wishes for name in e.names}, terms, briefs)
    yield from islice(claims, _MOST_STRAY_CLAIMS)


def _stray_claims(names: set[str], terms: Terms, briefs: Mapping[str, Wishes]) -> Iterator[Hint]:
    """The facts under these names that no rule reads, and that are about no option."""
    places = {f: place for place, beliefs in _beliefs(terms, briefs).items() for f in beliefs}
    rules = (formula for formula in places if isinstance(formula, Rule))
    in_rules = {signature_of(atom_of(c)) for r in rules for c in (*r.conditions, *r.exceptions)}
    facts = ((f, *split(atom_of(f))) for f in places if not isinstance(f, Rule))
    claims = [(f, n, of) for f, n, of in facts if n in names and (n, len(of)) not in in_rules]
    claims = [(fact, name, of) for fact, name, of in claims if len(of) != 2]  # two make a cell
    listed = [option for brief in briefs.values() for option in brief.options] if claims else []
    options = set(all_folded(listed))
    known = Vocabulary(listed[:_MOST_GUESSED], len(briefs) < len(terms.agents))
    for fact, name, of in claims:
        if len(of) != 1:
            text = f'{fact} has no effect: "{name}" is read as {name}(OPTION)'
            yield Hint(text, *places[fact], item=fact)
        elif folded(of[0]) not in options:
            for _, guess in known.strays(of):
                yield Hint(f"in {fact}, {of[0]} is no option{guess}", *places[fact], item=fact)


def unheld_names(name: str, terms: Terms, briefs: Mapping[str, Wishes]) -> Iterator[Hint]:
    """From one agent's file, only a slip is suspect, since the others may hold any name."""
    placed, is_partial = list(_placed(name, briefs[name])), len(briefs) < len(terms.agents)
    held = Vocabulary(_held(terms, briefs) if placed else (), is_partial)
    for expression, place in placed:
        for stray, guess in held.strays(sorted(expression.names)):
            where = "in this file" if is_partial else "of any party"
            yield Hint(f'unknown name "{stray}": no table or belief {where} has it{guess}', *place)
