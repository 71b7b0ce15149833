"""Tries a move out, to see how it would read and what it would change."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from moot_agents.strategy import AnyDialogue
from moot_protocols import Move

T = TypeVar("T")


class TakeBack(Exception):
    """Raised inside `Dialogue.tentatively`, to undo the move that was tried."""


class SpareCopy:
    """A copy of a seat's dialogue that is kept from move to move, since copying is a replay.

    Moves cannot be tried in the dialogue itself while its legal moves are being listed.
    """

    def __init__(self) -> None:
        self._copy: AnyDialogue | None = None

    def of(self, dialogue: AnyDialogue) -> AnyDialogue:
        """The copy, brought up to date."""
        # It is not kept while it changes, since a deadline could leave a move half added.
        copy, self._copy = self._copy, None
        if copy is None or copy.moves != dialogue.moves[: len(copy.moves)]:
            copy = dialogue.copy()
        for move in dialogue.moves[len(copy.moves) :]:
            copy.add(move)
        self._copy = copy
        return copy


def tried(move: Move, dialogue: AnyDialogue, read: Callable[[AnyDialogue], T]) -> T:
    """What `read` finds after the move, which is then taken back."""
    with suppress(TakeBack), dialogue.tentatively():
        dialogue.add(move)
        found = read(dialogue)
        raise TakeBack
    return found
