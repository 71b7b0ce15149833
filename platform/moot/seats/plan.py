"""A model gives a whole turn at once, and its strategy is asked for one move at a time."""

from collections.abc import Sequence
from functools import cached_property

from moot.seats.advised import Advised
from moot.seats.briefing import Briefing
from moot_agents.strategy import AnyDialogue
from moot_protocols import Move


class Plan:
    """Hands over a turn's moves one by one, and then passes the turn on."""

    def __init__(self) -> None:
        self._rest: Sequence[Move] = ()
        self._keeps_turn = True
        self._latest: tuple[int, Move] | None = None
        """The id and the move that were last handed over."""

    def begin(self, moves: Sequence[Move], keeps_turn: bool, dialogue: AnyDialogue) -> Move:
        """Take moves that `Briefing.moves` has checked. Returns the first."""
        self._rest, self._keeps_turn = moves[1:], keeps_turn
        self._latest = len(dialogue.moves) + 1, moves[0]
        return moves[0]

    def next_move(self, dialogue: AnyDialogue) -> Move | None:
        """The plan lapses once the turn has gone another way, or has been passed on."""
        moves = dialogue.moves
        is_current = moves and self._latest == (len(moves), moves[-1])
        if is_current and self._rest:
            return self.begin(self._rest, self._keeps_turn, dialogue)
        if not is_current or moves[-1].act == dialogue.decline().act:
            self._rest, self._keeps_turn = (), True
        return None

    def unasked_move(self, briefing: Briefing) -> Move | None:
        """A move that needs no model: a duty that it may not see, or the pass after its moves."""
        move = briefing.unshown_duty() or (None if self._keeps_turn else briefing.passing())
        return move and self.begin([move], self._keeps_turn, briefing.turn.dialogue)


class WholeTurns(Advised):
    """The base for a model's seat."""

    @cached_property
    def turn_plan(self) -> Plan:
        return Plan()
