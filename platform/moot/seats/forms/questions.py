"""What a form asks a person, and how the answers become the value of a move's field."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from math import isfinite
from typing import Any, Literal, NamedTuple

from moot.seats.turn import Refused

MAX_ITEMS = 300
"""The most items that one question lists. Any other can be typed."""

Answers = Mapping[str, Sequence[str]]
"""Under each question's key, what was picked or typed."""
Item = tuple[str, str]
"""A value, and its words."""


class Unfinished(Refused):
    """The form has a question still to be answered."""


@dataclass(frozen=True)
class Question:
    """One control of a form."""

    key: str
    label: str
    kind: Literal["one", "many", "text", "number", "date"]
    items: Sequence[Item] = ()
    initial: str = ""
    hint: str = ""
    limits: Mapping[str, str] = field(default_factory=dict)
    """Any of `min`, `max` and `step`."""
    heading: str = ""
    """What stands over this question and those that follow."""

    def all(self, answers: Answers) -> list[str]:
        given = answers.get(self.key, [self.initial])
        return [text.strip() for text in given if text.strip()]

    def one(self, answers: Answers) -> str:
        return next(iter(self.all(answers)), "")

    def number(self, answers: Answers) -> float | None:
        if not (text := self.one(answers)):
            return None
        try:
            if isfinite(number := float(text)):
                return int(number) if number.is_integer() else number
        except ValueError:
            pass
        raise Refused(f'{self.label}: "{text}" is not a number.')


class Part(NamedTuple):
    """The questions for one field of a move."""

    questions: Sequence[Question]
    read: Callable[[Answers], Any]
    """Gives the field's value, or None or something empty if it is left out."""


OMITTED = Part((), lambda answers: None)


def items_of(values: Iterable[str], word: Callable[[str], str] = str) -> list[Item]:
    return [(value, word(value)) for value in islice(dict.fromkeys(values), MAX_ITEMS)]


def together(parts: Mapping[str, Part]) -> Part:
    """A mapping, with a part for each of its keys. One that is not answered is left out."""

    def read(answers: Answers) -> dict[str, Any]:
        given = ((name, part.read(answers)) for name, part in parts.items())
        return {name: value for name, value in given if value or value == 0}

    return Part([question for part in parts.values() for question in part.questions], read)
