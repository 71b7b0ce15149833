"""The moves that a model may choose from: as text, as a schema, and read back from its reply."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from moot.seats.briefing import SUGGESTED, Briefing, as_data, described, joined, shortlist
from moot.seats.schemas import Schema, array, record, within_limits
from moot.seats.turn import Blank, Choice, Refused
from moot_protocols import Move

PER_ACT = 6
MAX_OBJECTS_TRIED = 50

FORM = """\
Reply with your whole turn, as one JSON object and nothing else: {"moves": [{"choice": NUMBER}], \
"say": "", "keep_turn": false}. Give each blank of a choice as a key beside "choice"; one with ? \
may be null. A choice may be used several times. say is a remark for all to read, or empty. Your \
turn ends after the moves, unless keep_turn asks to see first what they open."""


class Nonsense(ValueError):
    """A reply in which no move can be found."""


class ModelMenu:
    """The numbered choices for one turn."""

    def __init__(self, briefing: Briefing, advice: Move | None) -> None:
        self._briefing = briefing
        choices = briefing.choices(advice)
        self.choices = shortlist(choices, PER_ACT)
        decline = briefing.turn.dialogue.decline().act
        self.is_forced = len(choices) < 2 and all(c.fields["act"] == decline for c in choices)
        """Whether there is nothing to do but decline."""

    def _blanks(self, choice: Choice) -> list[Blank]:
        return self._briefing.asked(choice.fields["act"], choice.blanks)

    def text(self) -> str:
        lines = []
        for number, choice in enumerate(self.choices):
            blanks = ", ".join(map(self._briefing.sketch, self._blanks(choice)))
            lines.append(f"{number}: {described(choice)}{f' Blanks: {blanks}' if blanks else ''}")
        has_marks = any(choice.is_suggested for choice in self.choices)
        title = f"Your choices. {SUGGESTED}" if has_marks else "Your choices:"
        return joined(as_data(title, lines), FORM)

    def schema(self) -> Schema | None:
        """Choices with the same blanks share a form."""
        forms: dict[str, Schema] = {}
        for number, choice in enumerate(self.choices):
            blanks = {b.name: self._briefing.shapes.strict(b) for b in self._blanks(choice)}
            form = record({"choice": {"type": "integer", "enum": []}} | blanks)
            forms.setdefault(repr(blanks), form)["properties"]["choice"]["enum"].append(number)
        moves = array({"anyOf": list(forms.values())})
        rest = {"say": {"type": "string"}, "keep_turn": {"type": "boolean"}}
        return within_limits(record({"moves": moves} | rest))

    def turn_in(self, reply: str) -> tuple[list[Move], bool]:
        """The moves, and whether to keep the turn. Raises `Nonsense`, or `Refused`."""
        turn = next(filter(None, map(_as_turn, _objects_in(reply))), None)
        if turn is None:
            raise Nonsense('it had no JSON object with a list of "moves"')
        written = list(map(self._fields, turn["moves"]))
        if say := turn.get("say"):
            if not written and (passing := self._briefing.passing()):
                written = [{"act": passing.act}]
            written[:1] = [fields | {"say": say} for fields in written[:1]]
        return self._briefing.moves(written), turn.get("keep_turn") is True

    def _fields(self, given: dict[str, Any]) -> dict[str, Any]:
        if "choice" not in given:
            return given
        if (number := str(given["choice"])) not in map(str, range(len(self.choices))):
            raise Refused(f"The choices run from 0 to {len(self.choices) - 1}.")
        choice = self.choices[int(number)]
        wanted = "say", *(blank.name for blank in choice.blanks)
        return {**choice.fields, **{key: given[key] for key in wanted if key in given}}


def _objects_in(reply: str) -> Iterator[dict[str, Any]]:
    """Without a schema, a model may think aloud first, or put its answer in a code fence."""
    text = reply.rpartition("</think>")[2]
    for start in [found.start() for found in re.finditer(r'\{\s*"', text)][:MAX_OBJECTS_TRIED]:
        with suppress(ValueError, RecursionError):
            yield json.JSONDecoder().raw_decode(text, start)[0]
        if re.match(r'\{\s*"moves"', text[start:]):
            return  # one move out of a broken turn is not what the model meant


def _as_turn(data: dict[str, Any]) -> dict[str, Any] | None:
    """A lone move counts as a turn."""
    if "choice" in data or "act" in data:
        return {"moves": [data]}
    moves = data.get("moves")
    return data if isinstance(moves, list) and all(isinstance(m, dict) for m in moves) else None
