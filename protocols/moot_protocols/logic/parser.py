"""Reads a formula into its canonical form.

formula    := literal | condition ("&" condition)* ("=>" | "->") literal ("unless" literal)*
condition  := literal | variable | expression comparator expression
literal    := "~"* (term | text | "(" formula ")")
term       := name | name "(" expression ("," expression)* ")"
expression := a term, text, time or variable, or arithmetic on those with + - * / and brackets

An aggregate in a comparison or a conclusion is shorthand for a variable and one more condition.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate, count
from typing import TypeVar

from moot_protocols.logic.aggregates import aggregate_in, as_condition
from moot_protocols.logic.expressions import (
    FUNCTIONS,
    Aggregate,
    Expression,
    ExpressionError,
    constants_in,
    read_expression,
)
from moot_protocols.logic.formulas import (
    VARIABLE,
    Formula,
    Literal,
    Rule,
    atom_of,
    conclusion_of,
    is_rule_atom,
    negate,
    variables_in,
)
from moot_protocols.logic.signs import MAX_LENGTH as MAX_LENGTH
from moot_protocols.logic.signs import MAX_NESTING as MAX_NESTING
from moot_protocols.logic.signs import MAX_OPERATORS, in_ascii_signs, quoted_term
from moot_protocols.logic.trees import (
    NEGATIVE,
    PRECEDENCE,
    Comparison,
    Tree,
    comparison_written,
    ground,
    holds,
    is_arithmetic,
    variables_of,
    written,
)
from moot_protocols.times import TIME, ZONE_ADVICE, Duration
from moot_protocols.values import (
    COMPARATORS,
    NAME,
    QUOTED,
    BadValue,
    described,
    is_name,
    shortest,
    split,
    term_of,
    time_term,
    unquoted,
    value_of,
)

_TOKEN = re.compile(rf"{QUOTED}|{TIME}|{NAME.pattern}|{VARIABLE}|-+>+|<?=+>+|[<>!=]=|=<|<>|&+|\S")
_ARGUMENT = r"[A-Za-z0-9_]++"
_LITERAL = rf"~?[A-Za-z_][A-Za-z0-9_]*+(?:\({_ARGUMENT}(?:, {_ARGUMENT})*+\))?+"
_CANONICAL_LITERAL = re.compile(_LITERAL)
_BODY = rf"{_LITERAL}(?: & {_LITERAL})*+"
_PLAIN_RULE = re.compile(rf"({_BODY}) ([=-])> (?:({_LITERAL})|~\(({_BODY}) => ({_LITERAL})\))")
_HINTS = {
    ",": 'join conditions with "&", and give each formula its own line or list item',
    "&&": 'join conditions with "&"',
    "and": 'join conditions with "&"',
    "!": 'negate with "~"',
    "-": 'negate with "~"; a block of text needs no "-" before a line',
    "|": "there is no disjunction: write one rule for each case",
    "or": "there is no disjunction: write one rule for each case",
    ":": 'a name goes before a whole rule, as in "r1: a => b"',
    '"': "this text has no closing quote",
    "'": "text goes in double quotes",
    "?": "a variable has a name, as in ?x",
    "unless": '"unless" follows the conclusion of a rule, as in "a => b unless c"',
    "==": 'compare with "="',
    "=<": 'compare with "<="',
    "<>": 'compare with "!="',
}
_ONE_EXCEPTION = (
    'each "unless" takes one literal: repeat it for another exception, and conclude the literal '
    "by a rule of its own if it needs several conditions or a comparison"
)


T = TypeVar("T")

_Sums = dict[Aggregate, str]
"""A rule's aggregates, each with a variable that no text can hold, to be named at the end."""


class FormulaError(ValueError):
    """Text that is not a formula."""


class _Parser:
    def __init__(
        self, text: str, resolve: Callable[[str], str] | None = None, verbatim: bool = False
    ) -> None:
        if len(text) > MAX_LENGTH:
            raise FormulaError(f"a formula has at most {MAX_LENGTH:,} characters")
        self.text = " ".join(text.split())
        self.resolve, self.verbatim = resolve, verbatim
        self.mentioned: set[str] = set()
        self.operators = 0
        self.calculated: set[Literal] = set()
        """The atoms that have arithmetic on variables."""
        self.sums: _Sums | None = None
        """Set only while a part that may have aggregates is read."""
        self.source = in_ascii_signs(text)
        self.tokens = ["", *reversed(_TOKEN.findall(self.source))]
        self.has_comparator = not COMPARATORS.keys().isdisjoint(self.tokens)

    def whole(self) -> Formula:
        formula = self.formula(0)
        self.end("the end of the formula" if isinstance(formula, Rule) else "an arrow")
        if len(formula) > MAX_LENGTH:
            raise FormulaError(f"written out in full, a formula exceeds {MAX_LENGTH:,} characters")
        return formula

    def formula(self, depth: int) -> Formula:
        conditions: list[Literal] = []
        comparisons: list[Comparison] = []
        sums: _Sums = {}
        while not (conditions or comparisons) or self.take("&"):
            if self.has_comparator and self.is_at_comparison():
                comparisons.append(self.with_sums(sums, self.comparison, depth))
            elif self.is_at_variable():
                conditions.append(self.tokens.pop())
            else:
                conditions.append(self.literal(depth))
        if not self.calculated.isdisjoint(map(atom_of, conditions)):
            raise self.fault("arithmetic on a variable belongs in a comparison or a conclusion")
        if self.tokens[-1] in ("=>", "->"):
            return self.rule(conditions, comparisons, sums, depth)
        if comparisons and not conditions:
            raise self.fault('a comparison is a condition of a rule, and the arrows are "=>", "->"')
        if comparisons or len(conditions) > 1 or conditions[0][0] == "?":
            raise self.error("an arrow and a conclusion")
        return conditions[0]

    def rule(
        self, conditions: list[Literal], comparisons: list[Comparison], sums: _Sums, depth: int
    ) -> Rule:
        strict, exceptions = self.tokens.pop() == "->", []
        option = min((condition for condition in conditions if condition[0] == "?"), default=None)
        conclusion = self.with_sums(sums if option else None, self.literal, depth)
        while self.take("unless"):
            if self.is_at_comparison():
                raise self.fault(_ONE_EXCEPTION)
            exceptions.append(self.literal(depth))
            if self.tokens[-1] in ("&", ",", "or", "and", "|"):
                raise self.fault(_ONE_EXCEPTION)
        if strict and exceptions:
            raise self.fault('a strict rule has no exceptions; write it with "=>"')
        texts = [comparison_written(comparison, {}) for comparison in comparisons]
        for aggregate in sorted(sums, key=str):  # so that the order of conditions does not matter
            if not option:
                raise self.fault(f'{aggregate} is over the option\'s rows, so add "?v &" for it')
            taken = {name for condition in conditions for name in variables_in(condition)}
            name = next(n for i in count(1) if (n := f"?{aggregate.function}{i}") not in taken)
            conditions.append(as_condition(aggregate, option, name))
            conclusion, *texts = (t.replace(sums[aggregate], name) for t in (conclusion, *texts))
        used = [name for text in (conclusion, *exceptions) for name in variables_in(text)]
        used += (name for text in texts for name in variables_in(f"f({text})"))
        if unbound := set(used).difference(*map(variables_in, conditions)):
            raise self.fault(f"{min(unbound)} is unbound: no condition gives it a value")
        if not conditions:
            raise self.fault("a rule has at least one condition that is not a comparison")
        rule = Rule(conditions, conclusion, strict, texts, exceptions)
        self.mentioned.add(rule.atom)
        return rule

    def with_sums(self, sums: _Sums | None, read: Callable[[int], T], depth: int) -> T:
        self.sums = None if self.verbatim else sums
        part = read(depth)
        self.sums = None
        return part

    def literal(self, depth: int) -> Literal:
        negated = False
        while self.take("~"):
            negated = not negated
        if self.take("("):
            self.sums = None  # the inner rule has its own
            inner = self.formula(self.deeper(depth))
            self.close()
            literal = inner.atom if isinstance(inner, Rule) else inner
        else:
            literal = written(tree := self.term(depth))
            if is_arithmetic(tree):
                self.calculated.add(literal)
            if self.resolve:
                literal = self.resolve(literal)
        return negate(literal) if negated else literal

    def term(self, depth: int) -> Tree:
        token = self.tokens[-1]
        if token[1:] and token[0] == '"':
            name = self.quoted(self.tokens.pop())
        elif is_name(token):
            name = self.tokens.pop()
        elif re.fullmatch(TIME, token):
            name = self.time(self.tokens.pop())
        else:
            raise self.error("a name")
        self.mentioned.add(name)
        if name != token or name[0] == '"' or not self.take("("):
            return name
        arguments = [self.argument(self.deeper(depth))]
        while self.take(","):
            arguments.append(self.argument(depth + 1))
        self.close()
        if aggregate := aggregate_in(name, arguments):
            self.mentioned.update(mentioned_in(aggregate))
        self.mentioned.add(text := written(tree := (name, *arguments)))
        return tree if any(variables_of(tree)) else text

    def quoted(self, token: str) -> str:
        try:
            term = quoted_term(token)
        except ValueError as error:
            raise self.fault(str(error)) from None
        return term if self.verbatim else time_term(unquoted(term)) or term  # as a cell is read

    def time(self, token: str) -> str:
        if not (term := time_term(token)):
            raise self.fault(f"there is no such time as {token}")
        if re.fullmatch("[A-Z]{2,5}", self.tokens[-1]):
            raise self.fault(f'in "{token} {self.tokens[-1]}", {ZONE_ADVICE}')
        return term

    def aggregate(self) -> Aggregate | None:
        """The aggregate that starts here, unless this is a term, as `max(?a, ?b)` is."""
        if self.tokens[-1] not in FUNCTIONS or self.tokens[-2] != "(":
            return None
        ahead = self.tokens[-2:0:-1]
        depths = list(accumulate((token == "(") - (token == ")") for token in ahead))
        inside = ahead[: depths.index(0) + 1] if 0 in depths else []
        if not inside or "," in inside or any(token[0] == "?" for token in inside):
            return None
        first, *rest = list(_TOKEN.finditer(self.source))[1 - len(self.tokens) :]
        try:
            found = read_expression(self.source[first.start() : rest[len(inside) - 1].end()])
        except ExpressionError as error:
            if {"where", *PRECEDENCE, *COMPARATORS}.isdisjoint(inside):
                return None
            raise FormulaError(str(error)) from None
        del self.tokens[-1 - len(inside) :]
        assert isinstance(found, Aggregate)
        return found

    def argument(self, depth: int) -> Tree:
        return self.worked_out(self.expression(depth))

    def worked_out(self, tree: Tree) -> Tree:
        if isinstance(tree, str) or any(variables_of(tree)):
            return tree
        try:
            self.mentioned.add(term := ground(tree, {}))
        except BadValue as error:
            raise self.fault(str(error)) from None
        return term

    def expression(self, depth: int, least: int = 1) -> Tree:
        tree = self.operand(depth)
        while (level := PRECEDENCE.get(self.tokens[-1], 0)) >= least:
            self.operators += 1
            if self.operators > MAX_OPERATORS:
                raise FormulaError(f"a formula has at most {MAX_OPERATORS} operators")
            sign, right = self.tokens.pop(), self.expression(depth, level + 1)
            if sign == "/" and right == "0":
                raise self.fault(f"{written(tree)} is divided by zero")
            tree = sign, self.number(tree, f'"{sign}"'), self.number(right, f'"{sign}"')
        return tree

    def operand(self, depth: int) -> Tree:
        if self.take("-"):
            tree = self.number(self.operand(self.deeper(depth)), '"-"')
            if isinstance(tree, str) and isinstance(value := value_of(tree), Duration):
                return term_of(value * -1)
            return self.worked_out((NEGATIVE, tree))
        if self.take("("):
            tree = self.expression(self.deeper(depth))
            self.close()
            return tree
        if self.is_at_variable():
            return self.tokens.pop()
        if self.sums is not None and (aggregate := self.aggregate()):
            return self.sums.setdefault(aggregate, f"?\0{len(self.sums)}\0")
        tree = self.term(depth)
        if isinstance(tree, str) and not self.verbatim:
            self.mentioned.add(tree := shortest(tree))
        return tree

    def number(self, tree: Tree, user: str) -> Tree:
        """The tree, unless it is plain already that it is no number or date."""
        is_constant = isinstance(self.comparable(tree), str) and tree[0] != "?"
        if is_constant and isinstance(value := value_of(str(tree)), str):
            spaces = '; put spaces round "-"' if re.fullmatch(r"[\d.]+-[\d.]+", value) else ""
            raise self.fault(f"{user} needs numbers or dates, not {described(value)}{spaces}")
        return tree

    def comparable(self, tree: Tree) -> Tree:
        if isinstance(tree, tuple) and tree[0] in PRECEDENCE:
            return tree
        name, arguments = split(written(tree))
        if arguments:
            example = f"{name}({', '.join(arguments)}, ?x) & ?x < 100"
            raise self.fault(f'{written(tree)} has no value; bind a variable, as in "{example}"')
        return tree

    def comparison(self, depth: int) -> Comparison:
        left = self.comparable(self.expression(depth))
        if self.tokens[-1] not in COMPARATORS:
            raise self.error("a comparison")
        sign, right = self.tokens.pop(), self.comparable(self.expression(depth))
        if self.tokens[-1] in COMPARATORS:
            raise self.fault('a comparison has two sides; join two comparisons with "&"')
        comparison = sign, left, right
        try:
            if not any(variables_of(comparison)):
                holds(comparison, {})
        except BadValue as error:
            raise self.fault(f'{error}; the arrows are "=>" and "->"') from None
        for side in (left, right):
            self.mentioned.update(map(compared, _constants(side)))
            if sign not in ("=", "!="):
                self.number(side, f'"{sign}"')
        return comparison

    def is_at_variable(self) -> bool:
        return self.tokens[-1][:1] == "?" != self.tokens[-1]

    def is_at_comparison(self) -> bool:
        depth = 0
        for token in reversed(self.tokens):
            depth += (token == "(") - (token == ")")
            if depth < 0 or token in ("&", "=>", "->"):
                break
            if token in COMPARATORS and not depth:
                return True
        return False

    def take(self, token: str) -> bool:
        return self.tokens[-1] == token and bool(self.tokens.pop())

    def close(self) -> None:
        if not self.take(")"):
            raise self.error('")"', "in a [...] list, put quotes round a formula that has a comma")

    def end(self, expected: str) -> None:
        if self.tokens[-1]:
            raise self.error(expected)

    def deeper(self, depth: int) -> int:
        if depth >= MAX_NESTING:
            raise FormulaError(f"brackets nest at most {MAX_NESTING} deep")
        return depth + 1

    def fault(self, cause: str) -> FormulaError:
        return FormulaError(f'in "{self.text[:200]}", {cause}')

    def error(self, expected: str, hint_at_end: str = "") -> FormulaError:
        found = self.tokens[-1]
        if not found:
            hint = hint_at_end
        elif found in _HINTS:
            hint = _HINTS[found]
        elif found in ("=>", "->"):
            hint = "a rule has at least one condition, one arrow and one conclusion"
        elif found in COMPARATORS:
            hint = 'the arrows are "=>" and "->", and a comparison is one of the conditions'
        elif found[0] in "-=<>⟹⟶⇨➔–—":
            hint = 'the arrows are "=>" (defeasible) and "->" (strict)'
        elif found[0] == "?":
            hint = "a variable stands alone only as a condition, for the option under discussion"
        elif is_name(found):
            hint = (
                'a name has no spaces unless it is in quotes, "~" negates, and each formula has '
                "its own line"
            )
        else:
            hint = ""
        seen = f'found "{found}"' if found else "it ends"
        return self.fault(f"expected {expected} but {seen}{f': {hint}' if hint else ''}")


def _constants(tree: Tree) -> list[str]:
    if isinstance(tree, str):
        return [] if tree[0] == "?" else [tree]
    return [constant for part in tree[1:] for constant in _constants(part)]


def compared(value: str) -> str:
    """What `mentions` gives for a value that stands in a comparison. It is no atom."""
    return f"={value}"


def mentioned_in(expression: Expression) -> tuple[str, ...]:
    """As `mentions`, for an expression: its names, and its constants in both forms."""
    constants = list(constants_in(expression))
    return *expression.names, *constants, *map(compared, constants)


@lru_cache(maxsize=1 << 14)
def parse(text: str, verbatim: bool = False) -> Formula:
    """The canonical form of a literal or rule; raises `FormulaError`.

    A record is read `verbatim`, with 20.0, "14 days" and `sum(price)` left as they were signed.
    """
    if len(text) <= MAX_LENGTH:  # the commonest forms are read without the parser, for speed
        if plain := _PLAIN_RULE.fullmatch(text):
            body, arrow, conclusion, undercut_body, undercut_conclusion = plain.groups()
            if undercut_body:
                conclusion = "~" + Rule(undercut_body.split(" & "), undercut_conclusion).atom
            return Rule(body.split(" & "), conclusion, arrow == "-")
        if _CANONICAL_LITERAL.fullmatch(text):
            return str(text)
    return _Parser(text, verbatim=verbatim).whole()


def parse_with_names(text: str, resolve: Callable[[str], str]) -> Formula:
    """As `parse`, with each atom replaced by what `resolve` makes of it."""
    formula = _Parser(text, resolve).whole()
    return parse(str(formula))  # names can nest deeper than the text that uses them


@lru_cache(maxsize=1 << 10)
def parse_expression(text: str) -> Tree:
    """A term or some arithmetic; raises `FormulaError`."""
    parser = _Parser(text, verbatim=True)
    tree = parser.expression(0)
    parser.end("the end of the expression")
    return tree


def parse_comparison(text: str) -> Comparison:
    return _Parser(text, verbatim=True).comparison(0)


def rule_in(atom: Literal) -> Rule:
    """The rule that an atom such as `(a => b)` stands for."""
    rule = parse(atom[1:-1], True)
    assert isinstance(rule, Rule)
    return rule


def predicate_of(formula: Formula) -> str:
    """The predicate that a formula speaks for or against. An undercutter has that of its rule."""
    atom = atom_of(conclusion_of(formula))
    return predicate_of(rule_in(atom)) if is_rule_atom(atom) else split(atom)[0]


@lru_cache(maxsize=1 << 14)
def mentions(formula: Formula) -> frozenset[str]:
    """Every atom in a formula, with every predicate and argument inside those atoms."""
    literals = [formula]
    if isinstance(formula, Rule):
        literals = [*formula.conditions, *formula.comparisons, *formula.exceptions]
        literals.append(formula.conclusion)
    atoms = [literal.removeprefix("~") for literal in literals]
    if all(atom.isascii() and atom.isidentifier() for atom in atoms):  # nothing inside to find
        return frozenset((atom_of(formula), *atoms))
    if _CANONICAL_LITERAL.fullmatch(formula):
        name, arguments = split(atoms[0])
        return frozenset((atoms[0], name, *arguments))
    parser = _Parser(formula, verbatim=True)
    whole = atom_of(parser.whole())
    return frozenset((whole, *parser.mentioned))
