"""What came of a dialogue."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from moot.layout import lines_of
from moot_agents import Note
from moot_protocols import HIDDEN, Dialogue, Move, Refusal
from moot_protocols.dialogue import view_of
from moot_protocols.forfeit import Forfeit
from moot_protocols.prose import counted, listing
from moot_protocols.view import Block, View

if TYPE_CHECKING:
    from moot.files.scenario import Seating
    from moot_agents.core.referee_state import RefereeState
    from moot_protocols.record import Record

FORMAT = 1
"""The version of the transcript format."""


@dataclass(repr=False)
class Findings:
    """A dialogue with its outcome, its faults and, after XMPP, its signed record."""

    dialogue: Dialogue[Any, Any]
    refused: Refusal | None = None
    """The first illegal move of a judged dialogue; everything else describes those before it."""
    refused_move: Move | None = None
    forfeits: Sequence[Forfeit] = ()
    record: "Record | None" = None
    """The signed record of a run over XMPP."""
    signers_verified: bool = False
    notes: Sequence[Note] = field(default_factory=list)
    """The agents' notes from a local run, or one agent's own. No transcript includes them."""
    seating: "Seating | None" = None
    """The briefs and strategies of a local run. No transcript includes them."""

    @classmethod
    def of(cls, state: "RefereeState", notes: Sequence[Note] = ()) -> Self:
        """Only a closed dialogue has a signed record; an open one gives its moves so far."""
        if state.log.closing is None:
            return cls(state.dialogue, forfeits=state.log.forfeits())
        record = state.log.record()
        pinned = state.admission.keys == record.signers()
        return cls(state.dialogue, None, None, record.forfeits(), record, pinned, notes)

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

    def view(self, formal: bool = False) -> "View[Any]":
        """The dialogue in plain words, or with its formulas as they are written."""
        return view_of(self.dialogue, formal)

    def headline(self, *, formal: bool = False) -> str:
        if absent := self._absent:
            return f"No outcome: the dialogue never opened, as {listing(absent)} did not join"
        moves = counted(len(self.moves), "move")
        if self.record and (agent := self.record.seen_by()):
            moves += f", as far as {agent} could see"
        if self.finished:
            return f"Outcome: {self.view(formal).headline()} (after {moves})"
        stopped = "stopped by the move limit at" if self.dialogue.turn is None else "after"
        return f"Outcome so far: {self.view(formal).headline()} (not finished, {stopped} {moves})"

    def explain(
        self,
        *,
        detail: bool = False,
        formal: bool = False,
        private: bool = False,
        seen_by: str | None = None,
    ) -> str:
        """The outcome and the reasons for it, as text. `detail` adds the full explanation;
        `private` and `seen_by` add `accounts`."""
        refused = [f"Stopped: {self.refused}"] if self.refused else []
        reasons = self.reasons(detail=detail, formal=formal, private=private, seen_by=seen_by)
        return "\n".join((self.headline(formal=formal), *lines_of(reasons), *self.faults, *refused))

    def reasons(
        self,
        *,
        detail: bool = False,
        formal: bool = False,
        private: bool = False,
        seen_by: str | None = None,
    ) -> list[Block]:
        """What follows the headline. A protocol that has no overview gives its explanation."""
        blocks = self.overview(formal=formal)
        if (detail or not blocks) and (lines := self.detail(formal=formal)):
            blocks += ["", *lines] if blocks else lines
        accounts = self.accounts(private=private, seen_by=seen_by, formal=formal)
        for agent, sentences in accounts.items():
            blocks += ["", f"{agent}'s own view (private):", *(f"  {text}" for text in sentences)]
        return blocks

    def overview(self, *, formal: bool = False) -> list[Block]:
        """The verdict at a glance: paragraphs, tables and charts."""
        return [] if self._absent else list(self.view(formal).overview())

    def detail(self, *, formal: bool = False) -> list[str]:
        """The protocol's full explanation, a line at a time. Leading spaces indent a line."""
        view = self.view(formal)
        return [] if self._absent else list(map(view.glossary().gloss, view.explanation()))

    def accounts(
        self, *, private: bool = False, seen_by: str | None = None, formal: bool = False
    ) -> dict[str, list[str]]:
        """What agents' own views add, as sentences under each one's name: those of the agent that
        `seen_by` names, or else everyone's if `private`. No transcript includes them."""
        accounts: dict[str, list[str]] = {}
        say = self.view(formal).words.say
        for note in self.notes:
            if note.kind == "account" and (note.agent == seen_by if seen_by else private):
                accounts.setdefault(note.agent, []).append(say(note.text))
        return accounts

    @property
    def _absent(self) -> list[str]:
        return [forfeit.agent for forfeit in self.forfeits if forfeit.cause == "absent"]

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
            "terms": dialogue.terms.in_full(),
            "moves": [self._written(id, move) for id, move in enumerate(self.moves, 1)],
        }
        if self.record:
            signers = self.record.signers().written() | {"verified": self.signers_verified}
            transcript |= {"seen_by": self.record.seen_by(), "signers": signers}
            transcript["record"] = self.record.written()
        return transcript

    def _written(self, id: int, move: Move) -> dict[str, Any]:
        fields = {"by": move.by, "act": HIDDEN} if move.act == HIDDEN else move.written()
        return {"id": id, **fields, **self.dialogue.annotations(id)}

    def to_json(self) -> str:
        return json.dumps(self.to_dict())

    def save(self, path: str | PathLike[str]) -> None:
        """Write the transcript, as JSON. Only its owner may read it, as it may hold moves that
        had a limited audience."""
        from moot.files.private import write_private_output

        write_private_output(Path(path), f"{self.to_json()}\n".encode())

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.headline()}>"
