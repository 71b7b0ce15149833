"""Plays a whole dialogue in the caller's process, with no XMPP."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from moot.scenario import Scenario
from moot.verdict import Verdict
from moot.watchdog import Overdue, Watchdog
from moot_agents import Note, Strategy
from moot_agents.observer import Observer
from moot_agents.seat import AnyDialogue, Seat, StrategyClass
from moot_protocols import Move
from moot_protocols.forfeit import Cause, Forfeit

T = TypeVar("T")


class InProcessRun:
    def __init__(
        self, scenario: Scenario, cast: Mapping[str, StrategyClass], seed: int, observer: Observer
    ) -> None:
        protocol, terms = scenario.protocol, scenario.terms
        self.dialogue = protocol.open(terms)
        self.seats: dict[str, Seat] = {}
        self._scenario, self._cast, self._seed, self._observer = scenario, cast, seed, observer
        # Where every move is public, one copy of the dialogue serves everyone.
        self._views = {
            name: protocol.open(terms) if protocol.has_audiences else self.dialogue
            for name in terms.agents
        }
        self._watchdog = Watchdog(terms.settings.turn_seconds)
        self._notes: list[Note] = []
        self._forfeits: list[Forfeit] = []

    def play(self) -> Verdict:
        self._observer.begin(self.dialogue, {})
        with self._watchdog:
            for name in self._views:
                self.seats[name] = self._seat(name)
            while name := self.dialogue.turn or "":
                self._play_turn(name)
        return Verdict(self.dialogue, forfeits=self._forfeits, notes=self._notes)

    def _seat(self, name: str) -> Seat:
        place = name, self._scenario.terms, self._scenario.briefs[name]
        try:
            due = self._watchdog.deadline()
            return self._watchdog.call(due, Seat, *place, self._cast[name], self._seed)
        except Overdue:
            self._note_lateness(name, "set itself up")
            return Seat(*place, Strategy)

    def _play_turn(self, name: str) -> None:
        seat, due = self.seats[name], self._watchdog.deadline()
        while self.dialogue.turn == name:
            cause: Cause = "error"
            try:
                move = self._ask(seat.choose, self._views[name], due)
            except Overdue:
                move, cause = None, "timeout"
            self._collect(seat)
            # A partial view cannot check everything, so the referee's copy has the last word.
            if move and (refusal := self.dialogue.refusal(move)):
                self._observer.notice(f"{name}'s {refusal}")
                move, cause = None, "refusals"
            if move is None:
                forfeit = Forfeit(agent=name, cause=cause, move=len(self.dialogue.moves) + 1)
                self._forfeits.append(forfeit)
                self._observer.notice(str(forfeit))
                self._announce(self.dialogue.forfeit())
                return
            self._announce(move)

    def _announce(self, move: Move) -> None:
        self.dialogue.play(move)
        self._observer.move(self.dialogue)
        for name, seat in self.seats.items():
            view = self._views[name]
            if view is not self.dialogue:
                view.play_as_heard_by(name, move)
            try:
                self._ask(seat.hear, view, self._watchdog.deadline())
            except Overdue:
                self._note_lateness(name, "hear a move")
            self._collect(seat)

    def _ask(self, call: Callable[[AnyDialogue], T], view: AnyDialogue, due: float) -> T:
        moves, length = view.moves, len(view.moves)
        try:
            return self._watchdog.call(due, call, view)
        except Overdue:
            view.restore(moves, length)  # it may have been stopped while looking ahead
            raise

    def _note_lateness(self, name: str, task: str) -> None:
        text = f"failed: its strategy took longer than the turn deadline to {task}"
        self._record(Note(name, len(self.dialogue.moves), "fault", text))

    def _collect(self, seat: Seat) -> None:
        for note in seat.take_notes():
            self._record(note)

    def _record(self, note: Note) -> None:
        self._notes.append(note)
        self._observer.note(note)
