"""Every party's premises, rules and rows in one place."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from moot.files.scenario import Scenario
from moot_agents.deliberation import Brief
from moot_protocols.deliberation import Terms
from moot_protocols.logic import Formula, Literal, Rule, mentions, negate
from moot_protocols.logic.parser import predicate_of
from moot_protocols.values import unquoted

UNKNOWN = "<unknown>"
"""Stands for a value that a table lacks. No term can be spelled like this."""


class Row(NamedTuple):
    table: int
    number: int


class Pool:
    """What is agreed, and what the parties hold and may vouch for."""

    def __init__(self, scenario: Scenario) -> None:
        assert isinstance(scenario.terms, Terms)
        self.terms, self.settings = scenario.terms, scenario.terms.settings
        self.briefs = {n: b for n, b in scenario.briefs.items() if isinstance(b, Brief)}
        self.options = list(dict.fromkeys(o for b in self.briefs.values() for o in b.options))
        self.axioms = {f for f in self.terms.agreed if not isinstance(f, Rule)}
        self.above = self._ranked_pairs()
        self.holders: dict[Formula, set[str]] = defaultdict(set)
        self.believed: set[Formula] = set()
        for name, brief in self.briefs.items():
            for belief in brief.beliefs:
                if self._may_vouch(name, belief):
                    self.holders[belief].add(name)
                    self.believed.add(belief)
        self.tables = [table for brief in self.briefs.values() for table in brief.tables]
        self.columns: set[str] = set()
        """Those in which every key should have a value."""
        self.rows: dict[Literal, list[Row]] = defaultdict(list)
        """The rows that give each fact, or that lack a value although their key has others."""
        self._read_tables()
        formulas = dict.fromkeys((*self.terms.agreed, *self.holders))
        self.rules = [formula for formula in formulas if isinstance(formula, Rule)]
        literals = (formula for formula in self.holders if not isinstance(formula, Rule))
        self.premises = {literal for literal in literals if not self._is_given_up(literal)}

    def needs_value(self, rule: Rule, column: str) -> bool:
        owners = (self.briefs[name] for name in self.holders.get(rule, ()))
        return column in self.columns and not any(column in b.optional_columns for b in owners)

    def _ranked_pairs(self) -> set[tuple[Formula, Formula]]:
        """Each premise or rule's atom, with each that the order puts below it."""
        chains = ([f.atom if isinstance(f, Rule) else f for f in c] for c in self.settings.order)
        pairs = {pair for chain in chains for pair in combinations(chain, 2)}
        while more := {(a, d) for a, b in pairs for c, d in pairs if b == c} - pairs:
            pairs |= more
        return pairs

    def _may_vouch(self, agent: str, formula: Formula) -> bool:
        if not (sources := self.settings.sources):
            return True
        return agent in sources.get(predicate_of(formula), sources.get("*", [agent]))

    def _is_given_up(self, premise: Literal) -> bool:
        """Of a premise and its bare denial, the order picks one, or else the number of holders."""
        denial = negate(premise)
        if denial not in self.holders or (premise, denial) in self.above:
            return False
        is_outnumbered = len(self.holders[denial]) > len(self.holders[premise])
        return (denial, premise) in self.above or is_outnumbered

    def _read_tables(self) -> None:
        held = ((name, table) for name, brief in self.briefs.items() for table in brief.tables)
        for place, (name, table) in enumerate(held):
            lines: dict[str, list[Row]] = defaultdict(list)
            for number, key in enumerate(table.keys):
                lines[self._spelled(key)].append(Row(place, number))
            for column, cells in table.columns.items():
                is_needed = column not in self.briefs[name].optional_columns
                if is_needed:
                    self.columns.add(column)
                if not self._may_vouch(name, column):
                    continue
                for key, rows in lines.items():
                    for row in rows:
                        if cell := cells[row.number]:
                            fact = f"{column}({key}, {self._spelled(cell)})"
                            self.holders[fact].add(name)
                            self.rows[fact].append(row)
                        elif is_needed and len(rows) > 1:
                            self.rows[f"{column}({key}, {UNKNOWN})"].append(row)

    def _spelled(self, term: str) -> str:
        """A cell as the options and formulas spell it, whatever its case and spacing."""
        return self._spellings.setdefault(_folded(term), term)

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {_folded(term): term for term in reversed(list(self._written_terms()))}

    def _written_terms(self) -> Iterator[str]:
        yield from self.options
        for formula in (*self.terms.agreed, *sorted(self.believed)):
            yield from sorted(mentions(formula))


def _folded(term: str) -> str:
    return " ".join(unquoted(term).casefold().split())
