"""Phrases that need more than the fields of their move, and pieces of overviews."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from string import Formatter
from typing import Any

from moot_protocols.moves import Move
from moot_protocols.prose import counted
from moot_protocols.sentences import Sentence
from moot_protocols.view import speaker_of

_MOST_QUOTED = 240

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


def capped(items: Sequence[str], most: int) -> list[str]:
    """The first few items of a list that is to stand in a sentence, and a count of the rest."""
    return [*items] if len(items) <= most + 1 else [*items[:most], f"{len(items) - most:,} more"]


def own_words(move: Move) -> Iterator[str]:
    """The start of what a speaker said along with a move, if anything, as a paragraph."""
    if said := " ".join(move.say.split()):
        cut = f"{said[:_MOST_QUOTED]}..." if said[_MOST_QUOTED:] else said
        yield f'{speaker_of(move)} said: "{cut}"'


def stand_ins(moves: Sequence[Move]) -> Iterator[str]:
    """A paragraph for each person in whose name a strategy moved."""
    for name, count in Counter(move.by for move in moves if move.stand_in).items():
        yield f"A stand-in made {counted(count, 'move')} for {name}."
