"""What an option is worth to a party with goals, against doing nothing."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from fractions import Fraction
from math import inf
from typing import NamedTuple, TypeAlias

from moot.studies.deliberation.oracle.arguments import Argument
from moot.studies.deliberation.oracle.pool import UNKNOWN, Row
from moot.studies.deliberation.oracle.steps import bound
from moot.studies.deliberation.oracle.worlds import World
from moot_protocols.logic import Literal, negate
from moot_protocols.logic.formulas import variables_in
from moot_protocols.logic.parser import parse_expression
from moot_protocols.logic.trees import Bindings, evaluate
from moot_protocols.values import BadValue, Number, split

UNVALUED = -inf
"""The worth of an option whose cost is unknown."""

Amount: TypeAlias = Fraction | None
"""None if it is unknown."""


class Line(NamedTuple):
    """An amount, and the premises that it was derived from."""

    amount: Amount
    premises: frozenset[str]


class Effects:
    """What one option changes."""

    def __init__(self, world: World, nothing: World) -> None:
        self._world, self._nothing = world, nothing

    def achieves(self, goal: Literal) -> bool:
        return self._world.justified.uses_option(goal)

    def worth(self, goals: Mapping[Literal, float | str], mutual_goal: Literal) -> float:
        total = Fraction()
        for goal, utility in goals.items():
            if variables_in(goal):
                amount = self._graded(goal, str(utility))
            elif (amount := _amount(str(utility), {})) and goal == mutual_goal:
                amount *= self.achieves(goal)
            elif amount:
                amount *= self._change(goal, is_harm=amount < 0)
            if amount is None:
                return UNVALUED
            total += amount
        return float(total)

    def _change(self, goal: Literal, is_harm: bool) -> int:
        """1 if the option brings a thing about, -1 if it defeats or averts it, and otherwise 0."""
        world, nothing, denial = self._world, self._nothing, negate(goal)
        if is_harm:
            if world.tenable.uses_option(goal):
                return 1
            return -1 if goal in nothing.tenable and goal not in world.tenable else 0
        if self.achieves(goal):
            return 1
        is_lost = goal in nothing.justified and goal not in world.justified
        is_denied = world.tenable.uses_option(denial) and not world.tenable.uses_option(goal)
        return -1 if is_lost or (is_denied and denial not in nothing.justified) else 0

    def _graded(self, goal: Literal, utility: str) -> Amount:
        """The sum of a goal's instances, or None if one of them is an unknown cost."""
        total, is_cost = Fraction(), _is_cost(utility)
        quantities: dict[Hashable, dict[Argument, Amount]] = defaultdict(dict)
        for instance, bindings in self._instances(goal).items():
            amount = _amount(utility, bindings)
            is_harm = is_cost if amount is None else amount < 0 or (amount == 0 and is_cost)
            if (change := self._change(instance, is_harm)) < 0:
                total -= amount or 0
            elif change:
                standing = self._world.tenable if is_harm else self._world.justified
                for argument in standing.arguments(instance):
                    if argument.uses_option and argument.is_consistent():
                        quantities[_quantity(argument, goal, utility)][argument] = amount
        amounts = list(map(_value_of_quantity, quantities.values()))
        if is_cost and None in amounts:
            return None
        return total + sum(filter(None, amounts))

    def _instances(self, goal: Literal) -> dict[Literal, Bindings]:
        predicate = split(goal)[0]
        literals = [
            *self._world.steps.literals(predicate),
            *self._nothing.steps.literals(predicate),
            *map(negate, self._world.steps.literals(negate(predicate))),
        ]
        return {each: found for each in literals if (found := bound(goal, each, {})) is not None}


def _amount(utility: str, bindings: Bindings) -> Amount:
    if not variables_in(utility):
        return Fraction(utility)
    try:
        value = evaluate(parse_expression(utility), bindings)
    except BadValue:
        return None
    return Fraction(value) if isinstance(value, Number) else None


def _is_cost(utility: str) -> bool:
    """Whether a utility is negative, or falls as its variables rise."""
    low, high = (_amount(utility, dict.fromkeys(variables_in(utility), n)) for n in "12")
    return low is None or high is None or high < low or high == low < 0


def _quantity(argument: Argument, goal: Literal, utility: str) -> Hashable:
    """What an argument gives a value for: its last rule, and what that names beside the amount."""
    if not (step := argument.step):
        return argument.claim
    priced = variables_in(utility)
    feeding = {
        variable
        for wanted, given in zip(split(goal)[1], split(step.rule.conclusion)[1], strict=True)
        if set(variables_in(wanted)).intersection(priced)
        for variable in variables_in(given)
    }
    compared = set(variables_in(" ".join(step.rule.comparisons)))
    names = {v: t for v, t in step.bindings.items() if v not in feeding | compared and t != UNKNOWN}
    return step.rule, frozenset(names.items())


def _value_of_quantity(amounts: Mapping[Argument, Amount]) -> Amount:
    """Rows of one table add up. Other tables, and other ways from the same rows, are rivals."""
    accounts = []
    for from_tables in _grouped(amounts, lambda a: frozenset(row.table for row in _rows(a))):
        lines = [
            _prevailing([Line(amounts[a], _given(a)) for a in from_rows])
            for from_rows in _grouped(from_tables, _rows)
        ]
        known = [line.amount for line in lines if line.amount is not None]
        total = sum(known, Fraction()) if len(known) == len(lines) else None
        accounts.append(Line(total, frozenset().union(*(line.premises for line in lines))))
    return _prevailing(accounts).amount


def _prevailing(rivals: list[Line]) -> Line:
    """The value on which the rivals agree, once each has given way to any with more premises."""
    left = [a for a in rivals if not any(a.premises < b.premises for b in rivals)]
    amounts = {line.amount for line in left}
    premises = frozenset().union(*(line.premises for line in left))
    return Line(amounts.pop() if len(amounts) == 1 else None, premises)


def _given(argument: Argument) -> frozenset[str]:
    return frozenset(part.claim for part in argument.whole() if not part.step)


def _rows(argument: Argument) -> frozenset[Row]:
    return frozenset(row for part in argument.whole() if part.step for row in part.step.rows)


def _grouped(
    arguments: Iterable[Argument], key: Callable[[Argument], Hashable]
) -> Iterable[list[Argument]]:
    groups: dict[Hashable, list[Argument]] = defaultdict(list)
    for argument in arguments:
        groups[key(argument)].append(argument)
    return groups.values()
