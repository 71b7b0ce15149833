"""The state of an exchange: the proposal on the table, and what each agent has said of itself."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

import moot_protocols
from moot_protocols import Opening
from moot_protocols.exchange.moves import Move
from moot_protocols.exchange.resources import Goal, Resource
from moot_protocols.exchange.terms import Terms
from moot_protocols.logic import mentions


@dataclass(slots=True)
class Statements:
    """What one agent has said of itself, each with the id of the latest move that said it."""

    has: dict[Resource, int] = field(default_factory=dict)
    lacks: dict[Resource, int] = field(default_factory=dict)
    wants: dict[Goal, int] = field(default_factory=dict)
    does_not_want: dict[Goal, int] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.has) + len(self.lacks) + len(self.wants) + len(self.does_not_want)


def content_of(move: Move) -> object:
    """Equal for two utterances that differ only in the order of their lists."""
    return _content(move.by, move.parts())


@lru_cache(maxsize=64)  # a rule, the referee's copy and both agents' copies ask about one move
def _content(by: str, parts: tuple[tuple[str, ...], ...]) -> object:
    return (by, *map(frozenset, parts))


class Dialogue(moot_protocols.Dialogue[Terms, Move]):
    """An exchange so far: the latest proposal, and what each agent is committed to."""

    def setup(self) -> None:
        self.proposal: Move | None = None
        """The latest proposal."""
        self.said = {agent: Statements() for agent in self.terms.agents}
        self.uttered: dict[object, int] = {}

    def checkpoint(self) -> None:
        self.trail.keep_length(self.uttered)  # moves only add entries to it

    @property
    def deal(self) -> Move | None:
        """The proposal that was accepted."""
        return self.proposal if self.finished and self.moves[-1].act == "accept" else None

    def outcome(self) -> dict[str, list[str]] | None:
        if (deal := self.deal) is None:
            return None
        return {agent: list(map(str, deal.given_by(agent))) for agent in self.terms.agents}

    def candidates(self, act: str) -> Iterator[Move]:
        if act != "propose":
            yield Move(by=self.speaker, act=act)

    def openings(self) -> Iterator[Opening]:
        if self.turn is not None:
            yield Opening("propose", {}, "what to give and get, with any reasons and critique")

    def decline(self) -> Move:
        return Move(by=self.speaker, act="withdraw")

    def discloses(self, move: Move) -> Iterator[str]:
        parts = [*move.parts()]
        if move.act == "accept" and self.proposal:
            parts += self.proposal.give, self.proposal.get
        return (atom for part in parts for formula in part for atom in mentions(formula))

    # Updates

    def table(self, move: Move) -> None:
        """Replaces the proposal on the table."""
        self.proposal = move
        self.uttered[content_of(move)] = len(self.moves)

    def commit(self, move: Move) -> None:
        """Binds the speaker to having what it gives or uses, to lacking what it asks for or
        denies, and to the goals that it states or disowns."""
        said, id = self.said[move.by], len(self.moves)
        for store, items in (
            (said.has, move.owned),
            (said.lacks, move.lacked),
            (said.wants, move.goals),
            (said.does_not_want, move.disowned),
        ):
            if items:
                self.trail.put_all(store, items, id)

    def advance(self, move: Move) -> None:
        self.finished = move.act != "propose"
        self.stage = "closed" if self.finished else "negotiating"
        self.speaker = self.terms.other(move.by)
