"""The terminal view: each move as it happens, then the state of the dialogue and the verdict."""

import re
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from moot.display.output import printable
from moot.layout import lines_of, spaced
from moot.verdict import Verdict
from moot_agents import Note
from moot_agents.running.observer import Observer
from moot_protocols import HIDDEN, Branch, Dialogue, Table, Tree
from moot_protocols.dialogue import view_of
from moot_protocols.prose import Glossary
from moot_protocols.view import RULED_OUT, View, unheard
from moot_protocols.words import Words

_AGENT_COLOURS = ("cyan", "magenta", "yellow", "blue", "green", "red")
_MARKS = {
    RULED_OUT: ("[ruled out]", "red"),
    "in": ("[in] ", "bold green"),
    "out": ("[out]", "red"),
    None: ("  -  ", "dim"),
}
_NOTE_SIGNS = {"gained": "+", "lost": "-", "thought": "*", "fault": "!"}
_PLAIN_GUIDES = str.maketrans("│├└─", "||`-")
_MAX_GUIDES = 12
_LEGEND = "Under a move: = what it changes in public; + - * what an agent makes of it in private."
_MARGIN = 6
_SCREENFUL = 20  # after more lines of explanation than this, the outcome is said again


class Terminal(Observer):
    """Prints a dialogue as it happens, and its verdict."""

    def __init__(
        self,
        console: Console | None = None,
        formal: bool = False,
        *,
        detail: bool = False,
        quiet: bool = False,
        private: bool = False,
        seen_by: str | None = None,
    ) -> None:
        """`detail` adds routine moves, what each move changes, agents' private notes, the panels
        and the full explanation. `quiet` leaves only the verdict. With `private` every agent's
        account follows it, and with `seen_by` that agent's."""
        self.formal, self._detail, self._quiet = formal, detail, quiet
        self._private, self._seen_by = private, seen_by
        self._words, self._glossary = Words(), Glossary({})
        self.console = console or Console(highlight=False)
        self._is_styled, self._encoding = self.console.is_terminal, self.console.encoding
        self._colours: dict[str, str] = {}
        self._stage = ""
        self._last_gain: tuple[int, str] | None = None

    def begin(self, dialogue: Dialogue[Any, Any], processes: Mapping[str, int]) -> None:
        for index, name in enumerate(dialogue.terms.agents):
            self._colours[name] = _AGENT_COLOURS[index % len(_AGENT_COLOURS)]
        self._stage = dialogue.stage
        view = self._view_of(dialogue)
        self._glossary = view.glossary()
        if self._quiet:
            return
        self.line(f"{dialogue.protocol.name.capitalize()}: {view.topic()}", "bold")
        if processes:
            listed = ", ".join(f"{role} (pid {pid})" for role, pid in processes.items())
            self.line(f"Processes, talking over XMPP: {listed}", "dim")
        if self._detail:
            self.line(_LEGEND, "dim")
        self.line("")

    def _view_of(self, dialogue: Dialogue[Any, Any]) -> View[Any]:
        view = view_of(dialogue, self.formal)
        self._words = view.words
        return view

    def move(self, dialogue: Dialogue[Any, Any]) -> None:
        if self._quiet:
            return
        id, move, view = len(dialogue.moves), dialogue.moves[-1], self._view_of(dialogue)
        gloss = self._glossary.gloss
        number = f"{id:>{_MARGIN - 2}}  "
        if move.act == HIDDEN:
            self.line(unheard(move.by), "dim", number)
        elif not view.is_routine(id):
            self.line(gloss(view.sentence(id)), "", number, speaker=move.by)
        elif self._detail or move.say:
            self.line(gloss(view.sentence(id)), "dim", number)
        if move.say:
            self.line(f'"{move.say}"', "italic", " " * _MARGIN + "> ")
        if not self._detail:
            return
        for remark in () if move.act == HIDDEN else view.remarks():
            self.line(gloss(remark), "bold", " " * _MARGIN + "= ")
        if dialogue.stage != self._stage and len(dialogue.protocol.stages) > 3:
            self.line(f"stage: {dialogue.stage}", "bold", " " * _MARGIN + "= ")
        self._stage = dialogue.stage

    def note(self, note: Note) -> None:
        if note.kind == "account" or self._quiet or not (self._detail or note.kind == "fault"):
            return
        style = "red" if note.kind == "fault" else "dim italic"
        text = self._words.say(note.text)
        gain = (note.after, note.text) if len(note.beliefs) > 1 and note.kind == "gained" else None
        if gain and gain == self._last_gain:  # a long list is not repeated for each hearer
            text = "now believes the same"
        self._last_gain = gain
        self.line(f"{note.agent} {text}", style, f"{' ' * _MARGIN}{_NOTE_SIGNS[note.kind]} ")

    def notice(self, text: str) -> None:
        if not self._quiet:
            self.line(text, "yellow", " " * _MARGIN + "! ")

    def verdict(self, verdict: Verdict, detail: bool = False) -> None:
        detail |= self._detail
        if detail and not self._quiet:
            self._panels(verdict)
        if not self._quiet:
            self.line("")
        headline = verdict.headline(formal=self.formal)
        self.line(headline, "bold reverse")
        reasons = verdict.reasons(
            detail=detail, formal=self.formal, private=self._private, seen_by=self._seen_by
        )
        for part in spaced(reasons) if self._is_styled else lines_of(reasons):
            if isinstance(part, Table):
                self.table(part)
            else:
                text = part.lstrip(" ")
                self.line(text, "", part[: len(part) - len(text)])
        if len(reasons) > _SCREENFUL:
            self.line(headline, "bold reverse")

    def _panels(self, verdict: Verdict) -> None:
        panels = list(verdict.view(self.formal).panels())
        if any(isinstance(panel, Tree) and panel.root.status for panel in panels):
            self.line("")
            self.line(
                "A move is [in], and stands, unless a reply that is [in] puts it [out].", "dim"
            )
        for _, (first, *rest) in groupby(panels, lambda panel: (type(panel), panel.title)):
            self.line("")
            if isinstance(first, Tree):
                self.line(f"{first.title}: {first.status}", "bold")
            for panel in (first, *rest):
                if isinstance(panel, Tree):
                    self.tree(panel)
                else:
                    self.table(panel)

    def tree(self, tree: Tree) -> None:
        for first, rest, branch in _walk(tree.root):
            mark, style = _MARKS.get(tree.status_of(branch), _MARKS[None])
            if self.console.options.ascii_only:
                first, rest = first.translate(_PLAIN_GUIDES), rest.translate(_PLAIN_GUIDES)
            lead = Text.assemble((first, "dim"), (mark, style), " ")
            self.line(f"{branch.move}. {branch.label}", "", lead, hanging=rest)

    def table(self, table: Table) -> None:
        if table.title:
            self.line(table.title, "bold")
        drawn = RichTable(box=box.SIMPLE_HEAD, show_edge=False)
        for column in table.columns:
            drawn.add_column(Text(self._safe(column)), overflow="fold")
        for row in table.rows:
            drawn.add_row(*(Text(self._safe(cell)) for cell in row))
        self.console.print(drawn)

    def line(
        self,
        text: str,
        style: str = "",
        lead: str | Text = "",
        speaker: str = "",
        hanging: str = "",
    ) -> None:
        """Print users' text as text, wrapped under its own start when a person is reading."""
        if not self._is_styled:
            print(self._safe(f"{lead}{text}"), file=self.console.file, flush=True)
            return
        text = self._safe(text)
        body = Text(text)
        body.stylize(style)
        if speaker and (named := re.match(re.escape(self._safe(speaker)), text)):
            body.stylize(f"bold {self._colours.get(speaker, '')}", 0, named.end())
        lead = Text(lead, "dim") if isinstance(lead, str) else lead
        for part in body.wrap(self.console, max(self.console.width - len(lead), 20)):
            self.console.print(Text.assemble(lead, part), soft_wrap=True)
            lead = Text(hanging.ljust(len(lead)), "dim")

    def _safe(self, text: str) -> str:
        """The text with control characters, and any that the console cannot encode, spelled out."""
        encoding = self._encoding
        return printable(text).encode(encoding, "backslashreplace").decode(encoding)


def _walk(root: Branch) -> Iterator[tuple[str, str, Branch]]:
    """Each branch with the guide lines for its first row and for any further rows."""
    stack: list[tuple[Branch, tuple[bool, ...]]] = [(root, ())]
    while stack:
        branch, last = stack.pop()
        rest = "".join("   " if ended else "│  " for ended in last)
        first = rest[:-3] + ("└─ " if last[-1] else "├─ ") if last else ""
        yield first, rest + ("│" if branch.children else ""), branch
        kept = last[-(_MAX_GUIDES - 1) :]  # so that deep replies are not indented off the screen
        for index, child in enumerate(reversed(branch.children)):
            stack.append((child, (*kept, index == 0)))
