"""What one deliberating agent knows and wants."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, filterfalse
from typing import Annotated, Any, Literal, Self

from pydantic import (
    Field,
    SerializerFunctionWrapHandler,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    WrapSerializer,
    WrapValidator,
    model_validator,
)

from moot_agents.deliberation.goals import Goals, worth_of
from moot_agents.deliberation.hints import ScenarioHints
from moot_agents.deliberation.wishes import (
    ColumnName,
    check_wishes,
    excusing_gaps,
    misdirected,
    secret_requirements,
    unheld_names,
)
from moot_agents.hints import Hint
from moot_agents.knowledge.believer import BelieverBrief, try_out
from moot_agents.knowledge.secrets import idle_secrets
from moot_agents.knowledge.tables import Written, read_table, written
from moot_protocols import Many, Model, Name
from moot_protocols.deliberation import Terms
from moot_protocols.deliberation.syllogism import is_practical
from moot_protocols.logic import AtomField, Rule, Table, atom_of, mentions
from moot_protocols.logic.expressions import (
    Expression,
    constants_in,
    read_expression,
    with_optional,
)
from moot_protocols.logic.fields import ExpressionText
from moot_protocols.logic.parser import mentioned_in
from moot_protocols.logic.quantities import quantity_of
from moot_protocols.model import Misplaced
from moot_protocols.values import split, text_term

Attitude = Literal["credulous", "cautious", "sceptical"]

MAX_OPTIONS = 100_000
OPTIONS_TRIED = 100
"""When a file is read, its rules are tried on so many of each agent's options."""


class OptionsFromTable(Model):
    """The keys in a table's first column."""

    table: Written


class _Keys(tuple[str, ...]):
    table: Table

    @classmethod
    def of(cls, table: Table) -> Self:
        keys = cls(dict.fromkeys(table.keys))
        keys.table = table
        if len(keys) > MAX_OPTIONS:
            raise ValueError(f"{table.name}: an agent has at most {MAX_OPTIONS:,} options")
        if "\n-" in "\n" + "\n".join(keys):
            key = next(key for key in keys if key[0] == "-")
            raise ValueError(f"{table.name}: a negative number, {key}, cannot name an option")
        return keys


def _read_options(value: object, listed: ValidatorFunctionWrapHandler, info: ValidationInfo) -> Any:
    if not isinstance(value, Mapping):
        return listed(value)
    if list(value) != ["table"]:
        raise ValueError("options are a list, or the first column of a table: {table: FILE.csv}")
    return _Keys.of(read_table(value["table"], info))


def _write_options(options: tuple[str, ...], listed: SerializerFunctionWrapHandler) -> Any:
    return {"table": written(options.table)} if isinstance(options, _Keys) else listed(options)


Options = Annotated[
    Many[AtomField],
    WrapValidator(_read_options, json_schema_input_type=Many[AtomField] | OptionsFromTable),
    WrapSerializer(_write_options),
]


class Brief(BelieverBrief):
    """A deliberating agent's options, goals and knowledge."""

    options: Options = Field((), description="What the agent may propose, or `{table: FILE}`.")
    goals: Goals = Field(
        default_factory=dict, description="The utility of each goal; negative to avoid it."
    )
    requires: dict[Name, ExpressionText] = Field(
        default_factory=dict, description="Named conditions, each of which an option must meet."
    )
    worth: ExpressionText | None = Field(
        None, description="How the agent orders the options, the highest first, in place of goals."
    )
    optional_columns: Many[ColumnName] = Field(
        (), alias="optional", description="Columns in which no value counts as none or 0."
    )
    attitude: Attitude = Field("cautious", description="How readily it adopts what it hears.")

    _secret_requirements = model_validator(mode="before")(secret_requirements)

    @cached_property
    def optional(self) -> frozenset[str]:
        return frozenset(self.optional_columns)

    @model_validator(mode="after")
    def _excuse_gaps(self) -> Self:
        """A rule carries `optional` with it, since the column may be another agent's."""
        if not self.optional_columns:
            return self
        beliefs = tuple(excusing_gaps(belief, self.optional_columns) for belief in self.beliefs)
        object.__setattr__(self, "beliefs", beliefs)
        return self

    @cached_property
    def premise_tables(self) -> Sequence[Table]:
        return [table.expecting(self.optional) for table in self.tables]

    @cached_property
    def conditions(self) -> dict[str, Expression]:
        """Each requirement by its name."""
        return {name: self._expression(text) for name, text in self.requires.items()}

    @cached_property
    def amount(self) -> Expression | None:
        return self._expression(self.worth) if self.worth else None

    def _expression(self, text: str) -> Expression:
        return with_optional(read_expression(text), self.optional)

    @cached_property
    def expressions(self) -> list[Expression]:
        return [*self.conditions.values(), *filter(None, [self.amount])]

    def used_names(self) -> Iterator[str]:
        yield from super().used_names()
        yield from (name for goal in self.goals for name in mentions(goal))
        yield from (name for expression in self.expressions for name in expression.names)

    def policies(self) -> Iterator[frozenset[str]]:
        yield from super().policies()
        for name in filterfalse(self.hides_test, self.conditions):
            yield frozenset(mentioned_in(self.conditions[name]))

    def hides_test(self, requirement: str) -> bool:
        """Whether a requirement is listed under `secret`, so that no part of it is shown."""
        return requirement in self.requires and text_term(requirement) in self.secret

    @cached_property
    def listed(self) -> dict[str, None]:
        """The options that the agent may name."""
        return dict.fromkeys(self.nameable(self.options))

    def nameable(self, options: Iterable[str]) -> list[str]:
        secrets = self.secret_atoms
        if not secrets:
            return list(options)
        return [o for o in options if o not in secrets and ("(" not in o or self.is_public(o))]

    @cached_property
    def singled_out(self) -> list[str]:
        """The options that a rule of the agent's has as a condition."""
        conditions = {c for rule in self.beliefs if isinstance(rule, Rule) for c in rule.conditions}
        return list(filter(conditions.__contains__, self.options))

    def check(self, name: str, terms: Terms) -> None:
        super().check(name, terms)
        self._check_wishes(name, terms)
        for formula in filter(is_practical, self.beliefs):
            raise Misplaced(
                f'"{formula}" says what to do, which only the practical syllogism may; '
                f'say what the option leads to, as in "option => {terms.goal or "gain"}"',
                "beliefs",
            )
        if isinstance(self.options, _Keys):  # a cell must not make a goal true by its spelling
            for goal in filter(self.options.__contains__, map(atom_of, (terms.goal, *self.goals))):
                cause = f'{self.options.table.name}: the option "{goal}" has the name of a goal'
                raise Misplaced(cause, "options")

    def _check_wishes(self, name: str, terms: Terms) -> None:
        if self.worth and self.goals:
            raise Misplaced("a brief has `worth` or `goals`, and not both", "worth")
        if self.expressions and not terms.settings.inquiry:
            key = "requires" if self.requires else "worth"
            raise Misplaced(f"`{key}` needs `inquiry: true`", key)
        if self.requires and not terms.has_veto(name):
            cause = f"{name} has no veto, and so cannot have `requires`; name it under `veto`"
            raise Misplaced(cause, "requires")
        read = {name for expression in self.expressions for name in expression.names}
        for fact in (belief for belief in self.beliefs if read and not isinstance(belief, Rule)):
            claim, values = split(fact)
            is_figure = claim in read and len(values) == 1 and quantity_of(fact)
            if is_figure and self.options and values[0] not in self.options:
                cause = f'"{claim}" is read as a claim about each option, and not as {fact}'
                raise Misplaced(f"{cause}; write the value in its place", "beliefs", item=fact)
        if self.amount and terms.settings.outcome == "utility":
            for word in (*self.amount.names, *constants_in(self.amount)):
                if not self.may_mention([word]):
                    cause = f'under `outcome: utility` scores are public, and would show "{word}"'
                    raise Misplaced(f"{cause}, which is secret", "worth")

    @classmethod
    def check_together(cls, terms: Terms, briefs: Mapping[str, "Brief"]) -> None:
        check_wishes(terms, briefs)
        options = [o for brief in briefs.values() for o in brief.options[:OPTIONS_TRIED]]
        goals = dict.fromkeys([terms.goal, *(g for brief in briefs.values() for g in brief.goals)])
        goals.pop("", None)
        for found in try_out(briefs, terms.agreed, goals, options or [None]):
            for name, brief in briefs.items():

                def refuse(goal: str, cause: str, name: str = name) -> None:
                    raise Misplaced(cause, "agents", name, "goals", item=goal)

                worth_of(found, brief.goals, refuse)

    def hints(self, name: str, terms: Terms, briefs: Mapping[str, "Brief"]) -> Iterator[str]:
        own = *self.beliefs, *self.goals, *terms.agreed, *filter(None, [terms.goal])
        words: Iterable[str] = (
            atom for formula in chain(own, self.options) for atom in mentions(formula)
        )
        wished = (word for e in self.expressions for word in (*e.names, *constants_in(e)))
        words = chain(words, wished, map(text_term, self.requires), self.table_words())
        yield from idle_secrets(name, self, words)
        yield from unheld_names(name, terms, briefs)
        if len(self.options) == 1 and (file := self.options[0]).lower().endswith((".csv", ".xlsx")):
            text = f"{file} names one option; for those in a file, write {{table: {file}}}"
            yield Hint(text, "agents", name, "options")
        if name == next(iter(briefs)):  # once for all agents, since it reads every brief
            goals = {agent: brief.goals for agent, brief in briefs.items()}
            options = {agent: brief.options for agent, brief in briefs.items()}
            yield from ScenarioHints(terms, briefs, goals, options).hints()
            yield from misdirected(terms, briefs)
