"""Structured argumentation after Modgil and Prakken's ASPIC+."""

from moot_protocols.logic.arguments import Argument, Attack, BadArgument, assemble
from moot_protocols.logic.fields import (
    AtomField,
    FormulaField,
    Formulas,
    LiteralField,
    RuleNames,
)
from moot_protocols.logic.formulas import Formula, Instance, Literal, Rule, atom_of, negate
from moot_protocols.logic.framework import Status
from moot_protocols.logic.grounding import GroundingError
from moot_protocols.logic.ordering import Ordering, defeats
from moot_protocols.logic.parser import FormulaError, mentions, parse
from moot_protocols.logic.theory import Theory
from moot_protocols.tables.spreadsheet import read_csv
from moot_protocols.tables.table import Table, TableError

__all__ = [
    "Argument",
    "AtomField",
    "Attack",
    "BadArgument",
    "Formula",
    "FormulaError",
    "FormulaField",
    "Formulas",
    "GroundingError",
    "Instance",
    "Literal",
    "LiteralField",
    "Ordering",
    "Rule",
    "RuleNames",
    "Status",
    "Table",
    "TableError",
    "Theory",
    "assemble",
    "atom_of",
    "defeats",
    "mentions",
    "negate",
    "parse",
    "read_csv",
]
