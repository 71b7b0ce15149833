"""The page that shows a dialogue: one file that needs no network, for reports and for watching."""

import json
from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from html import escape
from importlib.resources import files
from string import Template

from moot.display.page.markup import text
from moot.display.page.recorder import Event, Recorder
from moot.display.page.visibility import Visibility
from moot.findings import Findings

_SCRIPTS = (
    "dom", "press", "timeline", "search", "moves", "picture", "trees", "tables", "header",
    "verdict", "controls", "playback", "address", "printing", "stream", "live",
)  # fmt: skip
_HOSTED_SCRIPTS = ("questions", "composer", "seat")
_STYLES = ("theme", "layout", "parts", "overview", "touch", "print")


def report(verdict: Findings, visibility: Visibility) -> str:
    events: list[Event] = []
    Recorder(events.append, visibility, verdict.seating).replay(verdict)
    return document(events)


def document(events: Sequence[Event] | None, is_hosted: bool = False) -> str:
    """The page with its events inside; given None, it asks its own server for them."""
    scripts = (*_SCRIPTS, *(_HOSTED_SCRIPTS if is_hosted else ()), "main")
    script = "\n".join(_asset(f"{name}.js") for name in scripts)
    styles = (*_STYLES, "seat") if is_hosted else _STYLES
    style = "\n".join(_asset(f"{name}.css") for name in styles)
    policy = (
        f"default-src 'none'; script-src {_pin(script)}; style-src {_pin(style)}; img-src data:"
    )
    return Template(_asset("page.html")).substitute(
        policy=policy + ("; connect-src 'self'" if events is None else ""),
        style=style,
        mode="hosted" if is_hosted else "",
        topic=text(events[0].get("topic", "")) if events else "Waiting for the dialogue to open…",
        overview=events[-1]["overview"] if events else "",
        script=script,
        events=json.dumps(events, separators=(",", ":")).replace("<", "\\u003c"),
    )


def framed(page: str) -> str:
    """A page as part of another, such as a notebook, which it can neither restyle nor read."""
    return (
        f'<iframe title="Moot report" sandbox="allow-scripts allow-downloads" '
        f'srcdoc="{escape(page)}" '
        'style="width: 100%; height: 640px; border: 1px solid #8884; border-radius: 8px"></iframe>'
    )


def _asset(name: str) -> str:
    return files("moot.display.page").joinpath("static").joinpath(name).read_text(encoding="utf-8")


def _pin(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
