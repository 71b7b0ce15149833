"""Pieces of English that every protocol's sentences use."""

import re
from collections.abc import Iterable, Mapping

TERMS_OF_ART = {
    "forfeit": "to lose a turn by failing or by being late",
    "premise": "a fact that is stated without a reason",
    "retract": "to take back what one said",
    "utility": "what an outcome is worth to an agent, as a number",
    "committed": "bound by what it has said, until that is lifted",
}


def listing(items: Iterable[str], conjunction: str = "and") -> str:
    """Words joined as in a sentence: `a, b and c`."""
    *rest, last = list(items) or ["nothing"]
    return f"{', '.join(rest)} {conjunction} {last}" if rest else last


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


class Glossary:
    """Explains each term of art once, at the end of the first line that has it."""

    def __init__(self, terms: Mapping[str, str]) -> None:
        self.unexplained = dict(terms)

    def gloss(self, line: str) -> str:
        folded = line.lower() if self.unexplained else ""
        used = [term for term in self.unexplained if term in folded]
        used = [term for term in used if re.search(rf"\b{term}(?:s|d|ed|es)?\b", folded)]
        if not used:
            return line
        body = line.rstrip(".:")
        notes = "; ".join(f"{term}: {self.unexplained.pop(term)}" for term in used)
        if len(used) == 1 and body.endswith(used[0]):
            notes = notes.removeprefix(f"{used[0]}: ")
        return f"{body} ({notes}){line[len(body) :]}"
