"""An agent's beliefs and trust, and what they make a deal worth."""

from collections.abc import Iterable
from itertools import islice
from typing import Any, get_args

from moot_agents.bargaining.brief import Brief
from moot_agents.beliefs import BeliefBase, Revision, claim_of
from moot_protocols.bargaining import Dialogue, Move, Terms
from moot_protocols.bargaining.moves import Appeal
from moot_protocols.logic import Argument, Formula, Literal, Status, Theory, negate
from moot_protocols.logic.formulas import as_stated

CLASSES = (*get_args(Appeal), "reward", "threaten")
"""The six classes of argument in Kraus et al., weakest first."""

TRUST_COSTS = dict(zip(CLASSES, (0.01, 0.02, 0.04, 0.06, 0.10, 0.30), strict=True))
"""The share of the hearer's trust that a new argument of each class uses up."""

_ARGUMENTS_WEIGHED = 8


class Beliefs(BeliefBase):
    """A bargainer's theory and trust, and the utilities that follow from them."""

    RULES_ARE_RETRACTABLE = True

    def __init__(self, name: str, terms: Terms, brief: Brief, **options: Any) -> None:
        """The options are those of `Theory`."""
        self.name, self.terms, self.brief = name, terms, brief
        options.setdefault("tables", brief.tables)
        super().__init__(Theory(brief.beliefs, specificity=True, **options))
        self.trust = dict.fromkeys(terms.agents, brief.trust)
        """The trust in each agent. The others are assumed to start with this agent's `trust`."""
        self.argued: set[tuple[str, str | None]] = set()
        """Each claim appealed to and each deed held out so far, with its speaker."""
        self.conditions = self._conditions()
        """The claims under `when` that the agent believes."""
        self._appraise()

    def hear_case(self, move: Move) -> None:
        """Charge an appeal, reward or threat, of any party's, to the trust in its speaker."""
        if (move.by, move.about or move.will) not in self.argued:
            self.argued.add((move.by, move.about or move.will))
            self.trust[move.by] *= 1 - TRUST_COSTS[move.kind or move.act]

    def hear_claim(self, move: Move) -> Revision:
        """Adopt each premise and rule that no justified belief denies, and drop a bare belief
        that the argument then refutes."""
        theory, argument, revision = self.theory, move.argument, Revision()
        heard = {claim_of(formula): formula for formula in argument.listed()}
        fresh = [f for f in heard.values() if f not in theory and not self.denies(f)]
        self.take_in(fresh, fresh, move.by, revision)
        denied = negate(argument.claim)
        if denied in theory and all(formula in theory for formula in argument.listed()):
            theory.remove(denied)
            is_refuted = not argument.is_bare and theory.justifies(argument.claim)
            theory.add(denied)
            if is_refuted:
                self.give_up(denied, revision)
        return revision

    def reappraise(self) -> list[Literal]:
        """Bring the utilities into line with the beliefs, and return the conditions that moved."""
        before, self.conditions = self.conditions, self._conditions()
        if before == self.conditions:
            return []
        self._appraise()
        return [c for c in self.brief.when if (c in before) != (c in self.conditions)]

    def _conditions(self) -> list[Literal]:
        return [claim for claim in self.brief.when if self.theory.justifies(claim)]

    def _appraise(self) -> None:
        brief, shifts = self.brief, [self.brief.when[claim] for claim in self.conditions]
        self.utility = brief.valuation(self.terms, self.conditions)
        self.reservation = brief.reservation + sum(shift.reservation for shift in shifts)

    def arguments(self, claim: Literal, at_least: Status = Status.JUSTIFIED) -> list[Argument]:
        """The shortest few arguments for a claim that keep the secrets."""
        found = self.theory.arguments(claim, at_least=at_least, allowed=self._is_public)
        return list(islice(found, _ARGUMENTS_WEIGHED))

    def _is_public(self, step: Formula) -> bool:
        return self.brief.is_public(as_stated(step))

    def expected(self, by: str, deeds: Iterable[Literal | None]) -> float:
        """What an agent's rewards or promises are worth. A harm counts in full, since the deal
        must bear it, and a benefit by the trust in that agent."""
        total = 0.0
        for deed in deeds:
            if deed and (worth := self.brief.deeds.get(deed)):
                total += min(worth, worth * self._credit(by))
        return total

    def _credit(self, by: str) -> float:
        return 1.0 if by == self.name else self.trust[by]

    def promised(self, dialogue: Dialogue) -> float:
        """What the promises add to any deal."""
        if not self.brief.deeds:
            return 0.0
        return sum(self.expected(by, dialogue.commitments.of(by, "promise")) for by in self.trust)

    def fallback(self, dialogue: Dialogue) -> float:
        """What it is worth to leave with no deal, once the threats are carried out."""
        if not self.brief.deeds:
            return self.reservation
        return self.reservation + sum(
            self.brief.deeds.get(deed, 0.0) * self._credit(by)
            for by in self.trust
            for deed in dialogue.commitments.of(by, "threat")
        )

    def result(self, dialogue: Dialogue) -> float:
        """What the dialogue leaves it with, once every deed is done and the discount is taken."""
        deal = dialogue.outcome()
        done = [*deal["rewards"], *deal["promises"]] if deal else dialogue.threats_due()
        gain = sum(self.brief.deeds.get(deed["will"], 0.0) for deed in done)
        if deal:
            gain += self.utility(deal["proposal"]) - self.reservation
            gain = min(gain, gain * self.brief.discount ** (dialogue.round - 1))
        return self.reservation + gain
