"""The graph that `Labelling` labels when an ordering decides which attacks succeed.

Arguments with one conclusion and one strength defeat, and are defeated on that conclusion by,
the same arguments, so one node stands for them all.
"""

from collections import defaultdict, deque
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from moot_protocols.logic.formulas import Formula, Literal, Rule, conclusion_of, negate
from moot_protocols.logic.graphs import components
from moot_protocols.logic.labelling import Labelling, Support, Supports
from moot_protocols.logic.ordering import Ordering, Strength

MAX_INFERENCES = 200_000

MAX_WATCHED = 10
"""The strongest argument that repeats no literal is NP-hard to find. So on a cycle with more
literals to watch than this, an argument may go round, as ASPIC+ itself allows."""


class TooManyArguments(ValueError):
    """A theory whose arguments differ in more ways than can be compared."""


class Kind(NamedTuple):
    """The arguments for `claim` of one strength that have passed through the same literals."""

    claim: Literal
    strength: Strength
    through: frozenset[Literal]


class Defeater(NamedTuple):
    """The arguments for `claim` that are not weaker than `strength`."""

    claim: Literal
    strength: Strength


class RankedGraph:
    """A theory's arguments by claim and strength, with their labels."""

    def __init__(
        self, formulas: Iterable[Formula], certain: Mapping[Literal, int], ordering: Ordering
    ) -> None:
        """`certain` gives the worlds in which each axiom or assumption holds."""
        kinds: dict[Kind, int] = {}
        self.labels = Labelling(self._supports_of, kinds)
        self._ordering = ordering
        self._formulas = list(formulas)
        self._certain = certain
        self._circles = _circles(self._formulas, certain, ordering)
        self._kinds: dict[Literal, list[Kind]] = defaultdict(list)
        self._supports: dict[Kind, dict[int, Support]] = {}
        self._defeaters: dict[Literal, set[Defeater]] = defaultdict(set)
        self._uses: dict[Literal, list[Rule]] = defaultdict(list)
        self._queue: deque[Kind] = deque()
        self._inferences = 0
        for literal, worlds in certain.items():
            kinds[self._kind(literal, Strength(), ())] = worlds
        for formula in self._formulas:
            self._enter(formula)
        self._infer()

    def extend(self, formula: Formula) -> bool:
        """Take in one more formula, or return False if the graph must be built afresh."""
        self._formulas.append(formula)
        if _circles(self._formulas, self._certain, self._ordering) != self._circles:
            return False
        self.labels.link()
        self._enter(formula)
        self._infer()
        return True

    def _supports_of(self, node: Hashable) -> Supports:
        if isinstance(node, Kind):
            return self._supports[node]
        if isinstance(node, Defeater):
            self._defeaters[node.claim].add(node)
            kinds = self._kinds.get(node.claim, ())
            weaker = self._ordering.is_weaker
            return {k: ((k,), ()) for k in kinds if not weaker(k.strength, node.strength)}
        assert isinstance(node, str)
        return {kind: ((kind,), ()) for kind in self._kinds.get(node, ())}

    def _enter(self, formula: Formula) -> None:
        if isinstance(formula, Rule):
            for condition in formula.conditions:
                self._uses[condition].append(formula)
            self._apply(formula, [self._kinds[c] for c in formula.conditions])
        else:
            strength = self._ordering.of_premise(formula)
            self._support(formula, strength, (), [Defeater(negate(formula), strength)])

    def _support(
        self, claim: Literal, strength: Strength, parts: Sequence[Kind], against: Sequence[Hashable]
    ) -> None:
        supports = self._supports[kind := self._kind(claim, strength, parts)]
        supports[len(supports)] = parts, against
        self.labels.forget(kind)

    def _kind(self, claim: Literal, strength: Strength, parts: Iterable[Kind]) -> Kind:
        through = self._circles.get(claim, frozenset())
        if through:
            through &= {claim}.union(*(part.through for part in parts))
        kind = Kind(claim, strength, through)
        if kind not in self._supports:
            self._supports[kind] = {}
            self._queue.append(kind)
        return kind

    def _infer(self) -> None:
        while self._queue:  # each combination of parts is met when its last part arrives
            kind = self._queue.popleft()
            self._kinds[kind.claim].append(kind)
            for node in (kind.claim, *self._defeaters.get(kind.claim, ())):
                self.labels.forget(node)
            for rule in self._uses.get(kind.claim, ()):
                choices = [[kind] if c == kind.claim else self._kinds[c] for c in rule.conditions]
                self._apply(rule, choices)

    def _apply(self, rule: Rule, choices: Sequence[Sequence[Kind]]) -> None:
        for parts in product(*choices):
            self._inferences += 1
            if self._inferences > MAX_INFERENCES:
                raise TooManyArguments(
                    f"under {self._ordering.link} this theory has over {MAX_INFERENCES:,} distinct "
                    "inferences; rank fewer formulas, break its cycles of rules, or compare "
                    "arguments in another way"
                )
            if not any(rule.conclusion in part.through for part in parts):
                strength = self._ordering.of_inference(rule, [part.strength for part in parts])
                defeaters = (Defeater(negate(rule.conclusion), strength), *rule.undercutters)
                self._support(rule.conclusion, strength, parts, () if rule.strict else defeaters)


def _circles(
    formulas: Sequence[Formula], certain: Collection[Literal], ordering: Ordering
) -> dict[Literal, frozenset[Literal]]:
    """For a literal on a cycle of rules, those on that cycle which an argument must not repeat.

    Going round a circle could lend a weak claim the strength of the circle's rules. Keeping track
    of that multiplies the kinds, so it is done only where a longer argument can be the stronger:
    never with nothing ranked or under the elitist weakest link, and under last link only below a
    strict rule or at a contested claim whose last step can vary in strength.
    """
    if ordering.longer_is_weaker or not any(map(ordering.ranks, formulas)):
        return {}
    claimed = {*certain, *map(conclusion_of, formulas)}
    graph: dict[Literal, list[Literal]] = defaultdict(list)
    sensitive: set[Literal] = set()
    for rule in (formula for formula in formulas if isinstance(formula, Rule)):
        for condition in rule.conditions:
            graph[condition].append(rule.conclusion)
        if rule.strict or ordering.link == "weakest-link":
            sensitive.update(rule.conditions)
        if (rule.strict or ordering.ranks(rule)) and negate(rule.conclusion) in claimed:
            sensitive.add(rule.conclusion)
    circles = {}
    for component in components(graph):
        cyclic = len(component) > 1 or component[0] in graph.get(component[0], ())
        watched = frozenset(sensitive.intersection(component))
        if cyclic and 0 < len(watched) <= MAX_WATCHED:
            circles.update(dict.fromkeys(component, watched))
    return circles
