"""Phrases that need more than the fields of their move."""

from collections.abc import Callable
from string import Formatter
from typing import Any

from moot_protocols.sentences import Sentence

Phrase = Callable[[Any, int], str]
"""Given a dialogue and the id of a move, some words about that move."""


def phrasing(**parts: Phrase) -> Callable[[str], Phrase]:
    """A maker of phrases from templates such as "asks {whom} whether {about:clause}". Each name
    is one of `parts`, or else a field of the move, and is worded as in a `Sentence`."""

    def phrase(template: str) -> Phrase:
        pieces = list(Formatter().parse(template))
        names = [name for _, name, _, _ in pieces if name]
        bare = "".join(f"{text}{{:{way}}}" if name else text for text, name, way, _ in pieces)

        def worded(dialogue: Any, id: int) -> Sentence:
            move = dialogue.moves[id - 1]
            values = (parts[n](dialogue, id) if n in parts else getattr(move, n) for n in names)
            return Sentence(bare, *values)

        return worded

    return phrase
