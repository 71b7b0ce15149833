"""Turns the kind of a field into the questions that ask for it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import Any

from moot.seats.forms.questions import (
    MAX_ITEMS,
    OMITTED,
    Answers,
    Item,
    Part,
    Question,
    items_of,
    together,
)
from moot_protocols import HIDDEN, FieldKind, View
from moot_protocols.logic import Formula, FormulaError, Rule, negate, parse
from moot_protocols.values import text_term
from moot_protocols.words import Words

TYPED = "{} typed"
"""The key of the question in which a value that is not listed can be typed."""

_RECORDS = ("First", "Second")
"""The entries that are asked for in a list of records."""
_READERS: Mapping[str, Callable[[str], Any]] = {"formula": parse, "move": int, "number": float}
_SIGNS = ("=>", "->", "~", "_", "(")


class Asker:
    """Asks for fields at one point in a dialogue."""

    def __init__(
        self, view: View[Any], words: Words, vocabulary: Callable[[], Iterable[Formula]]
    ) -> None:
        self._view, self._words, self._vocabulary = view, words, vocabulary

    def label(self, key: str, declared: str, is_optional: bool = False) -> str:
        label = declared or key.replace("_", " ").capitalize()
        return f"{label} (optional)" if is_optional else label

    def part(self, key: str, kind: FieldKind, is_optional: bool = False, start: Any = "") -> Part:
        """The questions for a value of this kind. `start` is what they are first filled with."""
        label = self.label(key, kind.label, is_optional)
        if kind.value == "record":
            return self._record(key, kind, label, start or {})
        if kind.shape == "ranking":
            return self._ranking(key, kind)
        if kind.shape == "each":
            return self._each(key, kind, replace(kind, shape="one", items=None))
        if kind.value == "flag":
            ticked = Question(key, label, "many", [("yes", "Yes")], hint=kind.hint)
            return Part([ticked], lambda answers: bool(ticked.one(answers)) or None)
        if kind.items or kind.value == "move":
            return self._listed(key, kind, label, start)
        return self._typed(key, kind, label, start)

    def _items(self, kind: FieldKind) -> list[Item]:
        view = self._view
        values = kind.items(view.dialogue) if kind.items else None
        if kind.value == "move":
            moves = view.dialogue.moves
            heard = (id for id in range(len(moves), 0, -1) if moves[id - 1].act != HIDDEN)
            ids = (id for id in heard if not view.is_routine(id)) if values is None else values
            return [(str(id), f"{id}. {view.sentence(id)}") for id in islice(ids, MAX_ITEMS)]
        worded = self._words.clause if kind.value == "formula" else self._words.name
        return items_of(values or (), lambda value: kind.words.get(value) or worded(value))

    def _listed(self, key: str, kind: FieldKind, label: str, start: str) -> Part:
        if not (items := self._items(kind)):
            return self._typed(TYPED.format(key), kind, label) if kind.is_open else OMITTED
        is_many = kind.shape == "many"
        picked = Question(key, label, "many" if is_many else "one", items, start, kind.hint)
        other = "And, in your own words (optional)" if is_many else "Or, in your own words"
        typed = self._typed(TYPED.format(key), kind, other) if kind.is_open else OMITTED
        value = _READERS.get(kind.value, str)

        def read(answers: Answers) -> Any:
            given, own = list(map(value, picked.all(answers))), typed.read(answers)
            if is_many:
                return list(dict.fromkeys([*(own or ()), *given]))
            return own or next(iter(given), None)

        return Part([picked, *typed.questions], read)

    def _typed(self, key: str, kind: FieldKind, label: str, start: str = "") -> Part:
        control = kind.value if kind.value in ("number", "date") else "text"
        hint = kind.hint or _range_in_words(kind.limits)
        question = Question(key, label, control, (), start, hint, kind.limits)

        def read(answers: Answers) -> Any:
            if not (text := question.one(answers)):
                return None
            value: Any = question.number(answers) if control == "number" else text
            if kind.value == "formula":
                value = self._known.get(text) or _formula(text)
            elif kind.value == "name":
                value = self._known.get(text) or text
            return [value] if kind.shape == "many" else value

        return Part([question], read)

    @cached_property
    def _known(self) -> "Spellings":
        known = [f for f in self._vocabulary() if not isinstance(f, Rule) and "?" not in f]
        return Spellings((self._words.clause(each), each) for each in (*map(negate, known), *known))

    def _each(self, key: str, kind: FieldKind, each: FieldKind) -> Part:
        lead = self.label(key, kind.label)
        parts: dict[str, Part] = {}
        for item, words in self._items(kind):
            own = replace(each, label=f"{lead} {words}", hint="" if parts else each.hint)
            parts[item] = self.part(f"{key} {item}", own)
        return together(parts)

    def _ranking(self, key: str, kind: FieldKind) -> Part:
        places = [str(place) for place in range(1, len(self._items(kind)) + 1)]
        hint = kind.hint or "They may share a place. One with none comes last."
        place = FieldKind("number", items=lambda _: places, hint=hint, words={"1": "1, the best"})
        part = self._each(key, kind, place)

        def read(answers: Answers) -> list[list[str]]:
            tiers = defaultdict(list)
            for item, place in part.read(answers).items():
                tiers[place].append(item)
            return [tiers[place] for place in sorted(tiers)]

        return Part(part.questions, read)

    def _record(self, key: str, kind: FieldKind, label: str, start: Mapping[str, Any]) -> Part:
        if kind.shape == "many":
            one = replace(kind, shape="one")
            entries = together(
                {n: self._record(f"{key} {n}", one, f"{label}: {n.lower()}", {}) for n in _RECORDS}
            )
            return Part(entries.questions, lambda answers: list(entries.read(answers).values()))
        parts = {}
        for name, inner in kind.parts(self._view.dialogue).items() if kind.parts else ():
            # A label that is only the key is a name from the scenario, which may have words.
            worded = self._words.name(name) if inner.label in ("", name) else inner.label
            inner = replace(inner, label=worded)
            parts[name] = self.part(f"{key} {name}", inner, start=start.get(name, ""))
        questions, read = together(parts)
        headed = [
            replace(first, heading=", ".join(filter(None, (label, first.heading))))
            for first in questions[:1]
        ]
        return Part([*headed, *questions[1:]], read)


class Spellings:
    """Finds values by the words that a person types. Capitals count only to tell two apart."""

    def __init__(self, worded: Iterable[tuple[str, str]]) -> None:
        self._exact = dict(worded)
        self._loose = {_key_of(words): value for words, value in self._exact.items()}

    def get(self, text: str) -> str | None:
        return self._exact.get(text.strip()) or self._loose.get(_key_of(text))

    def listed_in(self, text: str, separator: str) -> list[str] | None:
        """The values in a list, whose words may have the separator; None if it has others."""
        pieces, values = re.split(f"({separator})", text), []
        while pieces:
            for end in range(len(pieces), 0, -2):
                if value := self.get("".join(pieces[:end])):
                    break
            else:
                return None
            values.append(value)
            del pieces[: end + 1]
        return values


def _key_of(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip(".!")


def _formula(text: str) -> Formula:
    """The formula that was typed, or else the text as a quoted sentence."""
    try:
        return parse(text) if any(sign in text for sign in _SIGNS) else text_term(text)
    except FormulaError:
        if "=>" in text:
            raise
        return text_term(text)


def _range_in_words(limits: Mapping[str, str]) -> str:
    if not limits.keys() >= {"min", "max"}:
        return ""
    steps = f", in steps of {limits['step']}" if "step" in limits else ""
    return f"From {limits['min']} to {limits['max']}{steps}"
