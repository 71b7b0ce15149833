"""The public terms of a negotiation."""

from pydantic import Field

import moot_protocols
from moot_protocols.bargaining.domain import Issues


class Settings(moot_protocols.Settings):
    rounds: int = Field(20, ge=1, le=1_000, description="How many offers each agent may make.")


class Terms(moot_protocols.TwoPartyTerms):
    issues: Issues = Field(description="What is to be settled: each issue with its values.")
    settings: Settings = Field(default_factory=Settings, description="How long it may go on.")
