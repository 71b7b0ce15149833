"""A strategy that asks a person, with the seat's own strategy as their adviser."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any, ClassVar

from moot.display.play.keyboard import Keyboard, leave
from moot.display.terminal import Terminal
from moot.seats.advised import Advised
from moot.seats.guides import guide_for
from moot.seats.loose import tidied
from moot.seats.turn import Choice, Turn
from moot.seats.typed import fields_of, value_of
from moot.verdict import Verdict
from moot_agents.strategy import AnyDialogue, StrategyClass
from moot_protocols import Move

PAGE = 12

HELP = """\
Type a number from the list, or a move of your own: its act and then its fields.
Separate the items of a list with ";", and write a mapping as {key: value}.
End either with say: and any text, to have that quoted with the move.
more: further legal moves.  state: how things stand.  beliefs: what you know.  quit: leave."""


def person_advised_by(adviser: StrategyClass, terminal: Terminal) -> StrategyClass:
    """The strategy for a person at this terminal, with `adviser` to make suggestions."""
    return Person.given(terminal=terminal, keyboard=Keyboard()).advised_by(adviser)


class Person(Advised):
    """Takes its moves from the keyboard."""

    terminal: ClassVar[Terminal]
    keyboard: ClassVar[Keyboard]

    def choose(self, dialogue: AnyDialogue) -> Move:
        turn = Turn(self, dialogue, self.terminal.formal)
        guide = guide_for(turn)
        menu = _Menu(self.terminal, guide.choices(self.advice(dialogue)))
        self.terminal.line("")
        self.terminal.line(f"Your move, {self.name}.", "bold")
        self._say(guide.owed())
        menu.show_more()
        while True:
            try:
                if move := self._respond(self.keyboard.ask("> "), menu, turn):
                    return move
            except ValueError as error:
                self.terminal.notice(str(error))

    def _respond(self, line: str, menu: "_Menu", turn: Turn) -> Move | None:
        dialogue = turn.dialogue
        match line.lower():
            case "quit":
                leave()
            case "more":
                menu.show_more()
            case "state":
                self.terminal.verdict(Verdict(dialogue))
            case "beliefs":
                beliefs = turn.beliefs().items()
                self._say(
                    typed if typed == words else f"{typed}  ({words})" for typed, words in beliefs
                )
            case "" | "help" | "?":
                self._say(HELP.splitlines())
                for act in dialogue.protocol.acts:
                    fields = " ".join(f"{field}: ..." for field in (*act.fields, *act.optional))
                    self._say([f"{act.name} {fields}".rstrip() + f"  ({act.meaning})"])
            case _:
                return turn.move(self._fields_for(line, menu, turn))
        return None

    def _fields_for(self, line: str, menu: "_Menu", turn: Turn) -> dict[str, Any]:
        line, *say = re.split(r"\s+say\s*:\s*", line, maxsplit=1)
        formulas = guide_for(turn).FORMULA_FIELDS
        if line.isdecimal():
            choice = menu.pick(int(line))
            fields, blanks = dict(choice.fields), choice.blanks
        else:
            fields = fields_of(line, turn.dialogue.protocol, formulas)
            blanks = [blank for blank in turn.blanks(fields) if not blank.is_optional]
        for blank in blanks:
            self.terminal.line(blank.description, "dim", "  ")
            if answer := self.keyboard.ask(f"  {blank.name}: "):
                fields[blank.name] = value_of(answer, blank.name in formulas)
                if blank.items:  # they were shown without their quotes
                    fields = tidied(fields, {blank.name}.intersection(formulas), blank.items)
        return fields | {"say": say[0]} if say else fields

    def _say(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.terminal.line(str(line), "", "  ")


class _Menu:
    """The moves on offer, numbered, a page at a time. Number 0 declines."""

    def __init__(self, terminal: Terminal, choices: Iterator[Choice]) -> None:
        self._terminal, self._rest = terminal, choices
        self._listed: list[Choice] = []

    def show_more(self) -> None:
        page = list(islice(self._rest, PAGE + 1))
        self._rest = chain(page[PAGE:], self._rest)
        for choice in page[:PAGE]:
            lead = f"  {'*' if choice.is_suggested else ' '}[{len(self._listed)}] "
            self._terminal.line(choice.text, "bold" if choice.is_suggested else "", lead)
            self._listed.append(choice)
        notes = ["* suggested by your beliefs"] * any(c.is_suggested for c in self._listed)
        notes += ['"more" for more'] * (len(page) > PAGE)
        self._terminal.line("; ".join([*notes, '"help" to type your own']), "dim", "  ")

    def pick(self, number: int) -> Choice:
        if number >= len(self._listed):
            raise ValueError(f"The list runs from 0 to {len(self._listed) - 1}.")
        return self._listed[number]
