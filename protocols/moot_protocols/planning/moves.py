"""A move in a planning dialogue."""

from pydantic import Field

import moot_protocols
from moot_protocols.logic import AtomField, Formulas


class Move(moot_protocols.Move):
    """A negotiation act, an act of the domain plan, or a closing move."""

    about: AtomField | None = Field(None, description="A fact, or an act of the domain plan.")
    facts: Formulas = Field((), description="What is told at once or disclosed, as literals.")

    def __str__(self) -> str:
        return f"{super().__str__()} {self.about or ', '.join(self.facts)}".rstrip()
