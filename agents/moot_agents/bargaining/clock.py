"""How far a negotiation has gone for one agent, and how much of it is left."""

from math import ceil, log
from typing import NamedTuple, Self

from moot_protocols.bargaining import Dialogue

_KEPT_GAIN = 0.8
"""An agent with a discount means to settle while this share of its gain is left."""


class Clock(NamedTuple):
    """The rounds that one agent has used and has left."""

    gone: float
    left: int
    """How many of the agent's offers may follow its next one."""
    parties: int

    @classmethod
    def of(cls, agent: str, dialogue: Dialogue) -> Self:
        parties = len(dialogue.terms.agents)
        made = len(dialogue.information[agent].offers)
        gone = made if parties == 2 else len(dialogue.offers) / parties
        return cls(gone, max(offers_left(agent, dialogue) - 1, 0), parties)

    def horizon(self, discount: float) -> float:
        """The rounds that an agent with this discount is still willing to spend."""
        return self.left if discount == 1 else ceil(log(_KEPT_GAIN) / log(discount) - self.gone)

    def overdue(self, discount: float) -> float:
        """By how many rounds a deal is late, for an agent with this discount."""
        return 0 if discount == 1 else max(1 - self.horizon(discount), 0)

    def hurried(self, discount: float) -> Self:
        """The clock by which an agent with this discount concedes. It keeps its last offer back."""
        if discount == 1:
            return self
        return self._replace(left=min(self.left, max(int(self.horizon(discount)), 1)))

    def through(self, rounds: float, end: float) -> float:
        """The progress, from 0 to 1, through a phase of `rounds` that ends with `end` left."""
        gone, left, _ = self
        if left <= end:
            return 1.0
        return 0.0 if left - end >= rounds else 1 - (left - end) / min(rounds, gone + left - end)


def offers_left(agent: str, dialogue: Dialogue, after: int = 0) -> int:
    """How many offers an agent can make, starting `after` so many moves. The move limit counts."""
    terms = dialogue.terms
    parties, moves = len(terms.agents), terms.settings.max_moves - len(dialogue.moves) - after
    # An offer is of use if every party can answer it and one can close. Of two, a counter answers.
    fitting = (
        (moves - 1) // 2 if parties == 2 else (moves + parties * (parties - 1) - 1) // parties**2
    )
    return max(min(dialogue.rounds_left(agent), fitting), 0)
