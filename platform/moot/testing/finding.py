"""What the conformance suite raises."""

from collections.abc import Sequence

from moot_protocols import Move

_SHOWN_MOVES = 12


class Nonconformance(AssertionError):
    """A protocol has failed the check named `check`, after the moves in `moves`."""

    def __init__(self, check: str, detail: str, moves: Sequence[Move] = ()) -> None:
        super().__init__(check, detail)
        self.check, self.detail, self.moves = check, detail, list(moves)

    def __str__(self) -> str:
        lines = [f"{id:>4}  {move.to_json()}" for id, move in enumerate(self.moves, 1)]
        history = ["The moves ended with:", *lines[-_SHOWN_MOVES:]] if lines else []
        return "\n".join([f'the check "{self.check}" failed: {self.detail}', *history])
