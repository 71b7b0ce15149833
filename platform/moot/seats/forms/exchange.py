"""The form of an exchange: what to give and get, and why."""

from collections.abc import Iterable, Mapping
from typing import Any, ClassVar

from moot.seats.forms.base import Forms
from moot.seats.forms.questions import OMITTED, Part, items_of, many_of, together
from moot.seats.turn import Blank
from moot_protocols.exchange import Dialogue
from moot_protocols.exchange.moves import CRITICISED
from moot_protocols.logic import Formula, Rule

_CRITIQUES = {
    "cannot_give": "Of what was asked of you, you lack",
    "do_not_have": "Of what you were thought to have, you lack",
    "not_my_goals": "Of what you were thought to want, you do not",
}


class ExchangeForms(Forms):
    """The form of a proposal to exchange."""

    LABELS: ClassVar[Mapping[str, str]] = {
        "propose": "Propose an exchange",
        "withdraw": "Leave with no deal",
    }
    dialogue: Dialogue

    def part(self, blank: Blank, fields: Mapping[str, Any]) -> Part:
        brief, heard = self.brief, [m for m in self.dialogue.moves if m.by != self.turn.name]
        theirs = [*(thing for move in heard for thing in move.owned), *brief.thinks_other_has]
        wanted = [*(goal for move in heard for goal in move.goals), *brief.thinks_other_wants]
        match blank.name:
            case "critique":
                return self._critique()
            case "get":
                needed = (
                    c for plan in brief.has if isinstance(plan, Rule) for c in plan.conditions
                )
                things = (thing for thing in (*theirs, *needed) if thing not in brief.has)
                items = items_of(filter(brief.is_public, things), self.words.prose)
                return self.picked_or_typed("get", "You ask for", items, several=True)
            case "give":
                return self._things("give", "You give", brief.has)
            case "using":
                return self._things("using", "You would use it with (optional)", brief.has)
            case "goals":
                return self._things("goals", "You would then achieve (optional)", brief.goals)
            case "you_use":
                return self._things("you_use", "They could use yours with (optional)", theirs)
            case "your_goals":
                return self._things("your_goals", "They could then achieve (optional)", wanted)
        return super().part(blank, fields)

    def vocabulary(self) -> Iterable[Formula]:
        return (*self.terms.words, *self.terms.costs)

    def _things(self, key: str, label: str, things: Iterable[Formula]) -> Part:
        return many_of(key, label, items_of(filter(self.brief.is_public, things), self.words.prose))

    def _critique(self) -> Part:
        if not self.dialogue.moves:
            return OMITTED
        last, own = self.dialogue.moves[-1], {*self.brief.has, *self.brief.goals}
        parts = {
            kind: self._things(
                kind, label, (t for t in vars(last)[CRITICISED[kind]] if t not in own)
            )
            for kind, label in _CRITIQUES.items()
        }
        return together(parts)
