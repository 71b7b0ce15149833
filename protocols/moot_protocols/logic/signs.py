"""What formulas and expressions share: their limits, and the signs that people paste in."""

import json
import re
import unicodedata

from moot_protocols.values import QUOTED, text_term

MAX_LENGTH = 10_000
MAX_NESTING = 32
MAX_OPERATORS = 100

_SYMBOLS = str.maketrans(
    {"¬": "~", "∧": "&", "⇒": "=>", "→": "->", "≤": "<=", "≥": ">=", "≠": "!=", "×": "*", "−": "-"}
)
_TEXT_OR_REST = re.compile(rf'{QUOTED}|“([^“”]*)”|([^"“]+)')


def in_ascii_signs(text: str) -> str:
    if text.isascii():
        return text
    return _TEXT_OR_REST.sub(_replaced, unicodedata.normalize("NFC", text))


def _replaced(piece: re.Match[str]) -> str:
    curly, rest = piece.groups()
    if curly is not None:
        return json.dumps(curly)
    return rest.translate(_SYMBOLS) if rest else piece[0]


def quoted_term(token: str) -> str:
    """The term of some text in double quotes; raises `ValueError`."""
    try:
        text: str = json.loads(token, strict=False)
        text.encode()
    except ValueError:
        raise ValueError(r"in text, write a backslash as \\ and a quote as \"") from None
    return text_term(text)
