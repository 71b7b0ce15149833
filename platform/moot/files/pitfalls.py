"""Advice for an error on a line that YAML reads otherwise than it looks."""

import re
from collections.abc import Iterator

_NON_BREAKING_SPACE = re.compile("(^ *-?|:)\u00a0")
_NUMBER_WITH_COMMAS = re.compile(r"(?<![\w.])[0-9]+(?:,[0-9]+)+")
_SENTENCE_AS_FORMULA = re.compile(r'in ("[^"()>]+"), .*unless it is in quotes')


def pitfalls(content: bytes, line: int, cause: str) -> Iterator[str]:
    """Each likely reason for the error `cause` on this line of a file."""
    lines = [text.decode(errors="replace") for text in content.split(b"\n", line)[:line][-2:]]
    # YAML often notices such a space only on the next line.
    for number, text in enumerate(lines, line - len(lines) + 1):
        if _NON_BREAKING_SPACE.search(text):
            yield f"line {number} has a non-breaking space where YAML needs a plain one"
    quoted = set(re.findall(r"""["']-?([0-9,]+)["']""", cause))
    for figure in _NUMBER_WITH_COMMAS.findall(lines[-1]):
        # Inside braces, the digits after a comma become a key with an empty value.
        if cause.endswith("not empty") or quoted & {figure, *figure.split(",")}:
            yield f'if {figure[:40]} is one number, write it with no comma, and "." for decimals'
            break
    if (found := _SENTENCE_AS_FORMULA.match(cause)) and found[1] in lines[-1]:
        yield f"YAML removes one pair of quotes, so write '{found[1]}'"
