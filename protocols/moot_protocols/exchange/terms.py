"""The public terms of an exchange."""

from collections.abc import Iterable
from itertools import repeat
from math import fsum
from typing import Annotated, Any

from pydantic import Field, PlainSerializer, PlainValidator, ValidationInfo, field_validator

import moot_protocols
from moot_protocols.exchange.resources import Resource, read_resource
from moot_protocols.logic import FormulaError
from moot_protocols.model import Misplaced

DEFAULT_COST = 1.0

Priced = Annotated[
    Resource,
    PlainValidator(read_resource, json_schema_input_type=str),
    PlainSerializer(str, return_type=str),
]


class Terms(moot_protocols.TwoPartyTerms):
    """The two agents, and the public cost of each resource."""

    costs: dict[Priced, Annotated[float, Field(ge=0, le=1e15)]] = Field(
        default_factory=dict, description="The cost of each resource; 1 if it is not listed."
    )

    def cost(self, resources: Iterable[Resource]) -> float:
        """The total cost, which does not depend on the order of the resources."""
        return fsum(map(self.costs.get, resources, repeat(DEFAULT_COST)))

    @field_validator("costs", mode="before")
    @classmethod
    def _priced_once(cls, costs: Any, info: ValidationInfo) -> Any:
        spellings: dict[Resource, object] = {}
        for key in costs if isinstance(costs, dict) else ():
            try:
                first = spellings.setdefault(read_resource(key, info), key)
            except FormulaError as error:
                raise Misplaced(str(error), key) from None
            if first != key:
                raise Misplaced(f'"{key}" has a cost already, as "{first}"', key)
        return {} if costs is None else costs
