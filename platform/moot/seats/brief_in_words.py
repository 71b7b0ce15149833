"""A seat's own section of a scenario, for the person who plays it."""

from collections.abc import Callable, Iterator, Mapping
from itertools import chain, islice
from typing import Any

from moot_agents import Brief
from moot_protocols import Terms
from moot_protocols.words import PlainWords

MAX_LINES = 100
"""The most lines under one heading."""

_HEADINGS = {
    "notes": "Your notes",
    "goals": "Your goals",
    "requires": "What you require",
    "worth": "What an option or a deal is worth to you",
    "optional": "Columns in which no value counts as none",
    "options": "Options that you know of",
    "utility": "What each value is worth to you",
    "reservation": "What no deal is worth to you",
    "discount": "The share of your gain that is left after each round",
    "when": "What is added to those figures while you believe",
    "deeds": "What each deed is worth to you",
    "appeals": "What you can appeal to",
    "rewards": "Rewards that you can offer",
    "threats": "Threats that you can make",
    "promises": "What you can promise, and what for",
    "questions": "What you want to know",
    "has": "What you have",
    "budget": "The most that you will pay",
    "needs": "What you need",
    "values": "What each feature is worth to you",
    "stock": "Your stock",
    "knows": "What you know others to sell",
    "tables": "What your tables say",
    "secret": "Your secrets, which no move may mention",
}
_UNSHOWN = {
    *("beliefs", "thinks_other_has", "thinks_other_wants"),  # the page follows these as they change
    "memory",
    *("strategy", "attitude", "concession", "trust", "weights", "shortlist", "patience", "steps"),
}
_AS_WRITTEN = ("notes", "requires", "worth", "optional")
_OF_FORMULAS = ("goals", "when", "appeals", "questions", "has", "secret")
"""Under any other key, the texts are names."""
_KEYS = {"reservation": "no deal", "min": "at least", "max": "at most"}


def brief_in_words(brief: Brief, terms: Terms) -> list[tuple[str, list[str]]]:
    """A brief as headings, each with its lines."""
    words, written = PlainWords(terms.words, terms.agents), brief.written()
    sections = []
    for key in dict.fromkeys(key for key in (*_HEADINGS, *written) if key in written):
        if key not in _UNSHOWN:
            lines = list(islice(_lines(key, written[key], brief, words), MAX_LINES + 1))
            lines[MAX_LINES:] = ["and more, not shown"] * (len(lines) > MAX_LINES)
            sections.append((_HEADINGS.get(key) or key.replace("_", " ").capitalize(), lines))
    return sections


def _lines(key: str, value: Any, brief: Brief, words: PlainWords) -> Iterator[str]:
    word = str if key in _AS_WRITTEN else words.clause if key in _OF_FORMULAS else words.name
    if key == "options":  # `written` has only a file's name for these two keys
        return map(words.name, vars(brief)[key])
    if key == "tables":
        return map(words.clause, chain.from_iterable(vars(brief)[key]))
    if isinstance(value, Mapping):
        form = "{} (worth {})" if key in ("goals", "deeds") else "{}: {}"
        return (form.format(word(str(k)), _text(v, word)) for k, v in value.items())
    return (_text(item, word) for item in (value if isinstance(value, list) else [value]))


def _text(value: Any, word: Callable[[str], str]) -> str:
    if isinstance(value, Mapping):
        parts = []
        for key, inner in value.items():
            if key == "utility":
                parts.append(_text(inner, word))
                continue
            form = "{} ({})" if isinstance(inner, Mapping) else "{} → {}"
            parts.append(form.format(_KEYS.get(key) or word(str(key)), _text(inner, word)))
        return "; ".join(parts)
    if isinstance(value, list):
        return ", ".join(_text(item, word) for item in value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:,.15g}" if type(value) in (int, float) else word(str(value))
