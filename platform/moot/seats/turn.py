"""What a seat may see, the moves that are open to it in words, and the making of one.

The terminal, the browser, MCP and a language model all use this.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice
from typing import Any, TypeVar

from moot.seats.advised import Advised
from moot.seats.trial import SpareCopy, TakeBack, tried
from moot.seats.typed import move_of
from moot_agents import Brief, Strategy
from moot_agents.strategy import AnyDialogue, held_back
from moot_protocols import HIDDEN, Move, Opening, View
from moot_protocols.dialogue import view_of
from moot_protocols.field_kinds import FieldKind
from moot_protocols.limits import MAX_MOVE_BYTES
from moot_protocols.view import unheard

MAX_SUGGESTED = 5

T = TypeVar("T")


class Refused(ValueError):
    """Why a move cannot be made. It has cost nothing, and the turn goes on."""


class TellsSecret(Refused):
    """The move would mention one of the seat's secrets, which the text names."""


@dataclass(frozen=True)
class Blank:
    """A field of a move that is left for the player to fill in."""

    name: str
    description: str
    is_optional: bool
    items: Sequence[str] = ()
    """If they are known, the values that it may have; for a mapping, its keys."""
    kind: FieldKind | None = None


@dataclass(frozen=True)
class Choice:
    """A move that is open to a seat. With `blanks`, a family of them."""

    text: str
    fields: Mapping[str, Any]
    """The move's fields as a file would give them, `act` included."""
    target: int | None = None
    blanks: Sequence[Blank] = ()
    is_suggested: bool = False
    is_routine: bool = False
    """Whether it only passes the turn."""
    is_best: bool = False
    """Whether it is the first of the suggestions."""


class SeatTurn:
    """A seat's view of a dialogue, and its next move.

    The seat's own strategy has heard every move. It holds the beliefs, keeps the secrets and
    makes the suggestions.
    """

    def __init__(
        self, adviser: Strategy[Any, Any], dialogue: AnyDialogue, formal: bool = False
    ) -> None:
        self.name, self.dialogue = adviser.name, dialogue
        self.adviser, self._formal = adviser, formal
        self.view = view_of(dialogue, formal)

    @property
    def brief(self) -> Brief:
        brief: Brief = self.adviser.brief
        return brief

    @cached_property
    def _copy(self) -> AnyDialogue:
        spare = self.adviser.spare_copy if isinstance(self.adviser, Advised) else SpareCopy()
        return spare.of(self.dialogue)

    def after(self, move: Move, read: Callable[[View[Any], int], T]) -> T:
        """What `read` would find after a move, given the view and the move's id."""
        formal = self._formal
        return tried(move, self._copy, lambda copy: read(view_of(copy, formal), len(copy.moves)))

    def history(self, after: int = 0) -> Iterator[tuple[int, str, str]]:
        """Each later move as its id, its sentence and its free text."""
        for id, move in enumerate(self.dialogue.moves[after:], after + 1):
            yield id, unheard(move.by) if move.act == HIDDEN else self.view.sentence(id), move.say

    def beliefs(self) -> dict[str, str]:
        """Each belief as it is typed in a move, with its words."""
        return {str(belief): self.view.words.clause(belief) for belief in self.adviser.beliefs()}

    def choices(
        self, advice: Move | None = None, unlisted: Collection[str] = ()
    ) -> Iterator[Choice]:
        """The move that declines, then the adviser's suggestions, then the rest, which may be many.

        `advice` stands in for the suggestions of a strategy that only chooses. Acts that are
        `unlisted` come only as suggestions.
        """
        dialogue, adviser = self.dialogue, self.adviser
        distinct = {m.to_json(): m for m in islice(adviser.suggest(dialogue), 10 * MAX_SUGGESTED)}
        suggested = list(distinct.values())[:MAX_SUGGESTED] or list(filter(None, [advice]))
        first = list({m.to_json(): m for m in (dialogue.decline(), *suggested)}.values())
        acts = [act for act in dialogue.protocol.act_named if act not in unlisted]
        openings = (opening for opening in dialogue.openings() if opening.act in acts)
        others = (move for act in acts for move in dialogue.legal_moves(act) if move not in first)
        for item in chain(first, openings, others):
            if isinstance(item, Opening):
                yield self.family(item)
            elif adviser.may_say(item, dialogue):
                choice = self.single(item, item in suggested)
                yield replace(choice, is_best=True) if item in suggested[:1] else choice

    def single(self, move: Move, is_suggested: bool) -> Choice:
        fields = {key: value for key, value in move.written().items() if key != "by"}

        def read(view: View[Any], id: int) -> Choice:
            text, target = view.sentence(id), view.target(id)
            return Choice(text, fields, target, (), is_suggested, view.is_routine(id))

        return self.after(move, read)

    def family(self, opening: Opening) -> Choice:
        fields = {"act": opening.act, **opening.fields}
        target = to if isinstance(to := fields.get("to"), int) else None
        reply = f" in reply to move {target}" if target else ""
        text = f"{opening.act}{reply} ... (you give {self.view.words.say(opening.needs)})"
        return Choice(text, fields, target, self.blanks(fields))

    def blanks(self, fields: Mapping[str, Any]) -> list[Blank]:
        """What a move with these fields still takes, apart from `say`."""
        protocol = self.dialogue.protocol
        act, declared = protocol.act_named[fields["act"]], protocol.move.model_fields
        return [
            Blank(
                name,
                declared[name].description or name,
                name in act.optional,
                kind=act.kinds.get(name),
            )
            for name in (*act.fields, *act.optional)
            if name not in fields
        ]

    def move(self, fields: Mapping[str, Any]) -> Move:
        """The move with these fields, if the seat may make it now; raises `Refused`."""
        move = self._legal(fields, self.dialogue)
        # Secrets come last, or a model could test guesses with moves that are never played.
        if secret := held_back(move, self.dialogue, self.adviser, self.brief):
            raise TellsSecret(f"That would mention {secret}.")
        return move

    def moves(self, written: Sequence[Mapping[str, Any]]) -> list[Move]:
        """As `move`, for several in a row. Secrets come after the last of them."""
        moves, secret, copy = [], None, self._copy
        with suppress(TakeBack), copy.tentatively():
            for number, fields in enumerate(written, 1):
                try:
                    moves.append(move := self._legal(fields, copy))
                except Refused as refusal:
                    raise Refused(f"Your move {number} of {len(written)}: {refusal}") from None
                secret = secret or held_back(move, copy, self.adviser, self.brief)
                copy.add(move)
            raise TakeBack
        if secret:
            raise TellsSecret(f"That would mention {secret}.")
        return moves

    def _legal(self, fields: Mapping[str, Any], dialogue: AnyDialogue) -> Move:
        try:
            move = move_of(self.name, fields, dialogue.protocol)
        except ValueError as error:
            raise Refused(str(error)) from None
        if move.stand_in:
            raise Refused('Your moves are your own: only Moot marks one with "stand_in".')
        if refusal := dialogue.refusal(move):
            reason = self.view.words.say(refusal.reason)
            raise Refused(f'That breaks the rule "{refusal.rule}": {reason}')
        if len(move.to_json().encode()) > MAX_MOVE_BYTES:
            raise Refused(f"That is too long: a move has at most {MAX_MOVE_BYTES:,} bytes.")
        return move
