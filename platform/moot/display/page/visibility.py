"""How much of a dialogue a page or an export may show."""

from dataclasses import dataclass
from typing import Any

from moot.errors import UsageError
from moot_protocols import HIDDEN, Dialogue, Move, Terms
from moot_protocols.model import unknown


@dataclass(frozen=True)
class Visibility:
    """What a viewer may see. By default: the moves that everyone heard, and nobody's beliefs."""

    private: bool = False
    agent: str | None = None
    """Keep to what this agent could know."""

    def check(self, terms: Terms) -> None:
        if self.agent is not None and self.agent not in terms.agents:
            raise UsageError(unknown("agent", self.agent, terms.agents))

    @property
    def is_total(self) -> bool:
        return self.private and self.agent is None

    def reads_mind_of(self, agent: str) -> bool:
        return self.private and self.agent in (None, agent)

    def hears(self, dialogue: Dialogue[Any, Any], move: Move) -> bool:
        if move.act == HIDDEN:
            return False
        hearers = dialogue.terms.agents if self.agent is None else [self.agent]
        return self.is_total or all(dialogue.is_heard_by(agent, move) for agent in hearers)

    def follow(self, dialogue: Dialogue[Any, Any], move: Move) -> None:
        """Add a move to the viewer's own copy of a dialogue."""
        if self.hears(dialogue, move):
            dialogue.play(move)
        else:
            dialogue.play_hidden(move.by)

    def replay(self, dialogue: Dialogue[Any, Any]) -> Dialogue[Any, Any]:
        """The dialogue as the viewer knows it, so that no panel or outcome gives the rest away."""
        if not dialogue.protocol.has_audiences:
            return dialogue
        known = dialogue.protocol.open(dialogue.terms)
        for move in dialogue.moves:
            self.follow(known, move)
        return known
