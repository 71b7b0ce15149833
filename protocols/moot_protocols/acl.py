"""The messages between a referee and its participants, in a FIPA-ACL envelope."""

from contextlib import suppress
from typing import Annotated, ClassVar, Literal, Self

from pydantic import ConfigDict, Field, ValidationError
from pydantic_core import from_json

from moot_protocols.declaration import Performative
from moot_protocols.limits import MAX_BODY_BYTES
from moot_protocols.model import Model, Name, first_cause
from moot_protocols.moves import RefusalError
from moot_protocols.record import Acceptance, Batch, Closing

VERSION = 1

PROGRESS: Performative = "agree"
"""Marks a `Sync` that asks for nothing, and only reports how far the speaker has heard."""


class _Content(Model):
    PERFORMATIVE: ClassVar[Performative]


class Join(_Content):
    """A participant asks for the terms."""

    PERFORMATIVE = "subscribe"
    kind: Literal["join"] = "join"


class Offer(_Content):
    """The referee offers the terms."""

    PERFORMATIVE = "propose"
    kind: Literal["offer"] = "offer"
    charter: str


class Accept(_Content):
    """A participant accepts the terms, with the key that it will sign with."""

    PERFORMATIVE = "accept-proposal"
    kind: Literal["accept"] = "accept"
    acceptance: Acceptance


class Turn(_Content):
    """A participant's moves. Its performative is that of the first move's act."""

    PERFORMATIVE = "inform"
    kind: Literal["turn"] = "turn"
    batch: Batch

    @property
    def position(self) -> int:
        return self.batch.position


class Sync(_Content):
    """A participant asks for the log from a position on."""

    PERFORMATIVE = "query-ref"
    kind: Literal["sync"] = "sync"
    position: int = Field(ge=0)


class Log(_Content):
    """The referee announces accepted batches, from a position on."""

    PERFORMATIVE = "inform"
    kind: Literal["log"] = "log"
    position: int = Field(ge=0)
    length: int = Field(ge=0, description="Moves in the whole log; ask for any not yet sent.")
    turn: Name | None = Field(default=None, description="Who is to move after the whole log.")
    acceptances: dict[Name, Acceptance] | None = Field(
        default=None, description="Sent from position 0, once admission is over."
    )
    batches: tuple[Batch, ...] = ()
    closing: Closing | None = None


class Refused(_Content):
    """The referee refuses a message whole."""

    PERFORMATIVE = "refuse"
    kind: Literal["refused"] = "refused"
    rule: str
    reason: str


class Leave(_Content):
    """A participant has the verdict, declines an invitation, or leaves before the end."""

    PERFORMATIVE = "cancel"
    kind: Literal["leave"] = "leave"


Content = Join | Offer | Accept | Turn | Sync | Log | Refused | Leave
Reference = Annotated[str, Field(max_length=100)]


class Envelope(Model):
    """The JSON body of a message. Its performative and conversation id ride in the stanza."""

    model_config = ConfigDict(
        alias_generator=lambda name: name.replace("_", "-"), validate_by_name=True
    )

    version: Literal[1]
    sender: str = Field(default="", description="Ignored: the sender is who the server says.")
    receiver: str = ""
    protocol: str = Field(description="The dialogue protocol, such as deliberation.")
    language: Literal["json"] = "json"
    ontology: Literal["moot"] = "moot"
    reply_with: Reference | None = None
    in_reply_to: Reference | None = None
    reply_by: str | None = Field(default=None, description="The turn's deadline, in ISO 8601.")
    content: Content = Field(discriminator="kind")

    def body(self) -> str:
        """ASCII only: XMPP would drop the link at a control character, and alter a `\\r`."""
        return self.model_dump_json(exclude_none=True, by_alias=True, ensure_ascii=True)

    @classmethod
    def read(cls, body: str) -> Self:
        """The envelope in a stanza; raises `RefusalError`."""
        if len(body) > MAX_BODY_BYTES:
            raise RefusalError("size", f"a message has at most {MAX_BODY_BYTES:,} bytes.")
        try:
            return cls.model_validate_json(body)
        except ValidationError as error:
            with suppress(ValueError, AttributeError):
                if (version := from_json(body).get("version", VERSION)) != VERSION:
                    reason = f"wire version {version!r:.20} meets wire version {VERSION}."
                    raise RefusalError("version", reason) from None
            raise RefusalError("malformed", f"{first_cause(error)}.") from None
