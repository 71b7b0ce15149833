"""The endpoint that a user has named for a language model, and one call to it.

The `openai` client is not used: it sends headers from OPENAI_* variables to any address, and its
retries know nothing of a turn's deadline.
"""

import asyncio
import json
import math
import os
import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from ipaddress import ip_address
from ssl import SSLContext
from typing import Any, Self
from urllib.parse import urlsplit

from moot.errors import MissingExtra, UsageError
from moot.seats.llm.replies import Reply, reply_in

MAX_REPLY_BYTES = 1_000_000

_NUMBERS = {"calls": int, "seconds": float, "tokens": int}


@dataclass(frozen=True)
class Endpoint:
    """An OpenAI-compatible server and a model on it, with the limits for one seat."""

    url: str
    model: str
    key: str = field(default="", repr=False)
    calls: int = 100
    seconds: float = 60
    tokens: int = 4096

    def __post_init__(self) -> None:
        try:
            import httpx2  # noqa: F401  (imported now, so that it takes no time from a turn)
        except ImportError:
            raise MissingExtra("the strategy llm", "llm") from None
        # No message repeats the URL or the key, since a mistaken URL may hold one.
        try:
            parts = urlsplit(self.url)
            is_url = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_url = False
        if not is_url or not re.fullmatch(r"[!-~]+", self.url):
            raise UsageError("the model's URL should be like http://127.0.0.1:8080/v1")
        if "@" in parts.netloc or parts.query or parts.fragment:
            raise UsageError(
                "the model's URL takes no login or query; set MOOT_LLM_KEY to a key, "
                "and for Azure give the address that ends in /openai/v1"
            )
        if not self.model.strip():
            raise UsageError("the model's name is empty")
        if not re.fullmatch(r"[!-~]*", self.key):
            raise UsageError("the model's key has a space, or a character that is not ASCII")
        if self.key and parts.scheme == "http" and not self._is_local:
            raise UsageError("a key goes to another machine only over https")
        for name in _NUMBERS:
            if not 0 < getattr(self, name) < math.inf:
                raise UsageError(f"{name} (MOOT_LLM_{name.upper()}) should be above 0")

    @classmethod
    def of(cls, **given: Any) -> Self:
        """Each value that is not given comes from its variable, such as MOOT_LLM_URL."""
        values = {name: value for name, value in given.items() if value is not None}
        own_url = os.environ.get("MOOT_LLM_URL", "").strip().rstrip("/")
        if own_url and values.get("url", own_url).rstrip("/") != own_url:
            values.setdefault("key", "")  # the key in the environment is for that other endpoint
        for name in ("url", "model", "key", *_NUMBERS):
            variable = f"MOOT_LLM_{name.upper()}"
            if name not in values and (text := os.environ.get(variable, "").strip()):
                try:
                    values[name] = _NUMBERS.get(name, str)(text)
                except ValueError:
                    kind = "a whole number" if _NUMBERS[name] is int else "a number"
                    raise UsageError(f"{variable} should be {kind}") from None
        if not {"url", "model"} <= values.keys():
            raise UsageError(
                "the strategy llm has no default endpoint: give --strategy [AGENT=]llm:MODEL@URL, "
                "or set MOOT_LLM_URL and MOOT_LLM_MODEL"
            )
        return cls(**values)

    @property
    def _is_local(self) -> bool:
        host = urlsplit(self.url).hostname or ""
        with suppress(ValueError):
            return ip_address(host).is_loopback
        return host == "localhost"

    async def ask(
        self,
        messages: Sequence[Mapping[str, str]],
        schema: Mapping[str, Any] | None,
        limit: float,
        left_out: Collection[str] = (),
    ) -> Reply:
        """One request, of at most `limit` seconds, without the optional keys in `left_out`."""
        import httpx2

        request = {"model": self.model, "messages": messages, "max_completion_tokens": self.tokens}
        if schema:
            form = {"name": "turn", "strict": True, "schema": schema}
            request["response_format"] = {"type": "json_schema", "json_schema": form}
        request = {key: value for key, value in request.items() if key not in left_out}
        url = f"{self.url.rstrip('/').removesuffix('/chat/completions')}/chat/completions"
        headers = {"Content-Type": "application/json"}
        headers |= {"Authorization": f"Bearer {self.key}"} if self.key else {}
        # A redirect or a proxy would take a local request to a host that the user did not name.
        client = httpx2.AsyncClient(
            headers=headers,
            verify=_tls_context(),
            timeout=None,
            follow_redirects=False,
            trust_env=not self._is_local,
        )
        body = bytearray()
        try:
            async with (
                asyncio.timeout(limit),
                client,
                client.stream("POST", url, content=json.dumps(request)) as response,
            ):
                async for chunk in response.aiter_bytes():
                    body += chunk
                    if len(body) > MAX_REPLY_BYTES:
                        return {"failure": "a reply of over 1 MB"}
        except TimeoutError:
            return {"failure": f"timeout after {limit:.3g} s"}
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            return {"failure": f"no connection ({type(error).__name__})", "pause": 0.2}
        return reply_in(response.status_code, response.headers, bytes(body), self.key)


@cache
def _tls_context() -> SSLContext:
    """Cached, since loading the certificate authorities can take longer than a model's reply."""
    import httpx2

    return httpx2.create_ssl_context()
