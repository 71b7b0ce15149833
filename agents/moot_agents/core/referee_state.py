"""The referee's signed log of a dialogue: whom it admits, what it accepts, and who may see what."""

import json
import re
import secrets
from bisect import bisect_right
from collections.abc import Callable, Sequence
from typing import Literal

from pydantic import ValidationError

from moot_agents.core.referee import Referee
from moot_protocols import Move, Protocol, Terms
from moot_protocols.acl import Log
from moot_protocols.admission import Admission
from moot_protocols.limits import MAX_BATCH_BYTES, MAX_MOVE_BYTES, SEAL_BYTES
from moot_protocols.model import first_cause
from moot_protocols.moves import RefusalError
from moot_protocols.record import (
    BY_REFEREE,
    Acceptance,
    Batch,
    Charter,
    Closing,
    DialogueLog,
    Sealed,
    Signer,
    opening_hash,
    verifies,
    view_hash,
    weight,
)


def draft_charter(terms: Terms, admission: Admission, signer: Signer) -> str:
    nonce = secrets.token_hex(16)
    charter = Charter(
        terms=terms.in_full(), admission=admission, referee_key=signer.key, nonce=nonce
    )
    return charter.model_dump_json()


_PADDED = re.compile(r"\.[0-9]*0\b")  # decimals that end in a zero


class RefereeState:
    """A dialogue with its signed log. A stored log is played again under the rules."""

    def __init__(self, log: DialogueLog, protocols: Callable[[str], Protocol]) -> None:
        self.log = log
        self.charter = Charter.model_validate_json(log.charter)
        self.admission = self.charter.admission
        self.protocol = protocols(self.charter.terms["protocol"])
        self.terms = self.charter.read_terms(self.protocol.terms)
        self.referee = Referee(self.protocol, self.terms)
        self.dialogue = self.referee.dialogue
        self.agent_at = {jid: name for name, jid in self.admission.jids.items()}
        for batch in log.batches:
            self.replay(batch, batch.read(self.protocol))

    def replay(self, batch: Batch, moves: Sequence[Move]) -> None:
        """Play the moves of a batch that is in the log already; raises `IllegalMove`."""
        for sealed, move in zip(batch.moves, moves, strict=True):
            (self.dialogue.add if sealed.hash else self.dialogue.play)(move)

    @property
    def absent(self) -> tuple[str, ...]:
        return tuple(name for name in self.terms.agents if name not in self.log.acceptances)

    @property
    def is_open(self) -> bool:
        """Whether every agent has accepted the terms."""
        return len(self.log.acceptances) == len(self.terms.agents)

    @property
    def turn(self) -> str | None:
        return self.dialogue.turn if self.is_open else None

    @property
    def is_over(self) -> bool:
        return bool(self.log.closing) or (self.is_open and not self.dialogue.turn)

    @property
    def length(self) -> int:
        return len(self.dialogue.moves)

    @property
    def head(self) -> str:
        log = self.log
        if log.batches:
            return log.batches[-1].head()
        return opening_hash(log.charter, self.terms.agents, log.acceptances)

    def admit(self, name: str, acceptance: Acceptance) -> bool:
        """Note that an agent accepts the terms; whether that is news."""
        earlier = self.log.acceptances.get(name)
        if acceptance.key != self.admission.keys.agents.get(name, acceptance.key):
            raise RefusalError("key", f"the terms pin another key for {name}.")
        if earlier and earlier.key != acceptance.key:
            raise RefusalError("key", f"{name} joined this dialogue with another key.")
        if earlier or self.log.closing:
            return False
        if not acceptance.accepts(self.log.charter, name):
            raise RefusalError("signature", "the signature is not over these terms.")
        # Sorted as the journal gives them back, so that a transcript is the same after a restart.
        self.log.acceptances = dict(sorted({**self.log.acceptances, name: acceptance}.items()))
        return True

    def holds(self, batch: Batch) -> bool:
        """Whether this very batch has been accepted already."""
        if batch.position >= self.length:
            return False
        return self.log.batch_at(batch.position).signature == batch.signature

    def accept(self, sender: str, batch: Batch) -> None:
        """Add a batch whole, or raise `RefusalError` and change nothing.

        Anyone may hand back a batch that another signed, to a referee that has lost it.
        """
        if not self.is_open:
            raise RefusalError("admission", "not every agent has accepted the terms.")
        name, head = batch.by, batch.head()
        if name != sender and not self._is_signed(batch, head):
            raise RefusalError("sender", f"this account speaks for {sender}, not {name}.")
        if batch.position != self.length:
            reason = f"the log holds {self.length} moves, not {batch.position}."
            raise RefusalError("position", reason)
        if self.turn is None:
            raise RefusalError("finished", "the dialogue is over.")
        if self.turn != name:
            raise RefusalError("turn", f"it is {self.turn}'s turn.")
        if weight(batch.moves) > MAX_BATCH_BYTES:
            reason = f"a move has at most {MAX_MOVE_BYTES:,} bytes, and a batch about as many."
            raise RefusalError("size", reason)
        if batch.after != self.head:
            raise RefusalError("chain", "this batch follows another log than the referee's.")
        if not self._is_signed(batch, head):
            raise RefusalError("signature", f"{name} did not sign this batch, or may not.")
        moves = [self._read(sealed, id) for id, sealed in enumerate(batch.moves, self.length + 1)]
        self.referee.accept(name, moves, batch.forfeit)
        self.log.batches.append(batch)

    def _is_signed(self, batch: Batch, head: str) -> bool:
        if batch.forfeit in BY_REFEREE:
            return verifies(self.charter.referee_key, batch.signature, head)
        acceptance = self.log.acceptances.get(batch.by)
        return acceptance is not None and verifies(acceptance.key, batch.signature, head)

    def _read(self, sealed: Sealed, id: int) -> Move:
        try:
            move = self.protocol.move.model_validate_json(text := sealed.text or "")
            # A signed move is read as it stands, so p(20.0) would not be the same fact as p(20).
            if _PADDED.search(text) and move != self.protocol.move.model_validate(json.loads(text)):
                cause = "in a formula, write each number in its shortest form, as 20 for 20.0"
                raise RefusalError("malformed", f"move {id}: {cause}.")
        except ValidationError as error:
            raise RefusalError("malformed", f"move {id}: {first_cause(error)}.") from None
        return move

    def forfeit(self, cause: Literal["timeout", "refusals"], signer: Signer) -> Batch:
        place = {"position": self.length, "after": self.head}
        move = self.referee.forfeit(cause)
        batch = Batch.signed(signer, by=move.by, moves=(Sealed.of(move),), forfeit=cause, **place)
        self.log.batches.append(batch)
        return batch

    def close(self, signer: Signer) -> Closing:
        fields = {"head": self.head, "finished": self.dialogue.finished, "absent": self.absent}
        if self.protocol.has_audiences:
            fields["views"] = tuple(map(self._view_hash, self.terms.agents))
        self.log.closing = Closing.signed(signer, outcome=self.stated_outcome(), **fields)
        return self.log.closing

    def stated_outcome(self) -> str:
        """The outcome as JSON for the closing; empty in a protocol that has private moves."""
        return "" if self.protocol.has_audiences else json.dumps(self.dialogue.outcome())

    def _view_hash(self, name: str) -> str:
        copy = (self._as_seen_by(name, batch) for batch in self.log.batches)
        return view_hash(name, (move for batch in copy for move in batch.moves))

    def log_for(self, name: str, position: int) -> Log:
        """One message's worth of the log from a position on, as far as this agent may see it."""
        log, page, room = self.log, list[Batch](), MAX_BATCH_BYTES
        position = min(position, self.length)
        first = bisect_right(log.batches, position, key=lambda batch: batch.end)
        for index in range(first, len(log.batches)):
            batch = log.batches[index]
            room -= weight(batch.moves) + 2 * SEAL_BYTES
            if page and room < 0:
                break
            page.append(self._as_seen_by(name, batch) if self.protocol.has_audiences else batch)
        start, end = (page[0].position, page[-1].end) if page else (position, position)
        admitted = start == 0 and (self.is_open or log.closing)
        return Log(
            position=start,
            length=self.length,
            turn=self.turn,
            acceptances=log.acceptances if admitted else None,
            batches=tuple(page),
            closing=log.closing if end == self.length else None,
        )

    def _as_seen_by(self, name: str, batch: Batch) -> Batch:
        moves = zip(batch.moves, self.dialogue.moves[batch.position : batch.end], strict=True)
        seen = [s if self.dialogue.is_heard_by(name, move) else s.hidden() for s, move in moves]
        return batch.model_copy(update={"moves": tuple(seen)})
