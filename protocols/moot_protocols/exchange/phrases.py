"""The sentences of an exchange, with their formulas kept apart from their words."""

from collections.abc import Iterable, Iterator

from moot_protocols import Sentence
from moot_protocols.exchange.dialogue import Dialogue
from moot_protocols.exchange.moves import Critique
from moot_protocols.exchange.resources import Plan, Resource


def worded(resource: Resource) -> Sentence:
    return Sentence("the plan ({:clause})" if isinstance(resource, Plan) else "{:clause}", resource)


def listed(resources: Iterable[Resource], conjunction: str = "and") -> Sentence:
    return Sentence(f"{{: {conjunction}}}", [*map(worded, resources)])


def accepts(dialogue: Dialogue, id: int) -> str:
    return f"accepts {dialogue.moves[id - 2].by}'s proposal"


def proposes(dialogue: Dialogue, id: int) -> Sentence:
    move = dialogue.moves[id - 1]
    asked = [
        Sentence("the goal {:clause} itself", item) if item in move.goals else worded(item)
        for item in move.get
    ]
    parts = [Sentence("offers {}, and asks for {}", listed(move.give), asked)]
    if move.critique and (objections := [*_objections(move.critique)]):
        parts[0] = Sentence("{: ;}. {} {}", objections, move.by, parts[0])
    if move.using:
        template = "With {}, {} can then achieve {:clause}"
        parts.append(Sentence(template, listed(move.using), move.by, move.goals))
    elif not {*move.goals} <= {*move.get}:
        parts.append(Sentence("With that, {} can achieve {:clause}", move.by, move.goals))
    if move.your_goals:
        means = listed(move.you_use) if move.you_use else "the offer"
        template, hearer = "With {}, {} could then achieve {:clause}", dialogue.terms.other(move.by)
        parts.append(Sentence(template, means, hearer, move.your_goals))
    return Sentence(". ".join("{}" for _ in parts), *parts)


def _objections(critique: Critique) -> Iterator[Sentence]:
    if critique.cannot_give:
        yield Sentence("cannot give {}", listed(critique.cannot_give, "or"))
    if critique.do_not_have:
        yield Sentence("does not have {}", listed(critique.do_not_have, "or"))
    if critique.not_my_goals:
        yield Sentence("does not want {}", listed(critique.not_my_goals, "or"))
