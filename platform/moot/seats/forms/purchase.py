"""The forms of a purchase: to ask, offer and bid."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, ClassVar

from moot.seats.forms.base import Forms
from moot.seats.forms.questions import (
    MAX_ITEMS,
    OMITTED,
    Answers,
    Part,
    Question,
    each_of,
    items_of,
    many_of,
    one_of,
    together,
)
from moot.seats.turn import Blank, Choice
from moot_protocols.purchase import Dialogue
from moot_protocols.purchase.goods import PRICE, Option, plain
from moot_protocols.purchase.terms import NUMBER


class PurchaseForms(Forms):
    """The forms of a purchase."""

    LABELS: ClassVar[Mapping[str, str]] = {
        "seek-info": "Ask",
        "willing-to-sell": "Offer for sale",
        "desire-to-buy": "Bid",
        "withdraw": "Leave for good",
    }
    dialogue: Dialogue

    def variants(self, choice: Choice) -> Iterator[Choice]:
        if choice.blanks and (audience := choice.fields.get("audience")):
            yield replace(choice, text=f"To {audience[0]}, with details that you fill in")
        else:
            yield from super().variants(choice)

    def part(self, blank: Blank, fields: Mapping[str, Any]) -> Part:
        match blank.name:
            case "audience":
                others = (agent for agent in self.terms.agents if agent != self.turn.name)
                return many_of("audience", "In private, to (optional)", items_of(others))
            case "constraint":
                return self._constraint()
            case "criteria":
                return self._criteria()
            case "items":
                return many_of("items", "Sold out", items_of(o.item for o in self.brief.stock))
            case "seller" if self.brief.knows:
                return one_of("seller", "Who sells it", items_of(self.brief.knows))
            case "options" if fields["act"] == "desire-to-buy":
                heard = self.dialogue.offers[self.turn.name]
                return self._priced(o for seller, o in heard if seller == fields["seller"])
            case "options" if fields["act"] == "willing-to-sell":
                known = (option for options in self.brief.knows.values() for option in options)
                return self._priced((*self.brief.stock, *known))
        return OMITTED  # the moves that have these fields are listed whole

    def _priced(self, options: Iterable[Option]) -> Part:
        latest = dict(list({option.item: option for option in options}.items())[:MAX_ITEMS])
        questions = {
            item: Question(
                f"price {item}",
                f"Your price for {item}",
                "number",
                hint=f"Priced at {plain(option.price):,}. Leave this empty to leave it out.",
            )
            for item, option in latest.items()
        }
        prices = each_of(questions, numbers=True)

        def read(answers: Answers) -> list[dict[str, Any]]:
            return [
                {"item": item, "price": price, "features": latest[item].features}
                for item, price in prices.read(answers).items()
            ]

        return Part(prices.questions, read)

    def _constraint(self) -> Part:
        parts = {}
        for feature, values in {PRICE: NUMBER, **self.terms.features}.items():
            name = self.words.prose(feature)
            if values == NUMBER:
                bounds = {
                    end: Question(f"{end} {feature}", f"{name}, {words} (optional)", "number")
                    for end, words in (("min", "at least"), ("max", "at most"))
                }
                parts[feature] = each_of(bounds, numbers=True)
            else:
                parts[feature] = many_of(f"is {feature}", f"{name} (optional)", _listed(values))
        return together(parts)

    def _criteria(self) -> Part:
        parts = {}
        for feature, values in self.terms.features.items():
            name = self.words.prose(feature)
            if values == NUMBER:
                question = Question(f"unit {feature}", f"Worth of a unit of {name}", "number")
                parts[feature] = Part([question], question.number)
            else:
                worths = {
                    value: Question(f"{feature} {value}", f"Worth of {name}: {value}", "number")
                    for value, _ in _listed(values)
                }
                parts[feature] = each_of(worths, numbers=True)
        return together(parts)


def _listed(values: Iterable[object]) -> list[tuple[str, str]]:
    return items_of(str(plain(value)) for value in values)
