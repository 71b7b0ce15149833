"""Server addresses, and account names for agents whose names a JID cannot hold."""

import re
import unicodedata
from collections.abc import Iterable

from moot.errors import UsageError

REFEREE = "referee"
XMPP_PORT = 5222
PASSWORD_VARIABLE = "MOOT_PASSWORD"


def host_and_port(server: str) -> tuple[str, int]:
    """Parse `HOST`, `HOST:PORT` or `[IPv6]:PORT`; raises `UsageError`."""
    found = re.fullmatch(r"(?:\[(.+)\]|([^:\s/]+))(?::([0-9]{1,5}))?", server)
    if not found or not 0 < (port := int(found[3] or XMPP_PORT)) < 65536:
        raise UsageError(f'"{server}" is not a server; give HOST:PORT')
    return found[1] or found[2], port


def user_names(agents: Iterable[str]) -> dict[str, str]:
    """For each agent a distinct name, fit for an account and for a file on any system."""
    taken, names = {REFEREE, "terms"}, {}
    for agent in agents:
        letters = unicodedata.normalize("NFKD", agent).encode("ascii", "ignore").decode().lower()
        name = stem = "-".join(re.findall("[a-z0-9_]+", letters))[:40] or "agent"
        number = 1
        while name in taken:
            name = f"{stem}-{(number := number + 1)}"
        taken.add(name)
        names[agent] = name
    return names
