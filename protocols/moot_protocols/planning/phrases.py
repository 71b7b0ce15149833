"""The sentences of a planning dialogue, with their formulas kept apart from their words."""

from moot_protocols import Sentence
from moot_protocols.logic import Literal, atom_of, negate
from moot_protocols.phrasing import phrasing
from moot_protocols.planning.dialogue import Dialogue
from moot_protocols.planning.facts import Facts
from moot_protocols.planning.game import TELLS, Position
from moot_protocols.planning.steps import Step

DOES, IS_TRUE, IS_FALSE = "does ", " is true", " is false"
"""Each stays in one piece with its formula, so that `PlanWords` can put the scenario's own words
in the place of both."""

_GERUNDS = {
    "do": "{:quoted}",
    "pass": "passing",
    "propose": "proposing {:quoted}",
    "request": "requesting {:quoted}",
    "ask-forced": "asking whether {:clause}",
    "ask-autonomous": "inviting its partner to say whether {:clause}",
    "refuse": "refusing",
    "defer": "leaving the act to its partner",
    "stop": "ending the plan",
}


def truth(literal: Literal) -> Sentence:
    atom = atom_of(literal)
    return Sentence("{:clause}", atom + (IS_TRUE if atom == literal else IS_FALSE))


def _beliefs(dialogue: Dialogue, id: int) -> str:
    move = dialogue.moves[id - 1]
    facts, about = move.facts, move.about or ""
    if move.act in TELLS:
        facts = (about if move.act == "tell-true" else negate(about),)
    return Sentence("that {}", [*map(truth, facts)]) if facts else "nothing"


def does(dialogue: Dialogue, id: int) -> Sentence:
    return Sentence("{:clause}", f"{DOES}{dialogue.moves[id - 1].about}")


def doing(step: Step, facts: Facts) -> str:
    """A step as something to weigh: "asking whether ..."."""
    if step.act in TELLS or step.facts:
        return Sentence("saying that {}", [*map(truth, facts.literals(step.needs))])
    return Sentence(_GERUNDS[step.act], step.about)


def hindrance(position: Position, step: Step, facts: Facts) -> Sentence:
    """Why a position does not allow an act."""
    if denied := facts.literals(~c for c in step.needs | step.hearsay if position.shows(~c)):
        return Sentence("{}", [*map(truth, denied)])
    unsaid = facts.literals(claim for claim in step.hearsay if not position.shows(claim))
    return Sentence("nobody had said that {}", [*map(truth, unsaid)])


def worded(step: Step) -> str:
    """A step as its act's name and what it is about."""
    content = (step.about,) if step.about else step.facts
    return Sentence("{} {:clause}", step.act, content) if content else step.act


phrase = phrasing(
    partner=lambda dialogue, id: dialogue.terms.other(dialogue.moves[id - 1].by), beliefs=_beliefs
)
