"""Builds arguments lazily, backwards from a claim."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple, TypeAlias

from moot_protocols.logic.arguments import forward, steps_to
from moot_protocols.logic.formulas import Formula, Literal, Rule, conclusion_of, negate

MAX_DEAD_ENDS = 5_000
"""Dead ends met since the last argument, after which a search gives up."""

Steps: TypeAlias = dict[Literal, Formula]
_Path: TypeAlias = "tuple[Literal, _Path] | None"
_Agenda: TypeAlias = "tuple[Literal, bool, _Path, _Agenda] | None"
"""Literals still to derive: each with whether it must rest on `using`, and what it leads to."""


class Materials(NamedTuple):
    """What a derivation may be built from."""

    rules_for: Mapping[Literal, Iterable[Rule]]
    rules_from: Mapping[Literal, Iterable[Rule]]
    usable: Callable[[Formula], bool]
    """Whether a literal may be a premise, or one of those rules a step."""


class Chains:
    """A breadth-first search from one premise. It goes only as far as it is asked to, and goes on
    from there, so that many claims cost one search. It holds while the materials stay the same."""

    def __init__(self, start: Literal, avoiding: Literal | None = None) -> None:
        self.start, self._avoiding = start, avoiding
        self.last_links: dict[Literal, tuple[Formula, Literal | None]] = {start: (start, None)}
        """Each literal reached so far, with the last link of a shortest chain of rules to it."""
        self._queue = deque([start])

    def extend(self, materials: Materials, until: Literal | None = None) -> None:
        links, queue = self.last_links, self._queue
        while queue and until not in links:
            literal = queue.popleft()
            for rule in materials.rules_from.get(literal, ()):
                end = rule.conclusion
                if end not in links and end != self._avoiding and materials.usable(rule):
                    links[end] = rule, literal
                    queue.append(end)

    def to(self, claim: Literal, materials: Materials) -> Steps:
        """A shortest chain to a claim that does not pass its negation; empty if there is none."""
        self.extend(materials, claim)
        steps: Steps = {}
        end = claim if claim in self.last_links else None
        while end:
            steps[end], end = self.last_links[end]
        if negate(claim) in steps and negate(claim) != self.start:
            return Chains(self.start, negate(claim)).to(claim, materials)
        return steps


def derivations(
    claim: Literal, materials: Materials, chains: Chains | None = None
) -> Iterator[Steps]:
    """The consistent, non-circular derivations of a claim, short ones first.

    With `chains`, only those that rest on its start. Most callers want just one, so the first is
    sought directly, and everything below the claim is ranked only for those who ask for more.
    """
    using, links = (chains.start, chains.to(claim, materials)) if chains else (None, {})
    if using and not links:
        return
    first = _shallowest(claim, materials, links)
    if first is None and not using:
        return
    if first and not any(negate(literal) in first for literal in first):
        yield first
    yield from (steps for steps in _every(claim, materials, using) if steps != first)


def _shallowest(claim: Literal, materials: Materials, fixed: Steps) -> Steps | None:
    """Search breadth first, and stop once the claim follows. Some literals have `fixed` sources."""
    rules_for, _, usable = materials
    if claim not in fixed and usable(claim):
        return {claim: claim}
    derived: Steps = {}
    waiting: dict[Literal, list[Rule]] = {claim: [], negate(claim): []}
    below = [claim]
    for literal in below:
        source = fixed.get(literal)
        if source == literal:
            return {claim: claim}
        for rule in (source,) if isinstance(source, Rule) else rules_for.get(literal, ()):
            if literal in derived or not usable(rule):
                continue
            for condition in rule.conditions:
                if condition not in waiting:
                    waiting[condition] = []
                    if fixed.get(condition, condition) == condition and usable(condition):
                        derived[condition] = condition
                    else:
                        below.append(condition)
                waiting[condition].append(rule)
            ready = [rule]
            for step in ready:
                if step.conclusion not in derived and all(map(derived.get, step.conditions)):
                    derived[step.conclusion] = step
                    ready += waiting[step.conclusion]
            if claim in derived:
                return steps_to(claim, derived)
    return None


def _every(claim: Literal, materials: Materials, using: Literal | None) -> Iterator[Steps]:
    sources = _usable_sources(claim, materials)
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
    while stack and dead_ends < MAX_DEAD_ENDS:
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


def _usable_sources(claim: Literal, materials: Materials) -> dict[Literal, list[Formula]]:
    """For each derivable literal below the claim, the sources that can fire, shallowest first."""
    formulas: list[Formula] = []
    below, seen = [claim], {claim}
    for literal in below:
        for source in filter(materials.usable, (literal, *materials.rules_for.get(literal, ()))):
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
