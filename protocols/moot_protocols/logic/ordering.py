"""The strength of arguments, after Modgil and Prakken, "A general account of argumentation
with preferences": last link or weakest link, with sets compared in the elitist or democratic way.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import Literal as OneOf
from typing import NamedTuple

from moot_protocols.logic.arguments import Argument, Attack
from moot_protocols.logic.formulas import Formula, Literal, Rule, as_stated
from moot_protocols.logic.grounding import is_instance
from moot_protocols.logic.parser import rule_in

Link = OneOf["last-link", "weakest-link"]
Comparison = OneOf["elitist", "democratic"]

_UNRANKED = ""  # whatever the order leaves out compares with nothing, so one token does for all


class Strength(NamedTuple):
    """As much of an argument's defeasible rules and ordinary premises as a comparison needs."""

    rules: frozenset[str] = frozenset()
    premises: frozenset[str] = frozenset()


class Ordering:
    """Says which attacks succeed. `order` holds chains of rules or premises, strongest first."""

    def __init__(
        self,
        link: Link,
        comparison: Comparison = "elitist",
        order: Iterable[Sequence[Formula]] = (),
    ) -> None:
        self.link = link
        self._elitist = comparison == "elitist"
        stronger: dict[str, set[str]] = defaultdict(set)
        for chain in order:
            for high, low in pairwise(map(_item, chain)):
                stronger[low].add(high)
        self._above: dict[str, frozenset[str]] = {_UNRANKED: frozenset()}
        try:
            for item in TopologicalSorter(stronger).static_order():
                direct = stronger.get(item, set())
                self._above[item] = frozenset(direct.union(*(self._above[d] for d in direct)))
        except CycleError as error:
            raise ValueError(f"the order runs in a circle: {' > '.join(error.args[1])}") from None
        rules = (rule_in(item) for item in self._above if item[:1] == "(" and "?" in item)
        self._general = sorted(rule for rule in rules if rule.is_general)

    @property
    def longer_is_weaker(self) -> bool:
        """Whether no argument is ever stronger than one of its own parts."""
        return len(self._above) == 1 or (self.link == "weakest-link" and self._elitist)

    def ranks(self, formula: Formula) -> bool:
        return self._ranked_as(formula) in self._above

    def outranks(self, high: Formula, low: Formula) -> bool:
        return self._ranked_as(high) in self._above.get(self._ranked_as(low), ())

    def _ranked_as(self, formula: Formula) -> str:
        """An instance has the rank of its general rule, unless it has one of its own."""
        item = _item(formula)
        if item in self._above or not (self._general and isinstance(formula, Rule)):
            return item
        if (stated := _item(as_stated(formula))) in self._above:
            return stated
        return next((rule.atom for rule in self._general if is_instance(formula, rule)), item)

    def successful_attacks(self, attacker: Argument, target: Argument) -> list[Attack]:
        """The attacks that defeat: undercuts, and the others unless the attacker is weaker."""
        own, theirs = self.strengths(attacker)[attacker.claim], self.strengths(target)
        return [
            attack
            for attack in attacker.attacks_on(target)
            if attack.kind == "undercuts" or not self.is_weaker(own, theirs[attack.on])
        ]

    def strengths(self, argument: Argument) -> dict[Literal, Strength]:
        """The strength of each sub-argument, by its conclusion."""
        found: dict[Literal, Strength] = {}
        for literal, source in argument.steps.items():
            if isinstance(source, Rule):
                found[literal] = self.of_inference(source, [found[c] for c in source.conditions])
            else:
                found[literal] = self.of_premise(source, argument.axioms)
        return found

    def of_premise(self, premise: Literal, axioms: Container[Literal] = ()) -> Strength:
        return Strength() if premise in axioms else Strength(premises=self._decisive([premise]))

    def of_inference(self, rule: Rule, parts: Sequence[Strength]) -> Strength:
        rules = [item for part in parts for item in part.rules]
        premises = [item for part in parts for item in part.premises]
        if not rule.strict:
            item = self._ranked_as(rule)
            rules = [item] if self.link == "last-link" else [item, *rules]
        if rules and self.link == "last-link":
            premises = []
        return Strength(self._decisive(rules), self._decisive(premises))

    def is_weaker(self, a: Strength, b: Strength) -> bool:
        """Whether `a` is strictly weaker than `b`."""
        if not a.rules and not b.rules:
            return self._set_is_weaker(a.premises, b.premises)
        if (not a.premises and not b.premises) or self.link == "last-link":
            return self._set_is_weaker(a.rules, b.rules)
        return self._set_is_weaker(a.rules, b.rules) and self._set_is_weaker(a.premises, b.premises)

    def _set_is_weaker(self, a: frozenset[str], b: frozenset[str]) -> bool:
        if not a or not b:
            return bool(a)
        if self._elitist:
            return any(b <= self._above[item] for item in a)
        return all(not b.isdisjoint(self._above[item]) for item in a)

    def _decisive(self, items: Iterable[str]) -> frozenset[str]:
        """The weakest items settle an elitist comparison, the strongest a democratic one."""
        above = self._above
        ranked = {item if item in above else _UNRANKED for item in items}
        if len(ranked) < 2:
            return frozenset(ranked)
        if self._elitist:
            return frozenset(i for i in ranked if not any(i in above[j] for j in ranked))
        return frozenset(i for i in ranked if ranked.isdisjoint(above[i]))


def _item(formula: Formula) -> str:
    """A rule is ranked by its atom, so that a private strict rule and its spoken form agree."""
    return formula.atom if isinstance(formula, Rule) else formula


def defeats(attacker: Argument, target: Argument, ordering: Ordering | None = None) -> list[Attack]:
    """The attacks by which one argument defeats another. With no ordering, all of them do."""
    if ordering is None:
        return attacker.attacks_on(target)
    return ordering.successful_attacks(attacker, target)
