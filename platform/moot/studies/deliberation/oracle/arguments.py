"""Lists arguments, and compares their strength as ASPIC+ defines it."""

from collections.abc import Iterator, Set
from dataclasses import dataclass
from itertools import product

from moot.studies.deliberation.oracle.pool import Pool
from moot.studies.deliberation.oracle.steps import Inference, Steps
from moot_protocols.logic import Literal, negate

MAX_ARGUMENTS = 200_000


@dataclass(frozen=True, eq=False, slots=True)
class Argument:
    """A premise, an axiom, or a step from an argument for each of its conditions."""

    claim: Literal
    step: Inference | None = None
    parts: tuple["Argument", ...] = ()
    is_axiom: bool = False
    uses_option: bool = False

    def whole(self) -> Iterator["Argument"]:
        yield self
        for part in self.parts:
            yield from part.whole()

    def is_consistent(self) -> bool:
        claims = {part.claim for part in self.whole()}
        return claims.isdisjoint(map(negate, claims))

    def premises(self) -> set[Literal]:
        return {a.claim for a in self.whole() if not (a.step or a.is_axiom)}

    def rules(self) -> set[Literal]:
        """The atoms of those that are defeasible."""
        return {a.step.rule.atom for a in self.whole() if a.step and not a.step.rule.strict}

    def last_rules(self) -> set[Literal]:
        if self.step and not self.step.rule.strict:
            return {self.step.rule.atom}
        return {rule for part in self.parts for rule in part.last_rules()}


class Arguments:
    """All that are not circular. Each is built once, so it can be known by its identity."""

    def __init__(self, steps: Steps) -> None:
        self._steps = steps
        self._built: dict[object, Argument] = {}
        self._found: dict[tuple[Literal, frozenset[Literal]], list[Argument]] = {}

    def of(self, claim: Literal, later: frozenset[Literal] = frozenset()) -> list[Argument]:
        """Those for a claim that go through none of the `later` claims which it is to support."""
        if claim in later:
            return []
        if (claim, later) not in self._found:
            self._found[claim, later] = list(self._build(claim, later))
        return self._found[claim, later]

    def _build(self, claim: Literal, later: frozenset[Literal]) -> Iterator[Argument]:
        steps, built = self._steps, self._built
        if (is_axiom := claim in steps.axioms) or claim in steps.premises:
            given = Argument(claim, is_axiom=is_axiom, uses_option=claim == steps.option)
            yield built.setdefault(claim, given)
        for step in steps.concluding.get(claim, ()):
            for parts in product(*(self.of(each, later | {claim}) for each in step.conditions)):
                if len(built) > MAX_ARGUMENTS:
                    raise ValueError(f"there are over {MAX_ARGUMENTS:,} arguments to judge")
                uses_option = any(part.uses_option for part in parts)
                argument = Argument(claim, step, parts, uses_option=uses_option)
                yield built.setdefault((step, parts), argument)


def is_weaker(a: Argument, b: Argument, pool: Pool) -> bool:
    def is_below(these: Set[Literal], those: Set[Literal]) -> bool:
        if not (these and those):
            return bool(these)
        if pool.settings.comparison == "elitist":
            return any(all((that, this) in pool.above for that in those) for this in these)
        return all(any((that, this) in pool.above for that in those) for this in these)

    if not pool.settings.strength:
        return False
    if not (a.rules() or b.rules()):
        return is_below(a.premises(), b.premises())
    if pool.settings.strength == "last-link":
        return is_below(a.last_rules(), b.last_rules())
    if not (a.premises() or b.premises()):
        return is_below(a.rules(), b.rules())
    return is_below(a.rules(), b.rules()) and is_below(a.premises(), b.premises())
