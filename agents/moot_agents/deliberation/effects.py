"""What an option changes, against doing nothing, and what that is worth to an agent."""

from collections.abc import Callable, Iterator, Mapping, Set
from itertools import islice, product
from typing import NamedTuple

from moot_agents.deliberation.goals import Utility, is_cost, worth_of
from moot_protocols.deliberation.moves import UNVALUED
from moot_protocols.logic import Argument, Literal, Rule, Status, Theory, negate
from moot_protocols.logic.formulas import is_general
from moot_protocols.logic.knowledge import Signature, pattern_of, signature_of
from moot_protocols.logic.quantities import GAP, line_of, quantity_of
from moot_protocols.values import split

MAX_LINES = 2_000
"""How many derivations of one amount are added up."""

Tellers = Callable[[Literal], Set[str]]
"""Who has given a premise."""


class Effects:
    """Values one option. A gain counts if it is justified, and a harm unless it is overruled."""

    def __init__(
        self, theory: Theory, option: Literal, tellers: Tellers, on_error: Callable[[str], None]
    ) -> None:
        self._theory, self._option = theory, option
        self._tellers, self._on_error = tellers, on_error

    def worth(self, goals: Mapping[Literal, Utility], mutual: Literal) -> float:
        """`UNVALUED` if some cost is unknown, or some amount cannot be worked out."""
        theory, option, total = self._theory, self._option, 0.0
        gains = [goal for goal, utility in goals.items() if not is_cost(goal, utility)]
        achieved = theory.consequences(option, gains)
        for goal, utility in goals.items():
            if is_general(goal):
                total += self._graded(goal, utility, goal not in gains)
            elif goal in achieved:
                total += float(utility)
            elif goal not in gains:
                total += float(utility) * (self._risks(goal) - self._averts(goal))
            elif goal != mutual and self._defeats(goal):
                total -= float(utility)
        return total if total > UNVALUED / 2 else UNVALUED

    def _risks(self, claim: Literal) -> bool:
        return bool(self._theory.consequences(self._option, [claim], Status.DEFENSIBLE))

    def _averts(self, harm: Literal) -> bool:
        return bool(self._theory.status(harm)) and not self._theory.status(harm, self._option)

    def _defeats(self, goal: Literal) -> bool:
        theory, contrary = self._theory, negate(goal)
        if theory.justifies(goal):
            return not theory.justifies(goal, self._option)
        if not theory.status(contrary, self._option) or theory.status(goal, self._option):
            return False
        return not theory.justifies(contrary) and self._risks(contrary)

    def _graded(self, goal: Literal, utility: Utility, is_harm: bool) -> float:
        theory, option, causes = self._theory, self._option, list[str]()
        least = Status.DEFENSIBLE if is_harm else Status.JUSTIFIED

        def worth(claim: Literal) -> float:
            return worth_of([claim], {goal: utility}, lambda _, cause: causes.append(cause))

        claims = theory.consequences(option, [goal], least)
        if any(GAP[1:-1] in claim for claim in claims):
            return UNVALUED
        total = 0.0
        for rivals in _amounts(list(self._items(goal, utility, claims, least)), self._tellers):
            if len({item.claim for item in rivals}) > 1 and is_harm:
                return UNVALUED
            total += min(worth(item.claim) for item in rivals)
        lost = (claim for claim in theory.instances(goal) if theory.status(claim, option) < least)
        total -= sum(map(worth, lost))
        for cause in causes:
            self._on_error(cause)
        return UNVALUED if causes else total

    def _items(
        self, goal: Literal, utility: Utility, claims: list[Literal], least: Status
    ) -> Iterator["_Item"]:
        for claim in claims:
            bindings = pattern_of(goal).match(claim) or {}
            label = tuple(term for name, term in bindings.items() if name not in str(utility))
            found = self._theory.arguments(
                claim, self._option, at_least=least, using_assumption=True
            )
            yield from (_Item.of(argument, label) for argument in islice(found, MAX_LINES))


class _Item(NamedTuple):
    """One derivation of an amount."""

    claim: Literal
    kind: tuple[tuple[str, ...], frozenset[Signature]]
    """The goal's other arguments, and the values that the last rule reads."""
    premises: frozenset[Literal]

    @classmethod
    def of(cls, argument: Argument, label: tuple[str, ...]) -> "_Item":
        last = argument.steps[argument.claim]
        read = map(signature_of, last.conditions if isinstance(last, Rule) else ())
        premises = (step for step in argument.steps.values() if not isinstance(step, Rule))
        kind = label, frozenset(signature for signature in read if signature[1] > 1)
        return cls(argument.claim, kind, frozenset(premises))

    @property
    def cells(self) -> list[Literal]:
        return [premise for premise in self.premises if signature_of(premise)[1] > 1]


def _amounts(items: list[_Item], tellers: Tellers) -> list[list[_Item]]:
    """The amounts to add up, each with the rival values that it is given. Of two rivals, one that
    rests on all the other's premises and more is the exception to it."""
    amounts: list[list[_Item]] = []
    for item in sorted(items, key=lambda item: -len(item.premises)):
        alike = (rivals for rivals in amounts if _is_same_amount(rivals[0], item, tellers))
        if (rivals := next(alike, None)) is None:
            amounts.append([item])
        elif not any(item.premises < rival.premises for rival in rivals):
            rivals.append(item)
    return amounts


def _is_same_amount(a: _Item, b: _Item, tellers: Tellers) -> bool:
    """Separate rows add up, and so do separate columns. Two values for one cell do not."""
    if a.kind != b.kind:
        return False
    if not (a.cells or b.cells):
        return a.claim == b.claim
    pairs = [(p, q) for p, q in product(a.cells, b.cells) if signature_of(p) == signature_of(q)]
    differing = [(p, q) for p, q in pairs if p not in b.premises and q not in a.premises]
    return bool(pairs) and (not differing or any(_conflict(p, q, tellers) for p, q in differing))


def _conflict(p: Literal, q: Literal, tellers: Tellers) -> bool:
    if split(p)[1][:-1] != split(q)[1][:-1]:
        return False
    lines = line_of(p), line_of(q)
    if lines[0] and lines[1]:
        return lines[0][0] == lines[1][0] or lines[0][1] != lines[1][1]
    return any(lines) or bool(quantity_of(p)) or tellers(p).isdisjoint(tellers(q))
