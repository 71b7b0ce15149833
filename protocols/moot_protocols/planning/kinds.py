"""What each field of a move in a planning dialogue holds."""

from collections.abc import Iterable

from moot_protocols import FieldKind
from moot_protocols.logic import negate
from moot_protocols.planning.dialogue import Dialogue


def subject(act: str, label: str) -> FieldKind:
    """The fact or the act of the plan that a negotiation act is about."""

    def items(dialogue: Dialogue) -> Iterable[str]:
        return filter(None, dialogue.game.subjects(dialogue.seat, act))

    return FieldKind("formula", label=label, items=items)


def _own_acts(dialogue: Dialogue) -> Iterable[str]:
    steps = dialogue.position.plan.steps
    return dict.fromkeys(step.about or "" for step in steps if step.by == dialogue.seat)


def _own_facts(dialogue: Dialogue) -> Iterable[str]:
    held = dialogue.game.facts.held[dialogue.seat]
    return [literal for fact in held for literal in (fact, negate(fact))]


ACT = FieldKind("formula", label="The act", items=_own_acts)
FACTS = FieldKind("formula", "many", "What you believe", _own_facts)
