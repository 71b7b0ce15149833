"""Lets a file's `question` and `options` be any text, with no quotes."""

import json
import re
from collections.abc import Iterator

_KEY = re.compile(r"(\w+):(?:\s+|$)(.*)")
_ITEM = re.compile(r"(\s*-\s+)(.*)")
_COMMENT = re.compile(r"(?:^|\s+)#(?:\s.*)?$")
_QUOTED = r""""(?:[^"\\]|\\.)*"|'(?:[^']|'')*'"""
_FOR_YAML = re.compile(rf"(?:{_QUOTED}|[|>][-+0-9]*)(?:\s+#.*)?")
_THOUSANDS, _PRICE = r"\d(?:,\d{3})+\b", r"[$£€¥₹]\d{1,3}(?:,\d{3})+\b"


def with_quotes(content: bytes) -> bytes:
    """The same lines, quoted where YAML would stop at a colon or drop what follows a "#"."""
    try:
        lines = re.split(r"\r\n?|\n", content.decode(json.detect_encoding(content)))
    except UnicodeError:  # the YAML reader says what is wrong
        return content
    return "\n".join(_lines(lines)).encode()


def _lines(lines: list[str]) -> Iterator[str]:
    key = ""
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        if found := _KEY.fullmatch(line):
            key, value = found[1], _COMMENT.sub("", found[2]).strip()
            goes_on = re.match(r"\s+[^\s#]", following)
            if key == "question" and value and not goes_on:
                line = f"question: {_quoted(found[2])}"
            elif key == "options" and value and not goes_on:
                items = _between_commas(re.sub(r"^\[(.*)\]$", r"\1", value))
                line = f"options: [{', '.join(map(_quoted, filter(str.strip, items)))}]"
        elif key == "options" and (found := _ITEM.fullmatch(line)):
            line = found[1] + _quoted(found[2])
        yield line


def _between_commas(text: str) -> list[str]:
    """Only a list with spaces after its commas can show that `100,200` is one number."""
    number = _THOUSANDS if re.search(r",\s", text) else _PRICE
    return re.findall(rf"\s*(?:{_QUOTED})\s*(?=,|$)|(?:\([^()]*\)|{number}|[^,])+", text)


def _quoted(text: str) -> str:
    if _FOR_YAML.fullmatch(text := text.strip()):
        return text
    return json.dumps(" ".join(_COMMENT.sub("", text).split()), ensure_ascii=False)
