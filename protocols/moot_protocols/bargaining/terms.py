"""The public terms of a negotiation."""

from pydantic import Field, field_validator

import moot_protocols
from moot_protocols.bargaining.domain import Issues


class Settings(moot_protocols.Settings):
    rounds: int = Field(20, ge=1, le=1_000, description="How many offers each agent may make.")


class Terms(moot_protocols.Terms):
    issues: Issues = Field(description="What is to be settled: each issue with its values.")
    settings: Settings = Field(default_factory=Settings, description="How long it may go on.")

    @field_validator("agents", mode="before")
    @classmethod
    def _two_agents(cls, agents: object) -> object:
        if isinstance(agents, list | tuple) and len(agents) != 2:
            raise ValueError(f"bargaining is between two agents, not {len(agents)}")
        return agents

    def other(self, agent: str) -> str:
        first, second = self.agents
        return second if agent == first else first
