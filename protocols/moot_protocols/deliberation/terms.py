"""The public terms of a deliberation."""

from functools import cached_property
from typing import Literal as OneOf
from typing import Self

from pydantic import Field, field_validator, model_validator

import moot_protocols
from moot_protocols.deliberation.outcome import OUTCOME_RULES
from moot_protocols.logic import Formulas, Literal, LiteralField, Ordering, Rule, negate
from moot_protocols.logic.arguments import forward
from moot_protocols.logic.ordering import Comparison, Link
from moot_protocols.model import Misplaced, Name, unknown


class Settings(moot_protocols.Settings):
    relevance: OneOf["weak", "strong", "none"] = Field(
        "weak", description="What a reply must change: the winning parts, the root, or nothing."
    )
    outcome: str = Field("status", description="The rule that picks the winner.")
    authority: Name | None = Field(None, description="Who decides under `outcome: authority`.")
    strength: Link | None = Field(None, description="How arguments are compared, if at all.")
    comparison: Comparison = Field("elitist", description="How sets of formulas are compared.")
    order: tuple[Formulas, ...] = Field(
        (), description="Chains of rules or premises, each with the strongest first."
    )
    vouching: bool = Field(True, description="Whether a bare claim answers `why`.")
    reply_to_self: bool = Field(False, description="Whether an agent may reply to its own move.")
    one_proposal: bool = Field(True, description="Whether a turn holds at most one proposal.")
    unique_proposal: bool = Field(True, description="Whether an option is proposed at most once.")
    max_turn_moves: int = Field(200, ge=1, description="After this many only `skip` is legal.")

    @field_validator("outcome")
    @classmethod
    def _known_rule(cls, name: str) -> str:
        if name not in OUTCOME_RULES:
            raise ValueError(unknown("outcome rule", name, OUTCOME_RULES))
        return name

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        if (self.outcome == "authority") != (self.authority is not None):
            raise ValueError("`outcome: authority` and `authority: NAME` go together")
        if self.order and not self.strength:
            raise Misplaced("an order needs `strength: last-link` or `weakest-link`", "order")
        if any(len(chain) < 2 for chain in self.order):
            raise Misplaced("each chain ranks two or more, as in `order: [[r1, r2]]`", "order")
        try:
            self.ordering()
        except ValueError as error:
            raise Misplaced(str(error), "order") from None
        return self

    def ordering(self) -> Ordering | None:
        return Ordering(self.strength, self.comparison, self.order) if self.strength else None


class Terms(moot_protocols.Terms):
    goal: LiteralField = Field(description="The mutual goal that a proposal must serve.")
    agreed: Formulas = Field((), description="Facts and rules that everyone accepts.")
    settings: Settings = Field(default_factory=Settings, description="How the rules are tuned.")

    @cached_property
    def agreed_facts(self) -> frozenset[Literal]:
        return frozenset(formula for formula in self.agreed if not isinstance(formula, Rule))

    @cached_property
    def agreed_rules(self) -> frozenset[Rule]:
        return frozenset(formula for formula in self.agreed if isinstance(formula, Rule))

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        authority = self.settings.authority
        if authority is not None and authority not in self.agents:
            raise Misplaced(unknown("agent", authority, self.agents), "settings", "authority")
        certain = forward(f for f in self.agreed if not isinstance(f, Rule) or f.strict)
        for literal in certain:
            if negate(literal) in certain:
                raise Misplaced(f"both {literal} and {negate(literal)} are agreed", "agreed")
        return self
