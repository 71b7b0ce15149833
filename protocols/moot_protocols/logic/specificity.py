"""A rule whose conditions strictly include those of an opposite rule is the exception to it."""

from collections.abc import Callable, Collection, Iterator
from itertools import chain, combinations

from moot_protocols.logic.formulas import Formula, Literal, Rule, negate
from moot_protocols.logic.ordering import Ordering

_FEW = 8
"""Up to this many opposite rules, a scan is quicker than an index."""


class Override(Rule):
    """Undercuts a rule wherever its exception applies. It is a step in no argument."""

    __slots__ = ()


def overrides(
    rule: Rule,
    opposite: Collection[Formula],
    rules_from: Callable[[Literal], Collection[Rule]],
    rules_with: Callable[[tuple[Literal, ...]], Collection[Rule]],
    ordering: Ordering | None,
) -> Iterator[tuple[Rule, Override]]:
    """Each opposite rule that is an exception to this one, or the reverse, with the override.

    A rule that lists its exceptions has no others. An ordering that ranks the usual rule above
    its exception has the last word. `rules_from` gives the rules that have a condition among
    others, and `rules_with` those that have just these conditions.
    """
    if len(opposite) > _FEW:
        conditions = rule.conditions
        wider = min(map(rules_from, conditions), key=len)
        if len(wider) + 2 ** len(conditions) < len(opposite):
            parts = (
                part for n in range(1, len(conditions)) for part in combinations(conditions, n)
            )
            related, contrary = chain(wider, *map(rules_with, parts)), negate(rule.conclusion)
            opposite = [other for other in related if other.conclusion == contrary]
    own = {*rule.conditions, *rule.comparisons}
    for other in opposite:
        if not isinstance(other, Rule) or isinstance(other, Override):
            continue
        if other.conditions[0] not in own and rule.conditions[0] not in other.conditions:
            continue
        theirs = {*other.conditions, *other.comparisons}
        if own < theirs or theirs < own:
            usual, exception = (rule, other) if own < theirs else (other, rule)
            if not (
                usual.strict
                or usual.exceptions
                or (ordering and ordering.outranks(usual, exception))
            ):
                unless = () if exception.strict else exception.undercutters
                yield other, Override(exception.conditions, "~" + usual.atom, exceptions=unless)
