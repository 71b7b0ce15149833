"""A strategy whose moves come from outside, with the seat's own strategy as the adviser."""

from collections.abc import Awaitable
from functools import cached_property
from typing import Any, ClassVar

from moot.seats.trial import SpareCopy
from moot_agents import Strategy
from moot_agents.running.runners import Awaiter
from moot_agents.strategy import AnyDialogue, StrategyClass
from moot_protocols import Move


class Advised(Strategy[Any, Any]):
    """The base for a person's or a model's seat. A subclass overrides only `choose`, so the
    adviser hears every move and revises its beliefs as in a run."""

    stepwise = True
    has_adviser: ClassVar[bool] = False

    @classmethod
    def advised_by(cls, adviser: StrategyClass) -> StrategyClass:
        """A class that chooses as this one does, and inherits all else from `adviser`."""
        given = {**adviser._given, **cls._given}
        members = {"has_adviser": True, "_given": given, "__module__": cls.__module__}
        return type(cls.__name__, (cls, adviser), members)

    @cached_property
    def spare_copy(self) -> SpareCopy:
        return SpareCopy()

    def hear(self, move: Move, dialogue: AnyDialogue) -> Awaitable[None] | None:
        if move.by == self.name and not move.stand_in:
            self.keep_to(move, dialogue)
        return super().hear(move, dialogue)

    def advice(self, dialogue: AnyDialogue) -> Move | None:
        """The adviser's own choice; None if its suggestions will do.

        An adviser with a feed always chooses, since that is when it reads the feed.
        """
        if not getattr(self, "feed", None) and any(self.suggest(dialogue)):
            return None
        return self.advisers_choice(dialogue)

    def advisers_choice(self, dialogue: AnyDialogue) -> Move | None:
        move: Move | None = Awaiter()(super().choose(dialogue))
        return move
