"""Formulas in plain words, for a reader who knows no logic."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Container, Mapping
from contextlib import suppress
from copy import copy
from functools import cache
from typing import Annotated, Self

from pydantic import AfterValidator, StringConstraints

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
from moot_protocols.logic.parser import FormulaError, parse, parse_comparison, rule_in
from moot_protocols.logic.quantities import is_gap, line_of, without_line
from moot_protocols.logic.trees import is_arithmetic, split, written
from moot_protocols.logic.values import NAME, QUOTED, unquoted, value_of
from moot_protocols.model import Misplaced
from moot_protocols.prose import listing
from moot_protocols.sentences import Sentence, pieces

_COMPARATORS = {
    "<": "less than",
    "<=": "at most",
    ">": "more than",
    ">=": "at least",
    "=": "",
    "!=": "not",
}
_OF_DATES = {"<": "before", "<=": "no later than", ">": "after", ">=": "no earlier than"}
_FUNCTIONS = {"min": "lowest", "max": "highest"}
_AUXILIARY = re.compile(r"\b(is|are|was|were|will|would|could|does|did|can)\b")
_HAVE = re.compile(r"\b(has|have)\b(?= (?:an?|the) |(?: (?!\w+(?:ed|en)\b)\w+)$)")
"""Finds "has" as a main verb: before an article or a last word, and not in "has run a race"."""
_COMPLEX = re.compile(
    r"\b(that|which|who|if|when|while|because|since|unless|and|or|but|all|both|every\w*|each|some\w*"
    r"|any\w*|many|most|few|several|no|none|nobody|nothing|never|only|always|often|also|he|she"
    r"|says?|said|thinks?|believes?|claims?|two|three|four|five)\b",
    re.IGNORECASE,
)
"""Words that stop a clause from being denied by "not" after its verb, as in "some are late"."""
_VERB = re.compile(r"(?:is|are|was|has|can|will|[a-z]+[^su_]s)(?:_|$)")
_FILLERS = re.compile(r"an?|the|and|or|to|of|is|it|in|at|as|by|on|for|not|no|move|rule|plan|deal")
"""Words that `prose` never takes for atoms, since the protocols' own sentences use them."""

_SIGNS = re.compile(r"[~_(?]|[=-]>")
_MAX_NESTING = 8


@cache  # compiled on first use, since it would add 15 ms to the start of every command
def _formula_pattern() -> re.Pattern[str]:
    """Finds a rule or a literal inside a sentence."""
    inside = rf'(?:{QUOTED}|[^()"])*+'
    for _ in range(_MAX_NESTING):
        inside = rf'(?:{QUOTED}|[^()"]|\({inside}\))*+'
    literal = rf"~?(?:{QUOTED}|\({inside}\)|{NAME.pattern}(?:\({inside}\))?)"
    operand = rf"-?(?:{VARIABLE}|{literal})"
    condition = rf"(?>{operand}(?: (?:[-+*/<>=]|[<>!]=) {operand})*)"
    return re.compile(
        rf"{condition}(?: & {condition})*+ [=-]> {literal}(?: unless {literal})*|{literal}"
    )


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

    def prose(self, text: str) -> str:
        """A sentence that has formulas in it."""
        return text

    def with_options(self, options: Container[Literal]) -> Self:
        """The same wording, in which a condition that is one of these reads "if we choose ..."."""
        return self


class PlainWords(Words):
    """Uses the scenario's own words where it has them, and else the names in the formula."""

    is_plain = True

    def __init__(
        self,
        words: Mapping[Literal, str],
        agents: Collection[str],
        options: Container[Literal] = (),
    ) -> None:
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
        return term and self._value(term, {})

    def quoted(self, formula: Formula) -> str:
        return f'"{self.clause(formula)}"'

    def clause(self, formula: Formula) -> str:
        try:
            formula = formula if isinstance(formula, Rule) else parse(formula, True)
        except FormulaError:  # a strategy may hold its beliefs as any text
            return formula
        if isinstance(formula, Rule):
            return self._rule(formula)
        text = self._literal(formula, {})
        return text.removesuffix(" is something") if "?" in formula else text  # a question

    def comparison(self, text: str, values: Mapping[str, str]) -> str:
        sign, left, right = parse_comparison(text)
        return f"{self._side(written(left), values)} is {self._bound(sign, written(right), values)}"

    def prose(self, text: str) -> str:
        may_change = self._words or _SIGNS.search(text)
        return _formula_pattern().sub(self._found, text) if may_change else text

    def _found(self, match: re.Match[str]) -> str:
        text = match[0]
        if text in self._agents or _FILLERS.fullmatch(text):
            return text
        if text[0] == '"' and text not in self._words and not re.search(" [=-]> ", text):
            return text
        with suppress(FormulaError):
            if text[0] != "(":
                return self.clause(parse(text, True))
            if "> " in text and is_rule_atom(atom := parse(text, True)):
                return f"({self._rule(rule_in(atom))})"
        before, bracket, rest = text.partition("(")
        return before.replace("_", " ") + bracket + self.prose(rest)

    def _value(self, term: str, values: Mapping[str, str]) -> str:
        if term in values or term in self._words:
            return values.get(term) or self._words[term]
        if re.fullmatch(VARIABLE, term):
            return "each option" if term == "?option" else "something"
        if term in self._agents or term[0] == '"':
            return unquoted(term)
        name, arguments = split(term)
        if " " in name or name[0] in "-(":
            return self._side(term, values)
        if not arguments:
            return name.replace("_", " ")
        inside = listing(self._value(argument, values) for argument in arguments)
        return f"{self._value(name, {})} ({inside})"

    def _side(self, expression: str, values: Mapping[str, str]) -> str:
        piece = rf"{QUOTED}|{VARIABLE}|{NAME.pattern}"
        return re.sub(piece, lambda found: self._value(found[0], values), expression)

    def _bound(self, sign: str, limit: str, values: Mapping[str, str]) -> str:
        is_date = re.match(r'"?(\d{4}-\d\d-|\d\d:)\d\d', limit) and sign in _OF_DATES
        return (
            f"{(_OF_DATES if is_date else _COMPARATORS)[sign]} {self._side(limit, values)}".strip()
        )

    def _literal(self, literal: Literal, values: Mapping[str, str]) -> str:
        if line := line_of(literal):
            return f"{self._literal(without_line(literal), values)} in its row {line[0]}"
        if is_gap(literal):
            column, (key, *_) = split(literal)
            return f"no {self._value(column, {})} is given for {self._value(key, values)}"
        if given := self._given(literal, values):
            return given
        is_negative, atom = literal[0] == "~", atom_of(literal)
        if is_rule_atom(atom):
            rule = self._rule(rule_in(atom))
            return f"the rule ({rule}) {'does not apply' if is_negative else 'applies'}"
        if given := self._given(negate(literal), values):
            return _denied(given) or f"it is not true that {given}"
        text = self._atom(atom, values)
        if not is_negative:
            return text
        if atom.startswith("do("):
            return text.replace("should be chosen", "should not be chosen")
        if atom[0] == '"':  # anyone's sentence, of any grammar
            return f"it is not true that {text}"
        is_clause = _AUXILIARY.search(text) or ("(" in atom and _VERB.match(split(atom)[0]))
        return _denied(text) or ("it is not true that " if is_clause else "not ") + text

    def _given(self, literal: Literal, values: Mapping[str, str]) -> str | None:
        if literal in self._words and not variables_in(literal):
            return self._words[literal]
        for key in self._patterns.get(signature_of(literal), ()) if self._patterns else ():
            if (bound := pattern_of(key).match(literal)) is not None:
                parts = re.split(f"({VARIABLE})", self._words[key])
                return "".join(self._value(bound[p], values) if p in bound else p for p in parts)
        return None

    def _atom(self, atom: Literal, values: Mapping[str, str]) -> str:
        predicate, arguments = split(atom)
        if not arguments:
            return self._value(atom, values)
        if aggregate := self._aggregate(atom, values):
            return f"{aggregate} is {self._value(arguments[-1], values)}"
        name, (first, *rest) = (
            self._value(predicate, {}),
            (self._value(a, values) for a in arguments),
        )
        last = arguments[-1]
        is_worked_out = last[0] == "?" or (
            "?" in last and is_arithmetic(pattern_of(atom).arguments[-1])
        )
        is_amount = is_worked_out or not isinstance(value_of(last), str)
        if predicate == "do" and not rest:
            return f"{first} should be chosen"
        if _VERB.match(predicate) and not (rest and is_amount):
            return f"{first} {name} {listing(rest)}" if rest else f"{first} {name}"
        if len(rest) == 1:
            return f"the {name} of {first} is {rest[0]}"
        if not rest and is_amount and first not in ("the option", "each option"):
            return f"the {name} is {first}"
        return f"{name} for {listing((first, *rest))}"

    def _aggregate(self, literal: Literal, values: Mapping[str, str]) -> str | None:
        """What a fact such as `sum(acme, price, 1200)` gives the value of."""
        function, arguments = split(literal)
        if not aggregate_in(function, arguments):
            return None
        inside = self._side(unquoted(arguments[1]), {})
        kind = _FUNCTIONS.get(function, f"{function} of")
        return f"the {kind} {inside} for {self._value(arguments[0], values)}"

    def _rule(self, rule: Rule) -> str:
        literals = (*rule.conditions, rule.conclusion, *rule.exceptions)
        uses = Counter(name for literal in literals for name in variables_in(literal))
        uses.update(name for test in rule.comparisons for name in re.findall(VARIABLE, test))
        values = {name: name[1:].upper().replace("_", " ") for name in uses}
        values |= {condition: "the option" for condition in rule.conditions if condition[0] == "?"}
        stated, tests = [], []
        for condition in rule.conditions:
            aggregate = None if self._given(condition, {}) else self._aggregate(condition, values)
            if aggregate and uses[variable := split(condition)[1][-1]] > 1:
                values[variable] = aggregate
            else:
                stated.append(condition)
        for test in rule.comparisons:
            sign, left, right = parse_comparison(test)
            if uses.get(str(left)) == 2 and any(_ends_in(c, str(left)) for c in stated):
                values[str(left)] = self._bound(sign, written(right), values)  # "is at least 5"
            else:
                tests.append(test)
        chosen = [f"we choose {self.name(c)}" for c in rule.conditions if c in self._options]
        facts = (c for c in stated if c[0] != "?" and c not in self._options)
        conditions = [*chosen, *(self._literal(c, values) for c in facts)]
        conditions += (self.comparison(test, values) for test in tests)
        conclusion = self._literal(rule.conclusion, values)
        text = f"if {' and '.join(conditions)} then" if conditions else "whatever we choose,"
        unless = " or ".join(self._literal(exception, values) for exception in rule.exceptions)
        return f"{text} {conclusion}{f', unless {unless}' if unless else ''}"


def _ends_in(condition: Literal, variable: str) -> bool:
    """Whether a condition affirms a value, so that a bound can stand in that value's place."""
    is_subject = _VERB.match(split(condition)[0]) and condition.endswith(f"({variable})")
    return condition.endswith(f"{variable})") and condition[0] != "~" and not is_subject


def _denied(clause: str) -> str | None:
    """The clause with "not" after its first verb, if that is one which takes it."""
    if _COMPLEX.search(clause):
        return None
    if verb := _AUXILIARY.search(clause):
        rest = clause[verb.end() :]
        denial = (
            rest[4:] if rest.startswith(" not ") else ("not" if verb[0] == "can" else " not") + rest
        )
        return clause[: verb.end()] + denial
    if verb := _HAVE.search(clause):
        denial = "does not have" if verb[0] == "has" else "do not have"
        return clause[: verb.start()] + denial + clause[verb.end() :]
    return None
