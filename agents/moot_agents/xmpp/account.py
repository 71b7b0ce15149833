"""An XMPP account, a received message, and the error for a failed connection."""

from dataclasses import dataclass, field
from typing import NamedTuple

from moot_agents.errors import RunFailed


class LinkError(RunFailed):
    """The server cannot be reached, or refuses the login."""


@dataclass(frozen=True)
class Account:
    """A login, and the server that it is for."""

    jid: str
    password: str = field(repr=False)
    server: tuple[str, int] | None = None
    """Where to connect. Without it the JID's domain is looked up."""
    ca_file: str | None = None
    """The only authority to trust. Without it, the system's."""
    temporary: bool = False
    """Register the account on logging in, and remove it on leaving."""
    connect_seconds: float = 20
    """How long to keep trying a server that has not yet been reached."""

    @property
    def where(self) -> str:
        """The server's address, for error messages."""
        return "{}:{}".format(*self.server) if self.server else self.jid.partition("@")[2]


class Stanza(NamedTuple):
    """A message as it came from the server."""

    sender: str
    """The bare JID that the server vouches for."""
    performative: str
    thread: str
    body: str
    is_chat: bool = False
    """Whether it came as a chat message, as stock SPADE sends, and not as a headline."""
