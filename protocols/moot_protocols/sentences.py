"""Text that keeps its formulas apart from its words, so that it can be worded either way."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from string import Formatter
from typing import Any, Self

WAYS = ("name", "clause", "quoted")
"""The methods of `Words` that a template can call for."""

_SINGLE = (str, int, float)


class Sentence(str):
    """A template with its values. As a `str` it has its formulas as they are written, and
    `Words.say` gives it in a reader's wording.

    In the template, `{:name}` takes an option, a thing or a value; `{:clause}` a fact or a rule;
    `{:quoted}` the same where a noun is needed; and `{}` text that stays as it is, or another
    sentence. A list or a tuple is joined with "and", or with "or" after `{:name or}`, or with
    semicolons after `{:clause ;}`.
    """

    __slots__ = ("template", "values")
    template: str
    values: tuple[Any, ...]

    def __new__(cls, template: str, *values: Any) -> Self:
        for value in values:
            if not isinstance(value, _SINGLE):
                values = tuple([tuple(v) if isinstance(v, list) else v for v in values])
                text = "".join([piece for _, piece in _pieces(template, values)])
                break
        else:  # one call of `format`, since most refusals are built and never read
            text = _read(template)[0].format(*values)
        sentence = str.__new__(cls, text)
        sentence.template, sentence.values = template, values
        return sentence

    def __reduce__(self) -> tuple[type[Self], tuple[Any, ...]]:
        return type(self), (self.template, *self.values)


class SentenceError(ValueError):
    """An error whose `str` is the `Sentence` that it was raised with."""

    def __str__(self) -> str:
        reason: str = self.args[0]
        return reason


def pieces(text: str) -> list[tuple[str, str]]:
    """A text as data. Of a sentence: each formula with the way to word it, and with "" the words
    between them. Any other text is one piece, of the kind "text"."""
    if isinstance(text, Sentence):
        return list(_pieces(text.template, text.values)) or [("", "")]
    return [("text", text)]


def of_pieces(parts: Sequence[Sequence[str]]) -> str:
    """The text that has these `pieces`."""
    if parts[0][0] == "text":
        return parts[0][1]
    return Sentence("".join(f"{{:{way}}}" for way, _ in parts), *(text for _, text in parts))


@lru_cache(maxsize=1 << 10)
def _read(template: str) -> tuple[str, list[tuple[str, int | None, str, str]]]:
    """The template for `str.format`; and each field's preceding text, place, format and joint."""
    formal, fields, count = "", list[tuple[str, int | None, str, str]](), 0
    for before, name, spec, conversion in Formatter().parse(template):
        formal += before.replace("{", "{{").replace("}", "}}")
        if name is None:
            fields.append((before, None, "", ""))
            continue
        if conversion or not (name.isdigit() or not name):
            raise ValueError(f"a field has only a number and a format, unlike one in {template!r}")
        way, _, joint = (spec or "").partition(" ")
        place, count = int(name or count), count + 1
        formal += f"{{{place}:{'' if way in WAYS else way}}}"
        fields.append((before, place, way, joint))
    return formal, fields


def _pieces(template: str, values: Sequence[Any]) -> Iterator[tuple[str, str]]:
    for before, place, way, joint in _read(template)[1]:
        if before:
            yield "", before
        if place is not None:
            yield from _field(values[place], way, joint)


def _field(value: Any, way: str, joint: str) -> Iterable[tuple[str, str]]:
    if isinstance(value, list | tuple):
        return _listed(value, way, joint)
    if not isinstance(value, str) or (way and way not in WAYS):
        value = format(value, "" if way in WAYS else way)  # an error may give a sentence
    if isinstance(value, Sentence):
        return _pieces(value.template, value.values)
    return ((way if way in WAYS else "", value),)


def _listed(items: Sequence[Any], way: str, joint: str) -> Iterator[tuple[str, str]]:
    if not items and joint != ";":
        yield "", "nothing"
    between, last = ("; ", "; ") if joint == ";" else (", ", f" {joint or 'and'} ")
    for number, item in enumerate(items, 1):
        if number > 1:
            yield "", last if number == len(items) else between
        yield from _field(item, way, "")
