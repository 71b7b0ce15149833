"""Where `moot host` listens, what its links start with, and who can then connect."""

import socket
from contextlib import suppress
from ipaddress import ip_address

from yarl import URL

from moot.errors import UsageError

_LOCAL = "The links work on this machine only. For other devices, give --listen its address."
_EXPOSED = (
    "Anyone who can reach {} can connect, and needs only a link to take that seat. The traffic is "
    "not encrypted: whoever can read it sees the links, and each seat's beliefs and secrets."
)
_PROXIED = "Anyone who can reach {} needs only a link to take that seat."


def listen(address: str, url: str | None) -> tuple[socket.socket, list[URL], str]:
    """The listening socket, its addresses with that of the links first, and what is exposed."""
    own, public = _parsed(f"http://{address}"), _parsed(url) if url else None
    if own is None or own.path != "/":
        raise UsageError(f'--listen takes HOST or HOST:PORT, not "{address}"')
    if url and public is None:
        raise UsageError(f'--url is like https://moot.example.org:8443/dinner, not "{url}"')
    name = own.raw_host or ""
    if name in ("0.0.0.0", "::") and not public:
        raise UsageError(
            f"no link can name {name}: give --listen this machine's address on the network, "
            "or give --url as well"
        )
    try:
        family = socket.AF_INET6 if ":" in name else socket.AF_INET
        listener = socket.create_server((name, own.explicit_port or 0), family=family)
    except (OSError, TypeError, UnicodeError) as error:
        raise UsageError(f"cannot listen on {address}: {error}") from None
    host, port = listener.getsockname()[:2]
    direct = own.with_port(port)
    roots = [public, direct] if public else [direct]
    if not ip_address(host).is_loopback:
        return listener, roots, _EXPOSED.format(direct)
    if public:
        return listener, roots, (_PROXIED if public.scheme == "https" else _EXPOSED).format(public)
    return listener, roots, _LOCAL


def _parsed(text: str) -> URL | None:
    """An address as a browser would spell it, if it has no more than a host, a port and a path."""
    with suppress(ValueError):
        url = URL(text)
        has_more = url.query_string or url.fragment or url.user or url.password
        if url.scheme in ("http", "https") and url.host and " " not in url.host and not has_more:
            return url
    return None
