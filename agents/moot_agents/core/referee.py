"""One dialogue's referee: which moves it accepts, and what a failure costs."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import nullcontext
from typing import Any, Literal

from moot_protocols import Dialogue, IllegalMove, Move, Protocol, Terms
from moot_protocols.forfeit import Cause, Forfeit
from moot_protocols.limits import REFUSALS_PER_TURN
from moot_protocols.moves import RefusalError


class Referee:
    """Holds the authoritative dialogue, and plays agents' moves and forfeits into it."""

    def __init__(self, protocol: Protocol, terms: Terms) -> None:
        self.dialogue: Dialogue[Any, Any] = protocol.open(terms)
        self.forfeits: list[Forfeit] = []
        self.offences: set[Hashable] = set()
        """The speaker's attempts that have been refused in this turn."""

    def accept(self, name: str, moves: Sequence[Move], cause: Cause | None = None) -> None:
        """Play an agent's moves, all or none; raises `RefusalError`.

        With a `cause`, the last is the move that the protocol enters for a forfeit.
        """
        dialogue = self.dialogue
        last = len(dialogue.moves) + len(moves)
        with dialogue.tentatively() if len(moves) > 1 else nullcontext():
            for id, move in enumerate(moves, len(dialogue.moves) + 1):
                if move.by != name:
                    raise RefusalError("sender", f"move {id}: this account speaks only for {name}.")
                if cause and id == last and dialogue.turn and move != dialogue.forfeit():
                    raise RefusalError("form", f"move {id} is not the one that a forfeit enters.")
                try:
                    dialogue.play(move)
                except IllegalMove as error:
                    refusal = error.refusal
                    raise RefusalError(refusal.rule, f"move {id}: {refusal.reason}") from None
        if cause:
            self.forfeits.append(Forfeit(agent=name, cause=cause, move=last))
        if cause or dialogue.turn != name:
            self.offences.clear()

    def forfeit(self, cause: Literal["timeout", "refusals"]) -> Move:
        """Move in the place of the agent whose turn it is."""
        move: Move = self.dialogue.forfeit()
        self.accept(move.by, [move], cause)
        return move

    @property
    def has_offended(self) -> bool:
        """Whether refusals have cost the speaker its turn."""
        return len(self.offences) >= REFUSALS_PER_TURN

    def hearing(self, moves: Sequence[Move]) -> Callable[[str], Sequence[Move]]:
        """For any agent, these moves with those hidden whose audience it is not in."""
        dialogue = self.dialogue
        if not dialogue.protocol.has_audiences:
            return lambda name: moves
        hidden = dialogue.protocol.hidden_move
        forms = [(move, hidden(move.by), dialogue.hearers(move)) for move in moves]
        return lambda name: [move if name in hearers else blank for move, blank, hearers in forms]
