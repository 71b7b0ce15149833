"""Where `moot host` listens, what its links start with, and who can then connect."""

import socket
from ipaddress import ip_address
from urllib.parse import SplitResult, urlsplit

from moot.errors import UsageError

_LOCAL = "The links work on this machine only. For other devices, give --listen its address."
_EXPOSED = (
    "Anyone who can reach {} can connect, and needs only a link to take that seat. The traffic is "
    "not encrypted: whoever can read it sees the links, and each seat's beliefs and secrets."
)
_PROXIED = "Anyone who can reach {} needs only a link to take that seat."


def listen(address: str, url: str | None) -> tuple[socket.socket, str, str]:
    """The listening socket, the start of every link, and a sentence on what is exposed."""
    own = _split(f"http://{address}", f'--listen takes HOST or HOST:PORT, not "{address}"')
    public = url and _split(url, f'--url is like https://moot.example.org:8443, not "{url}"')
    name = own.hostname or ""
    if name in ("0.0.0.0", "::") and not public:
        raise UsageError(
            f"no link can name {name}: give --listen this machine's address on the network, "
            "or give --url as well"
        )
    try:
        family = socket.AF_INET6 if ":" in name else socket.AF_INET
        listener = socket.create_server((name, own.port or 0), family=family)
    except (OSError, TypeError, UnicodeError) as error:
        raise UsageError(f"cannot listen on {address}: {error}") from None
    host, port = listener.getsockname()[:2]
    direct = f"http://{f'[{name}]' if ':' in name else name}:{port}"
    root = f"{public.scheme}://{public.netloc.lower()}" if public else direct
    if not ip_address(host).is_loopback:
        return listener, root, _EXPOSED.format(direct)
    if public:
        return listener, root, (_PROXIED if public.scheme == "https" else _EXPOSED).format(root)
    return listener, root, _LOCAL


def _split(url: str, complaint: str) -> SplitResult:
    try:
        parts = urlsplit(url)
        is_bare = not (parts.path.strip("/") or parts.query or parts.fragment or parts.username)
        if parts.scheme in ("http", "https") and parts.hostname and is_bare and parts.port != -1:
            return parts
    except ValueError:  # reading `port` checks it
        pass
    raise UsageError(complaint)
