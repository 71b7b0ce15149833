"""Numbers, dates and text: how each is written as a term, and how they are compared."""

import json
import operator
import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from datetime import date, timedelta
from decimal import Context, Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias

MAX_DIGITS = 100

Number: TypeAlias = int | Fraction
"""Exact, so that 0.1 + 0.2 = 0.3."""

Value: TypeAlias = Number | date | str
"""What a ground term stands for. Text stays in the form of a term."""

LETTERS = r"(?:\w|[^\x00-\x7f\s])+"  # wider than \w, which leaves out combining marks
NAME = re.compile(rf"{LETTERS}(?:[-.]{LETTERS})*")
QUOTED = r'"(?:[^"\\]|\\.)*"'

_NUMBER = re.compile(rf"-?(?:0|[1-9][0-9]{{0,{MAX_DIGITS - 1}}})(?:\.[0-9]{{1,{MAX_DIGITS}}})?")
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_ROUNDING = Context(prec=28)

COMPARATORS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "!=": operator.ne,
}
_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": Fraction,
}


class BadValue(ValueError):
    """A comparison or a calculation that has no answer."""


def is_name(token: str) -> bool:
    letters = token.replace("-", "").replace(".", "").replace("\u200c", "")
    return bool(letters) and f"_{letters}".isidentifier()


@lru_cache(maxsize=1 << 14)
def value_of(term: str) -> Value:
    """A term as a number, a date or text. A code such as 007 is text, as is an impossible date."""
    if _NUMBER.fullmatch(term):
        return Fraction(term) if "." in term else int(term)
    if _DATE.fullmatch(term):
        with suppress(ValueError):
            return date.fromisoformat(term)
    return term


def shortest(term: str) -> str:
    """A number without the zeros that end its decimals. Any other term is unchanged."""
    if term[-1] != "0" or not _NUMBER.fullmatch(term):
        return term
    term = term.rstrip("0").removesuffix(".") if "." in term else term
    return "0" if term == "-0" else term


def text_term(text: str) -> str:
    """Text as a term. It has quotes unless it reads back as the same name without them."""
    text = unicodedata.normalize("NFC", " ".join(text.split()))
    if NAME.fullmatch(text) and is_name(text) and isinstance(value_of(text), str):
        return text
    return json.dumps(text, ensure_ascii=False)


def term_of(value: object) -> str:
    """A Python value as a term; raises `BadValue`. A string is always text."""
    if isinstance(value, str):
        return text_term(value)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, date):
        return text_term(text) if len(text := _iso(value)) > 10 else text
    try:
        if isinstance(value, Fraction) and value.denominator > 1:
            value = _ROUNDING.divide(value.numerator, value.denominator)
        number = Decimal(str(value))
    except (ArithmeticError, ValueError):
        raise BadValue(f"a {type(value).__name__} is not a number, a date or text") from None
    if abs(number.adjusted()) >= MAX_DIGITS or not _NUMBER.fullmatch(term := f"{number:f}"):
        raise BadValue(f"a number is finite and has at most {MAX_DIGITS} digits, not {number:.3g}")
    return shortest(term)


def _iso(day: date) -> str:
    return day.isoformat().removesuffix("T00:00:00")


def plain(term: str) -> int | float | date | str:
    """A term as a Python value."""
    value = value_of(term)
    if isinstance(value, str):
        return json.loads(value) if re.fullmatch(QUOTED, value) else value
    return float(value) if isinstance(value, Fraction) else value


def calculate(sign: str, left: Value, right: Value) -> Value:
    """Arithmetic on numbers. Dates differ by a number of days, and days can be added to one."""
    if isinstance(left, int | Fraction) and isinstance(right, int | Fraction):
        if sign == "/" and not right:
            raise BadValue(f"{term_of(left)} is divided by zero")
        result: Number = _OPERATORS[sign](left, right)
        return result
    if isinstance(right, date) and sign == "+":
        left, right = right, left
    if isinstance(left, date) and isinstance(right, date) and sign == "-":
        return (left - right).days
    if isinstance(left, date) and isinstance(right, int | Fraction) and sign in "+-":
        with suppress(OverflowError):
            if right.denominator == 1:
                return left + timedelta(int(right if sign == "+" else -right))
    raise BadValue(f'"{sign}" cannot be applied to {described(left)} and {described(right)}')


def compare(sign: str, left: Value, right: Value) -> bool:
    """Raises `BadValue` for values of different kinds, which usually mean a typo in a table."""
    kinds = {_kind(left), _kind(right)}
    if "text" in kinds and sign in ("=", "!="):
        is_code = str(left).isdigit() and str(right).isdigit()  # 007 beside 100
        if len(kinds) == 1 or is_code:
            return COMPARATORS[sign](left, right)
    elif len(kinds) == 1:
        if "text" in kinds:
            raise BadValue(f'"{sign}" needs numbers or dates, but {left} and {right} are text')
        return COMPARATORS[sign](left, right)
    raise BadValue(f"{described(left)} is compared with {described(right)}")


def described(value: Value) -> str:
    return f"the {_kind(value)} {value if isinstance(value, str) else term_of(value)}"


def _kind(value: Value) -> str:
    return "text" if isinstance(value, str) else "date" if isinstance(value, date) else "number"
