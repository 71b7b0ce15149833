"""A move in a deliberation, and which acts reply to which (Table 1 of the paper)."""

from typing import Annotated

from pydantic import Field, PlainSerializer, PlainValidator, ValidationInfo

import moot_protocols
from moot_protocols.logic import Formulas, Literal
from moot_protocols.logic.fields import read_atom, read_literal

ATTACKS = {
    "propose": ("why-propose", "reject"),
    "reject": ("why-reject",),
    "why-propose": ("argue",),
    "why-reject": ("argue",),
    "argue": ("argue", "why"),
    "why": ("argue",),
}
SURRENDERS = {
    "why-propose": "drop-propose",
    "why-reject": "drop-reject",
    "argue": "concede",
    "why": "retract",
}
PREFERENCES = ("prefer", "prefer-equal")


def do(option: Literal) -> Literal:
    """The claim that an option should be taken."""
    return f"do({option})"


def _read_about(value: object, info: ValidationInfo) -> Literal | tuple[Literal, Literal] | None:
    act = info.data.get("act")
    if value is None:
        return None
    if act in PREFERENCES:
        if not isinstance(value, list | tuple) or len(value) != 2:
            raise ValueError(f"{act} is about two options, such as [bistro, pub]")
        return read_atom(value[0], info), read_atom(value[1], info)
    return read_atom(value, info) if act == "propose" else read_literal(value, info)


class Move(moot_protocols.Move):
    to: int | None = Field(None, description="The id of the move replied to.")
    about: Annotated[
        Literal | tuple[Literal, Literal] | None,
        PlainValidator(_read_about, json_schema_input_type=str | list[str]),
        PlainSerializer(lambda about: about),
    ] = Field(None, description="An option, a claim, a premise, or two options, the better first.")
    because: Formulas = Field((), description="The premises and rules of an argument.")

    @property
    def literal(self) -> Literal:
        """`about`, for an act that is about one literal."""
        assert isinstance(self.about, str)
        return self.about

    @property
    def pair(self) -> tuple[Literal, Literal]:
        """`about`, for a preference."""
        assert isinstance(self.about, tuple)
        return self.about

    def __str__(self) -> str:
        about = ", ".join(self.about) if isinstance(self.about, tuple) else self.about
        return f"{super().__str__()} {about or ''}".rstrip()
