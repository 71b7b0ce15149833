"""An utterance: a proposal with its reasons and critique, an acceptance or a withdrawal."""

from typing import Any

from pydantic import Field

import moot_protocols
from moot_protocols.exchange.resources import Goals, Resources

CRITICISED = {"cannot_give": "get", "do_not_have": "you_use", "not_my_goals": "your_goals"}
"""Each kind of critique, with the part of the last proposal that it answers."""


class Critique(moot_protocols.Model):
    """What the last proposal got wrong about its hearer (Definition 4.3)."""

    cannot_give: Resources = Field((), description="What was asked for, but is lacking (C1).")
    do_not_have: Resources = Field((), description="What was under `you_use`, but is lacking (C2).")
    not_my_goals: Goals = Field((), description="What was wrongly under `your_goals` (C3).")


class Move(moot_protocols.Move):
    """A proposal with its reasons and critique, an acceptance, or a withdrawal."""

    critique: Critique | None = Field(None, description="What the last proposal got wrong.")
    give: Resources = Field((), description="What the speaker offers (X).")
    get: Resources = Field((), description="What the speaker asks for (Y).")
    using: Resources = Field((), description="What the speaker would use with `get` (E_Y).")
    goals: Goals = Field((), description="What the speaker would then achieve (G).")
    you_use: Resources = Field((), description="What the hearer could use with `give` (E_X).")
    your_goals: Goals = Field((), description="What the hearer could then achieve (G′).")

    @property
    def owned(self) -> tuple[str, ...]:
        """What the speaker says that it has."""
        return self.give + self.using

    @property
    def lacked(self) -> tuple[str, ...]:
        """What the speaker says that it lacks; to ask for a thing is to say so (section 5.4)."""
        critique = self.critique
        return self.get + critique.cannot_give + critique.do_not_have if critique else self.get

    @property
    def disowned(self) -> tuple[str, ...]:
        """What the speaker says are not its goals."""
        return self.critique.not_my_goals if self.critique else ()

    def given_by(self, agent: str) -> tuple[str, ...]:
        """What either agent would hand over."""
        return self.give if agent == self.by else self.get

    def parts(self) -> tuple[tuple[str, ...], ...]:
        """Every list in the utterance, always in the same order."""
        critique = self.critique or _NO_CRITIQUE
        return (
            self.give, self.get, self.using, self.goals, self.you_use, self.your_goals,
            critique.cannot_give, critique.do_not_have, critique.not_my_goals,
        )  # fmt: skip

    def written(self) -> dict[str, Any]:
        fields = super().written()
        if self.act == "propose":  # a reader can count on both sides of the exchange
            fields.setdefault("give", [])
            fields.setdefault("get", [])
        return fields


_NO_CRITIQUE = Critique.model_construct()
