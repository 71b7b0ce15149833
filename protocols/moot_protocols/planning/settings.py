"""How the talk of a planning dialogue is tuned."""

from typing import Literal, get_args

from pydantic import (
    Field,
    field_validator,
)

import moot_protocols
from moot_protocols import Many
from moot_protocols.planning.plan_rules import Price

MAX_LOOKAHEAD = 8

Offered = Literal["pass", "tell", "propose", "request", "ask-forced", "ask-autonomous"]
Priced = Literal[Offered, "tell-true", "tell-false", "refuse"]


class Settings(moot_protocols.Settings):
    """The length, acts and prices of the talk, and how a hearer revises its beliefs."""

    lookahead: int = Field(
        2, ge=0, le=MAX_LOOKAHEAD, description="The most negotiation acts that the talk may hold."
    )
    acts: Many[Offered] = Field(
        get_args(Offered), description="The negotiation acts on offer; `pass` always is."
    )
    costs: dict[Priced, Price] = Field(
        default_factory=dict, description="By act. Otherwise `pass` costs 4 and the others 10."
    )
    revision: Literal["dry-land", "pruning"] = Field(
        "dry-land", description="Whether a hearer explains an act, or just follows a proposal."
    )
    grid: float = Field(0.1, ge=0.01, le=1, description="The step of dry land's probability grid.")

    @field_validator("acts")
    @classmethod
    def _answerable(cls, acts: tuple[Offered, ...]) -> tuple[Offered, ...]:
        if "ask-autonomous" in acts and "tell" not in acts:
            raise ValueError("ask-autonomous is answered by a free tell, so add tell to the acts")
        return acts
