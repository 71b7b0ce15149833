"""A move in a purchase, and the stage that it belongs to."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from pydantic import Field

import moot_protocols
from moot_protocols import Many, Name
from moot_protocols.purchase.goods import Constraint, Criteria, Option

STAGES = (
    "opening",
    "inform",
    "seek-criteria",
    "assess-criteria",
    "form-consideration-set",
    "select-option",
    "negotiate",
    "confirm",
    "closing",
)


class Deal(NamedTuple):
    """An option passing from a seller to a buyer. It is a sale once both have agreed to it."""

    buyer: str
    seller: str
    option: Option

    def other_than(self, party: str) -> str:
        return self.seller if party == self.buyer else self.buyer


class Move(moot_protocols.Move):
    """One move in a purchase. Its act decides which of the fields it has."""

    audience: Many[Name] = Field((), description="Who else may hear it; by default everyone.")
    seller: Name | None = Field(None, description="The seller concerned, if not the speaker.")
    buyer: Name | None = Field(None, description="The buyer whom a seller answers.")
    host: Name | None = Field(None, description="The seller or adviser whom a buyer visits.")
    items: Many[Name] = Field((), description="The items that are sold out.")
    options: Many[Option] = Field((), description="The options concerned.")
    over: Many[Option] = Field((), description="The options to which `options` are preferred.")
    about: Literal["options", "criteria"] = Field("options", description="What is sought.")
    constraint: Constraint = Field(
        {}, description="Conditions on `price` and features, all to be met."
    )
    criteria: Criteria = Field(
        {},
        description="What features are worth in money: per unit, or for each listed value.",
    )

    def reaches(self, agent: str) -> bool:
        return not self.audience or agent == self.by or agent in self.audience

    def deals(self) -> list[Deal]:
        """The move's options as deals, for an act between a buyer and a seller."""
        return [Deal(self.buyer or self.by, self.seller or self.by, each) for each in self.options]

    def words(self) -> Iterator[str]:
        """The names of the items, features and values that it mentions."""
        for option in (*self.options, *self.over):
            yield from option.words()
        yield from (*self.items, *self.constraint, *self.criteria)
        listed = [condition.one_of for condition in self.constraint.values()]
        listed += [tuple(worth) for worth in self.criteria.values() if isinstance(worth, dict)]
        yield from (value for values in listed for value in values if isinstance(value, str))

    def __str__(self) -> str:
        return f"{super().__str__()} {', '.join(map(str, self.options))}".rstrip()
