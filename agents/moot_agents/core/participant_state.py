"""A participant's copy of the signed log: what it checks, and the conditions that follow."""

from collections import deque
from collections.abc import Iterator, Sequence

from pydantic import ValidationError

from moot_agents.core.machines import Event
from moot_agents.core.referee_state import RefereeState
from moot_agents.errors import RunFailed
from moot_protocols import IllegalMove, Move, Protocol, Terms
from moot_protocols.acl import Accept, Log, Turn
from moot_protocols.admission import Admission, Keys
from moot_protocols.limits import MAX_BATCH_BYTES
from moot_protocols.record import (
    Acceptance,
    Batch,
    Charter,
    DialogueLog,
    Sealed,
    Signer,
    opening_hash,
    verifies,
    weight,
)

_UNVERIFIED = "the referee's record does not verify"


class ParticipantState:
    """Checks what the referee sends against the log so far; raises `RunFailed` if they conflict."""

    def __init__(
        self, name: str, protocol: Protocol, terms: Terms, admission: Admission, signer: Signer
    ) -> None:
        self._name, self._protocol, self.terms = name, protocol, terms
        self._admission, self._signer = admission, signer
        self.log = DialogueLog("")
        self.head = ""
        """The hash of the log; empty until admission is over."""
        self.length = 0
        self.pending: Batch | None = None
        """The agent's own batch, until the log has it or has gone another way."""
        self._referee_length = 0
        """As the referee last gave it; -1 if it has lost even the acceptances."""
        self._turn: str | None = None
        self._signers = Keys()
        self._replay: RefereeState
        self._unchecked: deque[tuple[Batch, Sequence[Move] | None]] = deque()
        self._valid: set[tuple[str, str, str]] = set()
        """The key, signature and hash of each signature that this agent has made or checked."""

    @property
    def has_turn(self) -> bool:
        return self._turn == self._name and self.length == self._referee_length

    @property
    def extent(self) -> object:
        """What a log must change to be news."""
        return self.head, self._referee_length, self.log.closing

    def conditions(self) -> Iterator[Event]:
        """All that hold. The participant acts on the first that its state lists."""
        if self.head:
            yield Event.OPENING
        if self.log.closing:
            yield Event.END
        if self.length < self._referee_length:
            yield Event.GAP
        if self.length > self._referee_length:
            yield Event.LOSS
        if self.has_turn:
            yield Event.OWN_TURN
        if self.pending:
            yield Event.SIGNED

    def acceptance(self) -> Accept:
        own = Acceptance.of(self.log.charter, self._name, self._signer)
        self._valid.add((own.key, own.signature, own.hash(self.log.charter, self._name)))
        return Accept(acceptance=own)

    def first_lost(self) -> Accept | Turn | None:
        """What a referee with a shorter log needs first, unless part of that is hidden here."""
        if self._referee_length < 0:
            return self.acceptance()
        lost = self.log.batch_at(self._referee_length)
        return Turn(batch=lost) if all(sealed.text for sealed in lost.moves) else None

    def take_offer(self, text: str) -> bool:
        """Check the terms that the referee offers; whether they are news."""
        if text == self.log.charter:
            return False
        if self.head:
            raise RunFailed("the referee has begun this dialogue anew; it needs its old journal")
        try:
            charter = Charter.model_validate_json(text)
            key = charter.difference(self.terms, self._admission)
        except ValidationError:
            raise RunFailed("the referee offers terms that this Moot cannot read") from None
        if key:
            raise RunFailed(f'the referee offers other terms than this file: "{key}" differs')
        self._check_keys(Keys(referee=charter.referee_key))
        if self.terms.unrecorded(charter.terms):
            self.terms = charter.read_terms(self._protocol.terms)
        self.log, self._signers = DialogueLog(text), Keys(referee=charter.referee_key)
        self._replay = RefereeState(self.log, lambda name: self._protocol)
        return True

    def take_log(self, log: Log, said: Sequence[Move]) -> list[tuple[Batch, Sequence[Move]]]:
        """The batches in an announcement that follow on from those held, each with its moves.

        `said` begins with the moves of the pending batch.
        """
        if not self.head and log.acceptances is not None:
            keys = {name: acceptance.key for name, acceptance in log.acceptances.items()}
            self._signers = Keys(referee=self._signers.referee, agents=keys)
            self._check_keys(self._signers)
            self.log.acceptances = log.acceptances
            self.head = opening_hash(self.log.charter, self.terms.agents, log.acceptances)
        if not self.head:
            return []
        self._referee_length = log.length if log.turn or log.length or log.closing else -1
        self._turn, pending = log.turn, self.pending
        news = []
        for batch in filter(self._take_batch, log.batches):
            is_own = pending and batch.signature == pending.signature
            news.append((batch, said[: len(batch.moves)] if is_own else self._read(batch)))
            # The verdict follows from the text that was signed, not from a strategy's objects.
            self._unchecked.append((batch, None if is_own else news[-1][1]))
        if log.closing and self.length >= log.length:
            if log.closing.head != self.head:
                raise RunFailed(self._divergence(log.length))
            self.log.closing = log.closing
        return news

    def _read(self, batch: Batch) -> list[Move]:
        try:
            return batch.read(self._protocol)
        except ValidationError:
            raise RunFailed("the referee accepted a move that cannot be read") from None

    def _take_batch(self, batch: Batch) -> bool:
        if batch.position < self.length:
            if batch.signature != self.log.batch_at(batch.position).signature:
                raise RunFailed(self._divergence(batch.position))
        elif batch.position == self.length:
            if batch.after != self.head:
                raise RunFailed(self._divergence(batch.position))
            self.log.batches.append(batch)
            self.head, self.length, self.pending = batch.head(), batch.end, None
            return True
        return False

    def _divergence(self, position: int) -> str:
        return (
            f"by move {position + 1} the referee's log differs from the one that it gave before; "
            "if it was restored from a backup, it needs its newer journal"
        )

    def _check_keys(self, keys: Keys) -> None:
        own = Keys(agents={self._name: self._signer.key})
        if stranger := self._admission.keys.mismatch(keys) or own.mismatch(keys):
            raise RunFailed(f"the dialogue uses another key for {stranger} than this agent expects")

    def sign(self, moves: Sequence[Move], ends_in_forfeit: bool) -> None:
        """Make the pending batch of as many of these moves as fit in one."""
        sealed, room = list[Sealed](), MAX_BATCH_BYTES
        for move in map(Sealed.of, moves):
            if (room := room - weight([move])) < 0 and sealed:
                break
            sealed.append(move)
        forfeit = "error" if ends_in_forfeit and len(sealed) == len(moves) else None
        place = {"by": self._name, "position": self.length, "after": self.head}
        self.pending = Batch.signed(self._signer, moves=tuple(sealed), forfeit=forfeit, **place)
        self._valid.add((self._signer.key, self.pending.signature, self.pending.head()))

    def check_next(self) -> bool:
        """Check the signature of the oldest unchecked batch, and play its moves under the rules.
        False if there was none. Done while others speak, this leaves little for the close."""
        if not self._unchecked:
            return False
        batch, moves = self._unchecked.popleft()
        if key := batch.key(self._signers):
            self._verifies(key, batch.signature, batch.head())  # `verified` words any failure
        try:
            self._replay.replay(batch, moves or self._read(batch))
        except IllegalMove as error:
            raise RunFailed(f"{_UNVERIFIED}: {error.refusal}") from None
        return True

    def _verifies(self, *signed: *tuple[str, str, str]) -> bool:
        if signed not in self._valid and verifies(*signed):
            self._valid.add(signed)
        return signed in self._valid

    def verified(self) -> RefereeState:
        """The closed dialogue, with every signature checked and every move played afresh."""
        while self.check_next():
            pass
        record, replay = self.log.record(), self._replay
        if fault := record.first_fault(self.terms.agents, self._verifies):
            raise RunFailed(f"{_UNVERIFIED}: {fault}")
        stated = record.closing.finished, record.closing.outcome
        if replay.turn or stated != (replay.dialogue.finished, replay.stated_outcome()):
            raise RunFailed(f"{_UNVERIFIED}: its verdict is not the one that the moves give")
        return replay
