"""Who may take part in a dialogue over XMPP: their addresses, and perhaps their keys."""

import re
from base64 import b64decode
from collections.abc import Sequence
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo

from moot_protocols.jids import bare_jid as bare_jid
from moot_protocols.model import Misplaced, Model, Name, unknown

_RECORDED = object()
_RECORDED_JID = re.compile(r"""[^\s"&'/:<>@]{1,255}@[^\s"&'/<>@]{1,255}""")

_PRIME = 2**255 - 19
_ORDER_8 = 0x05FC536D880238B13933C6D305ACDFD5F098EFF289F4C345B027B2C28F95E826
_SMALL_ORDER = {0, 1, _PRIME - 1, _ORDER_8, _PRIME - _ORDER_8}
"""The y coordinates of the eight points of Ed25519 whose order divides 8."""


def has_small_order(key: str) -> bool:
    """Whether anyone could sign for a key. The top bit is the sign of x, and y may be unreduced."""
    return int.from_bytes(b64decode(key), "little") % 2**255 % _PRIME in _SMALL_ORDER


def _checked_key(text: str) -> str:
    if not re.fullmatch("[A-Za-z0-9+/]{42}[AEIMQUYcgkosw048]=", text):
        raise ValueError("a public key is the 44 characters that `moot key` prints")
    if has_small_order(text):
        raise ValueError("anyone can sign for this key, which has small order; use `moot key`")
    return text


def _checked_jid(text: str, info: ValidationInfo) -> str:
    try:
        return bare_jid(text)
    except ValueError:
        if info.context is _RECORDED and _RECORDED_JID.fullmatch(text) and text.isprintable():
            return text
        raise


Jid = Annotated[str, AfterValidator(_checked_jid)]
Key = Annotated[str, AfterValidator(_checked_key)]
"""An Ed25519 public key, in base64."""

ConversationId = Annotated[str, Field(pattern="^[A-Za-z0-9_][A-Za-z0-9_.-]{0,99}$")]


class Keys(Model):
    """The public keys that the parties must sign with."""

    referee: Key | None = None
    agents: dict[Name, Key] = Field(default_factory=dict)

    def mismatch(self, actual: "Keys") -> str | None:
        """The first party that has a key here and another in `actual`."""
        if self.referee and actual.referee not in (None, self.referee):
            return "the referee"
        return next((n for n, key in self.agents.items() if actual.agents.get(n, key) != key), None)


class Admission(Model):
    """A dialogue's id, and the account of each party."""

    conversation: ConversationId = Field(description="Names this dialogue to its referee.")
    referee: Jid
    jids: dict[Name, Jid] = Field(description="The only account admitted for each agent.")
    keys: Keys = Field(default_factory=Keys, description="The only key admitted for each party.")
    seconds: float = Field(
        default=600, gt=0, le=1e7, description="How long the first to join waits for the rest."
    )

    def check(self, agents: Sequence[str]) -> None:
        """Raise `Misplaced` unless each agent has an account of its own."""
        for name in self.keys.agents:
            if name not in agents:
                raise Misplaced(unknown("agent", name, agents), "keys", "agents", name)
        taken = {self.referee}
        for name, jid in self.jids.items():
            if name not in agents:
                raise Misplaced(unknown("agent", name, agents), "jids", name)
            if jid in taken:
                raise Misplaced(f"{jid} is given to two parties", "jids", name)
            taken.add(jid)
        for name in agents:
            if name not in self.jids:
                raise Misplaced(f'the agent "{name}" has no JID', "jids")


def _as_recorded(value: object) -> object:
    return Admission.model_validate(value, context=_RECORDED) if isinstance(value, dict) else value


RecordedAdmission = Annotated[Admission, BeforeValidator(_as_recorded)]
"""An admission in a signed charter, which may list a JID that only an earlier release allowed."""
