"""Reads the moves that a person types."""

import json
import re
from collections.abc import Callable, Mapping
from typing import Any

from pydantic import ValidationError

from moot.files import yaml_reader
from moot_protocols import Act, FieldKind, Move, Protocol
from moot_protocols.logic import FormulaError, parse
from moot_protocols.model import first_cause, unknown
from moot_protocols.values import QUOTED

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


def read_field(text: str, kind: FieldKind | None) -> Any:
    """A typed field of this kind. Text stays as it is, less any quotes around the whole."""
    text = text.strip()
    is_quoted = re.fullmatch(QUOTED, text)
    if kind and kind.shape == "one" and not is_quoted:
        is_in_quotes = text[:1] == text[-1:] == "'"
        if kind.value == "text" or (kind.value == "name" and not is_in_quotes):
            return text
    is_formula = kind and (kind.value == "formula" or (kind.value == "name" and not is_quoted))
    return value_of(text, bool(is_formula))


def text_field(act: Act) -> str | None:
    """The field in which an act takes a sentence of the speaker's own, if it has one."""
    kinds = ((name, act.kinds[name]) for name in act.fields if name in act.kinds)
    return next((name for name, kind in kinds if kind.value == "text" and not kind.items), None)


def fields_of(
    line: str, protocol: Protocol, read: Callable[[str, FieldKind | None], Any] = read_field
) -> dict[str, Any]:
    """The act and fields in a line such as `argue to: 3 about: p because: q; q => p`."""
    name, _, rest = line.strip().partition(" ")
    act = protocol.act_named.get(name.lower())
    if act is None:
        raise ValueError(unknown("act", name, protocol.act_named))
    takes = [*act.fields, *act.optional]
    keys = "|".join(map(re.escape, (*takes, "say")))
    unnamed, *named = re.split(rf"(?:^|(?<![,\s])[,\s]++)({keys})\s*[:=](?![^{{]*\}})", rest)
    texts = dict(zip(named[::2], named[1::2], strict=True))
    if unnamed.strip():
        if not takes:
            raise ValueError(f"{act.name} takes nothing after it")
        sentence = text_field(act)
        texts.setdefault(sentence if sentence and sentence not in texts else takes[0], unnamed)
    kinds = {**act.kinds, "say": FieldKind("text")}
    return {"act": act.name} | {key: read(text, kinds.get(key)) for key, text in texts.items()}


def move_of(by: str, fields: Mapping[str, Any], protocol: Protocol) -> Move:
    try:
        return protocol.move.model_validate({**fields, "by": by})
    except ValidationError as error:
        raise ValueError(first_cause(error)) from None
