"""Reads an endpoint's response: the model's text, or why there is none and what may help."""

import json
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any, Literal, TypedDict

MAX_QUOTED = 300
SHORTEST_KEY = 8
"""Anything shorter is a placeholder such as "none", which a reply may well contain."""

OPTIONAL_KEYS = {
    "response_format": "response_format|schema|grammar",
    "max_completion_tokens": "max_completion_tokens",
}
"""The keys that a request can do without, each with the words by which an error names it."""

_OF_THE_ENDPOINT = {
    "no credit": r"^402|insufficient_quota|credit balance",
    "the key was refused": r"^401|api.key.(invalid|not valid)",
    "access was denied": r"^403",
    "no such model or path": r"^404",
}
"""What would fail every later request too."""
_LASTING = _OF_THE_ENDPOINT | {
    "the model's context is full": (
        r"^413|^4(00|22).*(context.(length|size|window)|prompt is too long)"
    ),
    "the provider's filter refused": r"^400.*content_(filter|policy)",
}
"""What no retry can mend, found in the status followed by the body. Providers differ in both."""

_UNREADABLE = (ValueError, LookupError, TypeError, AttributeError, RecursionError)


class Reply(TypedDict, total=False):
    """What came of a call, as the input log keeps it: `text`, or else a `failure`."""

    text: str
    failure: str
    remedy: Literal["stop", "none", "wait", "simplify"]
    """Without one, the same request is worth one more try."""
    pause: float
    """The seconds to wait before a retry."""
    unsupported: list[str]
    """The optional keys that the error names."""


def reply_in(status: int, headers: Mapping[str, str], body: bytes, key: str) -> Reply:
    data: Any = None
    with suppress(*_UNREADABLE):
        data = json.loads(body)
        data = data[0] if isinstance(data, list) else data  # Gemini puts its error in a list
        if status == 200:
            status = int(data["error"]["code"])  # a router reports its provider's error so
    if status == 200:
        with suppress(*_UNREADABLE):
            return _completion(data["choices"][0], key)
        if not (said := _quoted(data, key)):
            return {"failure": "a reply that is no chat completion"}
        return {"failure": f"an error{said}"}
    detail, text = f"(HTTP {status}){_quoted(data, key)}", f"{status} {body[:4000]!r}".lower()
    for cause, pattern in _LASTING.items():
        if re.search(pattern, text):
            remedy: Literal["stop", "none"] = "stop" if cause in _OF_THE_ENDPOINT else "none"
            return {"failure": f"{cause} {detail}", "remedy": remedy}
    if status in (400, 422):
        named = [name for name, words in OPTIONAL_KEYS.items() if re.search(words, text)]
        return {"failure": f"a bad request {detail}", "remedy": "simplify", "unsupported": named}
    if status in (408, 429) or status >= 500:
        cause = "rate limit" if status == 429 else "a server error"
        return {"failure": f"{cause} {detail}", "remedy": "wait", "pause": _pause(headers)}
    return {"failure": f"an error {detail}"}


def _completion(choice: Mapping[str, Any], key: str) -> Reply:
    message, reason = choice.get("message") or {}, choice.get("finish_reason")
    if message.get("refusal") or reason in ("content_filter", "refusal"):
        said = _quoted(message.get("refusal") or reason, key)
        return {"failure": f"the model refused{said}", "remedy": "none"}
    if reason == "length":
        text = message.get("content") or ""
        has_begun = text.strip() and text.count("<think>") <= text.count("</think>")
        what = "a reply that was cut off" if has_begun else "reasoning that left no reply"
        return {"failure": f"{what} at the token limit (MOOT_LLM_TOKENS)"}
    text = message["content"].strip()
    return {"text": text.replace(key, "[key]") if len(key) >= SHORTEST_KEY else text}


def _quoted(error: Any, key: str) -> str:
    """The provider's own words, after a colon. Servers quote the key, whole or by its ends."""
    while isinstance(error, dict | list) and error:
        if isinstance(error, list):
            error = error[0]
        else:
            error = next(filter(None, map(error.get, ("error", "message", "detail", "msg"))), None)
    if not isinstance(error, str):
        return ""
    pieces = (key[:SHORTEST_KEY], key[-4:]) if key else ()
    words = ("[key]" if any(p in word for p in pieces) else word for word in error.split())
    return f": {' '.join(words)[:MAX_QUOTED]}"


def _pause(headers: Mapping[str, str]) -> float:
    """The seconds that the server asks for, or 0."""
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        if re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", headers.get(name, "")):
            return float(headers[name]) * unit
    with suppress(ValueError, OverflowError):
        return max(
            0, parsedate_to_datetime(headers.get("retry-after", "")).timestamp() - time.time()
        )
    return 0
