"""What sellers and advisers share: they answer questions, and leave a market that has stalled."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any

from moot_agents.purchase.role import Party, Role
from moot_protocols import HIDDEN
from moot_protocols.limits import MAX_MOVE_BYTES
from moot_protocols.purchase import Dialogue, Move, Option

MOST_IDLE_ROUNDS = 100
"""A host leaves after so many rounds in which no buyer enters or leaves and it sells nothing."""


class Host(Role):
    """A role that buyers visit: a seller or an adviser."""

    def __init__(self, agent: Party) -> None:
        super().__init__(agent)
        self.owed: dict[tuple[str, str], Move] = {}
        """Each agent's latest unanswered move on each topic, earliest first."""
        self._idle_since = 1

    @abstractmethod
    def topic(self, move: Move, dialogue: Dialogue) -> str | None:
        """What another agent's move asks of the host, if anything."""

    @abstractmethod
    def hear_self(self, move: Move, dialogue: Dialogue) -> None:
        """Note the host's own move, and remove from `owed` the questions that it answers."""

    @abstractmethod
    def answers(self, question: Move, dialogue: Dialogue) -> Iterator[Move]:
        """The moves that would answer a question, best first."""

    def hear(self, move: Move, dialogue: Dialogue) -> None:
        if move.act == HIDDEN:
            return
        is_turnover = move.act in ("enter", "withdraw") and dialogue.terms.roles[move.by] == "buyer"
        if is_turnover or (move.by, move.act) == (self.name, "agree-to-sell"):
            self._idle_since = dialogue.round
        if move.by == self.name:
            self.hear_self(move, dialogue)
        elif move.act == "withdraw":
            self.owed = {key: asked for key, asked in self.owed.items() if asked.by != move.by}
        elif topic := self.topic(move, dialogue):
            self.owed[move.by, topic] = move

    def suggest(self, dialogue: Dialogue) -> Iterator[Move]:
        most_idle = min(MOST_IDLE_ROUNDS, dialogue.terms.share // 2)
        is_stalled = dialogue.round > self._idle_since + most_idle
        visitor, latest = dialogue.visitor, dialogue.moves[-1]

        def urgency(asked: Move) -> tuple[bool, ...]:
            # A visitor is waiting for its answer, and an agreement is a sale.
            is_visitors = asked.by == visitor
            return is_visitors and asked is latest, is_visitors, asked.act == "agree-to-buy"

        for question in sorted(self.owed.values(), key=urgency, reverse=True):
            if not is_stalled or any(urgency(question)):
                yield from self.answers(question, dialogue)
        if is_stalled and not dialogue.visitor:
            yield self.say("withdraw")

    def alike(self, request: Move, options: Sequence[Option] = ()) -> list[str]:
        """A request's asker, then the others whose open requests match the same options."""
        picked = [option.meets(request.constraint) for option in options]
        askers = (
            other.by
            for other in self.owed.values()
            if (other.act, other.about) == (request.act, request.about)
            if other.constraint == request.constraint
            or picked == [option.meets(other.constraint) for option in options]
        )
        return list(dict.fromkeys((request.by, *askers)))

    def tell(self, act: str, hearers: Sequence[str], **fields: Any) -> Move:
        """One move to as many of the hearers as fit in it, from the first on."""
        move = self.say(act, *hearers, **fields)
        if len(hearers) > 1 and len(move.to_json().encode()) > MAX_MOVE_BYTES:
            return self.tell(act, hearers[: len(hearers) // 2], **fields)
        return move
