"""What one bargaining agent wants, believes, and can say or do."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, filterfalse
from typing import Annotated

from pydantic import BeforeValidator, Field, ValidatorFunctionWrapHandler, WrapValidator

from moot_agents.bargaining.utility import Utility, Worth, Worths, check_worths
from moot_agents.bargaining.wishes import Wishes, check_expression
from moot_agents.hints import Hint, Vocabulary, scope
from moot_agents.knowledge.believer import BelieverBrief, try_out
from moot_agents.knowledge.hints import KnowledgeHints
from moot_agents.knowledge.secrets import by_line, idle_secrets
from moot_protocols import Many, Model, Name
from moot_protocols.bargaining import Range, Terms
from moot_protocols.bargaining.moves import Appeal
from moot_protocols.bargaining.ranges import Value
from moot_protocols.logic import AtomField, LiteralField, Rule, Theory, atom_of, mentions
from moot_protocols.logic.arguments import forward
from moot_protocols.logic.expressions import ExpressionError, read_expression
from moot_protocols.logic.fields import ExpressionText, FormulaField
from moot_protocols.logic.grounding import ignore
from moot_protocols.logic.knowledge import signature_of
from moot_protocols.model import Misplaced
from moot_protocols.prose import listing
from moot_protocols.values import time_term


def _time_as_written(value: object, read: ValidatorFunctionWrapHandler) -> object:
    return value if isinstance(value, str) and time_term(value) else read(value)


Secret = Annotated[
    FormulaField | Value, Field(union_mode="left_to_right"), WrapValidator(_time_as_written)
]
"""A formula, or else a value such as `5 years`."""


class Shift(Model):
    """What is added to an agent's figures while it believes something."""

    utility: Worths = Field(default_factory=dict)
    worth: ExpressionText | None = None
    reservation: Worth = 0


class Brief(BelieverBrief):
    """One party's private section of a scenario."""

    secret: Annotated[Many[Secret], BeforeValidator(by_line)] = Field(
        (), description="Atoms, deeds and values that no move of this agent may mention."
    )
    utility: Worths = Field(
        default_factory=dict, description="For each issue, what each value or point is worth."
    )
    worth: ExpressionText | None = Field(
        None, description="An amount over the issues and `constants`, which is added to `utility`."
    )
    requires: dict[Name, ExpressionText] = Field(
        default_factory=dict, description="Named conditions, each of which a deal must meet."
    )
    constants: dict[Name, Value] = Field(
        default_factory=dict, description="Its own figures, by the names that its expressions use."
    )
    reservation: Worth = Field(0, description="What it is worth to leave with no deal.")
    discount: float = Field(
        1, gt=0, le=1, description="The share of a deal's gain that is left after each round."
    )
    concession: float | None = Field(
        None,
        gt=0,
        le=100,
        description="Concede by the clock alone: above 1 early, at 1 evenly, and below 1 late.",
    )
    when: dict[LiteralField, Shift] = Field(
        default_factory=dict, description="For a claim, what changes while the agent believes it."
    )
    deeds: dict[AtomField, Worth] = Field(
        default_factory=dict, description="What a deed, of any party's, is worth to this one."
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

    def valuation(self, terms: Terms, believed: Iterable[str] = ()) -> Utility:
        """What proposals are worth to the agent while it believes these claims under `when`."""
        parts: list[Brief | Shift] = [self, *map(self.when.__getitem__, believed)]
        amounts = [read_expression(part.worth) for part in parts if part.worth]
        requires = {name: read_expression(text) for name, text in self.requires.items()}
        wishes = Wishes(terms.issues, amounts, requires, self.constants)
        tables = (part.utility for part in parts)
        return Utility(terms.issues, *tables, wishes=wishes if amounts or requires else None)

    def check(self, name: str, terms: Terms) -> None:
        super().check(name, terms)
        if not self.model_fields_set & {"utility", "worth"}:
            raise ValueError('"utility" is missing; give that, or "worth", or both')
        for constant in self.constants.keys() & terms.issues:
            raise Misplaced(f"{constant} is an issue, so it is no constant", "constants", constant)
        parts: dict[tuple[str, ...], Brief | Shift] = {(): self}
        parts |= {("when", claim): shift for claim, shift in self.when.items()}
        for path, part in parts.items():
            check_worths(terms.issues, part.utility, *path, "utility")
            self._check_expression(terms, part.worth, False, *path, "worth")
        for label, text in self.requires.items():
            self._check_expression(terms, text, True, "requires", label)
        if self.worth or self.requires:
            self._check_possible(terms)

    def _check_expression(self, terms: Terms, text: str | None, is_test: bool, *path: str) -> None:
        try:
            if text:
                check_expression(read_expression(text), terms.issues, self.constants, is_test)
        except ExpressionError as error:
            raise Misplaced(str(error), *path) from None

    def _check_possible(self, terms: Terms) -> None:
        def is_met(labels: Iterable[str]) -> bool:
            requires = {label: self.requires[label] for label in labels}
            utility = self.model_copy(update={"requires": requires}).valuation(terms)
            return not utility.unmet(utility.ideal)

        if is_met(labels := list(self.requires)):
            return
        for label in self.requires:  # leaves only those that are needed for the clash
            if not is_met(rest := [other for other in labels if other != label]):
                labels = rest
        if not labels:
            raise Misplaced(f'"{self.worth}" gives no amount for any proposal', "worth")
        named = listing(f'"{label}"' for label in labels)
        cause = (
            f"no proposal meets {named} together" if labels[1:] else f"no proposal meets {named}"
        )
        raise Misplaced(cause, "requires", labels[0])

    @classmethod
    def check_together(cls, terms: Terms, briefs: Mapping[str, "Brief"]) -> None:
        claims = (
            c for brief in briefs.values() for c in (*brief.when, *brief.appeals, *brief.questions)
        )
        try_out(briefs, (), claims)

    def hints(self, name: str, terms: Terms, briefs: Mapping[str, "Brief"]) -> Iterator[str]:
        listed = {i: values for i, values in terms.issues.items() if not isinstance(values, Range)}
        for issue, row in self.utility.items():
            # Where an issue is who gets a thing, a party need only value its own having it.
            values = [v for v in listed.get(issue, ()) if name not in row or v not in terms.agents]
            if missing := [value for value in values if value not in row]:
                yield f"{name} gives no worth to {issue} = {listing(missing, 'or')}, so it is 0"
        if self.discount < 0.5:
            kept, meant = f"{self.discount * 100:g}%", f"{1 - self.discount:g}"
            text = f"{name} keeps {kept} of its gain each round; to lose that much, write {meant}"
            yield Hint(text, "agents", name, "discount")
        best = self.valuation(terms).best
        if best < self.reservation and not (self.when or self.deeds):
            yield f"no deal reaches {name}'s reservation value: the best is worth {best:g}"
        yield from self._typos(name, terms, briefs)
        if name == next(iter(briefs)):  # once for all parties, since it reads every brief
            yield from KnowledgeHints(briefs, (), (), len(briefs) < len(terms.agents))
        own = *self.beliefs, *self.when, *self.questions, *self.appeals, *self.deeds
        deeds = chain.from_iterable(self._deeds_named().values())
        atoms = (atom for formula in chain(own, deeds) for atom in mentions(formula))
        spans = terms.ranges.values()
        in_range = (s for s in self.secret_atoms if any(not span.misfit(s) for span in spans))
        yield from idle_secrets(
            name, self, chain(atoms, self.table_words(), terms.issues, *listed.values(), in_range)
        )

    def _typos(self, name: str, terms: Terms, briefs: Mapping[str, "Brief"]) -> Iterator[Hint]:
        partial = any(agent not in briefs for agent in terms.agents)
        beliefs = (belief for brief in briefs.values() for belief in brief.beliefs)
        atoms = Vocabulary((atom for belief in beliefs for atom in mentions(belief)), partial)
        rules = (b for brief in briefs.values() for b in brief.beliefs if isinstance(b, Rule))
        general = {signature_of(rule) for rule in rules if rule.is_general}
        general |= {(c, 2) for brief in briefs.values() for t in brief.tables for c in t.columns}
        for key, claims in (("when", self.when), ("questions", self.questions)):
            ground = (atom_of(claim) for claim in claims if signature_of(claim) not in general)
            for atom, guess in atoms.strays(ground):
                text = f'no belief{scope(partial)} mentions "{atom}"{guess}'
                yield Hint(text, "agents", name, key, item=atom)
        theory = Theory(self.beliefs, tables=self.tables, on_error=ignore)
        derived = Vocabulary(forward(self.beliefs) if self.appeals else ())
        for claim, guess in derived.strays(filterfalse(theory.has_argument, self.appeals)):
            text = f'{name} has no argument for "{claim}"{guess}'
            yield Hint(text, "agents", name, "appeals", item=claim)
        # Without the others' briefs, the deeds that this agent values show the right spelling.
        valuers = [name] if partial else terms.others(name)
        valued = Vocabulary((deed for valuer in valuers for deed in briefs[valuer].deeds), partial)
        valuing = listing(valuers, "or")
        for key, deeds in self._deeds_named().items():
            for deed, guess in valued.strays(deeds):
                text = f'"{deed}" is not among the deeds of {valuing}{guess}'
                yield Hint(text, "agents", name, key, item=deed)

    def _deeds_named(self) -> dict[str, tuple[str, ...]]:
        promises = *self.promises, *self.promises.values()
        return {"rewards": self.rewards, "threats": self.threats, "promises": promises}
