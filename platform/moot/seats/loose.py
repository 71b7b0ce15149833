"""Reads the fields of a move as language models write them."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from moot.seats.typed import items_in, move_of, parses, value_of
from moot_protocols import FieldKind, Protocol
from moot_protocols.logic.values import QUOTED, text_term

_LITERAL = re.compile(rf"(?:{QUOTED}|(?!=>)[^&\"])+|=>")
_SENTENCE = re.compile(r"(\s*~?\s*)([^\W_][^\"()?<>=~;\n]*?)(\s*)")


def fields_meant(fields: Mapping[str, Any], protocol: Protocol) -> dict[str, Any]:
    """Drops what is empty. If the rest is no move as it stands, it is read more loosely."""
    given: dict[str, Any] = _filled(fields)
    with suppress(ValueError):
        move_of("anyone", given, protocol)
        return given
    if act := protocol.act_named.get(str(given.get("act"))):
        for name in given.keys() & {*act.fields, *act.optional}:
            given[name] = _loosely(given[name], act.kinds.get(name))
    return given


def _filled(data: Any) -> Any:
    """A strict schema has a model give every key, with null for those that it does not mean."""
    if isinstance(data, Mapping):
        items = ((key, _filled(value)) for key, value in data.items())
        return {key: value for key, value in items if value not in (None, "", [], {})}
    return list(map(_filled, data)) if isinstance(data, list) else data


def _loosely(value: Any, kind: FieldKind | None) -> Any:
    """Reads JSON that came as a string, and quotes bare sentences."""
    if kind and kind.value in ("text", "name") and kind.shape == "one":
        return value
    if isinstance(value, str) and (not kind or value.lstrip().startswith(("[", "{"))):
        with suppress(ValueError):  # the field's own reader then says what is wrong
            value = value_of(value)
    return _quoted(value) if kind and (kind.value == "formula" or kind.shape == "each") else value


def _quoted(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _quoted_value(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_quoted(part) for item in value for part in _parts(item)]
    if not isinstance(value, str) or parses(value):
        return value
    if len(parts := _parts(value)) > 1:
        return _quoted(parts)
    quoted = _LITERAL.sub(lambda found: _quoted_literal(found[0]), value)
    return quoted if parses(quoted) else value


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
