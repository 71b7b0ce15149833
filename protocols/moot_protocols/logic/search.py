"""Builds arguments lazily, backwards from a claim."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias

from moot_protocols.logic.arguments import forward
from moot_protocols.logic.formulas import Formula, Literal, Rule, conclusion_of, negate

PATIENCE = 5_000
"""Dead ends met since the last argument, after which a search gives up."""

_Path: TypeAlias = "tuple[Literal, _Path] | None"
_Agenda: TypeAlias = "tuple[Literal, bool, _Path, _Agenda] | None"
"""Literals still to derive: each with whether it must rest on `using`, and what it leads to."""


def derivations(
    claim: Literal, sources_of: Callable[[Literal], Iterable[Formula]], using: Literal | None = None
) -> Iterator[dict[Literal, Formula]]:
    """The consistent, non-circular derivations of a claim, short ones first.

    With `using`, only those that rest on that premise.
    """
    sources = _usable_sources(claim, sources_of)
    distance = _distances(sources, using)
    if claim not in sources or (using and claim not in distance):
        return

    def choices(literal: Literal, carries: bool) -> Iterator[tuple[Formula, Literal | None]]:
        """Sources for a literal, each with the condition through which `using` comes in."""
        if not carries or literal == using:
            return ((source, None) for source in sources[literal])
        rules = (source for source in sources[literal] if isinstance(source, Rule))
        pairs = [(rule, c) for rule in rules for c in rule.conditions if c in distance]
        return iter(sorted(pairs, key=lambda pair: distance[pair[1]]))

    chosen: dict[Literal, Formula] = {}
    seen: set[frozenset[Formula]] = set()
    path: _Path = (claim, None)
    agenda: _Agenda = None
    stack = [(claim, choices(claim, using is not None), path, agenda)]
    dead_ends = 0
    while stack and dead_ends < PATIENCE:
        literal, options, path, agenda = stack[-1]
        if (option := next(options, None)) is None:
            stack.pop()
            chosen.pop(literal, None)
            continue
        source, carrier = option
        chosen[literal] = source
        if isinstance(source, Rule):
            for condition in reversed(source.conditions):
                if condition != carrier:
                    agenda = (condition, False, path, agenda)
            if carrier:
                agenda = (carrier, True, path, agenda)
        while agenda and agenda[0] in chosen and not _on(agenda[2], agenda[0]):
            agenda = agenda[3]
        if agenda is None and (key := frozenset(chosen.values())) not in seen:
            seen.add(key)
            dead_ends = 0
            yield forward(chosen.values())
        elif agenda is None or agenda[0] in chosen or negate(agenda[0]) in chosen:
            dead_ends += 1
        else:
            literal, carries, path, agenda = agenda
            stack.append((literal, choices(literal, carries), (literal, path), agenda))


def _on(path: _Path, literal: Literal) -> bool:
    while path and path[0] != literal:
        path = path[1]
    return path is not None


def _usable_sources(
    claim: Literal, sources_of: Callable[[Literal], Iterable[Formula]]
) -> dict[Literal, list[Formula]]:
    """For each derivable literal below the claim, the sources that can fire, shallowest first."""
    formulas: list[Formula] = []
    below, seen = [claim], {claim}
    for literal in below:
        for source in sources_of(literal):
            formulas.append(source)
            if isinstance(source, Rule):
                for condition in source.conditions:
                    if condition not in seen:
                        seen.add(condition)
                        below.append(condition)
    rank = {literal: index for index, literal in enumerate(forward(formulas))}
    ranked = []
    for source in formulas:
        if not isinstance(source, Rule):
            ranked.append((-1, source))
        elif all(condition in rank for condition in source.conditions):
            ranked.append((max(rank[condition] for condition in source.conditions), source))
    sources = defaultdict(list)
    for _, source in sorted(ranked):
        sources[conclusion_of(source)].append(source)
    return sources


def _distances(sources: dict[Literal, list[Formula]], start: Literal | None) -> dict[Literal, int]:
    """How many inferences each literal lies beyond `start`."""
    if start is None or start not in sources:
        return {}
    leads_to = defaultdict(list)
    for literal, formulas in sources.items():
        for source in formulas:
            if isinstance(source, Rule):
                for condition in source.conditions:
                    leads_to[condition].append(literal)
    distance, queue = {start: 0}, [start]
    for literal in queue:
        for conclusion in leads_to[literal]:
            if conclusion not in distance:
                distance[conclusion] = distance[literal] + 1
                queue.append(conclusion)
    return distance
