"""Text that keeps its formulas apart from its words, so that it can be worded either way."""

from collections.abc import Callable
from string import Formatter
from typing import Any, Self

from moot_protocols.prose import listing


class Sentence(str):
    """A template with its values. As a `str` it has its formulas as they are written, and
    `Words.say` gives it in a reader's wording.

    In the template, `{:name}` takes an option, a thing or a value; `{:clause}` a fact or a rule;
    `{:quoted}` the same where a noun is needed; and `{}` text that stays as it is, or another
    sentence. A list or a tuple is joined with "and", or with "or" after `{:name or}`, or with
    semicolons after `{:clause ;}`.
    """

    template: str
    values: tuple[Any, ...]

    def __new__(cls, template: str, *values: Any) -> Self:
        sentence = super().__new__(cls, _Filler(lambda way, value: value).format(template, *values))
        sentence.template, sentence.values = template, values
        return sentence

    def __reduce__(self) -> tuple[type[Self], tuple[Any, ...]]:
        return type(self), (self.template, *self.values)

    def worded(self, word: Callable[[str, str], str]) -> str:
        """The text, with `word(way, formula)` in the place of each formula."""
        return _Filler(word).format(self.template, *self.values)


class _Filler(Formatter):
    def __init__(self, word: Callable[[str, str], str]) -> None:
        self._word = word

    def format_field(self, value: Any, format_spec: str) -> str:
        way, _, joint = format_spec.partition(" ")
        if isinstance(value, list | tuple):
            items = [self.format_field(item, way) for item in value]
            return "; ".join(items) if joint == ";" else listing(items, joint or "and")
        if isinstance(value, Sentence):
            return value.worded(self._word)
        if way in ("name", "clause", "quoted"):
            return str(self._word(way, value))
        return format(value, way)
