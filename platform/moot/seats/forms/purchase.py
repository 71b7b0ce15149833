"""What a seat's brief adds to the forms of a purchase: the goods to put a price on."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from moot.seats.forms.base import Forms
from moot.seats.forms.questions import MAX_ITEMS, OMITTED, Answers, Part, together
from moot.seats.turn import Blank, Choice
from moot_protocols import FieldKind
from moot_protocols.purchase import Dialogue
from moot_protocols.purchase.goods import Option, plain


class PurchaseForms(Forms):
    """The forms of a purchase."""

    dialogue: Dialogue

    def variants(self, choice: Choice) -> Iterator[Choice]:
        if choice.blanks and (audience := choice.fields.get("audience")):
            yield replace(choice, text=f"To {audience[0]}, with details that you fill in")
        else:
            yield from super().variants(choice)

    def own_items(self, act: str, field: str) -> Iterable[str] | None:
        return (option.item for option in self.brief.stock) if field == "items" else None

    def part(self, blank: Blank, fields: Mapping[str, Any]) -> Part:
        match blank.name, fields["act"]:
            case "options", "desire-to-buy":
                heard = self.dialogue.offers[self.turn.name]
                return self._priced(o for seller, o in heard if seller == fields["seller"])
            case "options", "willing-to-sell":
                known = (option for options in self.brief.knows.values() for option in options)
                return self._priced((*self.brief.stock, *known))
            case "options" | "over", _:  # the moves that have these are listed whole
                return OMITTED
            case "seller", _ if not self.brief.knows:
                return OMITTED
        return super().part(blank, fields)

    def _priced(self, options: Iterable[Option]) -> Part:
        latest = dict(list({option.item: option for option in options}.items())[:MAX_ITEMS])

        def price(option: Option) -> Part:
            hint = f"Priced at {plain(option.price):,}. Leave this empty to leave it out."
            kind = FieldKind("number", label=f"Your price for {option.item}", hint=hint)
            return self.asker.part(f"price {option.item}", kind)

        prices = together({item: price(option) for item, option in latest.items()})

        def read(answers: Answers) -> list[dict[str, Any]]:
            return [
                {"item": item, "price": price, "features": latest[item].features}
                for item, price in prices.read(answers).items()
            ]

        return Part(prices.questions, read)
