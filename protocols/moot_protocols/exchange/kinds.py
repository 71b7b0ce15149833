"""What each field of a proposal to exchange holds."""

from moot_protocols import FieldKind
from moot_protocols.exchange.dialogue import Dialogue
from moot_protocols.exchange.moves import CRITICISED

_CRITIQUES = {
    "cannot_give": "Of what was asked of you, you lack",
    "do_not_have": "Of what you were thought to have, you lack",
    "not_my_goals": "Of what you were thought to want, you do not",
}


def _criticised(kind: str) -> FieldKind:
    def items(dialogue: Dialogue) -> tuple[str, ...]:
        return getattr(dialogue.proposal, CRITICISED[kind], ())

    return FieldKind("formula", "many", _CRITIQUES[kind], items)


KINDS = {
    "critique": FieldKind(
        "record",
        label="What the last proposal got wrong",
        parts=lambda dialogue: {kind: _criticised(kind) for kind in CRITICISED},
    ),
    "give": FieldKind("formula", "many", "You give"),
    "get": FieldKind("formula", "many", "You ask for"),
    "using": FieldKind("formula", "many", "You would use it with"),
    "goals": FieldKind("formula", "many", "You would then achieve"),
    "you_use": FieldKind("formula", "many", "They could use yours with"),
    "your_goals": FieldKind("formula", "many", "They could then achieve"),
}
