"""Reads a formula into its canonical form.

formula := literal | literal ("&" literal)* ("=>" | "->") literal
literal := "~"* (term | "(" formula ")")
term    := name | name "(" term ("," term)* ")"
"""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

from moot_protocols.logic.formulas import Formula, Literal, Rule, atom_of, negate

MAX_LENGTH = 10_000
MAX_NESTING = 32

_SYMBOLS = str.maketrans({"¬": "~", "∧": "&", "⇒": "=>", "→": "->"})
_LETTERS = r"(?:\w|[^\x00-\x7f\s])+"  # wider than \w, which leaves out combining marks
_TOKEN = re.compile(rf"{_LETTERS}(?:[-.]{_LETTERS})*|[-=<>]+|&+|\S")
_HINTS = {
    ",": 'join conditions with "&", and give each formula its own line or list item',
    "&&": 'join conditions with "&"',
    "and": 'join conditions with "&"',
    "!": 'negate with "~"',
    "-": 'negate with "~"; a block of text needs no "-" before a line',
    "|": "there is no disjunction: write one rule for each case",
    "or": "there is no disjunction: write one rule for each case",
    ":": 'a name goes before a whole rule, as in "r1: a => b"',
}


class FormulaError(ValueError):
    """Text that is not a formula."""


def is_name(token: str) -> bool:
    letters = token.replace("-", "").replace(".", "").replace("\u200c", "")
    return bool(letters) and f"_{letters}".isidentifier()


class _Parser:
    def __init__(self, text: str, resolve: Callable[[str], str] | None = None) -> None:
        if len(text) > MAX_LENGTH:
            raise FormulaError(f"a formula has at most {MAX_LENGTH:,} characters")
        self.text = " ".join(text.split())
        self.resolve = resolve
        self.mentioned: set[str] = set()
        if not text.isascii():
            text = unicodedata.normalize("NFC", text).translate(_SYMBOLS)
        self.tokens = ["", *reversed(_TOKEN.findall(text))]

    def whole(self) -> Formula:
        formula = self.formula(0)
        if self.tokens[-1]:
            raise self.error("the end of the formula" if isinstance(formula, Rule) else "an arrow")
        if len(formula) > MAX_LENGTH:
            raise FormulaError(f"written out in full, a formula exceeds {MAX_LENGTH:,} characters")
        return formula

    def formula(self, depth: int) -> Formula:
        conditions = [self.literal(depth)]
        while self.take("&"):
            conditions.append(self.literal(depth))
        if self.tokens[-1] in ("=>", "->"):
            strict = self.tokens.pop() == "->"
            rule = Rule(conditions, self.literal(depth), strict)
            self.mentioned.add(rule.atom)
            return rule
        if len(conditions) > 1:
            raise self.error("an arrow and a conclusion")
        return conditions[0]

    def literal(self, depth: int) -> Literal:
        negated = False
        while self.take("~"):
            negated = not negated
        if self.take("("):
            inner = self.formula(self.deeper(depth))
            self.close()
            literal = inner.atom if isinstance(inner, Rule) else inner
        else:
            literal = self.term(depth)
            if self.resolve:
                literal = self.resolve(literal)
        return negate(literal) if negated else literal

    def term(self, depth: int) -> str:
        if not is_name(self.tokens[-1]):
            raise self.error("a name")
        term = self.tokens.pop()
        self.mentioned.add(term)
        if self.take("("):
            arguments = [self.term(self.deeper(depth))]
            while self.take(","):
                arguments.append(self.term(depth + 1))
            self.close()
            term = f"{term}({', '.join(arguments)})"
            self.mentioned.add(term)
        return term

    def take(self, token: str) -> bool:
        return self.tokens[-1] == token and bool(self.tokens.pop())

    def close(self) -> None:
        if not self.take(")"):
            raise self.error('")"', "in a [...] list, put quotes round a formula that has a comma")

    def deeper(self, depth: int) -> int:
        if depth >= MAX_NESTING:
            raise FormulaError(f"brackets nest at most {MAX_NESTING} deep")
        return depth + 1

    def error(self, expected: str, hint_at_end: str = "") -> FormulaError:
        found = self.tokens[-1]
        if not found:
            hint = hint_at_end
        elif found in _HINTS:
            hint = _HINTS[found]
        elif found in ("=>", "->"):
            hint = "a rule has at least one condition, one arrow and one conclusion"
        elif found[0] in "-=<>⟹⟶⇨➔–—":
            hint = 'the arrows are "=>" (defeasible) and "->" (strict)'
        elif is_name(found):
            hint = 'a name has no spaces, "~" negates, and each formula has its own line'
        else:
            hint = ""
        seen = f'found "{found}"' if found else "it ends"
        message = f'in "{self.text[:200]}", expected {expected} but {seen}'
        return FormulaError(f"{message}: {hint}" if hint else message)


@lru_cache(maxsize=1 << 14)
def parse(text: str) -> Formula:
    """The canonical form of a literal or rule; raises `FormulaError`."""
    return _Parser(text).whole()


def parse_with_names(text: str, resolve: Callable[[str], str]) -> Formula:
    """As `parse`, with each atom replaced by what `resolve` makes of it."""
    formula = _Parser(text, resolve).whole()
    return parse(str(formula))  # names can nest deeper than the text that uses them


@lru_cache(maxsize=1 << 14)
def mentions(formula: Formula) -> frozenset[str]:
    """Every atom in a formula, with every predicate and argument inside those atoms."""
    literals = (*formula.conditions, formula.conclusion) if isinstance(formula, Rule) else [formula]
    atoms = [literal.removeprefix("~") for literal in literals]
    if all(atom.isascii() and atom.isidentifier() for atom in atoms):  # nothing inside to find
        return frozenset((atom_of(formula), *atoms))
    parser = _Parser(formula)
    whole = atom_of(parser.whole())
    return frozenset((whole, *parser.mentioned))
