"""The graph that `Grounded` labels when an ordering decides which attacks succeed.

Arguments with one conclusion and one strength defeat, and are defeated on that conclusion by,
the same arguments, so one node stands for them all.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from moot_protocols.logic.formulas import Formula, Literal, Rule, negate
from moot_protocols.logic.graphs import components
from moot_protocols.logic.grounded import Support
from moot_protocols.logic.ordering import Ordering, Strength

MAX_INFERENCES = 200_000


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
    def __init__(
        self,
        sources: Mapping[Literal, Collection[Formula]],
        certain: Mapping[Literal, int],
        ordering: Ordering,
    ) -> None:
        """`certain` gives the worlds in which each axiom or assumption holds."""
        self._ordering = ordering
        self._kinds: dict[Literal, list[Kind]] = defaultdict(list)
        self._supports: dict[Kind, list[Support]] = {}
        self._queue: list[Kind] = []
        self._uses: dict[Literal, list[Rule]] = defaultdict(list)
        premises = []
        for formulas in sources.values():
            for formula in formulas:
                if isinstance(formula, Rule):
                    for condition in formula.conditions:
                        self._uses[condition].append(formula)
                else:
                    premises.append(formula)
        self._circles = self._find_circles({*sources, *certain})
        for literal, worlds in certain.items():
            self._add(literal, Strength(), (), Support(worlds=worlds))
        for premise in premises:
            strength = ordering.of_premise(premise)
            self._add(premise, strength, (), Support((), (Defeater(negate(premise), strength),)))
        self._infer()

    def supports(self, node: Hashable) -> Sequence[Support]:
        if isinstance(node, Kind):
            return self._supports[node]
        if isinstance(node, Defeater):
            kinds = self._kinds.get(node.claim, ())
            weaker = self._ordering.is_weaker
            return [Support((k,)) for k in kinds if not weaker(k.strength, node.strength)]
        assert isinstance(node, str)
        return [Support((kind,)) for kind in self._kinds.get(node, ())]

    def _find_circles(self, claimed: Collection[Literal]) -> dict[Literal, frozenset[Literal]]:
        """For each literal, those on a cycle of rules with it that an argument must not repeat.

        Going round a circle could otherwise lend a weak claim the strength of the circle's rules.
        Under last link that can only matter to a contested claim or below a strict rule.
        """
        circles = {}
        graph = {lit: [rule.conclusion for rule in rules] for lit, rules in self._uses.items()}
        for component in components(graph):
            watched = frozenset(
                literal
                for literal in component
                if self._ordering.link == "weakest-link"
                or negate(literal) in claimed
                or any(rule.strict for rule in self._uses.get(literal, ()))
            )
            circles.update(dict.fromkeys(component, watched))
        return circles

    def _add(
        self, claim: Literal, strength: Strength, parts: Iterable[Kind], support: Support
    ) -> None:
        circle = self._circles.get(claim, frozenset())
        kind = Kind(claim, strength, circle & {claim}.union(*(part.through for part in parts)))
        if kind not in self._supports:
            self._supports[kind] = []
            self._queue.append(kind)
        self._supports[kind].append(support)

    def _infer(self) -> None:
        inferences = 0
        for kind in self._queue:  # grows; each combination is met when its last part arrives
            self._kinds[kind.claim].append(kind)
            for rule in self._uses.get(kind.claim, ()):
                choices = [[kind] if c == kind.claim else self._kinds[c] for c in rule.conditions]
                for parts in product(*choices):
                    if (inferences := inferences + 1) > MAX_INFERENCES:
                        raise TooManyArguments(
                            f"under {self._ordering.link} this theory has over "
                            f"{MAX_INFERENCES:,} distinct inferences; rank fewer formulas, "
                            "break its cycles of rules, or use the default defeat"
                        )
                    if not any(rule.conclusion in part.through for part in parts):
                        self._apply(rule, parts)

    def _apply(self, rule: Rule, parts: Sequence[Kind]) -> None:
        strength = self._ordering.of_inference(rule, [part.strength for part in parts])
        defeaters = (Defeater(negate(rule.conclusion), strength), "~" + rule.atom)
        self._add(
            rule.conclusion, strength, parts, Support(parts, () if rule.strict else defeaters)
        )
