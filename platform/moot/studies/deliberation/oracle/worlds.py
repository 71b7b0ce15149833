"""What is justified and what is tenable under one option, by grounded semantics.

Under an ordering each argument is judged. Without one every attack defeats, so it is enough to
judge premises and steps, of which there are far fewer.
"""

from collections.abc import Callable, Set
from typing import NamedTuple, Protocol

from moot.studies.deliberation.oracle.arguments import Argument, Arguments, is_weaker
from moot.studies.deliberation.oracle.pool import Pool
from moot.studies.deliberation.oracle.steps import Inference, Program, Steps
from moot_protocols.logic import Literal, negate


class Standing(Protocol):
    """The arguments that have some status."""

    def __contains__(self, claim: Literal) -> bool: ...

    def uses_option(self, claim: Literal) -> bool:
        """Whether one of them for this claim uses the option, and does not contradict itself."""

    def arguments(self, claim: Literal) -> list[Argument]: ...


class World(NamedTuple):
    steps: Steps
    justified: Standing
    tenable: Standing
    """Justified or defensible."""


def world_under(program: Program, option: Literal | None) -> World:
    steps = Steps(program, option)
    return by_arguments(steps, program.pool) if program.pool.settings.strength else by_steps(steps)


def by_steps(steps: Steps) -> World:
    """What no justified claim attacks is tenable, and what no tenable one attacks is justified."""
    sure: Set[Literal] = set()
    while True:
        tenable = _Unattacked(steps, sure, allow_doubt=True)
        justified = _Unattacked(steps, tenable.claims, allow_doubt=False)
        if justified.claims == sure:
            return World(steps, justified, tenable)
        sure = justified.claims


class _Unattacked:
    """The arguments in which no premise or step is attacked by one of some claims."""

    def __init__(self, steps: Steps, attackers: Set[Literal], allow_doubt: bool) -> None:
        self._all = steps
        self._given = steps.axioms | {p for p in steps.premises if negate(p) not in attackers}
        self._steps = [
            step
            for claim, concluding in steps.concluding.items()
            for step in concluding
            if allow_doubt or not step.is_doubtful
            if step.rule.strict or attackers.isdisjoint((negate(claim), *step.undercutters))
        ]
        self.claims = self._derived(without=set())
        self._uses_option: dict[Literal, bool] = {}

    def __contains__(self, claim: Literal) -> bool:
        return claim in self.claims

    def uses_option(self, claim: Literal) -> bool:
        if claim not in self._uses_option:
            self._uses_option[claim] = claim in self and self._rests_consistently(claim, set())
        return self._uses_option[claim]

    def arguments(self, claim: Literal) -> list[Argument]:
        sound = {*self._given, *self._steps}
        found = Arguments(self._all).of(claim)
        return [a for a in found if all((part.step or part.claim) in sound for part in a.whole())]

    def _rests_consistently(self, claim: Literal, banned: set[Literal]) -> bool:
        """Of each two opposite claims that might support this one, try doing without either."""
        if claim in banned or not self._rests_on_option(claim, banned | {claim}):
            return False
        available, support = self._derived(without=banned), [claim]
        for literal in support:
            if negate(literal) in support:
                sides = literal, negate(literal)
                return any(self._rests_consistently(claim, banned | {side}) for side in sides)
            for step in self._steps:
                if step.conclusion == literal and available.issuperset(step.conditions):
                    support += [each for each in step.conditions if each not in support]
        return True

    def _rests_on_option(self, claim: Literal, later: set[Literal]) -> bool:
        """Whether the option gives the claim without the help of what the claim is to support."""
        if claim == self._all.option:
            return True
        if not (last_steps := [step for step in self._steps if step.conclusion == claim]):
            return False
        available = self._derived(without=later)
        touched = self._touched(available)
        return any(
            self._rests_on_option(condition, later | {condition})
            for step in last_steps
            if available.issuperset(step.conditions)
            for condition in touched.intersection(step.conditions)
        )

    def _derived(self, without: set[Literal]) -> set[Literal]:
        def can_take(step: Inference, found: set[Literal]) -> bool:
            return found.issuperset(step.conditions) and step.conclusion not in without

        return self._closure(self._given - without, can_take)

    def _touched(self, available: set[Literal]) -> set[Literal]:
        """The claims that the option leads to. Only these can rest on it."""

        def can_take(step: Inference, found: set[Literal]) -> bool:
            is_possible = available.issuperset((step.conclusion, *step.conditions))
            return is_possible and not found.isdisjoint(step.conditions)

        return self._closure(available & {self._all.option}, can_take)

    def _closure(
        self, found: set[Literal], can_take: Callable[[Inference, set[Literal]], bool]
    ) -> set[Literal]:
        while True:
            count = len(found)
            for step in self._steps:
                if step.conclusion not in found and can_take(step, found):
                    found.add(step.conclusion)
            if len(found) == count:
                return found


def by_arguments(steps: Steps, pool: Pool) -> World:
    labelling = _Labelling(steps, pool)
    justified = _Labelled(labelling, lambda argument: argument in labelling.justified)
    tenable = _Labelled(labelling, lambda argument: argument not in labelling.overruled)
    return World(steps, justified, tenable)


class _Labelling:
    def __init__(self, steps: Steps, pool: Pool) -> None:
        self._arguments, self._pool = Arguments(steps), pool
        self._defeaters: dict[Argument, list[Argument]] = {}
        self.justified: set[Argument] = set()
        self.overruled: set[Argument] = set()

    def of(self, claim: Literal) -> list[Argument]:
        """The arguments for a claim, once they and all that bear on them have been judged."""
        undecided, reached = [], list(self._arguments.of(claim))
        while reached:
            if (argument := reached.pop()) not in self._defeaters:
                self._defeaters[argument] = self._defeating(argument)
                undecided.append(argument)
                reached += (*argument.parts, *self._defeaters[argument])
        while len(left := [a for a in reversed(undecided) if not self._decide(a)]) < len(undecided):
            undecided = left
        return self._arguments.of(claim)

    def _decide(self, argument: Argument) -> bool:
        """Give an argument a status, if those of its parts and its defeaters settle it."""
        justified, overruled = self.justified, self.overruled
        parts, defeaters = argument.parts, self._defeaters[argument]
        if not (overruled.isdisjoint(parts) and justified.isdisjoint(defeaters)):
            overruled.add(argument)
            return True
        is_doubtful = argument.step and argument.step.is_doubtful
        if justified.issuperset(parts) and overruled.issuperset(defeaters) and not is_doubtful:
            justified.add(argument)
            return True
        return False

    def _defeating(self, argument: Argument) -> list[Argument]:
        """The arguments that defeat its premise or its last step."""
        step, of = argument.step, self._arguments.of
        if argument.is_axiom or (step and step.rule.strict):
            return []
        rivals = [a for a in of(negate(argument.claim)) if not is_weaker(a, argument, self._pool)]
        undercutters = step.undercutters if step else ()
        return rivals + [a for undercutter in undercutters for a in of(undercutter)]


class _Labelled:
    def __init__(self, labelling: _Labelling, has_status: Callable[[Argument], bool]) -> None:
        self._labelling, self._has_status = labelling, has_status

    def __contains__(self, claim: Literal) -> bool:
        return bool(self.arguments(claim))

    def uses_option(self, claim: Literal) -> bool:
        return any(a.uses_option and a.is_consistent() for a in self.arguments(claim))

    def arguments(self, claim: Literal) -> list[Argument]:
        return list(filter(self._has_status, self._labelling.of(claim)))
