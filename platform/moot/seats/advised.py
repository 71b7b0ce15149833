"""A strategy whose moves come from outside, with the seat's own strategy as the adviser."""

from typing import Any, ClassVar

from moot_agents import Strategy
from moot_agents.runners import Awaiter
from moot_agents.strategy import AnyDialogue, StrategyClass
from moot_protocols import Move


class Advised(Strategy[Any, Any]):
    """Overrides only `choose`. The adviser hears every move, and revises beliefs as in a run."""

    stepwise = True
    has_adviser: ClassVar[bool] = False

    @classmethod
    def advised_by(cls, adviser: StrategyClass) -> StrategyClass:
        given = {**adviser._given, **cls._given}
        members = {"has_adviser": True, "_given": given, "__module__": cls.__module__}
        return type(cls.__name__, (cls, adviser), members)

    def advice(self, dialogue: AnyDialogue) -> Move | None:
        """What the adviser would play, if it has no suggestions or must first read its feed."""
        if not getattr(self, "feed", None) and any(self.suggest(dialogue)):
            return None
        return self.advisers_choice(dialogue)

    def advisers_choice(self, dialogue: AnyDialogue) -> Move | None:
        move: Move | None = Awaiter()(super().choose(dialogue))
        return move
