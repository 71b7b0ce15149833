"""Plays a whole dialogue in the caller's process, with no XMPP."""

from collections.abc import Mapping

from moot.scenario import Scenario
from moot.verdict import Verdict
from moot.watchdog import Overdue, Watchdog
from moot_agents import Note
from moot_agents.observer import Observer
from moot_agents.seat import Seat, StrategyClass
from moot_protocols import Move
from moot_protocols.forfeit import Cause, Forfeit


class InProcessRun:
    def __init__(
        self, scenario: Scenario, cast: Mapping[str, StrategyClass], seed: int, observer: Observer
    ) -> None:
        protocol, terms = scenario.protocol, scenario.terms
        self.dialogue = protocol.open(terms)
        self.seats = {
            name: Seat(name, terms, brief, cast[name], seed)
            for name, brief in scenario.briefs.items()
        }
        # Where every move is public, one copy of the dialogue serves everyone.
        self._views = {
            name: protocol.open(terms) if protocol.has_audiences else self.dialogue
            for name in terms.agents
        }
        self._observer = observer
        self._watchdog = Watchdog(terms.settings.turn_seconds)
        self._notes: list[Note] = []
        self._forfeits: list[Forfeit] = []

    def play(self) -> Verdict:
        self._observer.begin(self.dialogue, {})
        with self._watchdog:
            while name := self.dialogue.turn:
                self._play_turn(name)
        return Verdict(self.dialogue, forfeits=self._forfeits, notes=self._notes)

    def _play_turn(self, name: str) -> None:
        seat, view, due = self.seats[name], self._views[name], self._watchdog.deadline()
        while self.dialogue.turn == name:
            cause: Cause = "error"
            try:
                move = self._watchdog.call(due, seat.choose, view)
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
                self._watchdog.call(self._watchdog.deadline(), seat.hear, view)
            except Overdue:
                text = "failed: its strategy took longer than the turn deadline to hear a move"
                self._record(Note(name, len(view.moves), "fault", text))
            self._collect(seat)

    def _collect(self, seat: Seat) -> None:
        for note in seat.take_notes():
            self._record(note)

    def _record(self, note: Note) -> None:
        self._notes.append(note)
        self._observer.note(note)
