"""The setting `sources`, which says whose word counts on what."""

from collections.abc import Mapping, Sequence
from typing import Annotated

from pydantic import BeforeValidator, Field, ValidationInfo

from moot_protocols.logic import Formula
from moot_protocols.logic.fields import read_question
from moot_protocols.logic.parser import predicate_of
from moot_protocols.model import Many, Misplaced, Name, unknown

ALL_ELSE = "*"


def _read_predicate(value: object, info: ValidationInfo) -> str:
    if value == ALL_ELSE:
        return ALL_ELSE
    if predicate_of(name := read_question(value, info)) != name:
        raise ValueError(f'a source is named for a whole predicate: write "{predicate_of(name)}"')
    return name


Sources = Annotated[
    dict[Annotated[str, BeforeValidator(_read_predicate)], Many[Name]],
    Field(
        description='Who may vouch for a predicate or deny it. "*" covers all that is not listed.'
    ),
]


def named_for(formula: Formula, sources: Mapping[str, Sequence[str]]) -> Sequence[str] | None:
    """The sources of a premise or rule; None if anyone may vouch for it."""
    return sources.get(predicate_of(formula), sources.get(ALL_ELSE)) if sources else None


def check_sources(sources: Mapping[str, Sequence[str]], agents: Sequence[str]) -> None:
    for predicate, names in sources.items():
        for index, name in enumerate(names):
            if name not in agents:
                cause = unknown("agent", name, agents)
                raise Misplaced(cause, "settings", "sources", predicate, index)
