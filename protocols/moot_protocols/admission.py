"""Who may take part in a dialogue over XMPP: their addresses, and perhaps their keys."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Annotated

from pydantic import AfterValidator, Field

from moot_protocols.model import Misplaced, Model, Name, unknown

_JID = re.compile(r"""[^\s"&'/:<>@]{1,255}@[^\s"&'/<>@]{1,255}""")


def bare_jid(text: str) -> str:
    """An account's address as its server will give it."""
    jid = unicodedata.normalize("NFKC", text.strip().partition("/")[0]).casefold()
    if not (_JID.fullmatch(jid) and jid.isprintable()):
        raise ValueError(f'"{text}" is not a JID, such as ann@example.org')
    return jid


def _checked_key(text: str) -> str:
    if not re.fullmatch("[A-Za-z0-9+/]{42}[AEIMQUYcgkosw048]=", text):
        raise ValueError("a public key is the 44 characters that `moot key` prints")
    return text


Jid = Annotated[str, AfterValidator(bare_jid)]
Key = Annotated[str, AfterValidator(_checked_key)]
"""An Ed25519 public key, in base64."""

ConversationId = Annotated[str, Field(pattern="^[A-Za-z0-9_][A-Za-z0-9_.-]{0,99}$")]


class Keys(Model):
    referee: Key | None = None
    agents: dict[Name, Key] = Field(default_factory=dict)

    def mismatch(self, actual: "Keys") -> str | None:
        """The first party that has a key here and another in `actual`."""
        if self.referee and actual.referee not in (None, self.referee):
            return "the referee"
        return next((n for n, key in self.agents.items() if actual.agents.get(n, key) != key), None)


class Admission(Model):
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
