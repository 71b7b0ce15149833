"""The public terms of a purchase: what is traded, and who has which role."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, ClassVar, Literal, Self

from pydantic import Field, model_validator

import moot_protocols
from moot_protocols import Many, Name
from moot_protocols.model import Misplaced, unknown
from moot_protocols.purchase.goods import PRICE, Constraint, Criteria, Option, Value, plain

Role = Literal["buyer", "seller", "adviser"]
Place = str | int

NUMBER = ("number",)


class Settings(moot_protocols.Settings):
    """How the rules of a purchase are tuned."""

    WHEN_UNRECORDED: ClassVar[Mapping[str, Any]] = {"hearsay": "anyone"}

    hearsay: Literal["advisers", "anyone"] = Field(
        "advisers", description="Who may say what another sells: advisers, or its rivals too."
    )


class Terms(moot_protocols.Terms):
    """What is traded, and who has which role."""

    settings: Settings = Field(default_factory=Settings, description="See the settings.")
    product: Name = Field(description="The kind of goods that are traded.")
    features: dict[Name, Many[Value]] = Field(
        default_factory=dict,
        description="What describes an option besides its price: `number`, or a list of values.",
    )
    buyers: Many[Name] = Field(description="The agents that may buy.")
    sellers: Many[Name] = Field(description="The agents that may sell.")
    advisers: Many[Name] = Field((), description="The agents that only inform.")

    @cached_property
    def roles(self) -> dict[str, Role]:
        return {name: role for role, names in self._by_role().items() for name in names}

    @cached_property
    def share(self) -> int:
        """An agent's equal share of `max_moves`, which limits a buyer's visits."""
        return self.settings.max_moves // len(self.agents)

    def _by_role(self) -> dict[Role, tuple[str, ...]]:
        return {"buyer": self.buyers, "seller": self.sellers, "adviser": self.advisers}

    @model_validator(mode="after")
    def _one_role_each(self) -> Self:
        for role, names in self._by_role().items():
            if not names and role != "adviser":
                raise Misplaced(f"a purchase needs a {role}", f"{role}s")
            for index, name in enumerate(names):
                if name not in self.agents:
                    raise Misplaced(unknown("agent", name, self.agents), f"{role}s", index)
                if self.roles[name] != role or name in names[:index]:
                    raise Misplaced(f"{name} is given a role twice", f"{role}s", index)
        for name in self.agents:
            if name not in self.roles:
                cause = f"{name} has no role; list it under buyers, sellers or advisers"
                raise Misplaced(cause, "agents", name)
        return self

    @model_validator(mode="after")
    def _sound_features(self) -> Self:
        for name, values in self.features.items():
            if name == PRICE:
                raise Misplaced("every option has a price, so it is no feature", "features", name)
            if not values:
                raise Misplaced(
                    f'"{name}" should be `number` or a list of values', "features", name
                )
        return self

    def missing_from(self, option: Option) -> list[str]:
        """The features that an option leaves open."""
        return [name for name in self.features if name not in option.features]

    # Each check raises `Misplaced`, with a path that starts at `place`.

    def check_option(self, option: Option, *place: Place) -> None:
        for name, value in option.features.items():
            self._check_values(name, (value,), *place, "features")

    def check_constraint(self, constraint: Constraint, *place: Place) -> None:
        for name, condition in constraint.items():
            self._check_values(name, condition.one_of, *place, priced=True)
            if condition.bounded and self.features.get(name, NUMBER) != NUMBER:
                raise Misplaced(f"{name} is not a number, so it has no min or max", *place, name)

    def check_criteria(self, criteria: Criteria, *place: Place) -> None:
        for name, worth in criteria.items():
            self._check_values(name, worth if isinstance(worth, dict) else (), *place)
            if isinstance(worth, dict) == (self.features[name] == NUMBER):
                form = "one figure, per unit" if isinstance(worth, dict) else "a figure per value"
                raise Misplaced(f"the worth of {name} is {form}", *place, name)

    def _check_values(
        self, name: str, values: Iterable[float | str], *place: Place, priced: bool = False
    ) -> None:
        known = NUMBER if priced and name == PRICE else self.features.get(name)
        if known is None:
            names = [*self.features, PRICE] if priced else self.features
            raise Misplaced(unknown("feature", name, names), *place, name)
        for value in values:
            if known == NUMBER and isinstance(value, str):
                raise Misplaced(f'{name} is a number, not "{value}"', *place, name)
            if known != NUMBER and value not in known:
                listed = (str(plain(each)) for each in known)
                raise Misplaced(unknown(f"value of {name}", plain(value), listed), *place, name)
