"""A dialogue in words and panels, which the terminal and the page draw. None of it is markup."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, Protocol, Self, TypeVar

from moot_protocols.declaration import Act
from moot_protocols.field_kinds import worded_by_kind
from moot_protocols.moves import HIDDEN, Move
from moot_protocols.prose import TERMS_OF_ART, Glossary, listing
from moot_protocols.sentences import Sentence
from moot_protocols.terms import Terms
from moot_protocols.words import PlainWords, Words

RULED_OUT = "ruled out"
"""The status of a tree whose option cannot win, whether its root is in or out."""


@dataclass(slots=True)
class Branch:
    """One move in a tree."""

    move: int
    label: str
    status: str | None = None
    children: list["Branch"] = field(default_factory=list)
    detail: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class Tree:
    """A panel of moves and their replies."""

    title: str
    status: str
    root: Branch

    def walk(self) -> Iterator[tuple[Branch, Branch | None]]:
        """Each branch with its parent, in reading order."""
        stack: list[tuple[Branch, Branch | None]] = [(self.root, None)]
        while stack:
            branch, parent = stack.pop()
            yield branch, parent
            stack.extend((child, branch) for child in reversed(branch.children))

    def status_of(self, branch: Branch) -> str | None:
        """What to show on a branch: a proposal that is ruled out must not look accepted."""
        is_proposal = branch is self.root and branch.status
        return RULED_OUT if is_proposal and self.status == RULED_OUT else branch.status


@dataclass(frozen=True, slots=True)
class Graft:
    """What one move did to the trees: it added a branch under its target, or began a tree."""

    branch: Branch
    title: str
    status: str
    """From now on, the status of every tree with this title."""
    flips: int = 0
    """How many branches, from the target towards the root, went from in to out or back."""


@dataclass(frozen=True, slots=True)
class Table:
    """A panel of rows of text."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]

    def without_empty_columns(self) -> "Table":
        used = [at for at in range(len(self.columns)) if any(row[at] for row in self.rows)]
        columns, *rows = ([row[at] for at in used] for row in (self.columns, *self.rows))
        return Table(self.title, columns, rows) if used else self


@dataclass(frozen=True, slots=True)
class Chart:
    """Lines through points, with the number of the move along the bottom."""

    title: str
    lines: Mapping[str, Sequence[tuple[int, float]]]
    """Under each name, its points as the id of a move and a height."""
    labels: Mapping[float, str] = field(default_factory=dict)
    """What some heights are called, where they are not plain numbers."""
    chosen: tuple[int, float] | None = None
    """The point that became the outcome."""


class Answer(str):
    """A paragraph with nothing but the question and the outcome, which head a page anyway."""


Panel = Tree | Table
Block = str | Table | Chart
"""A part of a verdict: a paragraph, a table or a chart."""


class _Declared(Protocol):
    @property
    def act_named(self) -> Mapping[str, Act]: ...


class Viewed(Protocol):
    """As much of a dialogue as the default wording reads."""

    @property
    def protocol(self) -> _Declared: ...
    @property
    def terms(self) -> Terms: ...
    @property
    def moves(self) -> Sequence[Move]: ...
    def outcome(self) -> Any: ...


D = TypeVar("D", bound=Viewed)


class View(Generic[D]):
    """Default wording for any protocol, for a subclass to improve on. It passes every formula
    through `words`, which leaves it as it is written, or in a `plain` view puts it into words."""

    TERMS_OF_ART: ClassVar[Mapping[str, str]] = {}
    """The protocol's own terms, in lower case, each with what it means."""

    words = Words()

    def __init__(self, dialogue: D) -> None:
        self.dialogue = dialogue

    def plain(self) -> Self:
        """This view for a reader who knows no logic."""
        view, terms = type(self)(self.dialogue), self.dialogue.terms
        view.words = PlainWords(terms.words, terms.agents)
        return view

    def glossary(self) -> Glossary:
        """A glossary that has explained nothing yet, for a text that is read from its start."""
        return Glossary(TERMS_OF_ART | dict(self.TERMS_OF_ART) if self.words.is_plain else {})

    def topic(self) -> str:
        """What the dialogue is about, as a sentence."""
        return f"{listing(self.dialogue.terms.agents)} take part."

    def sentence(self, move_id: int) -> str:
        """A move as a sentence that starts with its speaker's name."""
        return f"{self.words.say(clause_of(self.dialogue, move_id))}."

    def target(self, move_id: int) -> int | None:
        """The id of the move that a move replies to."""
        return None

    def remarks(self) -> Iterable[str]:
        """What the latest move changed in public, such as a status or a commitment."""
        return ()

    def is_routine(self, move_id: int) -> bool:
        """Whether a move only passes the turn, so that a display may play it down."""
        return False

    def panels(self) -> Iterable[Panel]:
        """The state of the dialogue."""
        return ()

    def graft(self) -> Graft | None:
        """What the latest move did to the trees, so that a page need not redraw them."""
        return None

    def redrawn(self) -> Iterable[Panel]:
        """The panels that `graft` does not keep up to date."""
        return self.panels()

    def statuses(self) -> Mapping[str, str]:
        """Each tree's status by its title, if moves outside the trees can change it."""
        return {}

    def headline(self) -> str:
        """The outcome in a few words."""
        outcome = self.dialogue.outcome()
        return "no outcome" if outcome is None else json.dumps(outcome, ensure_ascii=False)

    def overview(self) -> Iterable[Block]:
        """The verdict at a glance, or how things stand so far. It has no term of art to gloss."""
        return ()

    def explanation(self) -> Iterable[str]:
        """Why the outcome is what it is, a line at a time. Leading spaces indent a line."""
        return ()

    def aif(self) -> dict[str, Any] | None:
        """The arguments in the Argument Interchange Format, if the protocol has such a form."""
        return None


def speaker_of(move: Move) -> str:
    return f"{move.by}'s stand-in" if move.stand_in else move.by


def clause_of(dialogue: Viewed, move_id: int) -> Sentence:
    """A move as its act declares it, starting with the speaker's name."""
    move = dialogue.moves[move_id - 1]
    if move.act == HIDDEN:
        return Sentence("{} says something to others", move.by)
    act = dialogue.protocol.act_named[move.act]
    speaker = speaker_of(move)
    if callable(act.phrase):
        return Sentence("{} {}", speaker, act.phrase(dialogue, move_id))
    written, names = move.written(), (*act.fields, *act.optional)
    values = {name: worded_by_kind(written.get(name), act.kinds.get(name)) for name in names}
    if not act.phrase:
        given = [Sentence("{} {}", name, values[name]) for name in names if name in written]
        return Sentence("{} plays {}: {: ;}" if given else "{} plays {}", speaker, act.name, given)
    places = {name: f"{{{place}}}" for place, name in enumerate(values, 1)}
    return Sentence("{0} " + act.phrase.format_map(places), speaker, *values.values())


def unheard(speaker: str) -> str:
    """The sentence for a move whose content is hidden."""
    return f"{speaker} says something to others."
