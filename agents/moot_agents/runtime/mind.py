"""A participant's own copy of a dialogue and its seat in it. It runs off the event loop."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from moot_agents.observer import Observer
from moot_agents.runtime.proceedings import seal, weight
from moot_agents.seat import Seat, StrategyClass
from moot_agents.strategy import Brief
from moot_protocols import Protocol, Terms
from moot_protocols.admission import Admission
from moot_protocols.limits import MAX_BATCH_BYTES
from moot_protocols.record import Batch, Sealed, Signer, unseal


@dataclass(frozen=True)
class Engagement:
    """All that one agent brings to one dialogue."""

    name: str
    protocol: Protocol
    terms: Terms
    admission: Admission
    brief: Brief
    strategy: StrategyClass
    seed: int = 0
    observer: Observer = field(default_factory=Observer)


class Progress(NamedTuple):
    stages: list[str]
    """The stage after each move newly confirmed."""
    batch: Batch | None = None
    performative: str = ""


class Mind:
    def __init__(self, engagement: Engagement, signer: Signer, known: int = 0) -> None:
        """The first `known` moves have been shown already, by a mind that this one replaces."""
        self._engagement, self._signer, self._known = engagement, signer, known
        self._observer = engagement.observer
        self.dialogue = engagement.protocol.open(engagement.terms)
        self._seat: Seat | None = None
        self._heard = 0
        self.is_speaking = self._is_abandoned = False

    def abandon(self) -> None:
        """Called from the event loop: show nothing more, and stop as soon as may be."""
        self._observer, self._is_abandoned = Observer(), True

    def follow(self, log: Sequence[Batch], count: int, head: str, may_speak: bool) -> Progress:
        """Hear the first `count` batches of the log, and then make any moves that are due."""
        engagement, dialogue = self._engagement, self.dialogue
        if self._seat is None:
            name, terms, brief = engagement.name, engagement.terms, engagement.brief
            self._seat = Seat(name, terms, brief, engagement.strategy, engagement.seed)
        for batch in log[self._heard : count]:
            if self._is_abandoned:
                return Progress([])
            if batch.end > len(dialogue.moves):  # its own were heard when it made them
                self._report_forfeit(batch)
                for _ in unseal(batch, dialogue):
                    self._hear(self._seat)
        self._heard = count
        start, self._known = self._known, max(self._known, len(dialogue.moves))
        progress = Progress(dialogue.stages[start:])
        if may_speak and len(log) == count and dialogue.turn == engagement.name:
            position = len(dialogue.moves)
            self.is_speaking = True
            batch = self._speak(self._seat, head)
            self.is_speaking = False
            act = engagement.protocol.act_named[dialogue.moves[position].act]
            progress = Progress(progress.stages, batch, act.performative)
        self._observer.caught_up(dialogue)
        return progress

    def _speak(self, seat: Seat, head: str) -> Batch:
        dialogue, name = self.dialogue, self._engagement.name
        position, room, forfeit = len(dialogue.moves), MAX_BATCH_BYTES, None
        moves: list[Sealed] = []
        while dialogue.turn == name and not forfeit and not (moves and self._is_abandoned):
            chosen = seat.choose(dialogue)
            self._report_notes(seat)
            move = chosen or dialogue.forfeit()
            sealed = seal(move)
            if (room := room - weight([sealed])) < 0 and moves:
                break  # the same choice will come again, for the next batch
            forfeit = None if chosen else "error"
            moves.append(sealed)
            dialogue.play(move)
            self._hear(seat)
        fields = {"by": name, "position": position, "after": head, "forfeit": forfeit}
        return Batch.signed(self._signer, moves=tuple(moves), **fields)

    def _hear(self, seat: Seat) -> None:
        is_news = len(self.dialogue.moves) > self._known
        if is_news:
            self._observer.move(self.dialogue)
        seat.hear(self.dialogue)
        if is_news:
            self._report_notes(seat)
        else:
            seat.take_notes()

    def _report_notes(self, seat: Seat) -> None:
        for note in seat.take_notes():
            self._observer.note(note)

    def _report_forfeit(self, batch: Batch) -> None:
        if batch.forfeit and batch.end > self._known:
            self._observer.notice(str(batch.forfeited()))
