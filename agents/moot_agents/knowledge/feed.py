"""What a program gives a running agent: functions to look facts up with, and late facts."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence, Set
from inspect import Parameter, signature
from threading import Lock
from typing import Any
from weakref import WeakSet

from moot_agents.storage.inputs import InputLog
from moot_protocols.logic import Formula, FormulaError, Literal, atom_of, parse
from moot_protocols.logic.formulas import Rule, is_general
from moot_protocols.logic.knowledge import Query
from moot_protocols.logic.quantities import GAP, in_line, quantity_of
from moot_protocols.logic.trees import written
from moot_protocols.model import did_you_mean
from moot_protocols.tables.cells import cell_for
from moot_protocols.values import BadValue, plain, split, term_of

NO_VALUE, FALSE = "?", "?false"
"""What a lookup's result has in place of a fact. To a rule they are alike, but not to a test."""

WITHDRAWN = "?withdrawn "
"""In an input log, this comes before a formula that no longer holds."""


def cell_in(fact: str) -> str:
    """A lookup's fact about one key, as a table would hold it."""
    if fact in (NO_VALUE, FALSE):
        return fact[1:]
    _, *values = split(fact)[1]
    return cell_for(values[0]) if values else "true"


def formulas_in(source: str, facts: Sequence[str]) -> Iterator[Formula]:
    """What rules make of a lookup's result. A list's items are rows; None or no rows is a gap."""
    quantities = Counter(map(quantity_of, facts))
    for number, fact in enumerate(facts or [NO_VALUE], 1):
        if fact == NO_VALUE and not facts[1:] and not source.endswith("()"):
            yield parse(f"{source[:-1]}, {GAP})")
        elif fact not in (NO_VALUE, FALSE):
            is_line = (quantity := quantity_of(fact)) and quantities[quantity] > 1
            yield parse(in_line(fact, number, "a lookup") if is_line else fact)


class Lookup:
    """A function for a predicate. Its parameters are the first arguments, and it gives the rest."""

    def __init__(self, predicate: str, function: Callable[..., Any]) -> None:
        self.predicate, self._function = predicate, function
        try:
            parameters = signature(function).parameters.values()
        except ValueError:  # a built-in, such as a dictionary's `get`
            self.arity = 1
        else:
            positional = [p for p in parameters if p.kind <= Parameter.VAR_POSITIONAL]
            needed = (p for p in positional if p.default is p.empty and p.kind != p.VAR_POSITIONAL)
            self.arity = len(list(needed)) or len(positional[:1])

    def question(self, query: Query) -> Query | None:
        """The call that answers a query; None if the query leaves a parameter open."""
        given = query.arguments[: self.arity]
        return Query(self.predicate, given) if len(given) == self.arity and all(given) else None

    def call(self, question: Query) -> Any:
        return self._function(*(plain(term or "") for term in question.arguments))

    def facts(self, question: Query, result: object) -> list[Literal]:
        """True says that the predicate holds, a tuple is several arguments, and any other
        collection is several facts."""
        if isinstance(result, Mapping):
            raise BadValue("a mapping is not a number, a date or text")
        if isinstance(result, Iterable) and not isinstance(result, str | tuple):
            facts = [fact for item in result for fact in self.facts(question, item)]
            return sorted(facts) if isinstance(result, Set) else facts
        values = () if result is True else result if isinstance(result, tuple) else (result,)
        if result is False or any(value is None or value != value for value in values):  # or NaN
            return [FALSE if result is False else NO_VALUE]
        arguments = [*filter(None, question.arguments), *map(term_of, values)]
        return [written((self.predicate, *arguments)) if arguments else self.predicate]


class Feed:
    """Knowledge that reaches one agent from the program that runs it.

    Each keyword names a predicate, and gives the function, plain or `async`, that looks it up.
    """

    def __init__(self, **lookups: Callable[..., Any]) -> None:
        self.lookups = {name: Lookup(name, function) for name, function in lookups.items()}
        self.inputs = tuple((name, lookup.arity) for name, lookup in self.lookups.items())
        self._entries: list[str] = []
        self._logs: WeakSet[InputLog] = WeakSet()
        self._lock = Lock()

    def add(self, *facts: Formula) -> None:
        """Hand over premises or rules, from any thread; raises `FormulaError`.

        The agent takes them in at its next move, in each dialogue that has or is given this feed.
        A premise replaces its negation, and any other number, date or time for the same thing.
        """
        self._offer("", facts)

    def withdraw(self, *facts: Formula) -> None:
        """Have the agent give up premises or rules, whether from this feed or from its brief."""
        self._offer(WITHDRAWN, facts)

    def _offer(self, mark: str, facts: Iterable[Formula]) -> None:
        formulas = list(map(parse, facts))
        for formula in formulas:
            if is_general(formula) and not isinstance(formula, Rule):
                raise FormulaError(f"{formula} has a variable, which only a rule can bind")
        entries = [mark + formula for formula in formulas]
        with self._lock:
            self._entries = _latest([*self._entries, *entries])
            for log in self._logs:
                log.offer(entries)

    def attach(self, log: InputLog) -> None:
        """Copy to an agent's input log what has been added, and what will be."""
        with self._lock:
            self._logs.add(log)
            known = set(_latest(log.offered))
            log.offer([entry for entry in self._entries if entry not in known])

    def check(self, used: Set[str], unsupplied: Set[str]) -> None:
        """Raise `ValueError` at a keyword that no rule or requirement uses, if it is much like a
        name that is used, or if some rule has a condition that nothing supplies."""
        for keyword in sorted(self.lookups.keys() - used):
            wanted = sorted(unsupplied - self.lookups.keys())
            guess = did_you_mean(keyword, used - self.lookups.keys())
            if guess or wanted:
                advice = guess or f', and nothing supplies "{wanted[0]}"'
                raise ValueError(f'the feed looks up "{keyword}", which nothing uses{advice}')


def topic_of(formula: Formula) -> Hashable:
    """Two premises on one topic cannot both hold."""
    if isinstance(formula, Rule):
        return formula
    return quantity_of(formula) or atom_of(formula)


def _latest(entries: Iterable[str]) -> list[str]:
    """The entries that no later one undoes."""
    latest: dict[Hashable, str] = {}
    for entry in entries:
        formula = parse(entry.removeprefix(WITHDRAWN))
        topic = topic_of(formula)
        if entry.startswith(WITHDRAWN) and latest.get(topic) != formula:
            topic = formula, WITHDRAWN
        latest.pop(topic, None)
        latest[topic] = entry
    return list(latest.values())
