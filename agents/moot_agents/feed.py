"""What a program gives a running agent: functions to look facts up with, and late facts."""

from collections.abc import Callable, Iterable, Mapping, Set
from inspect import Parameter, signature
from threading import Lock
from typing import Any
from weakref import WeakSet

from moot_agents.inputs import InputLog
from moot_protocols.logic import Formula, FormulaError, Literal, parse
from moot_protocols.logic.cells import cell_for
from moot_protocols.logic.formulas import Rule, is_general
from moot_protocols.logic.knowledge import Query
from moot_protocols.logic.trees import split, written
from moot_protocols.logic.values import BadValue, plain, term_of

NO_VALUE, FALSE = "?", "?false"
"""What a lookup's result has in place of a fact. To a rule they are alike, but not to a test."""


def cell_in(fact: str) -> str:
    """A lookup's fact about one key, as a table would hold it."""
    if fact in (NO_VALUE, FALSE):
        return fact[1:]
    _, *values = split(fact)[1]
    return cell_for(values[0]) if values else "true"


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
        self._facts: dict[str, None] = {}
        self._logs: WeakSet[InputLog] = WeakSet()
        self._lock = Lock()

    def add(self, *facts: Formula) -> None:
        """Hand over premises or rules, from any thread; raises `FormulaError`.

        The agent takes them in at its next move, in each dialogue that has or is given this feed.
        """
        formulas = list(map(parse, facts))
        for formula in formulas:
            if is_general(formula) and not isinstance(formula, Rule):
                raise FormulaError(f"{formula} has a variable, which only a rule can bind")
        with self._lock:
            for formula in map(str, formulas):
                self._facts.pop(formula, None)
                self._facts[formula] = None
            for log in self._logs:
                log.offer(list(map(str, formulas)))

    def attach(self, log: InputLog) -> None:
        """Copy to an agent's input log what has been added, and what will be."""
        with self._lock:
            self._logs.add(log)
            known = set(log.offered)
            log.offer([fact for fact in self._facts if fact not in known])
