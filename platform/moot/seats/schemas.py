"""What a model is to write in a field, from the field's kind: as a JSON Schema, or as a sketch."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from moot.seats.turn import Blank
from moot_agents.strategy import AnyDialogue
from moot_protocols.field_kinds import FieldKind
from moot_protocols.logic.values import unquoted

Schema = dict[str, Any]

MAX_ITEMS = 50
"""The most values that are listed for one field."""

# OpenAI's limits for a strict schema. No one `enum` is long enough to meet those on a single one.
MAX_ENUM_VALUES, MAX_PROPERTIES, MAX_CHARACTERS, MAX_DEPTH = 1_000, 5_000, 120_000, 10

_TYPES = {"number": "number", "move": "integer", "flag": "boolean", "record": "object"}
_TEXT = FieldKind("text")


def record(properties: dict[str, Schema]) -> Schema:
    """An object with just these keys, all required, as a strict endpoint demands."""
    closed = {"required": list(properties), "additionalProperties": False}
    return {"type": "object", "properties": properties} | closed


def array(items: Schema) -> Schema:
    return {"type": "array", "items": items}


def any_of(schemas: Sequence[Schema]) -> Schema:
    distinct = list({repr(schema): schema for schema in schemas}.values())
    return {"anyOf": distinct} if distinct[1:] else distinct[0]


def outline(kind: FieldKind | None) -> Schema:
    """A schema that holds at any point of any dialogue, and so lists no value or key."""
    kind = kind or _TEXT
    one = {"type": _TYPES.get(kind.value, "string")}
    if kind.shape == "each":
        return {"type": "object"}
    return one if kind.shape == "one" else array(one)


class Shapes:
    """The fields of a move as they are now, less each value and key that may not be shown."""

    def __init__(self, dialogue: AnyDialogue, may_show: Callable[[str], bool]) -> None:
        self._dialogue, self._may_show = dialogue, may_show

    def strict(self, blank: Blank) -> Schema:
        schema = self._strict(blank.kind or _TEXT, blank.items)
        return _or_null(schema) if blank.is_optional else schema

    def _strict(self, kind: FieldKind, given: Sequence[str] = ()) -> Schema:
        """What cannot be spelled out is a string, in which a model may write JSON."""
        one: Schema = {"type": _TYPES.get(kind.value, "string")}
        items = self._items(kind, given)
        if kind.value == "record":
            parts = {key: _or_null(self._strict(part)) for key, part in self._parts(kind).items()}
            one = record(parts) if parts else outline(_TEXT)
        if kind.shape == "each":
            return record(dict.fromkeys(items, _or_null(one))) if items else outline(_TEXT)
        if items and one["type"] == "string" and not kind.is_open:
            one["enum"] = items
        return one if kind.shape == "one" else array(one)

    def sketch(self, kind: FieldKind | None) -> str:
        """As in `[name]` or `{price: number}`."""
        kind = kind or _TEXT
        one = {"move": "move number", "flag": "true"}.get(kind.value, kind.value)
        if parts := self._parts(kind):
            one = f"{{{', '.join(f'{key}: {self.sketch(part)}' for key, part in parts.items())}}}"
        forms = {"many": "[{}]", "ranking": "[{}, best first]", "each": "{{name: {}}}"}
        return forms.get(kind.shape, "{}").format(one)

    def _items(self, kind: FieldKind, given: Sequence[str]) -> list[str]:
        """All or none. A strict endpoint takes no quotation mark, and a move needs none."""
        items = map(str, given or (kind.items(self._dialogue) if kind.items else ()))
        shown = list(map(unquoted, filter(self._may_show, items)))
        is_listable = len(shown) <= MAX_ITEMS and not any(set(s) & set('"\n\\') for s in shown)
        return shown if is_listable else []

    def _parts(self, kind: FieldKind) -> Mapping[str, FieldKind]:
        parts = kind.parts(self._dialogue) if kind.parts else {}
        return {key: part for key, part in parts.items() if self._may_show(key)}


def _or_null(schema: Schema) -> Schema:
    return {"anyOf": [schema, {"type": "null"}]}


def within_limits(schema: Schema) -> Schema | None:
    """The schema less its last lists of words, as far as need be; None if that is not enough."""
    nodes = list(_nodes(schema, 0))
    keys = [key for node, _ in nodes for key in node.get("properties", ())]
    values, characters = MAX_ENUM_VALUES, MAX_CHARACTERS - sum(map(len, keys))
    # Numbers first, since they say which choice a form is for.
    for node, _ in sorted(nodes, key=lambda each: each[0].get("type") != "integer"):
        listed = node.get("enum", ())
        length = sum(len(str(value)) for value in listed)
        if len(listed) > values or length > characters:
            node.pop("enum", None)
        else:
            values, characters = values - len(listed), characters - length
    depth = max(depth for _, depth in nodes)
    return (
        schema if len(keys) <= MAX_PROPERTIES and characters >= 0 and depth <= MAX_DEPTH else None
    )


def _nodes(schema: Schema, depth: int) -> Iterator[tuple[Schema, int]]:
    """Each schema in a schema, with how many objects and arrays deep it is."""
    depth += schema.get("type") in ("object", "array")
    yield schema, depth
    for inner in (*schema.get("properties", {}).values(), *schema.get("anyOf", ())):
        yield from _nodes(inner, depth)
    if "items" in schema:
        yield from _nodes(schema["items"], depth)
