"""What one deliberating agent knows and wants."""

from collections.abc import Iterator, Mapping
from typing import Literal

from pydantic import Field

import moot_agents
from moot_protocols import Many
from moot_protocols.deliberation import Terms
from moot_protocols.deliberation.syllogism import is_practical
from moot_protocols.logic import AtomField, Formulas, LiteralField, atom_of, mentions
from moot_protocols.model import Misplaced, did_you_mean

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
        formulas = [*terms.agreed, *(f for brief in briefs.values() for f in brief.beliefs)]
        known = {atom for formula in formulas for atom in mentions(formula)}
        named = {
            "goal": list(self.goals),
            "option": list(self.options),
            "secret": sorted(self.secret_atoms.difference(self.options)),
        }
        if name == terms.agents[0]:  # the public terms need checking only once
            named["goal"].append(terms.goal)
            named["ranked formula"] = [item for chain in terms.settings.order for item in chain]
        for kind, literals in named.items():
            for atom in dict.fromkeys(map(atom_of, literals)):
                if atom not in known:
                    guess = did_you_mean(atom, sorted(known))
                    yield f'no belief mentions the {kind} "{atom}"{guess}'
