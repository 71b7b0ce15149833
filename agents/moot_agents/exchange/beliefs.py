"""What an agent believes of the other, and how an utterance changes that (section 5.4)."""

from collections.abc import Iterable
from typing import NamedTuple

from moot_agents.exchange.brief import Brief
from moot_agents.exchange.revision import Base
from moot_protocols.exchange import Goal, Move, Resource


class Change(NamedTuple):
    resources: list[Resource]
    goals: list[Goal]


class Beliefs:
    def __init__(self, brief: Brief) -> None:
        self.has = Base(brief.thinks_other_has)
        self.wants = Base(brief.thinks_other_wants)

    def interpret(self, move: Move, wrong_goals: Iterable[Goal] = ()) -> tuple[Change, Change]:
        """Revise on the other's utterance, and return what was gained and what was lost."""
        has, wants = self.has, self.wants
        lost = Change([], [])
        # One at a time: contraction by {a, b} would keep a, if b was never believed.
        for resource in move.lacked:
            # To ask for a goal says nothing against a plan for it, so only what is held goes.
            if resource in has:
                lost.resources.extend(has.contract([resource]))
        for goal in (*move.disowned, *wrong_goals):
            lost.goals.extend(wants.contract([goal]))
        return Change(has.revise(move.using + move.give), wants.revise(move.goals)), lost
