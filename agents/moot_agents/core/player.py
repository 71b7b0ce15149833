"""One agent in one dialogue. Accepted moves go in; calls to its strategy and its moves come out.

It holds back secrets and illegal moves, and catches exceptions. A runner makes and times the calls.
"""

import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from inspect import iscoroutinefunction
from typing import Any, Literal, NamedTuple

from moot_agents.errors import BadFile
from moot_agents.hearsay.memory import Memory, update
from moot_agents.storage.inputs import InputLog
from moot_agents.strategy import Brief, Note, Strategy, StrategyClass, held_back
from moot_protocols import HIDDEN, Dialogue, Move, Protocol, Terms
from moot_protocols.limits import MAX_MOVE_BYTES

_TASKS = {"setup": "set itself up", "hear": "hear a move", "account": "give its account"}


class Seat(NamedTuple):
    """What one agent brings to one dialogue."""

    name: str
    protocol: Protocol
    terms: Terms
    brief: Brief
    strategy: StrategyClass
    seed: int = 0
    memory: Memory | None = None
    """As it was at the start. With none, the agent recalls nothing and keeps nothing."""


@dataclass(slots=True)
class Call:
    """One call to a strategy. If it `starts_clock`, it gets a whole turn deadline of its own."""

    kind: Literal["setup", "hear", "choose", "account"]
    function: Callable[..., Any]
    arguments: tuple[Any, ...] = ()
    starts_clock: bool = True

    @property
    def is_async(self) -> bool:
        return iscoroutinefunction(self.function)


class StrategyFault(Exception):
    """A strategy chose something that cannot be played."""


class Player:
    """Decides which call a strategy gets next, and turns the results into moves.

    One deadline covers a turn's choices and hearing them; hearing any other move gets its own.
    The strategy has its own copy of the dialogue, and hears its own moves before the referee has
    them. So if the referee's log goes another way, a new strategy is made and hears that log.
    """

    def __init__(
        self, seat: Seat, inputs: InputLog | None = None, shared: Dialogue[Any, Any] | None = None
    ) -> None:
        """A strategy that never changes a dialogue may read a `shared` one instead of a copy. The
        caller then adds each move to that, and has it heard before it adds the next."""
        self.seat, self._name = seat, seat.name
        self._inputs = inputs or InputLog()
        self.log: list[Move] = []
        """The accepted moves, as far as this agent may see them."""
        self.said: list[Move] = []
        """The agent's moves after those, which the referee has yet to accept."""
        self.is_forfeiting = False
        """Whether the last of them stands in for a move that the strategy failed to make."""
        self.may_speak = False
        self.is_always_stepwise = seat.strategy.stepwise or shared is not None
        self._was_refused = self._is_late = self._is_broken = False
        self._failure: tuple[int, bool] = (-1, False)
        """The position at which `hear` last failed, and whether that was by being late."""
        self._heard_late: set[int] = set()
        """The moves that a new strategy is not given, since one was stuck on them."""
        self._notes: list[Note] = []
        self._noted = -1
        self._listens, self._owes_account, self._has_stock = False, True, False
        self._start_over(shared)

    def _start_over(self, shared: Dialogue[Any, Any] | None = None) -> None:
        self.strategy: Strategy[Any, Any] | None = None
        self.dialogue = shared or self.seat.protocol.open(self.seat.terms)
        self._has_copy = shared is None
        self.heard = 0
        self._length = self._last_own_move = 0
        self._call: Call | None = None
        self._is_on_clock = False

    # Events

    def accept(self, moves: Sequence[Move], is_forfeit: bool = False) -> None:
        """The referee has accepted these moves, which are all by one agent."""
        if self.said and self.said[: len(moves)] == list(moves):
            del self.said[: len(moves)]
            self.is_forfeiting &= bool(self.said)
        elif self.said or (self._call and self._call.kind == "choose"):
            self._take_back()
        self.log += moves
        if is_forfeit or moves[-1].by != self._name:
            self._was_refused = self._is_late = self._is_on_clock = False
        if is_forfeit and moves[-1].by == self._name:
            self._inputs.forfeits.append(len(self.log))

    def refuse(self) -> None:
        """The referee has refused what was said. For the rest of the turn, moves go one by one."""
        if len(self.said) == 1:  # of several, any may be the one at fault
            self._inputs.refused.add((len(self.log), self.said[0].to_json()))
        self._take_back()
        self._was_refused = True

    def _take_back(self) -> None:
        self.said, self.is_forfeiting = [], False
        self._notes = [note for note in self._notes if note.after <= len(self.log)]
        self._noted = min(self._noted, len(self.log))
        self._start_over()

    # Effects

    @property
    def is_stepwise(self) -> bool:
        return self._was_refused or self.is_always_stepwise

    @property
    def is_ready(self) -> bool:
        """Whether what has been said should go to the referee now."""
        if not self.said or self.is_stepwise or self.is_forfeiting or self._is_late:
            return bool(self.said)
        return self.dialogue.turn != self._name

    @property
    def is_out(self) -> bool:
        """Whether the agent is too late for its turn, and only the referee can end that."""
        position, was_late = self._failure
        return self._is_late or (was_late and self._last_own_move <= position)

    @property
    def progress(self) -> int:
        """How many moves the strategy has heard; -1 while it is being set up."""
        return self.heard if self.strategy else -1

    def take_notes(self) -> list[Note]:
        """The private notes since the last call, less any on moves that are not accepted yet."""
        notes, length = self._notes, len(self.log)
        if not notes:
            return []
        self._notes = [note for note in notes if note.after > length]
        if not self._notes:
            return notes
        return [note for note in notes if note.after <= length]

    def remember(self, dialogue: str = "") -> list[Note]:
        """Write what the agent has learnt to its memory, and return any fault. A strategy that
        failed to hear a move writes nothing, as that move may have withdrawn something."""
        if not (self.seat.memory and (file := self.seat.brief.memory_file)):
            return []
        cause = "it did not follow the whole dialogue"
        if self.strategy and self._has_stock:
            try:
                update(file, self._name, partial(self.strategy.hearsay.added_to, dialogue=dialogue))
                return []
            except BadFile as error:
                cause = str(error)
        return [Note(self._name, self._length, "fault", f"left its memory as it was: {cause}")]

    def next_call(self) -> Call | None:
        """What to ask the strategy now, if anything. Report how it went before asking again."""
        self._call = None
        while not (self._call or (self.said and self.is_ready)):
            if self.strategy is None and not self._is_broken:
                self._call = Call("setup", self._new_strategy)
            elif self.heard < self._length:
                self._call = self._hearing()
            elif self._length < len(self.log):
                self._add(self.log[self._length])
            elif self._owes_account and self.strategy and not (self.said or self.dialogue.turn):
                self._owes_account = False
                self._call = Call("account", _account, (self.strategy, self.dialogue))
            elif not (self.may_speak and self.dialogue.turn == self._name) or self.is_out:
                break
            else:
                self._call = self._choosing()
        return self._call

    def _new_strategy(self) -> Strategy[Any, Any]:
        name, _, terms, brief, kind, seed, memory = self.seat
        return kind.seated(self._inputs, name, terms, brief, seed, memory)

    def _hearing(self) -> Call | None:
        strategy, move = self.strategy, self.dialogue.moves[-1]
        if self._is_on_clock and not move.by == self._name == self.dialogue.turn:
            self._is_on_clock = False
        if self._length in self._heard_late:
            self._failure = self._length, True
        elif strategy and self._listens:
            strategy.seek(self._length)
            arguments = move, self.dialogue
            return Call("hear", strategy.hear, arguments, not self._is_on_clock)
        self.heard = self._length
        return None

    def _choosing(self) -> Call | None:
        if not self.strategy or self._last_own_move <= self._failure[0]:
            self._forfeit()
        elif (text := self._inputs.take_choice(self._length)) is not None:
            self._say(self.seat.protocol.move.model_validate_json(text))
        else:
            self.strategy.seek(self._length)
            choose, starts, self._is_on_clock = self.strategy.choose, not self._is_on_clock, True
            return Call("choose", choose, (self.dialogue,), starts)
        return None

    # How a call went

    def is_current(self, call: Call) -> bool:
        """False once the strategy that was called has been replaced."""
        return call is self._call

    def returned(self, call: Call, result: Any) -> None:
        if call.kind == "hear":
            return self._finish(call)
        if call.kind == "setup":
            self.strategy = result
            self._listens = getattr(result.hear, "__func__", None) is not Strategy.hear
            if (
                getattr(result.account, "__func__", None) is Strategy.account
                and not self.seat.memory
            ):
                self._owes_account = False
            return self._finish(call)
        if call.kind == "account":
            self._notes += (Note(self._name, self._length, "account", text) for text in result)
            self._has_stock = self._failure[0] < 0
            return self._finish(call)
        try:
            move = self._vetted(result)
        except Exception as error:
            return self.raised(call, error)
        self._finish(call)
        if self._inputs.path:
            self._inputs.keep_choice(self._length, move.to_json())
        return self._say(move)

    def raised(self, call: Call, error: BaseException) -> None:
        text = str(error)
        if not isinstance(error, StrategyFault):
            frame = traceback.extract_tb(error.__traceback__)[-1]
            text = f"raised {type(error).__name__}: {text} ({frame.filename}:{frame.lineno})"
        self._finish(call, f"failed: its strategy {text}")
        if call.kind == "choose":
            self._forfeit()
        elif call.kind == "hear":
            self._failure = self._length, False
        elif call.kind == "setup":
            self._is_broken = True

    def overran(self, call: Call) -> None:
        """A thread cannot be interrupted, so start a new strategy and ignore the old one."""
        if call.kind == "choose" or not call.starts_clock:
            self._is_late = True
        else:
            task = _TASKS[call.kind]
            self._note_fault(f"failed: its strategy took longer than the turn deadline to {task}")
            self._is_broken |= call.kind == "setup"
            if call.kind == "hear":
                self._heard_late.add(self._length)
                self._failure = self._length, True
        self._start_over()

    def _finish(self, call: Call, fault: str = "") -> None:
        length, notes = self._length, self.strategy.notes if self.strategy else []
        # A new strategy hears the log again, and repeats the notes of the one that it replaced.
        if length > self._noted or call.kind in ("choose", "account"):
            self._noted = length
            self._notes += notes
            if fault:
                self._note_fault(fault)
        notes.clear()
        self._call, self.heard = None, length
        self._undo_looking_ahead()

    def _note_fault(self, text: str) -> None:
        self._notes.append(Note(self._name, self._length, "fault", text))

    def _undo_looking_ahead(self) -> None:
        if len(self.dialogue.moves) != self._length:
            self.dialogue = self._replayed(self._length)

    # Moves

    def _vetted(self, move: object) -> Move:
        assert self.strategy
        self._undo_looking_ahead()
        dialogue = self.dialogue
        if move is None:
            return dialogue.decline()  # type: ignore[no-any-return]
        if not isinstance(move, Move):
            raise StrategyFault(f"returned a {type(move).__name__}, not a move or None")
        if refusal := dialogue.refusal(move):
            raise StrategyFault(f"chose ({move}), but {refusal}")
        # A strategy's brief gains what it learns, but it cannot drop secrets.
        own, given = self.strategy.brief, self.seat.brief
        brief = own if own.secret == given.secret else given
        if secret := held_back(move, dialogue, self.strategy, brief):
            self.strategy.think(f"holds back its {move.act}, which would mention {secret}")
            return dialogue.forfeit()  # type: ignore[no-any-return]  # silence would be consent
        if len(move.to_json().encode()) > MAX_MOVE_BYTES:
            raise StrategyFault(
                f'broke the rule "size": a move has at most {MAX_MOVE_BYTES:,} bytes'
            )
        return move

    def _forfeit(self) -> None:
        self.is_forfeiting = True
        self._say(self.dialogue.forfeit())

    def _say(self, move: Move) -> None:
        self.said.append(move)
        if self._has_copy:
            self._add(move)

    def _add(self, move: Move) -> None:
        self._length += 1
        if move.by == self._name:
            self._last_own_move = self._length
        try:
            if self._has_copy:
                self.dialogue.add(move)
        except Exception as error:
            self.dialogue = self._replayed(self._length, checked=True)
            self._note_fault(f"failed: its strategy damaged its copy of the dialogue ({error!r})")
            self._failure = self._length, False

    def _replayed(self, length: int, checked: bool = False) -> Dialogue[Any, Any]:
        """A fresh copy. If `checked`, raises `IllegalMove` if the referee accepted a bad move."""
        dialogue = self.seat.protocol.open(self.seat.terms)
        for id, move in enumerate([*self.log, *self.said][:length], 1):
            is_checked = checked and id <= len(self.log) and move.act != HIDDEN
            (dialogue.play if is_checked else dialogue.add)(move)
        return dialogue


def _account(strategy: Strategy[Any, Any], dialogue: Dialogue[Any, Any]) -> list[str]:
    """Runs a generator to its end inside the call, so that the deadline covers it."""
    strategy.take_stock(dialogue)
    sentences = strategy.account(dialogue)
    if isinstance(sentences, str):
        return [sentences]
    return [text if isinstance(text, str) else str(text) for text in sentences]
