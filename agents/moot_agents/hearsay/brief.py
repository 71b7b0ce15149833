"""The keys `memory` and `trust`, for the brief of any protocol that has a use for them."""

import os
from functools import cache
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, Field, TypeAdapter, ValidationInfo, field_validator

from moot_agents.hearsay.memory import Memory, read
from moot_agents.strategy import Brief
from moot_protocols import Name
from moot_protocols.logic.fields import Reading
from moot_protocols.model import Misplaced, did_you_mean, unknown
from moot_protocols.vouching import ALL_ELSE

DEFAULT_TRUST = 0.8

Level = Annotated[float, Field(ge=0, le=1, allow_inf_nan=False)]
_adapter = cache(TypeAdapter)


def _located(file: str, info: ValidationInfo) -> str:
    """The ending keeps a scenario from making a file that a shell or Python would run."""
    folder = info.context.folder if isinstance(info.context, Reading) else ""
    if not (path := os.path.realpath(Path(folder, file))).endswith(".json"):
        raise ValueError(f"the name of a memory ends in .json, unlike {path}")
    return path


def memory_of(name: str, brief: Brief) -> Memory | None:
    """An agent's memory as it is now, if its brief asks for one. Raises `BadFile`."""
    return read(brief.memory_file, name) if brief.memory_file else None


class RememberingBrief(Brief):
    """The brief of an agent that can begin from what it learnt in earlier dialogues."""

    memory: Annotated[str, AfterValidator(_located)] | None = Field(
        None, description="A private .json file in which it keeps what it learns, for next time."
    )

    @field_validator("memory", mode="before")
    @classmethod
    def _path_as_text(cls, file: object) -> object:
        return os.fspath(file) if isinstance(file, os.PathLike) else file

    @property
    def memory_file(self) -> str | None:
        return self.memory


class TrustingBrief(RememberingBrief):
    """The brief of an agent that takes things on others' word."""

    trust: Level | dict[Name, Level] = Field(
        DEFAULT_TRUST,
        description='How far it trusts the others, or each by name with "*" for the rest. '
        "At 0 it takes nothing on a party's word.",
    )

    @field_validator("trust", mode="before")
    @classmethod
    def _one_form(cls, trust: object) -> object:
        """An error then speaks only of the form that was meant."""
        form: Any = dict[Name, Level] if isinstance(trust, dict) else Level
        return _adapter(form).validate_python(trust)

    def trust_in(self, party: str) -> float:
        if not isinstance(self.trust, dict):
            return self.trust
        return self.trust.get(party, self.trust.get(ALL_ELSE, DEFAULT_TRUST))

    def check(self, name: str, terms: Any) -> None:
        """A brief with a memory may name absent parties, unless one looks like a typo."""
        named = self.trust if isinstance(self.trust, dict) else ()
        for party in (party for party in named if party not in (*terms.agents, ALL_ELSE)):
            memory = memory_of(name, self)
            is_met = memory and (party in memory.beliefs or party in memory.trust)
            if not is_met and (not memory or did_you_mean(party, terms.agents)):
                raise Misplaced(unknown("agent", party, terms.agents), "trust", party)
