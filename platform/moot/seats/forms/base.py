"""Forms that serve any protocol, by having each field typed. A subclass offers things to pick."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice
from typing import Any, ClassVar

from moot.seats.forms.questions import MAX_ITEMS, Answers, Item, Part, Question
from moot.seats.guides import guide_for
from moot.seats.turn import Blank, Choice, Turn
from moot.seats.typed import value_of
from moot_protocols import Move
from moot_protocols.logic import Formula, FormulaError, Rule, negate, parse
from moot_protocols.logic.values import text_term

_SIGNS = ("=>", "->", "~", "_", "(")


class Forms:
    """Asks for the blanks in the moves that are open in one turn."""

    LABELS: ClassVar[Mapping[str, str]] = {}
    """What each act is called on its button."""

    def __init__(self, turn: Turn) -> None:
        self.turn, self.adviser, self.words = turn, turn.adviser, turn.view.words
        self.dialogue: Any = turn.dialogue
        self.terms, self.brief = turn.adviser.terms, turn.adviser.brief
        self.formula_fields = guide_for(turn).FORMULA_FIELDS

    def label(self, act: str) -> str:
        return self.LABELS.get(act) or act.replace("-", " ").capitalize()

    def variants(self, choice: Choice) -> Iterator[Choice]:
        """A choice as a person is offered it: as it is, as several, or not at all.

        A choice with blanks loses its text, since the act's button says as much.
        """
        yield replace(choice, text="") if choice.blanks else choice

    def part(self, blank: Blank, fields: Mapping[str, Any]) -> Part:
        """The questions for one blank of a move that has these fields already."""
        label = blank.name.replace("_", " ").capitalize() + " (optional)" * blank.is_optional
        question = Question(blank.name, label, "text", hint=blank.description)
        is_formula = blank.name in self.formula_fields
        return Part([question], lambda answers: value_of(question.one(answers), is_formula))

    def remarks(self, move: Move) -> Iterator[str]:
        """What the seat should know before it makes a move."""
        return iter(())

    # For the subclasses

    @cached_property
    def beliefs(self) -> list[Formula]:
        """The beliefs that the seat may say: the facts, the rules, and what its tables say."""
        held = sorted(self.adviser.beliefs(), key=lambda belief: isinstance(belief, Rule))
        rows = islice(chain.from_iterable(getattr(self.brief, "tables", ())), MAX_ITEMS)
        return list(filter(self.brief.is_public, chain(held, rows)))

    def picked_or_typed(
        self, key: str, label: str, items: Sequence[Item], several: bool = False
    ) -> Part:
        """A list of formulas, or one, from those shown or in the person's own words."""
        picked = Question(key, label, "many" if several else "one", items)
        other = "And, in your own words (optional)" if several else "Or, in your own words"
        typed = Question(f"{key} typed", other if items else label, "text")

        def read(answers: Answers) -> list[Formula] | Formula | None:
            given = [*map(self._meant, typed.all(answers)), *map(parse, picked.all(answers))]
            return list(dict.fromkeys(given)) if several else next(iter(given), None)

        return Part([picked, typed] if items else [typed], read)

    def _meant(self, text: str) -> Formula:
        """The formula whose words these are; else the formula typed; else a quoted sentence."""
        if known := self._by_words.get(_key(text)):
            return known
        try:
            return parse(text) if any(sign in text for sign in _SIGNS) else text_term(text)
        except FormulaError:
            if "=>" in text:
                raise
            return text_term(text)

    @cached_property
    def _by_words(self) -> dict[str, Formula]:
        known = [f for f in self.vocabulary() if not isinstance(f, Rule) and "?" not in f]
        clause: Callable[[str], str] = self.words.clause
        return {_key(clause(literal)): literal for literal in (*map(negate, known), *known)}

    def vocabulary(self) -> Iterable[Formula]:
        """The formulas that a person can enter by typing their plain words."""
        return (*self.terms.words, *self.beliefs)


def _key(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip(".!")
