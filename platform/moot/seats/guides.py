"""What a seat needs to know of a protocol, beyond its acts and rules. Most is for a model."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar, get_args

from moot.seats import checks
from moot.seats.screen import Screen
from moot.seats.turn import Blank, Choice, Turn
from moot_agents.bargaining.haggler import Haggler
from moot_protocols import Move, Opening, Panel, Tree, bargaining, deliberation
from moot_protocols.bargaining.domain import OPEN
from moot_protocols.bargaining.moves import Appeal
from moot_protocols.deliberation.moves import CHECKS, option_in
from moot_protocols.logic.formulas import is_rule_atom
from moot_protocols.view import listing

Schema = dict[str, Any]

TEXT: Schema = {"type": "string"}
NUMBER: Schema = {"type": "number"}
TEXTS: Schema = {"type": "array", "items": TEXT}

_FORMULAS = """\
A fact is a name, as in rain or price(acme, 120), or a sentence in double quotes, as in \
"It rains". ~ before a fact denies it. A rule is written: "It rains" & picnic => ~"We stay dry". \
Sentences match only letter for letter, so copy those that are in use. Inside JSON, a \
sentence of several words may go without its quotes."""


def record(properties: dict[str, Schema]) -> Schema:
    """An object with just these keys, all required, as a strict endpoint demands."""
    closed = {"required": list(properties), "additionalProperties": False}
    return {"type": "object", "properties": properties} | closed


def one_of(values: Collection[str]) -> Schema:
    """Strict endpoints take no empty or long `enum`, and none with a quotation mark."""
    is_listable = 0 < len(values) <= 50 and not any('"' in value for value in values)
    return TEXT | {"enum": list(values)} if is_listable else TEXT


def _lines_of(panels: Iterable[Panel]) -> Iterator[str]:
    for panel in panels:
        if isinstance(panel, Tree):
            yield f"{panel.title}: {panel.status}"
        else:
            for row in panel.rows:
                cells = zip(panel.columns, row, strict=False)
                said = "; ".join(f"{name}: {cell}".lstrip(": ") for name, cell in cells if cell)
                yield f"{panel.title}. {said}"


class Guide:
    """A model's guide to any protocol. A subclass adds advice and schemas for one."""

    ADVICE: ClassVar[str] = ""
    FORMULA_FIELDS: ClassVar[Collection[str]] = ()
    """The fields that hold formulas, and so may hold quoted sentences."""
    REMEDIES: ClassVar[Mapping[str, str]] = {}
    """For an act, what to add to its refusal."""
    DUTIES: ClassVar[Collection[str]] = ()
    """The acts that the adviser makes for a model, if the move may not be shown to it."""

    def __init__(self, turn: Turn) -> None:
        self.turn, self.dialogue = turn, turn.dialogue

    def advice(self) -> str:
        return self.ADVICE

    def choices(self, advice: Move | None) -> Iterator[Choice]:
        """The turn's choices, as any kind of seat is offered them."""
        return self.turn.choices(advice)

    def options(self) -> Collection[str]:
        """The terms that a model may write without their quotes, whatever signs they hold."""
        return ()

    def owed(self) -> Iterable[str]:
        """What the others are waiting for the seat to say, a line at a time."""
        return ()

    def state(self) -> Iterator[str]:
        """How things stand, a line at a time."""
        return _lines_of(self.turn.view.panels())

    def shape(self, act: str, blank: Blank) -> Schema:
        """The JSON Schema of a blank."""
        return {"anyOf": [TEXT, TEXTS]}

    def premature(self, choices: Sequence[Choice]) -> Collection[str]:
        """The acts that are legal now, but that the `llm` strategy is not yet to make."""
        return ()


class DeliberationGuide(Guide):
    """Has a model pool what it knows before it takes sides."""

    ADVICE = f"""\
{_FORMULAS}
The others may know what you lack, and only you know what is in your brief. So, in this order:
1. Propose an option that you want considered, if nobody has. Besides those in your brief, any \
choice that a rule starts from is an option.
2. ask about your goals, and about any fact that your rules need.
3. tell what you know of each open question, also against your favourite. If your notes settle an \
open question, tell that very sentence, or ~ and the sentence. To raise something new, tell a fact \
together with a rule that leads from the option and the fact to an open question: because = \
[option & "New fact" => "An open question", "New fact"].
4. End your turn with skip, so that the others can answer. You get another turn after any in \
which you did more than skip.
5. Once nothing more is to be learnt, rank the proposed options, and object to any that is worse \
than doing nothing. Until you rank, you have no vote. Then skip until the \
dialogue ends, which it does once everyone has only skipped.
In your brief, goals says what each result is worth to you, or worth orders the options. Other \
agents act on facts and rules, and may ignore say.
State each entry under requires with require. If another agent seeks a column that you know, even \
from your notes, hold it. Before you skip, give each answer that you owe, and say unknown where \
you do not know: no option can win without a yes."""
    _ARGUING = """\
To argue for an option, about is do(option), and because lists the facts and rules that lead from \
the option to the goal; against it, ~do(option), leading to ~goal."""
    FORMULA_FIELDS = ("about", "because", "order", "scores", "values")
    DUTIES = CHECKS
    REMEDIES: ClassVar[Mapping[str, str]] = {
        "tell": "What is told must be an open question word for word, or its denial, or a rule "
        "that concludes one. A new fact goes in one tell with such a rule: because = "
        '[option & "New fact" => "An open question", "New fact"].',
        "argue": "because must hold every fact and rule from which the claim follows, and no more. "
        "For do(option) the rules lead from the option to the goal, and for ~do(option) to ~goal. "
        "To mention some other gain or harm, use tell.",
        "rank": "order lists proposed options, spelled as they were proposed.",
    }
    dialogue: deliberation.Dialogue
    _INQUIRY = frozenset(("ask", "tell", "survey"))
    _RANKING = ("rank", "score", "prefer", "prefer-equal")

    def advice(self) -> str:
        return f"{self.ADVICE}\n{self._ARGUING}" if self.dialogue.terms.goal else self.ADVICE

    def choices(self, advice: Move | None) -> Iterator[Choice]:
        for choice in super().choices(advice):
            match choice.fields["act"] if choice.blanks else "":
                case "answer":
                    check = self.dialogue.requirements.checks[choice.fields["to"]]
                    yield from checks.answers(check, self.turn)
                case "poll":
                    yield replace(choice, blanks=[b for b in choice.blanks if b.name != "rest"])
                case "tell":  # open under the same conditions as the unlisted acts
                    yield from (choice, *self._unlisted())
                case act if act != "grade":
                    yield choice

    def _unlisted(self) -> Iterator[Choice]:
        """To state a requirement, and to be the first to grade a tie, which are no openings."""
        dialogue, terms = self.dialogue, self.dialogue.terms
        if terms.has_veto(self.turn.name) and (terms.question or dialogue.requirements.declared):
            yield self.turn.family(Opening("require", {}, "a name for what an option must meet"))
        if len(tied := dialogue.winners()) > 1 and terms.settings.outcome != "utility":
            needs = f"a grade from 0 to 10 for {listing(tied)}, which tie"
            blank = Blank("scores", "Each option's grade, as in {pub: 10, bistro: 7}.", False, tied)
            yield replace(self.turn.family(Opening("grade", {}, needs)), blanks=[blank])

    def options(self) -> Collection[str]:
        return self.dialogue.inquiry.options

    def owed(self) -> Iterable[str]:
        return checks.owed(self.turn)

    def state(self) -> Iterator[str]:
        # Not from `panels`, which words every move of every tree.
        for option in self.dialogue.proposals:
            yield f"{option}: {self.dialogue.status(option)}"
        yield from _lines_of(t for t in self.turn.view.redrawn() if t.title != "Questions")
        inquiry = self.dialogue.inquiry
        for question in inquiry.questions if self.dialogue.terms.settings.inquiry else ():
            if not (is_rule_atom(question) or option_in(question) or question in inquiry.options):
                sides = {"affirmed": question, "denied": f"~{question}"}
                told = {side: inquiry.witnesses.get(fact) for side, fact in sides.items()}
                answers = "".join(f" ({s} by {', '.join(by)})" for s, by in told.items() if by)
                yield f"Open question: {question}{answers}"

    def shape(self, act: str, blank: Blank) -> Schema:
        # A bare sentence is read as a quoted one, so an `enum` can list it without its quotes.
        items = [o[1:-1] if o[0] == '"' else o for o in blank.items or self.dialogue.proposals]
        field, listed = blank.name, one_of(items)
        if field == "order" or (act, field) == ("answer", "about"):
            return {"type": "array", "items": listed}
        if field in ("scores", "values") and act != "poll" and "enum" in listed:
            return record(dict.fromkeys(items, NUMBER if field == "scores" else TEXT))
        if field in ("result", "rest"):
            return listed if field == "result" else NUMBER
        return TEXTS if field == "because" or act in ("ask", "survey") else TEXT

    def premature(self, choices: Sequence[Choice]) -> Collection[str]:
        own = [move.act for move in self.dialogue.moves if move.by == self.turn.name]
        this_turn = own[len(own) - own[::-1].index("skip") :] if "skip" in own else own
        has_more = any(c.is_suggested and c.fields["act"] in self._INQUIRY for c in choices)
        has_not_begun = "skip" not in own and "tell" not in own
        must_wait = has_more or has_not_begun or "ask" in this_turn
        return self._RANKING if must_wait and self.dialogue.terms.settings.inquiry else ()


class BargainingGuide(Guide):
    """Has a model weigh offers against walking away."""

    ADVICE = f"""\
A deal is worth to you the sum of your utility for each of its values, and of its deeds. Accept \
nothing that is worth less than your reservation (0 if your brief has none). While you believe a \
claim under when, add its figures too. If your brief has a discount, what a deal gains you over \
your reservation is multiplied by it after each round, which is one offer from each party. The \
other side does not know your figures: keep them out of say.
An offer gives a value for every issue. An issue with from and to is a range: give any number, \
such as 1250.5, or date, such as 2030-01-31, between its ends, and on its step if it has one. \
Your utility for a range is given at a few points, and is linear between them.
Start high, and concede where it costs you least; each side may make only so many offers. reject \
uses none of them, and its change may name the one issue that you most want moved: price, or with \
the value that you want, {{"price": "900"}}. If the other side rejects an offer, challenge asks \
why, and an argument against its reason may change its mind. withdraw ends the talks with no deal. \
After accept, close seals the deal.
{_FORMULAS}"""
    FORMULA_FIELDS = ("about", "because", "will", "wants")
    dialogue: bargaining.Dialogue

    def state(self) -> Iterator[str]:
        for agent in self.dialogue.terms.agents:
            yield f"Offers left to {agent}: {self.dialogue.rounds_left(agent)}"
        adviser, offer = self.turn.adviser, self.dialogue.table
        if offer and isinstance(adviser, Haggler) and self._has_open_figures():
            worth, least = adviser.mind.utility(offer.proposal), adviser.mind.reservation
            yield f"To you the offer on the table is worth {worth:g} + deeds; no deal, {least:g}."
        yield from super().state()  # last, since a long list of lines is cut at its end

    def _has_open_figures(self) -> bool:
        """Whether the seat's utilities have no secret, which their sum could give away."""
        written = self.turn.brief.written()
        return Screen(self.turn.brief).passes([written.get("utility"), written.get("when")])

    def shape(self, act: str, blank: Blank) -> Schema:
        may_be_open = [OPEN] * (act == "request" or blank.name == "prefer")
        issues = self.dialogue.terms.issues.items()
        proposal = record(
            {
                issue: one_of([*values, *may_be_open]) if isinstance(values, tuple) else TEXT
                for issue, values in issues
            }
        )
        shapes = {
            "proposal": proposal,
            "prefer": {"type": "array", "items": proposal},
            "because": TEXTS,
            "kind": one_of(get_args(Appeal)),
        }
        return shapes.get(blank.name, TEXT)


class ExchangeGuide(Guide):
    """Lets a resource or a goal be a quoted sentence."""

    FORMULA_FIELDS = ("give", "get", "using", "goals", "you_use", "your_goals")


class PlanningGuide(Guide):
    """Lets a fact or an act be a quoted sentence."""

    FORMULA_FIELDS = ("about", "facts")


_GUIDES = {
    "deliberation": DeliberationGuide,
    "bargaining": BargainingGuide,
    "exchange": ExchangeGuide,
    "planning": PlanningGuide,
}


def guide_for(turn: Turn) -> Guide:
    return _GUIDES.get(turn.dialogue.protocol.name, Guide)(turn)
