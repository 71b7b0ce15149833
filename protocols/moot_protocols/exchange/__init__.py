"""Exchange: two agents trade objects and plans, with reasons and critiques."""

from moot_protocols.exchange.dialogue import Dialogue, Statements
from moot_protocols.exchange.moves import Critique, Move
from moot_protocols.exchange.resources import Goal, Plan, Resource, reaches
from moot_protocols.exchange.rules import PROTOCOL
from moot_protocols.exchange.terms import Terms

__all__ = [
    "PROTOCOL",
    "Critique",
    "Dialogue",
    "Goal",
    "Move",
    "Plan",
    "Resource",
    "Statements",
    "Terms",
    "reaches",
]
