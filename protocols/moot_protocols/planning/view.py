"""A planning dialogue in words: its moves, the public record, and the account."""

from collections.abc import Iterable, Iterator
from typing import Self

import moot_protocols
from moot_protocols import Panel, Table
from moot_protocols.logic import Literal
from moot_protocols.logic.formulas import Formula
from moot_protocols.logic.knowledge import pattern_of, signature_of
from moot_protocols.planning.dialogue import Dialogue, amount
from moot_protocols.planning.terms import Terms
from moot_protocols.view import listing
from moot_protocols.words import PlainWords


class PlanWords(PlainWords):
    """Plain words in which an act is a name, as in "go (park)", and is not read as a statement."""

    def __init__(self, terms: Terms) -> None:
        super().__init__(terms.words, terms.agents)
        self._terms = terms

    def clause(self, formula: Formula) -> str:
        terms = self._terms
        is_act = formula in terms.rules or formula.partition("(")[0] in terms.rules
        if not is_act or formula in terms.facts:
            return super().clause(formula)
        patterns = map(pattern_of, self._patterns.get(signature_of(formula), ()))
        has_words = any(pattern.match(formula) is not None for pattern in patterns)
        return super().clause(formula) if has_words else self.name(formula)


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

    def panels(self) -> Iterator[Panel]:
        dialogue, clause = self.dialogue, self.words.clause
        rows = []
        for id, (_, step) in enumerate(dialogue.history, 1):
            if step.cost:
                content = ", ".join(map(clause, [step.about] if step.about else step.facts))
                item, cost = f"{step.act} {content}".rstrip(), str(amount(-step.cost))
                rows.append((str(id), dialogue.terms.agents[step.by], item, cost))
        for act, when, earned in dialogue.earnings():
            given = f", given {self._listing(dialogue.game.facts.literals(when))}" if when else ""
            rows.append(("", "", f"reward for {clause(act)}{given}", str(amount(earned))))
        rows.append(("", "", "net", str(dialogue.summary()["utility"])))
        yield Table("Account", ("Move", "Agent", "Item", "Utility"), rows)

    def headline(self) -> str:
        return ", ".join(map(self.words.clause, self.dialogue.outcome() or ())) or "no plan"

    def explanation(self) -> Iterator[str]:
        summary = self.dialogue.summary()
        talk = ", and the talk costs {talk_cost}" if summary["talk_cost"] else ""
        account = "The plan earns {reward} and costs {plan_cost}" + talk
        yield (account + ": a net utility of {utility}.").format(**summary)
        if self.dialogue.finished and not summary["complete"]:
            yield f"{self.words.clause(self.dialogue.terms.plan)} was left incomplete."
        if undisclosed := summary["undisclosed"]:
            yield f"Not disclosed, so counted at the worst: {self._listing(undisclosed)}."
        if any(step.cost for _, step in self.dialogue.history):
            yield (
                "Whether an act was worth its cost turns on private beliefs. The notes of a run, "
                "or a report with --private, show what each agent expected of each act it weighed."
            )
