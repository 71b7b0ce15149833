"""Likely mistakes in general rules and tables, each of which would silently do nothing."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, combinations, islice

from moot_agents.believer import BelieverBrief, places_of
from moot_agents.hints import Hint, Vocabulary, scope
from moot_protocols.logic import Formula, Literal, Rule, atom_of, mentions
from moot_protocols.logic.formulas import is_rule_atom, variables_in
from moot_protocols.logic.knowledge import KnowledgeBase, signature_of
from moot_protocols.logic.parser import rule_in
from moot_protocols.logic.trees import split
from moot_protocols.logic.values import plain
from moot_protocols.view import counted

_CAPITAL = re.compile(r"[A-Z]\w*")


class KnowledgeHints:
    """The hints on a scenario's beliefs and tables, or on one agent's file if `partial`."""

    def __init__(
        self,
        briefs: Mapping[str, BelieverBrief],
        agreed: Sequence[Formula],
        options: Collection[Literal],
        partial: bool,
    ) -> None:
        self._places, self._options, self._partial = places_of(briefs, agreed), options, partial
        self._tables = [(name, table) for name, brief in briefs.items() for table in brief.tables]
        self._rules = [formula for formula in self._places if isinstance(formula, Rule)]

    def __iter__(self) -> Iterator[Hint]:
        for rule in self._rules:
            texts = self._meant_as_variables(rule)
            if rule.is_general:
                texts = chain(texts, self._unsupplied(rule), self._shared_variables(rule))
            for text in chain(texts, self._other_case(rule) if self._tables else ()):
                yield Hint(text, *self._places[rule], item=rule)
        yield from self._keys_in_other_case()
        yield from self._options_outside_keys()
        yield from self._rival_values()

    @cached_property
    def _terms(self) -> set[str]:
        """Every name and value that a fact or an option has."""
        premises = (formula for formula in self._places if not isinstance(formula, Rule))
        terms = {word for fact in chain(premises, self._options) for word in mentions(fact)}
        for _, table in self._tables:
            terms.update(table.keys, *table.columns.values())
        return terms

    @cached_property
    def _by_case(self) -> dict[str, str]:
        return {_folded(term): term for term in sorted(self._terms)}

    @cached_property
    def _signatures(self) -> set[tuple[str, int]]:
        base = KnowledgeBase((*self._places, *self._options), [t for _, t in self._tables])
        return set(base.signatures())

    @cached_property
    def _looked_up_by_option(self) -> set[str]:
        """The predicates that some rule applies to the option, as in `?v & price(?v, ?p)`."""
        claims = ((rule, split(atom_of(c))) for rule in self._rules for c in rule.conditions)
        return {name for rule, (name, terms) in claims if set(terms[:1]) & set(rule.conditions)}

    def _meant_as_variables(self, rule: Rule) -> Iterator[str]:
        for word in sorted(filter(_CAPITAL.fullmatch, mentions(rule))) if "(" in rule else ():
            is_argument = re.search(rf"(\(|, ){word}[,)]", rule)
            is_like_one = len(word) == 1 or len(re.findall(rf"\b{word}\b", rule)) > 1
            if is_argument and is_like_one and word not in self._terms:
                yield f"{word} is a constant, which no fact has; write a variable ?{word.lower()}"

    def _unsupplied(self, rule: Rule) -> Iterator[str]:
        for claim in (*rule.conditions, *rule.exceptions):
            predicate, count = signature = signature_of(claim)
            if predicate[0] in "?(" or signature in self._signatures:
                continue
            if counts := sorted(n for name, n in self._signatures if name == predicate):
                has = counted(counts[0], "argument")
                yield f"{claim} can never hold: elsewhere {predicate} has {has}, not {count}"
                continue
            # An exception may well be one that nobody can supply today.
            is_open = self._partial or claim in rule.exceptions
            known = Vocabulary((name for name, _ in self._signatures), is_open)
            for _, guess in known.strays([predicate]):
                yield f'no fact, column or rule{scope(self._partial)} gives "{predicate}"{guess}'

    def _shared_variables(self, rule: Rule) -> Iterator[str]:
        if is_rule_atom(rule.conclusion) and rule.conclusion[0] == "~":
            own = {name for c in rule.conditions for name in variables_in(c)} - {*rule.conditions}
            named = rule_in(rule.conclusion[1:])
            if shared := own.intersection(variables_in(named.conclusion)):
                yield (
                    f'this undercuts "{named:.80}" for every {min(shared)}; to except just some, '
                    'give that rule an "unless"'
                )

    def _other_case(self, rule: Rule) -> Iterator[str]:
        for word in sorted(mentions(rule)):
            is_value = f"={word}" in mentions(rule) or f" {word})" in rule
            if is_value and word not in self._terms and (meant := self._by_case.get(_folded(word))):
                yield f"no fact has the value {word}, and case matters; did you mean {meant}?"

    def _keys_in_other_case(self) -> Iterator[Hint]:
        options = {_folded(option): option for option in self._options} if self._tables else {}
        for name, table in self._tables:
            strays = (key for key in table.keys if key not in self._options)
            for key in (key for key in strays if _folded(key) in options):
                text = f"{table.name} has the key {key}, but the option is {options[_folded(key)]}"
                yield Hint(f"{text}; case matters", "agents", name, "tables")

    def _options_outside_keys(self) -> Iterator[Hint]:
        options = set(self._options)
        for name, table in self._tables:
            if options.isdisjoint(table.keys) and self._looked_up_by_option & table.columns.keys():
                for column in (c for c, cells in table.columns.items() if options & set(cells)):
                    text = (
                        f'{table.name} has the options under "{column}", but the key is its '
                        f'first column, "{table.key_heading}"; move "{column}" to the front'
                    )
                    yield Hint(text, "agents", name, "tables")

    def _rival_values(self) -> Iterator[Hint]:
        for (_, first), (name, second) in combinations(self._tables, 2):
            for predicate in sorted(first.columns.keys() & second.columns.keys()):
                known = dict(first.matching(predicate, None, None))
                facts = (
                    fact for fact in second.matching(predicate, None, None) if fact[0] in known
                )
                rivals = ((k, v) for k, v in facts if f"{predicate}({k}, {v})" not in first)
                for key, value in islice(rivals, 1):
                    text = (
                        f"{first.name} gives {predicate}({key}, {known[key]}) and {second.name} "
                        f"{predicate}({key}, {value}); both count, unless a rule denies one"
                    )
                    yield Hint(text, "agents", name, "tables")


def _folded(term: str) -> str:
    return str(plain(term)).casefold() if term[:1] == '"' else term.casefold()
