"""A user's file as data, whose every error names the file, the line and the cause."""

import json
import re
import unicodedata
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from functools import cache
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from moot import registry
from moot.errors import BadFile, UsageError
from moot.files.pitfalls import pitfalls
from moot.files.plain_text import with_quotes
from moot_protocols import Protocol
from moot_protocols.logic import FormulaError, atom_of, parse
from moot_protocols.logic.fields import Reading, without_comment
from moot_protocols.logic.values import NAME
from moot_protocols.model import Misplaced, as_text, cause_of, did_you_mean

if TYPE_CHECKING:
    from ruamel.yaml.nodes import Node

Source = str | PathLike[str] | Mapping[str, Any]
"""A path, or the data that such a file would hold."""

Place = Sequence[str | int]
T = TypeVar("T")

MAX_YAML_BYTES = 2_000_000
MAX_JSON_BYTES = 200_000_000


class Document:
    """A YAML or JSON file, or the same data, that knows the line of each value."""

    def __init__(self, source: Source) -> None:
        self._content = b""
        self._root: Node | None = None
        self.reading = Reading()
        if isinstance(source, Mapping):
            self.name, data = "<data>", dict(source)
        else:
            self.name = str(source)
            self.reading.folder = str(Path(source).parent)
            data = self._read(Path(source))
        if not isinstance(data, dict):
            what = "the file is empty" if data is None else "this is not a mapping of keys"
            raise BadFile(self.name, 1, f'{what}; it should start like "protocol: deliberation"')
        self.data: dict[str, Any] = data

    def _read(self, path: Path) -> Any:
        is_json = path.suffix.lower() == ".json"
        limit = MAX_JSON_BYTES if is_json else MAX_YAML_BYTES
        try:
            with path.open("rb") as file:
                self._content = file.read(limit + 1)
        except OSError as error:
            raise BadFile(self.name, None, (error.strerror or "cannot be read").lower()) from None
        if len(self._content) > limit:
            advice = "" if is_json else "; larger ones go in a .json file"
            raise BadFile(self.name, None, f"the limit is {limit // 10**6} MB{advice}")
        return self._read_json() if is_json else self._read_yaml()

    def _read_json(self) -> Any:
        try:
            return json.loads(self._content, object_pairs_hook=self._without_repeats)
        except json.JSONDecodeError as error:
            several = "; a file holds one object" if error.msg == "Extra data" else ""
            raise BadFile(
                self.name, error.lineno, f"not valid JSON: {error.msg}{several}"
            ) from None
        except UnicodeDecodeError:
            raise BadFile(self.name, None, "this is not UTF-8 text; save it as UTF-8") from None
        except (RecursionError, ValueError):
            raise BadFile(self.name, None, "a value nests too deep or is too long") from None

    def _without_repeats(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        mapping = dict(pairs)
        if len(mapping) < len(pairs):
            if len(self._content) <= MAX_YAML_BYTES:
                self._read_yaml()  # raises, and unlike the JSON reader it names the lines
            raise BadFile(self.name, None, f"a key is given twice among {', '.join(mapping)[:200]}")
        return mapping

    def _read_yaml(self) -> Any:
        from moot.files import yaml_reader

        try:
            self._root = yaml_reader.compose(with_quotes(self._content))
            return self._root and yaml_reader.Converter().data(self._root)
        except yaml_reader.YamlError as error:
            raise self._bad(error.line, str(error)) from None

    def line(self, place: Place, into_block: int | None = None) -> int | None:
        from moot.files import yaml_reader

        if self._root is None and 0 < len(self._content) <= MAX_YAML_BYTES // 4:
            try:
                self._root = yaml_reader.compose(self._content.replace(b"\t", b" "))
            except yaml_reader.YamlError:
                return None
        return yaml_reader.line_of(self._root, place, into_block) if self._root else None

    def error(self, cause: str, place: Place = (), into_block: int | None = None) -> BadFile:
        line = self.line(place, into_block)
        if place and line is None:
            cause = f"at {'.'.join(map(str, place))}: {cause}"
        return self._bad(line, cause)

    def error_at(self, cause: str, place: Place, item: str, skip: Container[str] = ()) -> BadFile:
        """An error on the line of a key, a value or a line of text that lies under `place`.

        Keys in `skip` are not searched. If the item is not found, the line is that of `place`.
        """
        value: Any = {key: part for key, part in self.data.items() if key not in skip}
        for step in place:
            value = value.get(step) if isinstance(value, Mapping) else None
        wanted = _bare(item, self.reading)
        for text, where, into_block in _items(value, place) if wanted else ():
            if _bare(text, self.reading) == wanted:
                return self.error(cause, where, into_block)
        return self.error(cause, place)

    def _bad(self, line: int | None, cause: str) -> BadFile:
        """An error, with advice if YAML has read its line otherwise than it looks."""
        advice = pitfalls(self._content, line, cause) if line else ()
        return BadFile(self.name, line, "; ".join([cause, *advice]))

    def protocol(self) -> Protocol:
        if "question" in self.data and not any(did_you_mean(k, ["protocol"]) for k in self.data):
            self.data["protocol"] = "deliberation"
        name = self.data.get("protocol")
        if name is None:
            known = ", ".join(registry.protocol_names())
            other = '. A decision by people needs only a "question"'
            for key in self.data:
                if hint := did_you_mean(key, ["protocol"]) if key != "protocol" else "":
                    raise self.error(f'unknown key "{key}"{hint}', [key])
            raise self.error(f'"protocol" is missing; it is one of {known}{other}', ["protocol"])
        try:
            return registry.protocol(str(name))
        except UsageError as error:
            raise self.error(str(error), ["protocol"]) from None

    def with_rule_names(self, read: Callable[[], T]) -> T:
        """Run a reader, and again if the file names rules, this time replacing the names."""
        result = read()
        return read() if self.reading.settle() else result

    def validate(
        self, form: Any, value: object, place: Place = (), also: Sequence[str] = ()
    ) -> Any:
        """Check the value at `place` against a type. `also` lists other keys that may be meant."""
        adapter, self.reading.section = _adapter(form), tuple(place)
        try:
            return adapter.validate_python(value, context=self.reading)
        except ValidationError as failure:
            errors = failure.errors(include_url=False)
        # A mistyped key is also a missing one, and the typo is the cause.
        error = next((e for e in errors if e["type"] == "extra_forbidden"), errors[0])
        place, cause = [*place, *error["loc"]], cause_of(error)
        if error["type"] == "extra_forbidden":
            cause += did_you_mean(place[-1], [*_keys(adapter.json_schema()), *also])
        if isinstance(deeper := error.get("ctx", {}).get("error"), Misplaced):
            raise self.error(cause, [*place, *deeper.path], deeper.line)
        raise self.error(cause, place)


def _items(value: object, place: Place) -> Iterator[tuple[str, Place, int | None]]:
    """Each key, value and line of text, with its place and its line within a block of text."""
    if isinstance(value, Mapping):
        for key, part in value.items():
            yield str(key), [*place, key], None
            yield from _items(part, [*place, key])
    elif isinstance(value, list | tuple):
        for index, part in enumerate(value):
            yield from _items(part, [*place, index])
    else:
        for number, line in enumerate(str(as_text(value)).split("\n")):
            yield line, place, number


def _bare(text: str, reading: Reading) -> str:
    """An item less its comment, its rule's name and its sign, however it was spelled."""
    formula = re.sub(rf"^{NAME.pattern}\s*:", "", without_comment(text))
    try:
        return atom_of(reading.expand(parse(formula), formula))
    except FormulaError:
        return unicodedata.normalize("NFC", "".join(formula.split()))


@cache
def _adapter(form: Any) -> TypeAdapter[Any]:
    return TypeAdapter(form)


def _keys(schema: dict[str, Any]) -> Iterator[str]:
    for model in (schema, *schema.get("$defs", {}).values()):
        yield from model.get("properties", ())
