"""Reads the fields of a move as language models write them."""

import re
from collections.abc import Collection, Container, Mapping
from contextlib import suppress
from typing import Any

from moot.seats.typed import items_in, parses, value_of
from moot_protocols.logic.values import QUOTED, text_term

_LITERAL = re.compile(rf"(?:{QUOTED}|(?!=>)[^&\"])+|=>")
_SENTENCE = re.compile(r"(\s*~?\s*)([^\W_][^\"()?<>=~;\n]*?)(\s*)")


def tidied(
    fields: Mapping[str, Any], formula_fields: Collection[str], known: Container[str] = ()
) -> dict[str, Any]:
    """Drops what is empty, reads JSON that came as a string, and quotes bare sentences. One of
    the `known` terms is quoted whatever signs it holds."""
    tidy = {}
    for name, value in fields.items():
        if name != "say" and isinstance(value, str) and value.lstrip().startswith(("[", "{")):
            with suppress(ValueError):  # the field's own reader then says what is wrong
                value = value_of(value)
        if value not in (None, "", []):
            tidy[name] = _quoted(value, known) if name in formula_fields else value
    return tidy


def _quoted(value: Any, known: Container[str]) -> Any:
    if isinstance(value, str) and (term := text_term(value)) in known:
        return term
    if isinstance(value, Mapping):
        return {_quoted_key(str(key), known): _quoted_value(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_quoted(part, known) for item in value for part in _parts(item)]
    if not isinstance(value, str) or parses(value):
        return value
    if len(parts := _parts(value)) > 1:
        return _quoted(parts, known)
    quoted = _LITERAL.sub(lambda found: _quoted_literal(found[0]), value)
    return quoted if parses(quoted) else value


def _quoted_key(key: str, known: Container[str]) -> str:
    return term if (term := text_term(key)) in known else _quoted_literal(key)


def _quoted_value(value: Any) -> Any:
    is_phrase = isinstance(value, str) and " " in value and '"' not in value
    return text_term(value) if is_phrase else value


def _parts(item: Any) -> list[Any]:
    """A model may write `a; b` for a list, since the moves so far are shown like that."""
    return items_in(item) if isinstance(item, str) and ";" in item else [item]


def _quoted_literal(text: str) -> str:
    if (found := _SENTENCE.fullmatch(text)) and not parses(text):
        return f"{found[1]}{text_term(found[2])}{found[3]}"
    return text
