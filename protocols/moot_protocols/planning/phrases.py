"""The sentences of a planning dialogue, with their formulas kept apart from their words."""

from moot_protocols import Sentence
from moot_protocols.logic import Literal, atom_of, negate
from moot_protocols.phrasing import phrasing
from moot_protocols.planning.dialogue import Dialogue
from moot_protocols.planning.game import TELLS
from moot_protocols.planning.steps import Step


def _truth(literal: Literal) -> Sentence:
    atom = atom_of(literal)
    return Sentence("{:quoted} is {}", atom, "true" if atom == literal else "false")


def _beliefs(dialogue: Dialogue, id: int) -> str:
    move = dialogue.moves[id - 1]
    facts, about = move.facts, move.about or ""
    if move.act in TELLS:
        facts = (about if move.act == "tell-true" else negate(about),)
    return Sentence("that {}", [*map(_truth, facts)]) if facts else "nothing"


def worded(step: Step) -> str:
    """A step as its act's name and what it is about."""
    content = (step.about,) if step.about else step.facts
    return Sentence("{} {:clause}", step.act, content) if content else step.act


phrase = phrasing(
    partner=lambda dialogue, id: dialogue.terms.other(dialogue.moves[id - 1].by), beliefs=_beliefs
)
