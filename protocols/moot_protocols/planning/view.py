"""A planning dialogue in words: what each act shows, and what the plan came to."""

from collections.abc import Iterable, Iterator
from typing import Self

import moot_protocols
from moot_protocols.logic import Literal
from moot_protocols.logic.formulas import Formula
from moot_protocols.logic.knowledge import pattern_of, signature_of
from moot_protocols.planning.dialogue import Dialogue
from moot_protocols.planning.overview import overview
from moot_protocols.planning.phrases import DOES, IS_FALSE, IS_TRUE
from moot_protocols.planning.terms import Terms
from moot_protocols.prose import listing
from moot_protocols.view import Block
from moot_protocols.words import PlainWords


class PlanWords(PlainWords):
    """Plain words in which an act is a name, as in "go (park)", and is not read as a statement."""

    def __init__(self, terms: Terms) -> None:
        super().__init__(terms.words, terms.agents)
        self._terms = terms

    def clause(self, formula: Formula) -> str:
        terms = self._terms
        if formula.startswith(DOES):
            act = formula.removeprefix(DOES)
            has_verb = self._has_words(f"do({act})")
            return super().clause(f"do({act})") if has_verb else DOES + self.clause(act)
        for truth, sign in ((IS_TRUE, ""), (IS_FALSE, "~")):
            if (fact := formula.removesuffix(truth)) != formula:
                has_words = self._has_words(fact)
                return super().clause(sign + fact) if has_words else self.quoted(fact) + truth
        is_act = formula in terms.rules or formula.partition("(")[0] in terms.rules
        if not is_act or formula in terms.facts or self._has_words(formula):
            return super().clause(formula)
        return self.name(formula)

    def _has_words(self, literal: Literal) -> bool:
        patterns = map(pattern_of, self._patterns.get(signature_of(literal), ()))
        return literal in self._terms.words or any(p.match(literal) is not None for p in patterns)


class View(moot_protocols.View[Dialogue]):
    """The wording of a planning dialogue."""

    def plain(self) -> Self:
        view = type(self)(self.dialogue)
        view.words = PlanWords(self.dialogue.terms)
        return view

    def topic(self) -> str:
        terms = self.dialogue.terms
        return f"{listing(terms.agents)} work out how to carry out {self.words.clause(terms.plan)}."

    def _listing(self, literals: Iterable[Literal]) -> str:
        return listing(map(self.words.clause, literals))

    def remarks(self) -> Iterator[str]:
        dialogue = self.dialogue
        if dialogue.moves[-1].act != "do":
            return
        (before, step), facts = dialogue.history[-1], dialogue.game.facts
        shown, changed = (
            facts.literals(claim for claim in claims if not before.shows(claim))
            for claims in (step.needs, step.effects)
        )
        if shown:
            yield f"this shows {self._listing(shown)}"
        # A physical precondition is among the effects, since it changes the partner's belief.
        if changed := [literal for literal in changed if literal not in facts.literals(step.needs)]:
            yield f"this brings about {self._listing(changed)}"

    def headline(self) -> str:
        return ", ".join(map(self.words.clause, self.dialogue.outcome() or ())) or "no plan"

    def overview(self) -> Iterator[Block]:
        return overview(self.dialogue, self.words)
