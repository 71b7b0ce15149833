"""Deliberation: agents argue over proposals for action, and one proposal is chosen."""

from moot_protocols.deliberation import outcome_rules  # noqa: F401 (it registers them)
from moot_protocols.deliberation.dialogue import Dialogue, OptionStatus
from moot_protocols.deliberation.moves import Move, do
from moot_protocols.deliberation.outcome import outcome_rule
from moot_protocols.deliberation.rules import PROTOCOL
from moot_protocols.deliberation.terms import Settings, Terms
from moot_protocols.deliberation.tree import Node

__all__ = [
    "PROTOCOL",
    "Dialogue",
    "Move",
    "Node",
    "OptionStatus",
    "Settings",
    "Terms",
    "do",
    "outcome_rule",
]
