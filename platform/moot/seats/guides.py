"""What a seat needs to know of a protocol, beyond what the protocol declares.

A protocol needs no guide of its own. It may register one under the entry point group `moot.guides`.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from typing import ClassVar

from moot import plugins
from moot.seats import checks
from moot.seats.screen import Screen
from moot.seats.turn import Choice, SeatTurn
from moot_agents.bargaining.haggler import Haggler
from moot_protocols import Move, Panel, Tree, bargaining, deliberation
from moot_protocols.deliberation.moves import BALLOTS, CHECKS, PREFERENCES, REMARKS, option_in
from moot_protocols.deliberation.sayings import SAYING_COLUMNS
from moot_protocols.logic.formulas import is_rule_atom
from moot_protocols.prose import listing
from moot_protocols.view import Block, Table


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
    """Serves any protocol, from its declaration and its view."""

    HINTS: ClassVar[Mapping[str, str]] = {}
    """For an act, what a model is told besides its meaning."""
    DUTIES: ClassVar[Collection[str]] = ()
    """The acts that the adviser makes for a model, if the move may not be shown to it."""

    def __init__(self, turn: SeatTurn) -> None:
        self.turn, self.dialogue = turn, turn.dialogue

    def choices(self, advice: Move | None, unlisted: Collection[str] = ()) -> Iterator[Choice]:
        """The turn's choices, as any kind of seat is offered them."""
        return self.turn.choices(advice, unlisted)

    def is_of_use(self, act: str) -> bool:
        """Whether a model is told of an act that is open. It may make the move either way."""
        return True

    def owed(self) -> Iterable[str]:
        """What the others are waiting for the seat to say, a line at a time."""
        return ()

    def state(self) -> Iterator[str]:
        """How things stand, a line at a time."""
        return _lines_of(self.turn.view.panels())

    def repeats_moves(self, block: Block) -> bool:
        """Whether a part of the verdict only quotes moves, which a model has read already."""
        return False


class DeliberationGuide(Guide):
    """Keeps formulas from a model for as long as the dialogue is all in sentences."""

    HINTS: ClassVar[Mapping[str, str]] = {
        "tell": "Each is an open question word for word, or its denial, or a rule that concludes "
        'one. A new fact goes with such a rule: [option & "New fact" => "An open question", '
        '"New fact"].',
        "argue": "because holds every fact and rule from which the claim follows, and no more. For "
        "do(option) they lead from the option to the goal, and for ~do(option) to ~goal.",
        "hold": "Hold any column that is sought and that you know, even from your notes.",
        "answer": "Say unknown where you do not know. No option can win without a yes.",
    }
    DUTIES = CHECKS
    dialogue: deliberation.Dialogue
    _PLAIN = frozenset(("propose", "skip", *REMARKS, *BALLOTS))

    def choices(self, advice: Move | None, unlisted: Collection[str] = ()) -> Iterator[Choice]:
        for choice in super().choices(advice, unlisted):
            if choice.blanks and choice.fields["act"] == "answer":
                check = self.dialogue.requirements.checks[choice.fields["to"]]
                yield from checks.answers(check, self.turn)
            else:
                yield choice

    def is_of_use(self, act: str) -> bool:
        if not self.dialogue.terms.settings.inquiry:
            return True
        return act in self._PLAIN or (self._has_formulas and act not in PREFERENCES)

    @cached_property
    def _has_formulas(self) -> bool:
        terms, brief = self.dialogue.terms, self.turn.brief
        own = (getattr(brief, key, None) for key in ("beliefs", "goals", "tables", "requires"))
        played = (move.act not in self._PLAIN for move in self.dialogue.moves)
        return bool(terms.goal or terms.agreed) or any(own) or any(played)

    def owed(self) -> Iterable[str]:
        return checks.owed(self.turn)

    def repeats_moves(self, block: Block) -> bool:
        return isinstance(block, Table) and block.columns == SAYING_COLUMNS

    def state(self) -> Iterator[str]:
        if not self._has_formulas:  # the moves say the rest
            if tied := self.dialogue.tied():
                yield f"Tied: {listing(tied)}"
            return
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


_FIGURES = ("utility", "worth", "requires", "constants", "when")


class BargainingGuide(Guide):
    """Has a model weigh offers against walking away."""

    dialogue: bargaining.Dialogue

    def state(self) -> Iterator[str]:
        for agent in self.dialogue.terms.agents:
            yield f"Offers left to {agent}: {self.dialogue.rounds_left(agent)}"
        adviser, offer = self.turn.adviser, self.dialogue.table
        if offer and isinstance(adviser, Haggler) and self._has_open_figures():
            yield "The offer on the table, with its deeds left out:"
            yield from adviser.mind.appraisal(offer.proposal, self.dialogue, "{:g}".format)
        yield from super().state()  # last, since a long list of lines is cut at its end

    def _has_open_figures(self) -> bool:
        """Whether the seat's utilities have no secret, which their sum could give away."""
        written = self.turn.brief.written()
        return Screen(self.turn.brief).passes([written.get(key) for key in _FIGURES])


def guide_for(turn: SeatTurn) -> Guide:
    registered: list[type[Guide]] = plugins.registered("guides", turn.dialogue.protocol.name)
    return next(iter(registered), Guide)(turn)
