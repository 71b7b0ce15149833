"""Under which options the conditions of a rule can be had, whatever stands against them."""

from collections import defaultdict
from collections.abc import Container, Iterable

from moot_protocols.logic import Formula, Literal, Rule
from moot_protocols.logic.labelling import EVERYWHERE


class Closure:
    """All that follows from some formulas, under each option, as a mask with a bit for each."""

    def __init__(self, formulas: Iterable[Formula]) -> None:
        self._bits: dict[Literal, int] = {}
        self._worlds: dict[Literal, int] = {}
        self._rules_from: dict[Literal, dict[Rule, None]] = defaultdict(dict)
        for formula in formulas:
            self.add(formula)

    def __contains__(self, literal: Literal) -> bool:
        return literal in self._worlds

    def add(self, formula: Formula) -> None:
        """A general rule counts only through `supply`."""
        if not isinstance(formula, Rule):
            self._spread(formula, EVERYWHERE)
        elif not formula.is_general:
            for condition in formula.conditions:
                self._rules_from[condition][formula] = None
            self._spread(formula.conclusion, self.worlds(formula))

    def assume(self, options: Container[Literal]) -> None:
        """Only an option that some rule needs gets a bit, since there may be very many."""
        for option in [o for o in self._rules_from if o in options and o not in self._bits]:
            self._bit(option)

    def supply(self, claim: Literal, option: Literal | None) -> bool:
        """Take in what a general rule concludes under an option; whether any rule gains by it."""
        if claim not in self._rules_from:
            return False
        before = self._worlds.get(claim)
        self._spread(claim, self._bit(option) if option else EVERYWHERE)
        return self._worlds[claim] != before

    def worlds(self, rule: Rule) -> int:
        worlds = EVERYWHERE
        for condition in rule.conditions:
            worlds &= self._worlds.get(condition, 0)
        return worlds

    def options_in(self, worlds: int) -> list[Literal]:
        return [option for option, bit in self._bits.items() if bit & worlds]

    def _bit(self, option: Literal) -> int:
        self._spread(option, bit := self._bits.setdefault(option, 1 << len(self._bits)))
        return bit

    def _spread(self, start: Literal, worlds: int) -> None:
        queue = [(start, worlds)]
        for literal, worlds in queue:
            known = self._worlds.get(literal, 0)
            if worlds & ~known:
                self._worlds[literal] = known | worlds
                queue += ((r.conclusion, self.worlds(r)) for r in self._rules_from.get(literal, ()))
