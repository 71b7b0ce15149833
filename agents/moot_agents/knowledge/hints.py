"""Likely mistakes in general rules and tables, each of which would silently do nothing."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, combinations, islice

from moot_agents.hints import Hint, Vocabulary, scope
from moot_agents.knowledge.believer import BelieverBrief, places_of
from moot_protocols.logic import Formula, Literal, Rule, Table, atom_of, mentions
from moot_protocols.logic.formulas import is_rule_atom, variables_in
from moot_protocols.logic.knowledge import KnowledgeBase, signature_of
from moot_protocols.logic.parser import rule_in
from moot_protocols.prose import counted
from moot_protocols.tables.indexes import all_folded
from moot_protocols.times import ISO_DATE
from moot_protocols.values import folded, split

_CAPITAL = re.compile(r"[A-Z]\w*")
_PADDED = re.compile(r"\n(0+([0-9]+))$", re.MULTILINE)
_DAY = re.compile(rf"{ISO_DATE}(?! \d)")
_DAY_AND_TIME = re.compile(rf'"{ISO_DATE} \d')
_MOST_NOTICES = 20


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
        self._lists = [
            (name, table)
            for name, brief in briefs.items()
            if (table := getattr(getattr(brief, "options", ()), "table", None)) is not None
        ]
        """The tables that give options."""
        self._rules = [formula for formula in self._places if isinstance(formula, Rule)]

    def __iter__(self) -> Iterator[Hint]:
        for rule in self._rules:
            texts = self._meant_as_variables(rule)
            if rule.is_general:
                texts = chain(texts, self._unsupplied(rule), self._shared_variables(rule))
                texts = chain(texts, self._counted_once(rule), self._days_beside_times(rule))
            for text in texts:
                yield Hint(text, *self._places[rule], item=rule)
        yield from self._notices()
        yield from self._padded_keys()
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
    def _signatures(self) -> set[tuple[str, int]]:
        facts = (*self._places, *(option for option in self._options if option[-1] == ")"))
        return set(KnowledgeBase(facts, [table for _, table in self._tables]).signatures())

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
            if predicate[0] in "?(" or signature in self._signatures or claim in self._options:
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

    def _columns_read(self, rule: Rule) -> Iterator[tuple[Table, str]]:
        names = [name for name, arity in map(signature_of, rule.conditions) if arity == 2]
        return ((t, c) for _, t in self._tables for c in t.columns if c in names)

    def _counted_once(self, rule: Rule) -> Iterator[str]:
        for table, column in self._columns_read(rule):
            if table.counts_once(column):
                yield (
                    f"{table.name} repeats one {column} in the rows of each {table.key_heading}, "
                    f"so this rule counts it once; to count each row, write sum({column})"
                )

    def _days_beside_times(self, rule: Rule) -> Iterator[str]:
        read = self._columns_read(rule) if rule.comparisons else ()
        columns = ("\n".join(table.columns[column]) for table, column in read)
        text = "\n".join([rule, *(cells for cells in columns if "-" in cells)])
        if _DAY_AND_TIME.search(text) and (day := _DAY.search(text)):
            yield f"beside a time, a rule takes {day[0]} as 00:00 on that day; write the time meant"

    def _notices(self) -> Iterator[Hint]:
        hints: dict[str, Hint] = {}
        for place, tables in (("options", self._lists), ("tables", self._tables)):
            for name, table in tables:
                notices = table.notices[:_MOST_NOTICES]
                if more := len(table.notices) - len(notices):
                    notices.append(f"{table.name}: and so on, in {counted(more, 'more row')}")
                if any(other.select([table.key_heading])[0] for _, other in self._tables):
                    cause = f"{table.key_heading} is read as a heading, but is a key elsewhere"
                    notices.append(f"{table.name}: {cause}; add a row of headings if there is none")
                hints |= {text: Hint(text, "agents", name, place) for text in notices}
        return iter(hints.values())

    def _padded_keys(self) -> Iterator[Hint]:
        """A spreadsheet drops the zeros of 00417 if it takes that code for a number."""
        holders: list[tuple[str, Collection[str]]] = [(t.name, t.keys) for _, t in self._tables]
        holders.append(("the list of options", self._options))
        places = [(name, "tables") for name, _ in self._tables]
        for number, (holder, keys) in enumerate(holders if self._tables else ()):
            codes = {short: code for code, short in _PADDED.findall("\n".join(["", *keys]))}
            for other_number, (other, others) in enumerate(holders if codes else ()):
                for short in sorted(codes.keys() & others)[:1]:
                    text = f"{holder} has {codes[short]} and {other} has {short}, which differ"
                    place = places[min(number, other_number, len(places) - 1)]
                    yield Hint(f"{text}; if they are one key, spell them alike", "agents", *place)

    def _options_outside_keys(self) -> Iterator[Hint]:
        for name, table in self._tables:
            is_looked_up = self._looked_up_by_option & table.columns.keys()
            if is_looked_up and not any(table.select([option])[0] for option in self._options):
                options = set(map(folded, self._options))
                for column in (c for c, t in table.columns.items() if options & set(all_folded(t))):
                    text = (
                        f'{table.name} has the options under "{column}", but the key is its '
                        f'first column, "{table.key_heading}"; move "{column}" to the front'
                    )
                    yield Hint(text, "agents", name, "tables")

    def _rival_values(self) -> Iterator[Hint]:
        for (_, first), (name, second) in combinations(self._tables, 2):
            for predicate in sorted(first.columns.keys() & second.columns.keys()):
                known = {folded(key): value for key, value in first.matching(predicate, None, None)}
                facts = (f for f in second.matching(predicate, None, None) if folded(f[0]) in known)
                rivals = ((k, v) for k, v in facts if f"{predicate}({k}, {v})" not in first)
                for key, value in islice(rivals, 1):
                    text = (
                        f"{first.name} gives {predicate}({key}, {known[folded(key)]}) and "
                        f"{second.name} {predicate}({key}, {value}); "
                        "if both mean one value, correct the one that is out of date"
                    )
                    yield Hint(text, "agents", name, "tables")
