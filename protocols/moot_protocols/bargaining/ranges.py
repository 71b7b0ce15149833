"""An issue whose values are the numbers, or the dates, between two ends."""

import re
from contextlib import suppress
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from moot_protocols.model import Misplaced, Model, Name

MAX_DIGITS, MAX_DECIMALS = 15, 9
"""Before and after the point. Sums of such numbers are exact in `Decimal`'s default precision."""

_NUMBER = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,2})?")
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_FINEST = Decimal(1).scaleb(-MAX_DECIMALS)
_A_NUMBER, _A_DATE = "a number such as 1250.5", "a date such as 2030-01-31"


def _date_as_text(value: object) -> object:
    return value.isoformat() if isinstance(value, date) else value


Value = Annotated[Name, BeforeValidator(_date_as_text)]
"""A value of an issue, as a field of a model. It is always held as text."""


class Range(Model):
    """The numbers or dates from one end to the other. A value's place is its number, or its day."""

    first: Value = Field(alias="from", description="The lowest number, or the earliest date.")
    last: Value = Field(alias="to", description="The highest number, or the latest date.")
    step: Name | None = Field(
        None, description="The gap between values, in days for dates. By default any value will do."
    )

    @model_validator(mode="before")
    @classmethod
    def _has_ends(cls, data: object) -> object:
        if isinstance(data, dict) and not data.keys() & {"from", "to"}:
            problem = "has no ends" if data else "is empty"
            raise ValueError(f"this range {problem}; write one as {{from: 100, to: 200}}")
        return data

    @model_validator(mode="after")
    def _holds_values(self) -> Self:
        if not (self.is_dates or _NUMBER.fullmatch(self.first)):
            raise Misplaced(f'"{self.first}" is neither {_A_NUMBER} nor {_A_DATE}', "from")
        for key, end in (("from", self.first), ("to", self.last)):
            try:
                self.place(end)
            except ValueError as error:
                raise Misplaced(str(error), key) from None
        if self.low == self.high:
            raise ValueError(f"the range {self} is empty; write a single value as [{self.first}]")
        if self.low > self.high:
            raise ValueError(f'the range {self} is reversed; swap "from" and "to"')
        if self.step is not None:
            self._check_step(self.step)
        return self

    def _check_step(self, text: str) -> None:
        try:
            step = _number(text)
        except ValueError as error:
            raise Misplaced(f"{error}{'; give it in days' * self.is_dates}", "step") from None
        if step <= 0 or (self.is_dates and step % 1):
            wanted = "a whole number of days above 0" if self.is_dates else "above 0"
            raise Misplaced(f"a step is {wanted}, not {text}", "step")
        if step > self.high - self.low:
            raise Misplaced(f"a step of {text} is longer than the range {self}", "step")

    @cached_property
    def is_dates(self) -> bool:
        return bool(_DATE.fullmatch(self.first))

    @cached_property
    def low(self) -> Decimal:
        return self.place(self.first)

    @cached_property
    def high(self) -> Decimal:
        return self.place(self.last)

    @cached_property
    def grain(self) -> Decimal:
        """The gap between one value and the next."""
        return Decimal(self.step) if self.step else Decimal(1) if self.is_dates else _FINEST

    def place(self, text: str) -> Decimal:
        """Raises `ValueError` if the text is not of this range's kind."""
        if not self.is_dates:
            return _number(text)
        if _DATE.fullmatch(text):
            with suppress(ValueError):
                return Decimal(date.fromisoformat(text).toordinal())
            raise ValueError(f"the date {text} does not exist")
        raise ValueError(f'"{text}" is not {_A_DATE}')

    def text(self, place: Decimal) -> str:
        """The one spelling of a value, with as many decimals as the step has."""
        if self.is_dates:
            return date.fromordinal(int(place)).isoformat()
        place = place.normalize() + 0  # adding turns -0 into 0
        return f"{place + 0 * self.grain if self.step else place:f}"

    def at_or_below(self, place: Decimal) -> Decimal:
        """The place of the last value that is not past this place, or else of the first."""
        steps = (min(max(place, self.low), self.high) - self.low) // self.grain
        return self.low + steps * self.grain

    def outside(self, text: str) -> str | None:
        """Why a text names no point between the ends, if it does not."""
        try:
            is_inside = self.low <= self.place(text) <= self.high
        except ValueError as error:
            return str(error)
        return None if is_inside else f"{text} is outside the range {self}"

    def misfit(self, text: str) -> str | None:
        """Why a text is not one of the values, if it is not."""
        if cause := self.outside(text):
            return cause
        if (below := self.at_or_below(self.place(text))) != self.place(text):
            return f"{text} is not on a step of {self.step}; the value before is {self.text(below)}"
        return None

    def __str__(self) -> str:
        return f"{self.first} to {self.last}"


def _number(text: str) -> Decimal:
    if not _NUMBER.fullmatch(text):
        raise ValueError(f'"{text}" is not {_A_NUMBER}')
    number = Decimal(text)
    if abs(number) >= 10**MAX_DIGITS or number != number.quantize(_FINEST):
        limit = f"{MAX_DIGITS} digits before the point and {MAX_DECIMALS} after"
        raise ValueError(f"{text} is too long: a number has at most {limit}")
    return number
