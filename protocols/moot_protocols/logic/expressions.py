"""Conditions and amounts over the columns of tables, and how they are read and written.

expression := operand | expression sign expression | ("not" | "-") expression
operand    := constant | name | "(" expression ")" | "optional" "(" name ")" | aggregate
aggregate  := function "(" expression ("where" expression)? ")"
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

from moot_protocols.logic.signs import (
    MAX_LENGTH,
    MAX_NESTING,
    MAX_OPERATORS,
    in_ascii_signs,
    quoted_term,
)
from moot_protocols.model import did_you_mean
from moot_protocols.tables.table import predicate_for
from moot_protocols.times import TIME, ZONE_ADVICE, Duration
from moot_protocols.values import (
    COMPARATORS,
    LETTERS,
    QUOTED,
    Number,
    is_name,
    midnight_of,
    shortest,
    term_of,
    time_term,
    unquoted,
    value_of,
)

FUNCTIONS = ("sum", "min", "max", "mean", "count")
CONNECTIVES = ("and", "or", "not")
FLAGS = ("true", "false")

_NOT, _COMPARISON, _MINUS = 3, 4, 7
_LEVELS = {"or": 1, "and": 2, **dict.fromkeys(COMPARATORS, _COMPARISON)}
_LEVELS |= {"+": 5, "-": 5, "*": 6, "/": 6}
_KEYWORDS = (*CONNECTIVES, *FLAGS, "where")

_DATE_LIKE = r"[0-9]{4}[-/][0-9]{1,2}[-/][0-9]{1,2}|[0-9]{1,2}[-/.][0-9]{1,2}[-/.][0-9]{4}"
_TOKEN = re.compile(
    rf"{QUOTED}|{TIME}|(?:{_DATE_LIKE}|[0-9]*(?:[.,][0-9]+)+)(?!\w)|{LETTERS}"
    r"|[<>!=]=|=[<>]|<>|&+|\|+|\S"
)
_AMOUNT = re.compile(r"[0-9_.,]*[0-9](?:k|m|bn|h|d|min|[ap]m|e[0-9]+)?", re.IGNORECASE)
_SYNONYMS = {"avg": "mean", "average": "mean", "total": "sum", "minimum": "min", "maximum": "max"}
_HINTS = {
    "==": 'compare with "="',
    "=<": 'compare with "<="',
    "=>": 'compare with ">="; a rule belongs among the beliefs',
    "<>": 'compare with "!="',
    "&": 'write "and"',
    "|": 'write "or"',
    "!": 'write "not"',
    "~": 'write "not"',
    "'": "text goes in double quotes",
    "‘": "text goes in double quotes",
    '"': "this text has no closing quote",
    "?": "there are no variables here: a column's name stands for the option's value",
    "%": "write a share as a decimal, such as 0.15",
    ",": 'join conditions with "and" or "or"; a function takes one expression, over rows',
    ".": "a column is named by its heading alone",
    ":": "a time is written as 14:00, and an offset as +01:00",
    "in": 'write each case, as in a = "x" or a = "y"',
    "is": 'compare with "="',
    "where": '"where" belongs inside a function, as in sum(price where kind = "licence")',
    **dict.fromkeys("$€£¥", "write an amount without its currency"),
}


class ExpressionError(ValueError):
    """Text that is not an expression, or an expression that the tables show to be mistaken."""


class _Node:
    @property
    def parts(self) -> tuple["Expression", ...]:
        return ()

    @cached_property
    def names(self) -> frozenset[str]:
        own = [self.name] if isinstance(self, Name) else []
        return frozenset(own).union(*(part.names for part in self.parts))


@dataclass(frozen=True)
class Constant(_Node):
    term: str

    def __str__(self) -> str:
        text = unquoted(self.term)
        if isinstance(value_of(self.term), str):
            is_bare = text in FLAGS
        else:
            is_bare = text == self.term or bool(re.fullmatch(TIME, text))
        return text if is_bare else self.term if self.term[0] == '"' else f'"{text}"'


@dataclass(frozen=True)
class Name(_Node):
    name: str
    optional: bool = False
    """Whether it counts as none or 0 where it has no value."""

    def __str__(self) -> str:
        return f"optional({self.name})" if self.optional else self.name


@dataclass(frozen=True)
class Operation(_Node):
    sign: str
    operands: tuple["Expression", ...]
    """One for `not` and for a minus sign, two or more for `and` and `or`, and otherwise two."""

    @property
    def parts(self) -> tuple["Expression", ...]:
        return self.operands

    def __str__(self) -> str:
        level, (first, *rest) = _level(self), self.operands
        if self.sign == "not":
            return f"not {_bracketed(first, level)}"
        if not rest:  # -5 is a constant
            return f"-({first})" if isinstance(first, Constant) else f"-{_bracketed(first, level)}"
        texts = [_bracketed(first, level if level > _COMPARISON else level + 1)]
        return f" {self.sign} ".join(texts + [_bracketed(part, level + 1) for part in rest])


@dataclass(frozen=True)
class Aggregate(_Node):
    function: str
    operand: "Expression"
    where: "Expression | None" = None

    @property
    def parts(self) -> tuple["Expression", ...]:
        return (self.operand, self.where) if self.where else (self.operand,)

    def __str__(self) -> str:
        return f"{self.function}({' where '.join(map(str, self.parts))})"


Expression: TypeAlias = Constant | Name | Operation | Aggregate


def _level(e: Expression) -> int:
    if not isinstance(e, Operation):
        return _MINUS
    return _LEVELS[e.sign] if e.operands[1:] else _NOT if e.sign == "not" else _MINUS


def _bracketed(e: Expression, least: int) -> str:
    return f"({e})" if _level(e) < least else str(e)


def nodes_in(e: Expression) -> Iterator[Expression]:
    """The expression and all that is inside it, in the order of writing."""
    yield e
    for part in e.parts:
        yield from nodes_in(part)


def constants_in(e: Expression) -> Iterator[str]:
    return (node.term for node in nodes_in(e) if isinstance(node, Constant))


def is_condition(e: Expression) -> bool:
    """Whether it can only be true or false. A name alone may be a condition or a value."""
    return e.term in FLAGS if isinstance(e, Constant) else _level(e) <= _COMPARISON


def with_optional(e: Expression, names: Collection[str]) -> Expression:
    if isinstance(e, Name) and e.name in names:
        return Name(e.name, optional=True)
    parts = tuple(with_optional(part, names) for part in e.parts)
    if isinstance(e, Aggregate):
        return Aggregate(e.function, *parts)
    return replace(e, operands=parts) if isinstance(e, Operation) else e


def read_expression(text: str) -> Expression:
    """Raises `ExpressionError`."""
    if len(text) <= MAX_LENGTH and len(str(expression := _Reader(text).whole())) <= MAX_LENGTH:
        return expression
    raise ExpressionError(f"an expression has at most {MAX_LENGTH:,} characters")


class _Reader:
    def __init__(self, text: str) -> None:
        self.text = " ".join(text.split())
        tokens = _TOKEN.findall(in_ascii_signs(self.text))
        self.tokens = ["", *(t.lower() if t.lower() in _KEYWORDS else t for t in reversed(tokens))]
        self.last, self.operators = "", 0

    def whole(self) -> Expression:
        expression = self.expression(0)
        if self.tokens[-1]:
            raise self.error("an operator or the end")
        return expression

    def expression(self, depth: int, least: int = 1) -> Expression:
        if depth > MAX_NESTING:
            raise ExpressionError(f"brackets and signs nest at most {MAX_NESTING} deep")
        left = self.signed(depth, least)
        while (level := _LEVELS.get(sign := self.tokens[-1], 0)) >= least:
            operands = [left]
            while (not operands[1:] or sign in CONNECTIVES) and self.take(sign):
                self.operators += 1
                if self.operators > MAX_OPERATORS:
                    raise ExpressionError(f"an expression has at most {MAX_OPERATORS} operators")
                operands.append(self.expression(depth, level + 1))
            if sign in COMPARATORS and self.tokens[-1] in COMPARATORS:
                raise self.fault('a comparison has two sides; join two comparisons with "and"')
            left = Operation(sign, tuple(operands))
        return left

    def signed(self, depth: int, least: int) -> Expression:
        if least <= _NOT and self.take("not"):
            return Operation("not", (self.expression(depth + 1, _NOT),))
        if not self.take("-"):
            return self.operand(depth)
        is_literal = re.match("[0-9.]", self.tokens[-1])
        operand = self.expression(depth + 1, _MINUS)
        if is_literal and isinstance(operand, Constant):
            if isinstance(value := value_of(operand.term), Number):
                return Constant(shortest(f"-{operand.term}"))
            if isinstance(value, Duration):
                return Constant(term_of(value * -1))
        return Operation("-", (operand,))

    def operand(self, depth: int) -> Expression:
        if self.take("("):
            inner = self.expression(depth + 1)
            self.close()
            return inner
        if term := self.constant(token := self.tokens[-1]):
            self.take(token)
            return Constant(term)
        if token in _KEYWORDS or not is_name(token):
            raise self.error("a name or a value")
        self.take(token)
        name = predicate_for(token)
        return self.call(name, depth + 1) if self.take("(") else Name(name)

    def constant(self, token: str) -> str | None:
        if token[1:] and token[0] == '"':
            try:
                term = quoted_term(token)
            except ValueError as error:
                raise self.fault(str(error)) from None
            return midnight_of(time_term(unquoted(term)) or term)
        if re.fullmatch(TIME, token):
            if not (time := time_term(token)):
                raise self.fault(f"there is no such time as {token}")
            return midnight_of(time)
        term = f"0{token}" if re.match(r"\.[0-9]", token) else token
        if token in FLAGS or not isinstance(value_of(term), str):
            return shortest(term)
        if re.fullmatch(_DATE_LIKE, token):
            raise self.fault(f"{token} is no date; write a date that exists, as YYYY-MM-DD")
        if _AMOUNT.fullmatch(token):
            advice = "with no thousands separator or unit, as in 125000 or 0.5"
            raise self.fault(f"{token} is no number; write one {advice}, and a code in quotes")
        return None

    def call(self, function: str, depth: int) -> Expression:
        if function not in (*FUNCTIONS, "optional"):
            guess = did_you_mean(_SYNONYMS.get(function, function), FUNCTIONS)
            advice = f"; there are {', '.join(FUNCTIONS)}, and a claim is written as its name alone"
            raise self.fault(f'"{function}" is no function{guess or advice}')
        operand = self.expression(depth)
        where = self.expression(depth) if function in FUNCTIONS and self.take("where") else None
        self.close()
        if function == "optional":
            if not isinstance(operand, Name):
                raise self.fault('"optional" takes the name of one column')
            return Name(operand.name, optional=True)
        _, *inside = nodes_in(aggregate := Aggregate(function, operand, where))
        if nested := next((node for node in inside if isinstance(node, Aggregate)), None):
            raise self.fault(f'{nested} is already over rows, and cannot be inside "{function}"')
        if is_condition(operand):
            raise self.fault(f'a condition follows "where", as in {function}(x where {operand})')
        if not aggregate.names:
            raise self.fault(f"{aggregate} names no column")
        return aggregate

    def take(self, token: str) -> bool:
        if self.tokens[-1] != token:
            return False
        self.last = self.tokens.pop()
        return True

    def close(self) -> None:
        if not self.take(")"):
            raise self.error('")"')

    def fault(self, cause: str) -> ExpressionError:
        return ExpressionError(f'in "{self.text[:200]}", {cause}')

    def error(self, expected: str) -> ExpressionError:
        found, last = self.tokens[-1], self.last
        hint = _HINTS.get(found) or _HINTS.get(found[:1])
        if not hint and is_name(found) and found not in _KEYWORDS:
            if ":" in last and last[0] != '"':
                hint = ZONE_ADVICE
            elif isinstance(value_of(last), Number):
                hint = (
                    "a number has no unit, unless it is a duration such as 90 minutes or 3 months"
                )
            elif is_name(last):
                hint = f'text needs quotes, as in "{last} {found}", and a name has _ for a space'
        seen = f'found "{found}"' if found else "it ends"
        return self.fault(f"expected {expected} but {seen}{f': {hint}' if hint else ''}")
