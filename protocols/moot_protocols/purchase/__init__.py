"""Purchase: buyers, sellers and advisers come and go, and some speak in private."""

from moot_protocols.purchase.dialogue import Dialogue
from moot_protocols.purchase.goods import Condition, Option
from moot_protocols.purchase.moves import Deal, Move
from moot_protocols.purchase.rules import PROTOCOL
from moot_protocols.purchase.terms import Settings, Terms

__all__ = ["PROTOCOL", "Condition", "Deal", "Dialogue", "Move", "Option", "Settings", "Terms"]
