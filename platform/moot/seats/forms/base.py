"""The forms of any protocol, made from the label and the kinds of field that each act declares.

A subclass adds what only the seat's brief can give. Register one under the entry point group
`moot.forms`, with the protocol's name.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice
from typing import Any

from moot.seats.forms.asking import Asker, Spellings
from moot.seats.forms.questions import MAX_ITEMS, OMITTED, Part, Question
from moot.seats.turn import Blank, Choice, SeatTurn
from moot.seats.typed import read_field, value_of
from moot_protocols import FieldKind, Move, View
from moot_protocols.logic import Formula, Rule


class Forms:
    """Offers a person the moves that are open in one turn, and asks for their blanks."""

    def __init__(self, turn: SeatTurn) -> None:
        self.turn, self.adviser, self.words = turn, turn.adviser, turn.view.words
        self.dialogue: Any = turn.dialogue
        self.terms, self.brief = turn.adviser.terms, turn.adviser.brief

    # What is offered

    def label(self, act: str) -> str:
        declared: str = self.dialogue.protocol.act_named[act].label
        return declared or act.replace("-", " ").capitalize()

    def leading_acts(self) -> Iterable[str]:
        """The acts that are of use to this seat, in the order to show them. The rest are folded."""
        return list(self.dialogue.protocol.act_named)

    def unlisted_acts(self) -> Collection[str]:
        """The acts that are offered only when suggested, though they can be typed."""
        return ()

    def variants(self, choice: Choice) -> Iterator[Choice]:
        """A choice as a person is offered it: as it is, as several, or not at all.

        A choice with blanks has only its fixed fields as its text, since the label says the rest.
        """
        if not choice.blanks:
            yield choice
            return
        kinds = self.dialogue.protocol.act_named[choice.fields["act"]].kinds
        fixed = (
            f"{kind.label}: {self.words.name(choice.fields[name])}"
            for name, kind in kinds.items()
            if (kind.value, kind.shape) == ("name", "one") and name in choice.fields
        )
        yield replace(choice, text="; ".join(fixed))

    def is_awaited(self, choice: Choice) -> bool:
        """Whether a choice answers a question that is still open, so that its form is shown."""
        return False

    # What is asked

    def parts(self, choice: Choice) -> dict[str, Part]:
        return {blank.name: self.part(blank, choice.fields) for blank in choice.blanks}

    def part(self, blank: Blank, fields: Mapping[str, Any]) -> Part:
        """The questions for one blank of a move that has these fields already."""
        act = self.dialogue.protocol.act_named[fields["act"]]
        if kind := blank.kind or act.kinds.get(blank.name):
            if blank.items:
                kind = replace(kind, items=lambda dialogue: blank.items)
            elif (own := self.own_items(act.name, blank.name)) is not None:
                kind = replace(kind, items=lambda dialogue: own, is_open=True)
            start = blank.items[0] if len(blank.items) == 1 else ""  # there is nothing to choose
            return self.asker.part(blank.name, kind, blank.is_optional, start)
        if blank.is_optional and act.kinds:  # it is for programs to fill in
            return OMITTED
        label = self.asker.label(blank.name, "", blank.is_optional)
        question = Question(blank.name, label, "text", hint=blank.description)
        return Part([question], lambda answers: value_of(question.one(answers)))

    def own_items(self, act: str, field: str) -> Iterable[str] | None:
        """The values that the seat's brief suggests for a field, none of them a secret."""
        return None

    @cached_property
    def asker(self) -> Asker:
        return Asker(self.turn.view, self.words, self.vocabulary)

    def vocabulary(self) -> Iterable[Formula]:
        """The formulas and names that a person can enter by typing their plain words."""
        return (*self.terms.words, *self.beliefs)

    @cached_property
    def beliefs(self) -> list[Formula]:
        """The beliefs that the seat may say: the facts, the rules, and what its tables say."""
        own = (b for b in self.adviser.beliefs() if b not in self.adviser.hearsay.unsaid)
        held = sorted(own, key=lambda belief: isinstance(belief, Rule))
        rows = islice(chain.from_iterable(getattr(self.brief, "tables", ())), MAX_ITEMS)
        return list(filter(self.brief.is_public, chain(held, rows)))

    def as_meant(self, fields: dict[str, Any]) -> dict[str, Any]:
        """The move that a person means by these fields; raises `Refused` if there is none."""
        return fields

    # What is typed as a line

    def usage(self, act: str) -> str:
        """How an act is typed, and what it means."""
        declared = self.dialogue.protocol.act_named[act]
        fields = (f"{field}: ..." for field in (*declared.fields, *declared.optional))
        return f"{' '.join((act, *fields))}  ({declared.meaning})"

    def spelled_out(self, line: str) -> str:
        """A line in everyday words, as an act and its fields. Any other line stays as it is."""
        return line

    def read_field(self, text: str, kind: FieldKind | None) -> Any:
        """A typed field. Names that are on offer may be in any capitals, with commas between."""
        if kind and kind.items and kind.value == "name":
            offered = Spellings((self.words.name(item), item) for item in kind.items(self.dialogue))
            if name := offered.get(text):
                return name
            if kind.shape != "one" and (names := offered.listed_in(text, "[;,>]")):
                return names
        return read_field(text, kind)

    # What the seat is told

    def remarks(self, move: Move) -> Iterator[str]:
        """What the seat should know before it makes a move."""
        return iter(())

    def after_passing(self, view: View[Any]) -> Iterator[str]:
        """What the seat should know before it passes, given a view of a copy in which it has."""
        dialogue = view.dialogue
        if dialogue.turn is None:
            yield f"Ending your turn ends the dialogue. Outcome: {view.headline()}."
            return
        stays_passed = self.stays_passed(view)
        while dialogue.turn not in (None, self.turn.name):
            dialogue.add(dialogue.decline())
        if stays_passed or dialogue.turn is None:
            yield f"This may be your last turn. As things stand, the outcome is: {view.headline()}."

    def stays_passed(self, view: View[Any]) -> bool:
        """Whether the seat has had its say, so that after a pass only news is worth its time."""
        return False

    def news(self, view: View[Any]) -> object:
        """Something that changes whenever a seat that has passed should be asked again."""
        return sum(map(view.dialogue.is_news, view.dialogue.moves)), view.headline()
