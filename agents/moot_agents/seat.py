"""A seat holds one strategy and answers for it: no secret, illegal move or exception gets out."""

import inspect
import traceback
import weakref
from collections.abc import Awaitable, Callable
from contextlib import closing
from functools import cached_property
from threading import Thread
from typing import TYPE_CHECKING, Any

from moot_agents.strategy import Brief, Note, Strategy
from moot_protocols import Dialogue, Move, Terms
from moot_protocols.limits import MAX_MOVE_BYTES

if TYPE_CHECKING:
    import asyncio

AnyDialogue = Dialogue[Any, Any]
StrategyClass = type[Strategy[Any, Any]]


class StrategyFault(Exception):
    """A strategy chose something that cannot be played."""


class Seat:
    def __init__(
        self, name: str, terms: Terms, brief: Brief, strategy: StrategyClass, seed: int = 0
    ) -> None:
        self.name = name
        self._notes: list[Note] = []
        self._settle = Awaiter()
        self.strategy: Strategy[Any, Any] | None = None
        self._failed = False
        try:
            self.strategy = strategy(name, terms, brief, seed)
        except (Exception, SystemExit) as error:
            self._fail(0, error)

    def hear(self, dialogue: AnyDialogue) -> None:
        """Pass on the dialogue's latest move. A failure here costs the agent its next turn."""
        if self.strategy:
            self._call(dialogue, self.strategy.hear, dialogue.moves[-1], dialogue)

    def choose(self, dialogue: AnyDialogue) -> Move | None:
        """A legal move that keeps the secrets; None if the strategy failed and must forfeit."""
        move = None
        if self.strategy and not self._failed:
            move = self._call(dialogue, self._vetted_choice, self.strategy, dialogue)
        self._failed = False
        return move

    def take_notes(self) -> list[Note]:
        """The private notes made since the last call."""
        notes, self._notes = self._notes, []
        if self.strategy and self.strategy.notes:
            notes, self.strategy.notes = self.strategy.notes + notes, []
        return notes

    def _vetted_choice(self, strategy: Strategy[Any, Any], dialogue: AnyDialogue) -> Move:
        moves, length = dialogue.moves, len(dialogue.moves)
        move = self._settle(strategy.choose(dialogue))
        dialogue.restore(moves, length)
        if move is None:
            return dialogue.decline()  # type: ignore[no-any-return]
        if not isinstance(move, Move):
            raise StrategyFault(f"returned a {type(move).__name__}, not a move or None")
        if refusal := dialogue.refusal(move):
            raise StrategyFault(f"chose ({move}), but {refusal}")
        if not strategy.may_say(move, dialogue):
            strategy.think(f"holds back its {move.act}, which would mention a secret")
            return dialogue.decline()  # type: ignore[no-any-return]
        if len(move.to_json().encode()) > MAX_MOVE_BYTES:
            raise StrategyFault(
                f'broke the rule "size": a move has at most {MAX_MOVE_BYTES:,} bytes'
            )
        return move

    def _call(self, dialogue: AnyDialogue, method: Callable[..., Any], *arguments: object) -> Any:
        assert self.strategy
        moves, length = dialogue.moves, len(dialogue.moves)
        self.strategy.seek(length)
        try:
            return self._settle(method(*arguments))
        except (Exception, SystemExit) as error:
            self._fail(length, error)
            return None
        finally:
            dialogue.restore(moves, length)  # a strategy that looked ahead in the dialogue itself

    def _fail(self, position: int, error: BaseException) -> None:
        self._failed = True
        text = str(error)
        if not isinstance(error, StrategyFault):
            frame = traceback.extract_tb(error.__traceback__)[-1]
            text = f"raised {type(error).__name__}: {text} ({frame.filename}:{frame.lineno})"
        self._notes.append(Note(self.name, position, "fault", f"failed: its strategy {text}"))


class Awaiter:
    """Gives the value of a call to a strategy, which may have been `async`.

    Each has a loop of its own: the caller's may be a notebook's or the one that serves XMPP, and
    on a shared one a strategy that blocks would make the others late.
    """

    def __call__(self, result: Any) -> Any:
        if result is None or isinstance(result, Move) or not inspect.isawaitable(result):
            return result
        import asyncio

        future = asyncio.run_coroutine_threadsafe(_awaited(result), self._loop)
        try:
            return future.result()
        finally:
            future.cancel()

    @cached_property
    def _loop(self) -> "asyncio.AbstractEventLoop":
        import asyncio

        loop = asyncio.new_event_loop()
        Thread(target=_serve, args=(loop,), name="moot-strategy", daemon=True).start()
        weakref.finalize(self, loop.call_soon_threadsafe, loop.stop)
        return loop


async def _awaited(awaitable: Awaitable[Any]) -> Any:
    return await awaitable


def _serve(loop: "asyncio.AbstractEventLoop") -> None:
    with closing(loop):
        loop.run_forever()
