"""Planning: two agents talk, at a price for each act, and then carry out a joint plan."""

from moot_protocols.planning.dialogue import Dialogue
from moot_protocols.planning.game import Game, Position
from moot_protocols.planning.moves import Move
from moot_protocols.planning.plan_rules import PlanRule
from moot_protocols.planning.repertoire import NEGOTIATION
from moot_protocols.planning.rules import PROTOCOL
from moot_protocols.planning.settings import Settings
from moot_protocols.planning.steps import Step
from moot_protocols.planning.terms import Terms

__all__ = [
    "NEGOTIATION",
    "PROTOCOL",
    "Dialogue",
    "Game",
    "Move",
    "PlanRule",
    "Position",
    "Settings",
    "Step",
    "Terms",
]
