"""The base of everything read from a file or the wire, and the field types they share."""

import re
import reprlib
import unicodedata
from collections.abc import Iterable
from copy import copy
from difflib import get_close_matches
from functools import lru_cache
from operator import is_
from typing import Annotated, Any, TypeVar, cast

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    GetJsonSchemaHandler,
    ValidationError,
)
from pydantic_core import ErrorDetails

T = TypeVar("T")

MAX_NAME_LENGTH = 100

V = TypeVar("V")

_ATOMIC = frozenset((str, int, float, bool, type(None)))


class Model(BaseModel):
    """An immutable value in which an unknown key is an error."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        coerce_numbers_to_str=True,
        allow_inf_nan=False,
        defer_build=True,  # a command pays only for the models that it uses
    )

    def written(self) -> dict[str, Any]:
        """The value as it stands in a file, less whatever has its default."""
        return self.model_dump(mode="json", exclude_defaults=True, by_alias=True)


def unshared(value: V) -> V:
    """An equal value that has no dict, list or set in common with this one. A model is frozen, but
    those in its fields are not, and neither is what it has cached."""
    twin: Any = value
    kind = type(twin)
    if isinstance(value, dict):
        twin = copy(value)
        twin.update({key: unshared(item) for key, item in value.items()})
    elif kind in (list, set, tuple):
        items = kind(map(unshared, twin))
        twin = twin if kind is tuple and all(map(is_, items, twin)) else items
    elif isinstance(value, Model):
        held, names = vars(value), kind.__pydantic_fields__
        parts = {name: unshared(held[name]) for name in names if type(held[name]) not in _ATOMIC}
        if len(held) > len(names) or any(held[name] is not parts[name] for name in parts):
            fields = {name: held[name] for name in names} | parts
            object.__setattr__(twin := copy(value), "__dict__", fields)
    return cast(V, twin)


class Misplaced(ValueError):
    """A bad value that lies deeper in the file than the validator that found it.

    `path` leads down from the validated value; `line` counts lines into a block of text.
    Or else `item` is a key or a formula to look for there.
    """

    def __init__(
        self, message: str, *path: str | int, line: int | None = None, item: str = ""
    ) -> None:
        super().__init__(message)
        self.path = path
        self.line = line
        self.item = item


def as_text(value: object) -> object:
    """Undo YAML's reading of a name such as `true` or `1` as something other than text."""
    return str(value).lower() if isinstance(value, (bool, int, float)) else value


def _as_list(value: object) -> object:
    if value is None:
        return ()
    return value if isinstance(value, list | tuple) else (value,)


@lru_cache(maxsize=1024)  # every move names its speaker
def _checked_name(text: str) -> str:
    name = unicodedata.normalize("NFC", " ".join(text.split()))
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise ValueError(f"a name has 1 to {MAX_NAME_LENGTH} characters")
    if not name.isprintable() and any(unicodedata.category(c) in ("Cc", "Cs") for c in name):
        raise ValueError(f"the name {name!r} holds a control character")
    return name


class _OrOne:
    """Widens a list's JSON Schema to what `Many` takes."""

    def __get_pydantic_json_schema__(self, schema: Any, handler: GetJsonSchemaHandler) -> Any:
        array = handler(schema)
        if handler.mode == "serialization":
            return array
        return {"anyOf": [array, array.get("items", {}), {"type": "null"}]}


Name = Annotated[
    str,
    AfterValidator(_checked_name),
    BeforeValidator(as_text, json_schema_input_type=str | float | bool),
]
"""The name of an agent or the like: free text in any script."""

Many = Annotated[tuple[T, ...], BeforeValidator(_as_list), _OrOne()]
"""A list, where a single value or nothing at all will also do."""


def did_you_mean(word: object, known: Iterable[str]) -> str:
    """A clause to end a message with, or nothing when no known word comes close."""
    by_fold = {option.casefold(): option for option in known}
    close = get_close_matches(str(word).casefold(), by_fold, n=1, cutoff=0.7)
    return f'; did you mean "{by_fold[close[0]]}"?' if close else ""


def sentence(cause: str) -> str:
    """A cause with a full stop, unless it ends in a question."""
    return cause if cause.endswith("?") else f"{cause}."


def unknown(kind: str, word: object, known: Iterable[str]) -> str:
    """The message for a word that should have been one of `known`."""
    known = list(known)
    return f'unknown {kind} "{word}" (known: {", ".join(known)}){did_you_mean(word, known)}'


_EXPECTED = {
    "dict_type": "a mapping of keys to values",
    "model_type": "a mapping of keys to values",
    "list_type": "a list",
    "tuple_type": "a list",
    "string_type": "text",
    "int_parsing": "a whole number",
    "int_type": "a whole number",
    "int_from_float": "a whole number",
    "float_parsing": "a number",
    "float_type": "a number",
    "bool_parsing": "true or false",
    "bool_type": "true or false",
}


def cause_of(error: ErrorDetails) -> str:
    """One of pydantic's errors in a user's words."""
    kind, context = error["type"], error.get("ctx", {})
    key = next((part for part in reversed(error["loc"]) if isinstance(part, str)), "the value")
    if kind == "value_error":
        return str(context["error"])
    if kind == "extra_forbidden":
        return f'unknown key "{key}"'
    if kind == "missing":
        return f'"{key}" is missing'
    if kind == "literal_error":
        return unknown(key, error["input"], re.findall(r"'([^']*)'", context["expected"]))
    expected = _EXPECTED.get(kind) or error["msg"].removeprefix("Input should be ")
    found = "empty" if error["input"] is None else reprlib.repr(error["input"])
    if expected == error["msg"]:
        return f'"{key}": {expected}'
    return f'"{key}" should be {expected}, not {found}'


def first_cause(error: ValidationError) -> str:
    """Why some data from the wire is no good, briefly."""
    return cause_of(error.errors(include_url=False)[0])[:500]
