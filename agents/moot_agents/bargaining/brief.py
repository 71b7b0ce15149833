"""What one bargaining agent wants, believes, and can say or do."""

from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Annotated

from pydantic import BeforeValidator, Field

import moot_agents
from moot_agents.bargaining.utility import Utility, Worth, Worths, check_worths
from moot_agents.hints import Hint, Vocabulary, scope
from moot_agents.secrets import by_line, idle_secrets
from moot_protocols import Many, Model, Name
from moot_protocols.bargaining import Terms
from moot_protocols.bargaining.moves import Appeal
from moot_protocols.logic import AtomField, Formulas, LiteralField, atom_of, mentions
from moot_protocols.logic.arguments import forward
from moot_protocols.logic.fields import FormulaField
from moot_protocols.view import listing

Secret = Annotated[FormulaField | Name, Field(union_mode="left_to_right")]
"""A formula, or else a value such as `5 years`."""


class Shift(Model):
    """What is added to an agent's figures while it believes something."""

    utility: Worths = Field(default_factory=dict)
    reservation: Worth = 0


class Brief(moot_agents.Brief):
    secret: Annotated[Many[Secret], BeforeValidator(by_line)] = Field(
        (), description="Atoms, deeds and values that no move of this agent may mention."
    )
    utility: Worths = Field(description="For each issue, what each value is worth.")
    reservation: Worth = Field(0, description="What it is worth to leave with no deal.")
    concession: float = Field(
        3, gt=0, le=100, description="Above 1 it concedes early, at 1 evenly, and below 1 late."
    )
    beliefs: Formulas = Field((), description="Premises and rules.")
    when: dict[LiteralField, Shift] = Field(
        default_factory=dict, description="For a claim, what changes while the agent believes it."
    )
    trust: float = Field(0.8, ge=0, le=1, description="How far it trusts the other, at first.")
    deeds: dict[AtomField, Worth] = Field(
        default_factory=dict, description="What a deed, of either agent's, is worth to this one."
    )
    appeals: dict[LiteralField, Appeal] = Field(
        default_factory=dict, description="Claims that it may appeal to, each with its kind."
    )
    rewards: Many[AtomField] = Field((), description="Deeds that it may add to an offer.")
    threats: Many[AtomField] = Field((), description="Deeds that it may threaten.")
    promises: dict[AtomField, AtomField] = Field(
        default_factory=dict, description="Deeds that it may promise, each with one in return."
    )
    questions: Many[LiteralField] = Field((), description="Claims that it asks about.")

    def check(self, name: str, terms: Terms) -> None:
        check_worths(terms.issues, self.utility, "utility")
        for claim, shift in self.when.items():
            check_worths(terms.issues, shift.utility, "when", claim, "utility")

    def hints(self, name: str, terms: Terms, briefs: Mapping[str, "Brief"]) -> Iterator[str]:
        for issue, row in self.utility.items():
            if missing := [value for value in terms.issues[issue] if value not in row]:
                yield f"{name} gives no worth to {issue} = {listing(missing, 'or')}, so it is 0"
        best = Utility(terms.issues, self.utility).best
        if best < self.reservation and not (self.when or self.deeds):
            yield f"no deal reaches {name}'s reservation value: the best is worth {best:g}"
        yield from self._typos(name, terms, briefs)
        own = *self.beliefs, *self.when, *self.questions, *self.appeals, *self.deeds
        deeds = chain.from_iterable(self._deeds_named().values())
        atoms = (atom for formula in chain(own, deeds) for atom in mentions(formula))
        yield from idle_secrets(name, self, chain(atoms, terms.issues, *terms.issues.values()))

    def _typos(self, name: str, terms: Terms, briefs: Mapping[str, "Brief"]) -> Iterator[Hint]:
        partial = terms.other(name) not in briefs
        beliefs = (belief for brief in briefs.values() for belief in brief.beliefs)
        atoms = Vocabulary((atom for belief in beliefs for atom in mentions(belief)), partial)
        for key, claims in (("when", self.when), ("questions", self.questions)):
            for atom, guess in atoms.strays(map(atom_of, claims)):
                text = f'no belief{scope(partial)} mentions "{atom}"{guess}'
                yield Hint(text, "agents", name, key, item=atom)
        derived = Vocabulary(forward(self.beliefs) if self.appeals else ())
        for claim, guess in derived.strays(self.appeals):
            text = f'{name} has no argument for "{claim}"{guess}'
            yield Hint(text, "agents", name, "appeals", item=claim)
        # Without the other's brief, the deeds that this agent values show the right spelling.
        valuer = name if partial else terms.other(name)
        valued = Vocabulary(briefs[valuer].deeds, partial)
        for key, deeds in self._deeds_named().items():
            for deed, guess in valued.strays(deeds):
                text = f'"{deed}" is not among the deeds of {valuer}{guess}'
                yield Hint(text, "agents", name, key, item=deed)

    def _deeds_named(self) -> dict[str, tuple[str, ...]]:
        promises = *self.promises, *self.promises.values()
        return {"rewards": self.rewards, "threats": self.threats, "promises": promises}
