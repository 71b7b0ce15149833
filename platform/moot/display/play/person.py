"""A strategy that asks a person, with the seat's own strategy as their adviser."""

import re
from collections.abc import Iterable, Sequence
from time import monotonic
from typing import ClassVar

from moot.display.output import printable
from moot.display.play.keyboard import Keyboard, has_typed, leave
from moot.display.terminal import Terminal
from moot.layout import lines_of
from moot.seats.forms.asking import TYPED, Spellings
from moot.seats.forms.questions import Answers, Question
from moot.seats.menu import Menu, filled, forms_for
from moot.seats.timed import Timed
from moot.seats.turn import Choice, SeatTurn
from moot.verdict import Verdict
from moot_agents.strategy import AnyDialogue, StrategyClass
from moot_protocols import Move

PAGE = 12

_COMMANDS = """\
wait: end your turn, and stay passed until something new is said.
more: further legal moves.  state: how things stand.  quit: leave."""
_SYNTAX = """\
Separate the items of a list with ";", and write a mapping as {key: value}.
End a move with say: and any text, to have that quoted with it.
beliefs: what you know."""
_SHORT_LIST = 60
"""The most characters in a list of items that is shown on one line."""
_STAYING = "You stay passed until something new is said. Press Enter to be asked at your next turn."


def person_advised_by(adviser: StrategyClass, terminal: Terminal) -> StrategyClass:
    """The strategy for a person at this terminal, with `adviser` to make suggestions."""
    return Person.given(terminal=terminal, keyboard=Keyboard()).advised_by(adviser)


class Person(Timed):
    """Takes its moves from the keyboard."""

    terminal: ClassVar[Terminal]
    keyboard: ClassVar[Keyboard]
    _passed_on: object = None
    """While the seat stays passed, the latest news when it passed."""
    _listed: Sequence[Choice] = ()
    """The choices that were last shown in this turn."""

    def choose(self, dialogue: AnyDialogue) -> Move | None:
        due, turn = self.due(dialogue), SeatTurn(self, dialogue, self.terminal.formal)
        if self._passed_on and self._passed_on == forms_for(turn).news(turn.view):
            if not has_typed():
                return None
            self.keyboard.ask("")
        self._passed_on = None
        menu = Menu(turn, self.advice(dialogue))
        listing = _Listing(self.terminal, menu)
        self.terminal.line("")
        left = f" You have {due - monotonic():.0f} seconds left." if due else ""
        self.terminal.line(f"Your move, {self.name}.{left}", "bold")
        if not dialogue.moves or dialogue.moves[-1].by != self.name:
            self._say(lines_of(turn.view.overview()))
            self._listed = []
        self._say(menu.owed)
        listing.show_more(is_repeated=menu.choices == self._listed)
        self._listed = menu.choices
        self._say(menu.ending(dialogue.decline()), "bold")
        while True:
            try:
                if move := self._respond(self.keyboard.ask("> "), listing, menu):
                    return move
            except ValueError as error:
                self.terminal.notice(str(error))

    def _respond(self, line: str, listing: "_Listing", menu: Menu) -> Move | None:
        turn, dialogue = menu.turn, menu.turn.dialogue
        match line.lower():
            case "quit":
                leave()
            case "more":
                listing.show_more()
            case "state":
                self.terminal.verdict(Verdict(dialogue), detail=True)
            case "beliefs":
                beliefs = turn.beliefs().items()
                self._say(
                    typed if typed == words else f"{typed}  ({words})" for typed, words in beliefs
                )
            case "" | "help" | "?":
                self._say(["Type a number from the list, or a move of your own:"])
                self._say(f"  {menu.forms.usage(act)}" for act in menu.usual_acts())
                self._say([*_COMMANDS.splitlines(), "help all: every kind of move."])
            case "help all":
                self._say(map(menu.forms.usage, dialogue.protocol.act_named))
                self._say([*_SYNTAX.splitlines(), *_COMMANDS.splitlines()])
            case "wait" if menu.can_pass:
                self._say([f"As things stand, the outcome is: {turn.view.headline()}."])
                return self._passing(menu, dialogue.decline(), is_lasting=True)
            case _:
                move = self._move_for(line, listing, menu)
                is_pass = menu.can_pass and move.act == dialogue.decline().act
                return self._passing(menu, move, is_lasting=False) if is_pass else move
        return None

    def _passing(self, menu: Menu, move: Move, is_lasting: bool) -> Move:
        self._passed_on = menu.passed_on(move, is_lasting)
        if self._passed_on and not menu.turn.after(move, lambda view, id: view.dialogue.finished):
            self._say([_STAYING], "dim")
        return move

    def _move_for(self, line: str, listing: "_Listing", menu: Menu) -> Move:
        line, *say = re.split(r"\s+say\s*:\s*", line, maxsplit=1)
        if line.isdecimal():
            choice = listing.pick(int(line))
        else:
            fields = menu.typed(line)
            blanks = [blank for blank in menu.turn.blanks(fields) if not blank.is_optional]
            choice = Choice(line, fields, blanks=blanks)
        parts = menu.forms.parts(choice)
        answers: dict[str, Sequence[str]] = {}
        for part in parts.values():
            answers |= self._answers(part.questions)
        return menu.move(filled(choice, parts, answers), *say)

    def _answers(self, questions: Sequence[Question]) -> Answers:
        """One prompt serves for both a list and the words that may be typed beside it."""
        keys = {question.key for question in questions}
        answers: dict[str, list[str]] = {}
        shown: object = None
        for question in questions:
            if question.key in answers:
                continue
            self._say(filter(None, (question.heading, question.hint)), "dim")
            if question.items != shown:  # the places in a ranking are listed once
                items = [f"  {mark}{words}" for mark, (_, words) in _numbered(question)]
                self._say(["  ".join(items)] if 0 < sum(map(len, items)) < _SHORT_LIST else items)
            shown = question.items
            default = f" [{question.initial}]" if question.initial else ""
            typed = self.keyboard.ask(printable(f"  {question.label}{default}: "))
            picked = _picked(question, typed or question.initial)
            own = TYPED.format(question.key)
            if picked is None and own not in keys:
                raise ValueError(f'{question.label}: "{typed}" is not on the list.')
            answers |= {question.key: picked or [], own: [typed] if picked is None else []}
        return answers

    def _say(self, lines: Iterable[str], style: str = "") -> None:
        for line in lines:
            self.terminal.line(str(line), style, "  " if line else "")


def _numbered(question: Question) -> list[tuple[str, tuple[str, str]]]:
    """Each item with its mark. Items that are numbers themselves go without."""
    has_numbers = any(value.isdecimal() for value, _ in question.items)
    items = enumerate(question.items, 1)
    return [("" if has_numbers else f"{place}) ", item) for place, item in items]


def _picked(question: Question, typed: str) -> list[str] | None:
    """The values that an answer gives, by their numbers or their words; None if it has others."""
    if not (question.items and typed):
        return [typed]
    known = Spellings(
        (name, value)
        for mark, (value, words) in _numbered(question)
        for name in (mark.rstrip(") "), words, value)
        if name
    )
    if question.kind == "one":
        return [value] if (value := known.get(typed)) else None
    return known.listed_in(typed, r"[;,]|(?<=\d) +(?=\d)")


class _Listing:
    """The moves on offer, numbered, a page at a time. Number 0 declines, the suggestions follow,
    and the acts that are folded away wait for "more"."""

    def __init__(self, terminal: Terminal, menu: Menu) -> None:
        self._terminal, self._menu, self._shown = terminal, menu, 0
        (decline, *rest), acts = menu.choices, menu.acts()
        place = {act: index for index, act in enumerate(acts)}
        rest.sort(key=lambda choice: -1 if choice.is_suggested else place[choice.fields["act"]])
        self._choices = [decline, *rest]
        self._leading = 1 + sum(c.is_suggested or not acts[c.fields["act"]] for c in rest)

    def show_more(self, is_repeated: bool = False) -> None:
        start, menu = self._shown, self._menu
        self._shown = min(start + PAGE, self._leading if not start else len(self._choices))
        if is_repeated:
            self._terminal.line(f"The list is as above: [0] {menu.choices[0].text}", "dim", "  ")
            return
        for number, choice in enumerate(self._choices[start : self._shown], start):
            text, lead = (
                menu.described(choice),
                f"  {'*' if choice.is_suggested else ' '}[{number}] ",
            )
            if choice.blanks:
                text = f"{menu.forms.label(choice.fields['act'])} ... {text}".rstrip()
            elif number and not choice.is_suggested:
                text = f"{menu.forms.label(choice.fields['act'])}: {text}"
            self._terminal.line(text, "bold" if choice.is_suggested else "", lead)
        notes = ['"help" to type your own']
        if self._shown < len(self._choices):
            notes.insert(0, '"more" for more')
        if any(choice.is_suggested for choice in self._choices[: self._shown]):
            notes.insert(0, "* suggested by your beliefs")
        self._terminal.line("; ".join(notes), "dim", "  ")

    def pick(self, number: int) -> Choice:
        if number >= self._shown:
            raise ValueError(f"The list runs from 0 to {self._shown - 1}.")
        return self._choices[number]
