"""The moves that a model may choose from: as text, as a schema, and read back from its reply."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from moot.seats.briefing import SUGGESTED, Briefing, as_data, described, joined, shortlist
from moot.seats.guides import TEXT, Schema, record
from moot.seats.turn import Blank, Choice, Refused
from moot_protocols import Move

PER_ACT = 6
MAX_OBJECTS_TRIED = 50

FORM = """\
Reply with one JSON object and nothing else: {"move": {"choice": NUMBER}, "say": ""}. For a choice \
with blanks, give each blank as a key beside "choice". Keep say to a sentence or two, or empty."""


class Nonsense(ValueError):
    """A reply in which no move can be found."""


class Menu:
    """The numbered choices for one move."""

    def __init__(self, briefing: Briefing, advice: Move | None) -> None:
        self._briefing = briefing
        choices = briefing.choices(advice)
        self._premature = briefing.guide.premature(choices)
        allowed = [choice for choice in choices if choice.fields["act"] not in self._premature]
        self.choices = shortlist(allowed, PER_ACT)
        decline = briefing.turn.dialogue.decline().act
        self.is_forced = len(allowed) < 2 and all(c.fields["act"] == decline for c in allowed)
        """Whether there is nothing to do but decline."""

    def text(self) -> str:
        lines = []
        for number, choice in enumerate(self.choices):
            blanks = ", ".join(
                blank.name + " (or null)" * blank.is_optional for blank in choice.blanks
            )
            lines.append(f"{number}: {described(choice)}{f' Blanks: {blanks}' if blanks else ''}")
        meanings = {b.name: b.description for choice in self.choices for b in choice.blanks}
        return joined(
            as_data(f"Your choices. {SUGGESTED}", lines),
            "\n".join(f"{name}: {meaning}" for name, meaning in meanings.items()),
            "You cannot rank yet: first ask and tell, and let the others answer."
            * bool(self._premature),
            FORM,
        )

    def schema(self) -> Schema:
        numbered = list(enumerate(self.choices))
        whole = [number for number, choice in numbered if not choice.blanks]
        forms = [record({"choice": _among(whole)})] if whole else []
        for number, choice in numbered:
            if blanks := {blank.name: self._shape(choice, blank) for blank in choice.blanks}:
                forms.append(record({"choice": _among([number])} | blanks))
        return record({"move": {"anyOf": forms}, "say": TEXT})

    def _shape(self, choice: Choice, blank: Blank) -> Schema:
        shape = self._screened(self._briefing.guide.shape(choice.fields["act"], blank))
        return {"anyOf": [shape, {"type": "null"}]} if blank.is_optional else shape

    def _screened(self, shape: Schema) -> Schema:
        """A schema less any key or listed value that is one of the seat's secrets."""
        passes = self._briefing.screen.passes
        if "enum" in shape:
            values = list(filter(passes, shape["enum"]))
            return TEXT | {"enum": values} if values else TEXT
        if "items" in shape:
            return shape | {"items": self._screened(shape["items"])}
        if "properties" in shape:
            return record(
                {k: self._screened(v) for k, v in shape["properties"].items() if passes(k)}
            )
        return shape

    def move_in(self, reply: str) -> Move:
        """Raises `Nonsense`, or `Refused` for a move that is not legal."""
        given = next(filter(None, map(_flattened, _objects_in(reply))), None)
        if given is None:
            raise Nonsense('it had no JSON object with a "choice"')
        fields: Mapping[str, Any] = given
        if "choice" in given:
            number = str(given.pop("choice"))
            if number not in map(str, range(len(self.choices))):
                raise Refused(f"The choices run from 0 to {len(self.choices) - 1}.")
            choice = self.choices[int(number)]
            wanted = "say", *(blank.name for blank in choice.blanks)
            fields = {**choice.fields, **{key: given[key] for key in wanted if key in given}}
        move = self._briefing.move(fields)
        if move.act in self._premature:
            raise Refused(f"It is too early to {move.act}.")
        return move


def _among(numbers: list[int]) -> Schema:
    return {"type": "integer", "enum": numbers}


def _objects_in(reply: str) -> Iterator[dict[str, Any]]:
    """Without a schema, a model may think aloud first, or put its answer in a code fence."""
    text = reply.rpartition("</think>")[2]
    for start in [found.start() for found in re.finditer(r'\{\s*"', text)][:MAX_OBJECTS_TRIED]:
        with suppress(ValueError, RecursionError):
            yield json.JSONDecoder().raw_decode(text, start)[0]


def _flattened(data: dict[str, Any]) -> dict[str, Any] | None:
    inner = data.pop("move", None)
    fields = data | inner if isinstance(inner, dict) else data
    return fields if "choice" in fields or "act" in fields else None
