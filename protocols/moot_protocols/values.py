"""Numbers, times and text: how each is written as a term, and how they are compared."""

import json
import operator
import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Context, Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias

from moot_protocols.times import (
    DAY,
    ISO_DATE,
    ZONE_ADVICE,
    Duration,
    Moment,
    aligned,
    in_days,
    read_time,
    shifted,
    spelled,
)

MAX_DIGITS = 100

Number: TypeAlias = int | Fraction | Decimal
"""Exact, so that 0.1 + 0.2 = 0.3. Only whole columns are worked out as `Decimal`, for speed."""

Value: TypeAlias = Number | Moment | Duration | str
"""What a ground term stands for. Text stays in the form of a term."""

LETTERS = r"(?:\w|[^\x00-\x7f\s])+"  # wider than \w, which leaves out combining marks
NAME = re.compile(rf"{LETTERS}(?:[-.]{LETTERS})*")
QUOTED = r'"(?:[^"\\]|\\.)*"'

_NUMBER = re.compile(rf"-?(?:0|[1-9][0-9]{{0,{MAX_DIGITS - 1}}})(?:\.[0-9]{{1,{MAX_DIGITS}}})?")
_DATE = re.compile(ISO_DATE)
_ROUNDING = Context(prec=28)
_KINDS = {str: "text", datetime: "time", date: "date", time: "time of day", Duration: "duration"}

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

LINE = re.compile(r', "line ([0-9]+) of ([a-f]*)"\)$')
"""Ends a fact from one of a key's several rows. It is a mark, and no argument."""

_PIECE = re.compile(rf'{QUOTED}|[^"(),]+|.')


class BadValue(ValueError):
    """A comparison or a calculation that has no answer."""


class Unlike(BadValue):
    """One that has no answer for any values of these kinds."""


class AmbiguousZone(Unlike):
    """A time with an offset, beside one without."""


class Days(int):
    """The difference of two dates: a number, which can also stand beside a duration."""


def is_name(token: str) -> bool:
    letters = token.replace("-", "").replace(".", "").replace("\u200c", "")
    return bool(letters) and f"_{letters}".isidentifier()


@lru_cache(maxsize=1 << 14)
def value_of(term: str) -> Value:
    """What a term stands for. A code such as 007 is text, as is an impossible date, and a time or
    a duration that is not spelled as `time_term` spells it."""
    if _NUMBER.fullmatch(term):
        return Fraction(term) if "." in term else int(term)
    if _DATE.fullmatch(term):
        with suppress(ValueError):
            return date.fromisoformat(term)
    value = read_time(term[1:-1]) if term[:1] == '"' else None
    if value and term in (spelling := term_of(value), midnight_of(spelling)):
        return value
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


def time_term(text: str) -> str | None:
    """The term of the time or duration that a text spells, if it spells one. Programs write a
    day as its 00:00:00, but 00:00 is a midnight that someone meant."""
    value = read_time(text := " ".join(text.split()))
    if value is None:
        return None
    return midnight_of(term_of(value)) if text[10:] in (" 00:00", "T00:00") else term_of(value)


def midnight_of(term: str) -> str:
    """A date as the time at which it starts. Any other term is unchanged."""
    return f'"{term} 00:00"' if _DATE.fullmatch(term) else term


def term_of(value: object) -> str:
    """A Python value as a term; raises `BadValue`. A string is always text."""
    if isinstance(value, str):
        return text_term(value)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Moment | Duration | timedelta):
        text = spelled(Duration.of(value) if isinstance(value, timedelta) else value)
        return text if _DATE.fullmatch(text) else f'"{text}"'
    try:
        if isinstance(value, Fraction) and value.denominator > 1:
            value = _ROUNDING.divide(value.numerator, value.denominator)
        number = Decimal(str(value))
    except (ArithmeticError, ValueError):
        raise BadValue(f"a {type(value).__name__} is not a number, a date or text") from None
    if abs(number.adjusted()) >= MAX_DIGITS or not _NUMBER.fullmatch(term := f"{number:f}"):
        raise BadValue(f"a number is finite and has at most {MAX_DIGITS} digits, not {number:.3g}")
    return shortest(term)


def unquoted(term: str) -> str:
    return json.loads(term) if term[:1] == '"' and re.fullmatch(QUOTED, term) else term


def folded(text: str) -> str:
    """What is left of a term, or of lines of terms, when case, spaces and quotes do not count."""
    return unicodedata.normalize("NFKC", text).casefold().replace(" ", "").replace('"', "")


def plain(term: str) -> int | float | Moment | timedelta | str:
    """A term as a Python value. Months stay text, since a `timedelta` cannot hold them."""
    value = value_of(term)
    if isinstance(value, Duration) and not value.months:
        with suppress(OverflowError):
            return value.span()
    if isinstance(value, str | Duration):
        return unquoted(term)
    return float(value) if isinstance(value, Fraction | Decimal) else value


def negative(value: Value) -> Number:
    """A number that reverses the order. For a date, a time or a duration, it counts days."""
    if isinstance(value, str):
        raise Unlike(f'"-" cannot be applied to {described(value)}')
    if isinstance(value, Moment | Duration):
        return -in_days(value)
    return Days(-value) if isinstance(value, Days) else -_exact(value)


def calculate(sign: str, left: Value, right: Value) -> Value:
    """Arithmetic; raises `BadValue`. Two dates differ by a number of days, which can be added to
    a date, and two times differ by a duration."""
    if sign == "/" and right in (0, Duration()):
        raise BadValue(f"{_shown(left)} is divided by zero")
    if isinstance(left, Number) and isinstance(right, Number):
        result: int | Fraction = _OPERATORS[sign](_exact(left), _exact(right))
        is_days = sign in "+-" and Days in (type(left), type(right)) and isinstance(result, int)
        return Days(result) if is_days else result
    if (sign == "+" and isinstance(right, Moment)) or (sign == "*" and isinstance(left, Number)):
        left, right = right, left
    if sign in "+-" and isinstance(left, Moment):
        return _from_moment(sign, left, right)
    if sign in "*/" and isinstance(left, Duration) and isinstance(right, Number):
        return left * (_exact(right) if sign == "*" else 1 / Fraction(right))
    first, second = _as_duration(left), _as_duration(right)
    if first and second and sign in "+-":
        return first + second * (1 if sign == "+" else -1)
    if first and second and sign == "/":
        if (first.months or second.months) and (first.seconds or second.seconds):
            raise BadValue(f"{_shown(left)} / {_shown(right)} depends on the length of a month")
        return Fraction(first.months or first.seconds, second.months or second.seconds)
    raise _inapplicable(sign, left, right)


def _from_moment(sign: str, left: Moment, right: Value) -> Value:
    if sign == "-" and isinstance(right, Moment):
        first, second = _aligned(left, right)
        span = first - second
        return Days(span.days) if type(left) is type(right) is date else Duration.of(span)
    if isinstance(left, date) and isinstance(right, Number) and right == int(right):
        right = Days(right)
    if not (duration := _as_duration(right)):
        raise _inapplicable(sign, left, right)
    if (moment := shifted(left, duration * (1 if sign == "+" else -1))) is None:
        raise BadValue(f"{_shown(left)} {sign} {_shown(right)} gives no {kind_of(left)}")
    return moment


def compare(sign: str, left: Value, right: Value) -> bool:
    """As `compare_alike`, but to a rule a time or a duration is also the text that spells it."""
    try:
        return compare_alike(sign, left, right)
    except BadValue as error:
        has_quotes = all(isinstance(v, str | datetime | time | Duration) for v in (left, right))
        if sign in ("=", "!=") and has_quotes and not isinstance(error, AmbiguousZone):
            return sign == "!="
        raise


def compare_alike(sign: str, left: Value, right: Value) -> bool:
    """Raises `BadValue` for values of different kinds, which usually mean a typo in a table."""
    test = COMPARATORS[sign]
    is_same_zone = getattr(left, "tzinfo", None) == getattr(right, "tzinfo", None)
    if type(left) is type(right) and isinstance(left, Moment) and is_same_zone:
        return test(left, right)
    if isinstance(left, Number) and isinstance(right, Number):
        return test(left, right)
    if isinstance(left, Moment) and isinstance(right, Moment):
        return test(*_aligned(left, right))
    are_text = isinstance(left, str) and isinstance(right, str)
    is_code = str(left).isdigit() and str(right).isdigit()  # 007 beside 100
    if sign in ("=", "!=") and (are_text or is_code):
        return test(left, right)
    if are_text:
        raise Unlike(f'"{sign}" needs numbers or dates, but {left} and {right} are text')
    if (first := _as_duration(left)) and (second := _as_duration(right)):
        least, most = (first + second * -1).bounds()
        if len({test(least, 0), test(most, 0), test(min(max(least, 0), most), 0)}) > 1:
            cause = "depends on the length of a month; add the months to a date"
            raise BadValue(f"{_shown(left)} {sign} {_shown(right)} {cause}")
        return test(least, 0)
    raise Unlike(f"{described(left)} is compared with {described(right)}")


def _aligned(left: Moment, right: Moment) -> tuple[datetime, datetime]:
    try:
        pair = aligned(left, right)
    except OverflowError:
        raise BadValue(f"{_shown(left)} or {_shown(right)} is outside the calendar") from None
    if not pair:
        raise AmbiguousZone(
            f"of {_shown(left)} and {_shown(right)}, one has no offset: {ZONE_ADVICE}"
        )
    return pair


def _exact(number: Number) -> int | Fraction:
    return Fraction(number) if isinstance(number, Decimal) else number


def _as_duration(value: Value) -> Duration | None:
    """Of the numbers, only `Days` and 0 are durations: any other does not show its unit."""
    if isinstance(value, Days) or value == 0:
        return Duration(0, int(value) * DAY)  # type: ignore[arg-type]
    return value if isinstance(value, Duration) else None


def _inapplicable(sign: str, left: Value, right: Value) -> Unlike:
    return Unlike(f'"{sign}" cannot be applied to {described(left)} and {described(right)}')


def described(value: Value) -> str:
    return f"the {kind_of(value)} {_shown(value)}"


def _shown(value: Value) -> str:
    return value if isinstance(value, str) else unquoted(term_of(value))


def kind_of(value: Value) -> str:
    return next((name for kind, name in _KINDS.items() if isinstance(value, kind)), "number")


def split(term: str) -> tuple[str, tuple[str, ...]]:
    """A term's name and its arguments. Quoted text and a rule's atom have no arguments."""
    name, bracket, rest = term.partition("(")
    if not (bracket and name) or name[0] == '"':
        return term, ()
    if '"' not in rest and "(" not in rest:
        return name, tuple(rest[:-1].split(", "))
    rest = LINE.sub(")", rest)
    arguments, depth = [""], 0
    for piece in _PIECE.findall(rest[:-1]):
        depth += (piece == "(") - (piece == ")")
        if piece == "," and not depth:
            arguments.append("")
        else:
            arguments[-1] += piece
    return name, tuple(argument.lstrip() for argument in arguments)
