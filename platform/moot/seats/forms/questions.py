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
                return number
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


def one_of(key: str, label: str, items: Sequence[Item]) -> Part:
    question = Question(key, label, "one", items)
    return Part([question], question.one)


def many_of(key: str, label: str, items: Sequence[Item]) -> Part:
    question = Question(key, label, "many", items)
    return Part([question], question.all) if items else OMITTED


def each_of(questions: Mapping[str, Question], numbers: bool = False) -> Part:
    """A mapping, with a question for each of its keys. One that is not answered is left out."""

    def read(answers: Answers) -> dict[str, Any]:
        value = Question.number if numbers else Question.one
        given = ((name, value(question, answers)) for name, question in questions.items())
        return {name: answer for name, answer in given if answer not in (None, "")}

    return Part(list(questions.values()), read)


def together(parts: Mapping[str, Part]) -> Part:
    """A mapping, with a part for each of its keys."""

    def read(answers: Answers) -> dict[str, Any]:
        return {name: value for name, part in parts.items() if (value := part.read(answers))}

    return Part([question for part in parts.values() for question in part.questions], read)
