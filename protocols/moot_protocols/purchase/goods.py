"""The language of a purchase: options, constraints on them, and criteria to weigh them by."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from typing import Annotated, Any, Self

from pydantic import (
    BeforeValidator,
    Field,
    PlainSerializer,
    PlainValidator,
    TypeAdapter,
    ValidationError,
    model_validator,
)

from moot_protocols import Many, Model, Name

PRICE = "price"
MAX_NUMBER = 10**12


def plain(value: Any) -> Any:
    """A value as people write it: 80, not 80.0."""
    if isinstance(value, dict):
        return {str(plain(key)): plain(each) for key, each in value.items()}
    return int(value) if isinstance(value, float) and value.is_integer() else value


Number = Annotated[
    float, Field(ge=-MAX_NUMBER, le=MAX_NUMBER, allow_inf_nan=False), PlainSerializer(plain)
]
Price = Annotated[Number, Field(ge=0)]

adapter = cache(TypeAdapter)


def _read_value(value: object) -> Any:
    if not isinstance(value, bool):
        with suppress(ValidationError):
            return adapter(Number).validate_python(value)
    return adapter(Name).validate_python(value)


Value = Annotated[
    float | str,
    PlainValidator(_read_value, json_schema_input_type=float | str | bool),
    PlainSerializer(plain),
]


def _read_worth(worth: object) -> Any:
    return adapter(dict[Value, Number] if isinstance(worth, dict) else Number).validate_python(
        worth
    )


Worth = Annotated[
    float | dict[float | str, float],
    PlainValidator(_read_worth, json_schema_input_type=float | dict[str, float]),
    PlainSerializer(plain),
]
Criteria = dict[Name, Worth]
"""What each feature is worth in money: per unit of a number, or for each listed value."""


class Option(Model):
    """An item at a price, with its features."""

    item: Name = Field(description="What the seller calls it.")
    price: Price = Field(description="What it costs.")
    features: dict[Name, Value] = Field(default_factory=dict, description="Each feature's value.")

    def at(self, price: float) -> "Option":
        """The same goods at another price."""
        return Option.model_construct(item=self.item, price=float(price), features=self.features)

    def meets(self, constraint: Mapping[str, "Condition"]) -> bool:
        return all(
            condition.allows(self.price if name == PRICE else self.features.get(name))
            for name, condition in constraint.items()
        )

    def worth(self, criteria: Criteria) -> float:
        """What the features are worth. A feature with no criterion counts 0."""
        return self.merit(criteria) + self.price

    def merit(self, criteria: Criteria) -> float:
        """What the features are worth, less the price. A feature with no criterion counts 0."""
        total = -self.price
        for name, value in self.features.items():
            worth = criteria.get(name, {})
            total += worth.get(value, 0) if isinstance(worth, dict) else worth * float(value)
        return total

    def words(self) -> Iterator[str]:
        """The names of the item, its features and their values."""
        yield from (self.item, *self.features)
        yield from (value for value in self.features.values() if isinstance(value, str))

    def __hash__(self) -> int:
        return hash((self.item, self.price, frozenset(self.features.items())))

    def __str__(self) -> str:
        return f"{self.item} at {plain(self.price):,}"


class Condition(Model):
    """What a buyer requires of one feature."""

    min: Number | None = Field(None, description="The least that will do.")
    max: Number | None = Field(None, description="The most that will do.")
    one_of: Many[Value] = Field(
        (), description="The values that will do. A bare value or list is short for this key."
    )

    @model_validator(mode="after")
    def _satisfiable(self) -> Self:
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError(f"min {plain(self.min)} is above max {plain(self.max)}")
        if not self.bounded and not self.one_of:
            raise ValueError("a condition gives a min, a max, or the values that will do")
        return self

    @property
    def bounded(self) -> bool:
        return self.min is not None or self.max is not None

    def allows(self, value: float | str | None) -> bool:
        if self.one_of and value not in self.one_of:
            return False
        if not isinstance(value, float):
            return not self.bounded
        return (self.min is None or value >= self.min) and (self.max is None or value <= self.max)


def _expanded(data: object) -> object:
    return data if isinstance(data, dict | Condition) else {"one_of": data}


_SHORTHAND = BeforeValidator(_expanded, json_schema_input_type=Condition | Many[Value])

Constraint = dict[Name, Annotated[Condition, _SHORTHAND]]
"""A condition on each of some features, or on `price`."""
