"""A person's menu, in the browser or at the terminal: acts, questions, and a move to confirm."""

from collections.abc import Callable
from dataclasses import asdict
from itertools import islice
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from moot import plugins
from moot.seats.forms.base import Forms
from moot.seats.forms.questions import Answers, Part, Question, Unfinished
from moot.seats.guides import guide_for
from moot.seats.turn import Choice, Refused, SeatTurn
from moot.seats.typed import fields_of, text_field
from moot_protocols import Move, View
from moot_protocols.model import did_you_mean

MAX_CHOICES = 1_000
"""The most choices that a menu lists. Any other move can be typed."""

T = TypeVar("T")

_LINE = Question(
    "line", "Your move", "text", hint="An act and its fields, as in `moot play`: propose pub"
)


class Draft(BaseModel):
    """A move as far as a person has filled it in."""

    model_config = ConfigDict(extra="forbid", strict=True)

    ticket: int
    """The number of the menu that the person was looking at."""
    choice: Annotated[int, Field(ge=0)] | None
    """An index into the menu's choices; None for a move that is typed whole."""
    answers: dict[str, list[str]] = {}
    say: str = ""
    is_final: bool = False
    """Whether to make the move, and not only to see how it would read."""
    ends_turn: bool = False
    """Whether to pass after the move."""
    stays_passed: bool = False
    """Whether then to go on passing, until something new is said."""


def forms_for(turn: SeatTurn) -> Forms:
    """The forms that are registered for the protocol, or else those that its acts declare."""
    forms: type[Forms] = next(iter(plugins.registered("forms", turn.dialogue.protocol.name)), Forms)
    return forms(turn)


class Menu:
    """The moves that are open to a seat. Only the thread that runs its strategy may use it."""

    def __init__(self, turn: SeatTurn, advice: Move | None = None) -> None:
        self.turn, self.forms, guide = turn, forms_for(turn), guide_for(turn)
        self.owed = list(guide.owed())
        choices = guide.choices(advice, self.forms.unlisted_acts())
        offered = (v for each in choices for v in self.forms.variants(each))
        self.choices = list(islice(offered, MAX_CHOICES))
        """The first of these declines."""
        self.can_pass = self.choices[0].is_routine
        self._parts: dict[int, dict[str, Part]] = {}

    def acts(self) -> dict[str, bool]:
        """Each act on offer, in the order to show them, with whether it is folded away."""
        offered = {choice.fields["act"] for choice in self.choices[self.can_pass :]}
        leading = list(self.forms.leading_acts())
        acts = (*leading, *self.turn.dialogue.protocol.act_named)
        return {act: act not in leading for act in acts if act in offered}

    def usual_acts(self) -> list[str]:
        """The acts on offer that are not folded away, and the one that declines."""
        usual = (act for act, is_folded in self.acts().items() if not is_folded)
        return list(dict.fromkeys((*usual, self.choices[0].fields["act"])))

    def described(self, choice: Choice) -> str:
        """What tells a choice from the others of its act."""
        if not (choice.target and choice.blanks):
            return choice.text
        target = f"{choice.target}. {self.turn.view.sentence(choice.target)}"
        return f"{choice.text}, in reply to {target}" if choice.text else target

    def listed(self) -> dict[str, Any]:
        """The menu as JSON data."""
        protocol, label = self.turn.dialogue.protocol, self.forms.label
        return {
            "choices": [
                {
                    "text": self.described(choice),
                    "act": choice.fields["act"],
                    "target": choice.target or 0,
                    "hasForm": bool(choice.blanks),
                    "hasText": bool(text_field(protocol.act_named[choice.fields["act"]])),
                    "isSuggested": choice.is_suggested,
                    "isAwaited": self.forms.is_awaited(choice),
                }
                for choice in self.choices
            ],
            "acts": [
                {"name": act, "label": label(act), "isFolded": is_folded}
                for act, is_folded in self.acts().items()
            ],
            "canPass": self.can_pass,
            "passLabel": label(self.choices[0].fields["act"]),
            "outcome": self.turn.view.headline(),
            "isCut": len(self.choices) == MAX_CHOICES,
            "owed": self.owed,
            "ending": self.ending(self.turn.dialogue.decline()),
        }

    def ending(self, move: Move) -> list[str]:
        """What a person should know before they end their turn with this move."""
        if not self.can_pass:
            return []
        return self._after_turn(move, lambda view, id: list(self.forms.after_passing(view)))

    def passed_on(self, move: Move, is_wanted: bool) -> object:
        """If the seat stays passed after ending its turn with this move, the news until then."""

        def read(view: View[Any], id: int) -> object:
            return self.forms.news(view) if is_wanted or self.forms.stays_passed(view) else None

        return self._after_turn(move, read)

    def _after_turn(self, move: Move, read: Callable[[View[Any], int], T]) -> T:
        def passing(view: View[Any], id: int) -> T:
            if view.dialogue.turn == self.turn.name and move.act != self.choices[0].fields["act"]:
                view.dialogue.add(view.dialogue.decline())
            return read(view, id)

        return self.turn.after(move, passing)

    def consider(self, draft: Draft) -> tuple[Move | None, dict[str, Any]]:
        """The move that a draft makes, if it is legal, and what to tell the person."""
        if draft.choice is not None and draft.choice >= len(self.choices):
            return None, {"refusal": "That move is not on offer."}
        parts = {} if draft.choice is None else self._parts_of(draft.choice)
        questions = [question for part in parts.values() for question in part.questions]
        reply: dict[str, Any] = {
            "questions": list(map(asdict, [_LINE] if draft.choice is None else questions))
        }
        try:
            if draft.choice is None:
                fields = self._typed_whole(draft.answers)
            else:
                fields = filled(self.choices[draft.choice], parts, draft.answers)
            move = self.move(fields, draft.say)
        except Unfinished as lack:
            return None, reply | {"unfinished": str(lack)}
        except Exception as refusal:  # whatever a person sends, it must not cost them the turn
            return None, reply | {"refusal": str(refusal)}
        sentence, remarks = self.turn.after(move, _preview)
        remarks = [*self.forms.remarks(move), *remarks]
        return move, reply | {"text": sentence, "remarks": remarks, "ending": self.ending(move)}

    def move(self, fields: dict[str, Any], say: str = "") -> Move:
        return self.turn.move(self.forms.as_meant(fields) | ({"say": say} if say else {}))

    def _parts_of(self, index: int) -> dict[str, Part]:
        if index not in self._parts:
            self._parts[index] = self.forms.parts(self.choices[index])
        return self._parts[index]

    def typed(self, line: str) -> dict[str, Any]:
        """The fields in a typed line. A reply with no `to` is to the one move that awaits it."""
        protocol, line = self.turn.dialogue.protocol, self.forms.spelled_out(line)
        if (word := line.strip().partition(" ")[0]).lower() not in protocol.act_named:
            acts, hint = ", ".join(self.usual_acts()), did_you_mean(word, protocol.act_named)
            raise ValueError(
                f'A move starts with one of: {acts}. "{word}" is none of them{hint or "."}'
            )
        fields = fields_of(line, protocol, self.forms.read_field)
        ways = [c for c in self.choices if c.blanks and c.fields["act"] == fields["act"]]
        ways = list(filter(self.forms.is_awaited, ways)) or ways
        if "to" not in fields and len(ways) == 1 and "to" in ways[0].fields:
            fields["to"] = ways[0].fields["to"]
        return fields

    def _typed_whole(self, answers: Answers) -> dict[str, Any]:
        if not (line := _LINE.one(answers)):
            raise Unfinished("Type the move.")
        return self.typed(line)


def filled(choice: Choice, parts: dict[str, Part], answers: Answers) -> dict[str, Any]:
    """The fields of a choice, with its blanks filled in from the answers to their questions."""
    fields = dict(choice.fields)
    for blank in choice.blanks:
        questions, read = parts[blank.name]
        if (value := read(answers)) or value == 0:
            fields[blank.name] = value
        elif not blank.is_optional:
            if not questions:
                raise Refused("You have nothing to make this move with yet.")
            raise Unfinished(f"Still to fill in: {questions[0].label}.")
    return fields


def _preview(view: View[Any], id: int) -> tuple[str, list[str]]:
    """The latest move's sentence, and remarks on what it changed."""
    remarks = []
    if effects := "; ".join(view.remarks()):
        remarks.append(f"After this move: {effects}.")
    if view.dialogue.finished:
        remarks.append(f"This ends the dialogue. Outcome: {view.headline()}.")
    return view.sentence(id), remarks
