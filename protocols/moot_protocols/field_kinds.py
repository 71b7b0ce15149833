"""What a field of a move holds. Its wording, its form and its schema follow from that."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from moot_protocols.sentences import Sentence

_TEMPLATES = {"name": "{:name}", "formula": "{:clause ;}", "move": "move {}"}


@dataclass(frozen=True)
class FieldKind:
    """The kind of value that one act takes in one field."""

    value: Literal["text", "name", "formula", "number", "date", "flag", "move", "record"]
    """`text` is shown as it was typed. A `name` is an option, a thing or an agent. A `move` is
    the id of an earlier one. A `record` has the `parts` below."""
    shape: Literal["one", "many", "ranking", "each"] = "one"
    """A single value, a list, tiers of `items` with the best first, or a value for each item."""
    label: str = ""
    """What a form calls the field."""
    items: Callable[[Any], Iterable[Any]] | None = None
    """Given the dialogue, the values to choose from. Without it, the value is typed."""
    parts: Callable[[Any], Mapping[str, "FieldKind"]] | None = None
    """Given the dialogue, the keys of a record, each with its own kind."""
    limits: Mapping[str, str] = field(default_factory=dict)
    """For a number or a date, any of `min`, `max` and `step`."""
    hint: str = ""
    """What a form says under the label."""
    is_open: bool = False
    """Whether a value that is not among the `items` may be typed."""
    words: Mapping[str, str] = field(default_factory=dict)
    """What a form calls some of the `items`, in place of their names."""


def worded_by_kind(value: Any, kind: FieldKind | None) -> Sentence:
    """A field's value, as a file would hold it, ready to stand in a sentence."""
    if kind is None:
        return Sentence("{}", str(value))
    if isinstance(value, Mapping):
        template = "{:name} " + ("{:g}" if kind.value == "number" else "{:name}")
        entries = ((k, v if kind.value == "number" else str(v)) for k, v in value.items())
        return Sentence("{}", [Sentence(template, *entry) for entry in entries])
    if kind.shape == "ranking" and value:
        return Sentence("{:name} first" + ", then {:name}" * (len(value) - 1), *value)
    return Sentence(_TEMPLATES.get(kind.value, "{}"), () if value is None else value)
