"""A move in a negotiation, and which acts answer which."""

from typing import Literal as OneOf

from pydantic import Field, field_validator

import moot_protocols
from moot_protocols.bargaining.domain import OPEN, ProposalField, worded
from moot_protocols.logic import (
    Argument,
    AtomField,
    Formulas,
    Literal,
    LiteralField,
    Rule,
    assemble,
)
from moot_protocols.logic.formulas import as_stated, atom_of
from moot_protocols.model import Name

Appeal = OneOf["prevailing-practice", "counterexample", "past-promise", "self-interest"]
"""The four classes of appeal in Kraus et al., weakest first."""

OFFERS = ("offer", "appeal", "reward", "threaten")
"""The acts that put a proposal on the table."""

ANSWERS = {
    "challenge": ("assert", "retract", "withdraw"),
    "question": ("assert", "refuse", "withdraw"),
    "request": (*OFFERS, "refuse", "withdraw"),
    "promise": ("accept", "refuse", "withdraw"),
}
"""The acts that demand an answer in the very next move, and the acts that give one."""

AFTER_A_DEAL = ("offer", "request", "accept", "reject", "refuse", "close")
"""The acts by which a deal is improved or closed."""

Values = tuple[tuple[str, str], ...]
Preference = tuple[Values, Values]


class Move(moot_protocols.Move):
    """One party's offer, answer or argument. Every party hears it."""

    proposal: ProposalField | None = Field(
        None, description='A value for each issue; "?", or leaving the issue out, keeps it open.'
    )
    about: LiteralField | None = Field(None, description="A claim or a premise.")
    because: Formulas = Field((), description="The premises and rules that support the claim.")
    prefer: tuple[ProposalField, ProposalField] | None = Field(
        None, description="Pref(a, b): two proposals, often partial, the better first."
    )
    kind: Appeal | None = Field(None, description="What an appeal appeals to.")
    will: AtomField | None = Field(None, description="A deed that the speaker undertakes.")
    wants: AtomField | None = Field(None, description="A deed that a promise asks in return.")
    change: ProposalField | None = Field(
        None, description='The issue that a rejection wants moved, with the value wanted or "?".'
    )
    to: Name | None = Field(None, description="Who must answer; by default, who spoke last.")

    @field_validator("change", mode="before", json_schema_input_type=ProposalField | Name | None)
    @classmethod
    def _an_issue_alone(cls, value: object) -> object:
        return {value: OPEN} if isinstance(value, str | int | float) else value

    @field_validator("prefer", mode="before")
    @classmethod
    def _a_pair(cls, value: object) -> object:
        if value is not None and (not isinstance(value, list | tuple) or len(value) != 2):
            raise ValueError("prefer takes two proposals, such as [{price: 10}, {price: 20}]")
        return value

    @property
    def argument(self) -> Argument:
        """The case for `about`, which may be the bare claim; raises `BadArgument`."""
        assert self.about
        return assemble(self.about, self.because or (self.about,))

    @property
    def claims(self) -> list[Literal]:
        """What asserting `about` commits to: each step, and that each rule applies."""
        claims = []
        for literal, source in self.argument.steps.items() if self.about else ():
            claims += (
                [atom_of(as_stated(source)), literal] if isinstance(source, Rule) else [literal]
            )
        return claims

    def __str__(self) -> str:
        content = self.about or self.will or (worded(self.proposal) if self.proposal else "")
        return f"{super().__str__()} {content}".rstrip()


def preference_worded(preference: Preference) -> str:
    return " over ".join(worded(dict(values)) for values in preference)
