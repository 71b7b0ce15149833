"""What each field of a move in a purchase holds."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from moot_protocols import FieldKind
from moot_protocols.purchase.dialogue import Dialogue
from moot_protocols.purchase.goods import PRICE, plain
from moot_protocols.purchase.terms import NUMBER


def _names(values: Iterable[object]) -> Callable[[Any], list[str]]:
    names = [str(plain(value)) for value in values]
    return lambda dialogue: names


def _features(dialogue: Dialogue) -> dict[str, FieldKind]:
    return {
        name: FieldKind("number", label=name)
        if values == NUMBER
        else FieldKind("name", label=name, items=_names(values))
        for name, values in dialogue.terms.features.items()
    }


def _constraint(dialogue: Dialogue) -> dict[str, FieldKind]:
    bounds = {
        "min": FieldKind("number", label="at least"),
        "max": FieldKind("number", label="at most"),
    }
    return {
        name: replace(kind, shape="many")
        if kind.items
        else FieldKind("record", label=name, parts=lambda dialogue: bounds)
        for name, kind in {PRICE: FieldKind("number"), **_features(dialogue)}.items()
    }


def _criteria(dialogue: Dialogue) -> dict[str, FieldKind]:
    return {
        name: replace(kind, value="number", shape="each" if kind.items else "one")
        for name, kind in _features(dialogue).items()
    }


def _others(dialogue: Dialogue) -> list[str]:
    return [agent for agent in dialogue.terms.agents if agent != dialogue.speaker]


_OPTION = {
    "item": FieldKind("name", label="Item"),
    "price": FieldKind("number", label="Price", limits={"min": "0"}),
    "features": FieldKind("record", label="Features", parts=_features),
}

KINDS = {
    "audience": FieldKind("name", "many", "In private, to", _others),
    "seller": FieldKind("name", label="The seller", items=lambda dialogue: dialogue.terms.sellers),
    "buyer": FieldKind("name", label="The buyer", items=lambda dialogue: dialogue.terms.buyers),
    "host": FieldKind(
        "name",
        label="Whom you visit",
        items=lambda dialogue: dialogue.terms.sellers + dialogue.terms.advisers,
    ),
    "items": FieldKind("name", "many", "Sold out"),
    "options": FieldKind("record", "many", "The goods", parts=lambda dialogue: _OPTION),
    "over": FieldKind("record", "many", "Rather than", parts=lambda dialogue: _OPTION),
    "about": FieldKind("name", label="What you ask for", items=_names(("options", "criteria"))),
    "constraint": FieldKind("record", label="What you need", parts=_constraint),
    "criteria": FieldKind("record", label="What each feature is worth in money", parts=_criteria),
}
"""By field, since each holds the same in every act that has it."""
