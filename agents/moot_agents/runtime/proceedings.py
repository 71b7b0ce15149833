"""The referee's judgement of one dialogue: what it admits, accepts and tells. No I/O."""

import json
import secrets
from bisect import bisect_right
from collections.abc import Callable, Iterable
from typing import Any, Literal

from pydantic import ValidationError

from moot_agents.runtime.journal import Minutes
from moot_protocols import Dialogue, IllegalMove, Move, Protocol, Terms
from moot_protocols.acl import Log, Refuse
from moot_protocols.admission import Admission
from moot_protocols.limits import MAX_BATCH_BYTES, MAX_MOVE_BYTES, SEAL_BYTES
from moot_protocols.model import first_cause
from moot_protocols.record import (
    BY_REFEREE,
    Acceptance,
    Batch,
    Charter,
    Closing,
    Sealed,
    Signer,
    opening_hash,
    unseal,
    verifies,
    view_hash,
)


def draft_charter(terms: Terms, admission: Admission, signer: Signer) -> str:
    nonce = secrets.token_hex(16)
    charter = Charter(
        terms=terms.in_full(), admission=admission, referee_key=signer.key, nonce=nonce
    )
    return charter.model_dump_json()


def seal(move: Move) -> Sealed:
    return Sealed(salt=secrets.token_hex(16), text=move.to_json())


def weight(moves: Iterable[Sealed]) -> int:
    """Roughly the bytes that moves take in a message, before escaping."""
    return sum(SEAL_BYTES + len((move.text or "").encode()) for move in moves)


class Proceedings:
    def __init__(self, minutes: Minutes, protocols: Callable[[str], Protocol]) -> None:
        self.minutes = minutes
        self.charter = Charter.model_validate_json(minutes.charter)
        self.admission = self.charter.admission
        self.protocol = protocols(self.charter.terms["protocol"])
        self.terms = self.charter.read_terms(self.protocol.terms)
        self.dialogue: Dialogue[Any, Any] = self.protocol.open(self.terms)
        self.agent_at = {jid: name for name, jid in self.admission.jids.items()}
        for batch in minutes.batches:
            for _ in unseal(batch, self.dialogue):
                pass
        self._head = minutes.batches[-1].head() if minutes.batches else None

    @property
    def absent(self) -> tuple[str, ...]:
        return tuple(name for name in self.terms.agents if name not in self.minutes.acceptances)

    @property
    def is_open(self) -> bool:
        """Whether every agent has accepted the terms."""
        return len(self.minutes.acceptances) == len(self.terms.agents)

    @property
    def turn(self) -> str | None:
        return self.dialogue.turn if self.is_open else None

    @property
    def length(self) -> int:
        return len(self.dialogue.moves)

    @property
    def head(self) -> str:
        minutes = self.minutes
        return self._head or opening_hash(minutes.charter, self.terms.agents, minutes.acceptances)

    def admit(self, name: str, acceptance: Acceptance) -> bool:
        """Note that an agent accepts the terms; whether that is news."""
        earlier = self.minutes.acceptances.get(name)
        if acceptance.key != self.admission.keys.agents.get(name, acceptance.key):
            raise Refuse("key", f"the terms pin another key for {name}.")
        if earlier and earlier.key != acceptance.key:
            raise Refuse("key", f"{name} joined this dialogue with another key.")
        if earlier or self.minutes.closing:
            return False
        if not acceptance.accepts(self.minutes.charter, name):
            raise Refuse("signature", "the signature is not over these terms.")
        self.minutes.acceptances[name] = acceptance
        return True

    def holds(self, batch: Batch) -> bool:
        """Whether this very batch has been accepted already."""
        if batch.position >= self.length:
            return False
        return self.minutes.batches[self._index_at(batch.position)].signature == batch.signature

    def accept(self, name: str, batch: Batch) -> None:
        """Add a batch whole, or raise `Refuse` and change nothing."""
        if not self.is_open:
            raise Refuse("admission", "not every agent has accepted the terms.")
        if batch.by != name:
            raise Refuse("sender", f"this account speaks for {name}, not {batch.by}.")
        if batch.position != self.length:
            raise Refuse("position", f"the log holds {self.length} moves, not {batch.position}.")
        if self.turn is None:
            raise Refuse("finished", "the dialogue is over.")
        if self.turn != name:
            raise Refuse("turn", f"it is {self.turn}'s turn.")
        if weight(batch.moves) > MAX_BATCH_BYTES:
            reason = f"a move has at most {MAX_MOVE_BYTES:,} bytes, and a batch about as many."
            raise Refuse("size", reason)
        if batch.after != self.head:
            raise Refuse("chain", "this batch follows another log than the referee's.")
        head, key = batch.head(), self.minutes.acceptances[name].key
        if batch.forfeit in BY_REFEREE or not verifies(key, batch.signature, head):
            raise Refuse("signature", f"{name} did not sign this batch, or may not.")
        try:
            for sealed in batch.moves:
                self._play(name, sealed, bool(batch.forfeit) and sealed is batch.moves[-1])
        except Exception:
            self.dialogue.rewind(batch.position)
            raise
        self._append(batch, head)

    def _play(self, name: str, sealed: Sealed, forfeited: bool) -> None:
        number = self.length + 1
        try:
            move = self.protocol.move.model_validate_json(sealed.text or "")
            if move.by != name:
                raise Refuse("sender", f"move {number}: this account speaks only for {name}.")
            if forfeited and self.turn and move != self.dialogue.forfeit():
                raise Refuse("form", f"move {number} is not the one that a forfeit enters.")
            self.dialogue.play(move)
        except ValidationError as error:
            raise Refuse("malformed", f"move {number}: {first_cause(error)}.") from None
        except IllegalMove as error:
            raise Refuse(error.refusal.rule, f"move {number}: {error.refusal.reason}") from None

    def forfeit(self, cause: Literal["timeout", "refusals"], signer: Signer) -> Batch:
        """Move in the place of the agent whose turn it is."""
        move, place = self.dialogue.forfeit(), {"position": self.length, "after": self.head}
        batch = Batch.signed(signer, by=move.by, moves=(seal(move),), forfeit=cause, **place)
        self.dialogue.play(move)
        self._append(batch, batch.head())
        return batch

    def close(self, signer: Signer) -> Closing:
        fields = {"head": self.head, "finished": self.dialogue.finished, "absent": self.absent}
        if self.protocol.has_audiences:
            fields |= {"outcome": "", "views": tuple(map(self._view_hash, self.terms.agents))}
        else:
            fields["outcome"] = json.dumps(self.dialogue.outcome())
        self.minutes.closing = Closing.signed(signer, **fields)
        return self.minutes.closing

    def _view_hash(self, name: str) -> str:
        copy = (self._as_seen_by(name, batch) for batch in self.minutes.batches)
        return view_hash(name, (move for batch in copy for move in batch.moves))

    def log_for(self, name: str, position: int) -> Log:
        """One message's worth of the log from a position on, as far as this agent may see it."""
        minutes, page, room = self.minutes, list[Batch](), MAX_BATCH_BYTES
        position = min(position, self.length)
        for index in range(self._index_at(position), len(minutes.batches)):
            batch = minutes.batches[index]
            room -= weight(batch.moves) + 2 * SEAL_BYTES
            if page and room < 0:
                break
            page.append(self._as_seen_by(name, batch) if self.protocol.has_audiences else batch)
        start, end = (page[0].position, page[-1].end) if page else (position, position)
        admitted = start == 0 and (self.is_open or minutes.closing)
        return Log(
            position=start,
            length=self.length,
            turn=self.turn,
            acceptances=minutes.acceptances if admitted else None,
            batches=tuple(page),
            closing=minutes.closing if end == self.length else None,
        )

    def _as_seen_by(self, name: str, batch: Batch) -> Batch:
        moves = zip(batch.moves, self.dialogue.moves[batch.position : batch.end], strict=True)
        seen = [s if self.dialogue.is_heard_by(name, move) else s.hidden() for s, move in moves]
        return batch.model_copy(update={"moves": tuple(seen)})

    def _index_at(self, position: int) -> int:
        """Which batch holds the move that follows a position."""
        return bisect_right(self.minutes.batches, position, key=lambda batch: batch.end)

    def _append(self, batch: Batch, head: str) -> None:
        self.minutes.batches.append(batch)
        self._head = head
