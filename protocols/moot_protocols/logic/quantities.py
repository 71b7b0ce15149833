"""Facts that give a value: which quantity they are about, which row they are from, and gaps."""

import re
from hashlib import sha256

from moot_protocols.logic.formulas import Formula, Literal, Rule
from moot_protocols.logic.trees import written
from moot_protocols.values import LINE, split, value_of

GAP = '"(no value)"'
"""The value of an empty cell or a missing row. It meets any condition, but only in doubt."""


def is_gap(formula: Formula) -> bool:
    return GAP in formula and not isinstance(formula, Rule) and split(formula)[1][-1:] == (GAP,)


def quantity_of(literal: Literal) -> tuple[str, ...] | None:
    """What a fact gives a number, a date or a time to: `price` of `acme`, in `price(acme, 90)`.
    A quantity has one value, whereas `part(acme, bolt)` does not exclude `part(acme, nut)`."""
    predicate, arguments = split(literal)
    if literal[0] == "~" or not arguments or isinstance(value_of(arguments[-1]), str):
        return None
    return predicate, *arguments[:-1]


def in_line(literal: Literal, number: int, source: str) -> Literal:
    """A fact marked as one of a key's several rows. Equal rows then stay apart, and a rule can
    keep each row's cells together. `source` tells tables apart, and is not shown."""
    mark = re.sub("[0-9]", "", sha256(source.encode()).hexdigest())[:4]
    return f'{literal[:-1]}, "line {number} of {mark}")'


def line_of(literal: Literal) -> tuple[str, str] | None:
    """The number of a fact's row among those of its key, and the mark of its table."""
    found = LINE.search(literal) if literal.endswith('")') else None
    return (found[1], found[2]) if found else None


def without_line(literal: Literal) -> Literal:
    predicate, arguments = split(literal)
    return written((predicate, *arguments)) if line_of(literal) else literal
