"""The columns that an agent holds: in its tables, through its lookups, and among its beliefs."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, zip_longest

from moot_agents.deliberation.brief import Brief
from moot_agents.deliberation.discretion import Discretion
from moot_agents.deliberation.pooling import PooledBeliefs
from moot_agents.deliberation.wishes import predicates_in
from moot_protocols.deliberation import Terms
from moot_protocols.deliberation.patterns import OPTION
from moot_protocols.logic import Formula, Literal, Rule, Table
from moot_protocols.logic.evaluation import Result, Unknown, evaluate
from moot_protocols.logic.expressions import Aggregate, Expression, Name, nodes_in, with_optional
from moot_protocols.logic.knowledge import Inputs
from moot_protocols.logic.quantities import is_gap
from moot_protocols.logic.sources import counted_whole
from moot_protocols.tables.cells import cell_for
from moot_protocols.values import split

Source = Callable[[Sequence[Literal]], Sequence[Result]]
"""Gives the result of some part of an expression, for each of some options."""


class Holdings:
    """Works out expressions on what one agent holds."""

    def __init__(
        self,
        brief: Brief,
        terms: Terms,
        mind: PooledBeliefs,
        discretion: Discretion,
        lookups: Inputs,
        look_up: Callable[[str, str], list[str]],
    ) -> None:
        self._brief, self._terms, self._mind, self._discretion = brief, terms, mind, discretion
        self._lookups, self._look_up = dict(lookups), look_up
        self.tabled = frozenset[str]().union(*(table.headings for table in brief.tables))
        self._looked_up = {name for name, arity in lookups if arity == 1}
        self._changed: set[str] = set()
        self.version = 0
        self.update()

    def update(self, withdrawn: Iterable[Formula] = ()) -> None:
        """Call this whenever the agent has learnt something from outside the dialogue. Once a cell
        is withdrawn, or a belief stands beside a column, the agent goes by its beliefs there."""
        premises = (belief for belief in self._discretion.beliefs if not isinstance(belief, Rule))
        self._changed |= predicates_in(withdrawn)[0]
        self._changed |= self.tabled & set[str]().union(*predicates_in(premises))
        self.tabled -= self._changed
        columns, claims = predicates_in((*self._discretion.beliefs, *self._terms.agreed))
        columns, looked_up = columns | self._changed, self._looked_up - self._changed
        self.believed = columns - self.tabled - looked_up
        """The columns whose values may change with what the agent hears."""
        self.columns = self.tabled | looked_up | columns
        self.claims = claims.union(self._lookups) - self.columns
        self.names = self.columns.union(table.title for table in self._brief.tables)
        """The columns, and the titles by which whole tables can be counted."""
        self.version += 1

    def version_for(self, expression: Expression) -> Hashable:
        """Changes when the expression's values may."""
        if self.believed & expression.names:
            return self.version, self._mind.theory.version
        return 0 if self.tabled >= expression.names else self.version

    def foreign(self, expression: Expression) -> frozenset[str]:
        """The names in an expression that the agent does not hold."""
        sums = (node for node in nodes_in(expression) if isinstance(node, Aggregate))
        titles = (node.operand.names for node in sums if counted_whole(node, self._brief.tables))
        return expression.names.difference(self.columns, *titles)

    def questions(self, names: Iterable[str]) -> Iterator[Literal]:
        return (f"{name}({OPTION}, ?x)" for name in sorted(self.believed.intersection(names)))

    def is_secret(self, name: str) -> bool:
        is_derived = any(name == predicate for predicate, _ in self._discretion.hidden)
        return is_derived or not self._brief.may_mention([name])

    def keeps_secret(self, names: Iterable[str], option: Literal) -> bool:
        """Whether the option's value in one of these columns is a secret, or is drawn from one."""
        if not self._brief.secret:
            return False
        names = list(names)
        facts = (
            f"{name}({option}, {term})" for name in names for term in self._terms_of(name, option)
        )
        return any(map(self.is_secret, names)) or not all(map(self._brief.is_public, facts))

    def keys(self, names: Iterable[str]) -> list[Literal] | None:
        """All the options that have a value in these columns; None if they cannot be listed."""
        if not self.tabled >= (held := self.columns.intersection(names)):
            return None
        tables = (table for table in self._brief.tables if not held.isdisjoint(table.columns))
        return list(dict.fromkeys(chain.from_iterable(table.keys for table in tables)))

    def evaluate(
        self,
        expression: Expression,
        options: Sequence[Literal],
        given: Mapping[Expression, Source] = {},
    ) -> list[Result]:
        sources = {leaf: partial(self._from_cells, leaf) for leaf in self._untabled(expression)}
        return evaluate(expression, options, self._brief.tables, sources | dict(given))

    def figures(self, expression: Expression) -> Iterator[Expression]:
        """The columns and sums in an expression that the agent can work out alone."""
        if not isinstance(expression, Name | Aggregate):
            yield from dict.fromkeys(f for part in expression.parts for f in self.figures(part))
        elif not self.foreign(expression):
            yield expression

    def as_own(self, test: Expression) -> Expression:
        """Another's test, in which the columns that this agent calls optional are so too."""
        return with_optional(test, self._brief.optional)

    def _untabled(self, expression: Expression) -> Iterator[Expression]:
        """The names and sums in an expression that come from lookups or beliefs."""
        names = expression.names
        if isinstance(expression, Name | Aggregate) and names <= self.columns - self.tabled:
            yield expression
        else:
            for part in expression.parts:
                yield from self._untabled(part)

    def _from_cells(self, leaf: Expression, options: Sequence[Literal]) -> list[Result]:
        """Lists of equal length, one for each name, are the cells of an option's rows."""
        names, rows = sorted(leaf.names), list[list[str]]()
        for number, option in enumerate(options):
            cells = zip_longest(*(self._cells(name, option) for name in names), fillvalue="")
            rows += ([str(number), *row] for row in cells)
        table = Table("its lookups and beliefs", ["(row key)", *names], rows, range(len(rows)))
        return evaluate(leaf, list(map(str, range(len(options)))), [table])

    def _cells(self, name: str, option: Literal) -> list[str]:
        if name in self.believed:
            return list(map(cell_for, self._terms_of(name, option)))
        return self._look_up(name, option)

    def _terms_of(self, name: str, option: Literal) -> list[str]:
        """The values that the agent holds itself, and not on another's word."""
        theory, is_hearsay = self._mind.theory, self._mind.is_hearsay
        facts = theory.instances(f"{name}({option}, ?x)", option)
        own = (f for f in facts if f in theory.axioms or f not in theory or not is_hearsay(f))
        flags = {"true": f"{name}({option})", "false": f"~{name}({option})"}
        values = [split(fact)[1][1] for fact in own if not is_gap(fact)]
        return values + [flag for flag, claim in flags.items() if claim in self._discretion.beliefs]


def as_result(claim: Literal, mind: PooledBeliefs, option: Literal) -> Result:
    """A claim holds if it is justified, and fails only if nothing tenable supports it."""
    status = mind.theory.status(f"{claim}({option})", option)
    return (False, Unknown(claim, "conflict"), True)[status]
