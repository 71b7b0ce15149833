"""What `Brief.hints` is written with: a hint that knows its line, and a search for typos."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Self

from moot_protocols.model import did_you_mean

_MAX_WORD = 100
"""Characters in a word that is searched for typos; the cost grows with the square of this."""

_MIN_LETTERS = 3
"""Shorter names, such as `p_1` and `g_1`, are a letter apart by chance."""

_LOOSE_COMPARISONS = 20_000
_LOOSE_SEARCHES = 20
"""Limits on fuzzy searches in one vocabulary, since each compares with every known word."""

_ANY = "\0"
_DIGITS = re.compile(r"\d+")


class Hint(str):
    """A hint about `item`, which stands in a scenario under the keys in `place`."""

    place: tuple[str, ...]
    item: str

    def __new__(cls, text: str, *place: str, item: str = "") -> Self:
        hint = super().__new__(cls, text)
        hint.place, hint.item = place, item
        return hint

    @property
    def agent(self) -> str | None:
        """Whose brief the hint is about; None for the public terms."""
        return self.place[1] if len(self.place) > 1 and self.place[0] == "agents" else None


class Vocabulary:
    """The words that some other word should be among.

    It is `partial` if briefs that are not at hand may add to it. Then a word that it lacks is
    suspect only if it is one slip from a word that it has.
    """

    def __init__(self, words: Iterable[str], partial: bool = False) -> None:
        self._words, self._partial = frozenset(words), partial
        self._guesses_left = min(_LOOSE_SEARCHES, _LOOSE_COMPARISONS // (len(self._words) or 1))
        self._index: dict[str, list[tuple[str, str]]] = {}
        """Words and their forms without digits, under themselves and with each letter blanked."""

    def strays(self, words: Iterable[str]) -> Iterator[tuple[str, str]]:
        """Each suspect word, with a clause that says what was meant, or else an empty one."""
        for word in dict.fromkeys(words):
            if word in self._words:
                continue
            if meant := self._one_slip_from(word):
                yield word, f'; did you mean "{meant}"?'
            elif not self._partial:
                self._guesses_left -= 1
                yield word, did_you_mean(word, self._sorted) if self._guesses_left >= 0 else ""

    def _one_slip_from(self, word: str) -> str | None:
        """A word that differs in case, or by a letter changed, added, dropped or swapped."""
        if len(word) > _MAX_WORD or not self._words:
            return None
        unnumbered, folded = _DIGITS.sub("", word), word.casefold()
        for length in range(len(folded) - 1, len(folded) + 2):
            self._index_words_of(length)
        for pattern in _slips(folded):
            for meant, its_unnumbered in self._index.get(pattern, ()):
                if its_unnumbered == unnumbered:
                    continue  # numbered names are alike by design
                if meant.casefold() == folded or _is_long(word) or _is_long(meant):
                    return meant
        return None

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(self._words)

    @cached_property
    def _unindexed(self) -> dict[int, list[str]]:
        by_length = defaultdict(list)
        for word in self._sorted:
            by_length[len(word.casefold())].append(word)
        return by_length

    def _index_words_of(self, length: int) -> None:
        for word in self._unindexed.pop(length, ()):
            folded, entry = word.casefold(), (word, _DIGITS.sub("", word))
            for pattern in (folded, *_blanked(folded)):
                self._index.setdefault(pattern, []).append(entry)


def _is_long(word: str) -> bool:
    return sum(map(str.isalpha, word)) >= _MIN_LETTERS


def _blanked(word: str) -> list[str]:
    return [word[:i] + _ANY + word[i + 1 :] for i in range(len(word))]


def _slips(word: str) -> Iterator[str]:
    """The keys under which the index holds whatever this word may be a slip for."""
    yield word
    yield from (word[:i] + word[i + 1] + word[i] + word[i + 2 :] for i in range(len(word) - 1))
    yield from (word[:i] + word[i + 1 :] for i in range(len(word)))
    yield from (word[:i] + _ANY + word[i:] for i in range(len(word) + 1))
    yield from _blanked(word)


def scope(partial: bool) -> str:
    """Words that keep a hint such as "no belief mentions x" true when briefs are missing."""
    return " in this file" if partial else ""
