"""The signed record of a dialogue: a hash chain from the terms, over every move, to the verdict.

Each hash is the SHA-256, in hex, of some lines of text, and each signature is Ed25519 over such
a hash. The chain runs over salted hashes of the moves, so it still verifies with a move's
content left out.
"""

import hashlib
import secrets
from base64 import b64decode, b64encode
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Annotated, Any, Literal, Self

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from pydantic import Field, model_validator

from moot_protocols.admission import Admission, Key, Keys, RecordedAdmission, has_small_order
from moot_protocols.dialogue import Protocol
from moot_protocols.forfeit import Forfeit
from moot_protocols.limits import SEAL_BYTES
from moot_protocols.logic.fields import Reading
from moot_protocols.model import Model, Name
from moot_protocols.moves import Move, Refusal
from moot_protocols.terms import Terms

Hash = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]
Salt = Annotated[str, Field(pattern="^[0-9a-f]{32}$")]
Signature = Annotated[str, Field(pattern="^[A-Za-z0-9+/]{85}[AQgw]==$")]

BY_REFEREE = ("timeout", "refusals")
"""The forfeits that the referee enters and signs in an agent's place."""


def digest(*lines: object) -> str:
    return hashlib.sha256("\n".join(map(str, lines)).encode(errors="surrogatepass")).hexdigest()


class Signer:
    """A party's private key."""

    def __init__(self, private_key: Ed25519PrivateKey | None = None) -> None:
        self.private_key = private_key or Ed25519PrivateKey.generate()
        self.key = b64encode(self.private_key.public_key().public_bytes_raw()).decode()

    def sign(self, hash: str) -> str:
        return b64encode(self.private_key.sign(hash.encode())).decode()


@lru_cache(maxsize=4096)
def _public_key(key: str) -> Ed25519PublicKey:
    return Ed25519PublicKey.from_public_bytes(b64decode(key))


def verifies(key: str, signature: str, hash: str) -> bool:
    if has_small_order(key):
        return False
    try:
        _public_key(key).verify(b64decode(signature), hash.encode())
    except InvalidSignature:
        return False
    return True


class Charter(Model):
    """What the referee offers and each participant accepts. It travels as JSON text."""

    terms: dict[str, Any]
    admission: RecordedAdmission
    referee_key: Key
    nonce: Salt = Field(description="Keeps a signature from serving in another dialogue.")

    def read_terms(self, form: type[Terms]) -> Terms:
        """The terms that the dialogue is played on; raises `ValidationError`."""
        return form.model_validate(form.completed(self.terms), context=Reading(is_record=True))

    def signers(self, acceptances: Mapping[str, "Acceptance"]) -> Keys:
        agents = {name: acceptance.key for name, acceptance in acceptances.items()}
        return Keys(referee=self.referee_key, agents=agents)

    def difference(self, terms: Terms, admission: Admission) -> str | None:
        """The first key in which a party's own file differs from this charter.

        A setting that is newer than the charter differs only if the file states it.
        """
        own = terms.in_full() | admission.model_dump()
        for key, value in terms.unrecorded(self.terms).items():
            if key not in terms.settings.model_fields_set:
                own["settings"][key] = value
        offered = self.read_terms(type(terms)).in_full() | self.admission.model_dump()
        return next((key for key, value in own.items() if offered[key] != value), None)


class Acceptance(Model):
    """An agent's key, and its signature on the charter."""

    key: Key
    signature: Signature

    @staticmethod
    def hash(charter: str, agent: str) -> str:
        return digest("moot/1 accept", digest(charter), agent)

    @classmethod
    def of(cls, charter: str, agent: str, signer: Signer) -> Self:
        return cls(key=signer.key, signature=signer.sign(cls.hash(charter, agent)))

    def accepts(self, charter: str, agent: str) -> bool:
        return verifies(self.key, self.signature, self.hash(charter, agent))


def opening_hash(charter: str, agents: Iterable[str], accepted: Mapping[str, Acceptance]) -> str:
    """Where the chain starts. It binds the terms, and the key of each agent in listed order."""
    keys = (accepted[agent].key if agent in accepted else "" for agent in agents)
    return digest("moot/1 open", digest(charter), *keys)


class Sealed(Model):
    """A move as the exact JSON text that its speaker sent, or else only its hash."""

    salt: Salt | None = None
    text: str | None = None
    hash: Hash | None = None

    @model_validator(mode="after")
    def _open_or_hidden(self) -> Self:
        if not (self.salt is None) == (self.text is None) == (self.hash is not None):
            raise ValueError('a sealed move has "salt" and "text", or only "hash"')
        return self

    @classmethod
    def of(cls, move: Move) -> Self:
        return cls(salt=secrets.token_hex(16), text=move.to_json())

    def digest(self) -> str:
        return self.hash or digest(self.salt, self.text)

    def hidden(self) -> "Sealed":
        return Sealed(hash=self.digest())


def weight(moves: Iterable[Sealed]) -> int:
    """Roughly the bytes that moves take in a message, before escaping."""
    return sum(SEAL_BYTES + len((move.text or "").encode()) for move in moves)


class Batch(Model):
    """Moves by one agent, usually a whole turn: the unit that is sent, signed and stored."""

    by: Name
    position: int = Field(ge=0, description="How many moves the log holds before these.")
    after: Hash = Field(description="The hash of the log before these moves.")
    moves: tuple[Sealed, ...] = Field(min_length=1)
    forfeit: Literal["error", "timeout", "refusals"] | None = Field(
        default=None, description="Why the last move stands in for one that the agent did not make."
    )
    signature: Signature

    @classmethod
    def signed(cls, signer: Signer, **fields: Any) -> Self:
        unsigned = cls.model_construct(**fields)
        return cls(**fields, signature=signer.sign(unsigned.head()))

    @property
    def end(self) -> int:
        return self.position + len(self.moves)

    def read(self, protocol: Protocol) -> list[Move]:
        """The moves, unchecked; raises `ValidationError`."""
        parse = protocol.move.model_validate_json
        return [parse(m.text) if m.text else protocol.hidden_move(self.by) for m in self.moves]

    def key(self, signers: Keys) -> str | None:
        """The key that must have signed this."""
        return signers.referee if self.forfeit in BY_REFEREE else signers.agents.get(self.by)

    def forfeited(self) -> Forfeit | None:
        return Forfeit(agent=self.by, cause=self.forfeit, move=self.end) if self.forfeit else None

    def head(self) -> str:
        """The hash of the log with these moves, which is what the signature covers."""
        hashes = (move.digest() for move in self.moves)
        return digest(
            "moot/1 batch", self.after, self.position, self.by, self.forfeit or "", *hashes
        )


def view_hash(agent: str, moves: Iterable[Sealed]) -> str:
    """A hash of the moves that an agent may see, so that nobody can hide more in its copy."""
    return digest("moot/1 view", agent, *(move.salt for move in moves if move.salt))


class Closing(Model):
    """The referee's signed verdict."""

    head: Hash
    finished: bool
    outcome: str = Field(description="As JSON; empty where some moves are kept from some agents.")
    absent: tuple[Name, ...] = ()
    views: tuple[Hash, ...] = Field(
        default=(),
        description="Where moves are kept from some: each agent's `view_hash`, in order.",
    )
    signature: Signature

    @classmethod
    def signed(cls, signer: Signer, **fields: Any) -> Self:
        return cls(**fields, signature=signer.sign(cls.model_construct(**fields).hash()))

    def hash(self) -> str:
        return digest(
            "moot/1 close", self.head, int(self.finished), self.outcome, *self.absent, *self.views
        )


class Record(Model):
    """All that was signed in one dialogue."""

    charter: str
    acceptances: dict[Name, Acceptance]
    batches: tuple[Batch, ...]
    closing: Closing

    def read_charter(self) -> Charter:
        return Charter.model_validate_json(self.charter)

    def signers(self) -> Keys:
        return self.read_charter().signers(self.acceptances)

    @property
    def sealed_moves(self) -> list[Sealed]:
        return [move for batch in self.batches for move in batch.moves]

    @property
    def is_partial(self) -> bool:
        return any(move.hash for move in self.sealed_moves)

    def seen_by(self) -> str | None:
        """The agent whose copy this is, if some moves are hidden and the referee hid just those."""
        moves = self.sealed_moves if self.is_partial else None
        for agent in self.acceptances:
            if moves and view_hash(agent, moves) in self.closing.views:
                return agent
        return None

    def forfeits(self) -> list[Forfeit]:
        absent = [Forfeit(agent=name, cause="absent") for name in self.closing.absent]
        return [*absent, *forfeits_in(self.batches)]

    def first_fault(
        self, agents: tuple[str, ...], verifies: Callable[[str, str, str], bool] = verifies
    ) -> Refusal | None:
        """Where the chain or a signature first fails, if anywhere.

        A caller that has made or checked some signatures passes a `verifies` that knows them.
        """
        charter, offered = self.charter, self.read_charter()
        signers = offered.signers(self.acceptances)
        if sorted((*self.acceptances, *self.closing.absent)) != sorted(agents):
            return Refusal(1, "record", "those who accepted the terms are not the listed agents.")
        if self.closing.absent and self.batches:
            return Refusal(1, "record", "moves were made before every agent accepted the terms.")
        if stranger := offered.admission.keys.mismatch(signers):
            return Refusal(1, "signature", f"the key of {stranger} is not the one pinned.")
        for name, acceptance in self.acceptances.items():
            if not verifies(acceptance.key, acceptance.signature, acceptance.hash(charter, name)):
                return Refusal(1, "signature", f"{name} did not sign these terms.")
        head, length = opening_hash(charter, agents, self.acceptances), 0
        for batch in self.batches:
            if (batch.position, batch.after) != (length, head):
                reason = "the chain breaks here: a move was dropped, added or reordered."
                return Refusal(length + 1, "record", reason)
            by_referee, head, key = batch.forfeit in BY_REFEREE, batch.head(), batch.key(signers)
            if by_referee and len(batch.moves) > 1:
                return Refusal(length + 1, "record", "a forfeit is one move.")
            if key is None or not verifies(key, batch.signature, head):
                signer = "the referee" if by_referee else batch.by
                return Refusal(length + 1, "signature", f"{signer} did not sign this as it stands.")
            length = batch.end
        closing = self.closing
        if closing.head != head:
            return Refusal(length + 1, "record", "the verdict is for a log that does not end here.")
        if not verifies(signers.referee or "", closing.signature, closing.hash()):
            return Refusal(length + 1, "signature", "the referee did not sign this verdict.")
        if self.is_partial and self.seen_by() is None:
            first = next(id for id, move in enumerate(self.sealed_moves, 1) if move.hash)
            return Refusal(
                first, "record", "the moves hidden are not those kept from any one agent."
            )
        return None


def forfeits_in(batches: Iterable[Batch]) -> Iterator[Forfeit]:
    return filter(None, map(Batch.forfeited, batches))


@dataclass
class DialogueLog:
    """All that has been settled in one dialogue so far."""

    charter: str
    acceptances: dict[str, Acceptance] = field(default_factory=dict)
    batches: list[Batch] = field(default_factory=list)
    closing: Closing | None = None

    def batch_at(self, position: int) -> Batch:
        """The batch that holds the move which follows a position."""
        return self.batches[bisect_right(self.batches, position, key=lambda batch: batch.end)]

    def forfeits(self) -> list[Forfeit]:
        return list(forfeits_in(self.batches))

    def record(self) -> Record:
        assert self.closing
        return Record(
            charter=self.charter,
            acceptances=self.acceptances,
            batches=tuple(self.batches),
            closing=self.closing,
        )
