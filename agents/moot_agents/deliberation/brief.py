"""What one deliberating agent knows and wants."""

from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Annotated, Any, Literal, Self

from pydantic import (
    Field,
    SerializerFunctionWrapHandler,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    WrapSerializer,
    WrapValidator,
)

from moot_agents.believer import BelieverBrief, try_out
from moot_agents.deliberation.goals import Goals, worth_of
from moot_agents.deliberation.hints import ScenarioHints
from moot_agents.hints import Hint
from moot_agents.secrets import idle_secrets
from moot_agents.tables import Written, read_table, written
from moot_protocols import Many, Model
from moot_protocols.deliberation import Terms
from moot_protocols.deliberation.syllogism import is_practical
from moot_protocols.logic import AtomField, Table, atom_of, mentions
from moot_protocols.model import Misplaced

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
        for key in (key for key in keys if key[0] == "-"):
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
    attitude: Attitude = Field("cautious", description="How readily it adopts what it hears.")

    def check(self, name: str, terms: Terms) -> None:
        for formula in filter(is_practical, self.beliefs):
            raise Misplaced(
                f'"{formula}" says what to do, which only the practical syllogism may; '
                f'say what the option leads to, as in "option => {terms.goal}"',
                "beliefs",
            )
        if isinstance(self.options, _Keys):  # a cell must not make a goal true by its spelling
            for goal in set(map(atom_of, (terms.goal, *self.goals))).intersection(self.options):
                cause = f'{self.options.table.name}: the option "{goal}" has the name of a goal'
                raise Misplaced(cause, "options")

    @classmethod
    def check_together(cls, terms: Terms, briefs: Mapping[str, "Brief"]) -> None:
        options = [o for brief in briefs.values() for o in brief.options[:OPTIONS_TRIED]]
        goals = dict.fromkeys([terms.goal, *(g for brief in briefs.values() for g in brief.goals)])
        for found in try_out(briefs, terms.agreed, goals, options or [None]):
            for name, brief in briefs.items():

                def refuse(goal: str, cause: str, name: str = name) -> None:
                    raise Misplaced(cause, "agents", name, "goals", item=goal)

                worth_of(found, brief.goals, refuse)

    def hints(self, name: str, terms: Terms, briefs: Mapping[str, "Brief"]) -> Iterator[str]:
        own = *self.beliefs, *self.goals, *terms.agreed, terms.goal
        words = (atom for formula in chain(own, self.options) for atom in mentions(formula))
        yield from idle_secrets(name, self, chain(words, self.table_words()))
        if len(self.options) == 1 and (file := self.options[0]).lower().endswith(".csv"):
            text = f"{file} names one option; for those in a file, write {{table: {file}}}"
            yield Hint(text, "agents", name, "options")
        if name == next(iter(briefs)):  # once for all agents, since it reads every brief
            yield from ScenarioHints(terms, briefs).hints()
