"""Formulas in plain words, for a reader who knows no logic."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Container, Iterable, Mapping
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field
from itertools import chain, count
from typing import Annotated, Self

from pydantic import AfterValidator, StringConstraints

from moot_protocols.grammar import (
    as_subject,
    denied,
    has_joints,
    has_verb,
    in_quotes,
    is_verb_phrase,
)
from moot_protocols.logic.aggregates import aggregate_in
from moot_protocols.logic.fields import QuestionField
from moot_protocols.logic.formulas import (
    VARIABLE,
    Formula,
    Literal,
    Rule,
    atom_of,
    is_rule_atom,
    negate,
    variables_in,
)
from moot_protocols.logic.knowledge import Signature, pattern_of, signature_of
from moot_protocols.logic.parser import (
    FormulaError,
    parse,
    parse_comparison,
    parse_expression,
    rule_in,
)
from moot_protocols.logic.quantities import is_gap, line_of, without_line
from moot_protocols.logic.trees import (
    PRECEDENCE,
    Comparison,
    Tree,
    comparison_written,
    is_arithmetic,
    variables_of,
    written,
)
from moot_protocols.model import Misplaced
from moot_protocols.prose import listing
from moot_protocols.sentences import Sentence, pieces
from moot_protocols.times import Moment
from moot_protocols.values import NAME, QUOTED, split, unquoted, value_of

_COMPARATORS = {"<": "less than ", "<=": "at most ", ">": "more than ", ">=": "at least "}
_OF_DATES = {"<": "before ", "<=": "no later than ", ">": "after ", ">=": "no earlier than "}
_EQUALITIES = {"=": "", "!=": "not "}
_FUNCTIONS = {"min": "lowest", "max": "highest"}
_SPACE = re.compile(r"(?<=[^_])_(?=[^_])")


def _checked(words: dict[Literal, str]) -> dict[Literal, str]:
    for literal, text in words.items():
        if unbound := set(re.findall(VARIABLE, text)).difference(variables_in(literal)):
            raise Misplaced(f"the words for {literal} use {min(unbound)}, which it lacks", literal)
    return words


WordsField = Annotated[
    dict[
        QuestionField,
        Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=300)],
    ],
    AfterValidator(_checked),
]


class Words:
    """The formal wording, which leaves formulas as they are written."""

    is_plain = False

    def name(self, term: str) -> str:
        """An option, an object or a value."""
        return term

    def clause(self, formula: Formula) -> str:
        """A premise or a rule, as what someone might believe."""
        return formula

    def quoted(self, formula: Formula) -> str:
        """A formula as `clause` gives it, but usable as a noun."""
        return formula

    def say(self, text: str) -> str:
        """A `Sentence` in this wording. Other text stays as it is."""
        if self.is_plain and isinstance(text, Sentence):
            return "".join([getattr(self, way)(p) if way else p for way, p in pieces(text)])
        return text

    def with_options(self, options: Container[Literal]) -> Self:
        """The same wording, in which a condition that is one of these reads "if we choose ..."."""
        return self


@dataclass(frozen=True, slots=True)
class _Scope:
    """How the variables of one formula read."""

    names: dict[str, str] = field(default_factory=dict)
    amounts: Container[str] = ()
    """The variables that stand for numbers or dates."""
    is_rule: bool = False


_GROUND = _Scope()


class PlainWords(Words):
    """Uses the scenario's own words where it has them, and else the names in the formula."""

    is_plain = True

    def __init__(
        self,
        words: Mapping[Literal, str],
        agents: Collection[str],
        options: Container[Literal] = (),
        are_verbatim: bool = False,
    ) -> None:
        """With `are_verbatim`, the options are text that someone typed, and are not reworded."""
        self._are_verbatim = are_verbatim
        self._words, self._agents, self._options = words, agents, options
        self._patterns: dict[Signature, list[Literal]] = defaultdict(list)
        for literal in words:
            if "?" in literal and variables_in(literal):
                self._patterns[signature_of(literal)].append(literal)

    def with_options(self, options: Container[Literal]) -> Self:
        words = copy(self)
        words._options = options
        return words

    def name(self, term: str) -> str:
        if term in self._words and not variables_in(term):
            return self._words[term]
        if (
            term in self._agents
            or term[:1] == '"'
            or (self._are_verbatim and term in self._options)
        ):
            return unquoted(term)
        if NAME.fullmatch(term):
            return _SPACE.sub(" ", term)
        with suppress(FormulaError):
            if written(tree := parse_expression(term)) == term:
                return self._value(tree, _GROUND)
        return term

    def quoted(self, formula: Formula) -> str:
        return in_quotes(self.clause(formula))

    def clause(self, formula: Formula) -> str:
        if isinstance(formula, Rule):
            return self._rule(formula)
        with suppress(FormulaError):
            if (read := parse(formula, True)) != formula:
                return formula
            if isinstance(read, Rule):
                return self._rule(read)
            return self._question(read) if variables_in(read) else self._literal(read, _GROUND)
        with suppress(FormulaError):
            if comparison_written(test := parse_comparison(formula), {}) == formula:
                return self._comparison(test, _Scope(_lettered(variables_of(test))))
        return formula  # a strategy may hold its beliefs as any text

    def _noun(self, term: str) -> str:
        """The clause that a scenario gives for the atom `late` does not suit `status(a, late)`."""
        text = self.name(term)
        return _SPACE.sub(" ", unquoted(term)) if term in self._words and has_verb(text) else text

    def _value(self, tree: Tree, scope: _Scope) -> str:
        """An argument, or a side of a comparison."""
        if isinstance(tree, tuple) and tree[0] in PRECEDENCE:
            return written(self._operand(tree, scope))
        if isinstance(tree, str) and tree[0] == "?":
            return scope.names.get(tree, "something")
        name, *arguments = tree if isinstance(tree, tuple) else _opened(tree)
        if arguments and tree not in self._words:
            return f"{self._noun(str(name))} ({listing(self._value(a, scope) for a in arguments)})"
        term = str(tree)
        if not isinstance(value_of(term), str) and term not in self._words:
            return unquoted(term)
        text = self._noun(term)
        is_like_number = not text or not isinstance(value_of(text), str)
        is_like_variable = (scope.is_rule or bool(scope.names)) and text.isupper()
        is_misread = is_like_number or is_like_variable or has_joints(text) or has_verb(text)
        return in_quotes(text) if is_misread else text

    def _operand(self, tree: Tree, scope: _Scope) -> Tree:
        if isinstance(tree, tuple) and tree[0] in PRECEDENCE:
            return tree[0], *(self._operand(part, scope) for part in tree[1:])
        text = self._value(tree, scope)
        return f"({text})" if text.startswith("the ") else text

    def _comparison(self, test: Comparison, scope: _Scope) -> str:
        return f"{self._value(test[1], scope)} is {self._bound(test, scope)}"

    def _bound(self, test: Comparison, scope: _Scope) -> str:
        sign, *sides = test
        has_date = any(isinstance(s, str) and isinstance(value_of(s), Moment) for s in sides)
        signs = _EQUALITIES | (_OF_DATES if has_date else _COMPARATORS)
        return signs[str(sign)] + self._value(sides[1], scope)

    def _question(self, literal: Literal) -> str:
        """A literal with variables. If only its value is open, this is the name of that value."""
        uses, last = Counter(variables_in(literal)), pattern_of(literal).arguments[-1]
        is_denial = literal[0] == "~"  # "not something" would be read as "nothing"
        names = _lettered(name for name in uses if uses[name] > 1 or is_denial)
        letters = [name for variable, name in names.items() if variable != "?option"]
        names["?option"] = "the option" if is_denial else "each option"
        is_open = last in uses and last not in names
        text = self._literal(literal, _Scope(names, uses.keys() - {"?option"}))
        text = text.removesuffix(" is something") if is_open else text
        return f"{text}, for some {listing(letters)}" if letters else text

    def _literal(self, literal: Literal, scope: _Scope) -> str:
        if line := line_of(literal):
            return f"{self._literal(without_line(literal), scope)} in its row {line[0]}"
        is_denial, atom = literal[0] == "~", atom_of(literal)
        if is_gap(atom):
            column, (*keys, _) = split(atom)
            whose = f" for {listing(self._value(key, scope) for key in keys)}" if keys else ""
            text = f"no {self._noun(column)} is given{whose}"
            return _not(text) if is_denial else text
        if given := self._given(literal):
            return self._filled(*given, scope, False)
        if given := self._given(negate(literal)):
            return self._filled(*given, scope, True)
        if is_rule_atom(atom):
            rule = self._rule(rule_in(atom))
            return f"the rule ({rule}) {'does not apply' if is_denial else 'applies'}"
        if split(atom)[1]:
            return self._predication(literal, scope)
        text = self.name(atom)
        if is_denial:
            opposite = None if "?" in text else denied(text)
            return opposite or _not(text, is_clause=atom[0] == '"')
        return in_quotes(text) if scope.is_rule and (atom[0] == '"' or has_joints(text)) else text

    def _given(self, literal: Literal) -> tuple[str, Mapping[str, Tree]] | None:
        """The scenario's words for a literal, and what stands for each variable in them."""
        if literal in self._words and not variables_in(literal):
            return self._words[literal], {}
        for key in self._patterns.get(signature_of(literal), ()) if self._patterns else ():
            if (bound := pattern_of(key).match(literal)) is not None:
                return self._words[key], {name: _tree(term) for name, term in bound.items()}
        return None

    def _filled(self, form: str, slots: Mapping[str, Tree], scope: _Scope, deny: bool) -> str:
        """A clause with values in its slots. It is denied first, lest a name pass for a verb."""
        opposite = denied(form) if deny else None
        parts = re.split(f"({VARIABLE})", opposite or form)
        text = "".join(self._value(slots[p], scope) if p in slots else p for p in parts)
        if deny and not opposite:
            return _not(text)
        return in_quotes(text) if scope.is_rule and has_joints(form) else text

    def _predication(self, literal: Literal, scope: _Scope) -> str:
        """As in a table, the last argument is a value, and the others say of what."""
        is_denial, predicate, arguments = pattern_of(literal)
        name, verb = self._noun(predicate), "is not" if is_denial else "is"
        *keys, last = (self._value(argument, scope) for argument in arguments)
        if aggregate := self._aggregate(atom_of(literal), scope):
            return f"{aggregate} {verb} {last}"
        if predicate == "do" and not keys:
            return f"{last} should {'not ' if is_denial else ''}be chosen"
        is_quantity = not keys and _is_amount(arguments[0], scope) and not name.startswith("is ")
        if is_verb_phrase(name) and len(arguments) <= 2 and not is_quantity:
            slots = dict(zip(("?0", "?1"), arguments, strict=False))
            return self._filled(f"?0 {name} ?1" if keys else f"?0 {name}", slots, scope, is_denial)
        subject = None if has_joints(name) else as_subject(name)
        if keys:
            link = "of" if subject and len(keys) == 1 else "for"
            return f"{subject or in_quotes(name)} {link} {listing(keys)} {verb} {last}"
        if is_quantity:
            return f"{subject or in_quotes(name)} {verb} {last}"
        return f"{in_quotes(name)} {verb} true of {last}"

    def _aggregate(self, literal: Literal, scope: _Scope) -> str | None:
        """What a fact such as `sum(acme, price, 1200)` gives the value of."""
        function, arguments = split(literal)
        if not aggregate_in(function, arguments):
            return None
        inside = re.sub(  # text keeps its quotes, which tell it from a column
            rf"{QUOTED}|({NAME.pattern})",
            lambda found: self._noun(found[1]) if found[1] else found[0],
            unquoted(arguments[1]),
        )
        kind = _FUNCTIONS.get(function, f"{function} of")
        return f"the {kind} {inside} for {self._value(_tree(arguments[0]), scope)}"

    def _rule(self, rule: Rule) -> str:
        tests = list(map(parse_comparison, rule.comparisons))
        literals = (*rule.conditions, rule.conclusion, *rule.exceptions)
        uses = Counter(chain(*map(variables_in, literals), *map(variables_of, tests)))
        anything = [condition for condition in rule.conditions if condition[0] == "?"]
        names = _lettered(uses) | dict.fromkeys(anything, "the option")
        scope = _Scope(names, _amounts(rule, tests).difference(anything), True)
        chosen = [condition for condition in rule.conditions if condition in self._options]
        facts = [c for c in rule.conditions if c[0] != "?" and c not in chosen]
        sums = [fact for fact in facts if aggregate_in(*split(fact))]
        for fact in sums:  # "the sum of fee for X" stands wherever its variable does
            variable = split(fact)[1][-1]
            is_own = sum(variables_in(other).count(variable) for other in sums) == 1
            if is_own and uses[variable] > 1 and variable not in anything and not self._given(fact):
                names[variable] = self._aggregate(fact, scope) or ""
                facts.remove(fact)
        for test in list(tests):  # "the fit of X is at least 5"
            sign, variable = test[0], str(test[1])
            is_idle = sign != "!=" and uses[variable] == 2 and variable not in anything
            if is_idle and any(self._takes_bound(fact, variable) for fact in facts):
                names[variable] = self._bound(test, scope)
                tests.remove(test)
        conditions = [f"we choose {self._value(option, _GROUND)}" for option in chosen]
        conditions += (self._literal(fact, scope) for fact in facts)
        conditions += (self._comparison(test, scope) for test in tests)
        text = self._literal(rule.conclusion, scope)
        if conditions:
            text = f"if {' and '.join(conditions)} then {text}"
        if anything and not (conditions and any(uses[variable] > 1 for variable in anything)):
            text = f"whatever we choose, {text}"
        if rule.exceptions:
            text += f", unless {' or '.join(self._literal(e, scope) for e in rule.exceptions)}"
        return f"{text}, without exception" if rule.strict else text

    def _takes_bound(self, fact: Literal, variable: str) -> bool:
        """Whether a fact affirms a variable as its value, so that "at most 9" can stand there."""
        predicate, arguments = split(fact)
        if fact[0] == "~" or arguments[-1:] != (variable,):
            return False
        if given := self._given(fact):
            form, slots = given
            slot = next((re.escape(name) for name in slots if slots[name] == variable), "")
            if not slot or len(re.findall(rf"{slot}\b", form)) > 1:
                return False
            form = form.replace(" costs ", " is ")  # only a clause that is simple can be denied
            return bool(re.search(rf"\b(is|are|has|have) {slot}\b", form) and denied(form))
        is_other = is_verb_phrase(self._noun(predicate)) or predicate == "do"
        return not (is_other or self._given(negate(fact)))


def _not(text: str, is_clause: bool = True) -> str:
    """A denial that needs no grammar. The quotes show how far it reaches."""
    if is_clause and text.count(" ") > 1:
        return f"it is not true that {in_quotes(text)}"
    return f"not {text if NAME.fullmatch(text) else in_quotes(text)}"


def _tree(term: str) -> Tree:
    return parse_expression(term) if variables_in(term) else term


def _opened(term: str) -> tuple[str, ...]:
    name, arguments = split(term)
    return name, *arguments


def _lettered(variables: Iterable[str]) -> dict[str, str]:
    """Each variable's name in capitals, or else a letter, so that no two read alike."""
    names: dict[str, str] = {}
    for variable in dict.fromkeys(variables):
        wanted = chain([_SPACE.sub(" ", variable[1:]).upper()], "XYZ", map("X{}".format, count(1)))
        taken = {"I", *names.values()}
        names[variable] = next(name for name in wanted if name.isupper() and name not in taken)
    return names


def _amounts(rule: Rule, tests: Iterable[Comparison]) -> set[str]:
    """The variables in arithmetic or compared as numbers are, and those that the option's own
    row gives to the conclusion, as in `?v & fit(?v, ?q) => quality(?q)`."""
    amounts: set[str] = set()
    for sign, *sides in tests:
        if sign in _COMPARATORS or any(_is_amount(side, _GROUND) for side in sides):
            amounts.update(*map(variables_of, sides))
    amounts.update(*map(variables_of, filter(is_arithmetic, pattern_of(rule.conclusion).arguments)))
    rows = [arguments for _, arguments in map(split, rule.conditions) if arguments[1:]]
    cells = {row[-1] for row in rows if row[0] in rule.conditions}
    return amounts | cells.intersection(variables_in(rule.conclusion))


def _is_amount(tree: Tree, scope: _Scope) -> bool:
    if isinstance(tree, tuple):
        return is_arithmetic(tree)
    return tree in scope.amounts or not isinstance(value_of(tree), str)
