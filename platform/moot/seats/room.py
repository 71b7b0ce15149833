"""People in several seats of one local run. Their drafts come from other threads."""

from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, field
from queue import SimpleQueue
from threading import Condition
from time import monotonic
from typing import Any, ClassVar

from moot.seats.advised import Advised
from moot.seats.menu import Draft, Menu, forms_for
from moot.seats.timed import Timed
from moot.seats.turn import SeatTurn
from moot_agents.strategy import AnyDialogue, StrategyClass
from moot_protocols import Move

Reply = dict[str, Any]

STALE: Reply = {"isStale": True, "refusal": "That turn has passed, so nothing was played."}
_OVERRULED = "The referee refused your move, because of something that you did not hear."


@dataclass
class _Asking:
    """A request to one seat for one move. Only a draft with its ticket is taken."""

    name: str
    ticket: int
    menu: dict[str, Any]
    due: float | None
    """When the turn is forfeited, on the monotonic clock."""
    inbox: SimpleQueue[tuple[Draft, Future[Reply]] | None] = field(default_factory=SimpleQueue)
    """None says that the seat has been handed to its strategy."""


class Room:
    """Tracks who is connected, which seats their strategies play, and who is to move."""

    def __init__(self, people: Iterable[str], absent: Iterable[str] = ()) -> None:
        self.people = tuple(people)
        self.version = 0
        """Goes up whenever `status` may have changed."""
        self._absent = set(absent)
        self._passed_on: dict[str, object] = {}
        """For each seat that stays passed, the latest news when it passed."""
        self._pages: Counter[str] = Counter()
        self._asking: _Asking | None = None
        self._tickets = 0
        self._last_made: tuple[str, int] | None = None
        self._lock = Condition()

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self._lock:
            yield
            self.version += 1
            self._lock.notify_all()

    # From any thread

    def status(self, name: str | None = None) -> dict[str, Any]:
        """What everyone may know; and for the seat that is being asked, its menu."""
        with self._lock:
            asking = self._asking
            people = [
                {"name": each, "isHere": self._pages[each] > 0, "isAbsent": each in self._absent}
                for each in self.people
            ]
        status: dict[str, Any] = {"people": people, "awaited": asking and asking.name}
        if name in self._passed_on:
            status["staysPassed"] = True
        if name and asking and asking.due:  # fresh for each page, since `attended` is a change
            status["secondsLeft"] = round(asking.due - monotonic(), 1)
        if asking and asking.name == name:
            return status | {"menu": asking.menu | {"ticket": asking.ticket}}
        return status

    @contextmanager
    def attended(self, name: str) -> Iterator[None]:
        """Count a seat as here for the length of the block."""
        with self._changing():
            self._pages[name] += 1
        try:
            yield
        finally:
            with self._changing():
                self._pages[name] -= 1

    def set_absent(self, name: str, is_absent: bool) -> None:
        """Hand a seat to its strategy, at once if it is being asked; or give it back."""
        with self._changing():
            (self._absent.add if is_absent else self._absent.discard)(name)
            if is_absent and self._asking and self._asking.name == name:
                self._asking.inbox.put(None)

    def wake(self, name: str) -> None:
        """Ask a seat again at its next turn, though it was to stay passed."""
        with self._changing():
            self._passed_on.pop(name, None)

    def submit(self, name: str, draft: Draft) -> Future[Reply]:
        reply: Future[Reply] = Future()
        reply.set_running_or_notify_cancel()  # so that a dropped connection cannot cancel it
        with self._lock:
            asking = self._asking
            if asking and (asking.name, asking.ticket) == (name, draft.ticket):
                asking.inbox.put((draft, reply))
            else:
                reply.set_result(STALE)
        return reply

    # From the thread of the run

    def wait_for_everyone(self) -> None:
        with self._lock:
            self._lock.wait_for(
                lambda: all(self._pages[n] or n in self._absent for n in self.people)
            )

    def seated(self, adviser: StrategyClass) -> StrategyClass:
        """The strategy for a person's seat. Its adviser hears every move, as in a run."""
        guest: type[Advised] = type("Guest", (_Guest,), {"room": self})
        return guest.advised_by(adviser)

    def is_absent(self, name: str) -> bool:
        return name in self._absent

    def stay_passed(self, name: str, news: object) -> None:
        with self._changing():
            self._passed_on[name] = news

    def is_passed(self, turn: SeatTurn) -> bool:
        """Whether a seat stays passed, which it does only while the news is the same."""
        news = self._passed_on.get(turn.name)
        if news and news != forms_for(turn).news(turn.view):
            self.wake(turn.name)
        return turn.name in self._passed_on

    def ask(self, menu: Menu, due: float | None) -> tuple[Move, Draft] | None:
        """Answer a seat's drafts until one is made; None if it is handed to its strategy."""
        name, position = menu.turn.name, len(menu.turn.dialogue.moves)
        self._tickets += 1
        warning = _OVERRULED if self._last_made == (name, position) else ""
        asking = _Asking(name, self._tickets, menu.listed() | {"warning": warning}, due)
        reply = None
        try:
            with self._changing():
                if name in self._absent:
                    return None
                self._asking = asking
            while request := asking.inbox.get():
                draft, reply = request
                move, told = menu.consider(draft)
                reply.set_result(told | {"isMade": bool(move and draft.is_final)})
                if move and draft.is_final:
                    self._last_made = name, position
                    return move, draft
            return None
        finally:  # a deadline or Ctrl-C may come at any point
            with self._changing():
                self._asking = None
            if reply and not reply.done():
                reply.set_result(STALE)
            while not asking.inbox.empty():
                if request := asking.inbox.get():
                    request[1].set_result(STALE)


class _Guest(Timed):
    """Takes its moves from a person in a room, or from its adviser while they are absent."""

    room: ClassVar[Room]
    _ends_turn_at = -1
    """The length of the log at which the person has asked to pass."""

    def choose(self, dialogue: AnyDialogue) -> Move:
        name, room, position = self.name, self.room, len(dialogue.moves)
        due = self.due(dialogue)
        if not room.is_absent(name):
            turn = SeatTurn(self, dialogue)
            if position == self._ends_turn_at or room.is_passed(turn):
                return dialogue.decline()  # type: ignore[no-any-return]
            menu = Menu(turn, self.advice(dialogue))
            if made := room.ask(menu, due):
                move, draft = made
                if draft.ends_turn and menu.can_pass:
                    self._ends_turn_at = -1 if move.act == dialogue.decline().act else position + 1
                    if news := menu.passed_on(move, draft.stays_passed):
                        room.stay_passed(name, news)
                return move
            self.seek(position)  # reseed, as suggesting may have used `random`
        chosen: Move = self.advisers_choice(dialogue) or dialogue.decline()
        return chosen.model_copy(update={"stand_in": True})
