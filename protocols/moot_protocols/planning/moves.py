"""A move in a planning dialogue."""

from pydantic import Field

import moot_protocols
from moot_protocols.logic import AtomField, Formulas


class Move(moot_protocols.Move):
    about: AtomField | None = Field(None, description="A fact, or an act of the domain plan.")
    facts: Formulas = Field((), description="What a closing move discloses, as literals.")

    def __str__(self) -> str:
        return f"{super().__str__()} {self.about or ', '.join(self.facts)}".rstrip()
