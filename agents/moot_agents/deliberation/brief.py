"""What one deliberating agent knows and wants."""

from collections.abc import Iterator, Mapping
from typing import Literal

from pydantic import Field

import moot_agents
from moot_agents.deliberation.hints import Survey
from moot_agents.secrets import idle_secrets
from moot_protocols import Many
from moot_protocols.deliberation import Terms
from moot_protocols.deliberation.syllogism import is_practical
from moot_protocols.logic import AtomField, Formulas, LiteralField, mentions
from moot_protocols.model import Misplaced

Attitude = Literal["credulous", "cautious", "sceptical"]


class Brief(moot_agents.Brief):
    options: Many[AtomField] = Field((), description="What the agent may propose.")
    goals: dict[LiteralField, float] = Field(
        default_factory=dict, description="The utility of each goal; negative to avoid it."
    )
    beliefs: Formulas = Field((), description="Premises and rules.")
    attitude: Attitude = Field("cautious", description="How readily it adopts what it hears.")

    def check(self, name: str, terms: Terms) -> None:
        for formula in filter(is_practical, self.beliefs):
            raise Misplaced(
                f'"{formula}" says what to do, which only the practical syllogism may; '
                f'say what the option leads to, as in "option => {terms.goal}"',
                "beliefs",
            )

    def hints(self, name: str, terms: Terms, briefs: Mapping[str, "Brief"]) -> Iterator[str]:
        own = *self.beliefs, *self.options, *self.goals, *terms.agreed, terms.goal
        yield from idle_secrets(name, self, (atom for formula in own for atom in mentions(formula)))
        if name == next(iter(briefs)):  # once for all agents, since it reads every brief
            yield from Survey(terms, briefs).hints()
