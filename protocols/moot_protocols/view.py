"""A dialogue in words and panels, which the terminal and the page both draw. All text is plain."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from moot_protocols.dialogue import Dialogue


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


@dataclass(frozen=True, slots=True)
class Graft:
    """What one move did to the trees: it hung a branch under its target, or began a tree."""

    branch: Branch
    title: str
    status: str
    """From now on, the status of every tree with this title."""
    flips: int = 0
    """How many branches, from the target towards the root, went from in to out or back."""


@dataclass(frozen=True, slots=True)
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]


Panel = Tree | Table

D = TypeVar("D", bound=Dialogue[Any, Any])


class View(Generic[D]):
    """Plain wording that serves any protocol; each overrides it with better."""

    def __init__(self, dialogue: D) -> None:
        self.dialogue = dialogue

    def topic(self) -> str:
        """What the dialogue is about, as a sentence."""
        return f"{listing(self.dialogue.terms.agents)} take part."

    def sentence(self, move_id: int) -> str:
        """A move as a sentence that starts with its speaker's name."""
        fields = self.dialogue.moves[move_id - 1].written()
        by, act = fields.pop("by"), fields.pop("act")
        content = ", ".join(f"{key} {value}" for key, value in fields.items())
        return f"{by} plays {act}{': ' if content else ''}{content}."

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

    def headline(self) -> str:
        """The outcome in a few words."""
        outcome = self.dialogue.outcome()
        return "no outcome" if outcome is None else json.dumps(outcome, ensure_ascii=False)

    def explanation(self) -> Iterable[str]:
        """Why the outcome is what it is, a line at a time. Leading spaces indent a line."""
        return ()

    def aif(self) -> dict[str, Any] | None:
        """The arguments in the Argument Interchange Format, if the protocol has such a form."""
        return None


def unheard(speaker: str) -> str:
    """The sentence for a move whose content is hidden."""
    return f"{speaker} says something to others."


def listing(items: Iterable[str], conjunction: str = "and") -> str:
    """Words joined as in a sentence: `a, b and c`."""
    *rest, last = list(items) or ["nothing"]
    return f"{', '.join(rest)} {conjunction} {last}" if rest else last


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
