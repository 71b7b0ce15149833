"""The menu of a seat in the browser: targets, acts, questions, and a move to confirm."""

from collections.abc import Mapping
from dataclasses import asdict
from itertools import islice
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from moot.seats.forms.bargaining import BargainingForms
from moot.seats.forms.base import Forms
from moot.seats.forms.deliberation import DeliberationForms
from moot.seats.forms.exchange import ExchangeForms
from moot.seats.forms.purchase import PurchaseForms
from moot.seats.forms.questions import Answers, Part, Question, Unfinished
from moot.seats.guides import guide_for
from moot.seats.turn import Choice, Refused, Turn
from moot.seats.typed import fields_of
from moot_agents import Strategy
from moot_agents.strategy import AnyDialogue
from moot_protocols import Move, View

MAX_CHOICES = 1_000
"""The most choices that a menu lists. Any other move can be typed."""

_FORMS: Mapping[str, type[Forms]] = {
    "deliberation": DeliberationForms,
    "bargaining": BargainingForms,
    "exchange": ExchangeForms,
    "purchase": PurchaseForms,
}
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


class Menu:
    """The moves that are open to a seat. Only the thread that runs its strategy may use it."""

    def __init__(
        self, adviser: Strategy[Any, Any], dialogue: AnyDialogue, advice: Move | None = None
    ) -> None:
        self._turn = Turn(adviser, dialogue)
        self._forms = _FORMS.get(dialogue.protocol.name, Forms)(self._turn)
        self._guide = guide_for(self._turn)
        offered = (v for each in self._guide.choices(advice) for v in self._forms.variants(each))
        self._choices = list(islice(offered, MAX_CHOICES))
        self._parts: dict[int, dict[str, Part]] = {}

    def listed(self) -> dict[str, Any]:
        """The choices, of which the first declines, as JSON data."""
        dialogue, view = self._turn.dialogue, self._turn.view
        targets = sorted({choice.target for choice in self._choices if choice.target})
        acts = dialogue.protocol.acts
        return {
            "choices": list(map(_listed, self._choices)),
            "targets": [(id, view.sentence(id)) for id in reversed(targets)],
            "acts": {act.name: (self._forms.label(act.name), act.meaning) for act in acts},
            "canPass": self._turn.after(dialogue.decline(), lambda after, id: after.is_routine(id)),
            "owed": list(self._guide.owed()),
            "isCut": len(self._choices) == MAX_CHOICES,
        }

    def consider(self, draft: Draft) -> tuple[Move | None, dict[str, Any]]:
        """The move that a draft makes, if it is legal, and what to tell the person."""
        if draft.choice is not None and draft.choice >= len(self._choices):
            return None, {"refusal": "That move is not on offer."}
        parts = {} if draft.choice is None else self._parts_of(draft.choice)
        questions = [question for part in parts.values() for question in part.questions]
        reply: dict[str, Any] = {
            "questions": list(map(asdict, [_LINE] if draft.choice is None else questions))
        }
        try:
            fields = self._fields(draft.choice, draft.answers)
            move = self._turn.move(fields | {"say": draft.say} if draft.say else fields)
        except Unfinished as lack:
            return None, reply | {"unfinished": str(lack)}
        except Exception as refusal:  # whatever a person sends, it must not cost them the turn
            return None, reply | {"refusal": str(refusal)}
        sentence, remarks = self._turn.after(move, _preview)
        return move, reply | {"text": sentence, "remarks": [*self._forms.remarks(move), *remarks]}

    def _parts_of(self, index: int) -> dict[str, Part]:
        if index not in self._parts:
            choice = self._choices[index]
            self._parts[index] = {b.name: self._forms.part(b, choice.fields) for b in choice.blanks}
        return self._parts[index]

    def _fields(self, index: int | None, answers: Answers) -> dict[str, Any]:
        if index is None:
            if not (line := _LINE.one(answers)):
                raise Unfinished("Type the move.")
            return fields_of(line, self._turn.dialogue.protocol, self._forms.formula_fields)
        choice, parts = self._choices[index], self._parts_of(index)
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
    effects = "; ".join(view.remarks())
    remarks = [f"After this move: {effects}."] * bool(effects)
    return view.sentence(id), remarks + ["This ends the dialogue."] * view.dialogue.finished


def _listed(choice: Choice) -> dict[str, Any]:
    return {
        "text": choice.text,
        "act": choice.fields["act"],
        "target": choice.target or 0,
        "hasForm": bool(choice.blanks),
        "isSuggested": choice.is_suggested,
    }
