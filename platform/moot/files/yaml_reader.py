"""Reads YAML 1.2 as plain data, within limits, and finds the line that a value stands on."""

import re
import warnings
from collections.abc import Sequence
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode
from ruamel.yaml.scanner import Scanner

MAX_DEPTH = 100
MAX_EXPANSION = 20_000_000
"""Characters of data once aliases are expanded, counting ten for each value."""

_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}
_ADVICE = {
    "mapping values": '; check the indentation, and put text that has ": " in quotes',
    "undefined alias": '; put text that starts with "*" in quotes',
    "but found '<scalar>'": "; if text starts with a quote or a bracket, put all of it in '...'",
}
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")
_DECIMAL = re.compile(r"-?[0-9]+\.[0-9]+")


class YamlError(ValueError):
    """Text that is not YAML, or that is past a limit."""

    def __init__(self, line: int | None, cause: str) -> None:
        super().__init__(cause)
        self.line = line


class _Scanner(Scanner):
    """In YAML 1.2 `[?x]` holds the text `?x`, but ruamel takes any `?` in brackets for a key."""

    def check_key(self) -> bool:
        return not self._is_at_variable() and bool(super().check_key())

    def check_plain(self) -> bool:
        return self._is_at_variable() or bool(super().check_plain())

    def _is_at_variable(self) -> bool:
        return bool(self.reader.peek() == "?" and re.match(r"\w", self.reader.peek(1)))


def compose(content: bytes) -> Node | None:
    reader = YAML(typ="safe", pure=True)
    reader.max_depth, reader.Scanner = MAX_DEPTH, _Scanner
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            node: Node | None = reader.compose(content)
            return node
    except MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        raise YamlError(mark and mark.line + 1, _syntax_cause(error)) from None
    except YAMLError as error:
        cause = str(error).splitlines()[0]
        raise YamlError(None, f"this is not UTF-8 text ({cause}); save it as UTF-8") from None
    except (AssertionError, OverflowError, ValueError) as error:  # ruamel lets these through
        cause = f"not valid YAML: a %YAML line or a \\U escape is out of range ({error})"
        raise YamlError(None, cause) from None
    except RecursionError:
        raise YamlError(None, f"values nest at most {MAX_DEPTH} deep") from None


def _syntax_cause(error: MarkedYAMLError) -> str:
    problem = str(error.problem)
    if "'\\t'" in problem:
        return "YAML is indented with spaces, and this line has a tab"
    if "depth" in problem:
        return f"values nest at most {MAX_DEPTH} deep"
    if "'`'" in problem:
        return 'remove the "```" lines around the YAML, or put this value in quotes'
    if found := re.search(r"found (?:character )?'([?@%>|])'", problem):
        return f'YAML gives "{found[1]}" a meaning here; put the value in quotes'
    if "another document" in problem:
        return 'a file holds one document, but "---" starts a second'
    start = error.context_mark
    context = f" ({error.context} from line {start.line + 1})" if error.context and start else ""
    advice = next((advice for sign, advice in _ADVICE.items() if sign in problem), "")
    return f"not valid YAML: {problem}{context}{advice}"


class Converter:
    """Turns nodes into data. A scalar stays text unless its value would be written the same,
    so that agents called `007` or `1.10` keep their names; the models convert the rest."""

    def __init__(self) -> None:
        self._size = 0

    def data(self, node: Node, depth: int = 0) -> Any:
        self._size += 10 + (len(node.value) if isinstance(node, ScalarNode) else 0)
        if self._size > MAX_EXPANSION:
            raise YamlError(_line(node), f"aliases expand past {MAX_EXPANSION:,} characters")
        if depth > MAX_DEPTH:
            raise YamlError(_line(node), f"values nest at most {MAX_DEPTH} deep")
        if not str(node.tag).startswith("tag:yaml.org"):
            raise YamlError(_line(node), f'"{node.tag}" is read as a YAML tag; negate with "~"')
        if isinstance(node, SequenceNode):
            return [self.data(item, depth + 1) for item in node.value]
        if isinstance(node, MappingNode):
            return self._mapping(node, depth + 1)
        return _scalar(node.value) if node.style is None else node.value  # type: ignore[attr-defined]

    def _mapping(self, node: MappingNode, depth: int) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        own: dict[str, Any] = {}
        lines: dict[str, int] = {}
        for key, value in node.value:
            if not isinstance(key, ScalarNode):
                raise YamlError(_line(key), "a key must be plain text")
            if key.value in lines:
                cause = f'"{key.value}" is given twice; the first is on line {lines[key.value]}'
                raise YamlError(_line(key), cause)
            self._size += len(key.value)
            lines[key.value] = _line(key)
            own[key.value] = self.data(value, depth)
        parents = own.pop("<<", [])
        for parent in parents if isinstance(parents, list) else [parents]:
            if not isinstance(parent, dict):
                raise YamlError(lines["<<"], '"<<" merges mappings only')
            merged = parent | merged
        return merged | own


def _scalar(text: str) -> object:
    if _INTEGER.fullmatch(text):
        return int(text)
    if _DECIMAL.fullmatch(text) and str(float(text)) == text:
        return float(text)
    return _WORDS.get(text, text)


def _line(node: Node) -> int:
    return int(node.start_mark.line) + 1


def line_of(root: Node, path: Sequence[str | int], into_block: int | None = None) -> int:
    """The line of the value at `path`, or of as much of the path as exists."""
    node, line = root, _line(root)
    for step in path:
        if isinstance(node, MappingNode):
            for key, value in node.value:
                if key.value == str(step):
                    node, line = value, _line(key)
                    break
        elif isinstance(node, SequenceNode) and isinstance(step, int) and step < len(node.value):
            node = node.value[step]
            line = _line(node)
    if into_block is not None and isinstance(node, ScalarNode):
        return _line(node) + (into_block + 1 if node.style == "|" else node.style == ">")
    return line
