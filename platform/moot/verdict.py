"""What came of a dialogue."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from moot_agents import Note
from moot_protocols import HIDDEN, Dialogue, Move, Refusal
from moot_protocols.forfeit import Forfeit
from moot_protocols.view import counted

if TYPE_CHECKING:
    from moot_protocols.record import Record

FORMAT = 1
"""The version of the transcript format."""


@dataclass(repr=False)
class Verdict:
    dialogue: Dialogue[Any, Any]
    refused: Refusal | None = None
    """The first illegal move of a judged dialogue; everything else describes those before it."""
    refused_move: Move | None = None
    forfeits: Sequence[Forfeit] = ()
    record: "Record | None" = None
    """The signed record of a run over XMPP."""
    signers_verified: bool = False
    notes: Sequence[Note] = field(default_factory=list)
    """The agents' private notes from a local run. No transcript includes them."""

    @cached_property
    def outcome(self) -> Any:
        return self.dialogue.outcome()

    @property
    def finished(self) -> bool:
        """Whether the protocol's termination rule was met."""
        return self.dialogue.finished

    @property
    def moves(self) -> Sequence[Any]:
        return self.dialogue.moves

    @property
    def faults(self) -> list[str]:
        """What went wrong with an agent, each as a sentence that names it."""
        failures = [note for note in self.notes if note.kind == "fault"]
        return [*(f"{note.agent} {note.text}" for note in failures), *map(str, self.forfeits)]

    @property
    def ok(self) -> bool:
        """Whether every move was legal and no agent failed."""
        return self.refused is None and not self.faults

    def headline(self) -> str:
        moves = counted(len(self.moves), "move")
        if self.finished:
            return f"Outcome: {self.dialogue.view.headline()} (after {moves})"
        stopped = "stopped by the move limit at" if self.dialogue.turn is None else "after"
        return f"Outcome so far: {self.dialogue.view.headline()} (not finished, {stopped} {moves})"

    def explain(self) -> str:
        """The outcome and the reasons for it, in sentences."""
        refused = [f"Stopped: {self.refused}"] if self.refused else []
        lines = (self.headline(), *self.dialogue.view.explanation(), *self.faults, *refused)
        return "\n".join(lines)

    def to_dict(self) -> dict[str, Any]:
        """The transcript: all that is public, in the form that `judge` reads."""
        dialogue = self.dialogue
        transcript = {
            "protocol": dialogue.protocol.name,
            "finished": self.finished,
            "outcome": self.outcome,
            **dialogue.summary(),
            "refused": self.refused and asdict(self.refused),
            "forfeits": [forfeit.written() for forfeit in self.forfeits],
            "format": FORMAT,
            "terms": dialogue.terms.written(),
            "moves": [self._written(id, move) for id, move in enumerate(self.moves, 1)],
        }
        if self.record:
            signers = self.record.signers().written() | {"verified": self.signers_verified}
            transcript |= {"signers": signers, "record": self.record.written()}
        return transcript

    def _written(self, id: int, move: Move) -> dict[str, Any]:
        fields = {"by": move.by, "act": HIDDEN} if move.act == HIDDEN else move.written()
        return {"id": id, **fields, **self.dialogue.annotations(id)}

    def to_json(self) -> str:
        return json.dumps(self.to_dict())

    def save(self, path: str | PathLike[str]) -> None:
        """Write the transcript, as JSON."""
        Path(path).write_text(self.to_json() + "\n", encoding="utf-8")

    def __repr__(self) -> str:
        return f"<Verdict {self.headline()}>"
