"""Secrets in protocols whose moves mention free text, such as `5 years`, as well as atoms."""

from collections.abc import Iterable, Iterator

from moot_agents.strategy import Brief
from moot_protocols.model import did_you_mean


def by_line(value: object) -> object:
    """Read a block of text as a list, with one entry to a line and `#` before a comment."""
    if isinstance(value, str) and "\n" in value:
        return [text for line in value.splitlines() if (text := line.partition("#")[0].strip())]
    return value


def idle_secrets(brief: Brief, words: Iterable[str]) -> Iterator[str]:
    """A hint for each secret that is none of these words: a mistyped one protects nothing."""
    words = list(words)
    for secret in sorted(brief.secret_atoms.difference(words)):
        yield f'nothing mentions the secret "{secret}"{did_you_mean(secret, words)}'
