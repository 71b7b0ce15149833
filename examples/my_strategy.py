from moot_agents.deliberation import Arguer
from moot_protocols.deliberation import Dialogue, Move


class Reticent(Arguer):
    """Plays as the advocate does, but gives at most one argument."""

    def choose(self, dialogue: Dialogue) -> Move | None:
        argued = any(move.by == self.name and move.act == "argue" for move in dialogue.moves)
        moves = (move for move in self.suggest(dialogue) if not (argued and move.act == "argue"))
        return next(moves, None)
