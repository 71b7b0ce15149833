"""Users' text inside HTML."""

from html import escape

from moot.display.output import printable


def text(words: str) -> str:
    """Safe as an element's content, and as a quoted attribute."""
    return escape(printable(words))


def paragraph(words: str, kind: str) -> str:
    return f'<p class="{kind}">{text(words)}</p>'
