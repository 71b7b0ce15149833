"""What can be derived at all, whatever stands against it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from moot_protocols.logic.formulas import Formula, Literal, Rule, conclusion_of
from moot_protocols.logic.grounded import EVERYWHERE


class Derivable:
    """The forward closure of a growing set of formulas, under each of several assumptions.

    As in `grounded`, a value is a bit mask with one bit for each assumption.
    """

    def __init__(self, formulas: Iterable[Formula] = ()) -> None:
        self._bits: dict[Literal, int] = {}
        self._worlds: dict[Literal, int] = {}
        self._rules_from: dict[Literal, dict[Rule, None]] = defaultdict(dict)
        for formula in formulas:
            self.add(formula)

    def add(self, formula: Formula) -> None:
        if isinstance(formula, Rule):
            for condition in formula.conditions:
                self._rules_from[condition][formula] = None
        self._spread(conclusion_of(formula), self.fires(formula))

    def assume(self, literal: Literal) -> None:
        self._spread(literal, self._bits.setdefault(literal, 1 << len(self._bits)))

    def __contains__(self, literal: Literal) -> bool:
        return literal in self._worlds

    def fires(self, formula: Formula) -> int:
        """The worlds in which all of a rule's conditions can be had; for a premise, every one."""
        worlds = EVERYWHERE
        for condition in formula.conditions if isinstance(formula, Rule) else ():
            worlds &= self._worlds.get(condition, 0)
        return worlds

    def assumptions(self, worlds: int) -> Iterator[Literal]:
        return (literal for literal, bit in self._bits.items() if bit & worlds)

    def _spread(self, start: Literal, worlds: int) -> None:
        queue = [(start, worlds)]
        for literal, worlds in queue:
            known = self._worlds.get(literal, 0)
            if worlds & ~known:
                self._worlds[literal] = known | worlds
                queue += ((r.conclusion, self.fires(r)) for r in self._rules_from.get(literal, ()))
