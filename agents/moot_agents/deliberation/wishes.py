"""Reads a brief's `requires` and `worth`, and finds the mistakes in them that the tables show."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Annotated, Any, Protocol

from pydantic import AfterValidator, BeforeValidator

from moot_agents.hints import Hint, Vocabulary
from moot_agents.secrets import by_line
from moot_protocols.deliberation import Terms
from moot_protocols.logic import Formula, Rule, Table
from moot_protocols.logic.evaluation import check
from moot_protocols.logic.expressions import Expression, ExpressionError, read_expression
from moot_protocols.logic.formulas import conclusion_of, is_rule_atom
from moot_protocols.logic.knowledge import signature_of
from moot_protocols.logic.quantities import GAP
from moot_protocols.logic.tables import predicate_for
from moot_protocols.logic.trees import split
from moot_protocols.logic.values import text_term
from moot_protocols.model import Misplaced, as_text


def _readable(text: str) -> str:
    read_expression(text)
    return text


ExpressionText = Annotated[
    str, AfterValidator(_readable), BeforeValidator(as_text, json_schema_input_type=str | float)
]
ColumnName = Annotated[str, AfterValidator(predicate_for)]


class Wishes(Protocol):
    """As much of a brief as these checks read."""

    @property
    def conditions(self) -> Mapping[str, Expression]: ...
    @property
    def amount(self) -> Expression | None: ...
    @property
    def optional(self) -> frozenset[str]: ...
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


def unheld_names(name: str, terms: Terms, briefs: Mapping[str, Wishes]) -> Iterator[Hint]:
    """From one agent's file, only a slip is suspect, since the others may hold any name."""
    placed, is_partial = list(_placed(name, briefs[name])), len(briefs) < len(terms.agents)
    held = Vocabulary(_held(terms, briefs) if placed else (), is_partial)
    for expression, place in placed:
        for stray, guess in held.strays(sorted(expression.names - briefs[name].optional)):
            where = "in this file" if is_partial else "of any party"
            yield Hint(f'unknown name "{stray}": no table or belief {where} has it{guess}', *place)
