"""The public terms of a negotiation."""

from functools import cached_property
from typing import Self

from pydantic import Field, field_validator, model_validator

import moot_protocols
from moot_protocols.bargaining.domain import Issues
from moot_protocols.bargaining.ranges import Range
from moot_protocols.vouching import Sources, check_sources

MAX_PARTIES = 20


class Settings(moot_protocols.Settings):
    """How long a negotiation may go on."""

    rounds: int = Field(20, ge=1, le=1_000, description="How many offers each agent may make.")
    sources: Sources = Field(default_factory=dict, exclude_if=lambda sources: not sources)


class Terms(moot_protocols.Terms):
    """Who negotiates, and over what."""

    issues: Issues = Field(description="What is to be settled: each issue's values, or its range.")
    settings: Settings = Field(default_factory=Settings, description="How long it may go on.")

    @field_validator("agents")
    @classmethod
    def _few_enough(cls, agents: tuple[str, ...]) -> tuple[str, ...]:
        if len(agents) > MAX_PARTIES:
            raise ValueError(f"a negotiation has 2 to {MAX_PARTIES} parties, not {len(agents)}")
        return agents

    @model_validator(mode="after")
    def _known_sources(self) -> Self:
        check_sources(self.settings.sources, self.agents)
        return self

    @cached_property
    def ranges(self) -> dict[str, Range]:
        """The issues that are ranges."""
        return {issue: span for issue, span in self.issues.items() if isinstance(span, Range)}

    def others(self, agent: str) -> tuple[str, ...]:
        """The other parties, in the order of turns from this one on."""
        place = self.agents.index(agent)
        return self.agents[place + 1 :] + self.agents[:place]
