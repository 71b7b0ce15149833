"""A participant's copy of the signed log: what it checks, and what it has to ask for next."""

from collections.abc import Sequence

from pydantic import ValidationError

from moot_agents.core.referee_state import RefereeState
from moot_agents.errors import RunFailed
from moot_protocols import IllegalMove, Move, Protocol, Terms
from moot_protocols.acl import Accept, Content, Join, Log, Sync, Turn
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
    weight,
)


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
        self.referee_length = 0
        self._turn: str | None = None
        self._is_admitted = False

    @property
    def is_behind(self) -> bool:
        return self.length < self.referee_length

    @property
    def has_turn(self) -> bool:
        return self._turn == self._name and self.length == self.referee_length

    @property
    def is_ahead(self) -> bool:
        """Whether the referee has lost what it once told, as when it is restored from a backup."""
        return bool(self.head) and (self.referee_length < self.length or not self._is_admitted)

    def request(self) -> Content:
        """What to send, now and for as long as the referee is silent. All are safe to repeat."""
        if not self.log.charter:
            return Join()
        if not self._is_admitted:
            return Accept(acceptance=Acceptance.of(self.log.charter, self._name, self._signer))
        if not self.is_ahead:
            return Turn(batch=self.pending) if self.pending else Sync(position=self.length)
        lost = self.log.batch_at(self.referee_length)
        is_whole = all(sealed.text for sealed in lost.moves)
        return Turn(batch=lost) if is_whole else Sync(position=self.length)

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
        self.log = DialogueLog(text)
        return True

    def take_log(self, log: Log) -> list[Batch]:
        """The batches in an announcement that follow on from those held."""
        if self.log.charter and not self.head and log.acceptances is not None:
            self._check_keys(Keys(agents={name: a.key for name, a in log.acceptances.items()}))
            self.log.acceptances = log.acceptances
            self.head = opening_hash(self.log.charter, self.terms.agents, log.acceptances)
        if not self.head:
            return []
        self._is_admitted = bool(log.turn or log.length or log.closing)
        self.referee_length, self._turn = log.length, log.turn
        news = [batch for batch in log.batches if self._take_batch(batch)]
        if log.closing and not self.is_behind:
            if log.closing.head != self.head:
                raise RunFailed(self._divergence(log.length))
            self.log.closing = log.closing
        return news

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

    def verified(self) -> RefereeState:
        """The closed dialogue, with every signature checked and every move played afresh."""
        record, trouble = self.log.record(), "the referee's record does not verify"
        if fault := record.first_fault(self.terms.agents):
            raise RunFailed(f"{trouble}: {fault}")
        try:
            replay = RefereeState(self.log, lambda name: self._protocol)
        except IllegalMove as error:
            raise RunFailed(f"{trouble}: {error.refusal}") from None
        stated = record.closing.finished, record.closing.outcome
        if replay.turn or stated != (replay.dialogue.finished, replay.stated_outcome()):
            raise RunFailed(f"{trouble}: its verdict is not the one that the moves give")
        return replay
