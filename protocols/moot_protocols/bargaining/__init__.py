"""Bargaining: two or more parties settle several issues by offers and arguments."""

from moot_protocols.bargaining.dialogue import Dialogue
from moot_protocols.bargaining.moves import Move
from moot_protocols.bargaining.ranges import Range
from moot_protocols.bargaining.rules import PROTOCOL
from moot_protocols.bargaining.stores import Commitment, Offer
from moot_protocols.bargaining.terms import Settings, Terms

__all__ = ["PROTOCOL", "Commitment", "Dialogue", "Move", "Offer", "Range", "Settings", "Terms"]
