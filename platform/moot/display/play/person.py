"""A strategy that asks a person, with the seat's own strategy as their adviser."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any, ClassVar

from moot.display.play.keyboard import Keyboard, leave
from moot.display.play.typed import fields_of, move_of, value_of
from moot.display.terminal import Terminal
from moot.verdict import Verdict
from moot_agents import Strategy
from moot_agents.runners import Awaiter
from moot_agents.strategy import AnyDialogue, StrategyClass
from moot_protocols import Move, Opening

SUGGESTIONS, PAGE = 5, 12

HELP = """\
Type a number from the list, or a move of your own: its act and then its fields.
Separate the items of a list with ";", and write a mapping as {key: value}.
more: further legal moves.  state: how things stand.  beliefs: what you know.  quit: leave."""


def person_advised_by(adviser: StrategyClass, terminal: Terminal) -> StrategyClass:
    """The adviser hears every move, so its beliefs are revised as they would be in a run."""
    members = {"terminal": terminal, "keyboard": Keyboard()}
    return type("Person", (Person, adviser), members)


class Person(Strategy[Any, Any]):
    """Takes its moves from the keyboard."""

    stepwise = True
    terminal: ClassVar[Terminal]
    keyboard: ClassVar[Keyboard]

    def choose(self, dialogue: AnyDialogue) -> Move:
        distinct = {
            move.to_json(): move for move in islice(self.suggest(dialogue), 10 * SUGGESTIONS)
        }
        suggested = list(distinct.values())[:SUGGESTIONS]
        if not suggested and (advice := Awaiter()(super().choose(dialogue))):
            suggested = [advice]
        menu = _Menu(self, dialogue, suggested)
        self.terminal.line("")
        self.terminal.line(f"Your move, {self.name}.", "bold")
        menu.show_more()
        while True:
            try:
                if move := self._respond(self.keyboard.ask("> "), menu, dialogue):
                    return move
            except ValueError as error:
                self.terminal.notice(str(error))

    def _respond(self, line: str, menu: "_Menu", dialogue: AnyDialogue) -> Move | None:
        match line.lower():
            case "quit":
                leave()
            case "more":
                menu.show_more()
            case "state":
                self.terminal.verdict(Verdict(dialogue))
            case "beliefs":
                self._say(self.beliefs())
            case "" | "help" | "?":
                self._say(HELP.splitlines())
                for act in dialogue.protocol.acts:
                    fields = " ".join(f"{field}: ..." for field in (*act.fields, *act.optional))
                    self._say([f"{act.name} {fields}".rstrip() + f"  ({act.meaning})"])
            case _:
                return self._vetted(self._move_for(line, menu, dialogue), dialogue)
        return None

    def _move_for(self, line: str, menu: "_Menu", dialogue: AnyDialogue) -> Move:
        protocol = dialogue.protocol
        if not line.isdecimal():
            fields, optional = fields_of(line, protocol), False
        elif isinstance(picked := menu.pick(int(line)), Opening):
            fields, optional = {"act": picked.act, **picked.fields}, True
        else:
            return picked
        act = protocol.act_named[fields["act"]]
        for name in (*act.fields, *(act.optional if optional else ())):
            if name not in fields:
                self.terminal.line(
                    protocol.move.model_fields[name].description or name, "dim", "  "
                )
                if answer := self.keyboard.ask(f"  {name}: "):
                    fields[name] = value_of(answer)
        return move_of(self.name, fields, protocol)

    def _vetted(self, move: Move, dialogue: AnyDialogue) -> Move:
        if refusal := dialogue.refusal(move):
            raise ValueError(f'That breaks the rule "{refusal.rule}": {refusal.reason}')
        if not self.may_say(move, dialogue):
            raise ValueError("That would mention one of your secrets.")
        return move

    def _say(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.terminal.line(str(line), "", "  ")


class _Menu:
    """The moves on offer, numbered, a page at a time. Number 0 declines."""

    def __init__(self, person: Person, dialogue: AnyDialogue, suggested: list[Move]) -> None:
        self._terminal, self._dialogue, self._suggested = person.terminal, dialogue, suggested
        self._listed: list[Move | Opening] = []
        decline = dialogue.decline()
        others = (
            move
            for move in dialogue.legal_moves()
            if move != decline and move not in suggested and person.may_say(move, dialogue)
        )
        advice = (move for move in suggested if move != decline)
        self._rest: Iterator[Move | Opening] = chain([decline], advice, dialogue.openings(), others)

    def show_more(self) -> None:
        page = list(islice(self._rest, PAGE + 1))
        self._rest = chain(page[PAGE:], self._rest)
        for choice in page[:PAGE]:
            advised = choice in self._suggested
            lead = f"  {'*' if advised else ' '}[{len(self._listed)}] "
            self._terminal.line(self._wording(choice), "bold" if advised else "", lead)
            self._listed.append(choice)
        notes = ["* suggested by your beliefs"] * bool(self._suggested)
        notes += ['"more" for more'] * (len(page) > PAGE)
        self._terminal.line("; ".join([*notes, '"help" to type your own']), "dim", "  ")

    def pick(self, number: int) -> Move | Opening:
        if number >= len(self._listed):
            raise ValueError(f"The list runs from 0 to {len(self._listed) - 1}.")
        return self._listed[number]

    def _wording(self, choice: Move | Opening) -> str:
        if isinstance(choice, Opening):
            fixed = "".join(f" {key}: {value}" for key, value in choice.fields.items())
            return f"{choice.act}{fixed} ... (you give {choice.needs})"
        trial = self._dialogue.copy()
        trial.play(choice)
        return trial.view.sentence(len(trial.moves))
