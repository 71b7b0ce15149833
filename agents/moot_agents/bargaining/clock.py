"""How far a negotiation has gone for one agent, and how much of it is left."""

from math import ceil, log
from typing import NamedTuple, Self

from moot_protocols.bargaining import Dialogue

_PATIENCE = 0.8
"""An agent with a discount means to settle while this share of its gain is left."""


class Clock(NamedTuple):
    """The time, in rounds."""

    gone: float
    left: int
    """How many of the agent's offers may follow its next one."""
    parties: int

    @classmethod
    def of(cls, agent: str, dialogue: Dialogue) -> Self:
        """The move limit is a deadline too: each offer takes a move from every party, at most."""
        settings, parties = dialogue.terms.settings, len(dialogue.terms.agents)
        own = dialogue.rounds_left(agent)
        gone = settings.rounds - own if parties == 2 else len(dialogue.offers) / parties
        moves_a_round = 2 if parties == 2 else parties * parties
        room = (settings.max_moves - len(dialogue.moves) - parties) // moves_a_round
        return cls(gone, max(min(own, room) - 1, 0), parties)

    def horizon(self, discount: float) -> float:
        """The rounds that an agent with this discount is still willing to spend."""
        return self.left if discount == 1 else ceil(log(_PATIENCE) / log(discount) - self.gone)

    def hurried(self, discount: float) -> Self:
        """The clock by which an agent with this discount concedes. It keeps its last offer back."""
        if discount == 1:
            return self
        return self._replace(left=min(self.left, max(int(self.horizon(discount)), 1)))

    def through(self, rounds: float, end: float) -> float:
        """How far, from 0 to 1, it is through so many rounds, which finish with `end` left."""
        if self.left <= end:
            return 1.0
        return max(1 - (self.left - end) / min(rounds, self.gone + self.left - end), 0.0)


def is_last_word(agent: str, dialogue: Dialogue) -> bool:
    """Whether no other party could follow the agent's move with an offer that is then accepted."""
    if dialogue.terms.settings.max_moves - len(dialogue.moves) < 4:
        return True
    return not any(map(dialogue.rounds_left, dialogue.terms.others(agent)))
