"""Values options by a brief's `goals`."""

from collections.abc import Hashable, Iterator, Sequence
from math import inf

from moot_agents.deliberation.best_first import numbers, totals
from moot_agents.deliberation.brief import Brief
from moot_agents.deliberation.holdings import Holdings
from moot_agents.deliberation.merits import Merits, Term
from moot_agents.deliberation.plan import seeking
from moot_agents.deliberation.pooling import PooledBeliefs
from moot_agents.deliberation.valuation import Valuation, highest_unnamed
from moot_protocols.deliberation import Dialogue, Move, Terms
from moot_protocols.deliberation.moves import UNVALUED
from moot_protocols.logic import Literal, Rule
from moot_protocols.logic.evaluation import Unknown
from moot_protocols.logic.knowledge import Query


class ByGoals(Valuation):
    """An option that a belief names is examined as soon as that belief bears on a goal. So an
    estimate need only count what general rules make of the option's rows."""

    def __init__(
        self, name: str, brief: Brief, terms: Terms, mind: PooledBeliefs, holdings: Holdings
    ) -> None:
        super().__init__(name, brief)
        self._mind, self._holdings, self._settings = mind, holdings, terms.settings
        self._is_vote = terms.settings.outcome == "vote"
        self.ranks = bool(mind.merits or (self._is_vote and mind.stake))
        self._news = 0
        """How many things it has heard that may bear on options that have not been named."""
        self._read: tuple[Hashable, Merits] | None = None

    def hear(self, move: Move, dialogue: Dialogue) -> None:
        for formula in move.because:
            key = "(" in formula and not isinstance(formula, Rule) and Query.of(formula)[1][:1]
            self._news += not (key and key[0] in dialogue.inquiry.options)

    @property
    def _merits(self) -> Merits:
        key = self._news, self._holdings.version
        if self._read is None or self._read[0] != key:
            self._read = key, Merits(self._mind.merits, self._mind.theory.knowledge)
        return self._read[1]

    def worth(self, option: Literal, dialogue: Dialogue) -> float:
        return UNVALUED if self._lacks_a_cost(option, dialogue) else self._mind.worth(option)

    def prospects(self, options: Sequence[Literal], dialogue: Dialogue) -> list[float]:
        if self._is_vote:
            return super().prospects(options, dialogue)
        mind = self._mind
        return [
            UNVALUED
            if self._lacks_a_cost(option, dialogue)
            else mind.merit(option) + (0 if mind.doubts_goal(option) else mind.stake)
            for option in options
        ]

    def _lacks_a_cost(self, option: Literal, dialogue: Dialogue) -> bool:
        """An option with no price is not free."""
        held, optional = dialogue.requirements.columns, dialogue.requirements.optional
        return any(
            self._is_needed(term)
            and term.amount.names.isdisjoint(optional)
            and (self._is_own(term) or term.amount.names <= held.keys())
            and not self._mind.theory.instances(term.question(option), option)
            for term in self._merits.terms
        )

    def _is_needed(self, term: Term) -> bool:
        return term.is_cost and self._brief.optional.isdisjoint(term.amount.names)

    def _is_own(self, term: Term) -> bool:
        return term.amount.names <= self._holdings.columns

    def is_harmful(self, worth: float) -> bool:
        """Where worths are added up, a loss is one term of the sum, and others may outweigh it."""
        if self._settings.outcome == "utility" and self._name not in self._settings.named_vetoers:
            return worth <= UNVALUED / 2
        return worth < 0

    def moves(self, dialogue: Dialogue) -> Iterator[Move]:
        names = set(filter(self._brief.is_public, self._merits.names))
        yield from seeking(self._name, set(), names, dialogue)
        for term in self._foreign(dialogue) if dialogue.poll.callers else ():
            test = Move(by=self._name, act="test", text=str(term.amount), wants="top")
            is_new = not dialogue.requirements.test_of(test.text, test.wants)
            if is_new and self._may_show(term) and self._brief.may_say(test, dialogue):
                yield test

    def _may_show(self, term: Term) -> bool:
        return not self._is_own(term) and all(map(self._brief.is_public, self._mind.merits))

    def _foreign(self, dialogue: Dialogue) -> Iterator[Term]:
        holders = dialogue.requirements.holders
        return (t for t in self._merits.terms if set(holders(t.amount.names)) - {self._name})

    def is_shared(self, dialogue: Dialogue) -> bool:
        return any(map(self._may_show, self._foreign(dialogue)))

    def _basis(self, dialogue: Dialogue) -> Hashable:
        merits = self._merits
        versions = (self._holdings.version_for(term.amount) for term in merits.terms)
        reasoned = (self._news, self._holdings.version) if merits.reasoned else None
        return tuple(merits.terms), *versions, reasoned

    def _estimates(self, options: Sequence[Literal], dialogue: Dialogue) -> list[float]:
        merits, mind = self._merits, self._mind
        parts = [[max(mind.stake, 0) if self._is_vote else mind.stake] * len(options)]
        for term in filter(self._is_own, merits.terms):
            results = self._holdings.evaluate(term.amount, options)
            parts.append(numbers(results, UNVALUED if self._is_needed(term) else 0))
            if unfit := {r for r in set(results) if isinstance(r, Unknown) and r.cause == "unfit"}:
                mind.merit(options[results.index(unfit.pop())])  # reports the cell as a fault
        if merits.reasoned:
            parts.append([mind.value(option, merits.reasoned) for option in options])
        return totals(parts)

    def _keys(self, dialogue: Dialogue) -> list[Literal] | None:
        names = self._merits.names
        return None if names & self._holdings.claims else self._holdings.keys(names)

    def _bonus(self, dialogue: Dialogue) -> float:
        state, bonus = dialogue.requirements, 0.0
        for name in self._merits.read:
            if {*state.columns.get(name, ()), *state.claims.get(name, ())} - {self._name}:
                return inf
        for term in self._foreign(dialogue):
            most = highest_unnamed(str(term.amount), "top", dialogue)
            bonus += inf if self._is_own(term) else most if self._is_needed(term) else max(most, 0)
        return bonus
