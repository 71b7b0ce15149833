"""Lets a file's `question` and `options` be any text, with no quotes."""

import re

_QUESTION = re.compile(
    rb"^((?:\xef\xbb\xbf)?question:[ \t]+)([^\r\n]+)(?=\r?$)(?!\r?\n[ \t]+[^\s#])", re.M
)
_INLINE = re.compile(
    rb"^(options:[ \t]+)(?:\[([^\r\n]*)\]|([^\s\[#][^\r\n]*?))(?=[ \t]*(?: # .*)?\r?$)", re.M
)
_BLOCK = re.compile(rb"^options:[ \t]*(?:#.*)?\r?\n(?:(?:[ \t]*[-#].*|\s*?)(?:\n|\Z))+", re.M)
_ITEM = re.compile(rb"^([ \t]*-[ \t]+)([^\r\n]+)", re.M)
_COMMENT = re.compile(rb"(?:^|\s+)#(?:\s.*)?$")
_WRITTEN_FOR_YAML = re.compile(
    rb"""\s*(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*'|[|>][-+0-9]*|)\s*(?:#.*)?"""
)
_BETWEEN_COMMAS = re.compile(
    rb"""\s*(?:"[^"]*"|'[^']*')\s*(?=,|$)|(?:\([^()]*\)|\d,\d{3}\b|[^,])+"""
)


def with_quotes(content: bytes) -> bytes:
    """The same lines, where YAML would stop at a colon or drop what follows a "#"."""
    content = _QUESTION.sub(_line, content)
    content = _INLINE.sub(_inline, content)
    return _BLOCK.sub(lambda block: _ITEM.sub(_line, block[0]), content)


def _line(found: re.Match[bytes]) -> bytes:
    return found[1] + _quoted(found[2])


def _inline(found: re.Match[bytes]) -> bytes:
    items = filter(bytes.strip, _BETWEEN_COMMAS.findall(found[2] or found[3] or b""))
    return found[1] + b"[" + b", ".join(map(_quoted, items)) + b"]"


def _quoted(text: bytes) -> bytes:
    if _WRITTEN_FOR_YAML.fullmatch(text) and not re.match(rb"\s*#\S", text):
        return text
    return b"'" + _COMMENT.sub(b"", text).strip().replace(b"'", b"''") + b"'"
