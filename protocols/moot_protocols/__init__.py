"""The rules of each dialogue game, and the means to declare a new one.

Nothing here does I/O or knows an agent's private beliefs.
"""

from moot_protocols.declaration import Act, ProtocolRule, rule
from moot_protocols.dialogue import Dialogue, Protocol
from moot_protocols.field_kinds import FieldKind
from moot_protocols.model import Many, Model, Name
from moot_protocols.moves import HIDDEN, IllegalMove, Move, Opening, Refusal
from moot_protocols.sentences import Sentence
from moot_protocols.terms import Settings, Terms, TwoPartyTerms
from moot_protocols.trail import Trail
from moot_protocols.view import Branch, Chart, Panel, Table, Tree, View

__all__ = [
    "HIDDEN",
    "Act",
    "Branch",
    "Chart",
    "Dialogue",
    "FieldKind",
    "IllegalMove",
    "Many",
    "Model",
    "Move",
    "Name",
    "Opening",
    "Panel",
    "Protocol",
    "ProtocolRule",
    "Refusal",
    "Sentence",
    "Settings",
    "Table",
    "Terms",
    "Trail",
    "Tree",
    "TwoPartyTerms",
    "View",
    "rule",
]
