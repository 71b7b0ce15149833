"""The forms of a negotiation: for offers, appeals, claims and promises."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain
from typing import Any, ClassVar

from moot.seats.forms.questions import (
    OMITTED,
    Answers,
    Part,
    Question,
    each_of,
    items_of,
    one_of,
)
from moot.seats.forms.reasons import ArguingForms
from moot.seats.turn import Blank, Choice
from moot_agents.bargaining.mind import Beliefs
from moot_protocols import Move
from moot_protocols.bargaining import Dialogue, Range
from moot_protocols.bargaining.domain import OPEN, ends, open_issues
from moot_protocols.bargaining.moves import OFFERS
from moot_protocols.logic import Formula, Literal, Rule
from moot_protocols.logic.arguments import forward

_APPEALS = [
    ("prevailing-practice", "It is the usual practice"),
    ("counterexample", "You have done otherwise before"),
    ("past-promise", "You promised"),
    ("self-interest", "It is in your own interest"),
]


class BargainingForms(ArguingForms):
    """The forms of a negotiation."""

    LABELS: ClassVar[Mapping[str, str]] = {
        "open": "Open the negotiation",
        "offer": "Make an offer",
        "request": "Ask for an offer",
        "appeal": "Offer, with an appeal",
        "reward": "Offer, with a reward",
        "threaten": "Offer, with a threat",
        "assert": "Make a claim",
        "challenge": "Ask why",
        "question": "Ask a question",
        "retract": "Take something back",
        "withdraw": "Leave with no deal",
        "close": "Close the deal",
    }
    dialogue: Dialogue

    def variants(self, choice: Choice) -> Iterator[Choice]:
        act, fields = choice.fields["act"], choice.fields
        choice = replace(choice, target=self._answered(act)) if choice.blanks else choice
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

    def _answered(self, act: str) -> int | None:
        """The move that a move of this act would reply to."""
        if self.dialogue.demand:
            return len(self.dialogue.moves)
        offer = self.dialogue.offer_to(self.turn.name)
        return offer.move if offer and act in (*OFFERS, "request", "reject") else None

    def part(self, blank: Blank, fields: Mapping[str, Any]) -> Part:
        act, clause = fields["act"], self.words.clause
        match blank.name:
            case "proposal" if act in OFFERS:
                return self._proposal("", self._starting_point())
            case "proposal":
                part = self._proposal("", {})
                return Part(part.questions, lambda answers: part.read(answers) or self._anything())
            case "change":
                return self._proposal("", {})
            case "prefer":
                return self._preference()
            case "about":
                label = "What you ask about" if act == "question" else "Your claim"
                own = self.brief.questions if act == "question" else self.brief.appeals
                return self.picked_or_typed("about", label, items_of(self._claims(own), clause))
            case "because" if "about" in fields:
                return self.reasons(fields["about"])
            case "because":
                return self._support(fields)
            case "kind":
                return one_of("kind", "What you appeal to", _APPEALS)
            case "will" | "wants":
                label = "What you will do" if blank.name == "will" else "In return (optional)"
                return self.picked_or_typed(blank.name, label, items_of(self._deeds(), clause))
            case "to":
                others = self.terms.others(self.turn.name)
                label = f"Who must answer ({self.dialogue.last_speaker}, if you pick nobody)"
                return one_of("to", label, items_of(others)) if others[1:] else OMITTED
        return super().part(blank, fields)

    def remarks(self, move: Move) -> Iterator[str]:
        yield from super().remarks(move)
        fields, table = vars(move), self.dialogue.offer_to(self.turn.name)
        proposal = fields["proposal"] if move.act in OFFERS else None
        if move.act in ("accept", "reject") and table and not fields["about"]:
            proposal = None if self.dialogue.demand else table.proposal
        if (mind := self._mind) and proposal and not open_issues(self.terms.issues, proposal):
            worth = mind.utility(self.dialogue.settled(proposal))
            yield (
                f"These values are worth {_figure(worth)} to you. "
                f"No deal is worth {_figure(mind.fallback(self.dialogue))}."
            )

    @property
    def _mind(self) -> Beliefs | None:
        mind = getattr(self.adviser, "mind", None)
        return mind if isinstance(mind, Beliefs) else None

    def _anything(self) -> dict[str, str]:
        return dict.fromkeys(self.terms.issues, OPEN)

    def _starting_point(self) -> Mapping[str, str]:
        """The seat's latest offer, or else its best; and whatever it has been asked for."""
        offers, request = self.dialogue.information[self.turn.name].offers, self.dialogue.demand
        start = offers[-1].proposal if offers else self._mind.utility.ideal if self._mind else {}
        return {**start, **self.dialogue.settled(request.proposal if request else None)}

    def _proposal(self, lead: str, start: Mapping[str, str]) -> Part:
        issues = self.terms.issues
        return each_of({name: self._issue(name, lead, start.get(name, "")) for name in issues})

    def _issue(self, issue: str, lead: str, initial: str) -> Question:
        values, mind = self.terms.issues[issue], self._mind
        key, label = f"{lead}issue {issue}", f"{lead}{self.words.prose(issue)}"
        if isinstance(values, Range):
            first, last = ends(values)
            limits = {"min": first, "max": last, "step": values.step or "any"}
            hint = f"From {first} to {last}" + f", in steps of {values.step}" * bool(values.step)
            return Question(
                key, label, "date" if values.is_dates else "number", (), initial, hint, limits
            )

        def worded(value: str) -> str:
            worth = f" (worth {_figure(mind.utility.of(issue, value))})" if mind else ""
            return self.words.prose(value) + worth

        return Question(key, label, "one", [(value, worded(value)) for value in values], initial)

    def _preference(self) -> Part:
        better, worse = self._proposal("Better: ", {}), self._proposal("Worse: ", {})

        def read(answers: Answers) -> list[Any] | None:
            pair = [better.read(answers), worse.read(answers)]
            return pair if all(pair) else None

        return Part([*better.questions, *worse.questions], read)

    def _support(self, fields: Mapping[str, Any]) -> Part:
        """The reasons for a claim that is chosen in the same form."""
        claim = self.part(Blank("about", "", False), fields)
        items = items_of(self.beliefs, self.words.clause)
        part = self.picked_or_typed("because", "Your reasons (optional)", items, several=True)
        return Part(part.questions, lambda answers: self.reasons(claim.read(answers)).read(answers))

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
