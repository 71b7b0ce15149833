"""A small market, and shorthand for moves in it."""

from pathlib import Path

from moot_protocols.purchase import PROTOCOL, Move, Terms

EXAMPLE = Path(__file__).parents[2] / "examples" / "purchase.yaml"

TERMS = {
    "protocol": "purchase",
    "product": "a kettle",
    "features": {"litres": "number", "body": ["steel", "glass"]},
    "agents": ["bea", "sam", "sue", "ada"],
    "buyers": "bea",
    "sellers": ["sam", "sue"],
    "advisers": "ada",
}
BIG = {"item": "big", "price": 30, "features": {"litres": 2, "body": "steel"}}
SMALL = {"item": "small", "price": 20, "features": {"litres": 1, "body": "glass"}}
VAGUE = {"item": "vague", "price": 10, "features": {"litres": 2}}


def move(by, act, **fields):
    return Move.model_validate({"by": by, "act": act, **fields})


def opened(**changes):
    """A dialogue that everyone has entered."""
    dialogue = PROTOCOL.open(Terms.model_validate(TERMS | changes))
    for name in dialogue.terms.agents:
        dialogue.play(move(name, "enter" if dialogue.opened else "open"))
    return dialogue


def turn_of(dialogue, name):
    while dialogue.turn != name:
        dialogue.play(dialogue.decline())
    return dialogue


def say(dialogue, by, act, **fields):
    """Play a move, after passes by those whose turn comes first."""
    turn_of(dialogue, by).play(move(by, act, **fields))
    return list(dialogue.view.remarks())


def heard_by(name, dialogue):
    """The dialogue as one agent has heard it."""
    copy = PROTOCOL.open(dialogue.terms)
    for each in dialogue.moves:
        copy.play(each) if each.reaches(name) else copy.play_hidden(each.by)
    return copy
