"""Finds words in text whatever its case, spacing and punctuation."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping

from pydantic import BaseModel

from moot_protocols.values import NAME, QUOTED, shortest

_UNSPACED = r"\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
"""Scripts in which a word runs into its neighbours, so each character counts as one."""
_WORD = rf"\d+(?:\.\d+)?|[{_UNSPACED}]|[^\W\d_{_UNSPACED}]+"
_FORMULA_SIGN = re.compile(r'["(=~]|->')


class Phrases:
    """A search costs the same however many phrases there are."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self._by_words = {_words(phrase): phrase for phrase in phrases}
        self._lengths = sorted(set(map(len, self._by_words)) - {0})

    def first_in(self, text: str) -> str | None:
        if not (text and self._lengths):
            return None
        grouped = re.sub(r"(?<=\d)[.'’_\s](?=\d{3}(?!\d))", "", text)  # 1.200 may be 1200 too
        for words in map(_words, dict.fromkeys((text, grouped))):
            for length in self._lengths:
                for run in zip(*(words[start:] for start in range(length)), strict=False):
                    if run in self._by_words:
                        return self._by_words[run]
        return None


def _words(text: str) -> tuple[str, ...]:
    """Its words and numbers. 1,200 and 1200.00 are both 1200."""
    text = re.sub(r"(?<=\d),(?=\d{3})", "", unicodedata.normalize("NFKC", text).casefold())
    return tuple(map(shortest, re.findall(_WORD, text)))


def strings_in(data: object) -> Iterator[str]:
    """Every string in some data, keys included. Of a model, those in its fields."""
    if isinstance(data, str):
        yield data
    elif isinstance(data, BaseModel):
        yield from strings_in([getattr(data, name) for name in type(data).model_fields])
    elif isinstance(data, Mapping | list | tuple):
        for item in data.items() if isinstance(data, Mapping) else data:
            yield from strings_in(item)


def terms_in(strings: Iterable[str]) -> set[str]:
    """The names and quoted texts in each formula. Any other string counts whole."""
    terms: set[str] = set()
    for text in strings:
        if _FORMULA_SIGN.search(text):
            terms.update(re.findall(f"{QUOTED}|{NAME.pattern}", text))
        else:
            terms.add(text)
    return terms


def sentences_in(formula: str) -> Iterator[str]:
    """The quoted texts that are not arguments."""
    found = re.findall(f"({QUOTED})([,)]?)", formula) if '"' in formula else ()
    return (text for text, after in found if not after)
