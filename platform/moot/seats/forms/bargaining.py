"""What a seat's brief adds to the forms of a negotiation: its claims, deeds and figures."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain
from typing import Any

from moot.seats.forms.questions import OMITTED, Part
from moot.seats.forms.reasons import ArguingForms
from moot.seats.turn import Blank, Choice
from moot_agents.bargaining.mind import Beliefs
from moot_protocols import FieldKind, Move
from moot_protocols.bargaining import Dialogue, Range
from moot_protocols.bargaining.domain import OPEN, open_issues
from moot_protocols.bargaining.kinds import PROPOSAL
from moot_protocols.bargaining.moves import OFFERS
from moot_protocols.logic import Formula, Literal, Rule
from moot_protocols.logic.arguments import forward
from moot_protocols.prose import listing


class BargainingForms(ArguingForms):
    """The forms of a negotiation."""

    dialogue: Dialogue

    def variants(self, choice: Choice) -> Iterator[Choice]:
        act, fields = choice.fields["act"], choice.fields
        if not choice.blanks:
            if act not in ("offer", "request") or choice.is_suggested:  # the form makes the rest
                yield choice
        elif act == "assert" and "about" in fields:
            text = f"Show that {self.words.clause(fields['about'])}"
            blanks = [blank for blank in choice.blanks if blank.name == "because"]
            yield replace(choice, text=text, blanks=blanks)
        elif act == "assert":
            for text, name in (("State a claim", "about"), ("State a preference", "prefer")):
                names = (name, "because") if name == "about" else (name,)
                blanks = [Blank(each, each, each != name) for each in names]
                yield replace(choice, text=text, blanks=blanks)
        elif act == "reject":
            text = "Reject it, and name the value that you want for one issue"
            yield replace(choice, text=text, blanks=[Blank("change", "", False)])
        else:
            yield from super().variants(choice)

    def own_items(self, act: str, field: str) -> Iterable[str] | None:
        if field == "about":
            return self._claims(self.brief.questions if act == "question" else self.brief.appeals)
        return {"because": self.beliefs, "will": self._deeds(), "wants": self._deeds()}.get(field)

    def part(self, blank: Blank, fields: Mapping[str, Any]) -> Part:
        match blank.name:
            case "proposal" if fields["act"] in OFFERS:
                valued = replace(PROPOSAL, parts=self._valued_issues)
                return self.asker.part("proposal", valued, start=self._starting_point())
            case "proposal":
                questions, read = super().part(blank, fields)
                anything = dict.fromkeys(self.terms.issues, OPEN)
                return Part(questions, lambda answers: read(answers) or anything)
            case "because" if "about" in fields:
                return self.reasons(fields["about"])
            case "because":  # for a claim that is chosen in the same form
                claim = self.part(Blank("about", "", False), fields).read
                questions = super().part(blank, fields).questions
                return Part(questions, lambda answers: self.reasons(claim(answers)).read(answers))
            case "to" if len(self.terms.agents) == 2:
                return OMITTED
        return super().part(blank, fields)

    def remarks(self, move: Move) -> Iterator[str]:
        yield from super().remarks(move)
        fields, table = vars(move), self.dialogue.offer_to(self.turn.name)
        proposal = fields["proposal"] if move.act in OFFERS else None
        if move.act in ("accept", "reject") and table and not fields["about"]:
            proposal = None if self.dialogue.demand else table.proposal
        if proposal and (unset := open_issues(self.terms.issues, proposal)):
            yield f"This gives no value for {listing(map(self.words.name, unset))}."
        elif proposal and (mind := self._mind):
            yield from mind.appraisal(self.dialogue.settled(proposal), self.dialogue, _figure)

    @property
    def _mind(self) -> Beliefs | None:
        mind = getattr(self.adviser, "mind", None)
        return mind if isinstance(mind, Beliefs) else None

    def _starting_point(self) -> Mapping[str, str]:
        """Any deal, or the seat's latest offer, or its best; and whatever it has been asked for."""
        offers, request = self.dialogue.information[self.turn.name].offers, self.dialogue.demand
        start = offers[-1].proposal if offers else self._mind.utility.ideal if self._mind else {}
        start = self.dialogue.deal.proposal if self.dialogue.deal else start
        return {**start, **self.dialogue.settled(request.proposal if request else None)}

    def _valued_issues(self, dialogue: Dialogue) -> dict[str, FieldKind]:
        """The issues, with each listed value's worth to the seat."""
        kinds = dict(PROPOSAL.parts(dialogue) if PROPOSAL.parts else {})
        for issue, values in self.terms.issues.items():
            if (mind := self._mind) and not isinstance(values, Range) and mind.utility.adds(issue):
                worths = {value: _figure(mind.utility.of(issue, value)) for value in values}
                words = {v: f"{self.words.name(v)} (worth {worth})" for v, worth in worths.items()}
                kinds[issue] = replace(kinds[issue], words=words)
        return kinds

    def _claims(self, own: Iterable[Literal]) -> Iterator[Literal]:
        undercutters = (f"~{rule.atom}" for rule in self._heard() if isinstance(rule, Rule))
        claims = chain(own, forward(self.beliefs), self.brief.when, undercutters)
        return filter(self.brief.is_public, claims)

    def _heard(self) -> Iterator[Formula]:
        for move in self.dialogue.moves:
            yield from move.because if move.by != self.turn.name else ()

    def _deeds(self) -> Iterator[Literal]:
        brief = self.brief
        deeds = (*brief.rewards, *brief.threats, *brief.promises, *brief.promises.values())
        return filter(brief.is_public, (*deeds, *brief.deeds))

    def vocabulary(self) -> Iterable[Formula]:
        claims = (move.about for move in self.dialogue.moves if move.about)
        return (*super().vocabulary(), *self._heard(), *claims, *self._deeds())


def _figure(worth: float) -> str:
    return f"{round(worth, 2) + 0:,.15g}"
