"""Formulas as fields of a model, in every form that a file may give them."""

import re
import unicodedata
from collections.abc import Callable, Hashable, Iterator
from functools import partial
from typing import Annotated, NamedTuple

from pydantic import (
    AfterValidator,
    BeforeValidator,
    PlainSerializer,
    PlainValidator,
    ValidationInfo,
)

from moot_protocols.logic.expressions import read_expression
from moot_protocols.logic.formulas import Formula, Literal, Rule, variables_in
from moot_protocols.logic.knowledge import pattern_of
from moot_protocols.logic.parser import (
    MAX_NESTING,
    FormulaError,
    mentions,
    parse,
    parse_with_names,
)
from moot_protocols.logic.trees import is_arithmetic
from moot_protocols.model import Misplaced, as_text
from moot_protocols.tables.table import Table
from moot_protocols.times import TIME
from moot_protocols.values import QUOTED, is_name

_NAMED = re.compile(rf"\s*+(?!{TIME})([^\s:]+)\s*:(.*)", re.DOTALL)
_BEFORE_COMMENT = re.compile(rf"(?:{QUOTED}|“[^”]*”|[^#])*")


Section = tuple[str | int, ...]
"""The path to a part of a file that is validated as one, such as an agent's brief."""


class Borrowing(NamedTuple):
    """The first use of a rule's name in a section that does not define it."""

    section: Section
    name: str
    text: str
    """The formula that uses the name, as it was written."""
    atom: Literal
    """What the name stands for, with every name inside it written out."""
    defined_in: tuple[Section, ...]


class RuleNames:
    """The names that one file gives to rules; pass it as pydantic's validation context.

    A name may be used above its definition, so a file that has names is validated twice: once
    to collect them and, after `settle`, once to replace them.
    """

    def __init__(self) -> None:
        self.section: Section = ()
        """Set this before each part of the file is validated."""
        self._defined_in: dict[str, dict[Section, None]] = {}
        self._borrowed: dict[tuple[Section, str], str] = {}
        self._rules: dict[str, Rule] = {}
        self._atoms: dict[str, Literal] = {}
        self._open: list[str] = []
        self._settled = False

    def settle(self) -> bool:
        """End the collecting, and say whether there is any name to replace."""
        self._settled = True
        return bool(self._rules)

    def define(self, name: str, formula: Formula) -> None:
        if not isinstance(formula, Rule):
            raise FormulaError(f'"{name}" names {formula}, but only a rule can have a name')
        if self._rules.setdefault(name, formula).atom != formula.atom:
            raise FormulaError(f'"{name}" already names another rule, {self._rules[name]}')
        self._defined_in.setdefault(name, {})[self.section] = None

    def expand(self, formula: Formula, text: str) -> Formula:
        """The formula with its names written out. `text` is how the file gives it."""
        return self._replace(formula, partial(self._use, text))

    def borrowings(self) -> Iterator[Borrowing]:
        """Where expanding has copied a rule from one section into another."""
        for (section, name), text in self._borrowed.items():
            yield Borrowing(section, name, text, self._atoms[name], tuple(self._defined_in[name]))

    def _use(self, text: str, name: str) -> Literal:
        atom = self._atom(name)
        if name in self._rules and self.section not in self._defined_in[name]:
            self._borrowed.setdefault((self.section, name), text)
        return atom

    def _replace(self, formula: Formula, resolve: Callable[[str], Literal]) -> Formula:
        if not self._settled or self._rules.keys().isdisjoint(mentions(formula)):
            return formula
        return parse_with_names(formula, resolve)

    def _atom(self, name: str) -> Literal:
        if name in self._rules and name not in self._atoms:
            if name in self._open or len(self._open) > MAX_NESTING:
                raise FormulaError(f'the rule "{name}" refers to itself, or names nest too deep')
            self._open.append(name)
            try:
                rule = self._replace(self._rules[name], self._atom)
            finally:
                self._open.pop()
            assert isinstance(rule, Rule)
            self._atoms[name] = rule.atom
        return self._atoms.get(name, name)


class Reading(RuleNames):
    """What the fields of one file share while it is validated."""

    def __init__(self, folder: str = "", is_record: bool = False) -> None:
        super().__init__()
        self.folder = folder
        """The folder against which paths in the file are resolved."""
        self.is_record = is_record
        self.tables: dict[Hashable, Table] = {}
        """The tables read so far, so that each is read once."""


def is_recorded(info: ValidationInfo) -> bool:
    """Whether a value is from the wire or a record, and so must stay as it was signed."""
    return info.mode == "json" or (isinstance(info.context, Reading) and info.context.is_record)


def read_formula(value: object, info: ValidationInfo) -> Formula:
    formula = read_pattern(value, info)
    if "?" in formula and not isinstance(formula, Rule) and (names := variables_in(formula)):
        raise FormulaError(f'in "{formula}", {names[0]} is unbound: only a rule can bind it')
    return formula


def read_pattern(value: object, info: ValidationInfo) -> Formula:
    """A formula, perhaps named, or a literal with variables.

    YAML reads an unquoted `name: a => c` as a mapping.
    """
    if isinstance(value, dict) and len(value) == 1:
        value = "{}: {}".format(*next(iter(value.items())))
    text = as_text(value)
    if not isinstance(text, str):
        raise FormulaError("expected a formula, such as `a` or `a & b => c`")
    names = info.context if isinstance(info.context, RuleNames) else None
    if ":" in text and (named := _NAMED.match(text)) and is_name(named[1]):
        formula = parse(text := named[2])
        (names or RuleNames()).define(unicodedata.normalize("NFC", named[1]), formula)
    else:
        formula = parse(text, True) if is_recorded(info) else parse(text)
    return names.expand(formula, text) if names else formula


def read_literal(value: object, info: ValidationInfo) -> Literal:
    return _literal(read_formula(value, info))


def read_question(value: object, info: ValidationInfo) -> Literal:
    """A literal that may have variables."""
    literal = _literal(read_pattern(value, info))
    if "?" in literal and any(map(is_arithmetic, pattern_of(literal).arguments)):
        raise FormulaError(f'"{literal}" cannot be matched, since it has arithmetic')
    return literal


def _literal(formula: Formula) -> Literal:
    if isinstance(formula, Rule):
        raise FormulaError(f"expected a literal, not the rule {formula}")
    return formula


def read_atom(value: object, info: ValidationInfo) -> Literal:
    literal = read_literal(value, info)
    if literal[0] in "~(":
        raise FormulaError(f"expected a plain name, not {literal}")
    return literal


def without_comment(line: str) -> str:
    found = _BEFORE_COMMENT.match(line) if "#" in line else None
    return (found[0] if found else line).strip()


def _lines(block: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(block.split("\n")):
        if text := without_comment(line):
            yield number, text


def read_formulas(
    value: object,
    info: ValidationInfo,
    read: Callable[[object, ValidationInfo], Formula] = read_formula,
) -> tuple[Formula, ...]:
    """A set of formulas, from a block of text or a list, in the order given."""
    items: Iterator[tuple[int, object]]
    if isinstance(value, str):
        items = _lines(value)
    elif isinstance(value, list | tuple):
        items = enumerate(value)
    elif isinstance(value, set | frozenset):
        items = enumerate(sorted(value))
    else:
        items = enumerate(() if value is None else (value,))
    formulas: dict[Formula, None] = {}
    for index, item in items:
        try:
            formulas[read(item, info)] = None
        except FormulaError as error:
            if isinstance(value, str):
                raise Misplaced(str(error), line=index) from None
            raise Misplaced(str(error), index) from None
    return tuple(formulas)


_TEXT = PlainSerializer(str, return_type=str)

FormulaField = Annotated[Formula, PlainValidator(read_formula, json_schema_input_type=str), _TEXT]
LiteralField = Annotated[Literal, PlainValidator(read_literal, json_schema_input_type=str), _TEXT]
AtomField = Annotated[Literal, PlainValidator(read_atom, json_schema_input_type=str), _TEXT]
QuestionField = Annotated[Literal, PlainValidator(read_question, json_schema_input_type=str), _TEXT]

_SET = str | list[str | dict[str, str]] | None
_LIST = PlainSerializer(lambda formulas: list(map(str, formulas)), return_type=list[str])

Formulas = Annotated[
    tuple[Formula, ...],
    PlainValidator(lambda v, info: read_formulas(v, info), json_schema_input_type=_SET),
    _LIST,
]
PatternsField = Annotated[
    tuple[Formula, ...],
    PlainValidator(
        lambda v, info: read_formulas(v, info, read_pattern), json_schema_input_type=_SET
    ),
    _LIST,
]


def _readable(text: str) -> str:
    read_expression(text)
    return text


ExpressionText = Annotated[
    str, AfterValidator(_readable), BeforeValidator(as_text, json_schema_input_type=str | float)
]
