"""What a buyer wants, a seller has, or an adviser knows."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from moot_agents.hearsay.brief import TrustingBrief
from moot_agents.hints import Hint, Vocabulary
from moot_agents.knowledge.secrets import by_line, idle_secrets
from moot_protocols import Many, Name
from moot_protocols.limits import MAX_MOVE_BYTES
from moot_protocols.model import Misplaced, unknown
from moot_protocols.prose import listing
from moot_protocols.purchase import Move, Option, Terms
from moot_protocols.purchase.goods import Constraint, Criteria, Price, plain
from moot_protocols.purchase.terms import Place

_ROLES_OF_KEY = {
    "budget": ["buyer"],
    "needs": ["buyer"],
    "trust": ["buyer"],
    "memory": ["buyer"],
    "values": ["buyer", "adviser"],
    "stock": ["seller"],
    "knows": ["adviser"],
}
_MAX_OFFER_BYTES = MAX_MOVE_BYTES - 2_000  # the rest is for the names in a move


class Stock(Option):
    """One item that a seller has, with the least that it would take."""

    floor: Price | None = Field(None, description="The least it will take; by default `price`.")
    count: int = Field(1, ge=0, description="How many the seller has.")
    advertised: bool = Field(True, description="If not, a buyer must ask for it by name.")

    @model_validator(mode="after")
    def _floor_below_price(self) -> Self:
        if self.least > self.price:
            raise Misplaced(f"the floor is above the price of {plain(self.price)}", "floor")
        return self

    @property
    def least(self) -> float:
        return self.price if self.floor is None else self.floor


class Brief(TrustingBrief):
    """A buyer's needs and budget, a seller's stock, or an adviser's knowledge."""

    secret: Annotated[Many[Name], BeforeValidator(by_line)] = Field(
        (), description="Items, features and values that no move of this agent may mention."
    )
    budget: Price | None = Field(None, description="Buyer, required: the most that it will pay.")
    needs: Constraint = Field(
        default_factory=dict, description="Buyer: what an option must satisfy. Anyone may hear it."
    )
    values: Criteria = Field(
        default_factory=dict,
        description="Buyer or adviser: what features are worth in money, per unit or per value.",
    )
    shortlist: int = Field(3, ge=1, description="Buyer: how many options it considers at once.")
    patience: int = Field(
        3, ge=0, le=100, description="Buyer: its bids for an item that it can afford."
    )
    discount: float = Field(
        0.05, gt=0, lt=1, description="Buyer: the share that it asks off, for each bid."
    )
    stock: Many[Stock] = Field((), description="Seller: what it has, at its list prices.")
    steps: int = Field(
        3, ge=1, description="Seller: in how many steps, each at most 5% of list, it nears a bid."
    )
    knows: dict[Name, Many[Option]] = Field(
        default_factory=dict, description="Adviser: what it believes each seller to sell."
    )

    def affords(self, option: Option) -> bool:
        return option.price <= (self.budget or 0)

    def check(self, name: str, terms: Terms) -> None:
        super().check(name, terms)
        role = terms.roles[name]
        for key, roles in _ROLES_OF_KEY.items():
            if key in self.written() and role not in roles:
                whose = listing(f"{each}s" for each in roles)
                raise Misplaced(f'"{key}" is for {whose}, and {name} is one of the {role}s', key)
        if role == "buyer" and self.budget is None:
            raise ValueError(f'the buyer {name} needs a "budget"')
        terms.check_constraint(self.needs, "needs")
        terms.check_criteria(self.values, "values")
        _check_catalogue(self.stock, terms, "stock")
        for seller, options in self.knows.items():
            if seller not in terms.sellers:
                raise Misplaced(unknown("seller", seller, terms.sellers), "knows", seller)
            _check_catalogue(options, terms, "knows", seller)

    def hints(self, name: str, terms: Terms, briefs: Mapping[str, "Brief"]) -> Iterator[str]:
        if name in terms.sellers and not self.stock:
            yield f"the seller {name} has no stock"
        for seller, options in self.knows.items():
            if seller in briefs:
                stocked = Vocabulary(line.item for line in briefs[seller].stock)
                for item, guess in stocked.strays(option.item for option in options):
                    text = f'{seller} stocks no "{item}"{guess}'
                    yield Hint(text, "agents", name, "knows", seller, item=item)
        items = (option.item for option in chain(self.stock, *self.knows.values()))
        values = (v for row in terms.features.values() for v in row if isinstance(v, str))
        yield from idle_secrets(name, self, chain(items, terms.features, values))


def _check_catalogue(options: Sequence[Option], terms: Terms, *place: Place) -> None:
    offer = Move(by="any", act="willing-to-sell", options=tuple(o.at(o.price) for o in options))
    if (size := len(offer.to_json().encode())) > _MAX_OFFER_BYTES:
        cause = f"these options take {size:,} bytes, and one offer holds {_MAX_OFFER_BYTES:,}"
        raise Misplaced(cause, *place)
    items = set()
    for index, option in enumerate(options):
        terms.check_option(option, *place, index)
        if missing := terms.missing_from(option):
            raise Misplaced(f"{option.item} has no value for {listing(missing)}", *place, index)
        if option.item in items:
            raise Misplaced(f"{option.item} is listed twice", *place, index)
        items.add(option.item)
