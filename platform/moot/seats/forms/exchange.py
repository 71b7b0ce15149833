"""What a seat's brief adds to the form of an exchange: the things to give and get."""

from collections.abc import Iterable

from moot.seats.forms.base import Forms
from moot_protocols.exchange import Dialogue
from moot_protocols.logic import Formula, Rule


class ExchangeForms(Forms):
    """The form of a proposal to exchange."""

    dialogue: Dialogue

    def own_items(self, act: str, field: str) -> Iterable[str] | None:
        brief, heard = self.brief, [m for m in self.dialogue.moves if m.by != self.turn.name]
        theirs = [*(thing for move in heard for thing in move.owned), *brief.thinks_other_has]
        needed = (c for plan in brief.has if isinstance(plan, Rule) for c in plan.conditions)
        things = {
            "get": (thing for thing in (*theirs, *needed) if thing not in brief.has),
            "give": brief.has,
            "using": brief.has,
            "goals": brief.goals,
            "you_use": theirs,
            "your_goals": (*(g for move in heard for g in move.goals), *brief.thinks_other_wants),
        }
        return filter(brief.is_public, things[field]) if field in things else None

    def vocabulary(self) -> Iterable[Formula]:
        return (*self.terms.words, *self.terms.costs)
