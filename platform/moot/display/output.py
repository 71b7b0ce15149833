"""Keeps users' text from acting on a terminal."""

import re
import sys

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """The text with each control character spelled out."""
    return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def complain(message: object) -> None:
    """Write a message, which may have several lines, to standard error."""
    print("\n".join(map(printable, str(message).split("\n"))), file=sys.stderr, flush=True)
