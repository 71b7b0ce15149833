"""What each field of a move in a negotiation holds."""

from dataclasses import replace

from moot_protocols import FieldKind
from moot_protocols.bargaining.dialogue import Dialogue
from moot_protocols.bargaining.domain import ends
from moot_protocols.bargaining.ranges import Range

_APPEALS = {
    "prevailing-practice": "It is the usual practice",
    "counterexample": "You have done otherwise before",
    "past-promise": "You promised",
    "self-interest": "It is in your own interest",
}


def _issue(name: str, values: tuple[str, ...] | Range) -> FieldKind:
    if not isinstance(values, Range):
        return FieldKind("name", label=name, items=lambda dialogue: values)
    first, last = ends(values)
    limits = {"min": first, "max": last} | ({"step": values.step} if values.step else {})
    return FieldKind("date" if values.is_dates else "number", label=name, limits=limits)


def _issues(dialogue: Dialogue) -> dict[str, FieldKind]:
    return {name: _issue(name, values) for name, values in dialogue.terms.issues.items()}


PROPOSAL = FieldKind("record", label="The values", parts=_issues)
CHANGE = replace(PROPOSAL, label="The one issue that you want moved")
PREFER = replace(PROPOSAL, shape="many", label="Two sets of values, the better first")
CLAIM = FieldKind("formula", label="The claim")
BECAUSE = FieldKind("formula", "many", "Your reasons")
APPEAL = FieldKind(
    "name", label="What you appeal to", items=lambda dialogue: _APPEALS, words=_APPEALS
)
WILL = FieldKind("formula", label="What you will do")
WANTS = FieldKind("formula", label="In return")
TO = FieldKind(
    "name", label="Who must answer", items=lambda dialogue: dialogue.terms.others(dialogue.speaker)
)
