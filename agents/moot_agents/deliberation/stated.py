"""What a seat's person or model has stated, which the strategy that advises it keeps to."""

from moot_protocols.deliberation import Dialogue, Move
from moot_protocols.deliberation.moves import PREFERENCES, SURRENDERS, VOTES
from moot_protocols.logic import Literal

_ORDERING = (*VOTES, *PREFERENCES)


class Stated:
    """The moves that were made in an agent's name, and not by its strategy."""

    def __init__(self) -> None:
        self._sides: dict[Literal, bool] = {}
        """For each option on which a side was taken, whether it was for the option."""
        self._ranked: set[Literal] = set()
        self._has_voted = False

    def hear(self, move: Move, dialogue: Dialogue) -> None:
        if move.act in _ORDERING:
            self._has_voted = True
            self._ranked.update(move.literals)
            self._sides |= dict.fromkeys(move.order[0] if move.order else (), True)
        elif move.act in ("propose", "support", "withdraw", "oppose", "object"):
            self._sides |= dict.fromkeys(move.literals, move.act not in ("oppose", "object"))
        elif move.to in dialogue.nodes and move.act not in ("reply", "why-propose", "why"):
            self._sides[dialogue.target(move).option] = _favours(move, dialogue)

    def kept_to(self, move: Move, dialogue: Dialogue) -> Move | None:
        """As much of the strategy's move as goes against nothing that was stated."""
        sides = self._sides
        if move.act in _ORDERING and self._has_voted:
            return None
        if move.act == "rank":
            backed = [option for option in dialogue.proposals if sides.get(option)]
            others = ([option for option in tier if option not in sides] for tier in move.order)
            order = list(filter(None, (backed, *others)))
            return Move(by=move.by, act="rank", order=order) if order else None
        if move.act in _ORDERING:
            return None if sides.keys() & move.literals else move
        if move.act in ("object", "withdraw"):
            stated = sides.keys() | (self._ranked if move.act == "object" else ())
            is_for = move.act == "withdraw"
            left = [o for o in move.literals if o not in stated or sides.get(o) is is_for]
            return Move(by=move.by, act=move.act, about=left) if left else None
        if move.to in dialogue.nodes:
            side = sides.get(dialogue.target(move).option)
            return move if side in (None, _favours(move, dialogue)) else None
        return move


def _favours(reply: Move, dialogue: Dialogue) -> bool:
    """Whether a reply is on the side of its tree's option."""
    return dialogue.target(reply).supports_option == (reply.act in SURRENDERS.values())
