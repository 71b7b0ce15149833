"""All the conclusions of a ground theory at once, by van Gelder's alternating fixpoint.

This needs no index and no graph, so for one question about a whole theory it is several times
quicker than `grounded`. It settles one layer of attacks in each round, and gives up on a theory
that has many.
"""

from collections.abc import Iterable, Sequence

from moot_protocols.logic.formulas import Formula, Literal, Rule, negate

_MAX_PASSES = 4
"""All the rounds together go through at most this many times the theory's formulas."""

_Step = tuple[Literal, Sequence[Literal], Sequence[Literal]]
"""A claim, its conditions and its defeaters."""


def justified_and_tenable(
    formulas: Iterable[Formula], axioms: Iterable[Literal]
) -> tuple[set[Literal], set[Literal]] | None:
    """The justified claims and those not overruled; None if that takes too many rounds."""
    steps: list[_Step] = [
        (f.conclusion, f.conditions, () if f.strict else (negate(f.conclusion), *f.undercutters))
        if isinstance(f, Rule)
        else (f, (), (negate(f),))
        for f in formulas
    ]
    justified, budget = set(axioms), _MAX_PASSES * len(steps)
    while (budget := budget - len(steps)) >= 0:
        tenable = justified.copy()
        steps = _derive([step for step in steps if justified.isdisjoint(step[2])], tenable)
        count = len(justified)
        _derive([step for step in steps if tenable.isdisjoint(step[2])], justified)
        if len(justified) == count:
            return justified, tenable
        steps = [step for step in steps if step[0] not in justified]
    return None


def _derive(steps: list[_Step], claims: set[Literal]) -> list[_Step]:
    """Add to the claims all that the steps lead to. Returns the steps that were taken, in an order
    in which the next round can take them without waiting."""
    taken = []
    waiting: dict[Literal, list[_Step]] = {}
    for step in steps:  # grows as claims arrive
        for condition in step[1]:
            if condition not in claims:
                waiting.setdefault(condition, []).append(step)
                break
        else:
            taken.append(step)
            claims.add(claim := step[0])
            if claim in waiting:
                steps += waiting.pop(claim)
    return taken
