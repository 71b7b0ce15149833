"""What is said in a dialogue, and why a move may be refused."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NoReturn, Self, TypeVar

from pydantic import Field

from moot_protocols.limits import MAX_SAY_LENGTH
from moot_protocols.model import Model, Name

HIDDEN = "hidden"
"""The act of a move as it appears to an agent outside the move's audience."""


class Move(Model):
    """One utterance. A protocol's subclass adds the fields of its acts, each with a default."""

    by: Name = Field(description="The speaker.")
    act: str = Field(description="One of the protocol's acts.")
    say: str = Field(
        "",
        max_length=MAX_SAY_LENGTH,
        description="Free text, which is signed with the move and never interpreted.",
    )
    stand_in: bool = Field(
        False, description="Whether a strategy made the move in the place of the seat's person."
    )

    def to_json(self) -> str:
        """The move as JSON, the way it travels."""
        return self.model_dump_json(exclude_defaults=True, by_alias=True)

    def __str__(self) -> str:
        return f"{self.by}: {self.act}"


@dataclass(frozen=True, slots=True)
class Refusal:
    """Why move number `move` may not be played."""

    move: int
    rule: str
    reason: str

    def __str__(self) -> str:
        return f'move {self.move} breaks the rule "{self.rule}": {self.reason}'


class IllegalMove(Exception):
    """Raised by `Dialogue.play`, which has then changed nothing."""

    def __init__(self, refusal: Refusal) -> None:
        super().__init__(refusal)
        self.refusal = refusal


class RefusalError(Exception):
    """A message to the referee breaks a rule, of the wire or of the protocol."""

    def __init__(self, rule: str, reason: str) -> None:
        super().__init__(rule, reason)
        self.rule, self.reason = rule, reason


@dataclass(frozen=True, slots=True)
class Opening:
    """A family of moves too large to list: `fields` are fixed, and `needs` words the rest."""

    act: str
    fields: Mapping[str, Any]
    needs: str


M = TypeVar("M", bound=Move)


class MoveLog(list[M]):
    """The moves of a dialogue: a list that only the dialogue can change."""

    __slots__ = ()

    def _refuse(self, *arguments: object, **keywords: object) -> NoReturn:
        raise TypeError(
            "dialogue.moves cannot be changed: add a move with dialogue.play(move), "
            "or work on a copy such as list(dialogue.moves) or sorted(dialogue.moves, key=...)"
        )

    append = extend = insert = pop = remove = clear = sort = reverse = _refuse
    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse

    def __reduce__(self) -> tuple[type[Self], tuple[list[M]]]:
        # By default, pickle and copy would fill the new list with `append`.
        return type(self), (list(self),)
