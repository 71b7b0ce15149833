"""Values options by a brief's `worth`."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import reduce
from math import inf

from moot_agents.deliberation.best_first import numbers, totals
from moot_agents.deliberation.brief import Brief
from moot_agents.deliberation.holdings import Holdings
from moot_agents.deliberation.plan import CannotGoOn, Plan, Planner
from moot_agents.deliberation.valuation import Outlook, Valuation, highest_unnamed
from moot_protocols.deliberation import Dialogue, Move
from moot_protocols.deliberation.moves import UNVALUED
from moot_protocols.deliberation.phrases import cause_in_words
from moot_protocols.logic import Literal
from moot_protocols.logic.expressions import Expression, Operation, read_expression


class ByWorth(Valuation):
    """The terms of a sum that lie with one holder go to that holder, who names its best options
    first. Together with the agent's own order, that is the threshold algorithm of Fagin, Lotem and
    Naor. So does a factor, as in `fit / price`. Any other term that needs two agents' columns gives
    no bound, so every option is then examined."""

    ranks = True

    def __init__(self, name: str, brief: Brief, holdings: Holdings, planner: Planner) -> None:
        super().__init__(name, brief)
        assert brief.amount
        self._amount, self._holdings, self._planner = brief.amount, holdings, planner

    def _plans(self, dialogue: Dialogue) -> list[Plan]:
        state, foreign = dialogue.requirements, self._holdings.foreign
        groups: dict[Hashable, list[Expression]] = defaultdict(list)
        for term in _terms(self._amount):
            names = frozenset(name for name in foreign(term) if name in state.columns)
            holders = tuple(state.holders(names)) if names == term.names else ()
            groups[holders or bool(names)].append(term)
        sums = [reduce(_added, terms) for terms in groups.values()] if len(groups) > 1 else []
        wants = "top"
        if not sums and dialogue.terms.settings.outcome != "utility":
            wants = "order" if len(state.holders(self._amount.names)) == 1 else wants
        return [self._planner(part, wants, False, dialogue) for part in sums or [self._amount]]

    def _factors(self, dialogue: Dialogue) -> tuple[Expression, Plan] | None:
        """For a product or a quotient, the agent's own factor, and a plan for another's."""
        amount = self._amount
        if not (isinstance(amount, Operation) and amount.sign in ("*", "/")):
            return None
        left, right = amount.operands
        right = Operation("/", (read_expression("1"), right)) if amount.sign == "/" else right
        for own, other in ((left, right), (right, left)):
            if own.names and not self._holdings.foreign(own):
                plan = self._planner(other, "top", False, dialogue)
                return (own, plan) if other in plan.tests else None
        return None

    def outlook(self, dialogue: Dialogue) -> Outlook:
        outlook = super().outlook(dialogue)
        if not (factors := self._factors(dialogue)):
            return outlook
        most = highest_unnamed(str(factors[1].expression), "top", dialogue)
        return outlook._replace(bonus=0, factor=max(most, 0))

    def worth(self, option: Literal, dialogue: Dialogue) -> float:
        return self.prospects([option], dialogue)[0]

    def prospects(self, options: Sequence[Literal], dialogue: Dialogue) -> list[float]:
        return totals([numbers(plan.results(options)) for plan in self._plans(dialogue)])

    def moves(self, dialogue: Dialogue) -> Iterator[Move]:
        if dialogue.consent.last_turn[self._name] and not dialogue.requirements.unheld():
            for plan in self._plans(dialogue):
                if obstacle := plan.obstacle():
                    cause = cause_in_words(obstacle.cause, obstacle.column)
                    raise CannotGoOn(f"cannot work out the worth of any option: {cause}")
                yield from plan.moves(self._name)
            if factors := self._factors(dialogue):
                yield from factors[1].moves(self._name)

    def is_shared(self, dialogue: Dialogue) -> bool:
        is_sent = any(plan.expression in plan.tests for plan in self._plans(dialogue))
        return is_sent or bool(self._factors(dialogue))

    def _own(self, dialogue: Dialogue) -> list[Expression]:
        if factors := self._factors(dialogue):
            return [factors[0]]
        return [plan.expression for plan in self._plans(dialogue) if not plan.tests]

    def _basis(self, dialogue: Dialogue) -> Hashable:
        return tuple(self._own(dialogue)), self._holdings.version_for(self._amount)

    def _estimates(self, options: Sequence[Literal], dialogue: Dialogue) -> list[float]:
        parts = [numbers(self._holdings.evaluate(part, options)) for part in self._own(dialogue)]
        if self._factors(dialogue):  # a negative factor turns the other's bound round
            return [inf if UNVALUED < part < 0 else part for part in parts[0]]
        return totals(parts) if parts else [0] * len(options)

    def _keys(self, dialogue: Dialogue) -> list[Literal] | None:
        return self._holdings.keys(name for part in self._own(dialogue) for name in part.names)

    def _bonus(self, dialogue: Dialogue) -> float:
        return sum(
            highest_unnamed(str(plan.expression), wants, dialogue) if wants else inf
            for plan in self._plans(dialogue)
            if plan.tests
            for wants in [plan.tests.get(plan.expression)]
        )


def _terms(amount: Expression) -> Iterator[Expression]:
    """What a sum adds up, with a minus sign on what it takes away."""
    if not isinstance(amount, Operation) or amount.sign not in ("+", "-"):
        yield amount
        return
    *first, last = amount.operands
    yield from (term for operand in first for term in _terms(operand))
    yield from (term if amount.sign == "+" else Operation("-", (term,)) for term in _terms(last))


def _added(left: Expression, right: Expression) -> Expression:
    if isinstance(right, Operation) and right.sign == "-" and len(right.operands) == 1:
        return Operation("-", (left, *right.operands))
    return Operation("+", (left, right))
