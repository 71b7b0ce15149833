"""Reads the fields of a move as language models write them."""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

from moot.seats.typed import items_in, parses, value_of
from moot_protocols.logic.values import QUOTED, text_term

_LITERAL = re.compile(rf"(?:{QUOTED}|(?!=>)[^&\"])+|=>")
_SENTENCE = re.compile(r"(\s*~?\s*)([^\W_][^\"()?<>=~;\n]*?)(\s*)")


def tidied(fields: Mapping[str, Any], formula_fields: Collection[str]) -> dict[str, Any]:
    """Drops what is empty, reads JSON that came as a string, and quotes bare sentences."""
    tidy = {}
    for name, value in fields.items():
        if name != "say" and isinstance(value, str) and value.lstrip().startswith(("[", "{")):
            with suppress(ValueError):  # the field's own reader then says what is wrong
                value = value_of(value)
        if value not in (None, "", []):
            tidy[name] = _quoted(value) if name in formula_fields else value
    return tidy


def _quoted(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {_quoted_literal(str(key)): item for key, item in value.items()}
    if isinstance(value, list):
        return [_quoted(part) for item in value for part in _parts(item)]
    if not isinstance(value, str) or parses(value):
        return value
    if len(parts := _parts(value)) > 1:
        return _quoted(parts)
    quoted = _LITERAL.sub(lambda found: _quoted_literal(found[0]), value)
    return quoted if parses(quoted) else value


def _parts(item: Any) -> list[Any]:
    """A model may write `a; b` for a list, since the moves so far are shown like that."""
    return items_in(item) if isinstance(item, str) and ";" in item else [item]


def _quoted_literal(text: str) -> str:
    if (found := _SENTENCE.fullmatch(text)) and not parses(text):
        return f"{found[1]}{text_term(found[2])}{found[3]}"
    return text
