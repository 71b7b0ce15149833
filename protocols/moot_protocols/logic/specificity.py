"""A rule whose conditions strictly include those of an opposite rule is the exception to it."""

from collections.abc import Collection, Iterator

from moot_protocols.logic.formulas import Formula, Rule
from moot_protocols.logic.ordering import Ordering


class Override(Rule):
    """Undercuts a rule wherever its exception applies. It is a step in no argument."""

    __slots__ = ()


def overrides(
    rule: Rule,
    opposite: Collection[Formula],
    ordering: Ordering | None,
) -> Iterator[tuple[Rule, Override]]:
    """Each opposite rule that is an exception to this one, or the reverse, with the override.

    A rule that lists its exceptions has no others. An ordering that ranks the usual rule above
    its exception has the last word.
    """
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
