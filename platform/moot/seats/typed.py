"""Reads the moves that a person types."""

import json
import re
from collections.abc import Collection, Mapping
from typing import Any

from pydantic import ValidationError

from moot.files import yaml_reader
from moot_protocols import Move, Protocol
from moot_protocols.logic import FormulaError, parse
from moot_protocols.logic.values import QUOTED
from moot_protocols.model import first_cause, unknown

_ITEM = re.compile(rf"(?:{QUOTED}|[^;])+")


def items_in(text: str) -> list[str]:
    """The items of `a; b`. A semicolon inside quotes separates nothing."""
    return [item.strip() for item in _ITEM.findall(text) if item.strip()]


def value_of(text: str, is_formula: bool = False) -> Any:
    """A field as a file would give it, except that `a; b` is a list and needs no quotes, and that
    a sentence in a formula keeps its quotes."""
    text = text.strip()
    if not text.startswith(("[", "{", "'", '"')) or (is_formula and _has_sentence(text)):
        return items if (items := items_in(text)) != [text] and text else text
    node = yaml_reader.compose(text.encode(errors="replace"))
    return node and yaml_reader.Converter().data(node)


def _has_sentence(text: str) -> bool:
    """Whether text opens with a quoted sentence, and is not a whole formula put in quotes."""
    try:
        return text.startswith('"') and not parses(json.loads(text))
    except ValueError:  # more follows the closing quote
        return True


def parses(text: str) -> bool:
    """Whether text is a formula as it stands."""
    try:
        parse(text)
    except FormulaError:
        return False
    return True


def fields_of(
    line: str, protocol: Protocol, formula_fields: Collection[str] = ()
) -> dict[str, Any]:
    """The act and fields in a line such as `argue to: 3 about: p because: q; q => p`."""
    name, _, rest = line.strip().partition(" ")
    act = protocol.act_named.get(name.lower())
    if act is None:
        raise ValueError(unknown("act", name, protocol.act_named))
    keys = "|".join(map(re.escape, protocol.move.model_fields))
    unnamed, *named = re.split(rf"(?:^|(?<![,\s])[,\s]++)({keys})\s*[:=](?![^{{]*\}})", rest)
    texts = dict(zip(named[::2], named[1::2], strict=True))
    if unnamed.strip():
        if not (takes := [*act.fields, *act.optional]):
            raise ValueError(f"{act.name} takes nothing after it")
        texts.setdefault(takes[0], unnamed)
    fields = {key: value_of(text, key in formula_fields) for key, text in texts.items()}
    return {"act": act.name} | fields


def move_of(by: str, fields: Mapping[str, Any], protocol: Protocol) -> Move:
    try:
        return protocol.move.model_validate({**fields, "by": by})
    except ValidationError as error:
        raise ValueError(first_cause(error)) from None
