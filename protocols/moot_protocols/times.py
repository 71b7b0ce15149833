"""Times and durations: how they are read and spelled, and how they are added and ordered."""

import re
from calendar import monthrange
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, timezone, tzinfo
from decimal import Context
from fractions import Fraction
from typing import TypeAlias

DAY = 86_400

_MONTHS = {"year": 12, "month": 1}
_SECONDS = {"week": 7 * DAY, "day": DAY, "hour": 3_600, "minute": 60, "second": 1}
_END = r"(?![\w:])"
_PART = rf"[0-9]{{1,30}}(?:\.[0-9]{{1,60}})? +(?i:(?:{'|'.join(_MONTHS | _SECONDS)})s?){_END}"

ISO_DATE = r"[0-9]{4}-[0-9]{2}-[0-9]{2}"
CLOCK = (
    r"[0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:\.[0-9]{1,6})?)?(?: *[AaPp][Mm])?"
    rf"(?: *(?:Z|UTC|GMT))?(?: *[-+](?:0[0-9]|1[0-4]):?[0-5][0-9])?{_END}"
)
TIME = rf"(?:{ISO_DATE}(?:T| +))?{CLOCK}|{_PART}(?: +{_PART})*"
"""A time or a duration, as it is written without quotes."""

ZONE_ADVICE = "the time zone is ambiguous, so write an offset, as in 14:00+01:00"

_DURATION = re.compile(rf"-?{_PART}(?: -?{_PART})*")
_MOMENT = re.compile(rf"(?:({ISO_DATE})[T ])?({CLOCK})")
_CLOCK_PARTS = re.compile(r"(\d+)([:.\d]+)([AP]M)?([A-Z]*)(.*)")
_ANY_DAY = date(2000, 1, 2)
_ROUNDING = Context(prec=28)


@dataclass(frozen=True, slots=True)
class Duration:
    """Months are kept apart from seconds, since they differ in length."""

    months: int | Fraction = 0
    seconds: int | Fraction = 0

    @staticmethod
    def of(span: timedelta) -> "Duration":
        return Duration(0, Fraction(span // timedelta.resolution, 10**6))

    def __add__(self, other: "Duration") -> "Duration":
        return Duration(self.months + other.months, self.seconds + other.seconds)

    def __mul__(self, factor: int | Fraction) -> "Duration":
        return Duration(self.months * factor, self.seconds * factor)

    def span(self) -> timedelta:
        """The duration less its months."""
        return timedelta(microseconds=round(self.seconds * 10**6))

    def bounds(self) -> tuple[int | Fraction, int | Fraction]:
        """The fewest and the most seconds that it can last."""
        years, months = divmod(abs(Fraction(self.months)), 12)
        days = 365 * years + 28 * months, 366 * years + 31 * months
        least, most = sorted(self.seconds + d * (DAY if self.months > 0 else -DAY) for d in days)
        return least, most


Moment: TypeAlias = date | time
"""A date, a date with a time, or a time of day."""


def read_time(text: str) -> Moment | Duration | None:
    """The time or duration that a text with single spaces spells, if any."""
    if _DURATION.fullmatch(text):
        words, total = text.lower().split(), Duration()
        for amount, unit in zip(words[::2], words[1::2], strict=True):
            unit = unit.removesuffix("s")
            total += Duration(_MONTHS.get(unit, 0), _SECONDS.get(unit, 0)) * Fraction(amount)
        return total
    found = _MOMENT.fullmatch(text)
    if not (found and (parts := _CLOCK_PARTS.fullmatch(found[2].upper().replace(" ", "")))):
        return None
    hour, rest, half, zone, offset = parts.groups()
    if half and int(hour) <= 12:
        hour = str(int(hour) % 12 + (12 if half == "PM" else 0))
    with suppress(ValueError):
        clock = time.fromisoformat(f"{hour:0>2}{rest}{offset or ('Z' if zone else '')}")
        return datetime.combine(date.fromisoformat(found[1]), clock) if found[1] else clock
    return None


def spelled(value: Moment | Duration) -> str:
    """The one spelling of each. Midnight with no offset is spelled as its date."""
    if isinstance(value, Duration):
        parts = _in_units(value.months, _MONTHS), _in_units(value.seconds, _SECONDS)
        return " ".join(filter(None, parts)) or "0 days"
    if isinstance(value, datetime):
        offset = value.utcoffset()
        clock = spelled(value.time().replace(tzinfo=None if offset is None else timezone(offset)))
        return f"{value.date()} {clock}".removesuffix(" 00:00")
    if isinstance(value, time):
        text = value.isoformat("auto" if value.second or value.microsecond else "minutes")
        return text.replace("+00:00", " UTC")
    return value.isoformat()


def _in_units(amount: int | Fraction, units: dict[str, int]) -> str:
    """An amount in the largest unit that divides it, or else in the smallest."""
    if not amount:
        return ""
    unit = next((unit for unit, size in units.items() if not amount % size), list(units)[-1])
    count = _ROUNDING.divide(amount.numerator, amount.denominator * units[unit])
    return f"{count:f} {unit}{'' if abs(count) == 1 else 's'}"


def shifted(moment: Moment, by: Duration) -> Moment | None:
    """A moment so much later. There is none outside the calendar, or for a time of day, outside
    its day: if 23:00 + 2 hours were 01:00, it would pass for early."""
    start = _on_day(moment)
    year, month = divmod(start.year * 12 + start.month - 1 + int(by.months), 12)
    try:
        day = min(start.day, monthrange(year, month + 1)[1])
        end = start.replace(year, month + 1, day) + by.span()
    except (OverflowError, ValueError):
        return None
    if by.months % 1:
        return None
    if isinstance(moment, time):
        return end.timetz() if end.date() == start.date() else None
    return end if isinstance(moment, datetime) or by.seconds % DAY else end.date()


def aligned(left: Moment, right: Moment) -> tuple[datetime, datetime] | None:
    """Two moments in a form that can be compared; None if only one of two times has an offset.

    A date is its midnight, and a time of day is on the same day as the other moment.
    """
    if isinstance(left, time) and not isinstance(right, time):
        pair = aligned(right, left)
        return pair and (pair[1], pair[0])
    first, second = _on_day(left, _zone(right)), _on_day(right, _zone(left))
    if (first.tzinfo is None) != (second.tzinfo is None):
        return None
    if isinstance(right, time) and not isinstance(left, time):
        local = first.astimezone(right.tzinfo) if right.tzinfo else first
        second = datetime.combine(local.date(), right)
    return first, second


def in_days(value: Moment | Duration) -> int | Fraction:
    """A number that keeps the order. A month counts as the mean month."""
    if type(value) is date:
        return value.toordinal() - 1
    if not isinstance(value, Duration):
        moment = _on_day(value)
        origin = _on_day(_ANY_DAY if isinstance(value, time) else date.min)
        offset = moment.utcoffset() or timedelta()
        value = Duration.of(moment.replace(tzinfo=None) - origin - offset)
    return Fraction(value.months * 2_629_746 + value.seconds, DAY)


def _zone(moment: Moment) -> tzinfo | None:
    return moment.tzinfo if isinstance(moment, datetime | time) else None


def _on_day(moment: Moment, zone_of_date: tzinfo | None = None) -> datetime:
    if isinstance(moment, time):
        return datetime.combine(_ANY_DAY, moment)
    if isinstance(moment, datetime):
        return moment
    return datetime.combine(moment, time(), zone_of_date)
